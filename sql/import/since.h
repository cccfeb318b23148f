/* --since leaves out whole jobs, but inputs come one at a time and in any order. So the store notes
 * the old claims whose job may go on past the date, and drops what came of those jobs at the end.
 */
#ifndef IOLOG_SINCE_H
#define IOLOG_SINCE_H

#include "sql/import.h"
#include "sql/jobs.h"
#include "sql/jobs/claim.h"

/* A row of table left_out. */
struct left_out {
    int64_t bucket, uid;
    char cluster[64];
    double start_time, reach_time;
};

#define LEFT_OUT_UPSERT                                                                            \
    " ON CONFLICT (bucket, uid, cluster) DO UPDATE SET start_time = min(start_time, "              \
    "excluded.start_time),"                                                                        \
    " reach_time = max(reach_time, excluded.reach_time), dropped = dropped OR excluded.dropped"

/* Unpacks the first record of a row's claim.facts, and returns the header; -1 if it is empty. */
int claim_column(sqlite3_stmt *row, int column, struct parse_job *job);
/* A job that never started goes by its end, or else by its submission. */
bool is_too_old(const struct parse_job *job, double since);
/* For a claim that is too old. False if its job cannot have gone on until `since`. */
bool reaches_past(uint8_t header, const struct parse_job *job, int64_t bucket, double since,
                  struct left_out *left_out);
void note_left_out(struct store *store, const struct left_out *left_out);
/* Deletes the claims of an input that are not too old, and returns whether any are left. */
bool keep_only_too_old(struct store *store, int64_t input, double since,
                       struct job_changes *changes);
/* In a transaction, with the jobs rebuilt. Returns the number of inputs that went. */
int64_t drop_cut_jobs(struct store *store, double since);

#endif
