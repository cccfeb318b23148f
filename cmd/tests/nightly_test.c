/* Files that change between imports, and dates that fall within a job. */
#include "cmd/tests/run.h"

#include <criterion/criterion.h>

static void assert_as_if_fresh(void)
{
    run_ok("rm -f $T/fresh.db; iolog-import --db $T/fresh.db $T/d");
    assert_same(all_views("iolog.db"), all_views("fresh.db"), "a fresh import");
}

Test(nightly, a_dump_that_grows_is_stored_once)
{
    run("mkdir $T/d; printf 'JobID|User|State|Elapsed\\n1|a|COMPLETED|00:01:00\\n2|b|COMP' > "
        "$T/d/s;"
        "iolog-import $T/d");
    run_ok("echo 'LETED|00:02:00' >> $T/d/s; iolog-import $T/d");
    assert_query("SELECT job, job_id, elapsed_s FROM jobs ORDER BY 1", "1|1|60.0\n2|2|120.0");
    assert_as_if_fresh();

    /* A file that was written anew does not hold its former rows. */
    write_text("d/s", "JobID|User|State|Elapsed\n3|c|COMPLETED|00:01:00\n4|c|COMPLETED|00:01:00\n"
                      "5|c|COMPLETED|00:01:00\n");
    run_ok("iolog-import $T/d");
    assert_query("SELECT count(*) FROM jobs", "5");
}

Test(nightly, a_dump_cut_by_since_is_known_again_and_costs_no_stored_job)
{
    write_text("s", "JobID|State|Start\n1|COMPLETED|1600000000\n2|COMPLETED|1700000000\n");
    run_ok("for i in 1 2 3; do touch -d @$i $T/s; iolog-import --since 2021-01 $T/s; done");
    assert_query("SELECT count(*), (SELECT group_concat(job_id) FROM jobs) FROM inputs", "1|2");
    run_ok("iolog-import $T/s");
    assert_query("SELECT count(*), (SELECT count(*) FROM jobs) FROM inputs", "1|2");
    run_ok("echo '3|COMPLETED|1700000001' >> $T/s; iolog-import --since 2021-01 $T/s");
    assert_query("SELECT job_id FROM jobs ORDER BY 1", "1\n2\n3");
}

#define OLD_AND_NEW "JobID|State|Start\n1|COMPLETED|1600000000\n2|COMPLETED|1700000000\n"
#define JOBS_AND_CLAIMS                                                                            \
    "SELECT group_concat(job_id), (SELECT count(*) FROM claim) FROM (SELECT * FROM jobs ORDER BY " \
    "job_id)"

Test(nightly, a_fuller_copy_with_since_costs_no_earlier_job)
{
    const char *const ways[] = {"iolog-import --since 2021-01 s",
                                "iolog-import --since 2021-01 --cluster a s",
                                "iolog-import --db r.db --since 2021-01 s; iolog-import r.db"};
    write_text("s", OLD_AND_NEW);
    for (size_t i = 0; i < sizeof ways / sizeof ways[0]; i++) {
        run_ok("cd $T; rm -f *.db; iolog-import --totals-only s; %s", ways[i]);
        assert_query(JOBS_AND_CLAIMS, "1,2|2");
    }
}

Test(nightly, moving_dates_store_no_row_twice)
{
    write_text("s", OLD_AND_NEW);
    run_ok("cd $T; for n in 3 4 5; do echo \"$n|COMPLETED|170000000$n\" >> s;"
           " iolog-import --since @$((1599999996 + n)) s; done");
    assert_query(JOBS_AND_CLAIMS, "1,2,3,4,5|5");
    run_ok("cd $T; for n in 3 4; do iolog-remove --before @170000000$n; iolog-import --since "
           "@170000000$n s; done");
    assert_query(JOBS_AND_CLAIMS, "4,5|2");
    run_ok("cd $T; iolog-remove --job 4; for n in 1 2; do touch -d @$n iolog.db; iolog-import --db "
           "m.db iolog.db; done");
    cr_assert_str_eq(query_in("m.db", JOBS_AND_CLAIMS), "5|1");
}

Test(nightly, a_copy_that_grows_leaves_its_original_alone)
{
    write_text("s", OLD_AND_NEW);
    run_ok("cd $T; cp s copy; iolog-import s copy; echo '3|COMPLETED|1' >> copy; iolog-import "
           "copy; iolog-remove --input copy");
    assert_query(JOBS_AND_CLAIMS, "1,2|2");
}

static void write_trace(const char *name, int writes, bool whole)
{
    char *text = "1800000000.000001 execve(\"/a\", [\"a\"], NULL) = 0 <0.1>\n";
    for (int i = 1; i <= writes; i++)
        text = text_of("%s180000000%d.000000 write(3</f>, \"a\", 1) = 1 <0.1>\n", text, i);
    write_text(name,
               text_of("%s%s", text, whole ? "1800000009.000000 +++ exited with 0 +++\n" : ""));
}

Test(nightly, a_whole_trace_replaces_its_start_wherever_it_is_now)
{
    const char *const moves[] = {"true", "gzip $T/d/a/t", "mv $T/d/a $T/d/b"};
    for (size_t i = 0; i < 2 * sizeof moves / sizeof moves[0]; i++) {
        run_ok("rm -rf $T/d $IOLOG_DB; mkdir -p $T/d/a");
        write_trace("d/a/t", i % 2 ? 5 : 3, false);
        run_ok("iolog-import $T/d");
        write_trace("d/a/t", 5, true);
        run_ok("%s; iolog-import $T/d", moves[i / 2]);
        assert_query("SELECT logs, written_bytes, incomplete FROM jobs", "1|5|0");
    }
}

/* Of job 7. */
static void write_log(const char *name, int start_s, int bytes)
{
    write_text(name, text_of("# darshan log version: 3.41\n# exe: ./app\n# uid: 5\n# jobid: 7\n"
                             "# start_time: %d\n# end_time: %d\n# nprocs: 1\n# run time: 10\n"
                             "# POSIX module: 50 bytes (compressed), ver=4\n"
                             "POSIX\t0\t9\tPOSIX_BYTES_WRITTEN\t%d\t/f\t/\tx\n"
                             "POSIX\t0\t9\tPOSIX_F_VARIANCE_RANK_BYTES\t0.0\t/f\t/\tx\n",
                             1800000000 + start_s, 1800000010 + start_s, bytes));
}

#define MIDWAY " --since @1800000050 "

static void write_job_of_two_logs(void)
{
    run_ok("mkdir $T/d");
    write_log("d/first", 0, 1);
    write_log("d/later", 100, 20);
}

Test(nightly, since_leaves_out_all_of_a_job_that_began_before_it)
{
    write_job_of_two_logs();
    const char *const ways[] = {
        "iolog-import" MIDWAY "$T/d/first $T/d/later",
        "iolog-import" MIDWAY "$T/d/later $T/d/first",
        "iolog-import" MIDWAY "$T/d/first; iolog-import" MIDWAY "$T/d/later",
        "iolog-import $T/d; iolog-remove --before @1800000050; iolog-import" MIDWAY "$T/d",
        "iolog-import --db $T/a.db $T/d; iolog-import" MIDWAY "$T/a.db",
        "cd $T; for f in first later; do iolog-import --db $f.db" MIDWAY "d/$f; done;"
        " iolog-import first.db later.db",
        "echo 'JobID|State|Start|End\n7|COMPLETED|1800000000|1800000200' | iolog-import" MIDWAY
        "- $T/d/later",
    };
    for (size_t i = 0; i < sizeof ways / sizeof ways[0]; i++) {
        run_ok("rm -f $T/*.db; %s", ways[i]);
        cr_assert_str_eq(query("SELECT count(*), (SELECT count(*) FROM path) FROM inputs"), "0|0",
                         "%s", ways[i]);
        assert_holds(run("iolog-import" MIDWAY "$T/d").err, "Stored 0 inputs");
        run_ok("iolog-import $T/d");
        assert_query("SELECT logs, written_bytes FROM jobs", "2|21");
    }
}

Test(nightly, since_takes_nothing_that_was_imported_without_it)
{
    write_job_of_two_logs();
    run_ok("iolog-import $T/d/later; iolog-import" MIDWAY "$T/d");
    assert_query("SELECT logs, written_bytes FROM jobs", "1|20");
    run_ok("rm $IOLOG_DB; iolog-import --since @1700000000 $T/d/first; cp $T/d/first $T/d/copy;"
           "iolog-import" MIDWAY "$T/d");
    assert_query("SELECT logs, written_bytes FROM jobs", "2|21");
}

Test(nightly, since_follows_a_long_job_from_night_to_night)
{
    for (int night = 0; night < 5; night++) {
        write_log("log", night * 86400, 1);
        run_ok("iolog-import" MIDWAY "- < $T/log; iolog-import --since 2030-01 testdata/heat3d");
    }
    assert_query("SELECT count(*) FROM inputs", "0");
}

Test(nightly, since_spares_another_cluster_and_a_later_run)
{
    write_job_of_two_logs();
    write_text("alpha", "JobID|Cluster|State|Start|End\n7|alpha|COMPLETED|1800000000|1800000200\n");
    run_ok("iolog-import" MIDWAY "--cluster beta $T/d/later; iolog-import" MIDWAY "$T/alpha");
    assert_query("SELECT cluster, written_bytes FROM jobs", "beta|20");

    write_text("runs", "JobID|State|Submit|Start|End\n7|REQUEUED|1799999000|1800000000|1800000020\n"
                       "7|COMPLETED|1800000020|1800000090|1800000200\n");
    run_ok("rm $IOLOG_DB; for input in d runs d; do iolog-import" MIDWAY "$T/$input; done");
    assert_query("SELECT state, written_bytes FROM jobs", "COMPLETED|20");
}

Test(nightly, since_keeps_a_trace_that_has_no_date)
{
    write_text("t", "10:00:00.000001 write(3</f>, \"a\", 1) = 1 <0.1>\n");
    run_ok("iolog-import --since 2020-01 $T/t");
    assert_query("SELECT written_bytes FROM jobs", "1");
}

Test(nightly, retention_reaches_jobs_that_never_started)
{
    run_ok("mkdir $T/d");
    write_text("d/1", "JobID|State|Submit|Start|End\n77|PENDING|1600000000|Unknown|Unknown\n"
                      "78|CANCELLED|1600000000|None|1600000100\n"
                      "79|CANCELLED|1600000000|None|1700000000\n");
    write_text("d/2",
               "JobID|State|Submit|Start|End\n77|COMPLETED|1600000000|1600000010|1600000020\n");
    run_ok("iolog-import $T/d; iolog-remove --before 2021-01");
    assert_query("SELECT job_id FROM jobs", "79");
    run_ok("iolog-import --since 2021-01 $T/d");
    assert_query("SELECT job_id FROM jobs", "79");
}

Test(nightly, a_replaced_input_leaves_no_memory_of_its_file)
{
    write_job_of_two_logs();
    run_ok("cd $T; iolog-import --totals-only d/first; cp d/first copy; iolog-import copy;"
           "iolog-remove --job 7; iolog-import d/later");
    cr_assert_eq(run("iolog-remove --input $T/d/first").status, 1);
    run_ok("iolog-import --totals-only $T/d/first");
    assert_query("SELECT logs, written_bytes FROM jobs", "2|21");
}

Test(nightly, what_shards_have_read_is_not_opened_after_the_merge)
{
    write_job_of_two_logs();
    run_ok(
        "cd $T; for k in 0 1; do iolog-import --db $k.db --shard $k/2 d; done; iolog-import ?.db;"
        "cp -p d/first kept; tr 1 2 < kept > d/first; touch -r kept d/first; iolog-import d");
    assert_query("SELECT logs, written_bytes FROM jobs", "2|21");
    run_ok("iolog-remove --job 7; mv $T/kept $T/d/first; iolog-import $T/d");
    assert_query("SELECT logs, written_bytes FROM jobs", "2|21");
}

Test(nightly, a_log_that_is_still_being_written_counts_once)
{
    /* darshan-parser gives this rank 262,144 and 1,000 bytes written; sed doubles the first. */
    char *log = text_of("%s*-0.darshan", corpus("darshan/user_mpidemo_"));
    run_ok("mkdir $T/d; cp %s $T/d/log; iolog-import $T/d", log);
    run_ok("LC_ALL=C sed "
           "'s/\\x00\\x00\\x04\\x00\\x00\\x00\\x00\\x00/\\x00\\x00\\x08\\x00\\x00\\x00\\x00\\x00/g'"
           " %s > $T/d/log; iolog-import $T/d",
           log);
    assert_query("SELECT logs, written_bytes FROM jobs", "1|525288");
}
