/* Kills, full disks and failed writes, at many points of every command that changes a store. */
#include "cmd/tests/run.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PRELOAD                                                                                    \
    "ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$IOLOG_BIN/../write_faults.so "              \
    "FAULT_MARK=$T/reached "
#define ROWS(table) ", (SELECT count(*) FROM " table " t WHERE t.id >> 32 = i.id)"
#define INPUT_ROWS                                                                                 \
    "SELECT hex(hash)" ROWS("file_io") ROWS("event") ROWS("claim") ROWS("sample")                  \
        ROWS("raw_posix") " FROM input i"

struct sweep {
    const char *command;
    const char *views, *inputs; /* after an undisturbed run; the inputs from before it too */
};

static void assert_only_whole_inputs(const struct sweep *sweep, const char *fault)
{
    cr_assert_str_eq(query("PRAGMA integrity_check"), "ok", "after %s", fault);
    if (strcmp(query("PRAGMA user_version"), "0") == 0)
        return;
    char *inputs = query(INPUT_ROWS);
    for (char *input; (input = strsep(&inputs, "\n"));)
        cr_assert(strstr(sweep->inputs, input), "after %s, part of an input: %s", fault, input);
    assert_query(
        "SELECT (SELECT count(*) FROM log JOIN inputs ON input = id) - count(*) FROM job_log", "0");
}

/* False if the command ends before the fault. */
static bool try_fault(const struct sweep *sweep, const char *action, const char *calls, int number)
{
    const char *fault = text_of("%s %s %d", action, calls, number);
    struct result result =
        run("rm -rf $T/reached $T/tmp $IOLOG_DB*; mkdir $T/tmp; cp $T/start.db $IOLOG_DB;"
            " FAULT='%s' " PRELOAD "TMPDIR=$T/tmp exec %s",
            fault, sweep->command);
    if (access(scratch("reached"), F_OK) != 0)
        return false;
    if (strcmp(action, "kill") == 0) {
        cr_assert_eq(result.status, 128 + SIGKILL);
    } else {
        bool interrupted = strcmp(action, "interrupt") == 0;
        cr_assert(interrupted ? result.status == 128 + SIGINT : result.status <= 1,
                  "%s gave %d: %s", fault, result.status, result.err);
        cr_assert(interrupted || !result.status || *result.err, "%s failed silently", fault);
        cr_assert_eq(rmdir(scratch("tmp")), 0, "%s left temporary files", fault);
    }
    /* A query comes first, since it must be able to roll the journal back. */
    struct result reader = run("iolog-sql 'SELECT count(*) FROM jobs'");
    cr_assert(!reader.status || strstr(reader.err, "is empty"), "after %s: %s", fault, reader.err);
    assert_only_whole_inputs(sweep, fault);
    struct result again = result.status ? run(PRELOAD "%s", sweep->command) : result;
    cr_assert(!again.status || strstr(again.err, "no job"), "after %s: %s", fault, again.err);
    cr_assert(strcmp(all_views("iolog.db"), sweep->views) == 0, "views differ after %s", fault);
    return true;
}

/* `setup` leaves the store to start from, if there is one. */
static void sweep(const char *setup, const char *command)
{
    static const char *const actions[] = {"kill", "fill", "fail", "interrupt"};
    run_ok("touch $IOLOG_DB && %s && cp $IOLOG_DB $T/start.db", setup);
    const char *before = strcmp(query("PRAGMA user_version"), "0") != 0 ? query(INPUT_ROWS) : "";
    run_ok("%s", command);
    struct sweep sweep = {command, all_views("iolog.db"),
                          text_of("%s\n%s", before, query(INPUT_ROWS))};
    int points = 0;
    for (int i = 0; i < 4; i++) {
        for (int number = 1 + i; try_fault(&sweep, actions[i], "write", number); points++)
            number += 3 + number / 3;
        for (int number = 1; i % 2 == 0 && try_fault(&sweep, actions[i], "sync", number); points++)
            number++;
    }
    cr_assert_geq(points, 20, "the preloaded library spoiled too few calls");
}

#define SMALL "testdata/darshan/plain-dxt.darshan testdata/slurm/extract_4113.csv"

Test(faults, an_import_is_completed_after_any_fault)
{
    sweep("iolog-import --db $T/part.db testdata/slurm/sacct-het.txt &&"
          " tar czf $T/traces.tgz testdata/traces/otf-plain",
          "iolog-import " SMALL " $T/part.db $T/traces.tgz testdata/heat3d/sacct.txt");
}

Test(faults, a_merge_is_completed_after_any_fault)
{
    sweep("iolog-import --db $T/0.db " SMALL " && iolog-import --db $T/1.db testdata/traces/*.log"
          " testdata/slurm/sacct-het.txt && iolog-import testdata/heat3d/sacct.txt",
          "iolog-import $T/0.db $T/1.db");
}

Test(faults, a_removal_is_completed_after_any_fault)
{
    sweep("iolog-import testdata/heat3d " SMALL, "iolog-remove --job 4103");
}

Test(faults, a_sync_that_fails_early_stops_the_commit)
{
    struct result result = run("FAULT='fail behind 1' " PRELOAD "iolog-import %s",
                               corpus("../bench/many-files.darshan"));
    cr_assert_eq(result.status, 1);
    assert_holds(result.err, "Input/output error");
    assert_query("SELECT count(*) FROM input", "0");
}

/* Large enough to be written in many batches, and to overflow SQLite's cache before the commit. */
Test(faults, a_large_input_is_stored_whole_or_not_at_all)
{
    run_ok("awk 'BEGIN { print \"1.0 openat(AT_FDCWD, \\\"/f\\\", O_RDONLY) = 3\";"
           " for (i = 0; i < 800000; i++) printf \"%%d.%%06d pread64(3, \\\"\\\", 70000, "
           "%%d000000) = 70000 <0.001>\\n\","
           " 1700000000 + i, i, i + 1 }' | sed '1s/^1.0/1700000000.000000/' >$T/long.strace &&"
           " iolog-import testdata/heat3d/sacct.txt");
    const char *views = all_views("iolog.db");
    cr_assert_eq(run("FAULT='kill write 200' " PRELOAD "exec iolog-import $T/long.strace").status,
                 128 + SIGKILL);
    cr_assert_str_eq(all_views("iolog.db"), views);
    struct result full = run("ulimit -f 4096; iolog-import $T/long.strace");
    cr_assert_eq(full.status, 1);
    assert_holds(full.err, "iolog.db");
    cr_assert_str_eq(all_views("iolog.db"), views);
    run_ok("iolog-import $T/long.strace");
    assert_query("SELECT sum(read_bytes) FROM files", "56000000000");
}

Test(faults, a_damaged_store_costs_only_itself)
{
    size_t size;
    run_ok("iolog-import --db $T/good.db testdata/heat3d/sacct.txt " SMALL);
    const char *good = read_whole(scratch("good.db"), &size);
    char *data = keep(malloc(size));
    const char *chosen = getenv("IOLOG_TEST_SEED");
    uint64_t seed = chosen ? strtoull(chosen, NULL, 10) : 1;
    for (int i = 0; i < 24; i++) {
        memcpy(data, good, size);
        /* Pages keep their headers at the start and their rows at the end. */
        for (int changes = 0; i % 4 && changes < 12; changes++) {
            size_t page = 1 + next_random(&seed) % (size / 8192 - 1), at = next_random(&seed) % 400;
            data[page * 8192 + (i % 4 == 1 ? at % 16 : 8191 - at)] = (char)next_random(&seed);
        }
        write_scratch("bad.db", data, i % 4 ? size : size * (size_t)(i + 1) / 25);
        struct result result = run(
            "rm -f $IOLOG_DB; timeout 60 iolog-import testdata/slurm/seff.txt $T/bad.db " HEAT3D);
        cr_assert_leq(result.status, 1, "copy %d: %s", i, result.err);
        cr_assert(!result.status || strstr(result.err, "bad.db"), "copy %d: %s", i, result.err);
        assert_query("PRAGMA integrity_check", "ok");
        cr_assert_str_eq(query("SELECT count(*) FROM inputs WHERE path GLOB '*heat3d_*' OR path "
                               "GLOB '*/seff.txt'"),
                         "2", "copy %d: %s", i, result.err);
    }
}
