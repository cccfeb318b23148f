/* Parsing threads, signals, and commands that run at once. These also run under ThreadSanitizer. */
#include "cmd/tests/run.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <sqlite3.h>
#include <string.h>

#define SAMPLES "testdata/darshan testdata/heat3d testdata/slurm testdata/traces"
/* Background commands ignore SIGINT, so these tests stop them with SIGTERM, which is handled alike.
 */
#define AWAIT(condition)                                                                           \
    "n=0; until " condition "; do n=$((n + 1)); [ $n -lt 1200 ] || exit 9; sleep 0.05; done;"

Test(threads, any_number_gives_the_same_store)
{
    run_ok("tar czf $T/a.tgz " SAMPLES " && for n in 1 8; do"
           " iolog-import -j $n --db $T/$n.db " SAMPLES " $T/a.tgz || exit; done");
    cr_assert(strcmp(all_views("1.db"), all_views("8.db")) == 0);
}

Test(threads, imports_and_queries_at_once_all_succeed)
{
    run_ok(
        "iolog-import --db $T/alone.db " SAMPLES " && for folder in " SAMPLES "; do"
        " { timeout 120 iolog-import $folder || touch $T/failed; } & done;" AWAIT(
            "iolog-sql 'SELECT 1' 2>/dev/null") " for n in 1 2 3 4 5; do iolog-report --top-files "
                                                "|| exit; done; wait; ! test -e $T/failed");
    cr_assert(strcmp(all_views("iolog.db"), all_views("alone.db")) == 0);
}

Test(threads, stores_that_merge_each_other_do_not_deadlock)
{
    run_ok("for name in a b; do seq 40000 | sed \"s|.*|open(\\\"/$name&\\\", O_RDONLY) = 3|\" "
           ">$T/$name;"
           " iolog-import --db $T/$name.db $T/$name || exit; done;"
           " timeout 120 iolog-import --db $T/a.db $T/b.db $T/b.db & "
           " timeout 120 iolog-import --db $T/b.db $T/a.db $T/a.db && wait $!");
    cr_assert_str_eq(query_in("a.db", "SELECT sum(files) FROM jobs"), "80000");
    cr_assert_str_eq(query_in("b.db", "SELECT sum(files) FROM jobs"), "80000");
}

Test(threads, a_slow_reader_holds_up_no_import)
{
    run_ok("iolog-import " HEAT3D);
    const char *rows = "iolog-sql --format csv 'SELECT * FROM events, (VALUES (1), (2), (3), (4))'";
    run_ok(
        "%s >$T/direct; %s | { read -r header; timeout 60 iolog-import testdata/slurm/seff.txt &&"
        " echo \"$header\" && cat; } | cmp - $T/direct && test $(wc -c <$T/direct) -gt 200000",
        rows, rows);
}

Test(threads, a_signal_while_waiting_for_input_keeps_what_came_before)
{
    static const char *const waits[] = {"$T/pipe", "- <>$T/pipe"};
    run_ok("mkdir $T/tmp && mkfifo $T/pipe");
    for (size_t i = 0; i < 2; i++) {
        struct result result =
            run("rm -f $IOLOG_DB; TMPDIR=$T/tmp iolog-import " HEAT3D " %s & " AWAIT(
                    "iolog-sql 'SELECT job_id FROM jobs' 2>&1 | grep -q 4103") "kill $!; wait $!",
                waits[i]);
        cr_assert_eq(result.status, 128 + SIGTERM);
        assert_holds(result.err, "interrupted");
        assert_query("SELECT count(*) FROM inputs", "1");
        cr_assert_str_empty(run_ok("ls -A $T/tmp; ls $T | grep journal || true"));
    }
}

Test(threads, a_signal_ends_the_wait_for_a_lock)
{
    static const char *const commands[] = {"iolog-import testdata/slurm", "iolog-remove --job 4103",
                                           "iolog-report"};
    run_ok("iolog-import " HEAT3D);
    sqlite3 *db;
    sqlite3_open(scratch("iolog.db"), &db);
    cr_assert_eq(sqlite3_exec(db, "BEGIN EXCLUSIVE", NULL, NULL, NULL), SQLITE_OK);
    for (size_t i = 0; i < sizeof commands / sizeof commands[0]; i++)
        cr_assert_eq(
            run(": >$T/said; %s 2>$T/said & " AWAIT("grep -q waiting $T/said") "kill $!; wait $!",
                commands[i])
                .status,
            128 + SIGTERM, "%s", commands[i]);
    sqlite3_close(db);
    assert_query("SELECT count(*) FROM inputs", "1");
}

Test(threads, a_signal_while_unpacking_leaves_no_files)
{
    run_ok("mkdir $T/tmp && truncate -s 900M $T/zeros && tar cf - testdata/traces -C $T zeros |"
           " zstd -q -1 >$T/a.tar.zst");
    struct result result =
        run("TMPDIR=$T/tmp iolog-import -j 1 $(yes $T/a.tar.zst | head -n 100) & " AWAIT(
            "ls $T/tmp | grep -q .") "kill $!; wait $!");
    cr_assert_eq(result.status, 128 + SIGTERM);
    cr_assert_str_empty(run_ok("ls -A $T/tmp"));
}

/* Its first commit leaves out the rebuild, which must come all the same when the logs pause. */
Test(threads, a_job_of_many_logs_shows_during_a_pause_and_ends_whole)
{
    run_ok("mkdir $T/a $T/b && mkfifo $T/pipe && for n in $(seq 700); do"
           " echo \"write(1</f$((n %% 50))>, \\\"\\\", $n) = $n\" >$T/$([ $n -le 600 ] && echo a "
           "|| echo b)/$n.txt;"
           " done; iolog-import --as-job 1 $T/a $T/pipe $T/b & " AWAIT(
               "iolog-sql 'SELECT logs FROM jobs' 2>&1 | grep -q 600") "echo 'write(1</f0>, \"\", "
                                                                       "701) = 701' >$T/pipe; wait "
                                                                       "$!");
    assert_query("SELECT logs, files, written_bytes = 701 * 702 / 2 FROM jobs", "701|50|1");
}
