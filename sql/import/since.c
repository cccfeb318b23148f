#include "sql/import/since.h"

#include "sql/jobs/grouping.h"
#include "sql/remove.h"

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
    learn(&end, start + (running ? LONGEST_RUN_S : time_or_zero(number_of(job, PARSE_ELAPSED_S))));
    bool chains = CLAIM_TYPE(header) != CLAIM_SLURM && !(CLAIM_FLAGS(header) & CLAIM_WEAK);
    *left_out = (struct left_out){bucket, to_count(number_of(job, PARSE_UID)), start,
                                  end + (chains ? LONGEST_GAP_S : CLOCK_SLACK_S)};
    return start < since && left_out->reach_time >= since;
}

void note_left_out(struct store *store, const struct left_out *left_out)
{
    store_run(store,
              store_query(store, "INSERT INTO left_out VALUES (?, ?, ?, ?)" LEFT_OUT_UPSERT, "iirr",
                          left_out->bucket, left_out->uid == PARSE_NONE ? -1 : left_out->uid,
                          left_out->start_time, left_out->reach_time));
}

int64_t drop_cut_jobs(struct store *store, double since)
{
    /* Slurm's record dates a job itself, and what was imported with no such limit was asked for. */
    static char cut[] =
        "j.id IN (SELECT c.id FROM left_out t CROSS JOIN job c ON c.job_id = t.bucket OR c.bucket "
        "= t.bucket"
        " WHERE c.start_time <= t.reach_time AND coalesce(c.uid = nullif(t.uid, -1), 1)"
        "  AND c.state IS NULL AND c.submit_time IS NULL"
        "  AND (SELECT since FROM input WHERE id = c.first_claim >> 32) > t.start_time"
        "  AND NOT EXISTS (SELECT 1 FROM job_log jl CROSS JOIN input i ON i.id = jl.log"
        "                  WHERE jl.job = c.id AND NOT coalesce(i.since > t.start_time, 0)))";
    struct removal removal = {.jobs = &(struct selection){.store = store, .jobs = cut},
                              .since = since};
    store_run(store, store_query(store, "DELETE FROM left_out WHERE reach_time < ?", "r", since));
    if (store_scalar(store, store_query(store, "SELECT 1 FROM left_out", "")) == 1)
        store_remove(store, &removal);
    return removal.inputs;
}
