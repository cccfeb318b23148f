/* Merges what the sources say of a job and its steps, field by field, by content and never by
 * arrival: ended beats running, longer beats clipped, exact beats rounded, sacct beats seff. */
#include "sql/jobs/group.h"

#include <stdlib.h>
#include <string.h>

#define POLL_S 30 /* Slurm's default; a shorter step may never be measured */
#define POLLED_FIELDS                                                                              \
    (FIELD_BIT(PARSE_MAX_RSS_BYTES) | FIELD_BIT(PARSE_MEM_PEAK_BYTES) |                            \
     FIELD_BIT(PARSE_READ_BYTES) | FIELD_BIT(PARSE_WRITTEN_BYTES))
#define OWNER_FIELDS                                                                               \
    (FIELD_BIT(PARSE_JOB_ID) | FIELD_BIT(PARSE_UID) | FIELD_BIT(PARSE_USER) |                      \
     FIELD_BIT(PARSE_CLUSTER))

struct standing {
    uint8_t stage, authority;
    float progress_s; /* of two snapshots of a running job, the later knows more */
};

struct merged {
    struct parse_job record;
    struct standing standing[PARSE_FIELDS];
};

/* A step, or one node's usage. */
struct part {
    const char *name;
    bool is_step;
    const uint8_t *at;
    const struct claim *claim;
    enum run_stage job_stage;
};

/* How the parts add up to the job: 0 not at all, '+' summed, '>' the largest. */
static const struct {
    enum parse_field field;
    char steps, nodes;
} sum_rules[] = {
    {PARSE_CPU_S, '+', '+'},
    {PARSE_MAX_RSS_BYTES, '>', 0},
    {PARSE_MEM_PEAK_BYTES, '>', '+'},
    {PARSE_READ_BYTES, '+', 0},
    {PARSE_WRITTEN_BYTES, '+', 0},
    {PARSE_ENERGY_J, '>', 0},
    {PARSE_GPU_LOAD, '>', '+'},
    {PARSE_GPU_MEM_PEAK_BYTES, '>', '>'},
    {PARSE_GPU_ENERGY_J, 0, '+'},
    {PARSE_GPU_MEM_LIMIT_BYTES, 0, '>'},
    {PARSE_ELAPSED_S, 0, '>'},
    {PARSE_TIME_LIMIT_S, 0, '>'},
    {PARSE_CPUS, 0, '+'},
    {PARSE_MEM_LIMIT_BYTES, 0, '+'},
    {PARSE_GPUS, 0, '+'},
};

struct part_sums {
    struct merged sums[2]; /* of nodes, of steps */
    uint64_t lacking; /* fields that a step should have had, so that the sum would be too small */
    double gpu_s;     /* the steps' GPU loads times their lengths; NAN if one has no length */
    struct memory_change {
        double time, bytes;
    } * changes;
    size_t change_count, change_capacity;
};

/* Whether the field is settled once the job starts, rather than growing as it runs. */
static bool is_fixed(int field)
{
    return field != PARSE_STATE && field < PARSE_CPU_S &&
           (field < PARSE_END_TIME || field > PARSE_EXIT_SIGNAL || field == PARSE_TIME_LIMIT_S);
}

static int compare_values(int field, union parse_cell a, union parse_cell b)
{
    if (field >= PARSE_TEXT_FIELDS)
        return field == PARSE_START_TIME ? COMPARE(b.real, a.real) : COMPARE(a.real, b.real);
    int order = COMPARE(strlen(a.text), strlen(b.text));
    return order ? order : strcmp(a.text, b.text);
}

/* Whether two figures of a running job are of different moments, or too rough to rank by error. */
static bool have_grown(int field, const struct parse_job *a, const struct parse_job *b)
{
    if (field < PARSE_CPU_S)
        return false;
    double a_value = a->value[field].real, b_value = b->value[field].real;
    return fabs(a_value - b_value) > a->error[field] + b->error[field] ||
           (a->error[field] >= a_value && b->error[field] >= b_value);
}

static bool outranks(int field, const struct parse_job *record, struct standing a,
                     const struct merged *merged)
{
    struct standing b = merged->standing[field];
    int exactness = COMPARE(merged->record.error[field], record->error[field]);
    int by_value = compare_values(field, record->value[field], merged->record.value[field]);
    int order = COMPARE(a.stage > STAGE_PENDING, b.stage > STAGE_PENDING);
    order = order || !is_fixed(field) ? order : exactness;
    order = order || field == PARSE_START_TIME ? order : COMPARE(a.stage, b.stage);
    order = order || field == PARSE_START_TIME ? order : COMPARE(a.progress_s, b.progress_s);
    if (!order && a.stage == STAGE_RUNNING && have_grown(field, record, &merged->record))
        order = by_value;
    order = order ? order : exactness;
    /* jobcomp's run time includes suspensions, so it is not the longer for being whole. */
    if (!order && field >= PARSE_START_TIME && field <= PARSE_ELAPSED_S &&
        a.authority != PARSE_FROM_JOBCOMP && b.authority != PARSE_FROM_JOBCOMP)
        order = by_value;
    order = order ? order : COMPARE(a.authority, b.authority);
    return (order ? order : by_value) > 0;
}

static void offer_field(struct merged *merged, int field, const struct parse_job *record,
                        struct standing standing)
{
    if (has_field(&merged->record, field) && !outranks(field, record, standing, merged))
        return;
    merged->record.known |= FIELD_BIT(field);
    merged->record.value[field] = record->value[field];
    merged->record.error[field] = record->error[field];
    merged->standing[field] = standing;
}

static enum run_stage stage_of(const struct parse_job *record, enum run_stage job_stage)
{
    if (has_field(record, PARSE_STATE))
        return stage_of_state(text_field(record, PARSE_STATE));
    if (record->authority == PARSE_FROM_SSTAT)
        return STAGE_RUNNING;
    return has_field(record, PARSE_END_TIME) ? STAGE_ENDED : job_stage;
}

static void offer(struct merged *merged, struct parse_job *record, const struct claim *claim,
                  enum run_stage stage)
{
    for (int field = PARSE_SUBMIT_TIME; field <= PARSE_END_TIME; field++)
        if (has_field(record, field))
            record->value[field].real += claim->shift_s;
    double progress_s = stage == STAGE_ENDED ? 0 : time_or_zero(number_of(record, PARSE_ELAPSED_S));
    struct standing standing = {(uint8_t)stage, (uint8_t)record->authority,
                                (float)fmin(progress_s, 1e9)};
    for (uint64_t left = record->known; left; left &= left - 1)
        offer_field(merged, __builtin_ctzll(left), record, standing);
}

static void add_part(struct part_sums *parts, const struct merged *part, bool is_step)
{
    struct merged *sum = &parts->sums[is_step];
    const struct parse_job *record = &part->record;
    for (size_t i = 0; i < sizeof sum_rules / sizeof sum_rules[0]; i++) {
        enum parse_field field = sum_rules[i].field;
        int rule = is_step ? sum_rules[i].steps : sum_rules[i].nodes;
        if (!rule || !has_field(record, field))
            continue;
        double value = record->value[field].real, so_far = number_of(&sum->record, field);
        if (rule == '+' && !isnan(so_far)) {
            sum->record.value[field].real += value;
            sum->record.error[field] += record->error[field];
            if (part->standing[field].stage < sum->standing[field].stage)
                sum->standing[field] = part->standing[field];
        } else if (!(value <= so_far)) {
            set_number(&sum->record, field, value);
            sum->record.error[field] = record->error[field];
            sum->standing[field] = part->standing[field];
        }
    }
    if (is_step && number_of(record, PARSE_GPU_LOAD) > 0)
        parts->gpu_s += number_of(record, PARSE_GPU_LOAD) * number_of(record, PARSE_ELAPSED_S);
    if (is_step && strcmp(text_field(record, PARSE_STEP), "extern") != 0 &&
        (record->known & POLLED_FIELDS || !(number_of(record, PARSE_ELAPSED_S) < POLL_S)))
        parts->lacking |= ~record->known & POLLED_FIELDS;
}

static void note_memory(struct derived *derived, struct part_sums *parts,
                        const struct parse_job *step)
{
    double bytes = number_of(step, PARSE_MEM_PEAK_BYTES), start = number_of(step, PARSE_START_TIME);
    double end = start + number_of(step, PARSE_ELAPSED_S);
    const char *name = text_field(step, PARSE_STEP);
    if (!name || *name > '9' || isnan(bytes) || !(end > start))
        return;
    if (!parse_reserve(&parts->changes, &parts->change_capacity, parts->change_count + 2,
                       sizeof *parts->changes)) {
        store_out_of_memory(derived->store);
        return;
    }
    parts->changes[parts->change_count++] = (struct memory_change){start, bytes};
    parts->changes[parts->change_count++] = (struct memory_change){end, -bytes};
}

static int compare_changes(const void *left, const void *right)
{
    const struct memory_change *a = left, *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->bytes, b->bytes);
}

static double memory_together(struct part_sums *parts)
{
    double held = 0, most = NAN;
    if (parts->change_count > 2)
        qsort(parts->changes, parts->change_count, sizeof *parts->changes, compare_changes);
    for (size_t i = 0; i < parts->change_count; i++)
        most = fmax(most, held += parts->changes[i].bytes);
    return most;
}

static void put_part(struct derived *derived, int64_t id, const struct parse_job *record)
{
    static const enum parse_field columns[] = {
        PARSE_STEP,           PARSE_HOST,
        PARSE_JOB_NAME,       PARSE_STATE,
        PARSE_NODE_LIST,      PARSE_START_TIME,
        PARSE_END_TIME,       PARSE_ELAPSED_S,
        PARSE_EXIT_CODE,      PARSE_EXIT_SIGNAL,
        PARSE_NODES,          PARSE_TASKS,
        PARSE_CPUS,           PARSE_MEM_LIMIT_BYTES,
        PARSE_GPUS,           PARSE_GPU_MEM_LIMIT_BYTES,
        PARSE_CPU_S,          PARSE_MAX_RSS_BYTES,
        PARSE_MEM_PEAK_BYTES, PARSE_READ_BYTES,
        PARSE_WRITTEN_BYTES,  PARSE_ENERGY_J,
        PARSE_GPU_LOAD,       PARSE_GPU_MEM_PEAK_BYTES,
    };
    size_t count = sizeof columns / sizeof columns[0];
    struct rows *rows = derived_row(derived, DERIVED_STEP, 1 + count, id);
    if (rows)
        put_fields(rows, record, columns, count);
}

void put_fields(struct rows *rows, const struct parse_job *record, const enum parse_field *fields,
                size_t count)
{
    const uint64_t fractional = FIELD_BIT(PARSE_SUBMIT_TIME) | FIELD_BIT(PARSE_START_TIME) |
                                FIELD_BIT(PARSE_END_TIME) | FIELD_BIT(PARSE_ELAPSED_S) |
                                FIELD_BIT(PARSE_CPU_S) | FIELD_BIT(PARSE_ENERGY_J) |
                                FIELD_BIT(PARSE_GPU_LOAD) | ~(FIELD_BIT(PARSE_GPU_ENERGY_J) - 1);
    for (const enum parse_field *field = fields; field < fields + count; field++) {
        if (!has_field(record, *field))
            put_null(rows);
        else if (*field < PARSE_TEXT_FIELDS)
            put_text(rows, record->value[*field].text);
        else if (fractional & FIELD_BIT(*field))
            put_real(rows, record->value[*field].real);
        else
            put_integer(rows, to_count(record->value[*field].real));
    }
}

/* Named steps, then numbered ones in order, then nodes. parts/suggestions.sql relies on it. */
static int compare_parts(const void *left, const void *right)
{
    const struct part *a = left, *b = right;
    int order = COMPARE(b->is_step, a->is_step);
    order = order ? order : COMPARE(*a->name <= '9', *b->name <= '9');
    order = order ? order : COMPARE(strlen(a->name), strlen(b->name));
    return order ? order : strcmp(a->name, b->name);
}

static void merge_parts(struct derived *derived, struct job *job, struct merged *whole,
                        struct part *parts, size_t count)
{
    struct part_sums sums;
    sums.sums[0].record.known = sums.sums[1].record.known = sums.lacking = 0;
    sums.changes = NULL;
    sums.gpu_s = 0;
    sums.change_count = sums.change_capacity = 0;
    qsort(parts, count, sizeof *parts, compare_parts);
    int64_t id = STORE_FIRST_ID(job->key);
    for (size_t first = 0, next = 0; first < count; first = next) {
        struct merged part;
        part.record.known = 0;
        for (; next < count && compare_parts(&parts[first], &parts[next]) == 0; next++) {
            struct parse_job record;
            record_unpack(&parts[next].at, parts[next].claim->end, &record);
            offer(&part, &record, parts[next].claim, stage_of(&record, parts[next].job_stage));
        }
        put_part(derived, id++, &part.record);
        add_part(&sums, &part, parts[first].is_step);
        note_memory(derived, &sums, &part.record);
    }
    sums.sums[1].record.known &= ~sums.lacking;
    double mean_gpu_load = sums.gpu_s / number_of(&whole->record, PARSE_ELAPSED_S);
    if (sums.gpu_s > 0 && isfinite(mean_gpu_load))
        sums.sums[1].record.value[PARSE_GPU_LOAD].real = mean_gpu_load;
    for (const struct merged *sum = sums.sums; sum < sums.sums + 2; sum++)
        for (uint64_t left = sum->record.known; left; left &= left - 1)
            offer_field(whole, __builtin_ctzll(left), &sum->record,
                        sum->standing[__builtin_ctzll(left)]);
    job->mem_together_bytes = memory_together(&sums);
    free(sums.changes);
}

void job_merge_slurm(struct derived *derived, struct job *job)
{
    struct merged whole;
    struct part *parts = NULL;
    size_t count = 0, capacity = 0;
    whole.record.known = 0;
    for (const struct claim *claim = job->claims; claim < job->claims + job->claim_count; claim++) {
        struct parse_job record;
        const uint8_t *at = claim->facts;
        record_unpack(&at, claim->end, &record);
        enum run_stage stage = stage_of(&record, STAGE_UNKNOWN);
        if (claim->type != CLAIM_SLURM)
            record.known &= OWNER_FIELDS, stage = STAGE_PENDING;
        if (number_of(&record, PARSE_CPU_S) == 0) /* as under sacct -X; only steps can tell */
            record.known &= ~FIELD_BIT(PARSE_CPU_S);
        offer(&whole, &record, claim, stage);
        while (at < claim->end) {
            struct part part = {.at = at, .claim = claim, .job_stage = stage};
            record_unpack(&at, claim->end, &record);
            part.is_step = has_field(&record, PARSE_STEP);
            part.name = text_field(&record, part.is_step ? PARSE_STEP : PARSE_HOST);
            if (!parse_reserve(&parts, &capacity, count + 1, sizeof part))
                store_out_of_memory(derived->store);
            else if (part.name)
                parts[count++] = part;
        }
    }
    if (count)
        merge_parts(derived, job, &whole, parts, count);
    free(parts);

    job->facts = whole.record;
    enum run_stage stage = stage_of_state(text_field(&job->facts, PARSE_STATE));
    if (has_field(&job->facts, PARSE_ARRAY_TASK))
        job->facts.known &= ~FIELD_BIT(PARSE_ARRAY_PENDING);
    if (stage < STAGE_UNKNOWN)
        job->facts.known &= ~(FIELD_BIT(PARSE_EXIT_CODE) | FIELD_BIT(PARSE_EXIT_SIGNAL));
    if (number_of(&job->facts, PARSE_CPU_S) == 0) /* not gathered, or no step has ended yet */
        job->facts.known &= ~FIELD_BIT(PARSE_CPU_S);
}
