/* Access sizes per layer. */
#include "sql/plot/parts.h"

#include <string.h>

static void take_call(void *context, const struct call *call)
{
    struct store_sizes *sizes = (struct store_sizes *)context + call->layer;
    if (!call->starts_within || call->bytes < 0 ||
        (call->op != PARSE_READ && call->op != PARSE_WRITE))
        return;
    int bin = 0;
    while (call->bytes > parse_size_bounds[bin])
        bin++;
    add_count(&sizes->calls[call->op][bin], 1);
    add_count(&sizes->bytes[call->op][bin], call->bytes);
}

static void add_counters(struct plot_job *job, const struct plot_log *log,
                         struct store_sizes sizes[PARSE_LAYERS])
{
    sqlite3_stmt *row = store_query(
        job->store, "SELECT path, place, kind, layer, sizes FROM file_io WHERE id " STORE_OWNED,
        "i", log->id);
    while (store_step(job->store, row)) {
        int32_t file = file_of_row(job, row);
        unsigned layer = (unsigned)sqlite3_column_int(row, 3);
        const void *blob = sqlite3_column_blob(row, 4);
        if (file >= 0 && file_shown(job, file) && layer < PARSE_LAYERS)
            store_add_sizes(&sizes[layer], blob, (size_t)sqlite3_column_bytes(row, 4),
                            STORE_COUNTS_READS | STORE_COUNTS_WRITES);
    }
}

bool plot_sizes(struct plot_job *job, const struct plot_window *window,
                struct store_sizes sizes[PARSE_LAYERS])
{
    memset(sizes, 0, PARSE_LAYERS * sizeof *sizes);
    for (size_t i = 0; i < job->log_count; i++)
        if (window->zoomed)
            scan_calls(job, &job->logs[i], window, take_call, sizes);
        else
            add_counters(job, &job->logs[i], sizes);
    return store_ok(job->store);
}
