/* Every query in docs/cookbook.md runs in plain SQLite and finds something in the samples. */
#include "cmd/report/tests/rows.h"

#define FENCE "```sql\n"

static void import_samples(void)
{
    run_ok("iolog-import testdata/heat3d testdata/darshan/synthetic-lustre-heatmap.darshan"
           " testdata/darshan/user_mpidemo_* testdata/traces/otf-threads "
           "testdata/slurm/sacct-array.txt");
    write_text("app.strace",
               "7 1798875000.0 openat(AT_FDCWD, \"/scratch/alice/out/checkpoint.0002\","
               " O_RDONLY) = 3 <0.1>\n"
               "7 1798875001.0 pread64(3, \"\", 900, 0) = 900 <0.1>\n"
               "7 1798875002.0 pread64(3, \"\", 900, 0) = 900 <0.1>\n"
               "7 1798875003.0 pread64(3, \"\", 900, 0) = 900 <0.1>\n");
    run_ok("iolog-import --as-job 5000 $T/app.strace");
}

TestSuite(report_cookbook, .init = import_samples);

static char *query_after(const char **at)
{
    const char *start = strstr(*at, FENCE);
    if (!start)
        return NULL;
    start += strlen(FENCE);
    *at = strstr(start, "```");
    return text_of("%.*s", (int)(*at - start), start);
}

static char *answer_to(const char *heading)
{
    const char *at = strstr(read_whole("docs/cookbook.md", NULL), heading);
    cr_assert_not_null(at, "no %s", heading);
    return query(query_after(&at));
}

Test(report_cookbook, every_query_gives_rows)
{
    const char *at = read_whole("docs/cookbook.md", NULL);
    int count = 0;
    for (char *sql; (sql = query_after(&at)); count++)
        cr_assert_str_not_empty(query(sql), "no rows from:\n%s", sql);
    cr_assert_geq(count, 15);
}

Test(report_cookbook, answers_are_right)
{
    assert_holds(answer_to("read more than once"), "checkpoint.0002|2700|3.0");
    assert_holds(answer_to("another job wrote"), "4103|5000|1|2700");
    assert_holds(answer_to("each layer"), "MPI-IO|0|335544320");
}
