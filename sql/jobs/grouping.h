/* What the steps of group_claims() share. */
#ifndef IOLOG_GROUPING_H
#define IOLOG_GROUPING_H

#include "sql/jobs/group.h"

#define CLOCK_SLACK_S 2
/* How long a script may go between two logged programs. Ids take far longer to come round. */
#define LONGEST_GAP_S (48 * 3600.0)

struct group {
    struct identity identity;
    int64_t input; /* of its first claim */
    unsigned flags;
    bool from_slurm;
    double shift_s;
    double lag_s; /* scratch: from its start to its first log's */
};

struct grouping {
    struct claim *claims;
    size_t count;
    struct group *groups;
    int32_t group_count, run_count;
};

static inline bool numbers_differ(double a, double b)
{
    return a < b || a > b;
}

static inline void learn(double *known, double value)
{
    if (isnan(*known))
        *known = value;
}

static inline bool is_loose_recording(const struct claim *claim)
{
    return claim->type != CLAIM_SLURM && claim->group == NO_GROUP &&
           !isnan(claim->identity.start_time);
}

bool owner_fits(const struct identity *a, const struct identity *b);
/* A `number` of g->group_count starts a new group. */
void join_group(struct grouping *g, struct claim *claim, int32_t number, double shift_s);

/* runs.c */
void form_runs(struct grouping *g);
void join_recordings_to_runs(struct grouping *g);

#endif
