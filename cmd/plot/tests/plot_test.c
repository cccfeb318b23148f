/* iolog-plot as users call it. Expected figures are those of the corpus's SOURCES.md files. */
#include "cmd/plot/figure.h"
#include "cmd/tests/run.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

/* Runs `sql` on the plotted numbers, which it finds in the table `cells` as JSON objects `c`. */
static char *ask(const char *arguments, const char *sql)
{
    char *json = run_ok("iolog-plot --format json %s", arguments), *answer = "";
    sqlite3 *db;
    sqlite3_stmt *row;
    cr_assert_eq(sqlite3_open(":memory:", &db), SQLITE_OK);
    sql = text_of("WITH cells AS (SELECT value AS c FROM json_each(?1)) %s", sql);
    cr_assert_eq(sqlite3_prepare_v2(db, sql, -1, &row, NULL), SQLITE_OK, "%s", sqlite3_errmsg(db));
    sqlite3_bind_text(row, 1, json, -1, SQLITE_STATIC);
    while (sqlite3_step(row) == SQLITE_ROW)
        for (int i = 0; i < sqlite3_column_count(row); i++) {
            const char *text = (const char *)sqlite3_column_text(row, i);
            answer = text_of("%s%s%s", answer, i ? "|" : *answer ? "\n" : "", text ? text : "NULL");
        }
    sqlite3_finalize(row);
    sqlite3_close(db);
    return answer;
}

#define AT(column) "json_extract(c, '$." column "')"
#define SUM(column) "sum(" AT(column) ")"
#define BYTES SUM("read_bytes") ", " SUM("written_bytes")
#define TOTALS "SELECT " BYTES " FROM cells"
#define TOTALS_BY(column) "SELECT " AT(column) ", " BYTES " FROM cells GROUP BY 1 ORDER BY 1"

#define assert_numbers(arguments, sql, expected)                                                   \
    do {                                                                                           \
        const char *answer = ask(arguments, sql);                                                  \
        cr_assert_str_eq(answer, expected, "%s\ngave:\n%s", arguments, answer);                    \
    } while (0)

static char *darshan(const char *options, const char *name)
{
    return text_of("%s %s/%s.darshan", options, corpus("darshan"), name);
}

Test(plot, writes_a_png_and_prints_its_name)
{
    run_ok("iolog-import --quiet testdata/heat3d");
    cr_assert_str_eq(run_ok("cd $T && iolog-plot"), "timeline-4103.png\n");
    cr_assert_str_eq(run_ok("cd $T && iolog-plot --by rank --size 700x500"),
                     "heatmap-rank-4103.png\n");
    const char *png = read_whole(scratch("heatmap-rank-4103.png"), NULL);
    cr_assert_arr_eq(png, "\x89PNG", 4);
    cr_assert_arr_eq(png + 16, "\0\0\x02\xbc\0\0\x01\xf4", 8);
    cr_assert_str_eq(run_ok("iolog-plot --cost -o $T/a.PDF >$T/name && head -c 4 $T/a.PDF"),
                     "%PDF");
    assert_holds(run_ok("iolog-plot --sizes -o $T/a.svg && head -n 2 $T/a.svg"), "<svg");
}

Test(plot, wrong_calls_exit_2)
{
    const char *calls[] = {"--size 10x10",      "--size 800",       "--by colour",
                           "--sizes --by rank", "--from 2 --to 1",  "--format table",
                           "-o $T/a.jpeg",      "--heatmap --cost", "--offsets --by dir"};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        cr_assert_eq(run("iolog-plot %s " HEAT3D, calls[i]).status, 2, "%s", calls[i]);
}

Test(plot, a_missing_figure_says_what_to_switch_on)
{
    const char *cases[][2] = {
        {"testdata/heat3d/sacct.txt", "--profile=task"},
        {"--heatmap testdata/heat3d/extract_4103.csv", "libdarshan"},
        {"--offsets testdata/darshan/merged-mmap.darshan", "DXT_ENABLE_IO_TRACE=1"},
        {"--messages " HEAT3D, "Score-P"},
        {"--by target " HEAT3D, "Lustre"},
        {"--layer hdf5 " HEAT3D, "HDF5"},
        {"--include '*.none' " HEAT3D, "--include"},
        {"--from 1000 " HEAT3D, "runs from 0 s"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct result result = run("iolog-plot -o $T/none.png %s", cases[i][0]);
        cr_assert(result.status == 1 && !*result.out, "%s", cases[i][0]);
        assert_holds(result.err, cases[i][1]);
    }
    cr_assert_neq(run("test -e $T/none.png").status, 0);
}

Test(plot, cells_hold_each_byte_once)
{
    const char *figures[] = {"--timeline",
                             "--heatmap",
                             "--by dir",
                             "--by rank",
                             "--by host",
                             "--offsets --size 900x1500",
                             "--sizes --layer posix"};
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
        assert_numbers(text_of("%s testdata/heat3d", figures[i]), TOTALS, "482344960|335544320");
    assert_numbers("testdata/heat3d", "SELECT " SUM("mpiio_written_bytes") " FROM cells",
                   "335544320");
}

Test(plot, the_profile_adds_up)
{
    /* Step 0 has 460.004 and 320.016 MiB, and the batch step adds a little. */
    assert_numbers("testdata/heat3d/extract_4103.csv",
                   "SELECT round(" SUM("slurm_read_bytes") " / 1048576), round(" SUM(
                       "slurm_written_bytes") " / 1048576), " SUM("read_bytes") " FROM cells",
                   "460.0|320.0|NULL");
    /* Two nodes of 250 W, each sampled under two steps. */
    assert_numbers(corpus("slurm/recorded/22.05/job-4125-energy-lustre"),
                   "SELECT round(max(" AT("power_w") ")) FROM cells", "500.0");
}

Test(plot, a_zoom_takes_the_calls_within_it)
{
    run_ok("iolog-import --quiet " HEAT3D);
    /* No call is under way at either end. */
    const char *expected = query("SELECT 0, sum(bytes) FROM events WHERE layer = 'POSIX' "
                                 "AND op = 'write' AND start_s BETWEEN 20 AND 40");
    cr_assert_str_eq(expected, "0|167772160");
    assert_numbers("--from 20 --to 40", TOTALS, expected);
    assert_numbers("--heatmap --from 20 --to 40", TOTALS, expected);
    assert_numbers("--sizes --layer posix --from 20 --to 40", TOTALS, expected);
    assert_numbers("--from 20 --to 40",
                   "SELECT min(" AT("start_s") "), max(" AT("end_s") ") FROM cells", "20|40");
}

Test(plot, dask_shows_its_data_and_folds_its_files)
{
    run_ok("iolog-import --quiet %s", corpus("dask/whole"));
    assert_numbers("--heatmap", "SELECT " BYTES ", count(DISTINCT " AT("path") ") < 40 FROM cells",
                   "192000000|96000020|1");
    assert_numbers(
        "--by dir", TOTALS_BY("dir"),
        "/scratch/dask|0|20\n/scratch/dask/clean|0|96000000\n/scratch/dask/raw|192000000|0");
    assert_numbers("--by process", "SELECT count(DISTINCT " AT("process") "), " BYTES " FROM cells",
                   "10|192000000|96000020");
    assert_numbers("--exclude raw", TOTALS, "0|96000020");
}

Test(plot, hosts_get_the_calls_of_their_logs)
{
    /* Each: 2 * 11,000 + 131,672 read; node01 also has log.txt. */
    assert_numbers(text_of("--by host %s", corpus("systemtap/constructed-per-node")),
                   TOTALS_BY("host"), "node01|154481|1583673\nnode02|153672|2631440");
}

Test(plot, ranks_of_a_diagonal_write_in_turn)
{
    assert_numbers(
        darshan("--by rank", "runtime_and_dxt_heatmaps_diagonal_write_only"),
        "SELECT count(*), sum(later) FROM (SELECT " AT("start_s") " > lag(" AT(
            "start_s") ") OVER (ORDER BY " AT("rank") ") AS later FROM cells WHERE " AT("written_"
                                                                                        "bytes") " "
                                                                                                 ">"
                                                                                                 " "
                                                                                                 "0"
                                                                                                 ")",
        "32|31");
}

Test(plot, a_heatmap_places_what_no_trace_does)
{
    /* 56 of the 512 ranks write. */
    assert_numbers(darshan("--by rank --size 1200x2400", "e3sm_io_heatmap_only"),
                   "SELECT count(DISTINCT " AT("rank") "), " SUM(
                       "estimated_bytes") " FROM cells WHERE " AT("written_bytes") " > 0",
                   "56|0");
}

#define WROTE(id, calls, bytes, first_s, last_s)                                                   \
    "POSIX\t0\t" id "\tPOSIX_WRITES\t" calls "\t/" id "\t/\tx\n"                                   \
    "POSIX\t0\t" id "\tPOSIX_BYTES_WRITTEN\t" bytes "\t/" id "\t/\tx\n"                            \
    "POSIX\t0\t" id "\tPOSIX_F_WRITE_START_TIMESTAMP\t" first_s "\t/" id "\t/\tx\n"                \
    "POSIX\t0\t" id "\tPOSIX_F_WRITE_END_TIMESTAMP\t" last_s "\t/" id "\t/\tx\n"                   \
    "POSIX\t0\t" id "\tPOSIX_F_VARIANCE_RANK_BYTES\t0.0\t/" id "\t/\tx\n"
#define HEAT(counter, value)                                                                       \
    "HEATMAP\t0\t9\tHEATMAP_" counter "\t" value "\theatmap:POSIX\tUNKNOWN\tUNKNOWN\n"

Test(plot, a_files_calls_stay_within_its_own_times)
{
    char *dump = write_text(
        "dump", "# darshan log version: 3.41\n# exe: a\n# uid: 5\n# jobid: 7\n# start_time: 100\n"
                "# end_time: 110\n# nprocs: 1\n# run time: 10\n"                           //
        WROTE("1", "2", "9000", "1.0", "4.0") WROTE("2", "1000", "1000", "6.0", "9.0")     //
        HEAT("F_BIN_WIDTH_SECONDS", "5.0") HEAT("READ_BIN_0", "0") HEAT("READ_BIN_1", "0") //
        HEAT("WRITE_BIN_0", "9000") HEAT("WRITE_BIN_1", "1000"));
    run_ok("iolog-import %s", dump);
    assert_query("SELECT count(*) FROM heat_bin", "2");
    assert_numbers(dump,
                   "SELECT round(" SUM("writes") ") FROM cells GROUP BY " AT("start_s") " >= 5",
                   "2.0\n1000.0");
}

Test(plot, one_busy_rank_is_found_in_a_shared_record)
{
    assert_numbers(darshan("--by rank", "skew-app"),
                   "SELECT DISTINCT " AT("rank") " FROM cells WHERE " AT("written_bytes") " > 0",
                   "0-255");
}

Test(plot, what_a_short_trace_misses_comes_after_it)
{
    const char *arguments = darshan("", "partial_data_dxt");
    assert_numbers(arguments, TOTALS, "1000000|0");
    assert_numbers(
        arguments,
        "SELECT max(CASE WHEN " AT("estimated_bytes") " < " AT("read_bytes") " THEN " AT(
            "start_s") " END) <= min(CASE WHEN " AT("estimated_bytes") " THEN " AT("start_s") " END"
                                                                                              ") "
                                                                                              "FROM"
                                                                                              " cel"
                                                                                              "ls",
        "1");
}

Test(plot, bytes_with_no_times_get_no_clock)
{
    assert_numbers(corpus("strace/tour-plain.strace"),
                   "SELECT count(*), " AT("start_s") ", " AT("estimated_bytes") " = " AT(
                       "read_bytes") " + " AT("written_bytes") " FROM cells",
                   "1|NULL|1");
}

Test(plot, cost_agrees_with_the_logs_own)
{
    /* 84% of the run in MPI-IO, where POSIX alone says 42%. */
    assert_numbers(darshan("--cost", "imbalanced-io"),
                   "SELECT round(100 * (1 - " AT("other_s") " / 1479.0)) FROM cells WHERE " AT(
                       "process") " = 'slowest' AND " AT("layer") " IN ('MPI-IO', 'POSIX')",
                   "84.0\n42.0");
    run_ok("iolog-import --quiet %s", darshan("", "imbalanced-io"));
    assert_numbers(
        "--cost",
        "SELECT round(" AT("read_s") " + " AT("write_s") " + " AT("meta_s") ") FROM cells LIMIT 1",
        query("SELECT round(io_s) FROM logs"));
}

Test(plot, messages_go_round_a_ring)
{
    assert_numbers("--messages testdata/traces/otf-ring",
                   "SELECT " SUM("messages") ", " SUM("bytes") ", min(" AT("receiver") " = (" AT(
                       "sender") " + 1) % 12) FROM cells",
                   "120|122880|1");
}

Test(plot, the_large_logs_conserve_their_bytes)
{
    run_ok("iolog-import --quiet %s %s", corpus("../bench/many-files.darshan"),
           corpus("../bench/long-trace.darshan"));
    assert_numbers("--job 7001 --heatmap", TOTALS, "1016511317|1529672441");
    assert_numbers("--job 7002 --by rank", TOTALS, "3229492224|7529459200");
    assert_numbers("--job 7002",
                   "SELECT round(" SUM("reads") "), round(" SUM("writes") ") FROM cells",
                   "600000.0|1400000.0");
}

Test(plot, a_png_in_memory_or_the_reason_for_none)
{
    run_ok("iolog-import --quiet " HEAT3D);
    struct store store;
    struct selection selection;
    struct plot_job job;
    struct figure_png png;
    struct store_filters filters = {.since = NAN, .until = NAN, .layer = PARSE_LAYERS};
    cr_assert(store_open(&store, scratch("iolog.db"), STORE_READ, NULL) &&
              select_jobs(&selection, &store, &filters) &&
              select_one_job(&selection) == JOB_NAMED && plot_job_open(&job, &selection));
    cr_assert(figure_png(&job, &(struct figure_request){.kind = FIGURE_HEATMAP}, &png));
    cr_assert_arr_eq(png.data + png.size - 8, "IEND", 4);
    free(png.data);
    cr_assert_not(figure_png(&job, &(struct figure_request){.kind = FIGURE_MESSAGES}, &png));
    assert_holds(png.reason, "no MPI messages");
    struct figure_request idle = {.has_from = true, .has_to = true, .from_s = 18, .to_s = 22};
    cr_assert_not(figure_png(&job, &idle, &png));
    assert_holds(png.reason, "no bytes");
    plot_job_close(&job);
    selection_free(&selection);
    store_close(&store);
}
