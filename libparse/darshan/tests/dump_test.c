/* Dumps as people save them: cut, stopped early, edited, and from old releases. */
#include "libparse/darshan/tests/samples.h"

#define HEADER(version, modules)                                                                   \
    "# darshan log version: " version "\n# exe: ./app\n# uid: 5\n# jobid: 7\n# start_time: 100\n"  \
    "# end_time: 109\n# nprocs: 2\n# run time: 10\n" modules "# mount entry:\t/a b\tnfs\n"
#define LISTED(module, version) "# " module " module: 50 bytes (compressed), ver=" version "\n"
#define TITLE(module) "\n# " module " module data\n"

static char *dump_of(const char *pattern, size_t *size)
{
    return unpacked(matching(corpus(text_of("darshan/%s.txt.xz", pattern)))[0], size);
}

static struct parsed *parse_text(const char *text)
{
    return parse_all(write_text("dump", text), NULL);
}

static char *replaced(const char *text, const char *from, const char *to)
{
    char *result = keep(calloc(strlen(text) * (strlen(to) + 1) + 1, 1)), *end = result;
    for (const char *found; (found = strstr(text, from)); text = found + strlen(from))
        end = stpcpy(mempcpy(end, text, (size_t)(found - text)), to);
    stpcpy(end, text);
    return result;
}

Test(darshan_dump, reads_the_names_of_old_releases)
{
    struct parsed *dump = parse_text(
        HEADER("3.10", LISTED("HDF5", "1") LISTED("PNETCDF", "1")) TITLE("HDF5") //
        "HDF5\t0\t9\tHDF5_OPENS\t3\t/a b/f\t/a\tnfs\n"
        "HDF5\t0\t9\tHDF5_F_OPEN_TIMESTAMP\t1.500000\t/a b/f\t/a\tnfs\n"
        "HDF5\t0\t9\tHDF5_F_CLOSE_TIMESTAMP\t2.500000\t/a b/f\t/a\tnfs\n" TITLE("PNETCDF") //
        "PNETCDF\t1\t9\tPNETCDF_INDEP_OPENS\t2\t/a b/f\t/a\tnfs\n"
        "PNETCDF\t1\t9\tPNETCDF_COLL_OPENS\t4\t/a b/f\t/a\tnfs\n"
        "PNETCDF\t1\t9\tPNETCDF_F_OPEN_TIMESTAMP\t1.000000\t/a b/f\t/a\tnfs\n"
        "PNETCDF\t1\t9\tPNETCDF_F_CLOSE_TIMESTAMP\t2.000000\t/a b/f\t/a\tnfs\n");
    cr_assert(dump->run.complete_copy && !dump->warning_count && dump->run.elapsed_s == 10);
    cr_assert_eq(first_row(dump, ROW_H5F)[H5F_F_CLOSE_END_TIMESTAMP].real, 2.5);
    cr_assert_eq(totals_in(dump, PARSE_PNETCDF, "/a b/f")->opens, 6);
    cr_assert_str_eq(dump->name[0].mount, "/a b");
}

#define PNETCDF(counter, value)                                                                    \
    "PNETCDF_FILE\t-1\t9\tPNETCDF_FILE_" counter "\t" value "\t/f\t/\tx\n"
#define VARIABLE(counter, value)                                                                   \
    "PNETCDF_VAR\t-1\t8\tPNETCDF_VAR_" counter "\t" value "\t/f:a:b\t/\tx\n"

Test(darshan_dump, counts_pnetcdf_bytes_once_and_keeps_the_wait)
{
    struct parsed *dump = parse_text(
        HEADER("3.41", LISTED("PNETCDF_FILE", "3") LISTED("PNETCDF_VAR", "1")) //
        PNETCDF("BYTES_READ", "100") PNETCDF("BYTES_WRITTEN", "300") PNETCDF("F_WAIT_TIME", "8.0")
            VARIABLE("BYTES_WRITTEN", "300") VARIABLE("F_VARIANCE_RANK_BYTES", "0.0"));
    cr_assert_eq(layer_bytes(dump, PARSE_PNETCDF, PARSE_WRITE), 300);
    cr_assert(dump->totals_count == 2 && dump->totals[0].name == dump->totals[1].name);
    cr_assert_eq(dump->totals[0].transfer[PARSE_READ].busy_s, 2);
    cr_assert_eq(dump->totals[0].transfer[PARSE_WRITE].busy_s, 6);
}

Test(darshan_dump, joins_an_mpiio_file_to_its_dfs_file)
{
    struct parsed *dump =
        parse_text(HEADER("3.41", LISTED("MPI-IO", "3") LISTED("DFS", "1")) //
                   "MPI-IO\t0\t1\tMPIIO_F_VARIANCE_RANK_BYTES\t0.0\t/mnt/c/one/out\t/\tx\n"
                   "MPI-IO\t0\t2\tMPIIO_F_VARIANCE_RANK_BYTES\t0.0\t/mnt/c/two/out\t/\tx\n"
                   "DFS\t0\t3\tDFS_F_SLOWEST_RANK_TIME\t0.0\t/two/out\tp:c\tN/A\n"
                   "DFS\t0\t4\tDFS_F_SLOWEST_RANK_TIME\t0.0\t/out\tp:c\tN/A\n");
    cr_assert_str_eq(dump->name[dump->totals[2].name].text, "/mnt/c/two/out");
    cr_assert_str_eq(dump->name[dump->totals[3].name].text, "/out");
}

#define WROTE(module, P, id, bytes, first_s, last_s, place)                                        \
    module "\t-1\t" id "\t" P "_BYTES_WRITTEN\t" bytes "\t" place "\n" module "\t-1\t" id "\t" P   \
           "_F_WRITE_START_TIMESTAMP\t" first_s "\t" place "\n" module "\t-1\t" id "\t" P          \
           "_F_WRITE_END_TIMESTAMP\t" last_s "\t" place "\n"
#define MPIIO_WROTE(id, first_s, last_s, path)                                                     \
    WROTE("MPI-IO", "MPIIO", id, "800", first_s, last_s, path "\t/\tx")
#define DFS_WROTE(id, bytes, first_s, last_s)                                                      \
    WROTE("DFS", "DFS", id, bytes, first_s, last_s, "\tp:c\tN/A")

Test(darshan_dump, joins_an_mpiio_file_to_the_unnamed_object_with_its_bytes_and_times)
{
    struct parsed *dump = parse_text(
        HEADER("3.41", LISTED("MPI-IO", "3") LISTED("DFS", "1"))                             //
        MPIIO_WROTE("1", "1.0", "2.0", "/c/early") MPIIO_WROTE("2", "3.0", "4.0", "/c/late") //
        DFS_WROTE("3", "88", "1.1", "1.2") DFS_WROTE("4", "800", "5.0", "6.0")               //
        DFS_WROTE("5", "800", "1.1", "1.9") DFS_WROTE("6", "800", "3.1", "4.0"));
    const char *expected[] = {"/c/early", "/c/late", "3", "4", "/c/early", "/c/late"};
    cr_assert_eq(dump->totals_count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        cr_expect_str_eq(dump->name[dump->totals[i].name].text, expected[i]);
}

Test(darshan_dump, a_uid_in_the_name_is_no_user_name)
{
    const char *text = HEADER("3.41", LISTED("DFS", "1")) DFS_WROTE("3", "88", "1.1", "1.2");
    cr_expect_null(parse_all(write_text("5_app_id7-9_1-2-3-4_1.txt", text), NULL)->run.user);
    cr_expect_str_eq(parse_all(write_text("55_app_id7-9_1-2-3-4_1.txt", text), NULL)->run.user,
                     "55");
}

Test(darshan_dump, reads_columns_that_touch)
{
    struct parsed *dump = parse_text(
        HEADER("3.41", LISTED("DXT_POSIX", "2")) TITLE("DXT_POSIX") //
        "# DXT, file_id: 9, file_name: /two\nlines\n# DXT, rank: 1, hostname: n\n"
        "# DXT, write_count: 1, read_count: 0\n"
        " X_POSIX       1  write        01234567890123456              10      1.0000      1.5000"
        "   [3]   77\n");
    cr_assert(dump->event_count == 1 && !dump->warning_count);
    cr_assert(dump->event[0].offset == 1234567890123456 && dump->event[0].thread == 77);
    cr_assert_str_eq(dump->name[0].text, "/two\nlines");
}

Test(darshan_dump, survives_editors_and_terminals)
{
    size_t size;
    const char *text = dump_of("ior_hdf5_example.parser", &size);
    struct parsed *clean = parse_text(text);
    const char *const variants[] = {
        replaced(text, "\n", "\r\n"),         replaced(text, "\n", " \n\n"),
        replaced(text, "\t", "   "),          text_of("$ darshan-parser job.darshan\n%s", text),
        text_of("%.*s", (int)size - 1, text),
    };
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        struct parsed *dump = parse_text(variants[i]);
        cr_assert(dump->run.content == clean->run.content && !dump->warning_count, "%zu", i);
        cr_assert_eq(dump->name_count, clean->name_count);
        for (size_t name = 0; name < clean->name_count; name++)
            cr_assert_str_eq(dump->name[name].text, clean->name[name].text);
    }
    struct parsed *odd = parse_text(replaced(text, "/test123.h5\t", "/a\tb\nc.h5\t"));
    cr_assert(odd->run.content == clean->run.content && !odd->warning_count);
    cr_assert(totals_in(odd, PARSE_POSIX, "/a\tb\nc.h5"));
}

Test(darshan_dump, says_what_to_run_for_one_that_cannot_be_used)
{
    size_t size;
    struct parsed *totals = parse_text(dump_of("sample.derived", &size));
    cr_assert(totals->end.status == PARSE_UNSUPPORTED && strstr(totals->end.message, "--base"));
    struct parsed *stopped = parse_text(HEADER("3.41", LISTED("POSIX", "4")) TITLE("POSIX"));
    cr_assert(strstr(stopped->end.message, "--show-incomplete"));
    struct parsed *bare = parse_text("POSIX\t0\t9\tPOSIX_OPENS\t1\t/f\t/\tx\n");
    cr_assert(strstr(bare->end.message, "header"));
    const char *text = dump_of("skew-app.parser", &size);
    cr_assert(strstr(parse_text(text_of("%s%s", text, text))->end.message, "another dump"));
}

Test(darshan_dump, that_stops_at_a_module_is_incomplete)
{
    size_t size;
    char *text = dump_of("ior_hdf5_example.parser", &size);
    *strstr(text, "# STDIO module data") = '\0';
    struct parsed *dump = parse_text(text);
    cr_assert(dump->run.short_totals == 1U << PARSE_STDIO && !dump->run.complete_copy);
    cr_assert(strstr(find_warning(dump, "cut-dump")->advice, "--show-incomplete"));
}

/* Only a cut between two records of the last module cannot be seen. */
Test(darshan_dump, that_is_cut_is_incomplete)
{
    static const char *const dumps[] = {"mpi-io-test-x86_64-3.1.3.parser", "sample-dxt-simple.dxt",
                                        "carns_mpi-io-test-ppc32-2.2.0_*.parser"};
    for (size_t i = 0; i < COUNT_OF(dumps); i++) {
        size_t size;
        char *text = dump_of(dumps[i], &size);
        struct parsed *whole = parse_text(text);
        for (size_t cut = 0; cut < size - 100; cut += 1 + size / 400) {
            struct parsed *dump = parse_all(write_scratch("dump", text, cut), NULL);
            bool same =
                dump->event_count == whole->event_count && dump->run.content == whole->run.content;
            if (dump->end.status == PARSE_OK && !same && !find_warning(dump, "cut-dump"))
                cr_assert_fail("%s cut at %zu", dumps[i], cut);
        }
    }
}

Test(darshan_dump, with_any_change_keeps_to_the_contract)
{
    static const char *const dumps[] = {
        "synthetic-lustre-heatmap.parser", "synthetic-lustre-heatmap.dxt",
        "synthetic-layouts-3.10.parser", "carns_mpi-io-test-x86-2.0.0_*.parser"};
    uint64_t state = 4;
    for (size_t i = 0; i < COUNT_OF(dumps); i++) {
        size_t size;
        const char *text = dump_of(dumps[i], &size);
        char *changed = keep(malloc(size));
        for (int round = 0; round < 250; round++) {
            memcpy(changed, text, size);
            for (int change = 0; change < 30; change++)
                changed[next_random(&state) % size] = "\t\n -9#:.A"[next_random(&state) % 9];
            parse_all(write_scratch("dump", changed, size), NULL);
        }
    }
}

Test(darshan_dump, tells_padding_from_a_blank_in_a_name)
{
    const char *text = HEADER("3.41", LISTED("DXT_POSIX", "1")) TITLE("DXT_POSIX") //
        "# DXT, file_id: 9, file_name: /f\n# DXT, rank: 1, hostname: n\n"
        "# DXT, write_count: 0, read_count: 0\n";
    cr_assert_str_eq(parse_text(replaced(text, "\n", "  \n"))->name[0].text, "/f");
    cr_assert_str_eq(parse_text(replaced(text, "/f\n", "/f \n"))->name[0].text, "/f ");
}
