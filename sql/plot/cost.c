/* The time that processes spent in I/O, per layer: the slowest and the mean. */
#include "sql/plot/parts.h"

#include <stdlib.h>
#include <string.h>

#define ROWS (PARSE_LAYERS + 1)

enum {
    SECONDS = FILE_IO_REST, /* read, write, meta */
    BYTES = SECONDS + TIME_PARTS,
    SLOWEST_S = BYTES + 2,
    SLOWEST_BYTES,
};

/* Of one log. */
struct tally {
    struct plot_job *job;
    struct waits rows[ROWS];
};

static void add_wait(struct tally *tally, int row, int32_t process, const struct wait *wait,
                     sqlite3_value **record)
{
    if (process == SHARED)
        waits_add_shared(&tally->rows[row], wait,
                         record ? sqlite3_value_double(record[SLOWEST_S]) : 0,
                         record ? sqlite3_value_int64(record[SLOWEST_BYTES]) : 0);
    else if (!waits_add_own(&tally->rows[row], process, wait))
        store_out_of_memory(tally->job->store);
}

static void add_record(void *context, sqlite3_value **record)
{
    struct tally *tally = context;
    struct file_io row;
    if (!take_file_io(tally->job, record, &row) || !file_shown(tally->job, row.file))
        return;
    struct wait wait;
    for (int part = 0; part < TIME_PARTS; part++)
        wait.parts_s[part] = sqlite3_value_double(record[SECONDS + part]);
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
        wait.bytes[op] = sqlite3_value_int64(record[BYTES + op]);
    add_wait(tally, row.layer, row.process, &wait, record);
    if (row.counts & STORE_COUNTS_TIME)
        add_wait(tally, PLOT_COUNTED, row.process, &wait, record);
}

static void add_call(void *context, const struct call *call)
{
    struct wait wait = {0};
    int op = call->op % STORE_FAILED_OP;
    int part = op == PARSE_SYNC ? WRITE_TIME : op > PARSE_WRITE || op < 0 ? META_TIME : op;
    wait.parts_s[part] = call->within_s;
    if (call->starts_within && (call->op == PARSE_READ || call->op == PARSE_WRITE))
        wait.bytes[call->op] = call->bytes > 0 ? call->bytes : 0;
    add_wait(context, call->layer, call->process, &wait, NULL);
}

static void count_threads_once(struct tally *tally, int64_t log)
{
    struct store *store = tally->job->store;
    sqlite3_stmt *process = store_query(
        store, "SELECT id, thread_share FROM process WHERE id " STORE_OWNED " AND thread_share",
        "i", log);
    while (store_step(store, process))
        for (int row = 0; row < ROWS; row++)
            waits_scale(&tally->rows[row], process_column(process, 0), store_real(process, 1));
}

static void add_log(const struct waits *waits, double run_s, int64_t processes,
                    struct plot_cost *cost)
{
    struct wait slowest = waits_slowest(waits);
    if (wait_s(&slowest) > wait_s(&cost->slowest.wait)) {
        cost->slowest = (struct plot_time){slowest, run_s};
        cost->estimated = waits->estimated;
    }
    wait_add_share(&cost->mean.wait, &waits->summed, 1, 1);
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
            scan_file_io(job, log,
                         FILE_IO_WITH("read_s, write_s, meta_s, read_bytes, written_bytes,"
                                      " slowest_s, slowest_bytes"),
                         add_record, &tally);
        }
        count_threads_once(&tally, log->id);
        for (int row = 0; row < ROWS; row++) {
            if (wait_s(&tally.rows[row].summed) > 0)
                add_log(&tally.rows[row], run_s, log->processes > 0 ? log->processes : 1,
                        &costs[row]);
            free(tally.rows[row].own);
        }
    }
    for (struct plot_cost *cost = costs; cost < costs + ROWS; cost++) {
        struct plot_time sum = cost->mean;
        double share = 1 / fmax((double)cost->processes, 1);
        cost->mean = (struct plot_time){.run_s = sum.run_s * share};
        wait_add_share(&cost->mean.wait, &sum.wait, share, share);
    }
    return store_ok(job->store);
}
