/* What the numbers mean, on the logs that the design names. */
#include "cmd/tests/run.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

Test(rules, a_partial_layer_takes_the_larger_figure_and_time_is_what_was_waited)
{
    run_ok("iolog-import %s", corpus("darshan/imbalanced-io.darshan"));
    assert_query("SELECT written_bytes, incomplete FROM files WHERE path LIKE '%/312046190'",
                 "25098793816|1");
    assert_query("SELECT sum(written_bytes) FROM file_layers"
                 " WHERE path LIKE '%/312046190' AND layer = 'POSIX'",
                 "78480");
    /* By darshan-parser --perf: MPI-IO's shared files, and rank 0's own in POSIX and STDIO. */
    assert_query("SELECT abs(io_s - (1243.618 + 33.762 + 113.607)) < 0.2, incomplete FROM jobs",
                 "1|1");
}

Test(rules, bytes_count_once_through_every_layer)
{
    run_ok("iolog-import %s %s*.darshan", corpus("darshan/ior_hdf5_example.darshan"),
           corpus("darshan/snyder_ior-DFS_"));
    assert_query("SELECT read_bytes, written_bytes FROM files WHERE path LIKE '%test123.h5'",
                 "4202504|4195800");
    assert_query("SELECT written_bytes FROM jobs WHERE job_id = 4681120", "16777304");
}

Test(rules, impossible_values_stay_raw_and_out_of_totals)
{
    run_ok("iolog-import %s", corpus("darshan/sample.darshan"));
    assert_query("SELECT round(min(STDIO_F_WRITE_TIME)) FROM darshan_stdio", "-2663.0");
    assert_query("SELECT count(*) FROM files WHERE min(read_s, write_s, meta_s) < 0", "0");
    assert_query("SELECT DISTINCT POSIX_FILENOS FROM darshan_posix", "NULL");
}

Test(rules, a_dask_run_is_one_job_with_its_software_apart)
{
    run_ok("iolog-import %s", corpus("dask/whole"));
    assert_query("SELECT job_id, program, logs, processes FROM jobs", "9101|dask_job.py|10|10");
    assert_query("SELECT sum(read_bytes), sum(written_bytes) FROM files"
                 " WHERE kind = 'data' AND path LIKE '%/part-%'",
                 "192000000|96000000");
    assert_query("SELECT count(*), sum(read_bytes) FROM files"
                 " WHERE kind = 'software' AND path LIKE '/scratch/envs/%'",
                 "1647|287923124");
    assert_query("SELECT count(*) FROM files WHERE kind = 'data' AND path LIKE '/scratch/envs/%'",
                 "0");
    assert_query("SELECT io_s <= elapsed_s AND io_s >= (SELECT max(io_s) FROM logs) FROM jobs",
                 "1");
}

Test(rules, logs_in_turn_add_their_waiting_and_logs_at_once_do_not)
{
    run_ok("iolog-import %s/*.darshan", corpus("slurm/recorded/22.05/job-4104-pipeline"));
    run_ok("iolog-import %s/*.darshan", corpus("slurm/recorded/22.05/job-4123-het"));
    assert_query("SELECT job_id, abs(j.io_s - sum(l.io_s)) < 1e-9, j.io_s = max(l.io_s)"
                 " FROM jobs j JOIN logs l USING (job, job_id) GROUP BY job ORDER BY 1",
                 "4104|1|0\n4123|0|1");
}

Test(rules, killed_ranks_and_their_merged_log_are_one_run)
{
    const char *figures =
        "SELECT processes, read_bytes, written_bytes, elapsed_s, incomplete FROM jobs";
    char *ranks = corpus("darshan/user_mpidemo_*"), *merged = corpus("darshan/merged-mmap.darshan");
    run_ok("iolog-import --db $T/ranks.db %s.darshan; iolog-import --db $T/merged.db %s", ranks,
           merged);
    run_ok("iolog-import --db $T/one.db %s-0.darshan %s; iolog-import %s %s.darshan", ranks, merged,
           merged, ranks);
    char *expected = query_in("ranks.db", figures);
    cr_assert(strncmp(expected, "2|", 2) == 0 && strstr(expected, "|NULL|1"), "%s", expected);
    cr_assert_str_eq(query(figures), expected);
    cr_assert_str_eq(query_in("merged.db", figures), expected);
    cr_assert_str_eq(query_in("one.db", figures), expected);
    assert_query("SELECT count(*) FROM logs", "2");
}

Test(rules, a_converted_copy_adds_nothing)
{
    run_ok("iolog-import %s*.darshan %s", corpus("darshan/shane_ior-HDF5_"),
           corpus("darshan/ior-HDF5-bzip2.darshan"));
    assert_query("SELECT logs, read_bytes FROM jobs", "1|4202504");
}

/* Sums of times are compared to the precision that the dumps print. */
static char *figures_of(const char *store)
{
    return query_in(store,
                    "SELECT job_id, logs, processes, files, read_bytes, written_bytes, incomplete,"
                    "       CAST(start_time AS INTEGER) FROM jobs;"
                    "SELECT path, kind, read_bytes, written_bytes, reads, writes, opens, processes"
                    " FROM files ORDER BY 1;"
                    "SELECT rank, host, read_bytes, written_bytes FROM processes ORDER BY 1, 2;"
                    "SELECT layer, op, path, rank, host, count(*), sum(bytes), sum(file_offset)"
                    " FROM events GROUP BY 1, 2, 3, 4");
}

Test(rules, dumps_give_the_views_of_their_log_and_give_way_to_it, .timeout = 600)
{
    glob_t logs;
    cr_assert_eq(glob(corpus("darshan/*.darshan"), 0, NULL, &logs), 0);
    for (size_t i = 0; i < logs.gl_pathc; i++) {
        char *log = logs.gl_pathv[i],
             *stem = text_of("%.*s", (int)(strlen(log) - strlen(".darshan")), log);
        /* The tool's faults change the figures of the first two, and a DFS name with no record
         * of its own is in no dump. */
        if (strstr(log, "synthetic-") || strstr(log, "merged-mmap") || strstr(log, "ior-DFS"))
            continue;
        run_ok("rm -f $T/*.db; D=$(ls %s.parser.txt.xz %s.dxt.txt.xz 2>/dev/null);"
               "iolog-import -q %s && iolog-import -q --db $T/text.db $D &&"
               "cp $T/text.db $T/both.db && iolog-import -q --db $T/both.db %s",
               stem, stem, log, log);
        char *expected = figures_of("iolog.db");
        assert_same(figures_of("text.db"), expected, log);
        assert_same(figures_of("both.db"), expected, log);
        cr_expect_str_eq(query_in("both.db", "SELECT format FROM logs"), "darshan", "%s", log);
    }
    globfree(&logs);
}

Test(rules, processes_add_up_to_their_job_in_every_sample)
{
    run("iolog-import -q %s/*.darshan* %s %s %s %s", corpus("darshan"), corpus("otf"),
        corpus("strace"), corpus("systemtap"), corpus("patterns"));
    assert_query("SELECT count(*) > 100 FROM jobs", "1");
    assert_query(
        "SELECT job_id FROM jobs j JOIN (SELECT job, sum(read_bytes) r, sum(written_bytes) w"
        " FROM processes GROUP BY job) p USING (job)"
        " WHERE r != j.read_bytes OR w != j.written_bytes OR io_s > elapsed_s",
        "");
}

Test(rules, traces_whose_names_differ_in_digits_are_one_job)
{
    run_ok("iolog-import %s %s %s", corpus("systemtap/constructed-per-node"),
           corpus("strace/mpi-per-rank"), corpus("strace/python-pool.strace"));
    assert_query("SELECT logs FROM jobs ORDER BY 1", "1\n2\n4");
    assert_query("SELECT written_bytes FROM files WHERE path LIKE '%shared.dat'",
                 "1588864\n1588864");
}

Test(rules, traces_whose_clocks_show_different_runs_stay_apart)
{
    const char *line = "%d.000000 write(3</d/out>, \"\"..., 100) = 100 <0.001000>\n";
    write_text("run1.strace", text_of(line, 1700000000));
    write_text("run2.strace", text_of(line, 1700003600));
    run_ok("iolog-import $T/run?.strace");
    assert_query("SELECT logs, written_bytes FROM jobs", "1|100\n1|100");
    run_ok("iolog-import --as-job 7 $T/run?.strace");
    assert_query("SELECT job_id, logs, written_bytes, round(elapsed_s) FROM jobs",
                 "7|2|200|3600.0");
}

Test(rules, a_trace_that_grew_replaces_its_shorter_self)
{
    const char *line = "1700000000.%06d write(3</d/out>, \"\"..., 100) = 100 <0.000001>\n";
    char *trace = "";
    for (int i = 0; i < 60; i++) {
        trace = text_of("%s%s", trace, text_of(line, i * 10));
        if (i == 39 || i == 59)
            run_ok("iolog-import %s", write_text("app.strace", trace));
    }
    assert_query("SELECT logs, written_bytes FROM jobs", "1|6000");
}

Test(rules, a_job_with_more_files_than_fit_in_memory_still_counts_each_once)
{
    run_ok("for node in 0 1; do awk -v from=$((node * 30000)) 'BEGIN { for (i = from; i < from + "
           "40000; i++)"
           " printf \"f%%d;vfs.write;%%d;1;0;10;10;10;7\\n\", i, i + 1 }' > $T/node$node.log; done;"
           "iolog-import $T/node?.log");
    assert_query("SELECT logs, files, written_bytes FROM jobs", "2|70000|800000");
    assert_query("SELECT processes, count(*), sum(writes) FROM files GROUP BY 1",
                 "1|60000|60000\n2|10000|20000");
}

Test(rules, what_a_trace_did_not_watch_is_unknown_or_taken_from_above)
{
    run("iolog-import testdata/traces/constructed-remote-prefix.log");
    assert_query("SELECT read_bytes > 0, written_bytes FROM jobs", "1|NULL");
    run_ok("iolog-import --db $T/otf.db %s", corpus("otf/ckpt"));
    cr_expect_str_eq(
        query_in("otf.db",
                 "SELECT written_bytes, incomplete FROM files WHERE path LIKE '%/shared.dat'"),
        "1588864|0");
}

Test(rules, a_time_of_day_or_a_reused_path_also_shows_different_runs)
{
    const char *call = "write(3</d/out>, \"\"..., 100) = 100\n";
    write_text("a1.strace", text_of("10:00:00.100000 %s", call));
    write_text("a2.strace", text_of("10:00:00.200000 %s", call));
    write_text("a3.strace", text_of("15:00:00.000000 %s", call));
    run_ok("iolog-import $T/a?.strace");
    assert_query("SELECT logs, start_time FROM jobs ORDER BY 1", "1|NULL\n2|NULL");
    for (int pid = 100; pid < 102; pid++)
        run_ok("iolog-import --db $T/again.db %s",
               write_text("b.strace", text_of("%d %s%d %s", pid, call, pid, call)));
    cr_expect_str_eq(query_in("again.db", "SELECT logs, written_bytes FROM jobs"), "1|200\n1|200");
    cr_expect_str_eq(
        query_in("again.db", "SELECT count(*) FROM warnings WHERE code = 'unclear-job'"), "0");
}
