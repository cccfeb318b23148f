/* A job's logs: which of them are copies of one recording, and what the others add up to. */
#include "sql/jobs/group.h"
#include "sql/waits.h"

#include <stdlib.h>
#include <string.h>

#define HIDDEN PARSE_NONE
#define LOOKALIKES 64 /* compared with each log; idle processes can all look alike */

/* The ways of finding one recording met twice, in the order tried. */
enum likeness {
    CONTENT,
    ORIGIN,
    SNAPSHOT,
    LIKENESSES,
};

struct log {
    int64_t id, shown_as;
    size_t place; /* in the order of the job's claims, which does not depend on ids */
    uint64_t keys[LIKENESSES], sort_key;
    int64_t form, records, processes, bytes[2];
    bool merged, complete_copy, exact_start, incomplete, short_events, has_events, vague;
    double start_time, end_time, last_time, elapsed_s, io_s;
    char *program;
};

static void load_log(struct store *store, struct log *log)
{
    sqlite3_stmt *row = store_query(
        store,
        "SELECT origin, content, form, records, processes, read_bytes, merged,"
        " complete_copy, exact_start, incomplete, program_is_vague, origin_time + start_s,"
        " end_time, origin_time + last_s, elapsed_s, io_s, program, short_events, written_bytes,"
        " snapshot_of"
        " FROM log WHERE id = ?",
        "i", log->id);
    if (!store_step(store, row))
        return;
    log->keys[ORIGIN] = (uint64_t)store_integer(row, 0);
    log->keys[CONTENT] = (uint64_t)store_integer(row, 1);
    log->keys[SNAPSHOT] = (uint64_t)store_integer(row, 19);
    log->form = store_integer(row, 2);
    log->records = store_integer(row, 3);
    log->processes = store_integer(row, 4);
    log->bytes[PARSE_READ] = store_integer(row, 5);
    log->bytes[PARSE_WRITE] = store_integer(row, 18);
    log->merged = store_integer(row, 6);
    log->complete_copy = store_integer(row, 7);
    log->exact_start = store_integer(row, 8);
    log->incomplete = store_integer(row, 9);
    log->vague = store_integer(row, 10);
    log->short_events = store_integer(row, 17);
    log->start_time = store_real(row, 11);
    log->end_time = store_real(row, 12);
    log->last_time = store_real(row, 13);
    log->elapsed_s = store_real(row, 14);
    log->io_s = store_real(row, 15);
    const char *program = store_text(row, 16);
    if (program && !(log->program = strdup(program)))
        store_out_of_memory(store);
    sqlite3_reset(row);
}

static int64_t bytes_moved(const struct log *log)
{
    int64_t bytes = log->bytes[PARSE_READ];
    add_count(&bytes, log->bytes[PARSE_WRITE]);
    return bytes;
}

/* Within one sort key, the best copy comes first. */
static int compare_copies(const void *left, const void *right)
{
    const struct log *a = left, *b = right;
    int order = COMPARE(a->sort_key, b->sort_key);
    order = order ? order : COMPARE(b->complete_copy, a->complete_copy);
    order = order ? order : COMPARE(b->form, a->form);
    order = order ? order : COMPARE(b->records, a->records);
    order = order ? order : COMPARE(b->elapsed_s, a->elapsed_s);
    order = order ? order : COMPARE(bytes_moved(b), bytes_moved(a));
    order = order ? order : COMPARE(b->last_time, a->last_time);
    order = order ? order : COMPARE(a->incomplete, b->incomplete);
    for (int by = 0; by < LIKENESSES; by++)
        order = order ? order : COMPARE(a->keys[by], b->keys[by]);
    return order ? order : COMPARE(a->place, b->place);
}

static bool is_copy(const struct log *log, const struct log *better, enum likeness by)
{
    if (log->exact_start && better->exact_start && log->start_time != better->start_time)
        return false;
    /* Two whole logs can share an origin, as twins do, and are then told apart by content. */
    return by != ORIGIN || !log->complete_copy || !better->complete_copy ||
           log->form != better->form;
}

static void hide_copies(struct log *logs, size_t count, enum likeness by)
{
    uint64_t any = 0;
    for (size_t i = 0; i < count; i++)
        any |= logs[i].sort_key = logs[i].keys[by];
    if (!any)
        return;
    qsort(logs, count, sizeof *logs, compare_copies);
    for (size_t first = 0, i = 1; i < count; i++) {
        struct log *log = &logs[i];
        if (log->sort_key != logs[first].sort_key)
            first = i;
        for (struct log *better = &logs[first]; log->sort_key && log->shown_as == log->id &&
                                                better < log && better < &logs[first] + LOOKALIKES;
             better++) {
            if (!is_copy(log, better, by))
                continue;
            bool completes = log->form == PARSE_EVENT_DUMP && better->form == PARSE_COUNTER_DUMP &&
                             better->shown_as == better->id && !better->has_events;
            better->has_events |= completes;
            log->shown_as = completes ? better->id : HIDDEN;
        }
    }
}

static bool is_source_of(const struct log *log, const struct log *merged)
{
    return log->shown_as == log->id && !log->merged && log->start_time >= merged->start_time - 1 &&
           log->start_time <=
               fmax(fmax(merged->end_time, merged->last_time), merged->start_time) + 1;
}

/* darshan-merge's output gives way to its sources, unless some of those are missing. */
static void hide_merged(struct log *logs, size_t count)
{
    for (struct log *merged = logs; merged < logs + count; merged++) {
        if (!merged->merged || merged->shown_as != merged->id)
            continue;
        int64_t bytes = PARSE_NONE;
        for (size_t i = 0; i < count; i++)
            if (is_source_of(&logs[i], merged))
                add_count(&bytes, bytes_moved(&logs[i]));
        if (bytes != PARSE_NONE && bytes >= bytes_moved(merged))
            merged->shown_as = HIDDEN;
        for (size_t i = 0; i < count && merged->shown_as != HIDDEN; i++)
            if (is_source_of(&logs[i], merged))
                logs[i].shown_as = HIDDEN;
    }
}

static double end_of(const struct log *log)
{
    return fmax(log->start_time, isnan(log->end_time) ? log->last_time : log->end_time);
}

/* Shown logs first, by their end, and those with no clock after the others. */
static int compare_ends(const void *left, const void *right)
{
    const struct log *a = left, *b = right;
    int order = COMPARE(b->shown_as == b->id, a->shown_as == a->id);
    order = order ? order : COMPARE(isnan(a->start_time) != 0, isnan(b->start_time) != 0);
    order = order ? order : COMPARE(end_of(a), end_of(b));
    order = order ? order : COMPARE(a->keys[CONTENT], b->keys[CONTENT]);
    order = order ? order : COMPARE(a->keys[ORIGIN], b->keys[ORIGIN]);
    return order ? order : COMPARE(a->place, b->place);
}

static bool names_job_better(const struct log *a, const struct log *b)
{
    if (!b || a->vague != b->vague)
        return !b || b->vague;
    double a_work = time_or_zero(a->elapsed_s) * (double)count_or_zero(a->processes);
    double b_work = time_or_zero(b->elapsed_s) * (double)count_or_zero(b->processes);
    return a_work != b_work ? a_work > b_work : strcmp(a->program, b->program) < 0;
}

static void sum_shown(struct job *job, struct log *logs, size_t count)
{
    struct log *main = NULL;
    bool killed = false;
    for (size_t i = 0; i < count; i++)
        job->logs_start_time = fmin(job->logs_start_time, logs[i].start_time);
    for (struct log *log = logs; log < logs + count; log++) {
        add_count(&job->processes, log->processes);
        job->knows_bytes[PARSE_READ] |= log->bytes[PARSE_READ] != PARSE_NONE;
        job->knows_bytes[PARSE_WRITE] |= log->bytes[PARSE_WRITE] != PARSE_NONE;
        job->logs_end_time = fmax(job->logs_end_time, log->end_time);
        job->logs_elapsed_s =
            fmax(job->logs_elapsed_s,
                 time_or_zero(log->start_time - job->logs_start_time) + log->elapsed_s);
        killed |= isnan(log->elapsed_s) && !isnan(log->start_time);
        if (log->program && names_job_better(log, main))
            main = log;
    }
    if (killed)
        job->logs_end_time = job->logs_elapsed_s = NAN;
    if (main) {
        job->program = main->program;
        main->program = NULL;
    }
    job->logs = (int64_t)count;
}

static void sum_logs(struct derived *derived, struct job *job, struct log *logs, size_t count)
{
    if (count > 1) {
        for (enum likeness by = CONTENT; by < LIKENESSES; by++)
            hide_copies(logs, count, by);
        hide_merged(logs, count);
        qsort(logs, count, sizeof *logs, compare_ends);
    }
    for (const struct log *log = logs; log < logs + count; log++)
        if (log->form == PARSE_COUNTER_DUMP)
            unjoin_dump(derived->store, log->id);
    size_t shown = 0;
    for (const struct log *log = logs; log < logs + count; log++) {
        shown += log->shown_as == log->id;
        /* A dump of events beside its counters adds only its trace. */
        if (log->shown_as != HIDDEN)
            job->incomplete |= log->shown_as == log->id ? log->incomplete : log->short_events;
        if (log->shown_as != HIDDEN && log->shown_as != log->id)
            join_dumps(derived->store, log->shown_as, log->id);
        struct rows *rows = derived_row(derived, DERIVED_JOB_LOG, 3, log->id);
        if (rows) {
            put_integer(rows, job->key);
            put_integer(rows, log->shown_as);
        }
    }
    sum_shown(job, logs, shown);
    struct turn *turns = calloc(count, sizeof *turns);
    int64_t *ids = calloc(count, sizeof *ids);
    if (turns && ids) {
        for (size_t i = 0; i < shown; i++) {
            ids[i] = logs[i].id;
            turns[i] = (struct turn){
                .start = logs[i].start_time, .end = end_of(&logs[i]), .io_s = logs[i].io_s};
        }
        job->io_s = longest_chain(turns, shown);
        if (job->io_s > job->logs_elapsed_s)
            job->io_s = job->logs_elapsed_s;
        job_sum_files(derived, job, ids, shown);
    } else {
        store_out_of_memory(derived->store);
    }
    free(turns);
    free(ids);
}

void job_sum_logs(struct derived *derived, struct job *job)
{
    struct log *logs = NULL;
    size_t count = 0, capacity = 0;
    for (size_t i = 0; i < job->claim_count; i++) {
        int64_t id = STORE_OWNER(job->claims[i].id);
        if (job->claims[i].type != CLAIM_LOG)
            continue;
        if (!parse_reserve(&logs, &capacity, count + 1, sizeof *logs)) {
            store_out_of_memory(derived->store);
            break;
        }
        logs[count] = (struct log){.id = id, .shown_as = id, .place = i};
        load_log(derived->store, &logs[count++]);
    }
    if (count)
        sum_logs(derived, job, logs, count);
    for (size_t i = 0; i < count; i++)
        free(logs[i].program);
    free(logs);
}
