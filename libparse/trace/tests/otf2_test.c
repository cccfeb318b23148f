/* The values are those of the corpus's otf2/SOURCES.md. */
#include "libparse/trace/tests/sums.h"

#ifdef IOLOG_OTF2
static const struct parsed *sample(const char *name)
{
    const struct parsed *p = parse_one(corpus(text_of("otf2/%s.otf2", name)), NULL);
    cr_expect_str_eq(p->begin.format, "otf2");
    check_consistent(p);
    return p;
}

static const struct parsed *checkpoint_sample(const char *name)
{
    const struct parsed *p = sample(name);
    for (int rank = 0; rank < 4; rank++)
        expect_checkpoint(p, RUN, rank);
    expect_moved(p, PARSE_STDIO, RUN "log.txt", 2, 809, 2, 809);
    cr_expect_eq(count_events(p, RUN "log.txt", PARSE_OPEN, false), 2);
    expect_moved(p, PARSE_MPIIO, RUN "shared.dat", 8, 263344, 12, 1588864);
    cr_expect_eq(sum_file(p, PARSE_MPIIO, RUN "shared.dat").opens, 4);
    cr_expect_str_eq(offsets_of(p, RUN "ckpt.0", PARSE_READ), "4096 ? 2098152");
    cr_expect(p->run.processes == 4 && isnan(p->run.origin_time) && !p->warning_count);
    return p;
}

Test(otf2, wrapped_at_link_time)
{
    const struct parsed *p = checkpoint_sample("scorep-ckpt-linktime/traces");
    expect_moved(p, PARSE_POSIX, RUN "shared.dat", 0, 0, 0, 0);
    expect_near(p->run.elapsed_s, 0.588, 0.001);
}

Test(otf2, wrapped_at_run_time)
{
    const struct parsed *p = checkpoint_sample("scorep-ckpt-runtime/traces");
    struct file_sums sums = sum_file(p, PARSE_POSIX, RUN "shared.dat");
    expect_moved(p, PARSE_POSIX, RUN "shared.dat", 12, 263344, 12, 1588864);
    cr_expect(sums.opens == 5 && sums.syncs == 4);
    expect_moved(p, PARSE_POSIX, "<UNKNOWN FILE DESCRIPTOR>", 44, 2375, 44, 2349);
}

Test(otf2, handles_and_threads)
{
    const struct parsed *p = sample("scorep-handles/traces");
    cr_expect_str_eq(offsets_of(p, RUN "dup.dat", PARSE_WRITE), "0 10 30");
    expect_moved(p, PARSE_POSIX, RUN "dup.dat", 0, 0, 3, 60);
    cr_expect_eq(count_events(p, RUN "dup.dat", PARSE_DUP, false), 2);
    expect_moved(p, PARSE_POSIX, RUN "vec.dat", 1, 300, 2, 4300);
    cr_expect_eq(count_events(p, RUN "vec.dat", PARSE_UNLINK, false), 1);
    expect_moved(p, PARSE_POSIX, RUN "threads.dat", 0, 0, 20, 163840);
    cr_expect_eq(first_event(p, "<STDOUT>", PARSE_WRITE)->bytes, 5);
    cr_expect_str_eq(p->name->fs_type, "ext4");
    cr_expect_str_eq(p->run.command, "/scratch/demo/bin/handles-sp");
    /* otf2-print has the first open's region from tick 3089383930544 to 3089384021180. */
    expect_near(p->event->duration_s, 90636 / 2598786041.0, 1e-12);
    cr_expect_eq(p->run.processes, 1);
}

Test(otf2, another_ranks_bytes_do_not_land_on_a_reused_handle)
{
    const struct parsed *p = sample("eztrace-ckpt/eztrace_log");
    expect_moved(p, PARSE_POSIX, RUN "ckpt.0", 3, 11000, 5, 263144);
    expect_moved(p, PARSE_POSIX, RUN "shared.dat", 3, 65836, 2, 393216);
    cr_expect_eq(sum_file(p, PARSE_POSIX, "<UNKNOWN*").bytes[PARSE_WRITE], 525288 + 393216);
    expect_warning(p, "inconsistent-archive", PARSE_INCOMPLETE);
    expect_warning(p, "items-for-bytes", PARSE_DOUBT);
}

Test(otf2, offsets_and_a_wall_clock)
{
    const struct parsed *p = sample("constructed-offsets/traces");
    expect_moved(p, PARSE_POSIX, RUN "big.dat", 1, 400, 5, 1073746520);
    cr_expect_str_eq(offsets_of(p, RUN "big.dat", PARSE_WRITE), "5368709120 0 8192 8292 8492");
    cr_expect_str_eq(offsets_of(p, RUN "big.dat", PARSE_READ), "6442450544");
    /* The three parts of the pwritev share its 1.004 ms. */
    expect_near(sum_file(p, PARSE_POSIX, "*").busy_s[PARSE_WRITE], 0.5 + 0.001 + 0.001004, 1e-9);
    expect_near(p->run.origin_time, 1798874834.193436, 1e-6);
    expect_warning(p, "unfinished-calls", PARSE_DOUBT);
}

Test(otf2, messages_without_files)
{
    const struct parsed *p = sample("public-ping-pong/traces");
    expect_messages(p, 16, 8355840);
    cr_expect(p->message_count == 2 && p->message->sender == 0 && p->message->receiver == 1);
    int64_t sends = 0;
    for (size_t i = 0; i < p->function_count; i++)
        if (strcmp(p->function[i].name, "MPI_Send") == 0 &&
            strcmp(p->function[i].category, "MPI") == 0)
            sends += p->function[i].calls;
    cr_expect(sends == 16 && !p->totals_count);
}
#else
Test(otf2, says_what_is_missing)
{
    const struct parsed *p = parse_all(SAMPLES "otf2-handles", NULL);
    cr_expect(p->end.status == PARSE_UNSUPPORTED && !p->next);
    cr_expect(strstr(p->end.message, "libotf2"));
}
#endif
