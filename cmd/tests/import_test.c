/* iolog-import on files as users have them. The figures are those of the samples' SOURCES.md. */
#include "cmd/tests/run.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/stat.h>

#define HEAT3D_BYTES "482344960|335544320" /* 460 and 320 MiB */
#define BYTES "SELECT read_bytes, written_bytes FROM jobs"

Test(import, stores_a_log_privately)
{
    struct result result = run("iolog import " HEAT3D);
    cr_assert_eq(result.status, 0);
    cr_assert_str_empty(result.out);
    assert_holds(result.err, "Stored 1 input");
    assert_query("SELECT job_id, user, program, processes, logs, incomplete, state FROM jobs",
                 "4103|alice|heat3d|4|1|0|NULL");
    assert_query(BYTES, HEAT3D_BYTES);
    assert_query("SELECT sum(read_bytes), sum(written_bytes) FROM processes", HEAT3D_BYTES);
    assert_query("SELECT sum(bytes) FROM events WHERE layer = 'POSIX' GROUP BY op ORDER BY op",
                 "482344960\n335544320");
    assert_query("PRAGMA journal_mode", "delete");
    struct stat facts;
    cr_assert_eq(stat(scratch("iolog.db"), &facts), 0);
    cr_assert_eq(facts.st_mode & 0777, 0600);
}

Test(import, content_picks_the_reader_whatever_the_wrapping)
{
    const char *const ways[] = {
        "cp $L $T/a.txt && iolog-import $T/a.txt",
        "gzip -c $L > $T/a && iolog-import $T/a",
        "xz -c $L | iolog-import -",
        "iolog-import - < $L",
        "tar cjf $T/a.tbz $L && iolog-import $T/a.tbz",
        "gzip -c $L > $T/in.gz && tar czf - -C $T in.gz | iolog-import -",
        "mkdir -p $T/d/e && cp $L $T/d/e && iolog-import $T/d",
    };
    for (size_t i = 0; i < sizeof ways / sizeof ways[0]; i++) {
        run_ok("rm -f $IOLOG_DB; L=" HEAT3D "; %s", ways[i]);
        cr_assert_str_eq(query(BYTES), HEAT3D_BYTES, "%s", ways[i]);
    }
}

Test(import, an_input_met_again_adds_nothing)
{
    run_ok("iolog-import testdata/heat3d");
    char *before = all_views("iolog.db");
    struct result result =
        run("gzip -c " HEAT3D " > $T/copy && iolog-import $T/copy testdata/heat3d");
    assert_holds(result.err, "Stored 0 inputs");
    assert_holds(result.err, "4 already stored");
    cr_assert_str_eq(all_views("iolog.db"), before);
}

Test(import, a_name_that_tells_the_user_wins_in_either_order)
{
    run_ok("cp " HEAT3D " $T/plain && iolog-import $T/plain " HEAT3D);
    assert_query("SELECT user, logs, (SELECT count(*) FROM inputs) FROM jobs", "alice|1|1");
}

Test(import, one_bad_input_costs_only_itself)
{
    struct result result =
        run(": > $T/empty; echo hello > $T/foreign; head -c 900 " HEAT3D " > $T/cut;"
            "iolog-import $T/empty $T/foreign $T/cut $T/missing " HEAT3D);
    cr_assert_eq(result.status, 1);
    assert_holds(result.err, "empty: the file is empty");
    assert_holds(result.err, "foreign: not a format");
    assert_holds(result.err, "cut: ");
    assert_holds(result.err, "missing: ");
    assert_holds(result.err, "4 failed");
    assert_query(BYTES, HEAT3D_BYTES);
    assert_query("PRAGMA integrity_check", "ok");
}

Test(import, a_cut_log_gives_way_to_the_whole_one)
{
    cr_assert_eq(run("head -c 9000 " HEAT3D " > $T/a.darshan; iolog-import $T/a.darshan").status,
                 1);
    assert_query("SELECT incomplete FROM jobs", "1");
    assert_query("SELECT DISTINCT severity FROM warnings", "damage");
    run_ok("cp " HEAT3D " $T/a.darshan; iolog-import $T/a.darshan");
    assert_query("SELECT incomplete, logs, read_bytes FROM jobs", "0|1|482344960");
    assert_query("SELECT count(*) FROM warnings", "0");
}

Test(import, a_nightly_run_is_quiet_and_reads_only_what_is_new)
{
    struct result first =
        run("mkdir $T/logs; echo notes > $T/logs/notes; head -c 900 " HEAT3D
            " > $T/logs/cut.darshan; head -c 2000 /dev/zero > $T/logs/a.darshan_partial;"
            "iolog-import -q $T/logs");
    cr_assert_eq(first.status, 1);
    assert_holds(first.err, "cut.darshan");
    cr_assert_null(strstr(first.err, "notes"));
    cr_assert_null(strstr(first.err, "a.darshan_partial"));

    struct result second = run("rm $T/logs/a.darshan_partial; cp " HEAT3D " $T/logs/a.darshan;"
                               "iolog-import -q $T/logs");
    cr_assert_eq(second.status, 0);
    cr_assert_str_empty(second.err);
    assert_query(BYTES, HEAT3D_BYTES);

    /* Same size and time: the file is not opened, so its new content goes unseen. */
    run_ok("cd $T/logs; cp -p a.darshan ../was; tr a b < ../was > a.darshan; touch -r ../was "
           "a.darshan");
    assert_holds(run("iolog-import $T/logs").err, "skipped 1 already stored, 1 of no known format, "
                                                  "1 that failed before.");
    cr_assert_eq(run("iolog-import $T/logs/cut.darshan").status, 1);
}

Test(import, since_leaves_out_old_jobs_until_it_is_lifted)
{
    assert_holds(run("iolog-import --since 2027-01-03 testdata/heat3d").err, "3 too old");
    assert_query("SELECT count(*) FROM jobs", "0");
    run_ok("iolog-import --since 2027-01-02 testdata/heat3d");
    assert_query("SELECT job_id, logs, state FROM jobs", "4103|1|COMPLETED");
}

Test(import, totals_only_keeps_every_total_and_can_be_filled_in)
{
    run_ok("iolog-import --totals-only " HEAT3D "; iolog-import --db $T/full.db " HEAT3D);
    assert_query("SELECT (SELECT count(*) FROM events), count(*) FROM darshan_posix", "0|0");
    const char *const views[] = {"jobs", "logs", "processes", "files", "file_layers"};
    for (size_t i = 0; i < sizeof views / sizeof views[0]; i++) {
        char *sql = text_of("SELECT * FROM %s", views[i]);
        cr_assert_str_eq(query(sql), query_in("full.db", sql));
    }
    run_ok("iolog-import " HEAT3D);
    cr_assert_str_eq(all_views("iolog.db"), all_views("full.db"));
}

Test(import, wrong_calls_exit_with_2)
{
    const char *const calls[] = {"",
                                 "--shard 3/3 x",
                                 "--since tomorrow x",
                                 "--since 2027-02-30 x",
                                 "-j 0 x",
                                 "--timezone Mars/Olympus x",
                                 "--as-job abc x",
                                 "--nope x"};
    for (size_t i = 0; i < sizeof calls / sizeof calls[0]; i++)
        cr_expect_eq(run("iolog-import %s", calls[i]).status, 2, "%s", calls[i]);
}

Test(import, the_number_of_threads_changes_nothing)
{
    run("iolog-import -j 1 testdata; iolog-import -j 7 --db $T/seven.db testdata");
    assert_query("SELECT count(*) > 10 FROM jobs", "1");
    assert_same(all_views("seven.db"), all_views("iolog.db"), "-j 7");
}

Test(import, binary_data_in_a_folder_is_of_no_known_format)
{
    uint64_t seed = 5;
    run_ok("mkdir $T/data");
    for (int file = 0; file < 200; file++) {
        static char data[1 << 16];
        for (size_t i = 0; i < sizeof data; i++)
            data[i] = (char)(next_random(&seed) >> 16);
        write_scratch(text_of("data/%dx", file), data, sizeof data);
    }
    assert_holds(run("iolog-import $T/data").err, "skipped 200 of no known format.");
}
