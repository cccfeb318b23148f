/* Rebuilds the jobs of every changed bucket from its claims. */
#include "sql/jobs.h"

#include "sql/jobs/bucket.h"
#include "sql/schema.h"

#include <stdlib.h>
#include <string.h>

#define FLUSH_BYTES ((size_t)256 << 10)
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static const char *const derived_names[DERIVED_TABLES] = {
    "job", "step", "job_log", "job_series", "job_file", "job_place", "unclear_claim",
};

struct rebuild {
    struct derived derived;
    struct linked_claims linked;
    struct parse_index done; /* buckets */
    struct old_job {
        int64_t key, first_claim;
    } * old_jobs;
    size_t old_count, old_capacity;
    int64_t next_key, redone;
};

static void flush(struct derived *derived, enum derived_table table)
{
    rows_insert(derived->store, derived_names[table], derived->rows[table]);
    rows_free(derived->rows[table]);
    derived->rows[table] = NULL;
}

struct rows *derived_row(struct derived *derived, enum derived_table table, size_t width,
                         int64_t id)
{
    if (derived->rows[table] && rows_size(derived->rows[table]) > FLUSH_BYTES)
        flush(derived, table);
    struct rows *rows = rows_begin(&derived->rows[table], width);
    if (rows)
        put_integer(rows, id);
    else
        store_out_of_memory(derived->store);
    return rows;
}

/* Without Slurm, a job spans its logs, or failing those its samples. */
static void put_span(struct rows *rows, const struct job *job)
{
    double start_time = job->logs_start_time, end_time = job->logs_end_time;
    for (const struct claim *claim = job->claims; claim < job->claims + job->claim_count; claim++) {
        if (claim->type != CLAIM_SERIES)
            continue;
        start_time = fmin(start_time, claim->identity.start_time + claim->shift_s);
        end_time = fmax(end_time, claim->identity.end_time + claim->shift_s);
    }
    bool logs_span = !(start_time < job->logs_start_time) && !(end_time > job->logs_end_time);
    double spans[] = {start_time, end_time,
                      job->logs && logs_span ? job->logs_elapsed_s : end_time - start_time};
    /* A job that Slurm last saw running has no end yet, whatever its logs say. */
    if (stage_of_state(text_field(&job->facts, PARSE_STATE)) < STAGE_UNKNOWN)
        spans[1] = NAN;
    for (int i = 0; i < 3; i++) {
        double stated = number_of(&job->facts, (enum parse_field)(PARSE_START_TIME + i));
        if (i == 2 && isnan(stated))
            stated =
                number_of(&job->facts, PARSE_END_TIME) - number_of(&job->facts, PARSE_START_TIME);
        put_real(rows, isnan(stated) ? spans[i] : stated);
    }
}

static void put_totals(struct rows *rows, const struct job *job)
{
    struct kind_sum sums[STORE_KINDS];
    const bool *knows = job->knows_bytes;
    memcpy(sums, job->kinds, sizeof sums);
    sums[STORE_DATA].files += sums[STORE_SOFTWARE].files;
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
        add_count(&sums[STORE_DATA].bytes[op], sums[STORE_SOFTWARE].bytes[op]);
    for (int kind = 0; kind < STORE_KINDS; kind++) {
        put_integer(rows, knows[PARSE_READ] || knows[PARSE_WRITE] || sums[kind].files
                              ? sums[kind].files
                              : PARSE_NONE);
        for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
            put_integer(rows, knows[op] ? sums[kind].bytes[op] : PARSE_NONE);
    }
}

static void put_job(struct derived *derived, const struct job *job)
{
    static const enum parse_field owner[] = {PARSE_USER, PARSE_UID, PARSE_CLUSTER};
    static const enum parse_field slurm[] = {
        PARSE_JOB_NAME,
        PARSE_STATE,
        PARSE_ACCOUNT,
        PARSE_PARTITION,
        PARSE_QOS,
        PARSE_NODE_LIST,
        PARSE_WORK_DIR,
        PARSE_ARRAY_PENDING,
        PARSE_ARRAY_JOB_ID,
        PARSE_ARRAY_TASK,
        PARSE_HET_JOB_ID,
        PARSE_HET_OFFSET,
        PARSE_SUBMIT_TIME,
        PARSE_TIME_LIMIT_S,
        PARSE_EXIT_CODE,
        PARSE_EXIT_SIGNAL,
        PARSE_NODES,
        PARSE_CPUS,
        PARSE_MEM_LIMIT_BYTES,
        PARSE_GPUS,
        PARSE_GPU_MEM_LIMIT_BYTES,
        PARSE_CPU_S,
        PARSE_MAX_RSS_BYTES,
        PARSE_MEM_PEAK_BYTES,
        PARSE_READ_BYTES,
        PARSE_WRITTEN_BYTES,
        PARSE_ENERGY_J,
        PARSE_GPU_LOAD,
        PARSE_GPU_MEM_PEAK_BYTES,
        PARSE_GPU_ENERGY_J,
        PARSE_CPU_EFFICIENCY,
        PARSE_MEM_EFFICIENCY,
        PARSE_GPU_EFFICIENCY,
    };
    struct rows *rows =
        derived_row(derived, DERIVED_JOB, 23 + COUNT(owner) + COUNT(slurm), job->key);
    if (!rows)
        return;
    int64_t job_id = to_count(number_of(&job->facts, PARSE_JOB_ID));
    int64_t first_claim = INT64_MAX, last_claim = 0;
    for (size_t i = 0; i < job->claim_count; i++) {
        first_claim = job->claims[i].id < first_claim ? job->claims[i].id : first_claim;
        keep_largest(&last_claim, job->claims[i].id);
    }
    put_integer(rows, job_id);
    put_integer(rows, job_id == PARSE_NONE ? job->claims->bucket : PARSE_NONE);
    put_integer(rows, first_claim);
    put_integer(rows, last_claim);
    put_span(rows, job);
    put_fields(rows, &job->facts, owner, COUNT(owner));
    put_text(rows, job->program);
    put_integer(rows, job->logs);
    put_integer(rows, job->processes);
    put_integer(rows, job->incomplete);
    put_real(rows, job->io_s);
    put_totals(rows, job);
    put_fields(rows, &job->facts, slurm, COUNT(slurm));
    put_integer(rows, to_count(job->mem_together_bytes));
}

static void delete_old_jobs(struct rebuild *r)
{
    static const char *const deletions[] = {
        "DELETE FROM job WHERE id = ?",
        "DELETE FROM job_log WHERE job = ?",
        "DELETE FROM step WHERE id " STORE_OWNED,
        "DELETE FROM job_series WHERE id " STORE_OWNED,
        "DELETE FROM job_file WHERE id " STORE_OWNED,
        "DELETE FROM job_place WHERE id " STORE_OWNED,
    };
    struct store *store = r->derived.store;
    for (size_t i = 0; i < r->linked.bucket_count; i++) {
        sqlite3_stmt *row = store_query(
            store, "SELECT id, first_claim FROM job WHERE job_id = ?1 OR bucket = ?1 ORDER BY id",
            "i", r->linked.buckets[i]);
        while (store_step(store, row)) {
            if (parse_reserve(&r->old_jobs, &r->old_capacity, r->old_count + 1,
                              sizeof *r->old_jobs))
                r->old_jobs[r->old_count++] =
                    (struct old_job){store_integer(row, 0), store_integer(row, 1)};
            else
                store_out_of_memory(store);
        }
    }
    for (size_t i = 0; i < r->old_count; i++)
        for (size_t table = 0; table < COUNT(deletions); table++)
            store_run(store, store_query(store, deletions[table], "i", r->old_jobs[i].key));
    for (size_t i = 0; r->old_count > 1 && i < r->linked.count; i++)
        store_run(store, store_query(store, "DELETE FROM unclear_claim WHERE id = ?", "i",
                                     r->linked.claims[i].id));
}

/* A job keeps the key of the old job whose first claim it has. */
static int64_t key_for(struct rebuild *r, const struct claim *claims, size_t count)
{
    for (struct old_job *old = r->old_jobs; old && old < r->old_jobs + r->old_count; old++)
        for (size_t i = 0; i < count; i++)
            if (claims[i].id == old->first_claim || (r->old_count == 1 && r->linked.groups == 1))
                return old->key;
    return r->next_key++;
}

static void build_job(struct rebuild *r, const struct claim *claims, size_t count)
{
    struct job job = {.key = key_for(r, claims, count),
                      .claims = claims,
                      .claim_count = count,
                      .mem_together_bytes = NAN,
                      .processes = PARSE_NONE,
                      .io_s = NAN,
                      .logs_start_time = NAN,
                      .logs_end_time = NAN,
                      .logs_elapsed_s = NAN};
    job_merge_slurm(&r->derived, &job);
    job_sum_logs(&r->derived, &job);
    job_choose_series(&r->derived, &job);
    put_job(&r->derived, &job);
    free(job.program);
}

static void rebuild_bucket(struct rebuild *r, int64_t bucket, bool lost_claims, int64_t first_new)
{
    struct store *store = r->derived.store;
    struct linked_claims *linked = &r->linked;
    if (parse_index_find(&r->done, &bucket, sizeof bucket) >= 0 ||
        !linked_claims_load(store, linked, bucket))
        return;
    bool has_old_jobs = lost_claims;
    for (size_t i = 0; i < linked->count; i++)
        has_old_jobs |= STORE_OWNER(linked->claims[i].id) < first_new;
    /* A bucket with one claim is listed once, which spares the memory for most jobs of a dump. */
    for (size_t i = 0; (lost_claims || linked->count > 1) && i < linked->bucket_count; i++)
        if (parse_index_add(&r->done, &linked->buckets[i], sizeof bucket) < 0)
            store_out_of_memory(store);
    r->old_count = 0;
    if (has_old_jobs)
        delete_old_jobs(r);
    r->redone += (int64_t)r->old_count;
    for (size_t first = 0, next = 0; first < linked->count; first = next) {
        const struct claim *claims = linked->claims;
        for (; next < linked->count && claims[next].group == claims[first].group; next++) {
            struct rows *rows = claims[next].unclear
                                    ? derived_row(&r->derived, DERIVED_UNCLEAR, 2, claims[next].id)
                                    : NULL;
            if (rows)
                put_integer(rows, to_count(claims[next].identity.job_id));
        }
        if (claims[first].group != NO_GROUP)
            build_job(r, &claims[first], next - first);
    }
}

static void note_buckets(struct store *store, struct job_changes *changes, sqlite3_stmt *rows)
{
    while (store_step(store, rows)) {
        int64_t bucket = store_integer(rows, 0);
        if (changes->count && changes->buckets[changes->count - 1] == bucket)
            continue;
        if (parse_reserve(&changes->buckets, &changes->capacity, changes->count + 1, sizeof bucket))
            changes->buckets[changes->count++] = bucket;
        else
            store_out_of_memory(store);
    }
}

bool jobs_rebuild(struct store *store, struct job_changes *changes)
{
    struct rebuild r = {.derived.store = store};
    bool lost_claims = changes->count > 0;
    int64_t first_new =
        store_scalar(store, store_query(store, "SELECT grouped + 1 FROM last_import", ""));
    note_buckets(
        store, changes,
        store_query(store, "SELECT bucket FROM claim WHERE id >= ? << 32", "i", first_new));
    r.next_key =
        store_scalar(store, store_query(store, "SELECT coalesce(max(id), 0) + 1 FROM job", ""));
    for (size_t i = 0; i < changes->count && store_ok(store); i++)
        rebuild_bucket(&r, changes->buckets[i], lost_claims, first_new);
    for (int table = 0; table < DERIVED_TABLES; table++)
        flush(&r.derived, (enum derived_table)table);
    store_run(
        store,
        store_query(
            store, "UPDATE last_import SET grouped = ?1 WHERE grouped != ?1", "i",
            store_scalar(store, store_query(store, "SELECT coalesce(max(id), 0) FROM input", ""))));
    changes->count = 0;
    changes->redone = r.redone;
    linked_claims_free(&r.linked);
    parse_index_clear(&r.done);
    free(r.old_jobs);
    return store_ok(store);
}

bool jobs_delete_claims(struct store *store, int64_t first, int64_t last,
                        struct job_changes *changes)
{
    note_buckets(
        store, changes,
        store_query(store,
                    "SELECT bucket FROM claim WHERE id BETWEEN ?1 AND ?2 UNION ALL"
                    " SELECT alias FROM claim WHERE id BETWEEN ?1 AND ?2 AND alias NOT NULL",
                    "ii", first, last));
    static const char *const deletions[] = {
        "DELETE FROM claim WHERE id BETWEEN ? AND ?",
        "DELETE FROM unclear_claim WHERE id BETWEEN ? AND ?",
        "DELETE FROM sample WHERE id BETWEEN"
        " (SELECT min(first_sample) FROM series WHERE id BETWEEN ?1 AND ?2) AND"
        " (SELECT max(last_sample) FROM series WHERE id BETWEEN ?1 AND ?2)"
        " AND series BETWEEN ?1 AND ?2",
        "DELETE FROM series WHERE id BETWEEN ? AND ?",
    };
    for (size_t i = 0; i < COUNT(deletions); i++)
        store_run(store, store_query(store, deletions[i], "ii", first, last));
    return store_ok(store);
}

bool jobs_mark_trimmed(struct store *store, int64_t input)
{
    return store_run(
        store,
        store_query(store, "UPDATE input SET hash = randomblob(16) WHERE id = ?", "i", input));
}

bool jobs_delete_input(struct store *store, int64_t input, struct job_changes *changes)
{
    jobs_delete_claims(store, STORE_FIRST_ID(input), STORE_LAST_ID(input), changes);
    size_t tables = store->mode == STORE_GLANCE ? TABLE_FIRST_RAW : fact_table_count();
    for (size_t table = 0; table < tables; table++) {
        char name[TABLE_NAME_BYTES], sql[128];
        sqlite3_snprintf(sizeof sql, sql, "DELETE FROM %s WHERE id " STORE_OWNED,
                         fact_table_name(table, name));
        store_run(store, store_query(store, sql, "i", input));
    }
    store_run(store, store_query(store, "DELETE FROM log WHERE id = ?", "i", input));
    return store_run(store, store_query(store, "DELETE FROM input WHERE id = ?", "i", input));
}
