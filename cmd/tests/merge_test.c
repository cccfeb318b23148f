/* Stores as inputs. What they must give is what one import of the same files gives. */
#include "cmd/tests/outputs.h"

#include <criterion/criterion.h>
#include <string.h>

#define LOGS 40
#define WRITTEN 196608 /* by each, as its dump says */

/* Four jobs of ten logs, a day apart. Odd logs write one file that all jobs share, and even ones a
 * file of their own. */
static void make_logs(void)
{
    run_ok("mkdir $T/logs && for n in $(seq %d); do awk -v n=$n 'BEGIN { job = int((n - 1) / 10) }"
           " /^# jobid/ { $0 = \"# jobid: \" 100 + job } /^# exe/ { $0 = $0 n }"
           " /^# (start|end)_time:/ { $3 += job * 86400 + n %% 10 }"
           " { sub(/child/, n %% 2 ? \"shared\" : \"own-\" job \"-\" n); print }'"
           " testdata/darshan/demo.parser.txt >$T/logs/$n.txt || exit; done",
           LOGS);
}

static void make_shards(int count)
{
    make_logs();
    run_ok("iolog-import --db $T/one.db $T/logs; for k in $(seq 0 %d); do"
           " iolog-import --shard $k/%d --db $T/shard-$k.db $T/logs || exit; done",
           count - 1, count);
}

Test(merge, shards_cover_every_input_once_and_merge_to_the_same_views)
{
    run_ok("tar czf $T/all.tar.gz testdata; iolog-import -q testdata 2>$T/refused; "
           "for k in 0 1 2; do iolog-import -q --shard $k/3 --db $T/dir$k.db testdata;"
           " iolog-import -q --shard $k/3 --db $T/tar$k.db $T/all.tar.gz; done 2>/dev/null;"
           "iolog-import --db $T/dir.db $T/dir?.db && iolog-import --db $T/tar.db $T/tar?.db "
           "$T/tar0.db");
    cr_assert_str_neq(query_in("dir0.db", "SELECT count(*) FROM inputs"),
                      query("SELECT count(*) FROM inputs"));
    cr_assert_str_eq(all_views("dir.db"), all_views("iolog.db"));
    cr_assert_str_eq(all_views("tar.db"), all_views("iolog.db"));
}

Test(merge, shards_that_share_paths_give_the_same_reports_and_figures)
{
    make_shards(3);
    assert_holds(run("iolog-import $T/shard-*.db").err, "Stored 40 inputs");
    assert_same(all_views("iolog.db"), all_views("one.db"), "merged");
    assert_query("SELECT count(*), sum(POSIX_BYTES_WRITTEN) FROM darshan_posix"
                 " JOIN file_layers USING (log, path) WHERE path GLOB '*/shared.dat'",
                 text_of("%d|%d", LOGS / 2, LOGS / 2 * WRITTEN));
    static const char *const calls[] = {
        "report --top-files", "report --top-dirs", "report --top-files --layer posix",
        "report --job 101 --diagnose", "plot --job 101 --heatmap --format csv"};
    for (size_t i = 0; i < sizeof calls / sizeof calls[0]; i++)
        assert_same(run_ok("iolog %s", calls[i]), run_ok("iolog %s --db $T/one.db", calls[i]),
                    calls[i]);
}

/* Which is what lets SQLite copy the rows as they are. */
Test(merge, shards_keep_their_keys_in_whatever_order_they_are_named)
{
    make_shards(12);
    run_ok("iolog-import $T/shard-*.db");
    const char *keys = "iolog-sql --format csv 'SELECT input, path FROM inputs' --db";
    assert_same(run_ok("%s $IOLOG_DB | sort -u", keys),
                run_ok("for shard in $T/shard-*.db; do %s $shard; done | sort -u", keys), "keys");
}

Test(merge, merged_stores_merge_again_and_overlap)
{
    make_shards(4);
    run_ok(
        "iolog-import --db $T/a.db $T/shard-[013].db; iolog-import --db $T/b.db $T/shard-[123].db;"
        "iolog-import $T/logs/?.txt $T/b.db $T/logs/1?.txt $T/a.db");
    assert_same(all_views("iolog.db"), all_views("one.db"), "in pieces");
    assert_holds(run("iolog-import $T/one.db").err, "skipped 40 already stored");
    run_ok("iolog-import --db $T/c.db $T/a.db; iolog-import --db $T/c.db $T/logs");
    assert_same(all_views("c.db"), all_views("one.db"), "logs after a merge");
}

Test(merge, a_removal_afterwards_leaves_the_other_jobs_their_names)
{
    make_shards(3);
    run_ok("iolog-import $T/shard-*.db; for db in $IOLOG_DB $T/one.db; do"
           " iolog-remove --db $db --job 100 && iolog-remove --db $db --job 102 || exit; done");
    assert_same(all_views("iolog.db"), all_views("one.db"), "after a removal");
    assert_query("SELECT count(*) FROM path WHERE text GLOB '*/own-[02]-*'", "0");
}

Test(merge, since_leaves_out_old_logs_their_names_and_old_rows_of_dumps)
{
    make_logs();
    write_text("logs/sacct.txt", "JobID|State|Start\n7|COMPLETED|2027-01-01T10:00:00\n"
                                 "8|COMPLETED|2027-01-09T10:00:00\n");
    write_text("logs/old.txt", "JobID|State|Start\n5|COMPLETED|2026-01-01T10:00:00\n");
    run_ok("iolog-import --db $T/one.db $T/logs; iolog-import --db $T/new.db --since 2027-01-04 "
           "$T/logs");
    assert_holds(run("iolog-import --since 2027-01-04 $T/one.db").err, "Stored 21 inputs in");
    assert_query("SELECT job_id FROM jobs ORDER BY 1", "8\n102\n103");
    assert_same(all_views("iolog.db"), all_views("new.db"), "--since");
    assert_query("SELECT count(*) FROM path WHERE text GLOB '*/own-[01]-*'", "0");
    run_ok("iolog-import $T/one.db");
    assert_query("SELECT count(*), sum(written_bytes) FROM jobs", text_of("7|%d", LOGS * WRITTEN));
}

Test(merge, totals_only_leaves_out_the_detail_and_a_later_merge_fills_it_in)
{
    run_ok("iolog-import --db $T/one.db testdata/heat3d; iolog-import --totals-only $T/one.db;"
           "iolog-import --db $T/totals.db --totals-only testdata/heat3d");
    assert_same(all_views("iolog.db"), all_views("totals.db"), "--totals-only");
    run_ok("iolog-import $T/one.db");
    assert_same(all_views("iolog.db"), all_views("one.db"), "filled in");
}

Test(merge, what_a_killed_merge_left_ungrouped_is_hidden_until_the_next_change)
{
    static const char *const changes[] = {"iolog-import $T/shard-0.db", "iolog-remove --job 100"};
    static const char *const logs[] = {"40", "30"};
    make_shards(2);
    for (size_t i = 0; i < 2; i++) {
        run_ok("rm -f $IOLOG_DB; iolog-import $T/shard-*.db");
        query("DELETE FROM job; DELETE FROM job_log; DELETE FROM job_file; DELETE FROM job_place;"
              "UPDATE last_import SET grouped = 0, log = NULL");
        assert_query("SELECT count(*) FROM inputs", "0");
        run_ok("%s", changes[i]);
        assert_query("SELECT count(*) FROM logs JOIN inputs ON input = log", logs[i]);
    }
}

Test(merge, rows_that_belong_to_no_input_are_refused)
{
    run_ok("iolog-import --db $T/bad.db testdata/heat3d");
    query_in("bad.db", "INSERT INTO event (id) VALUES (9 << 32)");
    struct result result = run("iolog-import $T/bad.db testdata/darshan/plain-dxt.darshan");
    assert_holds(result.err, "bad.db: the store is damaged");
    run_ok("iolog-import --db $T/one.db testdata/darshan/plain-dxt.darshan");
    assert_same(all_views("iolog.db"), all_views("one.db"), "beside a damaged store");
}
