/* A job's logs on one clock, its selected files, and their totals. */
#include "sql/plot/parts.h"

#include <stdlib.h>
#include <string.h>

/* Longer than any job: a time beyond it is a fault of the log. */
#define LONGEST_RUN_S (400 * 86400.0)

void *plot_allocate(struct plot_job *job, size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        store_out_of_memory(job->store);
    return memory;
}

static void include_time(struct plot_job *job, double time_s)
{
    if (fabs(time_s) < LONGEST_RUN_S) {
        job->from_s = fmin(job->from_s, time_s);
        job->to_s = fmax(job->to_s, time_s);
    }
}

/* Without Slurm a job spans its logs, which know their ends more exactly than its row does. */
static void load_clock(struct plot_job *job)
{
    sqlite3_stmt *row = job_query(
        job,
        "SELECT coalesce(a.first, s.first), a.incomplete, a.last, s.first, s.last, a.elapsed_s,"
        "       s.step_s "
        "FROM (SELECT min(start_time) AS first, max(incomplete) AS incomplete,"
        "             max(CASE WHEN state NOTNULL THEN end_time END) AS last,"
        "             max(CASE WHEN state NOTNULL THEN elapsed_s END) AS elapsed_s"
        "      FROM job j WHERE {jobs}) a,"
        "     (SELECT min(r.first_time + js.shift_s) AS first,"
        "             max(r.last_time + js.shift_s) AS last,"
        "             max(CASE WHEN r.last_time ISNULL THEN m.step_s END) AS step_s" SERIES
        "      CROSS JOIN sample m ON m.id = r.last_sample) s");
    while (store_step(job->store, row)) {
        job->start_time = store_real(row, 0);
        job->incomplete = sqlite3_column_int(row, 1);
        for (int column = 2; column <= 6; column++)
            include_time(job, store_real(row, column) - (column <= 4 ? job->start_time : 0));
    }
}

void load_ranks(struct plot_job *job, int64_t log, struct parse_index *by_rank)
{
    sqlite3_stmt *row = store_query(
        job->store, "SELECT id, rank FROM process WHERE id " STORE_OWNED " AND rank NOTNULL", "i",
        log);
    by_rank->value_size = sizeof(int32_t);
    while (store_step(job->store, row)) {
        int64_t rank = store_integer(row, 1);
        int32_t number = parse_index_add(by_rank, &rank, sizeof rank);
        if (number < 0)
            store_out_of_memory(job->store);
        else
            *(int32_t *)parse_index_value(by_rank, number) = process_column(row, 0);
    }
}

int32_t process_of_rank(const struct parse_index *by_rank, int64_t rank)
{
    int32_t number = parse_index_find(by_rank, &rank, sizeof rank);
    return number < 0 ? SHARED : *(int32_t *)parse_index_value(by_rank, number);
}

/* A dump of events numbers its processes in its own way, so they are matched by rank. */
static void match_processes(struct plot_job *job, struct plot_log *log)
{
    struct parse_index by_rank = {0};
    size_t capacity = 0;
    load_ranks(job, log->id, &by_rank);
    sqlite3_stmt *row =
        store_query(job->store, "SELECT rank FROM process WHERE id " STORE_OWNED " ORDER BY id",
                    "i", log->trace);
    while (store_step(job->store, row))
        if (parse_reserve(&log->renumbered, &capacity, log->renumbered_count + 1,
                          sizeof *log->renumbered))
            log->renumbered[log->renumbered_count++] =
                process_of_rank(&by_rank, store_integer(row, 0));
        else
            store_out_of_memory(job->store);
    parse_index_clear(&by_rank);
}

static void load_logs(struct plot_job *job)
{
    sqlite3_stmt *row = job_query(
        job, "SELECT l.id, t.id, t.events, l.processes, l.origin_time, l.start_s, l.last_s,"
             "       i.format LIKE 'darshan%', j.id "
             "FROM job j CROSS JOIN job_log jl ON jl.job = j.id AND jl.shown_as = jl.log "
             "CROSS JOIN log l ON l.id = jl.log CROSS JOIN input i ON i.id = l.id "
             "LEFT JOIN log t ON t.id = ("
             "  SELECT min(e.id) FROM job_log d CROSS JOIN log e ON e.id = d.log"
             "  WHERE d.job = j.id AND d.shown_as = l.id AND e.events > 0) "
             "WHERE {jobs} ORDER BY l.origin_time + l.start_s, i.path");
    while (store_step(job->store, row)) {
        if (!parse_reserve(&job->logs, &job->log_capacity, job->log_count + 1, sizeof *job->logs)) {
            store_out_of_memory(job->store);
            return;
        }
        double origin_time = store_real(row, 4), start_s = store_real(row, 5);
        if (isnan(job->start_time))
            job->start_time = origin_time + start_s;
        double shift_s = origin_time - job->start_time;
        if (!(fabs(shift_s + start_s) < LONGEST_RUN_S)) {
            shift_s = -start_s;
            job->unclocked_logs++;
        }
        /* Epoch seconds are only good to a fraction of a microsecond. */
        if (fabs(shift_s + start_s) < 1e-6)
            shift_s = -start_s;
        struct plot_log *log = &job->logs[job->log_count++];
        *log = (struct plot_log){
            .id = store_integer(row, 0),
            .job = store_integer(row, 8),
            .trace = store_integer(row, 1),
            .events = count_or_zero(store_integer(row, 2)),
            .processes = count_or_zero(store_integer(row, 3)),
            .shift_s = shift_s,
            .from_s = shift_s + start_s,
            .to_s = shift_s + store_real(row, 6),
            .darshan = sqlite3_column_int(row, 7),
        };
        if (!(log->to_s > log->from_s && log->to_s < LONGEST_RUN_S))
            log->to_s = NAN;
        include_time(job, log->from_s);
        include_time(job, log->to_s);
        if (log->trace != PARSE_NONE && log->trace != log->id)
            match_processes(job, log);
    }
}

/* Returns whether it leaves out bytes for their kind. */
static bool add_total(struct plot_job *job, bool shown, int layer, int op, int64_t bytes,
                      int64_t counted)
{
    if (!shown)
        return job->layer == PLOT_COUNTED ? counted > 0 : job->layer == layer && bytes > 0;
    add_count(&job->bytes[layer][op], bytes);
    add_count(&job->bytes[PLOT_COUNTED][op], counted);
    job->counted_layers |= counted > 0 ? 1U << layer : 0;
    return false;
}

/* Likewise. The sums that the import kept serve for one log with no test of names. */
static bool add_totals(struct plot_job *job)
{
    bool hidden = false, by_file = job->selection->glob || job->log_count > 1;
    memset(job->bytes, 0, sizeof job->bytes);
    sqlite3_stmt *row =
        job_query(job, "SELECT y.layer, y.kind, y.read_bytes, y.written_bytes, "
                       "y.counted_read_bytes, y.counted_written_bytes" OF_LOGS("log_layer", "y"));
    while (store_step(job->store, row)) {
        int layer = sqlite3_column_int(row, 0);
        bool shown = job->all_files || sqlite3_column_int(row, 1) == STORE_DATA;
        for (int op = PARSE_READ; !by_file && (unsigned)layer < PARSE_LAYERS && op <= PARSE_WRITE;
             op++)
            hidden |= add_total(job, shown, layer, op, store_integer(row, 2 + op),
                                store_integer(row, 4 + op));
        job->has_files = true;
    }
    for (size_t i = 0; by_file && i < job->log_count && list_files(job); i++) {
        const struct plot_parts *parts = parts_take(job, &job->logs[i]);
        for (size_t p = 0; parts && p < parts->count; p++) {
            const struct part *part = &parts->items[p];
            hidden |= add_total(job, file_shown(job, part->file), part->layer, part->op,
                                part->bytes, part->counts ? part->bytes : 0);
        }
        parts_release(job, &job->logs[i]);
    }
    return hidden;
}

bool plot_job_open(struct plot_job *job, const struct selection *selection)
{
    *job = (struct plot_job){.store = selection->store,
                             .selection = selection,
                             .layer = (int)selection->filters.layer,
                             .all_files = selection->filters.all_files,
                             .start_time = NAN};
    /* Figures scan, so a larger cache would only be more memory to touch. */
    store_exec(job->store, "PRAGMA cache_size = -2048");
    load_clock(job);
    load_logs(job);

    const int64_t *bytes = job->bytes[job->layer];
    if (add_totals(job) && !bytes[PARSE_READ] && !bytes[PARSE_WRITE]) {
        job->only_other_kinds = job->all_files = true;
        add_totals(job);
    }
    return store_ok(job->store);
}

void plot_job_close(struct plot_job *job)
{
    for (size_t i = 0; i < job->log_count; i++) {
        parts_free(&job->logs[i]);
        free(job->logs[i].renumbered);
    }
    free(job->logs);
    files_free(job);
}
