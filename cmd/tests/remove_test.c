#include "cmd/tests/run.h"

#include <criterion/criterion.h>
#include <string.h>

#define TWO_JOBS                                                                                   \
    "JobID|User|State|Start|Elapsed\n1|a|COMPLETED|1600000000|00:01:00\n"                          \
    "2|b|FAILED|1700000000|00:01:00\n"

Test(remove, a_job_goes_with_all_its_facts_and_can_come_back)
{
    run_ok("iolog-import %s; cp $IOLOG_DB $T/before.db; iolog-import testdata/heat3d",
           write_text("dump", TWO_JOBS));
    char *whole = all_views("iolog.db");
    assert_holds(run_ok("iolog-remove --job 4103 --dry-run"), "Would remove 1 job and 3 inputs");
    cr_assert_str_eq(all_views("iolog.db"), whole);

    assert_holds(run_ok("iolog-remove --job 4103"), "extract_4103.csv");
    cr_assert_str_eq(all_views("iolog.db"), all_views("before.db"));
    assert_query("SELECT (SELECT count(*) FROM path) + (SELECT count(*) FROM event)"
                 " + (SELECT count(*) FROM sample) + (SELECT count(*) FROM raw_posix)",
                 "0");
    char *pages = query("PRAGMA page_count");
    run_ok("iolog-import testdata/heat3d");
    cr_assert_str_eq(all_views("iolog.db"), whole);
    assert_query("PRAGMA page_count", pages);
}

Test(remove, an_input_goes_and_its_job_is_rebuilt)
{
    run_ok("iolog-import testdata/heat3d; iolog-remove --input ./" HEAT3D);
    run_ok("iolog-import --db $T/rest.db testdata/heat3d/*.txt testdata/heat3d/*.csv");
    cr_assert_str_eq(all_views("iolog.db"), all_views("rest.db"));
    run_ok("iolog-remove --input testdata/");
    assert_query("SELECT count(*) FROM jobs", "0");
}

Test(remove, a_dump_keeps_its_other_jobs)
{
    run_ok("iolog-import %s; iolog-remove --before 2021-01-01", write_text("dump", TWO_JOBS));
    assert_query("SELECT job_id FROM jobs", "2");
    run_ok("iolog-import $T/dump");
    assert_query("SELECT job_id FROM jobs ORDER BY 1", "1\n2");
}

Test(remove, what_is_not_there_is_an_error)
{
    run_ok("iolog-import " HEAT3D);
    cr_expect_eq(run("iolog-remove --job 5").status, 1);
    cr_expect_eq(run("iolog-remove --input testdata/heat").status, 1);
    assert_holds(run("iolog-remove --input testdata --input typo").err, "/typo");
    cr_expect_eq(run("iolog-remove").status, 2);
    cr_expect_eq(run("iolog-remove --before 2020-01-01").status, 0);
    assert_query("SELECT count(*) FROM jobs", "1");
}

Test(remove, a_range_of_tasks_takes_only_those)
{
    write_text("dump", "JobID|State\n7_1|COMPLETED\n7_[3-99:2%5]|PENDING\n");
    run_ok("iolog-import $T/dump; iolog-remove --job '7_[1-2]'");
    assert_query("SELECT array_pending FROM jobs", "3-99:2%5");
    run_ok("iolog-remove --job '7_[3-99:2%%5]'");
    assert_query("SELECT count(*) FROM jobs", "0");
}

Test(remove, a_dump_of_events_takes_its_hosts_and_ranks_with_it)
{
    char *log = corpus("darshan/mpi-io-test-x86_64-3.1.3");
    run_ok("iolog-import %s.parser.txt.xz %s.dxt.txt.xz", log, log);
    assert_query("SELECT count(host) FROM processes", "4");
    run_ok("iolog-remove --input %s.dxt.txt.xz; iolog-import --db $T/one.db %s.parser.txt.xz", log,
           log);
    assert_same(all_views("iolog.db"), all_views("one.db"), "without the trace");
}

Test(remove, an_array_task_stays_one_job_whichever_dump_goes)
{
    write_text("raw", "JobID|JobIDRaw|State\n7_1|9|COMPLETED\n");
    write_text("raw2", "JobID|JobIDRaw|User\n7_1|9|a\n");
    write_text("plain", "JobID|State|Elapsed\n7_1|COMPLETED|00:00:05\n");
    const char *const steps[][2] = {
        {"iolog-import $T/plain", "NULL|5.0|NULL"},
        {"iolog-import $T/raw $T/raw2", "9|5.0|a"},
        {"iolog-remove --input $T/plain", "9|NULL|a"},
        {"iolog-remove --input $T/raw2", "9|NULL|NULL"},
        {"iolog-import $T/plain", "9|5.0|NULL"},
        {"iolog-remove --input $T/raw", "NULL|5.0|NULL"},
    };
    for (size_t i = 0; i < sizeof steps / sizeof steps[0]; i++) {
        run_ok("%s", steps[i][0]);
        assert_query("SELECT job_id, elapsed_s, user FROM jobs", steps[i][1]);
    }
}
