#include "libparse/slurm/draft.h"

#include <math.h>
#include <stdlib.h>

/* Only a repeated hour gives a time this large an error. */
#define CLOCK_CHANGE_S 1800

_Static_assert(PARSE_FIELDS < 64 && NO_SLOT <= 128, "the slots must fit in draft.known");

void draft_start(struct draft *draft, enum parse_authority authority, struct reading *reading)
{
    draft->reading = reading;
    draft->authority = authority;
    draft->local_times = draft->no_nodes = false;
    draft->known[0] = draft->known[1] = 0;
}

/* A cut falls between bytes, and so perhaps inside a character. */
static struct span whole_characters(struct span text)
{
    const char *lead = text.end;
    while (lead > text.at && text.end - lead < 3 && (lead[-1] & 0xc0) == 0x80)
        lead--;
    if (lead == text.at || (lead[-1] & 0xc0) != 0xc0)
        return text;
    unsigned char first = (unsigned char)*--lead;
    if (text.end - lead < (first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : 2))
        text.end = lead;
    return text;
}

void draft_set_text(struct draft *draft, enum parse_field field, struct span text, bool cut)
{
    if (span_size(text) > PARSE_MAX_NAME) {
        text.end = text.at + PARSE_MAX_NAME;
        cut = true;
    }
    if (cut)
        text = whole_characters(text);
    size_t size = span_size(text);
    if (!size || (draft_has(draft, field) && draft->slot[field].error <= cut))
        return;
    if (size >= draft->text[field].capacity &&
        !parse_reserve(&draft->text[field].at, &draft->text[field].capacity, size + 1, 1)) {
        reading_out_of_memory(draft->reading);
        return;
    }
    *(char *)mempcpy(draft->text[field].at, text.at, size) = '\0';
    draft_set(draft, field, (struct amount){0, cut});
}

bool draft_text_is(const struct draft *draft, enum parse_field field, const char *text)
{
    return draft_has(draft, field) && *draft->text[field].at == *text &&
           strcmp(draft->text[field].at, text) == 0;
}

void draft_set_id(struct draft *draft, const struct job_id *id)
{
    double number = (double)id->number;
    draft_set_text(draft, PARSE_STEP, id->step, false);
    if (id->task != PARSE_NONE) {
        draft_set_exact(draft, PARSE_ARRAY_JOB_ID, number);
        draft_set_exact(draft, PARSE_ARRAY_TASK, (double)id->task);
        return;
    }
    if (id->offset != PARSE_NONE) {
        draft_set_exact(draft, PARSE_HET_JOB_ID, number);
        draft_set_exact(draft, PARSE_HET_OFFSET, (double)id->offset);
        number += (double)id->offset;
    } else if (id->pending.at) {
        draft_set_exact(draft, PARSE_ARRAY_JOB_ID, number);
        draft_set_text(draft, PARSE_ARRAY_PENDING, id->pending, id->pending_cut);
    }
    draft_set_exact(draft, PARSE_JOB_ID, number);
}

static double value_of(const struct draft *draft, int slot)
{
    return draft_has(draft, slot) ? draft->slot[slot].value : NAN;
}

static void forget_zero(struct draft *draft, int slot)
{
    if (value_of(draft, slot) == 0)
        draft_forget(draft, slot);
}

/* Fills an empty slot with `factor` times another, and `doubt` more error. */
static void fall_back(struct draft *draft, int slot, int source, double factor, double doubt)
{
    if (!draft_has(draft, slot) && value_of(draft, source) > 0)
        draft_set(draft, slot,
                  (struct amount){draft->slot[source].value * factor,
                                  draft->slot[source].error * factor + doubt});
}

/* For a figure whose error is as large as itself. */
static struct amount estimate(struct amount each, double count)
{
    return (struct amount){each.value * count, (each.value + each.error) * count};
}

/* NAN if unknown. */
static double task_count(const struct draft *draft)
{
    if (value_of(draft, PARSE_TASKS) > 0)
        return draft->slot[PARSE_TASKS].value;
    return draft_text_is(draft, PARSE_STEP, "batch") ? 1 : NAN;
}

bool draft_total(const struct draft *draft, enum usage usage, struct amount *total)
{
    int sum = SLOT_TOTAL + (int)usage, mean = SLOT_MEAN + (int)usage, max = SLOT_MAX + (int)usage;
    *total = draft_has(draft, sum) ? draft->slot[sum] : (struct amount){NAN, INFINITY};
    if (total->error == 0 || !(draft_has(draft, mean) || draft_has(draft, max)))
        return !isnan(total->value);
    double tasks = task_count(draft);
    if (draft_has(draft, mean)) {
        /* Slurm drops the fraction of a mean. */
        double error = tasks * draft->slot[mean].error + (tasks - 1);
        if (error < total->error)
            *total = (struct amount){draft->slot[mean].value * tasks, error};
    }
    if (draft_has(draft, max) && tasks == 1 && draft->slot[max].error < total->error)
        *total = draft->slot[max];
    if (draft_has(draft, max) && isnan(total->value))
        *total = estimate(draft->slot[max], tasks);
    return !isnan(total->value);
}

/* Elapsed tells which reading of a repeated hour is meant. */
static void settle_repeated_hour(struct draft *draft)
{
    struct amount *start = &draft->slot[PARSE_START_TIME], *end = &draft->slot[PARSE_END_TIME];
    double elapsed = draft_has(draft, PARSE_ELAPSED_S) ? value_of(draft, PARSE_ELAPSED_S) : 0;
    double slack = end->value - start->value - elapsed;
    if (end->error >= CLOCK_CHANGE_S && slack < 0) {
        *end = (struct amount){end->value + end->error, 0};
        if (start->error >= CLOCK_CHANGE_S)
            start->error = 0;
    } else if (start->error >= CLOCK_CHANGE_S && elapsed > 0 && slack >= start->error) {
        *start = (struct amount){start->value + start->error, 0};
    }
}

static void finish_times(struct draft *draft)
{
    bool pending = draft_text_is(draft, PARSE_STATE, "PENDING") ||
                   draft_text_is(draft, PARSE_STATE, "REQUEUE_HOLD");
    if (pending || draft_text_is(draft, PARSE_STATE, "RUNNING") ||
        draft_text_is(draft, PARSE_STATE, "SUSPENDED") ||
        draft_text_is(draft, PARSE_STATE, "CONFIGURING") ||
        draft_text_is(draft, PARSE_STATE, "STOPPED")) {
        draft_forget(draft, PARSE_END_TIME);
        draft_forget(draft, PARSE_EXIT_CODE);
        draft_forget(draft, PARSE_EXIT_SIGNAL);
        /* CPU time is booked only when a step ends. */
        for (int slot = SLOT_USER_CPU_S; slot <= SLOT_SYSTEM_CPU_S; slot++)
            forget_zero(draft, slot);
        forget_zero(draft, PARSE_CPU_S);
        forget_zero(draft, PARSE_CPU_EFFICIENCY);
    }
    if (draft_has(draft, PARSE_START_TIME) && draft_has(draft, PARSE_END_TIME)) {
        settle_repeated_hour(draft);
        const struct amount *start = &draft->slot[PARSE_START_TIME];
        const struct amount *end = &draft->slot[PARSE_END_TIME];
        if (!draft_has(draft, PARSE_ELAPSED_S)) /* includes time suspended, so never exact */
            draft_set(draft, PARSE_ELAPSED_S,
                      (struct amount){end->value - start->value, 1 + end->error + start->error});
    }
    if (draft_has(draft, PARSE_STEP)) {
        draft_forget(draft, PARSE_SUBMIT_TIME);
        return;
    }
    /* A job cancelled while it waited can have its end as its start. */
    bool nowhere = draft->no_nodes || (!draft_has(draft, PARSE_NODE_LIST) &&
                                       draft_text_is(draft, PARSE_STATE, "CANCELLED"));
    if (pending || (nowhere && value_of(draft, PARSE_ELAPSED_S) == 0))
        draft_forget(draft, PARSE_START_TIME);
}

static void finish_resources(struct draft *draft)
{
    static const int never_zero[] = {PARSE_CPUS,
                                     PARSE_NODES,
                                     PARSE_TASKS,
                                     PARSE_TIME_LIMIT_S,
                                     PARSE_ENERGY_J,
                                     PARSE_MEM_LIMIT_BYTES,
                                     PARSE_GPU_MEM_LIMIT_BYTES};
    for (size_t i = 0; i < COUNT_OF(never_zero); i++)
        forget_zero(draft, never_zero[i]);
    fall_back(draft, PARSE_CPUS, SLOT_ALLOCATION + RESOURCE_CPUS, 1, 0);
    fall_back(draft, PARSE_NODES, SLOT_ALLOCATION + RESOURCE_NODES, 1, 0);
    if (!draft_has(draft, PARSE_NODES) && draft_has(draft, PARSE_NODE_LIST) &&
        !draft->slot[PARSE_NODE_LIST].error) {
        /* Not exact, since a list can be cut with nothing to show it. */
        double nodes = count_nodes(span_of(draft->text[PARSE_NODE_LIST].at));
        if (nodes)
            draft_set(draft, PARSE_NODES, (struct amount){nodes, 0.5});
    }
    fall_back(draft, PARSE_MEM_LIMIT_BYTES, SLOT_ALLOCATION + RESOURCE_MEM, 1, 0);
    fall_back(draft, PARSE_GPUS, SLOT_ALLOCATION + RESOURCE_GPUS, 1, 0);
    fall_back(draft, PARSE_GPUS, SLOT_ALLOCATION + RESOURCE_TYPED_GPUS, 1, 0);
    fall_back(draft, PARSE_ENERGY_J, SLOT_ALLOCATION + RESOURCE_ENERGY, 1, 0);
    double cpus = round(value_of(draft, SLOT_RESERVED_CPU_S) / value_of(draft, PARSE_ELAPSED_S));
    if (!draft_has(draft, PARSE_CPUS) && cpus > 0)
        draft_set(draft, PARSE_CPUS, (struct amount){cpus, draft->slot[PARSE_ELAPSED_S].error});
    /* A job can get more than it asked for, so a request yields to any source's allocation. */
    fall_back(draft, PARSE_CPUS, SLOT_REQUEST + RESOURCE_CPUS, 1, 1);
    fall_back(draft, PARSE_NODES, SLOT_REQUEST + RESOURCE_NODES, 1, 1);
    if (draft_has(draft, PARSE_STEP)) /* which repeats its job's request */
        return;
    fall_back(draft, PARSE_MEM_LIMIT_BYTES, SLOT_REQUEST + RESOURCE_MEM, 1, 1);
    fall_back(draft, PARSE_MEM_LIMIT_BYTES, SLOT_MEM_PER_CPU, value_of(draft, PARSE_CPUS), 1);
    fall_back(draft, PARSE_MEM_LIMIT_BYTES, SLOT_MEM_PER_NODE, value_of(draft, PARSE_NODES), 1);
    fall_back(draft, PARSE_GPUS, SLOT_REQUEST + RESOURCE_GPUS, 1, 1);
    fall_back(draft, PARSE_GPUS, SLOT_REQUEST + RESOURCE_TYPED_GPUS, 1, 1);
}

static void finish_cpu(struct draft *draft)
{
    struct amount user = draft->slot[SLOT_USER_CPU_S], system = draft->slot[SLOT_SYSTEM_CPU_S];
    if (!draft_has(draft, PARSE_CPU_S) && draft_has(draft, SLOT_USER_CPU_S) &&
        draft_has(draft, SLOT_SYSTEM_CPU_S))
        draft_set(draft, PARSE_CPU_S,
                  (struct amount){user.value + system.value, user.error + system.error});
    /* The polled figure misses what came after the last poll. */
    struct amount polled;
    if (!(value_of(draft, PARSE_CPU_S) > 0) && draft_total(draft, USAGE_CPU, &polled)) {
        if (polled.value > 0)
            draft_forget(draft, PARSE_CPU_S);
        draft_set(draft, PARSE_CPU_S, (struct amount){polled.value, polled.error + 1});
    }
}

static void finish_usage(struct draft *draft)
{
    struct amount total;
    if (draft_total(draft, USAGE_READ, &total))
        draft_set(draft, PARSE_READ_BYTES, total);
    if (draft_total(draft, USAGE_WRITTEN, &total))
        draft_set(draft, PARSE_WRITTEN_BYTES, total);
    fall_back(draft, PARSE_MAX_RSS_BYTES, SLOT_MAX + USAGE_MEM, 1, 0);
    if (draft->authority == PARSE_FROM_SSTAT) {
        /* Its mean and total are of this moment; only its maximum is a peak. */
        double tasks = task_count(draft);
        struct amount largest = draft->slot[PARSE_MAX_RSS_BYTES];
        if (draft_has(draft, PARSE_MAX_RSS_BYTES))
            draft_set(draft, PARSE_MEM_PEAK_BYTES, tasks == 1 ? largest : estimate(largest, tasks));
    } else if (draft_total(draft, USAGE_MEM, &total)) {
        draft_set(draft, PARSE_MEM_PEAK_BYTES, total);
    }
    if (draft_total(draft, USAGE_GPU_MEM, &total))
        draft_set(draft, PARSE_GPU_MEM_PEAK_BYTES, total);
    /* A cluster that measures GPUs prints 0 for the steps that have none. */
    if (draft_total(draft, USAGE_GPU_PERCENT, &total) &&
        (total.value > 0 || draft_has(draft, PARSE_GPUS)))
        draft_set(draft, PARSE_GPU_LOAD, (struct amount){total.value / 100, total.error / 100});
    /* No process runs in no memory: it was never polled. */
    forget_zero(draft, PARSE_MEM_PEAK_BYTES);
    forget_zero(draft, PARSE_GPU_MEM_PEAK_BYTES);
    if (!draft_has(draft, PARSE_MEM_PEAK_BYTES))
        forget_zero(draft, PARSE_MEM_EFFICIENCY);
}

void draft_finish(struct draft *draft, struct parse_job *job)
{
    finish_times(draft);
    finish_resources(draft);
    finish_cpu(draft);
    finish_usage(draft);
    job->authority = draft->authority;
    job->zone_assumed = draft->local_times && !draft->reading->options->zone_named;
    job->known = draft->known[0] & ((UINT64_C(1) << PARSE_FIELDS) - 1);
    memset(job->value, 0, sizeof job->value);
    memset(job->error, 0, sizeof job->error);
    for (uint64_t left = job->known; left; left &= left - 1) {
        int field = __builtin_ctzll(left);
        if (field < PARSE_TEXT_FIELDS)
            job->value[field].text = draft->text[field].at;
        else
            job->value[field].real = draft->slot[field].value;
        job->error[field] = draft->slot[field].error;
    }
    /* 130.05M is no whole number of bytes. */
    for (int field = PARSE_NODES; field <= PARSE_WRITTEN_BYTES; field++)
        if (job->error[field] > 0 && field != PARSE_CPU_S)
            job->value[field].real = round(job->value[field].real);
}

bool draft_send(struct draft *draft)
{
    struct parse_job job;
    draft_finish(draft, &job);
    return reading_send(draft->reading, PARSE_JOB, &job);
}

void draft_free(struct draft *draft)
{
    for (int field = 0; field < PARSE_TEXT_FIELDS; field++)
        free(draft->text[field].at);
}
