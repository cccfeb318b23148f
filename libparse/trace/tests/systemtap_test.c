/* The values are those of the corpus's systemtap/SOURCES.md. */
#include "libparse/trace/tests/sums.h"

Test(systemtap, one_log_per_node)
{
    const struct parsed *first = parse_all(corpus("systemtap/constructed-per-node"), NULL);
    const struct parsed *nodes[] = {first, first->next};
    cr_assert(first->event_count == 37 && first->next->event_count == 50);
    for (int node = 0; node < 2; node++) {
        const struct parsed *p = nodes[node];
        expect_checkpoint(p, "", 2 * node);
        expect_checkpoint(p, "", 2 * node + 1);
        expect_moved(p, PARSE_POSIX, "shared.dat", 6, 131672, 6, 794432);
        cr_expect_str_eq(p->process->host, node ? "node02" : "node01");
        cr_expect(p->run.processes == 2 && isnan(p->run.origin_time) && !p->run.short_totals);
        cr_expect(p->totals->opens == PARSE_NONE && isnan(p->totals->meta_s));
        expect_warning(p, "no-common-clock", PARSE_DOUBT);
        expect_warning(p, "doubtful-offsets", PARSE_DOUBT);
    }
    expect_moved(first, PARSE_POSIX, "log.txt", 2, 809, 1, 809);
    /* The first line ends at 2404116 and took 68. */
    expect_near(first->event->start_s, 2.404048, 1e-9);
}

Test(systemtap, remote_hosts_stay_apart)
{
    const struct parsed *p = parse_one(SAMPLES "constructed-remote-prefix.log", NULL);
    cr_expect(p->event_count == 31 && p->run.processes == 4);
    for (int rank = 0; rank < 4; rank++)
        expect_moved(p, PARSE_POSIX, text_of("ckpt.%d", rank), 3, 11000, 0, 0);
    expect_moved(p, PARSE_POSIX, "shared.dat", 12, 263344, 0, 0);
    expect_moved(p, PARSE_POSIX, "log.txt", 2, 809, 0, 0);
    expect_moved(p, PARSE_POSIX, "libc.so.6", 2, 1664, 0, 0);
    expect_moved(p, PARSE_POSIX, "in;put 1.nml", 1, 321, 0, 0);
    expect_moved(p, PARSE_POSIX, "<pipe>", 1, 57, 0, 0);
    cr_expect_eq(count_events(p, "<socket>", PARSE_READ, true), 1);
    cr_expect_eq(p->totals->transfer[PARSE_WRITE].bytes, PARSE_NONE);
    cr_expect_str_neq(p->process[0].host, p->process[1].host);
    expect_near(p->run.origin_time, 1798874557.900812, 1e-6);
    expect_warning(p, "lost-output", PARSE_INCOMPLETE);
    cr_expect(strstr(find_warning(p, "lost-output")->message, "3 transport failures and 12"));
    cr_expect(p->run.short_totals && !find_warning(p, "unreadable-lines"));
}

Test(systemtap, iotime_gives_bytes_without_calls)
{
    const struct parsed *p = parse_one(SAMPLES "constructed-iotime.log", NULL);
    expect_moved(p, PARSE_POSIX, RUN "ckpt.0", 0, 10000, 0, 262144);
    expect_moved(p, PARSE_POSIX, RUN "ckpt.1", 0, 10000, 0, 524288);
    expect_moved(p, PARSE_POSIX, "log.txt", 0, 809, 0, 809);
    expect_moved(p, PARSE_POSIX, RUN "shared.dat", 0, 0, 0, 0);
    cr_expect_eq(sum_file(p, PARSE_POSIX, "*").opens, 9);
    expect_near(sum_file(p, PARSE_POSIX, RUN "ckpt.0").busy_s[PARSE_WRITE], 245e-6, 1e-12);
    cr_expect(p->totals->transfer[PARSE_READ].calls == PARSE_NONE && !p->event_count);

    p = parse_one(corpus("systemtap/public-iotime-2010.log"), NULL);
    struct file_sums sums = sum_file(p, PARSE_POSIX, "/usr/share/cacti/lib/adodb/adodb.inc.php");
    cr_expect(p->name_count == 7 && p->process->pid == 6351 && sums.bytes[PARSE_READ] == 106486);
    expect_near(sums.busy_s[PARSE_READ], 218e-6, 1e-12);
    cr_expect_str_eq(p->run.command, "httpd");
}

Test(systemtap, our_own_script)
{
    const struct parsed *p = parse_one(SAMPLES "constructed-iolog.log", NULL);
    expect_moved(p, PARSE_POSIX, "/scratch/run/out.dat", 0, 0, 1, 4096);
    expect_moved(p, PARSE_MPIIO, "/scratch/run/out.dat", 0, 0, 1, 4096);
    expect_moved(p, PARSE_POSIX, "/scratch/run/a;b.nml", 1, 700, 0, 0);
    cr_expect_eq(sum_file(p, PARSE_MPIIO, "*").collective[PARSE_WRITE], 1);
    cr_expect_str_eq(offsets_of(p, "/scratch/run/out.dat", PARSE_WRITE), "8192 8192");
    cr_expect_eq(count_events(p, "/scratch/run/missing", PARSE_OPEN, true), 1);
    cr_expect(p->run.job_id == 4103 && p->run.uid == 1000 && p->run.processes == 2);
    cr_expect_str_eq(p->run.command, "./solver in.nml");
    cr_expect(p->process[1].rank == 3 && strcmp(p->process[1].host, "node08") == 0);
    expect_near(p->run.origin_time + p->run.start_s, 1798874000.00005, 1e-6);
    cr_expect_not(p->warning_count);
}

Test(systemtap, colour_codes_go_but_a_name_keeps_its_no_break_space)
{
    const struct parsed *p =
        parse_one(write_text("log", "a\xc2\xa0z;vfs.read;9;1;0;7;7;7;4101\n"
                                    "b;\033[1mvfs.read\033[0m;19;1;0;5;5;5;4101\n"),
                  NULL);
    expect_moved(p, PARSE_POSIX, "a\xc2\xa0z", 1, 7, 0, 0);
    expect_moved(p, PARSE_POSIX, "b", 1, 5, 0, 0);
}

Test(systemtap, losses_are_marked)
{
    const char *const cases[][2] = {
        {"a;vfs.read;9;1;0;1;1;1;4101\nERROR: MAXACTION exceeded\n", "script-error"},
        {"a;vfs.read;9;1;0;1;1;1;4101\na;vfs.read;9;1;0;1;1;1;41", "cut-trace"},
        {"iolog;begin;1\niolog;read;n;0;1;1;9;1;0;1;/a\n", "cut-trace"},
        {"iolog;mpi.read;n;0;1;1;9;1;0;?;/a\n", "unknown-sizes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct parsed *p = parse_one(write_text("log", cases[i][0]), NULL);
        expect_warning(p, cases[i][1], PARSE_INCOMPLETE);
        cr_expect(p->run.short_totals && p->event_count == 1);
    }
}
