/* Reading traced calls: those of a chunk, and for figures that otherwise come from counters, all
 * within a window. */
#include "sql/plot/parts.h"

#define SLOT(n) "op" #n ", bytes" #n ", start_ns" #n ", duration_ns" #n ", offset" #n
#define SLOTS(a, b, c, d) SLOT(a) ", " SLOT(b) ", " SLOT(c) ", " SLOT(d)

struct event_range {
    int64_t first, end;
    void (*take)(void *context, sqlite3_value **event);
    void *context;
};

static void take_slots(void *context, sqlite3_value **row)
{
    const struct event_range *range = context;
    int64_t number = (sqlite3_value_int64(*row++) & UINT32_MAX) * EVENT_SLOTS;
    for (int slot = 0; slot < EVENT_SLOTS; slot++, number++, row += EVENT_COLUMNS)
        if (number >= range->first && number < range->end)
            range->take(range->context, row);
}

void scan_events(struct store *store, const struct plot_log *log, sqlite3_stmt *chunk, int column,
                 void (*take)(void *context, sqlite3_value **event), void *context)
{
    static const char sql[] = "SELECT feed(id, " SLOTS(0, 1, 2, 3) ", " SLOTS(
        4, 5, 6, 7) ")"
                    " FROM event WHERE id BETWEEN (?1 << 32) + ?2 AND (?1 << 32) + ?3";
    struct event_range range = {sqlite3_column_int64(chunk, column), 0, take, context};
    range.end = range.first;
    add_count(&range.end, sqlite3_column_int64(chunk, column + 1));
    store_feed(store,
               store_query(store, sql, "iii", log->trace, range.first / EVENT_SLOTS,
                           (range.end - 1) / EVENT_SLOTS),
               take_slots, &range);
}

bool event_times(sqlite3_value **row, double *from_s, double *to_s)
{
    int64_t start_ns = value_integer(row[EVENT_START_NS]);
    if (start_ns == PARSE_NONE)
        return false;
    *from_s = (double)start_ns / 1e9;
    *to_s = *from_s + (double)sqlite3_value_int64(row[EVENT_DURATION_NS]) / 1e9;
    return true;
}

struct scanning {
    double from_s, to_s; /* the window, on the log's clock */
    bool closed;
    struct call call;
    void (*take)(void *context, const struct call *call);
    void *context;
};

static void take_call(void *context, sqlite3_value **row)
{
    struct scanning *s = context;
    double start_s, end_s;
    if (!event_times(row, &start_s, &end_s))
        return;
    s->call.op = sqlite3_value_int(row[EVENT_OP]);
    s->call.bytes = value_integer(row[EVENT_BYTES]);
    s->call.starts_within =
        start_s >= s->from_s && (start_s < s->to_s || (start_s == s->to_s && s->closed));
    s->call.within_s = fmax(fmin(end_s, s->to_s) - fmax(start_s, s->from_s), 0);
    s->take(s->context, &s->call);
}

bool scan_calls(struct plot_job *job, const struct plot_log *log, const struct plot_window *window,
                void (*take)(void *context, const struct call *call), void *context)
{
    struct store *store = job->store;
    struct scanning s = {.from_s = window->from_s - log->shift_s,
                         .to_s = window->to_s - log->shift_s,
                         .closed = window->closed,
                         .take = take,
                         .context = context};
    if (log->trace == PARSE_NONE || !list_files(job))
        return store_ok(store);
    sqlite3_stmt *chunk = store_query(store,
                                      "SELECT path, layer, process, first_event, events FROM chunk "
                                      "WHERE id " STORE_OWNED " AND end_s >= ?2 AND start_s <= ?3",
                                      "irr", log->trace, s.from_s, s.to_s);
    while (store_step(store, chunk)) {
        s.call = (struct call){.file = file_of_path(job, sqlite3_column_int64(chunk, 0)),
                               .layer = sqlite3_column_int(chunk, 1),
                               .process = traced_process(log, process_column(chunk, 2))};
        if (s.call.file >= 0 && file_shown(job, s.call.file) &&
            (unsigned)s.call.layer < PARSE_LAYERS)
            scan_events(store, log, chunk, 3, take_call, &s);
    }
    return store_ok(store);
}
