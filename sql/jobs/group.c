/* Which claims are one job. "Fits" is not transitive, so the claims of a bucket are always grouped
 * all together, in an order that their content fixes:
 *
 *   1. Slurm's records with times become runs.
 *   2. Logs and series with times join the run that encloses their start.
 *   3. The rest of them join each other where they are close in time.
 *   4. What has no time joins the only job that it fits. */
#include "sql/jobs/group.h"

#include <stdlib.h>
#include <string.h>

#define ZONE_STEP_S 900
#define ZONE_STEPS 104 /* zones differ by up to 26 hours */
#define CLOCK_SLACK_S 2
#define SKEW_SLACK_S 120
/* How long a script may go between two logged programs. Ids take far longer to come round. */
#define LONGEST_GAP_S (48 * 3600.0)
#define LONGEST_RUN_S (60 * 86400.0)
#define RECENT_GROUPS 64
#define RECENT_RUNS 2048    /* at one a minute, further apart than any two zones */
#define UNTIMED_CHOICES 512 /* the latest jobs of an id, which bounds the work */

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

enum run_stage stage_of_state(const char *state)
{
    static const char *const running[] = {"RUNNING",  "SUSPENDED", "COMPLETING", "CONFIGURING",
                                          "RESIZING", "SIGNALING", "STAGE_OUT",  "STOPPED"};
    if (!state)
        return STAGE_UNKNOWN;
    if (strcmp(state, "PENDING") == 0)
        return STAGE_PENDING;
    for (size_t i = 0; i < sizeof running / sizeof running[0]; i++)
        if (strcmp(state, running[i]) == 0)
            return STAGE_RUNNING;
    return STAGE_ENDED;
}

static bool numbers_differ(double a, double b)
{
    return a < b || a > b;
}

static bool texts_differ(const char *a, bool a_cut, const char *b, bool b_cut)
{
    if (!a || !b)
        return false;
    size_t a_size = strlen(a), b_size = strlen(b);
    if ((a_size < b_size && !a_cut) || (b_size < a_size && !b_cut))
        return true;
    return memcmp(a, b, a_size < b_size ? a_size : b_size) != 0;
}

static bool owner_fits(const struct identity *a, const struct identity *b)
{
    return !numbers_differ(a->job_id, b->job_id) && !numbers_differ(a->uid, b->uid) &&
           !numbers_differ(a->array_task, b->array_task) &&
           !texts_differ(a->user, a->user_cut, b->user, b->user_cut) &&
           !texts_differ(a->cluster, a->cluster_cut, b->cluster, b->cluster_cut);
}

static void learn(double *known, double value)
{
    if (isnan(*known))
        *known = value;
}

static void join(struct grouping *g, struct claim *claim, int32_t number, double shift_s)
{
    struct group *group = &g->groups[number];
    struct identity *to = &group->identity;
    const struct identity *from = &claim->identity;
    if (number == g->group_count) {
        g->group_count++;
        *group = (struct group){
            .identity = *from, .input = STORE_OWNER(claim->id), .flags = claim->flags};
    }
    claim->group = number;
    claim->shift_s = shift_s;
    learn(&to->job_id, from->job_id);
    learn(&to->uid, from->uid);
    learn(&to->array_task, from->array_task);
    if (from->user && (!to->user || to->user_cut))
        to->user = from->user, to->user_cut = from->user_cut;
    if (from->cluster && (!to->cluster || to->cluster_cut))
        to->cluster = from->cluster, to->cluster_cut = from->cluster_cut;
    if (group->from_slurm && claim->type != CLAIM_SLURM)
        return;
    to->name = to->name ? to->name : from->name;
    if (from->state && (!to->state || stage_of_state(from->state) > stage_of_state(to->state)))
        to->state = from->state;
    learn(&to->submit_time, from->submit_time + shift_s);
    to->start_time = fmin(to->start_time, from->start_time + shift_s);
    to->end_time = fmax(to->end_time, from->end_time + shift_s);
    to->elapsed_s = fmax(to->elapsed_s, from->elapsed_s);
    group->from_slurm |= claim->type == CLAIM_SLURM;
}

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
static void form_runs(struct grouping *g)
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
                    join(g, claim, run, shift_s);
            }
        }
        if (claim->group == NO_GROUP)
            join(g, claim, g->group_count, 0);
    }
    g->run_count = g->group_count;
}

static bool is_loose_recording(const struct claim *claim)
{
    return claim->type != CLAIM_SLURM && claim->group == NO_GROUP &&
           !isnan(claim->identity.start_time);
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
        join(g, claim, number, claim_shift(run, claim, &best));
        if (!claim->identity.zone_assumed) {
            run->shift_s = run_shift(run, &best);
            run->identity.zone_assumed = false;
        }
    }
    return best_score.recordings > 0;
}

static void chain_recordings(struct grouping *g)
{
    for (struct claim *claim = g->claims; claim < g->claims + g->count; claim++) {
        if (!is_loose_recording(claim) || claim->flags & CLAIM_FORCED)
            continue;
        const struct identity *id = &claim->identity;
        int32_t oldest = g->group_count - RECENT_GROUPS, number = g->group_count;
        for (int32_t at = number - 1; at >= g->run_count && at >= oldest; at--) {
            const struct group *group = &g->groups[at];
            double gap_s =
                (claim->flags | group->flags) & CLAIM_WEAK ? CLOCK_SLACK_S : LONGEST_GAP_S;
            if (owner_fits(&group->identity, id) &&
                id->start_time <=
                    fmax(group->identity.start_time, group->identity.end_time) + gap_s) {
                number = at;
                break;
            }
        }
        join(g, claim, number, 0);
    }
}

static bool was_restarted(const char *state)
{
    return strcmp(state, "REQUEUED") == 0 || strcmp(state, "NODE_FAIL") == 0 ||
           strcmp(state, "PREEMPTED") == 0;
}

/* How well a claim with no times fits: -1 for not at all, else how many of its facts agree. */
static int likeness(const struct group *group, const struct claim *claim)
{
    const struct identity *a = &group->identity, *b = &claim->identity;
    bool states = a->state && b->state, same_state = states && strcmp(a->state, b->state) == 0;
    bool ended = stage_of_state(a->state) == STAGE_ENDED && stage_of_state(b->state) == STAGE_ENDED;
    if (!owner_fits(a, b) ||
        (ended && !same_state && (was_restarted(a->state) || was_restarted(b->state))))
        return -1;
    return same_state + (a->elapsed_s == b->elapsed_s) +
           (a->name && b->name && strncmp(a->name, b->name, strlen(b->name)) == 0) +
           /* Tools show a requeued job's last run unless asked otherwise. */
           !(a->state && was_restarted(a->state));
}

static void place_untimed(struct grouping *g, struct claim *claim)
{
    int32_t best = g->group_count;
    int best_likeness = -1;
    int32_t oldest = g->group_count > UNTIMED_CHOICES ? g->group_count - UNTIMED_CHOICES : 0;
    for (int32_t number = oldest; number < g->group_count; number++) {
        int score = likeness(&g->groups[number], claim);
        if (score >= 0 && score >= best_likeness) {
            claim->unclear = score == best_likeness;
            best = number, best_likeness = score;
        }
    }
    /* A recording is a job in its own right. A record of Slurm's is surely one of those it fits. */
    if (!claim->unclear)
        join(g, claim, best, 0);
    else if (claim->type != CLAIM_SLURM)
        join(g, claim, g->group_count, 0);
}

static bool same_trace_path(const struct claim *a, const struct claim *b)
{
    return a->type == CLAIM_LOG && b->type == CLAIM_LOG && a->identity.name && b->identity.name &&
           strncmp(a->identity.name, b->identity.name, TRACE_NAME_DIGITS) == 0;
}

/* A path that held two traces with no clock saw two runs, and nothing says which of them its
 * neighbours belong to. Such claims are adjacent. */
static void mark_overwritten(struct grouping *g)
{
    for (struct claim *first = g->claims, *end; first < g->claims + g->count; first = end) {
        for (end = first + 1; end < g->claims + g->count && same_trace_path(first, end);)
            end++;
        if (end > first + 1 && strcmp(first->identity.name, end[-1].identity.name) != 0)
            for (struct claim *claim = first; claim < end; claim++)
                claim->overwritten = true;
    }
}

static void place_overwritten(struct grouping *g)
{
    bool has_neighbours = !same_trace_path(g->claims, &g->claims[g->count - 1]);
    for (struct claim *claim = g->claims; claim < g->claims + g->count; claim++) {
        if (!claim->overwritten)
            continue;
        bool grown = claim > g->claims && same_trace_path(claim - 1, claim) &&
                     strcmp(claim[-1].identity.name, claim->identity.name) == 0;
        claim->unclear = has_neighbours;
        join(g, claim, grown ? claim[-1].group : g->group_count, 0);
    }
}

/* --as-job makes one job of its inputs: the one that any of them ran in, or else the only one with
 * that id. */
static void join_forced(struct grouping *g)
{
    int32_t number = g->group_count == 1 ? 0 : g->group_count;
    for (size_t i = g->count; i-- > 0;)
        if (g->claims[i].flags & CLAIM_FORCED && g->claims[i].group != NO_GROUP)
            number = g->claims[i].group;
    for (size_t i = 0; i < g->count; i++)
        if (g->claims[i].flags & CLAIM_FORCED)
            join(g, &g->claims[i], number, g->claims[i].shift_s);
}

/* Known times come first. */
static int compare_times(double a, double b)
{
    return isnan(a) || isnan(b) ? COMPARE(isnan(a) != 0, isnan(b) != 0) : COMPARE(a, b);
}

static int compare_claims(const void *left, const void *right)
{
    const struct claim *a = left, *b = right;
    size_t a_size = (size_t)(a->end - a->facts), b_size = (size_t)(b->end - b->facts);
    int order = COMPARE(a->group, b->group);
    order = order ? order : COMPARE(a->identity.zone_assumed, b->identity.zone_assumed);
    order = order ? order : compare_times(a->identity.submit_time, b->identity.submit_time);
    order = order ? order : compare_times(a->identity.start_time, b->identity.start_time);
    order = order ? order : COMPARE(b->type, a->type);
    order = order ? order : COMPARE(b_size, a_size);
    order = order ? order : memcmp(a->facts, b->facts, a_size);
    return order ? order : COMPARE(a->id, b->id);
}

int32_t group_claims(struct claim *claims, size_t count)
{
    for (size_t i = 0; i < count; i++)
        claims[i].group = count == 1 ? 0 : NO_GROUP;
    if (count <= 1)
        return (int32_t)count;
    struct grouping g = {claims, count, reallocarray(NULL, count + 1, sizeof *g.groups), 0, 0};
    if (!g.groups)
        return -1;
    qsort(claims, count, sizeof *claims, compare_claims);
    form_runs(&g);
    bool zones = false;
    for (size_t i = 0; i < count; i++)
        zones |= claims[i].identity.zone_assumed;
    while (g.run_count && join_runs(&g, CLOCK_SLACK_S, zones))
        continue;
    if (g.run_count)
        join_runs(&g, SKEW_SLACK_S, false);
    chain_recordings(&g);
    join_forced(&g);
    mark_overwritten(&g);
    for (size_t i = 0; i < count; i++)
        if (claims[i].group == NO_GROUP && !claims[i].overwritten)
            place_untimed(&g, &claims[i]);
    place_overwritten(&g);
    for (size_t i = 0; i < count; i++)
        if (claims[i].group != NO_GROUP && claims[i].identity.zone_assumed)
            claims[i].shift_s += g.groups[claims[i].group].shift_s;
    free(g.groups);
    qsort(claims, count, sizeof *claims, compare_claims);
    return g.group_count;
}
