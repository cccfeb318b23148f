/* A job or step of sacct --json, or of slurmrestd's slurmdb endpoints, from 21.08 to 25.11. Each
 * value is read by its type and not by the version. Times are epoch seconds and limits minutes. */
#include "libparse/slurm/fields.h"
#include "libparse/slurm/json.h"

#include <math.h>
#include <stdio.h>

/* Slurm prints a stride, as in 1-99:2, only for more tasks than this. */
#define FEW_TASKS 10

/* The member at a path such as "time.total.seconds", or NULL. */
static const json_t *member(const json_t *value, const char *path)
{
    for (; value && *path; path += *path == '.') {
        size_t size = strcspn(path, ".");
        value = json_object_getn(value, path, size);
        path += size;
    }
    return value;
}

/* A number, or {set, infinite, number}; NAN for neither. */
static double number_at(const json_t *value, const char *path)
{
    value = member(value, path);
    if (json_is_true(member(value, "set")) && !json_is_true(member(value, "infinite")))
        value = member(value, "number");
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* A string, or the first of an array of them; empty for neither. */
static struct span text_at(const json_t *value, const char *path)
{
    value = member(value, path);
    const char *text = json_string_value(json_is_array(value) ? json_array_get(value, 0) : value);
    return span_of(text ? text : "");
}

static void set_count(struct draft *draft, int slot, const json_t *value, const char *path)
{
    double number = number_at(value, path);
    if (number < SLURM_NO_VALUE)
        draft_set_exact(draft, slot, number);
}

/* For ids and times, where 0 means none. */
static bool set_nonzero(struct draft *draft, int slot, const json_t *value, const char *path)
{
    if (number_at(value, path) > 0)
        set_count(draft, slot, value, path);
    return draft_has(draft, slot);
}

static void set_text(struct draft *draft, enum parse_field field, const json_t *value,
                     const char *path)
{
    draft_set_text(draft, field, text_at(value, path), false);
}

/* An array of {type, name, count}. */
static void set_tres(struct draft *draft, int first_slot, bool out, const json_t *value,
                     const char *path)
{
    const json_t *list = member(value, path);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        struct span key = text_at(item, "type"), name = text_at(item, "name");
        char joined[128];
        if (span_size(name)) {
            snprintf(joined, sizeof joined, "%s/%s", key.at, name.at);
            key = span_of(joined);
        }
        bool milliseconds = first_slot >= SLOT_MAX && span_is(key, "cpu");
        tres_set(draft, first_slot, out, key, number_at(item, "count") / (milliseconds ? 1000 : 1));
    }
}

static void set_exit(struct draft *draft, const json_t *value)
{
    const json_t *exit = member(value, "exit_code");
    double code = number_at(exit, "return_code");
    double signal = fmax(number_at(exit, "signal.id"), number_at(exit, "signal.signal_id"));
    if (signal > 0 && signal < SLURM_NO_VALUE) {
        code = 0;
    } else if (code == 0 && json_is_string(member(exit, "status")) &&
               !draft_text_is(draft, PARSE_STATE, "COMPLETED")) {
        return; /* 22.05 reports success for every exit but a signal */
    } else {
        signal = 0;
    }
    if (code <= UINT8_MAX) {
        draft_set_exact(draft, PARSE_EXIT_CODE, code);
        draft_set_exact(draft, PARSE_EXIT_SIGNAL, signal);
    }
}

static bool set_ids(struct draft *draft, const json_t *job)
{
    if (set_nonzero(draft, PARSE_ARRAY_JOB_ID, job, "array.job_id"))
        set_count(draft, PARSE_ARRAY_TASK, job, "array.task_id");
    if (set_nonzero(draft, PARSE_HET_JOB_ID, job, "het.job_id"))
        set_count(draft, PARSE_HET_OFFSET, job, "het.job_offset");
    set_text(draft, PARSE_CLUSTER, job, "cluster");
    return set_nonzero(draft, PARSE_JOB_ID, job, "job_id");
}

/* What jobs and steps have in common. */
static void set_run(struct draft *draft, const json_t *value, const char *state_path,
                    const char *nodes_path)
{
    const char *state = find_state(text_at(value, state_path));
    if (state)
        draft_set_text(draft, PARSE_STATE, span_of(state), false);
    set_exit(draft, value);
    set_nonzero(draft, PARSE_START_TIME, value, "time.start");
    set_nonzero(draft, PARSE_END_TIME, value, "time.end");
    set_count(draft, PARSE_ELAPSED_S, value, "time.elapsed");
    if (number_at(value, "time.limit") < SLURM_NO_VALUE)
        draft_set_exact(draft, PARSE_TIME_LIMIT_S, number_at(value, "time.limit") * 60);
    draft_set_exact(draft, PARSE_CPU_S,
                    number_at(value, "time.total.seconds") +
                        number_at(value, "time.total.microseconds") / 1e6);
    draft->no_nodes = means_none(text_at(value, nodes_path));
    if (!draft->no_nodes)
        set_text(draft, PARSE_NODE_LIST, value, nodes_path);
    set_tres(draft, SLOT_ALLOCATION, false, value, "tres.allocated");
}

static bool has_task(struct span hex, size_t task)
{
    if (task / 4 >= span_size(hex))
        return false;
    char digit = *(hex.end - 1 - task / 4);
    return (is_digit(digit) ? digit - '0' : (digit & 7) + 9) >> task % 4 & 1;
}

/* Of the tasks in a bitmap: how many, the first, the last, and the gap between them if it is even.
 */
struct task_set {
    size_t count, first, last, stride;
};

static struct task_set measure_tasks(struct span hex)
{
    struct task_set set = {0};
    for (size_t task = 0; task < span_size(hex) * 4; task++) {
        if (!has_task(hex, task))
            continue;
        if (!set.count++)
            set.first = task;
        else
            set.stride = set.count == 2 || task - set.last == set.stride ? task - set.last : 0;
        set.last = task;
    }
    return set;
}

/* Spells a bitmap such as 0x87FE as sacct's table does: 1-10,15. */
static void set_pending_tasks(struct draft *draft, const json_t *job)
{
    struct span hex = text_at(job, "array.task");
    if (!scan_word(&hex, "0x")) {
        set_text(draft, PARSE_ARRAY_PENDING, job, "array.task");
        return;
    }
    struct task_set set = measure_tasks(hex);
    char list[1024] = "";
    const int full = (int)sizeof list - 100;
    int size = 0;
    size_t task = set.first;
    if (set.count > FEW_TASKS && set.stride > 1) {
        size = sprintf(list, "%zu-%zu:%zu", set.first, set.last, set.stride);
        task = set.last + 1;
    }
    for (; task <= set.last && size < full; task++) {
        size_t first = task;
        if (!has_task(hex, task))
            continue;
        while (has_task(hex, task + 1))
            task++;
        size += sprintf(list + size, "%s%zu", size ? "," : "", first);
        if (task > first)
            size += sprintf(list + size, "-%zu", task);
    }
    double limit = number_at(job, "array.limits.max.running.tasks");
    if (size && task > set.last && limit > 0 && limit < SLURM_NO_VALUE)
        sprintf(list + size, "%%%.0f", limit);
    draft_set_text(draft, PARSE_ARRAY_PENDING, span_of(list), task <= set.last);
}

bool json_read_job(const json_t *job, struct draft *draft)
{
    set_run(draft, job, "state.current", "nodes");
    set_text(draft, PARSE_JOB_NAME, job, "name");
    set_text(draft, PARSE_USER, job, "user");
    set_text(draft, PARSE_USER, job, "association.user");
    set_text(draft, PARSE_ACCOUNT, job, "account");
    set_text(draft, PARSE_PARTITION, job, "partition");
    set_text(draft, PARSE_QOS, job, "qos");
    set_text(draft, PARSE_WORK_DIR, job, "working_directory");
    set_nonzero(draft, PARSE_SUBMIT_TIME, job, "time.submission");
    set_count(draft, PARSE_NODES, job, "allocation_nodes");
    set_tres(draft, SLOT_REQUEST, false, job, "tres.requested");
    set_count(draft, SLOT_REQUEST + RESOURCE_CPUS, job, "required.CPUs");
    /* required.memory is of no use: it does not say whether it is per CPU or per node. */
    draft_set_exact(draft, SLOT_MEM_PER_CPU, number_at(job, "required.memory_per_cpu") * MIB);
    draft_set_exact(draft, SLOT_MEM_PER_NODE, number_at(job, "required.memory_per_node") * MIB);
    /* In 22.05 a job's own total is always 0. */
    if (draft->slot[PARSE_CPU_S].value == 0)
        draft_forget(draft, PARSE_CPU_S);
    if (!set_ids(draft, job))
        return false;
    if (draft_has(draft, PARSE_ARRAY_JOB_ID) && !draft_has(draft, PARSE_ARRAY_TASK))
        set_pending_tasks(draft, job);
    return true;
}

/* 0, "batch", "7207.0", or an object with one of them as its step_id. */
static void set_step_name(struct draft *draft, const json_t *step)
{
    const json_t *id = member(step, "step.id");
    if (member(id, "step_id"))
        id = member(id, "step_id");
    char number[32];
    struct span name = text_at(id, ""), job;
    if (!isnan(number_at(id, ""))) {
        snprintf(number, sizeof number, "%.0f", number_at(id, ""));
        name = span_of(number);
    }
    scan_until(&name, '.', &job);
    name = step_name(name);
    if (is_step(name))
        draft_set_text(draft, PARSE_STEP, name, false);
}

bool json_read_step(const json_t *step, const json_t *job, struct draft *draft)
{
    set_step_name(draft, step);
    set_run(draft, step, "state", "nodes.range");
    set_text(draft, PARSE_JOB_NAME, step, "step.name");
    set_count(draft, PARSE_NODES, step, "nodes.count");
    set_count(draft, PARSE_TASKS, step, "tasks.count");
    if (number_at(step, "statistics.energy.consumed") != SLURM_NO_VALUE)
        draft_set_exact(draft, PARSE_ENERGY_J, number_at(step, "statistics.energy.consumed"));
    /* Whatever their names say, these are TRESUsageIn and TRESUsageOut. */
    set_tres(draft, SLOT_MAX, false, step, "tres.requested.max");
    set_tres(draft, SLOT_TOTAL, false, step, "tres.requested.total");
    set_tres(draft, SLOT_TOTAL, true, step, "tres.consumed.total");
    return set_ids(draft, job) && draft_has(draft, PARSE_STEP);
}
