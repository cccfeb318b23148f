/* --summary, for each kind of job. Figures are from the corpus's SOURCES.md and Darshan's tools. */
#include "cmd/report/tests/rows.h"

static char *summary_of(const char *paths)
{
    return run_ok("iolog-report %s", paths);
}

Test(report_summary, joins_darshan_slurm_and_the_profile)
{
    char *text = summary_of("testdata/heat3d");
    assert_holds(text, "Job 4103 (heat3d)\n");
    assert_holds(text, "alice on demo, COMPLETED, started 2027-01-02 07:16:27, ran 60 s");
    assert_holds(text, "460.0 MiB read and 320.0 MiB written in 6 files");
    assert_holds(text, "4 only read, 2 only written; 1 pass over 460.0 MiB");
    assert_holds(text, "460.2 MiB read, 336.4 MiB written");
    assert_holds(text, "302 samples");
    assert_holds(text, "time 33.3%, CPU 13.5%, memory 29.1%");
    assert_holds(text, "\nMPI-IO ");
    assert_holds(text, "/scratch/alice/out/checkpoint.0001");
    assert_lacks(text, "in no log");
    assert_lacks(text, "at least");
    int lines = 0;
    for (const char *at = text; (at = strchr(at, '\n')); at++)
        lines++;
    cr_assert_leq(lines, 30);
}

Test(report_summary, rows_hold_every_column_of_the_jobs_view)
{
    run_ok("iolog-import testdata/heat3d");
    char *columns = query("SELECT group_concat(name, ' ') FROM pragma_table_info('jobs')");
    cr_assert_not_null(report_rows(columns, "--summary"));
    assert_rows("4103|482344960|335544320|482607029|352784225|1",
                "job_id read_bytes written_bytes"
                " slurm_read_bytes slurm_written_bytes passes",
                "--summary");
}

Test(report_summary, filters_narrow_the_totals)
{
    assert_rows("4|482344960|0", "files read_bytes written_bytes", "--include 'part*' " HEAT3D);
    assert_rows("2|335544320", "files written_bytes", "--layer MPI-IO " HEAT3D);
    assert_holds(summary_of("--include nothing " HEAT3D), "no file passes the filters");
}

/* As awk adds up the ACCESS counters that darshan-parser prints. */
Test(report_summary, gives_the_commonest_sizes_of_one_layer)
{
    assert_holds(summary_of(HEAT3D), "POSIX 1048576 B (780 calls)\n");
    assert_lacks(summary_of("--include 'part*' " HEAT3D), "Sizes");
    const char *log = corpus("darshan/imbalanced-io.darshan");
    assert_holds(summary_of(log), "POSIX 1048576 B (100,968 calls), 8162 B (14,664 calls), 512 B "
                                  "(1,003 calls), 328 B (545 calls)\n");
    assert_holds(
        summary_of(text_of("--layer mpiio %s", log)),
        "MPI-IO 241664 B (71,400 calls), 294912 B (18,806 calls), 483328 B (4,862 calls),");
}

Test(report_summary, says_when_much_is_in_no_log)
{
    /* 111,381,172 bytes by Slurm, and 80 MiB by Darshan. */
    char *text = summary_of(RECORDED("job-4104-pipeline"));
    assert_holds(text, "26.2 MiB (24.7%) of what Slurm saw written is in no log");
    assert_lacks(text, "Slurm saw read");
}

Test(report_summary, compares_a_heterogeneous_job_with_its_components_sum)
{
    run_ok("iolog-import %s", RECORDED("job-4123-het"));
    char *text = summary_of("--job 4123+0");
    assert_holds(text, "36.0 MiB read and 18.0 MiB written");
    assert_holds(text, "36.1 MiB read, 18.0 MiB written, over 2 components");
    assert_lacks(text, "in no log");
    /* 12,651,880 + 25,211,018 - 36 MiB */
    assert_rows("4123|114162\n4124|NULL", "job_id unlogged_read_bytes", "--job 4123");
}

Test(report_summary, adds_up_an_array)
{
    run_ok("iolog-import %s", RECORDED("job-4107-array"));
    char *text = summary_of("--job 4107");
    assert_holds(text, "3 COMPLETED, 1 FAILED");
    assert_holds(text, "80.0 MiB read and 16.0 MiB written");
    assert_holds(text, "\n4107_2  FAILED");
    assert_rows("4110\n4111\n4112\n4107", "job_id", "--job 4107");
}

Test(report_summary, slurm_alone_has_no_files_rather_than_none)
{
    char *text = summary_of("testdata/heat3d/sacct.txt");
    assert_holds(text, "files unknown");
    assert_lacks(text, "Findings");
    assert_rows("NULL|NULL|NULL", "files read_bytes passes", "testdata/heat3d/sacct.txt");
}

Test(report_summary, a_profile_alone_gives_lower_bounds)
{
    assert_holds(summary_of("testdata/heat3d/extract_4103.csv"),
                 "at least 460.0 MiB read and 320.0 MiB written");
}

Test(report_summary, a_pending_job_has_not_run)
{
    char *text = summary_of(write_text("dump", "JobID|State|Submit|Start|Elapsed|Timelimit\n"
                                               "5|PENDING|1798874187|Unknown|00:00:00|01:00:00\n"));
    assert_holds(text, "PENDING, submitted 2027-01-02 07:16:27\n");
    assert_lacks(text, "ran ");
    assert_lacks(text, "Efficiency");
}

Test(report_summary, a_trace_with_no_times_says_so)
{
    char *text = summary_of(write_text("app.strace", "openat(AT_FDCWD, \"/d/a\", O_WRONLY) = 3\n"
                                                     "write(3, \"a\"..., 4096) = 4096\n"
                                                     "close(3) = 0\n"));
    assert_holds(text, "4.0 KiB written in 1 file");
    assert_holds(text, "unknown: the trace has no durations");
    assert_lacks(text, "Findings");
}

Test(report_summary, a_killed_run_is_a_lower_bound)
{
    char *text = summary_of("testdata/darshan/user_mpidemo_*");
    assert_holds(text, "end unknown");
    assert_holds(text, "Data        at least");
    assert_holds(text, "the run was killed");
    cr_assert_null(strstr(strstr(text, "the run was killed") + 1, "the run was killed"));
}

Test(report_summary, an_empty_log_has_no_io)
{
    assert_holds(summary_of(corpus("darshan/empty_log.darshan")), "no file I/O was recorded");
}

Test(report_summary, counts_passes_over_the_data_of_all_processes)
{
    char *text = summary_of(text_of("%s/snyder_python3_*.darshan", corpus("darshan")));
    assert_holds(text, "121.0 GiB read");
    assert_holds(text, "5.1 passes over 23.5 GiB");
    assert_holds(text, "over 24 processes");
    assert_lacks(summary_of(corpus("systemtap/constructed-per-node")), "passes"); /* no offsets */
}

Test(report_summary, shows_the_slowest_process_and_the_findings)
{
    char *text = summary_of(corpus("patterns/imbalance.darshan"));
    assert_holds(text, "Slowest     rank 0, ");
    assert_holds(text, "Findings    imbalance (");
    assert_holds(summary_of(corpus("patterns/healthy-compute.darshan")), "Findings    none\n");
}

Test(report_summary, a_trace_with_no_files_shows_where_its_time_went)
{
    char *text = summary_of(corpus("otf/ring"));
    assert_holds(strstr(text, "\nTime in "), "MPI ");
    assert_holds(text, "120 messages, 120.0 KiB");
}

Test(report_summary, says_what_fixes_a_log_filled_by_libraries)
{
    char *text = summary_of(corpus("dask/capped"));
    assert_holds(text, "no data file was recorded");
    assert_holds(text, "\nNAME_EXCLUDE ^/scratch/envs/ml");
    assert_holds(text, "\nMAX_RECORDS ");
}
