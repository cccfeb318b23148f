#include "sql/import/since.h"

#include "sql/jobs/grouping.h"
#include "sql/remove.h"
#include "sql/texts.h"

int claim_column(sqlite3_stmt *row, int column, struct parse_job *job)
{
    const uint8_t *facts = sqlite3_column_blob(row, column);
    job->known = 0;
    if (!facts)
        return -1;
    const uint8_t *at = facts + 1;
    record_unpack(&at, facts + sqlite3_column_bytes(row, column), job);
    return *facts;
}

bool is_too_old(const struct parse_job *job, double since)
{
    double date = number_of(job, PARSE_START_TIME);
    learn(&date, number_of(job, PARSE_END_TIME));
    learn(&date, number_of(job, PARSE_SUBMIT_TIME));
    return date < since;
}

bool reaches_past(uint8_t header, const struct parse_job *job, int64_t bucket, double since,
                  struct left_out *left_out)
{
    double start = number_of(job, PARSE_START_TIME), end = number_of(job, PARSE_END_TIME);
    bool running = stage_of_state(text_field(job, PARSE_STATE)) == STAGE_RUNNING;
    learn(&end, start + time_or_zero(number_of(job, PARSE_ELAPSED_S)));
    bool goes_on =
        CLAIM_TYPE(header) == CLAIM_SLURM ? running : !(CLAIM_FLAGS(header) & CLAIM_WEAK);
    *left_out = (struct left_out){.bucket = bucket,
                                  .uid = to_count(number_of(job, PARSE_UID)),
                                  .start_time = start,
                                  .reach_time = end + (goes_on ? LONGEST_GAP_S : CLOCK_SLACK_S)};
    if (has_field(job, PARSE_CLUSTER))
        sqlite3_snprintf(sizeof left_out->cluster, left_out->cluster, "%s",
                         text_field(job, PARSE_CLUSTER));
    return start < since && left_out->reach_time >= since;
}

void note_left_out(struct store *store, const struct left_out *left_out)
{
    store_run(store,
              store_query(store, "INSERT INTO left_out VALUES (?, ?, ?, ?, ?, 0)" LEFT_OUT_UPSERT,
                          "iitrr", left_out->bucket,
                          left_out->uid == PARSE_NONE ? -1 : left_out->uid, left_out->cluster,
                          left_out->start_time, left_out->reach_time));
}

bool keep_only_too_old(struct store *store, int64_t input, double since,
                       struct job_changes *changes)
{
    bool any_left = false;
    sqlite3_stmt *claim =
        store_query(store, "SELECT id, facts FROM main.claim WHERE id " STORE_OWNED, "i", input);
    while (store_step(store, claim)) {
        struct parse_job job = {0};
        claim_column(claim, 1, &job);
        if (is_too_old(&job, since))
            any_left = true;
        else
            jobs_delete_claims(store, store_integer(claim, 0), store_integer(claim, 0), changes);
    }
    return any_left;
}

int64_t drop_cut_jobs(struct store *store, double since)
{
    static char cut[] = "j.id IN (SELECT job FROM cut)";
    struct removal removal = {
        .jobs = &(struct selection){.store = store, .jobs = cut}, .before = since, .since = since};
    if (store_scalar(store, store_query(store, "SELECT 1 FROM left_out", "")) == 1 &&
        store_exec(store, "%s", sql_text("import/cut-jobs")) && store_remove(store, &removal))
        /* The job may go on from what was dropped. */
        store_exec(store,
                   "INSERT INTO left_out SELECT bucket, uid, cluster, end_time, end_time + %f, 1"
                   " FROM cut WHERE 1" LEFT_OUT_UPSERT "; DROP TABLE cut",
                   LONGEST_GAP_S);
    return removal.inputs;
}
