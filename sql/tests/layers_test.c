#include "sql/import/files.h"

#include <criterion/criterion.h>

#define BYTES (STORE_COUNTS_READS | STORE_COUNTS_WRITES)

static struct parse_totals wrote(enum parse_layer layer, int64_t bytes, double seconds)
{
    struct parse_totals totals;
    parse_totals_clear(&totals);
    totals.layer = layer;
    totals.transfer[PARSE_WRITE].calls = bytes > 0;
    totals.transfer[PARSE_WRITE].bytes = bytes;
    totals.transfer[PARSE_WRITE].busy_s = seconds;
    return totals;
}

Test(layers, bytes_come_from_the_lowest_and_time_from_the_highest)
{
    struct parse_totals file[] = {wrote(PARSE_POSIX, 400, 1), wrote(PARSE_STDIO, 5, 1),
                                  wrote(PARSE_MPIIO, 100, 3), wrote(PARSE_HDF5, 90, 4)};
    unsigned counts[PARSE_LAYERS];
    weigh_layers(file, 4, 0, counts);
    cr_expect_eq(counts[PARSE_POSIX], BYTES | STORE_COUNTS_OPENS);
    cr_expect_eq(counts[PARSE_STDIO], BYTES | STORE_COUNTS_OPENS);
    cr_expect_eq(counts[PARSE_MPIIO], 0);
    cr_expect_eq(counts[PARSE_HDF5], STORE_COUNTS_TIME);
}

Test(layers, a_short_layer_gives_way_to_a_larger_figure)
{
    struct parse_totals file[] = {wrote(PARSE_POSIX, 10, 1), wrote(PARSE_MPIIO, 100, 3)};
    unsigned counts[PARSE_LAYERS];
    weigh_layers(file, 2, 0, counts);
    cr_expect(counts[PARSE_POSIX] & STORE_COUNTS_WRITES);
    weigh_layers(file, 2, 1U << PARSE_POSIX, counts);
    cr_expect(counts[PARSE_MPIIO] & STORE_COUNTS_WRITES);
    cr_expect_not(counts[PARSE_POSIX] & STORE_COUNTS_WRITES);
}

Test(layers, a_layer_that_only_opened_the_file_hides_nothing)
{
    struct parse_totals file[] = {wrote(PARSE_POSIX, 0, 0), wrote(PARSE_MPIIO, 100, 3),
                                  wrote(PARSE_HDF5, 0, 0.1), wrote(PARSE_PNETCDF, 0, NAN)};
    unsigned counts[PARSE_LAYERS];
    weigh_layers(file, 4, 0, counts);
    cr_expect_eq(counts[PARSE_MPIIO], BYTES | STORE_COUNTS_TIME | STORE_COUNTS_OPENS);
}

Test(layers, estimated_sizes_add_up_to_the_bytes)
{
    struct parse_totals totals = wrote(PARSE_POSIX, 3 * 64 + 2 * 4096, 1);
    totals.transfer[PARSE_WRITE].size_calls[0] = totals.common_calls[0] = 3;
    totals.transfer[PARSE_WRITE].size_calls[2] = totals.common_calls[1] = 2;
    totals.common_size[0] = 64;
    totals.common_size[1] = 4096;
    uint8_t packed[PACKED_SIZES_BYTES];
    struct store_sizes sizes = {.estimated = false};
    store_add_sizes(&sizes, packed, pack_sizes(&totals, packed), BYTES);
    cr_expect_eq(sizes.calls[PARSE_WRITE][2], 2);
    cr_expect_eq(sizes.bytes[PARSE_WRITE][0], 192);
    cr_expect_eq(sizes.bytes[PARSE_WRITE][2], 8192);
}
