/* The diagnosis as a whole: real jobs, how seconds are counted, and the text for people. */
#include "cmd/report/tests/made_job.h"

#include <criterion/criterion.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

static char *diagnosis_of(const char *path, const char *options)
{
    return run_ok("iolog-report --diagnose %s %s", options, corpus(path));
}

Test(diagnose, each_pattern_has_its_own_finding_and_no_other)
{
    static const char *const names[] = {"small-writes", "small-reads",  "random-reads",
                                        "rereads",      "metadata",     "frequent-sync",
                                        "imbalance",    "no-collective"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        char *csv = diagnosis_of(text_of("patterns/%s.darshan", names[i]), "--format csv");
        assert_findings_in(csv, names[i]);
        assert_holds(csv, "finding,cost_s,path,evidence,advice,");
    }
}

Test(diagnose, healthy_jobs_have_none)
{
    cr_assert_str_eq(diagnosis_of("patterns/healthy-compute.darshan", "--format json"), "[]\n");
    char *text = diagnosis_of("patterns/healthy-checkpoint.darshan", "");
    cr_assert(strncmp(text, "I/O took 2.0% of the run", 24) == 0, "%s", text);
    assert_holds(text, "No findings");
    /* 2 TiB at 25 GB/s, and a program that waits to open named pipes. */
    assert_findings_in(diagnosis_of("darshan/sample.darshan", "--format csv"), "");
    assert_findings_in(diagnosis_of("darshan/dxt.darshan", "--format csv"), "");
    assert_holds(diagnosis_of("darshan/dxt.darshan", ""), "/pipe_");
}

Test(diagnose, real_cases)
{
    char *text = diagnosis_of("darshan/imbalanced-io.darshan", "");
    assert_holds(text, "1. striping");
    assert_holds(text, "stripe count 1,");
    assert_holds(text, "2. imbalance");
    assert_holds(text, "rank 0 alone moved 98.6 GiB");
    assert_holds(text, "Incomplete data");
    text = diagnosis_of("darshan/sample-badost.darshan", "--format csv");
    assert_findings_in(text, "slow-target");
    assert_holds(text, "(OST) 14 ");
    text = diagnosis_of("darshan/e3sm_io_heatmap_only.darshan", "--format csv");
    assert_findings_in(text, "amplification");
    assert_holds(text, "3.9 times");
    assert_holds(diagnosis_of("darshan/skew-app.darshan", ""), "The nearest is striping");
    assert_holds(diagnosis_of("darshan/snyder_python3_*.darshan", ""), "5.1 passes over 23.5 GiB");
}

Test(diagnose, the_shown_query_gives_the_same_rows_from_totals_alone)
{
    const char *log = corpus("darshan/imbalanced-io.darshan");
    run_ok("iolog-import --totals-only %s", log);
    char *csv = run_ok("iolog-report --diagnose --format csv %s", log);
    cr_assert_str_eq(run_ok("iolog-report --diagnose --show-sql | iolog-sql --format csv"), csv);
    assert_findings_in(run_ok("iolog-report --diagnose --format csv --sort finding --limit 1"),
                       "imbalance");
}

Test(diagnose, says_when_there_is_nothing_to_go_on)
{
    assert_holds(diagnosis_of("strace/tour-plain.strace", ""), "strace -f -ttt -T");
    const char *dump = write_text("sacct.txt", "JobID|State|Elapsed\n12|COMPLETED|00:01:00\n");
    assert_holds(run_ok("iolog-report --diagnose %s", dump), "no Darshan log or trace of job 12");
    cr_assert_str_eq(run_ok("iolog-report --diagnose --format json %s", dump), "[]\n");
}

static void two_troubles(void)
{
    made_log(1, 0, 100);
    RECORD(.path = "/scratch/log", .writes = 100000, .size = 50, .io_s = 20);
    RECORD(.path = "/scratch/index", .reads = 100000, .size = 50, .io_s = 30,
           .counters = "SEQ_READS=50000");
    RECORD(.path = "/scratch/image", .writes = 1000, .size = 8 * MIB, .io_s = 40);
}

Test(diagnose, ranks_by_cost_and_honours_filters)
{
    two_troubles();
    char *csv = made_diagnosis("--format csv");
    assert_findings_in(csv, "random-reads small-writes");
    cr_assert_float_eq(cost_in(csv, "random-reads"), 30, 0.1);
    cr_assert_float_eq(cost_in(csv, "small-writes"), 20, 0.1);
    two_troubles();
    csv = made_diagnosis("--format csv --exclude '*/index'");
    assert_findings_in(csv, "small-writes");
    two_troubles();
    csv = made_diagnosis("--format csv --layer stdio");
    assert_findings_in(csv, "");
}

Test(diagnose, the_general_check_keeps_only_what_the_specific_one_leaves)
{
    made_log(1, 0, 100);
    RECORD(.reads = 400000, .size = 100, .io_s = 80, .counters = "MAX_BYTE_READ=9999999");
    char *csv = made_diagnosis("--format csv");
    assert_findings_in(csv, "rereads small-reads");
    cr_assert_float_eq(cost_in(csv, "rereads"), 60, 0.1);
    cr_assert_float_eq(cost_in(csv, "small-reads"), 20, 0.1);
}

Test(diagnose, findings_on_different_ranks_fit_the_io_time_together)
{
    made_log(2, 0, 100);
    RECORD(.path = "/scratch/a", .rank = 0, .writes = 100000, .size = 50, .io_s = 60);
    RECORD(.path = "/scratch/b", .rank = 1, .reads = 100000, .size = 50, .io_s = 50);
    char *csv = made_diagnosis("--format csv");
    assert_findings_in(csv, "small-writes small-reads");
    cr_assert_leq(cost_in(csv, "small-writes") + cost_in(csv, "small-reads"), 60);
}

Test(diagnose, logs_in_turn_add_up_and_logs_at_once_do_not)
{
    made_log(1, 0, 40);
    RECORD(.path = "/scratch/in", .reads = 100000, .size = 50, .io_s = 30);
    for (int i = 0; i < 16; i++) {
        made_log(1, i < 8 ? 40 : 70, 30);
        RECORD(.path = text_of("/scratch/out%d", i), .writes = 100000, .size = 50, .io_s = 10);
    }
    char *csv = made_diagnosis("--format csv");
    cr_assert_float_eq(cost_in(csv, "small-reads"), 30, 0.1);
    cr_assert_float_eq(cost_in(csv, "small-writes"), 20, 0.1);
}

Test(diagnose, members_of_an_array_add_up)
{
    const char *log = corpus("patterns/small-writes.darshan");
    run_ok("iolog-import %s %s", log, corpus("patterns/frequent-sync.darshan"));
    double alone_s =
        cost_in(run_ok("iolog-report --diagnose --format csv %s", log), "small-writes");
    query("UPDATE job SET array_job_id = 8100, array_task = id");
    char *csv = run_ok("iolog-report --diagnose --format csv --job 8100");
    assert_findings_in(csv, "frequent-sync small-writes");
    cr_assert_float_eq(cost_in(csv, "small-writes"), alone_s, 1e-5);
}

Test(diagnose, survives_absurd_counters_and_keeps_names_as_text)
{
    const char *huge = "9223372036854775807";
    made_log(2, 0, 100);
    for (int rank = 0; rank < 2; rank++)
        RECORD(.rank = rank, .reads = 1, .writes = 1, .size = 1, .io_s = 50, .meta_s = 1e9,
               .counters = text_of("READS=%s WRITES=%s BYTES_READ=%s BYTES_WRITTEN=%s OPENS=%s "
                                   "FSYNCS=%s SIZE_READ_0_100=%s SIZE_READ_1K_10K=%s",
                                   huge, huge, huge, huge, huge, huge, huge, huge));
    char *text = made_diagnosis("");
    assert_holds(text, "I/O took 50.0%");

    const char *path = "/scratch/it's [1 B]\033[2J/data";
    made_log(64, 0, 100);
    RECORD(.path = path, .rank = ALL_RANKS, .writes = 20000, .size = MIB, .io_s = 80);
    made_stripes(path, 0, 1);
    text = made_diagnosis("");
    assert_holds(text, "-c 32 '/scratch/it'\\''s [1 B]\\x1b[2J/'");
}

/* Whether one of the expressions of the NAME_EXCLUDE line matches, read as Darshan reads it. */
static bool excludes(const char *text, const char *path)
{
    const char *line = strstr(text, "\nNAME_EXCLUDE ");
    cr_assert_not_null(line, "%s", text);
    line += strlen("\nNAME_EXCLUDE ");
    char *list = text_of("%.*s", (int)strcspn(line, " "), line);
    bool matches = false;
    for (char *one; (one = strsep(&list, ","));) {
        regex_t regex;
        cr_assert_eq(regcomp(&regex, one, REG_EXTENDED), 0, "%s", one);
        matches |= regexec(&regex, path, 0, NULL, 0) == 0;
        regfree(&regex);
    }
    return matches;
}

Test(diagnose, gives_the_lines_that_keep_software_out_of_the_records)
{
    char *text = diagnosis_of("dask/capped", "");
    assert_holds(text, "library files used up Darshan's 1,024 records");
    assert_holds(text, "\nMAX_RECORDS 8192 POSIX,STDIO\n");
    cr_assert(excludes(text, "/scratch/envs/ml/lib/python3.11/site-packages/dask/base.py"));
    cr_assert(!excludes(text, "/scratch/dask/raw/part-0.bin"));
    assert_holds(run("iolog-report --diagnose --format json %s", corpus("dask/capped")).err,
                 "Incomplete data");
    cr_assert(!strstr(diagnosis_of("dask/whole", ""), "NAME_EXCLUDE"));

    /* An environment in the project's own folder, which has an awkward name. */
    run_ok("iolog-import %s", corpus("dask/capped"));
    query("UPDATE place SET dir = replace(dir, '/scratch/envs/ml', '/p/c++ (a,b) [v1.0]')");
    text = run_ok("iolog-report --diagnose");
    cr_assert(excludes(text, "/p/c++ (a,b) [v1.0]/lib/python3.11/os.py"), "%s", text);
    cr_assert(!excludes(text, "/p/c++ (a,b) [v1x0]/lib/python3.11/data.nc"), "%s", text);
    cr_assert(!excludes(text, "/p/c++ (a,b) [v1.0]/input.nc"), "%s", text);
}

/* A dump of Darshan 2 with one shared record, whose counters are all zero but those given. */
static char *old_job(const char *counters)
{
    return run_ok("xzcat %s | awk -F '\\t' -v OFS='\\t' -v given='%s' '"
                  "BEGIN { n = split(given, word, /[ =]/); for (i = 1; i < n; i += 2) "
                  "value[\"CP_\" word[i]] = word[i + 1] }"
                  "/^-1/ { $4 = $3 in value ? value[$3] : 0 } 1' >$T/old.txt && "
                  "iolog-report --diagnose --format csv $T/old.txt",
                  corpus("darshan/pcarns_mpi-io-test-x86_64-2.2.9_*.parser.txt.xz"), counters);
}

Test(diagnose, darshan_2)
{
    const char *bytes = "BYTES_WRITTEN=40000000 MAX_BYTE_WRITTEN=39999999 SEQ_WRITES=399999 "
                        "SIZE_WRITE_0_100=400000 F_POSIX_WRITE_TIME=2";
    char *csv = old_job(text_of("%s POSIX_OPENS=4 POSIX_WRITES=400000", bytes));
    assert_findings_in(csv, "small-writes");
    csv = old_job(text_of("%s POSIX_FOPENS=4 POSIX_FWRITES=400000", bytes));
    assert_findings_in(csv, "stdio-bulk");
    csv = old_job(text_of("%s POSIX_OPENS=4 POSIX_WRITES=400000 COLL_OPENS=4 INDEP_WRITES=400000 "
                          "SIZE_WRITE_AGG_0_100=400000 F_MPI_WRITE_TIME=2.2",
                          bytes));
    assert_findings_in(csv, "no-collective");
}
