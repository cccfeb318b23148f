/* A store of each released format must open, whole, in every later iolog. The figures are those of
 * the SOURCES.md of its inputs. */
#include "cmd/tests/run.h"

#include <criterion/criterion.h>
#include <string.h>

#define UNPACK "xz -dc testdata/store-1.db.xz > $IOLOG_DB;"

static char *asked(const char *sql)
{
    return run_ok("iolog-sql --format csv \"%s\" | tail -n +2", sql);
}

Test(released_store, format_1_opens_whole)
{
    run_ok(UNPACK "iolog-report --job 4103 && iolog-plot --job 4103 -o $T/figure.png");
    cr_expect_str_eq(asked("SELECT count(*) FROM inputs"), "4\n");
    cr_expect_str_eq(
        asked("SELECT user, read_bytes, written_bytes, slurm_read_bytes, cpu_s FROM jobs"
              " WHERE job_id = 4103"),
        "alice,482344960,335544320,482607029,32.512\n");
    cr_expect_str_eq(asked("SELECT sum(bytes) FROM events WHERE op = 'read' AND job_id = 4103"),
                     "482344960\n");
    cr_expect_str_eq(asked("SELECT sum(POSIX_BYTES_WRITTEN) FROM darshan_posix"), "335544320\n");
    cr_expect_str_eq(asked("SELECT count(*) FROM samples WHERE metric = 'rss_bytes'"), "302\n");
    cr_expect_str_eq(asked("SELECT sum(messages), sum(bytes) FROM messages"), "120,122880\n");
    run_ok("iolog-import --db $T/merged.db $IOLOG_DB");
    assert_same(all_views("merged.db"), all_views("iolog.db"), "merged into a new store");
}

Test(released_store, the_tables_do_not_change_without_a_new_version)
{
    const char *tables =
        "SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c"
        " WHERE m.type = 'table' AND m.name NOT LIKE 'sqlite%' ORDER BY m.name, c.cid;"
        "PRAGMA user_version";
    run_ok(UNPACK "iolog-import --db $T/new.db " HEAT3D);
    assert_same(query_in("new.db", tables), query(tables),
                "raise STORE_VERSION and write a migration");
}
