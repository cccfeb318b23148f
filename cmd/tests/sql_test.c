#include "cmd/tests/run.h"

#include <criterion/criterion.h>
#include <string.h>

Test(sql, prints_exact_values_for_scripts_and_units_for_people)
{
    run_ok("iolog-import " HEAT3D);
    const char *sql = "'SELECT job_id, read_bytes, state, 0.1 AS tenth FROM jobs'";
    cr_expect_str_eq(run_ok("iolog-sql --format csv %s", sql),
                     "job_id,read_bytes,state,tenth\n4103,482344960,,0.1\n");
    cr_expect_str_eq(
        run_ok("echo %s | iolog sql --format json", sql),
        "[\n{\"job_id\":4103,\"read_bytes\":482344960,\"state\":null,\"tenth\":0.1}\n]\n");
    assert_holds(run_ok("iolog-sql %s", sql), "460.0 MiB");
    cr_expect_str_eq(run_ok("iolog-sql --format json 'SELECT 1 WHERE 0'"), "[]\n");
}

Test(sql, changes_nothing)
{
    run_ok("iolog-import " HEAT3D "; cp $IOLOG_DB $T/before");
    const char *const attempts[] = {
        "DELETE FROM job",
        "DROP VIEW jobs",
        "PRAGMA query_only = OFF; DELETE FROM job",
        "PRAGMA user_version = 9",
        "VACUUM INTO '$T/copy'",
        "ATTACH '$T/copy' AS copy",
        "SELEC",
    };
    for (size_t i = 0; i < sizeof attempts / sizeof attempts[0]; i++)
        cr_expect_eq(run("iolog-sql \"%s\"", attempts[i]).status, 1, "%s", attempts[i]);
    run_ok("cmp $IOLOG_DB $T/before && test ! -e $T/copy");
}

Test(sql, a_missing_store_is_not_made)
{
    struct result result = run("iolog-sql 'SELECT 1'");
    cr_assert_eq(result.status, 1);
    assert_holds(result.err, "iolog-import");
    run_ok("test ! -e $IOLOG_DB");
}

Test(sql, every_column_is_explained_and_the_manual_says_the_same)
{
    cr_expect_str_eq(
        run("iolog-sql --schema --format csv | grep -v ^darshan_ | grep 's counter'").out, "");
    cr_expect_str_eq(run_ok("iolog-sql --schema | awk -f docs/views.awk"),
                     read_whole("docs/views.md", NULL), "run: make docs/views.md");
}

/* A plan that scans a table of facts would make one job's query as slow as the store is large. */
Test(sql, one_job_is_found_without_a_scan)
{
    run_ok("iolog-import " HEAT3D);
    char *views = query("SELECT m.name FROM sqlite_master m, pragma_table_info(m.name) c"
                        " WHERE m.type = 'view' AND c.name = 'job_id'"
                        " AND m.name NOT IN ('warnings', 'darshan_heatmap')");
    for (char *view; (view = strsep(&views, "\n"));) {
        char *plan = query(text_of("EXPLAIN QUERY PLAN SELECT * FROM %s WHERE job_id = 1", view));
        char *scan = strstr(plan, "SCAN");
        cr_expect(!strstr(plan, "AUTOMATIC") && (!scan || strcmp(view, "samples") == 0), "%s:\n%s",
                  view, plan);
    }
}
