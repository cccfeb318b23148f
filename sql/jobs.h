/* Keeping the derived tables in step with the facts. Import, merge and remove all end here. */
#ifndef IOLOG_JOBS_H
#define IOLOG_JOBS_H

#include "sql/store.h"

/* In which Slurm leaves a run that another of the same job follows; a list for SQL. */
#define RESTARTED_STATES "'REQUEUED', 'NODE_FAIL', 'PREEMPTED'"

struct job_changes {
    int64_t *buckets; /* that lost a claim */
    size_t count, capacity;
    int64_t redone; /* stored jobs that the last rebuild replaced */
};

/* Regroups and sums every bucket that lost a claim or has a new input, and empties the list. New
 * jobs get their keys in the order of their inputs. */
bool jobs_rebuild(struct store *store, struct job_changes *changes);

/* Deletes a range of claims, with their series. */
bool jobs_delete_claims(struct store *store, int64_t first, int64_t last,
                        struct job_changes *changes);
/* For an input that lacks some of its file's jobs: importing the file again then brings them in. */
bool jobs_mark_trimmed(struct store *store, int64_t input);
/* Deletes an input with all its facts. */
bool jobs_delete_input(struct store *store, int64_t input, struct job_changes *changes);

/* Calls `found` with the id of each claim that makes up a job. */
bool jobs_list_claims(struct store *store, int64_t job, void (*found)(void *context, int64_t claim),
                      void *context);

#endif
