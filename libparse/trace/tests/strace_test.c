/* What the recorded samples do not show. */
#include "libparse/trace/tests/sums.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>

static const struct parsed *trace(const char *text)
{
    return parse_one(write_text("trace", text), NULL);
}

Test(strace, a_child_that_speaks_early_finds_its_own_parent)
{
    const struct parsed *p = trace("10 fork() = 11\n"
                                   "10 open(\"/ten\", O_WRONLY) = 3\n"
                                   "11 open(\"/eleven\", O_WRONLY) = 3\n"
                                   "10 vfork( <unfinished ...>\n"
                                   "11 vfork( <unfinished ...>\n"
                                   "12 write(3, \"a\", 1) = 1\n"
                                   "13 write(3, \"ab\", 2) = 2\n"
                                   "11 <... vfork resumed>) = 13\n"
                                   "10 <... vfork resumed>) = 12\n"
                                   "12 write(3, \"a\", 1) = 1\n");
    cr_expect_str_eq(offsets_of(p, "/ten", PARSE_WRITE), "0 1");
    expect_moved(p, PARSE_POSIX, "/eleven", 0, 0, 1, 2);
}

Test(strace, a_number_is_free_as_soon_as_close_begins)
{
    const struct parsed *p = trace("1 clone(child_stack=0x1, flags=CLONE_FILES|CLONE_THREAD) = 2\n"
                                   "1 open(\"/old\", O_WRONLY) = 3\n"
                                   "1 close(3 <unfinished ...>\n"
                                   "2 open(\"/new\", O_WRONLY) = 3\n"
                                   "1 <... close resumed>) = 0\n"
                                   "2 write(3, \"a\", 1) = 1\n");
    expect_moved(p, PARSE_POSIX, "/new", 0, 0, 1, 1);
    cr_expect_eq(count_events(p, "/old", PARSE_CLOSE, false), 1);
    cr_expect_eq(p->run.processes, 1);
}

Test(strace, exec_closes_the_marked_descriptors)
{
    const struct parsed *p = trace("open(\"/a\", O_WRONLY|O_CLOEXEC) = 3\n"
                                   "fcntl(3, F_DUPFD, 4) = 4\n"
                                   "fcntl(3, 0 /* F_DUPFD */, 5) = 5\n"
                                   "ioctl(5, FIOCLEX) = 0\n"
                                   "dup(3) = 6\n"
                                   "close_range(6, 4294967295, CLOSE_RANGE_CLOEXEC) = 0\n"
                                   "execve(\"/no\", [\"no\"], NULL) = -1 ENOENT (No such file)\n"
                                   "write(3, \"a\", 1) = 1\n"
                                   "execve(\"/bin/x\", [\"x\", \"a b\", \"lo\"...], NULL) = 0\n"
                                   "write(3, \"a\", 1) = 1\n"
                                   "write(4, \"a\", 1) = 1\n"
                                   "write(5, \"a\", 1) = 1\n"
                                   "write(6, \"a\", 1) = 1\n");
    cr_expect_str_eq(offsets_of(p, "/a", PARSE_WRITE), "0 1");
    expect_moved(p, PARSE_POSIX, "<fd *", 0, 0, 3, 3);
    cr_expect_str_eq(p->run.command, "/bin/x a b lo...");
}

Test(strace, annotations_win_over_the_table)
{
    const struct parsed *p = trace("openat(AT_FDCWD</d>, \"a\", O_RDWR) = 3</d/a>\n"
                                   "write(3</d/b (deleted)>, \"a\", 1) = 1\n"
                                   "write(3<TCP:[10.0.0.1:1->10.0.0.2:2]>, \"ab\", 2) = 2\n"
                                   "write(3</dev/null<char 1:3>>, \"abc\", 3) = 3\n"
                                   "open(\"big\", O_RDONLY|O_LARGEFILE) = 4\n"
                                   "_llseek(4, 5000000000, [5000000000], SEEK_SET) = 0\n"
                                   "read(4, \"a\", 1) = 1\n"
                                   "open(\"log\", O_WRONLY|O_APPEND) = 5\n"
                                   "write(5, \"a\", 1) = 1\n"
                                   "lseek(5, 0, SEEK_END) = 70\n"
                                   "write(5, \"a\", 1) = 1\n");
    cr_expect_str_eq(offsets_of(p, "/d/b", PARSE_WRITE), "?");
    expect_moved(p, PARSE_POSIX, "<socket>", 0, 0, 1, 2);
    expect_moved(p, PARSE_POSIX, "/dev/null", 0, 0, 1, 3);
    cr_expect_str_eq(offsets_of(p, "/d/big", PARSE_READ), "5000000000");
    cr_expect_str_eq(offsets_of(p, "/d/log", PARSE_WRITE), "? 70");
}

Test(strace, the_programs_own_output_is_no_damage)
{
    const struct parsed *p = trace("brk(NULL) = 0x1000\n"
                                   "write(2, \"hello\\n\", 6hello\n"
                                   ") = 6\n"
                                   "write(2, \"f(1) = 70\\n\", 10f(1) = 70\n"
                                   ") = 10\n"
                                   "write(2, \"a\\ng(x\", 5a\n"
                                   "g(x) = 5\n"
                                   "write(2, \"50%\", 350%) = 3\n"
                                   "from an untraced child\n"
                                   "exit_group(0) = ?\n");
    expect_moved(p, PARSE_POSIX, "<STDERR>", 0, 0, 4, 24);
    expect_warning(p, "unreadable-lines", PARSE_DOUBT);
    cr_expect(strstr(find_warning(p, "unreadable-lines")->message, "line 9: from an untraced"));
    cr_expect_not(p->run.short_totals);
}

Test(strace, a_bad_line_in_a_file_of_its_own_is_damage)
{
    const struct parsed *p = trace("7 write(1, \"a\", 1) = 1\n7 wri#@\n7 write(1, \"a\", 1) = 1\n");
    expect_warning(p, "unreadable-lines", PARSE_DAMAGE);
    expect_moved(p, PARSE_POSIX, "<STDOUT>", 0, 0, 2, 2);
    cr_expect(p->run.short_totals);
}

Test(strace, a_call_without_an_end_does_not_take_the_next_result)
{
    const struct parsed *p = trace("read(0, \"a\", 1) = 1\nread(0, \nbrk(NULL) = 0x1000\n");
    expect_moved(p, PARSE_POSIX, "<STDIN>", 1, 1, 0, 0);
    expect_warning(p, "lost-calls", PARSE_INCOMPLETE);
}

Test(strace, a_cut_result_is_not_believed)
{
    const struct parsed *p = trace("7 write(1, \"a\", 1) = 1\n7 write(1, \"a\"..., 4096) = 40");
    expect_moved(p, PARSE_POSIX, "<STDOUT>", 0, 0, 1, 1);
    expect_warning(p, "cut-trace", PARSE_INCOMPLETE);
}

Test(strace, the_origin_survives_growth_but_tells_runs_apart)
{
    const char *start = "7 10:00:00.000001 write(1, \"a\", 1) = 1\n";
    uint64_t origin = trace(start)->run.origin;
    cr_expect_eq(trace(text_of("%s7 10:00:01.000000 close(1) = 0\n", start))->run.origin, origin);
    cr_expect_neq(trace("7 10:00:00.000002 write(1, \"a\", 1) = 1\n")->run.origin, origin);
    cr_expect_eq(trace("write(1, \"a\", 1) = 1\n")->run.origin, 0);
}

Test(strace, files_that_only_look_like_ff_stay_apart)
{
    mkdir(scratch("d"), 0700);
    write_text("d/with-f.7", "501 write(1, \"a\", 1) = 1\n");
    write_text("d/with-f.8", "502 write(1, \"a\", 1) = 1\n");
    write_text("d/ranks.0", "write(1, \"a\", 1) = 1\n");
    write_text("d/ranks.5", "write(1, \"a\", 1) = 1\n");
    write_text("d/true.600", "set_tid_address(0x1) = 600\nfork() = 601\n");
    write_text("d/true.601", "write(1, \"a\", 1) = 1\n");
    write_text("d/true.602", "");
    write_text("d/true.2027", "Notes on the run.\n");
    int traces = 0, others = 0;
    for (const struct parsed *p = parse_all(scratch("d"), NULL); p; p = p->next) {
        traces += p->end.status == PARSE_OK;
        others += p->end.status == PARSE_UNKNOWN;
    }
    cr_expect(traces == 5 && others == 1, "%d traces, %d others", traces, others);
    cr_expect_eq(parse_one(scratch("d/with-f.8"), NULL)->process->pid, 502);
    cr_expect_eq(parse_one(scratch("d/ranks.5"), NULL)->process->pid, PARSE_NONE);
    cr_expect_eq(parse_one(scratch("d/true.601"), NULL)->run.processes, 2);
    cr_expect_not(parse_one(scratch("d/true.600"), NULL)->run.short_totals);
    remove(scratch("d/true.601"));
    expect_warning(parse_one(scratch("d/true.600"), NULL), "untraced-children", PARSE_INCOMPLETE);
}

Test(strace, more_ff_files_than_descriptors_merge_across_midnight)
{
    enum {
        CHILDREN = 200
    };
    mkdir(scratch("d"), 0700);
    FILE *parent = fopen(scratch("d/t.1000"), "w");
    fputs("23:59:58.000 open(\"/f\", O_WRONLY) = 3\n", parent);
    for (int i = 1; i <= CHILDREN; i++) {
        fprintf(parent, "23:59:59.%03d fork() = %d\n", i, 1000 + i);
        write_text(text_of("d/t.%d", 1000 + i), text_of("00:00:01.%03d write(3, \"a\", 1) = 1\n"
                                                        "00:00:02.%03d write(3, \"a\", 1) = 1\n",
                                                        999 - i, i));
    }
    fclose(parent);
    cr_assert_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, 64}), 0);
    const struct parsed *p = parse_one(scratch("d"), NULL);
    cr_assert_eq(p->event_count, 1 + 2 * CHILDREN);
    for (size_t i = 1; i < p->event_count; i++)
        if (p->event[i].offset != (int64_t)i - 1 || p->event[i].start_s <= p->event[i - 1].start_s)
            cr_assert_fail("event %zu is out of order", i);
    expect_near(p->run.elapsed_s, 4.2, 1e-9);
}

Test(strace, colour_codes_and_pasted_blanks_change_nothing)
{
    const struct parsed *p =
        trace("\033[33mopen\033[0m(\033[35m\"/f\"\033[0m, O_WRONLY) = \033[32m3\033[0m\n"
              "write(3,\xc2\xa0\"abc\",\xc2\xa0"
              "3)\xc2\xa0=\xc2\xa0"
              "3\n"
              "\033[01;31m\033[Kwrite\033[m\033[K(3, \"ab\", 2) = 2\n");
    expect_moved(p, PARSE_POSIX, "/f", 0, 0, 2, 5);
}

Test(strace, ordinary_text_is_left_alone)
{
    const char *const texts[] = {
        "int main(void)\n{\n    read(fd, buffer, 8);\n    close(fd);\n}\n",
        "f(1) = 1\nf(2) = 4\n",
        "# Notes\n\nstrace prints\n\n    read(3, \"a\", 1) = 1\n\nfor a read, and SystemTap\n\n"
        "    a;vfs.read;1;1;0;1;1;1;1\n",
        "1:1\n2:2\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        cr_expect_eq(parse_all(write_text("notes.1", texts[i]), NULL)->end.status, PARSE_UNKNOWN);
}
