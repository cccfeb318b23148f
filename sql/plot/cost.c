/* The time that processes spent in I/O, per layer: the slowest and the mean. As for a log's io_s,
 * the slowest has the most time in its own records, plus the slowest rank of each shared record. */
#include "sql/plot/parts.h"

#include <stdlib.h>
#include <string.h>

#define ROWS (PARSE_LAYERS + 1)

enum {
    PATH,
    PLACE,
    KIND,
    LAYER,
    PROCESS,
    COUNTS,
    READ_S,
    WRITE_S,
    META_S,
    READ,
    WRITTEN,
    SLOWEST_S,
    SLOWEST_BYTES
};

struct process_times {
    struct plot_time rows[ROWS];
};

/* Of one log. */
struct tally {
    struct plot_job *job;
    struct process_times *own;
    size_t capacity;
    struct process_times shared, summed;
    bool timed[ROWS], estimated[ROWS];
};

static double io_s(const struct plot_time *time)
{
    return time->parts_s[PARSE_READ] + time->parts_s[PARSE_WRITE] + time->parts_s[PLOT_META];
}

static void add_scaled(struct plot_time *sum, const struct plot_time *time, double time_share,
                       double byte_share)
{
    for (int part = 0; part < PLOT_TIME_PARTS; part++)
        sum->parts_s[part] += time->parts_s[part] * time_share;
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
        add_count(&sum->bytes[op], share_of(time->bytes[op], byte_share, 1));
}

static void add_own(struct tally *tally, int row, int32_t process, const struct plot_time *time)
{
    add_scaled(&tally->summed.rows[row], time, 1, 1);
    tally->timed[row] |= io_s(time) > 0;
    if (process == SHARED)
        return;
    if (parse_reserve(&tally->own, &tally->capacity, (size_t)process + 1, sizeof *tally->own))
        add_scaled(&tally->own[process].rows[row], time, 1, 1);
    else
        store_out_of_memory(tally->job->store);
}

static void add_record(struct tally *tally, int row, sqlite3_stmt *record, struct plot_time time)
{
    int32_t process = process_column(record, PROCESS);
    add_own(tally, row, process, &time);
    if (process != SHARED || !(io_s(&time) > 0))
        return;
    double slowest_s = sqlite3_column_double(record, SLOWEST_S);
    add_scaled(&tally->shared.rows[row], &time, slowest_s / io_s(&time),
               sqlite3_column_double(record, SLOWEST_BYTES) /
                   ((double)time.bytes[0] + (double)time.bytes[1]));
    tally->estimated[row] |= slowest_s < io_s(&time);
}

static void add_counters(struct tally *tally, const struct plot_log *log)
{
    struct plot_job *job = tally->job;
    sqlite3_stmt *record =
        store_query(job->store,
                    "SELECT path, place, kind, layer, process, counts, read_s, write_s, meta_s,"
                    "       read_bytes, written_bytes, slowest_s, slowest_bytes "
                    "FROM file_io WHERE id " STORE_OWNED,
                    "i", log->id);
    while (store_step(job->store, record)) {
        int32_t file = file_of_row(job, record);
        int layer = sqlite3_column_int(record, LAYER);
        if (file < 0 || !file_shown(job, file) || (unsigned)layer >= PARSE_LAYERS)
            continue;
        struct plot_time time = {
            .parts_s = {sqlite3_column_double(record, READ_S),
                        sqlite3_column_double(record, WRITE_S),
                        sqlite3_column_double(record, META_S)},
            .bytes = {sqlite3_column_int64(record, READ), sqlite3_column_int64(record, WRITTEN)},
        };
        add_record(tally, layer, record, time);
        if (sqlite3_column_int(record, COUNTS) & STORE_COUNTS_TIME)
            add_record(tally, PLOT_COUNTED, record, time);
    }
}

static void add_call(void *context, const struct call *call)
{
    struct plot_time time = {0};
    int op = call->op % STORE_FAILED_OP;
    int part = op == PARSE_SYNC ? PARSE_WRITE : op > PARSE_WRITE || op < 0 ? PLOT_META : op;
    time.parts_s[part] = call->within_s;
    if (call->starts_within && (call->op == PARSE_READ || call->op == PARSE_WRITE))
        time.bytes[call->op] = call->bytes;
    add_own(context, call->layer, call->process, &time);
}

static void add_log(const struct tally *tally, int row, double run_s, int64_t processes,
                    struct plot_cost *cost)
{
    struct plot_time slowest = {0};
    for (size_t process = 0; process < tally->capacity; process++)
        if (io_s(&tally->own[process].rows[row]) > io_s(&slowest))
            slowest = tally->own[process].rows[row];
    add_scaled(&slowest, &tally->shared.rows[row], 1, 1);
    slowest.run_s = run_s;
    if (io_s(&slowest) > io_s(&cost->slowest)) {
        cost->slowest = slowest;
        cost->estimated = tally->estimated[row];
    }
    add_scaled(&cost->mean, &tally->summed.rows[row], 1, 1);
    cost->mean.run_s += run_s * (double)processes;
    add_count(&cost->processes, processes);
}

bool plot_cost(struct plot_job *job, const struct plot_window *window,
               struct plot_cost costs[PARSE_LAYERS + 1])
{
    memset(costs, 0, ROWS * sizeof *costs);
    for (const struct plot_log *log = job->logs; log < job->logs + job->log_count; log++) {
        struct tally tally = {.job = job};
        double run_s = log->to_s - log->from_s;
        if (window->zoomed) {
            scan_calls(job, log, window, add_call, &tally);
            run_s = fmin(log->to_s, window->to_s) - fmax(log->from_s, window->from_s);
        } else {
            add_counters(&tally, log);
        }
        for (int row = 0; row < ROWS; row++)
            if (tally.timed[row])
                add_log(&tally, row, run_s, log->processes > 0 ? log->processes : 1, &costs[row]);
        free(tally.own);
    }
    for (struct plot_cost *cost = costs; cost < costs + ROWS; cost++) {
        struct plot_time sum = cost->mean;
        double share = 1 / fmax((double)cost->processes, 1);
        cost->mean = (struct plot_time){.run_s = sum.run_s * share};
        add_scaled(&cost->mean, &sum, share, share);
    }
    return store_ok(job->store);
}
