/* Expected values are from the samples' SOURCES.md and darshan-parser's output. */
#include "libparse/darshan/job.h"
#include "libparse/darshan/tests/samples.h"

Test(darshan, reads_a_whole_mpi_run)
{
    struct parsed *log = parse_one(HEAT3D, NULL);
    cr_assert_str_eq(log->begin.format, "darshan");
    cr_assert_str_eq(log->run.user, "alice");
    cr_assert(log->run.job_id == 4103 && !log->run.job_id_is_pid && log->run.complete_copy);
    cr_assert(log->run.processes == 4 && log->process_count == 4);
    cr_assert_eq(layer_bytes(log, PARSE_POSIX, PARSE_READ) / MIB, 460);
    cr_assert_eq(layer_bytes(log, PARSE_POSIX, PARSE_WRITE) / MIB, 320);
    int64_t traced = 0;
    for (size_t i = 0; i < log->event_count; i++)
        if (log->event[i].layer == PARSE_POSIX && log->event[i].op == PARSE_WRITE)
            traced += log->event[i].bytes;
    cr_assert_eq(traced, layer_bytes(log, PARSE_POSIX, PARSE_WRITE));
    for (size_t i = 0; i < log->process_count; i++)
        cr_assert(log->process[i].host && log->process[i].pid == PARSE_NONE);
    cr_assert_eq(log->warning_count, 0);
}

Test(darshan, knows_a_family_of_processes_with_no_scheduler)
{
    uint64_t contents[3];
    for (int i = 0; i < 3; i++) {
        struct parsed *log = sample(text_of("user_demo_id13356-%d_*", 13356 + i));
        cr_assert(log->run.job_id_is_pid && log->run.exact_start);
        cr_assert(log->process_count == 1 && log->process[0].pid == 13356 + i);
        contents[i] = log->run.content;
    }
    cr_assert(contents[0] != contents[1] && contents[1] != contents[2]);
    cr_assert_eq(sample("user_demo_id13359-*")->event[0].thread, 140591883089600);
}

Test(darshan, marks_the_logs_of_killed_ranks)
{
    struct parsed *rank = sample("user_mpidemo_*-1.darshan"), *both = sample("merged-mmap.darshan");
    cr_assert(isnan(rank->run.elapsed_s) && isnan(rank->run.end_time) && !rank->run.merged);
    cr_assert(rank->run.processes == 1 && rank->process[0].rank == 1);
    cr_assert_eq(rank->run.short_totals, PARSE_ALL_LAYERS);
    cr_assert_eq(find_warning(rank, "killed-process")->severity, PARSE_INCOMPLETE);
    cr_assert(both->run.merged && both->run.processes == 2);
    cr_assert_null(find_warning(both, "partial-module"));
}

Test(darshan, gives_lustre_layouts_by_component)
{
    struct parsed *log = sample("synthetic-lustre-heatmap.darshan");
    const struct parse_stripes *stripes = log->stripes;
    cr_assert(stripes[0].count == 0 && stripes[0].extent_end == MIB);
    cr_assert(stripes[2].count == 4 && stripes[2].stripe_bytes == 2 * MIB);
    cr_assert(stripes[2].extent_start == 8 * MIB && stripes[2].extent_end == PARSE_NONE);
    cr_assert_eq(stripes[2].targets[3], 23);
    cr_assert(stripes[3].count == 12 && stripes[3].targets[0] == 100, "unused components");
    cr_assert_str_eq(first_row(log, ROW_LUSTRE)[LUSTRE_COMP_STRIPE_PATTERN].text, "mdt");
}

Test(darshan, matches_mounts_at_path_boundaries)
{
    struct parsed *log = sample("synthetic-layouts-3.10.darshan");
    cr_assert_str_eq(log->name[totals_in(log, PARSE_HDF5, "/scratch/a b")->name].mount, "/scratch");
    cr_assert_str_eq(log->name[totals_in(log, PARSE_HDF5, "/scratchy/c")->name].mount, "/");
    cr_assert_eq(first_row(log, ROW_H5F)[H5F_FLUSHES].integer, PARSE_NONE);
}

Test(darshan, takes_the_user_and_pid_from_the_file_name)
{
    static const struct {
        const char *name, *command, *user;
        int64_t pid;
    } cases[] = {
        {"a/j_doe_my_app_id7-99_1-2-3-4_1.darshan", "./bin/my_app -x", "j_doe", 99},
        {"j_doe_x_id1_2-3-4_id7_1-2-3-4_1.darshan.txt", "x_id1_2-3-4", "j_doe", PARSE_NONE},
        {"bob_app_id7_mmap-log-5-0.darshan", NULL, "bob", PARSE_NONE},
        {"j_doe_app_id7-99_1-2-3-4_1.darshan", "1234", "", 99},
        {"my_identity.darshan", "identity", "", PARSE_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct log_name name = read_log_name(cases[i].name, cases[i].command);
        cr_assert_str_eq(name.user, cases[i].user, "%s", cases[i].name);
        cr_assert_eq(name.pid, cases[i].pid, "%s", cases[i].name);
    }
}

Test(darshan, reads_every_public_log_whole)
{
    for (char **path = matching(corpus("darshan/*.darshan")); *path; path++) {
        struct parsed *log = parse_one(*path, NULL);
        cr_assert(log->run.complete_copy, "%s: %s", *path, log->warning[0].message);
    }
}

Test(darshan, marks_partial_modules)
{
    struct parsed *counters = public_sample("imbalanced-io.darshan");
    cr_assert_eq(counters->run.short_totals, 1U << PARSE_POSIX);
    cr_assert(strstr(find_warning(counters, "partial-module")->advice, "MAX_RECORDS"));
    struct parsed *trace = public_sample("partial_data_dxt.darshan");
    cr_assert_eq(trace->run.short_events, 1U << PARSE_POSIX | 1U << PARSE_MPIIO);
    cr_assert(!trace->run.short_totals && find_warning(trace, "partial-trace"));
    cr_assert_eq(trace->totals[0].process, 0, "the shared record of a lone rank");
}

Test(darshan, keeps_impossible_values_out_of_totals)
{
    struct parsed *log = public_sample("sample.darshan");
    cr_assert_eq(find_warning(log, "impossible-values")->severity, PARSE_DOUBT);
    double least_stored = 0, least_total = 0;
    for (size_t i = 0; i < log->counters_count; i++)
        if (log->counters[i].module == ROW_STDIO)
            least_stored = fmin(least_stored, log->counters[i].values[STDIO_F_WRITE_TIME].real);
    for (size_t i = 0; i < log->totals_count; i++)
        least_total = fmin(least_total, log->totals[i].transfer[PARSE_WRITE].busy_s);
    cr_assert_float_eq(least_stored, -2662.746634, 1e-6);
    cr_assert_eq(least_total, 0);
    struct parsed *corrupt = public_sample("mpi-io-test-x86_64-3.2.0.darshan");
    cr_assert_eq(totals_in(corrupt, PARSE_POSIX, ".dat")->common_calls[0], 0);
    cr_assert_eq(
        first_row(public_sample("mpi-io-test-x86_64-3.1.3.darshan"), ROW_POSIX)[POSIX_DUPS].integer,
        PARSE_NONE);
}

Test(darshan, puts_every_layer_of_a_file_under_one_name)
{
    static const char *const logs[] = {"ior_hdf5_example.darshan", "treddy_h5d_no_h5f.darshan"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        struct parsed *log = public_sample(logs[i]);
        cr_assert_gt(layer_bytes(log, PARSE_HDF5, PARSE_WRITE), 0);
        for (size_t t = 0; t < log->totals_count; t++)
            cr_assert_null(strchr(log->name[log->totals[t].name].text, ':'));
    }
    struct parsed *daos = public_sample("snyder_ior-DFS_*.darshan");
    cr_assert_eq(totals_in(daos, PARSE_DFS, "947445769040480705.6371")->name,
                 totals_in(daos, PARSE_DAOS, "947445769040480705.6371")->name);
}

Test(darshan, knows_a_converted_log_by_its_content)
{
    struct parsed *source = public_sample("shane_ior-HDF5_*.darshan");
    cr_assert_eq(public_sample("ior-HDF5-bzip2.darshan")->run.content, source->run.content);
    uint64_t seen[24];
    size_t count = 0;
    for (char **path = matching(corpus("darshan/snyder_python3_*.darshan")); *path; path++) {
        uint64_t content = parse_one(*path, NULL)->run.content;
        for (size_t i = 0; i < count; i++)
            cr_assert_neq(seen[i], content);
        cr_assert_lt(count, COUNT_OF(seen));
        seen[count++] = content;
    }
}
