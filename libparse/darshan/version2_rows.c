#include "libparse/darshan/version2.h"

#include <inttypes.h>
#include <stdio.h>

#define LATEST_S 1e12

/* The cells from `first` to `last` of the old record are those from `cell` on in a new one. */
struct mapping {
    enum row_kind kind;
    uint16_t first, last, cell;
};

static const struct mapping mappings[] = {
    {ROW_POSIX, CP_POSIX_OPENS, CP_POSIX_OPENS, POSIX_OPENS},
    {ROW_POSIX, CP_POSIX_READS, CP_POSIX_WRITES, POSIX_READS},
    {ROW_POSIX, CP_POSIX_SEEKS, CP_POSIX_MMAPS, POSIX_SEEKS},
    {ROW_POSIX, CP_POSIX_FSYNCS, CP_POSIX_FDSYNCS, POSIX_FSYNCS},
    {ROW_POSIX, CP_BYTES_READ, CP_SIZE_WRITE_1G_PLUS, POSIX_BYTES_READ},
    {ROW_POSIX, CP_STRIDE1_STRIDE, CP_ACCESS4_COUNT, POSIX_STRIDE1_STRIDE},
    {ROW_POSIX, CP_F_POSIX_READ_TIME, CP_F_POSIX_META_TIME, POSIX_F_READ_TIME},
    {ROW_POSIX, CP_F_MAX_READ_TIME, CP_F_MAX_WRITE_TIME, POSIX_F_MAX_READ_TIME},
    {ROW_MPIIO, CP_INDEP_OPENS, CP_SYNCS, MPIIO_INDEP_OPENS},
    {ROW_MPIIO, CP_HINTS, CP_MODE, MPIIO_HINTS},
    {ROW_MPIIO, CP_SIZE_READ_AGG_0_100, CP_SIZE_WRITE_AGG_1G_PLUS, MPIIO_SIZE_READ_AGG_0_100},
    {ROW_MPIIO, CP_F_MPI_READ_TIME, CP_F_MPI_WRITE_TIME, MPIIO_F_READ_TIME},
    {ROW_MPIIO, CP_F_MPI_META_TIME, CP_F_MPI_META_TIME, MPIIO_F_META_TIME},
    {ROW_STDIO, CP_POSIX_FOPENS, CP_POSIX_FOPENS, STDIO_OPENS},
    {ROW_STDIO, CP_POSIX_FREADS, CP_POSIX_FWRITES, STDIO_READS},
    {ROW_STDIO, CP_POSIX_FSEEKS, CP_POSIX_FSEEKS, STDIO_SEEKS},
    {ROW_H5F, CP_HDF5_OPENS, CP_HDF5_OPENS, H5F_OPENS},
};

static bool written_before(const struct job *job, const char *version)
{
    return strcmp(job->first_version[0] ? job->first_version : job->version, version) < 0;
}

bool old_clock_floats(const struct job *job)
{
    return written_before(job, "2.03");
}

void old_clock_note(struct old_clock *clock, const struct row *row)
{
    for (size_t i = CP_F_OPEN_TIMESTAMP; i <= CP_F_WRITE_END_TIMESTAMP; i++) {
        double time_s = row->cells[i].real;
        if (!(time_s > 0 && time_s < LATEST_S))
            continue;
        clock->first_s = clock->first_s > 0 ? fmin(clock->first_s, time_s) : time_s;
        clock->last_s = fmax(clock->last_s, time_s);
    }
}

/* What the clock read at the start. MPI_Wtime counts from MPI_Init or from the epoch, which the
 * job's own times give away, or from some other moment. */
static double clock_origin(const struct old_clock *clock, const struct job *job, bool *guessed)
{
    const double slack_s = 2;
    *guessed = false;
    if (clock->last_s <= job->run_s + slack_s)
        return 0;
    if (clock->first_s > (double)job->start && clock->last_s <= (double)job->end + slack_s)
        return (double)job->start;
    *guessed = true;
    return clock->first_s - 1e-6; /* a timestamp of 0 would mean never */
}

static bool any_calls(const struct row *row, size_t first, size_t last)
{
    for (size_t i = first; i <= last; i++)
        if (row->cells[i].integer > 0)
            return true;
    return false;
}

static void map_row(const struct row *old, enum row_kind kind, struct row *row)
{
    row_clear(row, kind);
    row->id = old->id;
    row->rank = old->rank;
    for (const struct mapping *map = mappings; map < mappings + COUNT_OF(mappings); map++)
        if (map->kind == kind)
            memcpy(&row->cells[map->cell], &old->cells[map->first],
                   (size_t)(map->last - map->first + 1) * sizeof *row->cells);
}

/* POSIX and MPI-IO rows end alike. `end` is the cell of the fastest rank, where that begins. */
static void map_ending(const struct row *old, double origin_s, bool with_ranks,
                       union parse_cell *end)
{
    static const uint16_t stamps[] = {POSIX_F_OPEN_START_TIMESTAMP,  POSIX_F_READ_START_TIMESTAMP,
                                      POSIX_F_WRITE_START_TIMESTAMP, POSIX_F_CLOSE_END_TIMESTAMP,
                                      POSIX_F_READ_END_TIMESTAMP,    POSIX_F_WRITE_END_TIMESTAMP};
    for (size_t i = 0; i < COUNT_OF(stamps); i++) {
        double time_s = old->cells[CP_F_OPEN_TIMESTAMP + i].real;
        /* In whole microseconds, so that a log and its dump agree. */
        if (origin_s > 0 && time_s > 0 && time_s < LATEST_S)
            time_s =
                (double)(round_as_printed(time_s, 1e6) - round_as_printed(origin_s, 1e6)) / 1e6;
        end[stamps[i] - POSIX_FASTEST_RANK].real = time_s;
    }
    for (size_t i = 0; with_ranks && i < 4; i++) {
        end[i] = old->cells[CP_FASTEST_RANK + i];
        end[POSIX_F_FASTEST_RANK_TIME - POSIX_FASTEST_RANK + i] =
            old->cells[CP_F_FASTEST_RANK_TIME + i];
    }
}

/* Files whose names end alike are told apart by their ids. */
static bool add_name(struct names *names, uint64_t id, struct span suffix)
{
    if (names_has(names, id))
        return true;
    if (!id)
        return names_add(names, id, span_of("...(files past the 1024th)"));
    char text[SUFFIX_BYTES + 32];
    int size = span_size(suffix) < SUFFIX_BYTES ? (int)span_size(suffix) : SUFFIX_BYTES;
    size = snprintf(text, sizeof text, "...%.*s", size, suffix.at);
    if (names_find(names, span_of(text)) >= 0)
        snprintf(text + size, sizeof text - (size_t)size, " (%" PRIu64 ")", id);
    return names_add(names, id, span_of(text));
}

static void send_upper_rows(struct log *log, const struct row *old)
{
    struct row row;
    if (any_calls(old, CP_POSIX_FREADS, CP_POSIX_FSEEKS)) {
        map_row(old, ROW_STDIO, &row);
        log_row(log, &row, NULL, NULL);
    }
    if (any_calls(old, CP_HDF5_OPENS, CP_HDF5_OPENS)) {
        map_row(old, ROW_H5F, &row);
        log_row(log, &row, NULL, NULL);
    }
    if (any_calls(old, CP_INDEP_NC_OPENS, CP_COLL_NC_OPENS)) {
        map_row(old, ROW_PNETCDF_FILE, &row);
        if (!__builtin_add_overflow(old->cells[CP_INDEP_NC_OPENS].integer,
                                    old->cells[CP_COLL_NC_OPENS].integer,
                                    &row.cells[PNETCDF_FILE_OPENS].integer))
            log_row(log, &row, NULL, NULL);
    }
}

bool send_old_row(struct log *log, const struct old_clock *clock, struct row *old,
                  struct span suffix, const struct parse_name *place)
{
    if (!add_name(&log->names, old->id, suffix) || !log_row(log, old, place, NULL))
        return false;
    bool guessed, mpiio = any_calls(old, CP_INDEP_OPENS, CP_COLL_OPENS);
    bool mpiio_ranks = mpiio && !written_before(log->job, "2.05");
    double origin_s = clock_origin(clock, log->job, &guessed);
    struct row row;
    /* An MPI-IO driver that bypasses POSIX leaves zeros there, which would read as no I/O. */
    if (!mpiio || any_calls(old, CP_POSIX_READS, CP_POSIX_FDSYNCS)) {
        map_row(old, ROW_POSIX, &row);
        map_ending(old, origin_s, !mpiio_ranks, &row.cells[POSIX_FASTEST_RANK]);
        if (!mpiio)
            row.cells[POSIX_MODE] = old->cells[CP_MODE];
        log_row(log, &row, NULL, NULL);
    }
    if (mpiio) {
        map_row(old, ROW_MPIIO, &row);
        map_ending(old, origin_s, mpiio_ranks, &row.cells[MPIIO_FASTEST_RANK]);
        log_row(log, &row, NULL, NULL);
    }
    send_upper_rows(log, old);
    return log->reading->status == PARSE_OK;
}

bool warn_of_old_log(struct log *log, const struct old_clock *clock)
{
    bool guessed;
    clock_origin(clock, log->job, &guessed);
    if (guessed)
        reading_warn(log->reading, PARSE_DOUBT, "unknown-clock", NULL,
                     "its timestamps count from an unknown moment; the first is taken as the "
                     "job's start");
    if (names_has(&log->names, 0))
        reading_warn(log->reading, PARSE_DOUBT, "folded-files", NULL,
                     "a rank opened more than 1024 files, which Darshan counted as one");
    return log->reading->status == PARSE_OK;
}

bool refuse_version1(struct reading *reading, struct span version)
{
    return reading_fail(reading, PARSE_UNSUPPORTED,
                        "Darshan log format %.*s is too old: iolog reads formats 2.00 to 3.41",
                        (int)span_size(version), version.at);
}
