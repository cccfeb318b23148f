/* A log's counters in memory: figures pass over them several times, and reading them takes most of
 * a figure's time when there are many files. */
#include "sql/plot/parts.h"

#include <stdlib.h>

/* About 20 MB. Logs beyond it are read again for each pass. */
#define KEPT_PARTS 400000

enum {
    ID = FILE_IO_REST,
    READS,
    COLUMNS_PER_OP = 4
};

struct loading {
    struct plot_job *job;
    struct plot_parts *parts;
};

static void add_row(void *context, sqlite3_value **values)
{
    const struct loading *loading = context;
    struct plot_parts *parts = loading->parts;
    struct file_io row;
    if (!take_file_io(loading->job, values, &row) || file_at(loading->job, row.file)->excluded)
        return;
    if (!parse_reserve(&parts->items, &parts->capacity, parts->count + 2, sizeof *parts->items)) {
        store_out_of_memory(loading->job->store);
        return;
    }
    struct part part = {.file = row.file,
                        .process = row.process,
                        .row = (uint32_t)sqlite3_value_int64(values[ID]),
                        .layer = (uint8_t)row.layer};
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        sqlite3_value **own = &values[READS + op * COLUMNS_PER_OP];
        part.bytes = sqlite3_value_int64(own[0]);
        part.calls = sqlite3_value_int64(own[1]);
        if (part.bytes < 0 || (!part.bytes && part.calls <= 0))
            continue;
        part.bytes = part.bytes < LARGEST_COUNT ? part.bytes : LARGEST_COUNT;
        part.first_s = value_real(own[2]);
        part.last_s = value_real(own[3]);
        part.op = (uint8_t)op;
        part.counts = row.counts >> op & 1;
        parts->items[parts->count++] = part;
    }
}

const struct plot_parts *parts_take(struct plot_job *job, struct plot_log *log)
{
    if (log->parts || !(log->parts = plot_allocate(job, 1, sizeof *log->parts)))
        return log->parts;
    scan_file_io(job, log,
                 FILE_IO_WITH("id, read_bytes, reads, read_first_s, read_last_s,"
                              " written_bytes, writes, write_first_s, write_last_s"),
                 add_row, &(struct loading){job, log->parts});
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
