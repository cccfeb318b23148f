/* Slurm's runs: which of its records are one, and which logs and series started in each. Local
 * times may be off by any zone's offset. */
#include "sql/jobs/grouping.h"

#define ZONE_STEP_S 900
#define ZONE_STEPS 104   /* zones differ by up to 26 hours */
#define RECENT_RUNS 2048 /* at one a minute, further apart than any two zones */
#define SKEW_SLACK_S 120
#define LONGEST_RUN_S (60 * 86400.0)

static bool is_timed(const struct claim *claim)
{
    const struct identity *id = &claim->identity;
    return !isnan(id->submit_time) || !isnan(id->start_time) || !isnan(id->end_time);
}

static bool is_zone_offset(double seconds)
{
    return fabs(seconds) <= ZONE_STEP_S * ZONE_STEPS && fmod(seconds, ZONE_STEP_S) == 0;
}

static double known_end(const struct identity *id)
{
    return isnan(id->end_time) ? id->start_time + id->elapsed_s : id->end_time;
}

enum closeness {
    SAME_MOMENT,
    SAME_BUT_FOR_ZONE,
    OVERLAPPING, /* as when sacct -T has clipped one of them */
    CLOSENESSES,
};

/* The shift that makes the claim this run, or NAN. */
static double match_run(const struct group *run, const struct claim *claim,
                        enum closeness closeness)
{
    const struct identity *a = &run->identity, *b = &claim->identity;
    double submit_s = a->submit_time - b->submit_time, start_s = a->start_time - b->start_time;
    double end_s = a->end_time - b->end_time;
    if (closeness == SAME_MOMENT)
        return submit_s == 0 || start_s == 0 || (isnan(submit_s) && isnan(start_s) && end_s == 0)
                   ? 0
                   : NAN;
    if (closeness == OVERLAPPING) {
        bool apart = a->start_time >= known_end(b) || b->start_time >= known_end(a) ||
                     a->submit_time > fmax(b->start_time, b->end_time) ||
                     b->submit_time > fmax(a->start_time, a->end_time);
        return isnan(submit_s) && !apart && !(isnan(start_s) && !isnan(end_s)) ? 0 : NAN;
    }
    /* One dump is in one zone, so its rows an hour apart are two runs, as scrontab makes them. */
    if ((!a->zone_assumed && !b->zone_assumed) || run->input == STORE_OWNER(claim->id))
        return NAN;
    double shift_s = !isnan(submit_s) ? submit_s : !isnan(start_s) ? start_s : end_s;
    bool within = b->start_time + shift_s >= a->start_time && b->end_time + shift_s <= a->end_time;
    bool agrees = !numbers_differ(start_s, shift_s) && !numbers_differ(end_s, shift_s);
    bool encloses =
        b->start_time + shift_s <= a->start_time && b->end_time + shift_s >= a->end_time;
    return is_zone_offset(shift_s) && (agrees || (!isnan(submit_s) && (within || encloses)))
               ? shift_s
               : NAN;
}

/* Claims of one kind are sorted by the same time. */
static int clock_kind(const struct identity *id)
{
    return id->zone_assumed << 2 | (isnan(id->submit_time) != 0) << 1 |
           (isnan(id->submit_time) && isnan(id->start_time));
}

/* scrontab gives all its runs one id, so of the runs of its own kind a claim tries only the latest.
 */
void form_runs(struct grouping *g)
{
    int kind = -1;
    int32_t first_of_kind = 0;
    for (struct claim *claim = g->claims; claim < g->claims + g->count; claim++) {
        if (claim->type != CLAIM_SLURM || !is_timed(claim) || claim->flags & CLAIM_FORCED)
            continue;
        if (clock_kind(&claim->identity) != kind)
            kind = clock_kind(&claim->identity), first_of_kind = g->group_count;
        int32_t oldest = g->group_count - RECENT_RUNS;
        for (int closeness = 0; closeness < CLOSENESSES && claim->group == NO_GROUP; closeness++) {
            for (int32_t run = g->group_count - 1; run >= 0 && claim->group == NO_GROUP;
                 run = (run == oldest && run > first_of_kind ? first_of_kind : run) - 1) {
                double shift_s = match_run(&g->groups[run], claim, (enum closeness)closeness);
                if (!isnan(shift_s) && owner_fits(&g->groups[run].identity, &claim->identity))
                    join_group(g, claim, run, shift_s);
            }
        }
        if (claim->group == NO_GROUP)
            join_group(g, claim, g->group_count, 0);
    }
    g->run_count = g->group_count;
}

/* How a run and a recording are compared: one's clock may be off by a zone's offset. */
struct trial {
    double offset_s, slack_s;
};

static double run_shift(const struct group *run, const struct trial *trial)
{
    return run->identity.zone_assumed ? trial->offset_s : run->shift_s;
}

static double claim_shift(const struct group *run, const struct claim *claim,
                          const struct trial *trial)
{
    return claim->identity.zone_assumed && !run->identity.zone_assumed ? trial->offset_s : 0;
}

/* The run that a recording started in, the latest if several. `lag_s` gets how far in. */
static int32_t enclosing_run(const struct grouping *g, const struct claim *claim,
                             const struct trial *trial, double *lag_s)
{
    int32_t best = NO_GROUP;
    for (int32_t number = 0; number < g->run_count; number++) {
        const struct group *run = &g->groups[number];
        const struct identity *id = &run->identity;
        double at =
            claim->identity.start_time + claim_shift(run, claim, trial) - run_shift(run, trial);
        /* In the last, loosest trial the start may have been clipped by sacct -T. */
        double from = trial->slack_s > CLOCK_SLACK_S || isnan(id->start_time)
                          ? fmin(id->submit_time, id->start_time)
                          : id->start_time;
        double to = stage_of_state(id->state) == STAGE_ENDED ? known_end(id) : id->end_time;
        learn(&from, to - (isnan(id->elapsed_s) ? LONGEST_RUN_S : id->elapsed_s));
        learn(&to, from + LONGEST_RUN_S);
        bool same_owner = id->uid == claim->identity.uid || (id->user && claim->identity.user);
        if (at < from - trial->slack_s || at > to + trial->slack_s ||
            !owner_fits(id, &claim->identity) || (claim->flags & CLAIM_WEAK && !same_owner))
            continue;
        double lag = at - from + (at < from || at > to + 1 ? LONGEST_RUN_S : 0);
        if (best == NO_GROUP || lag < *lag_s)
            best = number, *lag_s = lag;
    }
    return best;
}

struct score {
    int64_t recordings, runs;
    int roundness;
    double lag_s;
};

static struct score try_offset(struct grouping *g, const struct trial *trial)
{
    struct score score = {.roundness = (trial->offset_s == 0) + (fmod(trial->offset_s, 3600) == 0)};
    for (int32_t run = 0; run < g->run_count; run++)
        g->groups[run].lag_s = NAN;
    for (const struct claim *claim = g->claims; claim < g->claims + g->count; claim++) {
        double lag_s = 0;
        int32_t run = is_loose_recording(claim) ? enclosing_run(g, claim, trial, &lag_s) : NO_GROUP;
        if (run == NO_GROUP)
            continue;
        score.recordings++;
        g->groups[run].lag_s = fmin(g->groups[run].lag_s, lag_s);
    }
    for (int32_t run = 0; run < g->run_count; run++) {
        score.runs += !isnan(g->groups[run].lag_s);
        score.lag_s += time_or_zero(g->groups[run].lag_s);
    }
    return score;
}

static bool is_better(const struct score *a, const struct score *b)
{
    if (a->recordings != b->recordings)
        return a->recordings > b->recordings;
    if (a->runs != b->runs)
        return a->runs > b->runs;
    return a->roundness != b->roundness ? a->roundness > b->roundness : a->lag_s < b->lag_s;
}

/* Joins recordings under the offset that fits most of them. False if none joined. */
static bool join_runs(struct grouping *g, double slack_s, bool try_zones)
{
    struct trial best = {0, slack_s};
    struct score best_score = try_offset(g, &best);
    int64_t loose = 0;
    for (size_t i = 0; i < g->count; i++)
        loose += is_loose_recording(&g->claims[i]);
    try_zones &= best_score.recordings < loose || best_score.runs < g->run_count;
    for (int step = -ZONE_STEPS; try_zones && loose && step <= ZONE_STEPS; step++) {
        struct trial trial = {(double)step * ZONE_STEP_S, slack_s};
        struct score score = try_offset(g, &trial);
        if (is_better(&score, &best_score))
            best = trial, best_score = score;
    }
    for (struct claim *claim = g->claims; claim < g->claims + g->count; claim++) {
        double lag_s = 0;
        int32_t number =
            is_loose_recording(claim) ? enclosing_run(g, claim, &best, &lag_s) : NO_GROUP;
        if (number == NO_GROUP)
            continue;
        struct group *run = &g->groups[number];
        join_group(g, claim, number, claim_shift(run, claim, &best));
        if (!claim->identity.zone_assumed) {
            run->shift_s = run_shift(run, &best);
            run->identity.zone_assumed = false;
        }
    }
    return best_score.recordings > 0;
}

void join_recordings_to_runs(struct grouping *g)
{
    bool zones = false;
    for (size_t i = 0; i < g->count; i++)
        zones |= g->claims[i].identity.zone_assumed;
    while (g->run_count && join_runs(g, CLOCK_SLACK_S, zones))
        continue;
    if (g->run_count)
        join_runs(g, SKEW_SLACK_S, false);
}
