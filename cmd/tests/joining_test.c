/* One job from many inputs. The figures are those of corpus/slurm/SOURCES.md. */
#include "cmd/tests/run.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <string.h>

#define RECORDED "slurm/recorded/22.05"
#define USAGE                                                                                      \
    "SELECT state, elapsed_s, round(100 * cpu_efficiency, 2), round(100 * mem_efficiency, 2),"     \
    " slurm_read_bytes, slurm_written_bytes FROM jobs WHERE job_id = "

Test(joining, a_log_its_accounting_and_its_profile_join_across_zones)
{
    run_ok("iolog-import testdata/heat3d");
    assert_query("SELECT start_time, end_time, cpus, cpu_s, logs FROM jobs",
                 "1798874187.0|1798874247.0|4|32.512|1");
    assert_query(USAGE "4103", "COMPLETED|60.0|13.55|29.1|482607029|352784225");
    assert_query("SELECT step, start_time, max_rss_bytes / 1024 FROM steps",
                 "batch|1798874187.0|12248\n0|1798874187.0|183584");
    assert_query("SELECT count(*), round(sum(value) / 1048576, 3) FROM samples"
                 " WHERE step = '0' AND metric = 'read_bytes'",
                 "242|460.004");
}

Test(joining, a_dump_alone_is_read_in_the_zone_named)
{
    const char *const zones[] = {"Pacific/Auckland", "+13:00", "UTC+13"};
    for (size_t i = 0; i < sizeof zones / sizeof zones[0]; i++) {
        run_ok("iolog-import testdata/heat3d/sacct.txt");
        run_ok("iolog-import --timezone %s testdata/heat3d/sacct.txt", zones[i]);
        assert_query("SELECT start_time, read_bytes, logs FROM jobs", "1798874187.0|NULL|0");
    }
}

Test(joining, the_whole_cluster_gives_each_job_once_with_its_best_figures)
{
    run("iolog-import %s", corpus(RECORDED));
    assert_query(
        "SELECT job_id, count(*) FROM jobs GROUP BY 1 HAVING count(*) > 1 OR job_id IS NULL",
        "4103|2\n4106|2");
    assert_query("SELECT count(*) FROM jobs", "30");
    assert_query("SELECT user, read_bytes >> 20, slurm_read_bytes FROM jobs WHERE job_id = 4103"
                 " ORDER BY start_time",
                 "alice|460|482607029\nbob|6|6338941");
    assert_query("SELECT start_time FROM jobs WHERE job_id = 4103 ORDER BY 1 LIMIT 1",
                 "1798874187.0");
    assert_query(USAGE "4103 AND user = 'alice'", "COMPLETED|60.0|13.55|29.1|482607029|352784225");
    assert_query(USAGE "4104", "COMPLETED|38.0|6.2|32.99|100874862|111381172");
    assert_query(USAGE "4126", "COMPLETED|8.0|11.88|NULL|NULL|NULL");
    assert_query("SELECT state, elapsed_s, slurm_read_bytes, read_bytes >> 20 FROM jobs"
                 " WHERE job_id = 4106 ORDER BY start_time",
                 "REQUEUED|7.0|10533496|10\nCOMPLETED|6.0|21019270|20");
    assert_query("SELECT job_id, slurm_read_bytes, read_bytes >> 20 FROM jobs"
                 " WHERE array_job_id = 4107 ORDER BY array_task",
                 "4110|8436353|8\n4111|16824962|16\n4112|25213584|24\n4107|33602192|32");
    assert_query(
        "SELECT job_id, slurm_read_bytes, logs FROM jobs WHERE het_job_id = 4123 ORDER BY 1",
        "4123|12651880|3\n4124|25211018|0");
    assert_query("SELECT round(100 * mem_efficiency, 2) FROM jobs WHERE job_id IN (4113, 4115)"
                 " ORDER BY job_id",
                 "101.56\n33.86");
    assert_query("SELECT elapsed_s FROM jobs WHERE job_id = 4118", "9.0");
    assert_query("SELECT exit_code FROM jobs WHERE job_id = 4108", "2");
    assert_query("SELECT energy_j FROM jobs WHERE job_id = 4125", "8050.0");
    /* The CSV, the h5dump and the item extracts hold the same samples. */
    assert_query("SELECT job_id, count(*) FROM samples WHERE metric = 'rss_bytes' AND task NOT NULL"
                 " AND job_id IN (4103, 4104, 4113) GROUP BY 1",
                 "4103|302\n4104|47\n4113|18");
}

Test(joining, every_form_of_the_dump_has_the_same_jobs)
{
    const char *const forms[] = {"default",
                                 "long",
                                 "long-p",
                                 "usage-fixed",
                                 "widths",
                                 "fields-P",
                                 "fields-delim-comma",
                                 "fields-units-G",
                                 "time-epoch",
                                 "brief"};
    for (size_t i = 0; i < sizeof forms / sizeof forms[0]; i++) {
        run_ok("rm -f $IOLOG_DB; iolog-import %s/sacct/%s.txt", corpus(RECORDED), forms[i]);
        cr_expect_str_eq(query("SELECT count(*), (SELECT count(*) FROM steps) FROM jobs"), "22|43",
                         "%s", forms[i]);
    }
}

Test(joining, unknown_is_never_zero_or_a_smaller_number)
{
    run_ok("iolog-import %s/sacct/fields-P-X.txt", corpus(RECORDED));
    assert_query("SELECT count(*), count(cpu_s), count(mem_peak_bytes) FROM jobs", "22|0|0");
    run_ok("iolog-import --db $T/cut.db %s",
           write_text("cut.txt", "JobID          Elapsed MaxRSS \n"
                                 "------------ ---------- ------ \n"
                                 "9              00:10:00        \n"
                                 "9.batch        00:10:00 12248K \n"
                                 "9.0            00:10:00 18358+ \n"));
    cr_assert_str_eq(query_in("cut.db", "SELECT elapsed_s, max_rss_bytes FROM jobs"), "600.0|NULL");
}

Test(joining, ended_beats_running_and_longer_beats_clipped)
{
    const char *header = "JobID|State|Submit|Start|End|Elapsed|TotalCPU\n";
    write_text("a",
               text_of("%s5|RUNNING|1700000000|1700000010|Unknown|00:00:30|00:00:00\n", header));
    write_text("b",
               text_of("%s5|FAILED|1700000000|1700000010|1700000110|00:01:40|01:00.000\n", header));
    write_text("c",
               text_of("%s5|FAILED|1700000000|1700000050|1700000070|00:00:20|01:00.000\n", header));
    run_ok("iolog-import $T/c $T/b $T/a");
    assert_query("SELECT state, start_time, end_time, elapsed_s, cpu_s FROM jobs",
                 "FAILED|1700000010.0|1700000110.0|100.0|60.0");
}

Test(joining, a_later_poll_beats_an_earlier_one_however_it_is_rounded)
{
    write_text("early", "JobID|NTasks|MaxRSS\n9.0|4|900K\n");
    write_text("late", "JobID|NTasks|MaxRSS\n9.0|4|1.50G\n");
    run_ok("iolog-import $T/early $T/late");
    assert_query("SELECT max_rss_bytes, mem_peak_bytes FROM steps", "1610612736|6442450944");
}

Test(joining, one_id_on_two_clusters_or_an_hour_apart_is_two_jobs)
{
    write_text("a", "JobID|State|Submit|Start|Elapsed\n"
                    "5|COMPLETED|2027-01-01T10:00:00|2027-01-01T10:00:00|00:00:30\n"
                    "5|COMPLETED|2027-01-01T11:00:00|2027-01-01T11:00:00|00:00:30\n");
    write_text("b", "JobID|State|Submit|Start|Elapsed\n"
                    "5|FAILED|2027-01-01T10:00:00|2027-01-01T10:00:00|00:00:30\n");
    write_text("c", "JobID|State|MaxRSS\n5|COMPLETED|\n");
    run_ok("iolog-import --cluster x $T/a; iolog-import --cluster y $T/b; iolog-import $T/c");
    assert_query("SELECT cluster, count(*) FROM jobs GROUP BY 1", "x|2\ny|1");
    assert_query("SELECT code, job_id FROM warnings", "unclear-job|5");
    struct result result = run("iolog-report --job 5");
    cr_assert_eq(result.status, 2);
    assert_holds(result.err, "@3");
}

Test(joining, a_report_with_no_id_takes_it_from_its_name)
{
    run_ok("cp %s $T/slurm-77.out; iolog-import $T/slurm-77.out",
           corpus("slurm/public/sprofile-0.2.txt"));
    assert_query(
        "SELECT job_id, elapsed_s, cpus, round(cpu_efficiency, 2), mem_efficiency FROM jobs",
        "77|25.0|2|0.45|0.375");
}

Test(joining, order_splitting_and_repetition_change_nothing, .timeout = 600)
{
    glob_t found;
    cr_assert_eq(glob(corpus(RECORDED "/*/*"), 0, NULL, &found), 0);
    cr_assert_eq(glob(corpus("darshan/user_*.[dp][ax][rt]*"), GLOB_APPEND, NULL, &found), 0);
    cr_assert_eq(glob(corpus("systemtap/constructed-per-node/*"), GLOB_APPEND, NULL, &found), 0);
    char **paths = found.gl_pathv, *expected = NULL;
    uint64_t seed = 20270102;
    for (int round = 0; round < 4; round++) {
        /* The last round imports into several stores and merges them. */
        char *script = "rm -f $T/*.db; iolog-import -q";
        for (size_t i = 0; i < found.gl_pathc; i++) {
            size_t pick = round ? i + next_random(&seed) % (found.gl_pathc - i) : i;
            char *path = paths[pick];
            paths[pick] = paths[i];
            paths[i] = path;
            script = text_of("%s %s", script, path);
            if (round && next_random(&seed) % 10 == 0)
                script = text_of("%s; iolog-import -q --db $T/%s.db %s", script,
                                 round == 3 ? text_of("part%zu", i % 3) : "iolog",
                                 paths[next_random(&seed) % (i + 1)]);
        }
        run("%s; iolog-import $T/part?.db", script);
        char *views = all_views("iolog.db");
        expected = expected ? expected : views;
        assert_same(views, expected, text_of("round %d", round));
    }
    assert_query("SELECT count(*) FROM jobs", "34");
    globfree(&found);
}
