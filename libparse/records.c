/* The names and defaults that belong to the record types. */
#include "libparse/parse.h"

#include <math.h>

const char *const parse_layer_names[PARSE_LAYERS] = {
    "POSIX", "STDIO", "DFS", "DAOS", "MPI-IO", "HDF5", "PnetCDF",
};

const char *const parse_op_names[PARSE_OPS] = {
    "read", "write", "open", "close", "seek", "sync", "stat", "dup", "rename", "unlink", "other",
};

const char *const parse_metric_names[PARSE_METRICS] = {
    "cpu_s",        "cpu_load",        "rss_bytes",     "vm_bytes",         "page_faults",
    "read_bytes",   "written_bytes",   "gpu_load",      "gpu_mem_bytes",    "power_w",
    "fs_reads",     "fs_read_bytes",   "fs_writes",     "fs_written_bytes", "net_in_packets",
    "net_in_bytes", "net_out_packets", "net_out_bytes",
};

const int64_t parse_size_bounds[PARSE_SIZE_BINS] = {
    100, 1 << 10, 10 << 10, 100 << 10, 1 << 20, 4 << 20, 10 << 20, 100 << 20, 1 << 30, INT64_MAX,
};

#define UNKNOWN_TRANSFER                                                                           \
    {                                                                                              \
        .calls = PARSE_NONE, .bytes = PARSE_NONE, .busy_s = NAN, .first_s = NAN, .last_s = NAN,    \
        .extent = PARSE_NONE, .sequential = PARSE_NONE, .consecutive = PARSE_NONE,                 \
        .collective = PARSE_NONE                                                                   \
    }

void parse_totals_clear(struct parse_totals *totals)
{
    static const struct parse_totals unknown = {
        .transfer = {UNKNOWN_TRANSFER, UNKNOWN_TRANSFER},
        .opens = PARSE_NONE,
        .stats = PARSE_NONE,
        .seeks = PARSE_NONE,
        .syncs = PARSE_NONE,
        .meta_s = NAN,
        .sync_s = NAN,
        .misaligned = PARSE_NONE,
        .alignment = PARSE_NONE,
        .slowest = {PARSE_NONE, PARSE_NONE, NAN},
        .fastest = {PARSE_NONE, PARSE_NONE, NAN},
    };
    *totals = unknown;
}
