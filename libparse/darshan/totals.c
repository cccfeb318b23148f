/* Which counter feeds which total is a table for each kind of row. Several may feed one. */
#include "libparse/darshan/totals.h"

#include <math.h>
#include <stddef.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#define SHAPE_CELLS (H5D_ACCESS2_ACCESS - H5D_ACCESS1_ACCESS)

enum feeding {
    FEED_END,
    FEED_COUNT,
    FEED_SECONDS,
    FEED_START,     /* a timestamp */
    FEED_FINISH,    /* likewise; these and the counts identify a record */
    FEED_SIZE_BINS, /* ten cells */
    FEED_SIZES,     /* four common sizes, then their counts */
    FEED_SHAPES,    /* likewise, with more cells after each size */
    FEED_NOTHING,   /* a timestamp that only identifies the record */
};

struct feed {
    enum feeding how;
    uint16_t cell, offset;
};

/* clang-format off */
#define FEED(how, cell, field) {FEED_##how, cell, offsetof(struct parse_totals, field)}
#define COUNT(cell, field) FEED(COUNT, cell, field)
#define BOTH(how, read, write, field) \
    FEED(how, read, transfer[PARSE_READ].field), FEED(how, write, transfer[PARSE_WRITE].field)
#define CALLS(P, field) BOTH(COUNT, P##_READS, P##_WRITES, field)
#define OPENED(P) {FEED_NOTHING, P##_F_OPEN_START_TIMESTAMP, 0}
#define BINS(P, suffix) \
    BOTH(SIZE_BINS, P##_SIZE_READ##suffix, P##_SIZE_WRITE##suffix, size_calls)
#define COMMON(how, P) FEED(how, P##_ACCESS1_ACCESS, common_size)
#define EXTENTS(P) BOTH(COUNT, P##_MAX_BYTE_READ, P##_MAX_BYTE_WRITTEN, extent)
#define SHARE(P, WHO, rank, bytes, io_s) \
    COUNT(P##_##WHO##_RANK, rank), COUNT(P##_##WHO##_RANK_BYTES, bytes), \
    FEED(SECONDS, P##_F_##WHO##_RANK_TIME, io_s)
#define TRANSFERS(P) \
    BOTH(COUNT, P##_BYTES_READ, P##_BYTES_WRITTEN, bytes), \
    BOTH(SECONDS, P##_F_READ_TIME, P##_F_WRITE_TIME, busy_s), \
    BOTH(START, P##_F_READ_START_TIMESTAMP, P##_F_WRITE_START_TIMESTAMP, first_s), \
    BOTH(FINISH, P##_F_READ_END_TIMESTAMP, P##_F_WRITE_END_TIMESTAMP, last_s), \
    FEED(SECONDS, P##_F_META_TIME, meta_s), OPENED(P), \
    SHARE(P, SLOWEST, slowest.rank, slowest.bytes, slowest.io_s), \
    SHARE(P, FASTEST, fastest.rank, fastest.bytes, fastest.io_s)
#define PLAN(kind, layer, ...) \
    [ROW_##kind] = {PARSE_##layer, (const struct feed[]){__VA_ARGS__, {FEED_END, 0, 0}}}

static const struct plan {
    enum parse_layer layer;
    const struct feed *feeds;
} plans[ROW_KINDS] = {
    /* Version 1 counts stream calls apart, but their bytes and times with the rest. */
    PLAN(POSIX, POSIX, TRANSFERS(POSIX), CALLS(POSIX, calls), EXTENTS(POSIX),
         BOTH(COUNT, POSIX_FREADS, POSIX_FWRITES, calls), CALLS(POSIX_SEQ, sequential),
         CALLS(POSIX_CONSEC, consecutive), BINS(POSIX, _0_100), COMMON(SIZES, POSIX),
         COUNT(POSIX_OPENS, opens), COUNT(POSIX_FOPENS, opens), COUNT(POSIX_STATS, stats),
         COUNT(POSIX_SEEKS, seeks), COUNT(POSIX_FSEEKS, seeks), COUNT(POSIX_FSYNCS, syncs),
         COUNT(POSIX_FDSYNCS, syncs), COUNT(POSIX_FILE_NOT_ALIGNED, misaligned),
         COUNT(POSIX_FILE_ALIGNMENT, alignment)),
    PLAN(STDIO, STDIO, TRANSFERS(STDIO), CALLS(STDIO, calls), EXTENTS(STDIO),
         COUNT(STDIO_OPENS, opens), COUNT(STDIO_SEEKS, seeks)),
    PLAN(MPIIO, MPIIO, TRANSFERS(MPIIO), CALLS(MPIIO_INDEP, calls), CALLS(MPIIO_COLL, calls),
         CALLS(MPIIO_SPLIT, calls), CALLS(MPIIO_NB, calls), CALLS(MPIIO_COLL, collective),
         CALLS(MPIIO_SPLIT, collective), BINS(MPIIO, _AGG_0_100), COMMON(SIZES, MPIIO),
         COUNT(MPIIO_INDEP_OPENS, opens), COUNT(MPIIO_COLL_OPENS, opens),
         COUNT(MPIIO_SYNCS, syncs)),
    /* Opening a dataset or a variable is not opening its file. */
    PLAN(H5F, HDF5, OPENED(H5F), COUNT(H5F_OPENS, opens), COUNT(H5F_FLUSHES, syncs),
         FEED(SECONDS, H5F_F_META_TIME, meta_s)),
    PLAN(H5D, HDF5, TRANSFERS(H5D), CALLS(H5D, calls), BINS(H5D, _AGG_0_100), COMMON(SHAPES, H5D)),
    PLAN(PNETCDF_FILE, PNETCDF, OPENED(PNETCDF_FILE), COUNT(PNETCDF_FILE_OPENS, opens),
         COUNT(PNETCDF_FILE_CREATES, opens), COUNT(PNETCDF_FILE_SYNCS, syncs),
         FEED(SECONDS, PNETCDF_FILE_F_META_TIME, meta_s)),
    PLAN(PNETCDF_VAR, PNETCDF, TRANSFERS(PNETCDF_VAR), CALLS(PNETCDF_VAR_INDEP, calls),
         CALLS(PNETCDF_VAR_COLL, calls), CALLS(PNETCDF_VAR_NB, calls),
         CALLS(PNETCDF_VAR_COLL, collective), BINS(PNETCDF_VAR, _AGG_0_100),
         COMMON(SHAPES, PNETCDF_VAR)),
    PLAN(DFS, DFS, TRANSFERS(DFS), CALLS(DFS, calls), BOTH(COUNT, DFS_READXS, DFS_WRITEXS, calls),
         BINS(DFS, _0_100), COMMON(SIZES, DFS), COUNT(DFS_OPENS, opens),
         COUNT(DFS_GLOBAL_OPENS, opens), COUNT(DFS_LOOKUPS, opens), COUNT(DFS_DUPS, opens),
         COUNT(DFS_STATS, stats), COUNT(DFS_GET_SIZES, stats)),
    PLAN(DAOS, DAOS, TRANSFERS(DAOS), CALLS(DAOS_ARRAY, calls),
         BOTH(COUNT, DAOS_OBJ_FETCHES, DAOS_OBJ_UPDATES, calls),
         BOTH(COUNT, DAOS_KV_GETS, DAOS_KV_PUTS, calls), BINS(DAOS, _0_100), COMMON(SIZES, DAOS),
         COUNT(DAOS_OBJ_OPENS, opens), COUNT(DAOS_ARRAY_OPENS, opens), COUNT(DAOS_KV_OPENS, opens),
         COUNT(DAOS_ARRAY_STATS, stats), COUNT(DAOS_ARRAY_GET_SIZES, stats)),
};
/* clang-format on */

/* These two return false for an impossible value, which they leave out. */
static bool add_count(int64_t *sum, int64_t count)
{
    int64_t result;
    if (count < 0)
        return count == PARSE_NONE;
    if (__builtin_add_overflow(*sum == PARSE_NONE ? 0 : *sum, count, &result))
        return false;
    *sum = result;
    return true;
}

static bool add_seconds(double *sum, double seconds)
{
    if (!(seconds >= 0 && seconds < LONGEST_S))
        return isnan(seconds);
    *sum = (isnan(*sum) ? 0 : *sum) + seconds;
    return true;
}

static void take_common(const union parse_cell *cells, size_t step, struct parse_totals *totals)
{
    for (size_t i = 0; i < PARSE_COMMON_SIZES; i++) {
        int64_t size = cells[i * step].integer;
        int64_t calls = cells[PARSE_COMMON_SIZES * step + i].integer;
        if (size >= 0 && calls > 0) {
            totals->common_size[i] = size;
            totals->common_calls[i] = calls;
        }
    }
}

static bool take(const struct feed *feed, const union parse_cell *cell, struct parse_totals *totals)
{
    void *field = (char *)totals + feed->offset;
    bool possible = true;
    switch (feed->how) {
    case FEED_COUNT:
        return add_count(field, cell->integer);
    case FEED_SECONDS:
        return add_seconds(field, cell->real);
    case FEED_START:
    case FEED_FINISH:
        return cell->real == 0 || add_seconds(field, cell->real);
    case FEED_SIZE_BINS:
        for (size_t bin = 0; bin < PARSE_SIZE_BINS; bin++)
            possible &= add_count((int64_t *)field + bin, cell[bin].integer);
        return possible;
    case FEED_SIZES:
    case FEED_SHAPES:
        take_common(cell, feed->how == FEED_SHAPES ? SHAPE_CELLS : 1, totals);
        return true;
    default:
        return true;
    }
}

/* Non-blocking PnetCDF calls do their work in the waits, which the file's record times. The log
 * does not say what they waited for, so the time goes to each direction by its bytes. The bytes
 * themselves count with the variables, if the log has any. */
static bool take_waits(const struct row *row, const struct job *job, struct parse_totals *totals)
{
    const union parse_cell *cells = row->cells, *bytes = cells + PNETCDF_FILE_BYTES_READ;
    double wait_s = NAN, moved = 0;
    bool possible = add_seconds(&wait_s, cells[PNETCDF_FILE_F_WAIT_TIME].real);
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        moved += fmax(0, (double)bytes[op].integer);
        if (!job->modules[MODULE_PNETCDF_VAR].bytes)
            possible &= add_count(&totals->transfer[op].bytes, bytes[op].integer);
    }
    if (moved == 0)
        add_seconds(&totals->meta_s, wait_s);
    for (int op = PARSE_READ; op <= PARSE_WRITE && wait_s > 0; op++) {
        struct parse_transfer_totals *transfer = &totals->transfer[op];
        if (bytes[op].integer <= 0)
            continue;
        transfer->busy_s = wait_s * ((double)bytes[op].integer / moved);
        possible &=
            add_seconds(&transfer->first_s, cells[PNETCDF_FILE_F_WAIT_START_TIMESTAMP].real);
        possible &= add_seconds(&transfer->last_s, cells[PNETCDF_FILE_F_WAIT_END_TIMESTAMP].real);
    }
    return possible;
}

bool totals_of(const struct row *row, const struct job *job, struct parse_totals *totals,
               struct impossible *impossible)
{
    const struct plan *plan = &plans[row->kind];
    if (!plan->feeds)
        return false;
    parse_totals_clear(totals);
    totals->layer = plan->layer;
    for (const struct feed *feed = plan->feeds; feed->how != FEED_END; feed++)
        if (!take(feed, &row->cells[feed->cell], totals))
            note_impossible(impossible, parse_module(row->kind)->counters[feed->cell].name);
    if (row->kind == ROW_PNETCDF_FILE && !take_waits(row, job, totals))
        note_impossible(impossible, "PNETCDF_FILE_F_WAIT_TIME");
    if (row->rank != SHARED_RANK || job->nprocs == 1 || !(totals->slowest.io_s > 0))
        totals->slowest = totals->fastest = (struct parse_rank_share){PARSE_NONE, PARSE_NONE, NAN};

    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        int64_t *extent = &totals->transfer[op].extent; /* so far the offset of the last byte */
        if (*extent != PARSE_NONE && *extent < INT64_MAX)
            *extent += *extent > 0 || totals->transfer[op].bytes > 0;
    }
    if (totals->alignment <= 0)
        totals->alignment = totals->misaligned = PARSE_NONE;
    if (row->kind == ROW_MPIIO && job->modules[MODULE_MPIIO].version == 1)
        totals->transfer[PARSE_WRITE].first_s = NAN; /* that version gets it wrong */
    if (memcmp(job->version, "3.20", 5) == 0) {
        memset(totals->common_size, 0, sizeof totals->common_size);
        memset(totals->common_calls, 0, sizeof totals->common_calls);
    }
    return true;
}

int64_t round_as_printed(double value, double scale)
{
    double product = value * scale;
    if (!(fabs(product) < 0x1p62))
        return PARSE_NONE;
    double rounded = rint(product);
    /* A tie may be the multiplication's own rounding; printf goes by the exact product. */
    if (fabs(product - rounded) == 0.5) {
        double error = fma(value, scale, -product);
        if (error != 0)
            rounded = product + copysign(0.5, error);
    }
    return (int64_t)rounded;
}

uint64_t totals_hash(const struct row *row)
{
    /* darshan-parser and darshan-convert drop these records. */
    if (row->kind == ROW_POSIX && row->cells[POSIX_FOPENS].integer > 0)
        return 0;
    int64_t figures[64];
    size_t count = 0;
    figures[count++] = row->kind;
    figures[count++] = (int64_t)row->id;
    figures[count++] = row->rank;
    for (const struct feed *feed = plans[row->kind].feeds; feed->how != FEED_END; feed++) {
        const union parse_cell *cell = &row->cells[feed->cell];
        if (row->kind == ROW_POSIX && feed->cell >= POSIX_FOPENS)
            continue;
        if (feed->how == FEED_COUNT)
            figures[count++] = cell->integer;
        else if (feed->how == FEED_FINISH || feed->how == FEED_NOTHING)
            figures[count++] = round_as_printed(cell->real, 1e6);
    }
    return XXH3_64bits(figures, count * sizeof *figures);
}
