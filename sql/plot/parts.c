/* A log's counters in memory: figures pass over them several times, and reading them takes most of
 * a figure's time when there are many files. */
#include "sql/plot/parts.h"

#include <stdlib.h>

/* About 20 MB. Logs beyond it are read again for each pass. */
#define KEPT_PARTS 400000

enum {
    PATH,
    PLACE,
    KIND,
    LAYER,
    PROCESS,
    COUNTS,
    ID,
    READS,
    COLUMNS_PER_OP = 4
};

static bool add_row(struct plot_job *job, struct plot_parts *parts, sqlite3_stmt *row)
{
    int32_t file = file_of_row(job, row);
    if (file < 0 ||
        !parse_reserve(&parts->items, &parts->capacity, parts->count + 2, sizeof *parts->items))
        return false;
    int layer = sqlite3_column_int(row, LAYER), counts = sqlite3_column_int(row, COUNTS);
    if (file_at(job, file)->excluded || layer < 0 || layer >= PARSE_LAYERS)
        return true;
    struct part part = {.file = file,
                        .process = process_column(row, PROCESS),
                        .row = (uint32_t)sqlite3_column_int64(row, ID),
                        .layer = (uint8_t)layer};
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        int column = READS + op * COLUMNS_PER_OP;
        part.bytes = sqlite3_column_int64(row, column);
        part.calls = sqlite3_column_int64(row, column + 1);
        if (part.bytes < 0 || (!part.bytes && part.calls <= 0))
            continue;
        part.bytes = part.bytes < LARGEST_COUNT ? part.bytes : LARGEST_COUNT;
        part.first_s = store_real(row, column + 2);
        part.last_s = store_real(row, column + 3);
        part.op = (uint8_t)op;
        part.counts = counts >> op & 1;
        parts->items[parts->count++] = part;
    }
    return true;
}

const struct plot_parts *parts_take(struct plot_job *job, struct plot_log *log)
{
    if (log->parts || !(log->parts = plot_allocate(job, 1, sizeof *log->parts)))
        return log->parts;
    sqlite3_stmt *row = store_query(job->store,
                                    "SELECT path, place, kind, layer, process, counts, id,"
                                    "       read_bytes, reads, read_first_s, read_last_s,"
                                    "       written_bytes, writes, write_first_s, write_last_s "
                                    "FROM file_io WHERE id " STORE_OWNED,
                                    "i", log->id);
    while (store_step(job->store, row))
        if (!add_row(job, log->parts, row))
            store_out_of_memory(job->store);
    job->kept_parts += log->parts->capacity;
    return store_ok(job->store) ? log->parts : NULL;
}

void parts_release(struct plot_job *job, struct plot_log *log)
{
    if (log->parts && job->kept_parts > KEPT_PARTS && job->log_count > 1) {
        job->kept_parts -= log->parts->capacity;
        parts_free(log);
    }
}

void parts_free(struct plot_log *log)
{
    if (log->parts)
        free(log->parts->items);
    free(log->parts);
    log->parts = NULL;
}
