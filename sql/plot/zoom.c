/* The traced calls within a window, for figures that otherwise come from counters. */
#include "sql/plot/parts.h"

bool scan_calls(struct plot_job *job, const struct plot_log *log, const struct plot_window *window,
                void (*take)(void *context, const struct call *call), void *context)
{
    struct store *store = job->store;
    double from_s = window->from_s - log->shift_s, to_s = window->to_s - log->shift_s;
    if (log->trace == PARSE_NONE || !list_files(job))
        return store_ok(store);
    sqlite3_stmt *chunk = store_query(store,
                                      "SELECT path, layer, process, first_event, events FROM chunk "
                                      "WHERE id " STORE_OWNED " AND end_s >= ?2 AND start_s <= ?3",
                                      "irr", log->trace, from_s, to_s);
    while (store_step(store, chunk)) {
        struct call call = {.file = file_of_path(job, sqlite3_column_int64(chunk, 0)),
                            .layer = sqlite3_column_int(chunk, 1),
                            .process = traced_process(log, process_column(chunk, 2))};
        if (call.file < 0 || !file_shown(job, call.file) || (unsigned)call.layer >= PARSE_LAYERS)
            continue;
        int64_t first = sqlite3_column_int64(chunk, 3);
        sqlite3_stmt *row = store_query(store,
                                        "SELECT op, bytes, start_ns, duration_ns FROM event "
                                        "WHERE id >= ?1 AND id < ?2 AND start_ns NOTNULL",
                                        "ii", first, first + sqlite3_column_int64(chunk, 4));
        while (store_step(store, row)) {
            double start_s = (double)sqlite3_column_int64(row, 2) / 1e9;
            double end_s = start_s + (double)sqlite3_column_int64(row, 3) / 1e9;
            call.op = sqlite3_column_int(row, 0);
            call.bytes = store_integer(row, 1);
            call.starts_within =
                start_s >= from_s && (start_s < to_s || (start_s == to_s && window->closed));
            call.within_s = fmax(fmin(end_s, to_s) - fmax(start_s, from_s), 0);
            take(context, &call);
        }
    }
    return store_ok(store);
}
