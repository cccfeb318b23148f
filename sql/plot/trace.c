/* Placing bytes by a trace. A chunk stands for its events wherever the figure could not tell the
 * difference, so that a long trace costs little more than a short one. */
#include "sql/plot/parts.h"

/* In a trace shorter than this, only chunks that lie within one bin are taken whole. */
#define LONG_TRACE 100000

#define CHUNKS                                                                                     \
    "SELECT path, layer, process, start_s, end_s, read_bytes, written_bytes, reads, writes,"       \
    "       first_event, events, low_offset, high_offset "                                         \
    "FROM chunk WHERE id " STORE_OWNED " AND reads + writes > 0 AND start_s NOTNULL"

enum {
    PATH,
    LAYER,
    PROCESS,
    START,
    END,
    BYTES,
    CALLS = 7,
    FIRST = 9, /* and then their number */
    LOW = 11,
    HIGH
};

struct key {
    int32_t file, layer, process;
};

/* An entry has a struct covered for each direction. */
static struct covered *find(const struct coverage *coverage, struct key key)
{
    int32_t number = parse_index_find(&coverage->index, &key, sizeof key);
    return number < 0 ? NULL : parse_index_value(&coverage->index, number);
}

struct covered *coverage_of(const struct coverage *coverage, const struct part *part)
{
    if (!coverage->index.count)
        return NULL;
    struct covered *entry = find(coverage, (struct key){part->file, part->layer, part->process});
    return entry && entry[part->op].calls ? &entry[part->op] : NULL;
}

static struct key key_of(const struct plot_job *job, const struct plot_log *log,
                         sqlite3_stmt *chunk)
{
    return (struct key){file_of_path(job, sqlite3_column_int64(chunk, PATH)),
                        sqlite3_column_int(chunk, LAYER),
                        traced_process(log, process_column(chunk, PROCESS))};
}

/* A chunk counts towards its process's own record if there is one, and else the shared record. */
static struct covered *entry_for(const struct coverage *coverage, struct key key)
{
    struct covered *entry = find(coverage, key);
    key.process = SHARED;
    return entry ? entry : find(coverage, key);
}

bool coverage_load(struct placing *placing, const struct plot_log *log, struct coverage *coverage)
{
    struct store *store = placing->job->store;
    *coverage = (struct coverage){.index.value_size = 2 * sizeof(struct covered)};
    if (log->trace == PARSE_NONE)
        return true;
    for (size_t i = 0; i < log->parts->count; i++) {
        const struct part *part = &log->parts->items[i];
        struct key key = {part->file, part->layer, part->process};
        if (parse_index_add(&coverage->index, &key, sizeof key) < 0)
            return store_out_of_memory(store);
    }
    sqlite3_stmt *chunk = store_query(store, CHUNKS, "i", log->trace);
    while (store_step(store, chunk)) {
        struct key key = key_of(placing->job, log, chunk);
        struct covered *entry = entry_for(coverage, key);
        for (int op = PARSE_READ; entry && op <= PARSE_WRITE; op++) {
            int64_t calls = sqlite3_column_int64(chunk, CALLS + op);
            add_count(&entry[op].calls, calls);
            add_count(&entry[op].traced, sqlite3_column_int64(chunk, BYTES + op));
            if (calls)
                entry[op].end_s = fmax(entry[op].end_s, sqlite3_column_double(chunk, END));
        }
    }
    return store_ok(store);
}

/* A trace that has more than the counters is scaled down to them. */
static int64_t allow(struct covered *covered, int64_t bytes)
{
    if (covered->quota == covered->traced)
        return bytes;
    int64_t before = covered->given;
    add_count(&covered->seen, bytes);
    covered->given = share_of(covered->quota, (double)covered->seen, (double)covered->traced);
    return covered->given - before;
}

struct chunk_events {
    struct placing *placing;
    struct covered *entry; /* by direction */
    const struct interval *whole;
};

static void place_event(void *context, sqlite3_value **row)
{
    const struct chunk_events *chunk = context;
    struct interval event = *chunk->whole;
    event.op = sqlite3_value_int(row[EVENT_OP]);
    if ((event.op != PARSE_READ && event.op != PARSE_WRITE) || !chunk->entry[event.op].wanted)
        return;
    int64_t bytes = sqlite3_value_int64(row[EVENT_BYTES]);
    event.bytes = allow(&chunk->entry[event.op], bytes < 0               ? 0
                                                 : bytes < LARGEST_COUNT ? bytes
                                                                         : LARGEST_COUNT);
    event.calls = 1;
    event_times(row, &event.from_s, &event.to_s);
    if (chunk->placing->by_offset)
        event.offset = value_integer(row[EVENT_OFFSET]);
    place_interval(chunk->placing, event);
}

static bool stands_for_events(const struct placing *placing, sqlite3_stmt *chunk,
                              const struct interval *whole)
{
    const struct plot_window *window = placing->window;
    double from_s = whole->from_s + whole->log->shift_s, to_s = whole->to_s + whole->log->shift_s;
    double width_s = plot_bin_width(window);
    if (window->zoomed && (to_s < window->from_s || from_s > window->to_s))
        return true;
    if (window->zoomed && (from_s < window->from_s || to_s >= window->to_s))
        return false;
    bool is_long = whole->log->events >= LONG_TRACE;
    if (placing->by_offset) {
        /* Only calls that cover their range of the file with no gap. */
        int64_t read = sqlite3_column_int64(chunk, BYTES + PARSE_READ);
        int64_t written = sqlite3_column_int64(chunk, BYTES + PARSE_WRITE);
        if (!is_long || (read && written) ||
            sqlite3_column_int64(chunk, HIGH) - sqlite3_column_int64(chunk, LOW) !=
                (read ? read : written))
            return false;
    }
    if (is_long && to_s - from_s <= width_s)
        return true;
    return floor((from_s - window->from_s) / width_s) == floor((to_s - window->from_s) / width_s);
}

void place_trace(struct placing *placing, const struct plot_log *log,
                 const struct coverage *coverage)
{
    struct store *store = placing->job->store;
    if (log->trace == PARSE_NONE)
        return;
    sqlite3_stmt *chunk = store_query(store, CHUNKS, "i", log->trace);
    while (store_step(store, chunk)) {
        struct key key = key_of(placing->job, log, chunk);
        struct covered *entry = entry_for(coverage, key);
        if (!entry || (!entry[PARSE_READ].wanted && !entry[PARSE_WRITE].wanted))
            continue;
        struct interval whole = {.log = log,
                                 .file = key.file,
                                 .process = process_id(log, key.process),
                                 .from_s = sqlite3_column_double(chunk, START),
                                 .to_s = sqlite3_column_double(chunk, END),
                                 .offset = PARSE_NONE,
                                 .source = PLOT_EVENTS};
        if (!stands_for_events(placing, chunk, &whole)) {
            scan_events(store, log, chunk, FIRST, place_event,
                        &(struct chunk_events){placing, entry, &whole});
            continue;
        }
        if (placing->by_offset)
            whole.offset = store_integer(chunk, LOW);
        for (whole.op = PARSE_READ; whole.op <= PARSE_WRITE; whole.op++) {
            whole.calls = sqlite3_column_double(chunk, CALLS + whole.op);
            if (!entry[whole.op].wanted || whole.calls == 0)
                continue;
            whole.bytes = allow(&entry[whole.op], sqlite3_column_int64(chunk, BYTES + whole.op));
            place_interval(placing, whole);
        }
    }
}
