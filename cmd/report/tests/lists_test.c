/* The lists, the history and the comparison, on small jobs whose figures can be added up by eye. */
#include "cmd/report/tests/rows.h"
#include "cmd/tests/outputs.h"

/* Job `id` starts id * 100 s after a fixed time, reads 1000 bytes of /in/mesh in 1 s, and writes
 * `bytes` to each of /out/ID/part.0 and part.1 in `write_s`. */
static char *trace(int id, const char *program, int bytes, int write_s)
{
    int at = 1798874000 + 100 * id;
    char *text =
        text_of("9 %d.0 execve(\"/bin/%s\", [\"%s\"], 0x1) = 0 <0.0>\n"
                "9 %d.0 openat(AT_FDCWD, \"/in/absent\", O_RDONLY) = -1 ENOENT (No) <0.5>\n"
                "9 %d.5 openat(AT_FDCWD, \"/in/unread\", O_RDONLY) = 3 <0.0>\n"
                "9 %d.5 openat(AT_FDCWD, \"/in/mesh\", O_RDONLY) = 4 <0.0>\n"
                "9 %d.5 read(4, \"\", 1000) = 1000 <1.0>\n",
                at, program, program, at, at, at, at);
    for (int part = 0; part < 2; part++) {
        int now = at + 2 + part * write_s;
        text = text_of("%s9 %d.0 openat(AT_FDCWD, \"/out/%d/part.%d\", O_WRONLY) = %d <0.0>\n"
                       "9 %d.0 write(%d, \"\", %d) = %d <%d.0>\n",
                       text, now, id, part, 5 + part, now, 5 + part, bytes, bytes, write_s);
    }
    text = text_of("%s9 %d.0 +++ exited with 0 +++\n", text, at + 2 + 2 * write_s);
    return write_text(text_of("slurm-%d.out", id), text);
}

static void import_jobs(void)
{
    run_ok("iolog-import %s %s %s %s %s %s", trace(1, "sim", 100, 1), trace(2, "sim", 200, 3),
           trace(3, "post", 5000, 1), trace(4, "sim", 300, 7), trace(5, "sim", 400, 1),
           write_text("sacct", "JobID|User\n1|ann\n2|ann\n3|bo\n4|ann\n5|bo\n"));
}

TestSuite(report_lists, .init = import_jobs);

Test(report_lists, files_that_moved_nothing_come_last)
{
    assert_rows("/in/mesh\n/out/1/part.0\n/out/1/part.1\n/in/unread", "path",
                "--top-files --job 1 --limit 4");
    assert_rows("/out/1/part.0\n/out/1/part.1\n/in/unread", "path",
                "--top-files --include /in --include /out/1 --exclude mesh --limit 3");
}

Test(report_lists, directories_count_a_shared_file_once)
{
    assert_rows("/out/3|2|0|10000|1\n/in|3|5000|0|5", "dir files read_bytes written_bytes jobs",
                "--top-dirs --limit 2");
    assert_rows("/in|3|1000\n/out/2|2|0", "dir files read_bytes", "--top-dirs --job 2");
    assert_rows("/out/2|1|200", "dir files written_bytes", "--top-dirs --job 2 --include '*.1'");
}

Test(report_lists, numbered_names_fold)
{
    assert_rows("/out/#/part.#|10|12000\n/in/mesh|1|0", "path files written_bytes",
                "--top-files --fold --limit 2");
    cr_assert_eq(run("iolog-report --jobs --fold").status, 2);
}

Test(report_lists, users_and_programs)
{
    assert_rows("bo|2|2000|10800\nann|3|3000|1200", "user jobs read_bytes written_bytes",
                "--top-users");
    assert_rows("post|1|1|10000\nsim|4|2|2000", "program jobs users written_bytes",
                "--top-programs");
    assert_rows("sim|3|600", "program jobs written_bytes",
                "--top-programs --user ann --include '*.0'");
}

Test(report_lists, sort_shows_its_column)
{
    assert_rows("4\n2", "job_id", "--jobs --sort elapsed_s --limit 2");
    assert_holds(run_ok("iolog-report --top-files --sort OPENS --limit 1"), "opens");
    cr_assert_eq(run("iolog-report --top-dirs --sort nothing").status, 2);
}

Test(report_lists, file_takes_a_path_its_end_or_a_directory)
{
    assert_rows("1|read\n2|read\n3|read\n4|read\n5|read", "job_id access", "--file /in/mesh");
    assert_rows("3\n5", "job_id", "--file mesh --user bo");
    assert_rows("/out/4/part.0|write\n/out/4/part.1|write", "path access", "--file /out/4/");
    assert_rows("", "path", "--file esh");
    assert_holds(run_ok("iolog-report --file esh"), "No job's log names that file");
}

Test(report_lists, history_has_only_earlier_runs_of_the_program)
{
    assert_rows("4|1\n2|0\n1|0", "job_id this_run", "--history --job 4");
    /* Runs take 2 s plus twice their write_s. */
    assert_holds(run_ok("iolog-report --history --job 4"),
                 "16 s: 2.67 times the median of 2 earlier runs, 6 s");
    assert_holds(run_ok("iolog-report --history --job 5"),
                 "4 s: 0.5 times the median of 3 earlier runs, 8 s");
    assert_holds(run_ok("iolog-report --history --job 3"), "no earlier run of post");
}

Test(report_lists, compare_takes_jobs_paths_or_one_of_each)
{
    const char *sides[] = {"1 2", "$T/slurm-1.out $T/slurm-2.out", "1 $T/slurm-2.out",
                           "$T/slurm-1.out 2", "1 2 $T/slurm-?.out"};
    for (size_t i = 0; i < sizeof sides / sizeof sides[0]; i++) {
        char *rows = report_rows("metric a b change ratio", "--compare %s", sides[i]);
        assert_holds(rows, "elapsed_s|4|8|4|2\n");
        assert_holds(rows, "\nwritten_bytes|200|400|200|2\n");
    }
    assert_holds(report_rows("metric a b", "$T/slurm-?.out --compare 2 1"), "elapsed_s|8|4\n");
    assert_holds(run_ok("iolog-report --compare 2 1"), "-200 B");
    cr_assert_eq(run("iolog-report --compare 1").status, 2);
    cr_assert_eq(run("iolog-report --compare 1 99").status, 1);
    cr_assert_eq(run("iolog-report --compare absent.darshan 1").status, 1);
}

Test(report_lists, shown_sql_gives_the_same_rows)
{
    choose_job("4");
    for (char **report = all_reports(); *report; report++) {
        if (strstr(*report, "--html"))
            continue;
        char *call = text_of("%s %s --format csv", *report, job_option(*report));
        char *sql = write_text("shown.sql", run_ok("%s --show-sql", call));
        cr_assert_str_eq(run_ok("iolog-sql --format csv <%s", sql), run_ok("%s", call), "%s", call);
        cr_assert_not_null(query(read_whole(sql, NULL)));
    }
}

Test(report_logs, two_logs_of_one_job_id_are_compared)
{
    char *rows = report_rows("metric a b", "--compare %s %s", HEAT3D,
                             text_of("%s/*.darshan", RECORDED("job-4103-reused-id")));
    assert_holds(rows, "\nread_bytes|482344960|6291456\n");
    assert_holds(report_rows("metric change", "--compare " HEAT3D " " HEAT3D), "\nread_bytes|0\n");
}

Test(report_logs, mounts_and_processes)
{
    assert_rows("/scratch|ext4|6|482344960|335544320",
                "mount fs_type files read_bytes written_bytes", "--top-mounts " HEAT3D);
    /* Rank R reads 100 + 10 R MiB. */
    assert_rows("0|104857600\n1|115343360\n2|125829120\n3|136314880", "rank read_bytes",
                "--processes --sort rank --reverse " HEAT3D);
    assert_rows("3|136314880", "rank read_bytes", "--processes --include part3.dat " HEAT3D);
}

Test(report_logs, a_dask_run_lists_its_processes_and_data)
{
    char *logs = corpus("dask/whole");
    assert_rows("0\n0\n0\n0\n0\n0\n0\n0\n0\n0", "rest", "--processes %s", logs);
    assert_rows("/scratch/dask/raw|96|192000000", "dir files read_bytes", "--top-dirs --limit 1 %s",
                logs);
    assert_holds(run_ok("iolog-report --top-files %s", corpus("dask/capped")),
                 "only software files were recorded");
}

Test(report_logs, messages_by_pair)
{
    assert_rows("0|1|5|20480\n1|2|5|20480\n2|3|5|20480\n3|0|5|20480",
                "sender receiver messages bytes", "--messages %s", corpus("otf/mpi4py-ring"));
    assert_holds(run_ok("iolog-report --messages " HEAT3D), "No messages");
}

Test(report_logs, a_workflow_is_followed_through_a_file)
{
    assert_rows("71296|write\n71317|read\n71326|read", "job_id access",
                "--file A %s/pq_app_*.darshan", corpus("darshan"));
}

Test(report_logs, a_totals_only_store_gives_the_same_answers)
{
    const char *inputs = "testdata/heat3d testdata/traces/tour-ff testdata/traces/otf-threads";
    run_ok("iolog-import %s && iolog-import --totals-only --db $T/totals.db %s", inputs, inputs);
    for (int key = 1; key <= 3; key++) {
        choose_job(text_of("%d", key));
        for (char **report = all_reports(); *report; report++)
            if (!strstr(*report, "--html"))
                cr_assert_str_eq(run_ok("%s %s", *report, job_option(*report)),
                                 run_ok("%s %s --db $T/totals.db", *report, job_option(*report)),
                                 "%s", *report);
    }
}
