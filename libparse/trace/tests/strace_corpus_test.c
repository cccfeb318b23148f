/* The values are those of the corpus's strace/SOURCES.md. */
#include "libparse/trace/tests/sums.h"

static const struct parsed *sample(const char *name)
{
    const struct parsed *p = parse_one(corpus(text_of("strace/%s", name)), NULL);
    cr_expect_str_eq(p->begin.format, "strace");
    cr_expect_null(find_warning(p, "unreadable-lines"), "%s", name);
    check_consistent(p);
    return p;
}

static void expect_writes(const struct parsed *p, const char *name, int64_t bytes,
                          const char *offsets)
{
    name = text_of(RUN "%s", name);
    cr_expect_eq(sum_file(p, PARSE_POSIX, name).bytes[PARSE_WRITE], bytes, "%s: %s", p->end.path,
                 name);
    cr_expect_str_eq(offsets_of(p, name, PARSE_WRITE), offsets, "%s: %s", p->end.path, name);
}

static void expect_first_process(const struct parsed *p, bool resolves_links)
{
    expect_writes(p, "plain.dat", 16384, "0 4096 8192 12288");
    expect_writes(p, "copy.dat", 6500, "0 3000 4000 50000");
    expect_writes(p, "dup.dat", 150, "0 10 30 60 100");
    expect_writes(p, "append.log", 1033, "0 1000 1011");
    expect_writes(p, "vec.dat", 1500, "0 4096 600");
    expect_writes(p, "sub/plain.dat", 123, "0");
    expect_writes(p, "at.dat", 456, "0");
    expect_writes(p, "données 結果.dat", 31, "0");
    expect_writes(p, "a \"q\", b) = 7.dat", 32, "0");
    expect_writes(p, "gt>lt<.dat", 33, "0");
    expect_writes(p, "tab\tnl\nbs\\.dat", 34, "0");
    expect_writes(p, "\3771.dat", 35, "0");
    expect_writes(p, "tmp.part", 770, "0 700");
    expect_writes(p, "gone.dat", 880, "0 800");
    cr_expect_str_eq(offsets_of(p, RUN "plain.dat", PARSE_READ),
                     text_of("1000 16284 16384 8192 0 8192 3000 0%s", resolves_links ? " 0" : ""));
    cr_expect_eq(count_events(p, RUN "link.dat", PARSE_READ, false), !resolves_links);
    cr_expect_str_eq(offsets_of(p, RUN "vec.dat", PARSE_READ), "0 4096");
    cr_expect_eq(sum_file(p, PARSE_POSIX, RUN "*").bytes[PARSE_READ], 8073);
    cr_expect_eq(sum_file(p, PARSE_POSIX, RUN "plain.dat").syncs, 1);
    cr_expect_eq(count_events(p, RUN "plain.dat", PARSE_WRITE, true), 1);
    cr_expect_eq(count_events(p, RUN "copy.dat", PARSE_READ, true), 1);
    cr_expect_eq(count_events(p, RUN "missing.dat", PARSE_OPEN, true), 1);
    cr_expect_eq(sum_file(p, PARSE_POSIX, RUN "missing.dat").opens, 0);
    cr_expect_eq(count_events(p, "<fd 99>", PARSE_READ, true), 1);
    cr_expect_str_eq(p->run.command, "/scratch/demo/bin/tour");
}

Test(strace, every_form_of_the_tour_gives_the_same)
{
    static const struct {
        const char *name;
        bool resolves_links, has_epoch, has_durations;
    } forms[] = {
        {"tour-f-tt-T-y.strace", true, false, true},   {"tour-ff", false, true, true},
        {"tour-f-r.strace", false, false, false},      {"tour-stderr.strace", false, false, true},
        {"tour-f-t-yy-xx.strace", true, false, false}, {"tour-decorated.strace", true, true, true},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const struct parsed *p = sample(forms[i].name);
        expect_first_process(p, forms[i].resolves_links);
        expect_writes(p, "fork.dat", 6005, "0 1000 3000 6000");
        expect_moved(p, PARSE_POSIX, RUN "threads.dat", 0, 0, 20, 163840);
        expect_moved(p, PARSE_POSIX, "<pipe>", 1, 5, 1, 5);
        cr_expect_eq(sum_file(p, PARSE_POSIX, RUN "*").bytes[PARSE_WRITE], 197806);
        cr_expect(p->run.processes == 4 && !p->run.short_totals && p->run.origin, "%s",
                  forms[i].name);
        const struct parse_event *threaded = first_event(p, RUN "threads.dat", PARSE_WRITE);
        cr_expect(threaded->process == 0 && threaded->thread > p->process[0].pid &&
                  p->process[0].pid > 0);
        cr_expect_eq(isnan(p->run.origin_time), !forms[i].has_epoch);
        cr_expect_eq(!find_warning(p, "no-common-clock"), forms[i].has_epoch);
        cr_expect_eq(isnan(sum_file(p, PARSE_POSIX, RUN "dup.dat").busy_s[PARSE_WRITE]),
                     !forms[i].has_durations);
    }
}

Test(strace, no_times_still_give_totals)
{
    const struct parsed *p = sample("tour-plain.strace");
    expect_first_process(p, false);
    expect_moved(p, PARSE_POSIX, RUN "fork.dat", 0, 0, 2, 4000);
    cr_expect_eq(sum_file(p, PARSE_POSIX, RUN "*").bytes[PARSE_WRITE], 31961);
    cr_expect(isnan(p->run.elapsed_s) && isnan(p->event->start_s) && isnan(p->totals->meta_s));
    expect_warning(p, "untraced-children", PARSE_INCOMPLETE);
}

Test(strace, a_summary_alone_says_what_to_use)
{
    const struct parsed *p = parse_all(corpus("strace/tour-summary-only.strace"), NULL);
    cr_expect_eq(p->end.status, PARSE_UNSUPPORTED);
    cr_expect(strstr(p->end.message, "-ttt"));
}

Test(strace, the_clock_passes_midnight)
{
    const struct parsed *p = sample("midnight.strace");
    const struct parse_event *first = first_event(p, RUN "slow.dat", PARSE_WRITE), *last = first;
    for (const struct parse_event *event = first; event < p->event + p->event_count; event++)
        last = event->op == PARSE_WRITE ? event : last;
    expect_moved(p, PARSE_POSIX, RUN "slow.dat", 0, 0, 10, 10000);
    expect_near(last->start_s - first->start_s, 2.704682, 1e-7);
}

Test(strace, an_attached_process_has_unnamed_descriptors)
{
    const struct parsed *p = sample("attach.strace");
    expect_moved(p, PARSE_POSIX, "<fd 3>", 0, 0, 4, 4000);
    cr_expect_str_eq(offsets_of(p, "<fd 3>", PARSE_WRITE), "? ? ? ?");
    cr_expect(p->process->pid == 32605 && !p->run.short_totals && !p->run.command);
    cr_expect_eq(p->totals->transfer[PARSE_WRITE].sequential, PARSE_NONE);
}

Test(strace, a_python_pool)
{
    const struct parsed *p = sample("python-pool.strace");
    for (int64_t part = 1; part <= 4; part++)
        expect_moved(p, PARSE_POSIX, text_of(RUN "part-%d.bin", (int)part - 1), 2, 100000 * part,
                     25 * part, 100000 * part);
    expect_moved(p, PARSE_POSIX, RUN "total.txt", 0, 0, 1, 8);
    cr_expect(p->run.processes == 4 && !p->warning_count);
}

Test(strace, one_file_per_rank)
{
    struct file_sums shared = {0};
    int rank = 0;
    for (const struct parsed *p = parse_all(corpus("strace/mpi-per-rank"), NULL); p; p = p->next) {
        if (rank == 0)
            expect_moved(p, PARSE_POSIX, RUN "log.txt", 2, 809, 1, 809);
        expect_checkpoint(p, RUN, rank++);
        cr_expect(p->run.processes == 1 && !p->warning_count);
        struct file_sums own = sum_file(p, PARSE_POSIX, RUN "shared.dat");
        for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
            shared.calls[op] += own.calls[op];
            shared.bytes[op] += own.bytes[op];
        }
    }
    cr_expect_eq(rank, 4);
    cr_expect(shared.calls[PARSE_READ] == 12 && shared.bytes[PARSE_READ] == 263344);
    cr_expect(shared.calls[PARSE_WRITE] == 12 && shared.bytes[PARSE_WRITE] == 1588864);
}
