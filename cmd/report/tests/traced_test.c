/* Time and diagnosis where a trace shows more than counters do. Each run lasts 10 s. */
#include "cmd/report/tests/made_job.h"

#include <criterion/criterion.h>
#include <stdarg.h>
#include <stdio.h>

static FILE *trace;

__attribute__((format(printf, 3, 4))) static void line(int thread, double at_s, const char *format,
                                                       ...)
{
    if (!trace) {
        trace = fopen(scratch("trace"), "w");
        line(1, 0, "execve(\"/bin/sh\", [\"sh\"], NULL) = 0 <0.0>");
        line(1, 0, "brk(NULL) = 0x1000 <0.0>");
    }
    va_list arguments;
    va_start(arguments, format);
    fprintf(trace, "%d %.6f ", thread, 1800000000 + at_s);
    vfprintf(trace, format, arguments);
    fputc('\n', trace);
    va_end(arguments);
}

static char *diagnosis(void)
{
    line(1, 10, "+++ exited with 0 +++");
    fclose(trace);
    trace = NULL;
    remove(scratch("iolog.db"));
    run_ok("iolog-import $T/trace");
    return run_ok("iolog-report --diagnose --format csv");
}

static double io_s(void)
{
    return strtod(query("SELECT io_s FROM jobs"), NULL);
}

/* Tiny writes of 4 ms each, one every 10 ms. */
static void write_for(int thread, double from_s, int calls)
{
    for (int i = 0; i < calls; i++)
        line(thread, from_s + i * 0.01, "write(3</s/out%d>, \"a\", 1) = 1 <0.004>", thread);
}

Test(traced, processes_that_ran_in_turn_add_up)
{
    for (int child = 2; child < 10; child++) {
        line(1, child - 1, "fork() = %d <0.0>", child);
        write_for(child, child - 1, child == 5 ? 90 : 20);
        line(child, child - 0.05, "+++ exited with 0 +++");
    }
    char *csv = diagnosis();
    cr_assert_float_eq(io_s(), (90 + 7 * 20) * 0.004, 1e-6);
    assert_findings_in(csv, "small-writes");
    cr_assert_float_eq(cost_in(csv, "small-writes"), 0.92, 0.001);
    assert_holds(run_ok("iolog-report --diagnose"),
                 "920 ms of 10 s, in processes that ran in turn");
    assert_holds(run_ok("iolog-report"), "pid 5, 360 ms");
}

Test(traced, processes_that_lived_at_once_do_not)
{
    for (int child = 2; child < 10; child++) {
        line(1, 0, "fork() = %d <0.0>", child);
        line(child, 0, "getpid() = %d <0.0>", child);
    }
    for (int child = 2; child < 10; child++)
        write_for(child, child - 1, 50);
    for (int child = 2; child < 10; child++)
        line(child, 9, "+++ exited with 0 +++");
    assert_findings_in(diagnosis(), "");
    cr_assert_float_eq(io_s(), 50 * 0.004, 1e-6);
}

Test(traced, threads_that_wait_at_once_count_once)
{
    for (int thread = 2; thread < 10; thread++)
        line(1, 0, "clone(flags=CLONE_VM|CLONE_FILES|CLONE_THREAD) = %d <0.0>", thread);
    line(1, 0, "read(0</dev/pts/0>, \"\", 1) = 0 <9.0>");
    for (int i = 0; i < 200; i++)
        for (int thread = 2; thread < 10; thread++)
            write_for(thread, 1 + i * 0.01, 1);
    char *csv = diagnosis();
    cr_assert_float_eq(io_s(), 200 * 0.004, 1e-4);
    cr_assert_float_eq(cost_in(csv, "small-writes"), 0.8, 0.001);
    cr_assert_float_eq(strtod(query("SELECT sum(write_s) FROM files"), NULL), 8 * 0.8, 1e-4);
    cr_assert_float_eq(strtod(query("SELECT write_s FROM processes"), NULL), 0.8, 1e-4);
}

Test(traced, whole_seconds_cannot_show_that_threads_overlap)
{
    char *text = "1 10:00:00 clone(flags=CLONE_VM|CLONE_FILES|CLONE_THREAD) = 2 <0.0>\n";
    for (int i = 0; i < 8; i++)
        text = text_of("%s%d 10:00:01 write(3</s/o>, \"a\", 1) = 1 <0.1>\n", text, 1 + i % 2);
    run_ok("iolog-import %s", write_text("trace", text));
    cr_assert_float_eq(io_s(), 0.8, 1e-6);
}

/* Four readers, each in calls for 5 s of 10; as threads of one process if `pid_step` is 0. */
static char *vfs_diagnosis(int pid_step, long long stagger_s)
{
    char *text = "";
    for (long long reader = 0; reader < 4; reader++)
        for (long long i = 0; i < 10; i++)
            text = text_of("%sf;vfs.read;%lld500000;500000;%lld;1048576;1048576;1048576;%lld\n",
                           text, 1800000000 + reader * stagger_s + i, (reader * 10 + i) << 20,
                           100 + reader * pid_step);
    return run_ok("rm -f $IOLOG_DB; iolog-import %s; iolog-report --diagnose --format csv",
                  write_text("log", text));
}

Test(traced, a_trace_of_reads_alone)
{
    const int cases[][3] = {{1, 0, 5}, {1, 10, 20}, {0, 0, 5}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        char *csv = vfs_diagnosis(cases[i][0], cases[i][1]);
        assert_findings_in(csv, "");
        cr_assert_float_eq(io_s(), cases[i][2], 1e-3, "case %zu: %f", i, io_s());
    }
}

Test(traced, polling_for_a_missing_file)
{
    const char *const calls[] = {"access(\"/s/done\", F_OK)", "open(\"/s/done\", O_RDONLY)"};
    for (size_t way = 0; way < 2; way++) {
        line(1, 0, "stat(\"/s/input\", {st_mode=S_IFREG|0644, st_size=1, ...}) = 0 <0.0001>");
        for (int i = 0; i < 1000; i++)
            line(1, i * 0.01, "%s = -1 ENOENT (No such file or directory) <0.003>", calls[way]);
        char *csv = diagnosis();
        assert_findings_in(csv, "metadata");
        assert_holds(csv,
                     "0 opens, 1,000 stats and 0 seeks of this file took 3 ms each on average, "
                     "to move 0 B.\"");
    }
}

Test(traced, writes_that_sync_themselves)
{
    for (int synced = 0; synced < 2; synced++) {
        line(1, 0, "open(\"/s/j\", O_WRONLY%s) = 3 <0.0>", synced ? "|O_DSYNC" : "");
        for (int i = 0; i < 200; i++)
            line(1, i * 0.05, "write(3, \"\"..., 262144) = 262144 <0.04>");
        assert_findings_in(diagnosis(), synced ? "frequent-sync" : "");
    }
}

Test(traced, waiting_on_a_named_pipe_is_not_io)
{
    line(1, 0, "mknodat(AT_FDCWD, \"/s/p\", S_IFIFO|0600) = 0 <0.0>");
    line(1, 0, "open(\"/s/p\", O_RDONLY) = 3</s/p> <1.0>");
    for (int i = 0; i < 100; i++)
        line(1, 1 + i * 0.05, "read(3</s/p>, \"a\", 1) = 1 <0.04>");
    line(1, 8, "unlink(\"/s/p\") = 0 <0.0>");
    line(1, 8, "open(\"/s/p\", O_WRONLY|O_CREAT, 0600) = 4</s/p> <0.0>");
    line(1, 8, "write(4</s/p>, \"a\", 1) = 1 <0.25>");
    assert_findings_in(diagnosis(), "");
    cr_assert_float_eq(io_s(), 0.25, 1e-6);
}

Test(traced, queued_transfers_make_the_job_incomplete)
{
    line(1, 0, "write(0x3, 0x55d87a214120, 0x3e8) = 0x3e8 <0.1>");
    line(1, 1, "io_submit(0x7f00, 1, [{aio_lio_opcode=IOCB_CMD_PWRITE}]) = 1 <0.1>");
    diagnosis();
    cr_assert_str_eq(query("SELECT path, written_bytes, incomplete FROM files"), "<fd 3>|1000|1");
}
