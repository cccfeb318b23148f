/* The values are those of the corpus's otf/SOURCES.md. */
#include "libparse/trace/tests/sums.h"

#include <stdio.h>

static const struct parsed *sample(const char *name)
{
    const struct parsed *p = parse_one(corpus(text_of("otf/%s", name)), NULL);
    cr_expect_str_eq(p->begin.format, "otf");
    cr_expect_null(find_warning(p, "unreadable-lines"), "%s", name);
    check_consistent(p);
    return p;
}

static const struct parsed *checkpoint_sample(const char *name, size_t events, double start_time)
{
    const struct parsed *p = sample(name);
    for (int rank = 0; rank < 4; rank++)
        expect_checkpoint(p, RUN, rank);
    cr_expect_eq(count_events(p, RUN "missing.dat", PARSE_OPEN, true), 4);
    expect_moved(p, PARSE_STDIO, "log.txt", 1, 809, 1, 800);
    cr_expect_eq(count_events(p, "log.txt", PARSE_READ, true), 1);
    expect_moved(p, PARSE_MPIIO, RUN "shared.dat", 8, 263344, 12, 1588864);
    expect_moved(p, PARSE_POSIX, RUN "shared.dat", 12, 263344, 8, 1572864);
    struct file_sums mpi = sum_file(p, PARSE_MPIIO, RUN "shared.dat");
    cr_expect(mpi.opens == 4 && mpi.syncs == 4 && mpi.collective[PARSE_WRITE] == 4);
    cr_expect_eq(sum_file(p, PARSE_POSIX, RUN "shared.dat").opens, 5);
    /* The aio_write calls are not recorded. */
    expect_warning(p, "unrecorded-posix", PARSE_DOUBT);
    cr_expect(p->run.bypassed == 1U << PARSE_POSIX && !p->run.short_totals);
    cr_expect(p->event_count == events && p->run.processes == 4);
    expect_near(p->run.origin_time, start_time, 1e-6);
    return p;
}

Test(otf, compressed)
{
    const struct parsed *p = checkpoint_sample("ckpt", 2365, 1798874342.781084);
    struct file_sums posix = sum_file(p, PARSE_POSIX, "<UNKNOWN FILE DESCRIPTOR>");
    struct file_sums stdio = sum_file(p, PARSE_STDIO, "<UNKNOWN FILE DESCRIPTOR>");
    cr_expect_eq(posix.bytes[PARSE_WRITE] + stdio.bytes[PARSE_WRITE], 17207627);
    cr_expect_eq(posix.calls[PARSE_READ] + stdio.calls[PARSE_READ], 744);
    cr_expect_str_eq(offsets_of(p, RUN "ckpt.0", PARSE_WRITE), "0 65536 131072 196608 ?");
    cr_expect_str_eq(offsets_of(p, RUN "ckpt.0", PARSE_READ), "? ? ?");
    expect_near(p->run.elapsed_s, 0.746, 0.001);
}

Test(otf, short_and_long_records_with_offsets)
{
    const char *const names[] = {"ckpt-extended-plain", "ckpt-merged-long"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct parsed *p = checkpoint_sample(names[i], 2364, 1798874233.074169);
        cr_expect_str_eq(offsets_of(p, RUN "ckpt.0", PARSE_WRITE), "0 65536 131072 196608 2097152");
        cr_expect_str_eq(offsets_of(p, RUN "ckpt.0", PARSE_READ), "4096 2097152 ?");
    }
}

Test(otf, not_unified)
{
    const struct parsed *p = parse_all(corpus("otf/ckpt-not-unified"), NULL);
    cr_expect(p->end.status == PARSE_UNSUPPORTED && !p->next);
    cr_expect(strstr(p->end.message, "vtunify ckpt"));
}

Test(otf, mpi4py)
{
    const struct parsed *p = sample("mpi4py-ring");
    struct file_sums sums = sum_file(p, PARSE_MPIIO, RUN "py-shared.dat");
    expect_messages(p, 20, 81920);
    cr_expect(sums.opens == 4 && sums.collective[PARSE_WRITE] == 4 &&
              sums.bytes[PARSE_WRITE] == 120000);
    cr_expect_not(p->warning_count);
}

Test(otf, messages_without_files)
{
    const struct parsed *p = sample("ring");
    expect_messages(p, 120, 122880);
    cr_assert(p->message_count == 12 && p->run.processes == 12 && !p->totals_count);
    for (size_t i = 0; i < p->message_count; i++)
        cr_expect_eq(p->message[i].receiver, (p->message[i].sender + 1) % 12);
    cr_expect_str_eq(p->process[11].host, "node06");
    cr_expect(p->function_count && !p->warning_count);
}

Test(otf, threads_belong_to_their_rank)
{
    const struct parsed *p = sample("threads");
    for (int rank = 0; rank < 2; rank++) {
        const char *name = text_of(RUN "t.%d.1", rank);
        expect_moved(p, PARSE_POSIX, name, 0, 0, 3, 6000);
        expect_moved(p, PARSE_POSIX, text_of(RUN "t.%d.2", rank), 0, 0, 3, 12000);
        const struct parse_event *event = first_event(p, name, PARSE_WRITE);
        cr_expect(p->process[event->process].rank == rank && event->thread == 1);
    }
    cr_expect_eq(p->run.processes, 2);
}

Test(otf, a_full_buffer)
{
    const struct parsed *p = sample("incomplete");
    expect_moved(p, PARSE_POSIX, RUN "many.0", 0, 0, 1590, 159000);
    expect_moved(p, PARSE_POSIX, RUN "many.1", 0, 0, 1597, 159700);
    expect_warning(p, "buffer-full", PARSE_INCOMPLETE);
    cr_expect(p->run.short_totals && p->run.short_events);
}

Test(otf, old_records)
{
    const struct parsed *p = sample("constructed-old-records");
    const struct parse_event *write = first_event(p, RUN "old.dat", PARSE_WRITE);
    const struct parse_event *read = first_event(p, RUN "old.dat", PARSE_READ);
    expect_moved(p, PARSE_POSIX, RUN "old.dat", 1, 1024, 1, 4096);
    expect_near(write->start_s, 2000e-6, 1e-12);
    expect_near(write->duration_s, 200e-6, 1e-12);
    expect_near(read->start_s, 3000e-6, 1e-12);
    expect_near(read->duration_s, 200e-6, 1e-12);
    cr_expect(isnan(p->run.origin_time));
}

static void expect_function(const struct parsed *p, const char *name, const char *category,
                            int64_t calls, double total_s, double self_s)
{
    for (size_t i = 0; i < p->function_count; i++) {
        const struct parse_function *f = &p->function[i];
        if (strcmp(f->name, name) != 0)
            continue;
        cr_expect(strcmp(f->category, category) == 0 && f->calls == calls &&
                      f->total_s == total_s && f->self_s == self_s,
                  "%s", name);
        return;
    }
    cr_expect_fail("no function %s", name);
}

Test(otf, time_is_what_the_program_waited)
{
    write_text("t.otf", "1:1\n2:2\n");
    write_text("t.0.def", "DTR1\nDP1NM\"P\"\nDP2NM\"Q\"\nDFLG1NM\"MPI I/O\"\nDFL1NM\"ufs:./f\"G1\n"
                          "DF1G1NM\"solve\"\nDF2G1NM\"MPI_File_iwrite\"\nDF3G1NM\"MPI_Waitall\"\n");
    write_text("t.1.def", "DFL2NM\"own\"G1\n");
    write_text("t.1.events", "0\n*1\nE1\n1\nE2\nFA1\n2\nL\nE2\nFA2\n3\nL\nE1\n7\nL\nE3\n"
                             "9\nFF1MI1H1OP43B10\nFF2MI2H2OP43B20\nL\na\nL\n");
    const struct parsed *p = parse_one(scratch("t.otf"), NULL);
    cr_expect_eq(sum_file(p, PARSE_MPIIO, "f").busy_s[PARSE_WRITE], 3);
    cr_expect_eq(sum_file(p, PARSE_MPIIO, "own").busy_s[PARSE_WRITE], 1);
    expect_function(p, "solve", "other", 2, 10, 6);
    expect_function(p, "MPI_File_iwrite", "I/O", 2, 2, 2);
    expect_function(p, "MPI_Waitall", "MPI", 1, 2, 2);
    expect_warning(p, "missing-files", PARSE_INCOMPLETE);

    remove(scratch("t.otf"));
    cr_expect(strstr(parse_all(scratch("t.1.events"), NULL)->end.message, "t.otf is missing"));
}
