/* Expected values are from darshan-parser 2.3.1. */
#include "libparse/darshan/tests/samples.h"

#define MPI_IO_TEST "carns_mpi-io-test-ppc32-2.2.0_*.darshan.gz"

Test(darshan2, splits_a_record_into_layers)
{
    struct parsed *log = public_sample(MPI_IO_TEST);
    cr_assert_str_eq(log->begin.format, "darshan2");
    cr_assert_str_eq(log->run.user, "carns");
    cr_assert(log->run.job_id == 100 && log->run.elapsed_s == 4 && log->run.processes == 4);
    const struct parse_totals *posix = totals_in(log, PARSE_POSIX, "...mpi-io-test.dat");
    const struct parse_totals *mpiio = totals_in(log, PARSE_MPIIO, "...mpi-io-test.dat");
    cr_assert_str_eq(log->name[posix->name].fs_type, "pvfs2");
    cr_assert(posix->transfer[PARSE_READ].bytes == 64 * MIB && posix->opens == 16);
    cr_assert(mpiio->transfer[PARSE_READ].bytes == PARSE_NONE && mpiio->opens == 8);
    cr_assert_float_eq(posix->slowest.io_s, 1.571998, 1e-6);
    cr_assert_float_eq(posix->transfer[PARSE_READ].last_s, 3.093247, 1e-6);
    cr_assert_float_eq(mpiio->meta_s, 8.120883, 1e-6);
    cr_assert_eq(first_row(log, ROW_MPIIO)[MPIIO_MODE].integer, 9);
}

Test(darshan2, counts_timestamps_from_the_start_whatever_the_clock)
{
    for (char **path = matching(corpus("darshan/{*-2.[0-9].*,harms*}.darshan.*")); *path; path++) {
        struct parsed *log = parse_one(*path, NULL);
        for (size_t i = 0; i < log->totals_count; i++) {
            const struct parse_transfer_totals *written = &log->totals[i].transfer[PARSE_WRITE];
            if (written->first_s < 0 || written->last_s > log->run.elapsed_s + 2)
                cr_assert_fail("%s: %f to %f", *path, written->first_s, written->last_s);
        }
    }
    struct parsed *epoch = public_sample("carns_mpi-io-test-x86-2.0.0_*.darshan.gz");
    cr_assert_float_eq(epoch->totals[0].transfer[PARSE_WRITE].first_s, 0.888635, 1e-6);
}

Test(darshan2, reads_every_gzip_member)
{
    cr_assert_eq(public_sample("harms_partshared_*.darshan.gz")->process_count, 2048);
}

Test(darshan2, refuses_format_1_by_name)
{
    for (char **path = matching(corpus("darshan/{*-1.1.*,pcarns_cp*}.{gz,xz}")); *path; path++) {
        struct parsed *log = parse_all(*path, NULL);
        cr_assert(log->end.status == PARSE_UNSUPPORTED && strstr(log->end.message, "format 1."));
    }
}

Test(darshan2, keeps_the_records_before_a_cut)
{
    size_t size;
    char *data = unpacked(matching(corpus("darshan/harms_IOR_*.darshan.gz"))[0], &size);
    uint64_t state = 3;
    for (size_t cut = 0; cut < size; cut += 7) {
        struct parsed *log = parse_all(write_scratch("log", data, cut), NULL);
        bool between_records = cut >= 1024 && (cut - 1024) % 1328 == 0;
        if (!between_records && !reports_damage(log))
            cr_assert_fail("cut at %zu", cut);
        if (cut > 1024 + 1328 && !log->totals_count)
            cr_assert_fail("nothing kept of %zu bytes", cut);
    }
    for (int round = 0; round < 300 && size; round++) {
        char *changed = memcpy(keep(malloc(size)), data, size);
        for (int change = 0; change < 20; change++)
            changed[next_random(&state) % size] = (char)next_random(&state);
        parse_all(write_scratch("log", changed, size), NULL);
    }
}
