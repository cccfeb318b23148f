/* Which claims are one job. "Fits" is not transitive, so the claims of a bucket are always grouped
 * all together, in an order that their content fixes:
 *
 *   1. Slurm's records with times become runs.
 *   2. Logs and series with times join the run that encloses their start.
 *   3. The rest of them join each other where they are close in time.
 *   4. What has no time joins the only job that it fits. */
#include "sql/jobs.h"
#include "sql/jobs/grouping.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RECENT_GROUPS 64
#define UNTIMED_CHOICES 512 /* the latest jobs of an id, which bounds the work */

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

static bool texts_differ(const char *a, bool a_cut, const char *b, bool b_cut)
{
    if (!a || !b)
        return false;
    size_t a_size = strlen(a), b_size = strlen(b);
    if ((a_size < b_size && !a_cut) || (b_size < a_size && !b_cut))
        return true;
    return memcmp(a, b, a_size < b_size ? a_size : b_size) != 0;
}

bool owner_fits(const struct identity *a, const struct identity *b)
{
    return !numbers_differ(a->job_id, b->job_id) && !numbers_differ(a->uid, b->uid) &&
           !numbers_differ(a->array_task, b->array_task) &&
           !texts_differ(a->user, a->user_cut, b->user, b->user_cut) &&
           !texts_differ(a->cluster, a->cluster_cut, b->cluster, b->cluster_cut);
}

void join_group(struct grouping *g, struct claim *claim, int32_t number, double shift_s)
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
        join_group(g, claim, number, 0);
    }
}

static bool was_restarted(const char *state)
{
    char quoted[sizeof RESTARTED_STATES];
    snprintf(quoted, sizeof quoted, "'%s'", state);
    return strstr(RESTARTED_STATES, quoted);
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
        join_group(g, claim, best, 0);
    else if (claim->type != CLAIM_SLURM)
        join_group(g, claim, g->group_count, 0);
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
        join_group(g, claim, grown ? claim[-1].group : g->group_count, 0);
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
            join_group(g, &g->claims[i], number, g->claims[i].shift_s);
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
    join_recordings_to_runs(&g);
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
