/* Grouping claims into jobs, and writing what each job's claims add up to. */
#ifndef IOLOG_GROUP_H
#define IOLOG_GROUP_H

#include "sql/jobs/claim.h"
#include "sql/rows.h"

/* What tells one run from another. Unknown is NAN or NULL. */
struct identity {
    double job_id, array_task, uid;
    const char *user, *cluster, *name, *state;
    bool user_cut, cluster_cut;
    double submit_time, start_time, end_time, elapsed_s;
    bool zone_assumed;
};

#define NO_GROUP (-1)

struct claim {
    int64_t id, bucket;
    size_t size;
    const uint8_t *facts, *end; /* the records, after the header */
    enum claim_type type;
    unsigned flags;
    struct identity identity;
    int32_t group;
    bool overwritten;
    bool unclear;   /* it fits several jobs alike */
    double shift_s; /* what its times are off by, for want of a zone */
};

/* Sorts the claims by group, and within one by content, and returns the number of groups. Claims
 * with NO_GROUP come first. The outcome depends only on which claims there are. -1 if out of
 * memory. */
int32_t group_claims(struct claim *claims, size_t count);

enum run_stage {
    STAGE_PENDING,
    STAGE_RUNNING,
    STAGE_UNKNOWN,
    STAGE_ENDED,
};
enum run_stage stage_of_state(const char *state);

/* Derived rows on their way in. */
enum derived_table {
    DERIVED_JOB,
    DERIVED_STEP,
    DERIVED_JOB_LOG,
    DERIVED_JOB_SERIES,
    DERIVED_JOB_FILE,
    DERIVED_JOB_PLACE,
    DERIVED_UNCLEAR,
    DERIVED_TABLES,
};

struct derived {
    struct store *store;
    struct rows *rows[DERIVED_TABLES];
};

/* Starts a row with its id; NULL after a failure. */
struct rows *derived_row(struct derived *derived, enum derived_table table, size_t width,
                         int64_t id);

void put_fields(struct rows *rows, const struct parse_job *record, const enum parse_field *fields,
                size_t count);

/* One job being built. */
struct job {
    int64_t key;
    const struct claim *claims;
    size_t claim_count;

    struct parse_job facts; /* Slurm's, with what logs and series say where it is silent */
    double mem_together_bytes;

    char *program;
    int64_t logs, processes;
    bool incomplete;
    double io_s, logs_start_time, logs_end_time, logs_elapsed_s;
    struct kind_sum {
        int64_t files, bytes[2];
    } kinds[STORE_KINDS];
    bool knows_bytes[2];
};

/* Each fills its part of the job and writes the rows that belong to that part. */
void job_merge_slurm(struct derived *derived, struct job *job);
void job_sum_logs(struct derived *derived, struct job *job);
void job_sum_files(struct derived *derived, struct job *job, const int64_t *logs, size_t count);
void unjoin_dump(struct store *store, int64_t counters);
void join_dumps(struct store *store, int64_t counters, int64_t events);
void job_choose_series(struct derived *derived, const struct job *job);

#endif
