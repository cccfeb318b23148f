/* sstat's rows. Its counters run from the step's start, so the last reading is the step's record,
 * and where a line above each poll gives its time, the differences are samples. */
#include "libparse/slurm/series.h"
#include "libparse/slurm/text.h"

#include <math.h>

/* Far more than run at once; past it, the readings so far are sent to make room. */
#define MAX_STEPS 30000

struct step_key {
    char step[32]; /* first, so that the key is also the step's name */
    double job_id, array_job_id, array_task;
};

struct step_reading {
    struct parse_job job;
    bool timed;
    double time, used[USAGES];
};

/* Without the frame or label around it, or the fraction of an epoch time. */
static struct span bare_time(struct span line)
{
    while (span_size(line) && !is_letter(*line.at) && !is_digit(*line.at))
        line.at++;
    while (span_size(line) && !is_letter(line.end[-1]) && !is_digit(line.end[-1]))
        line.end--;
    struct span rest = line;
    while (span_size(rest) && is_letter(*rest.at))
        rest.at++;
    if (rest.at > line.at && (scan_char(&rest, ':') || scan_char(&rest, '=')))
        line = span_trim(rest);
    rest = line;
    uint64_t digits;
    if (scan_unsigned(&rest, &digits) && scan_char(&rest, '.') && scan_unsigned(&rest, &digits) &&
        !span_size(rest))
        line.end = memchr(line.at, '.', span_size(line));
    return line;
}

static bool has_time_of_day(struct span line)
{
    for (; span_size(line) >= strlen("0:00"); line.at++)
        if (line.at[1] == ':' && is_digit(line.at[0]) && is_digit(line.at[2]) &&
            is_digit(line.at[3]))
            return true;
    return false;
}

bool polls_take_time(struct polls *polls, struct span line, struct text *text)
{
    line = bare_time(line);
    /* Rules, and a fixed-width header, come between the time and its rows. */
    if (!span_size(line) || span_find_like(line, "JobID"))
        return false;
    bool brief = span_size(line) < MAX_TIME_LINE && !text->lines.cut;
    polls->timed = brief && read_date(&text->clock, line, &polls->date);
    polls->vague_line = brief && !polls->timed && has_time_of_day(line) ? text->lines.number : 0;
    if (polls->vague_line)
        *(char *)mempcpy(polls->vague, line.at, span_size(line)) = '\0';
    return polls->timed;
}

static void send_steps(struct polls *polls, struct text *text)
{
    for (int32_t i = 0; (size_t)i < polls->steps.count; i++) {
        struct step_reading *step = parse_index_value(&polls->steps, i);
        step->job.value[PARSE_STEP].text = parse_index_key(&polls->steps, i);
        reading_send(text->reading, PARSE_JOB, &step->job);
    }
    parse_index_clear(&polls->steps);
}

/* True if the figures are the mean task's, there being no count to multiply them by. */
static bool read_usage(const struct draft *draft, double used[USAGES])
{
    bool mean = false;
    for (int usage = 0; usage < USAGES; usage++) {
        struct amount total;
        bool summed = draft_has(draft, SLOT_TOTAL + usage) || draft_has(draft, SLOT_MEAN + usage);
        bool known = draft_total(draft, (enum usage)usage, &total);
        used[usage] = NAN;
        /* The largest task's memory is its peak so far, and its bytes stand only for itself. */
        if (known && (summed || (usage != USAGE_MEM && usage != USAGE_VMEM &&
                                 total.value == draft->slot[SLOT_MAX + usage].value))) {
            used[usage] = total.value;
        } else if (!known && summed) {
            used[usage] = draft->slot[SLOT_MEAN + usage].value;
            mean = true;
        }
    }
    return mean;
}

static double growth(const struct step_reading *step, const double used[USAGES], enum usage usage)
{
    return step->timed && used[usage] >= step->used[usage] ? used[usage] - step->used[usage] : NAN;
}

static void send_sample(const struct polls *polls, struct step_reading *step,
                        const struct draft *draft, struct text *text)
{
    double used[USAGES], time = polls->date.time.value;
    /* Clocks went back. */
    if (step->timed && time < step->time)
        time += polls->date.time.error;
    if (step->timed && time <= step->time)
        return;
    bool mean = read_usage(draft, used);
    if (mean)
        doubts_add(&text->doubts, DOUBT_MEAN_TASK, text->lines.number, "step",
                   span_of(draft->text[PARSE_STEP].at));
    struct parse_sample sample = sample_empty(mean ? PRECISION_MEAN_TASK : PRECISION_SSTAT);
    if (draft_has(draft, PARSE_JOB_ID))
        sample.job_id = (int64_t)draft->slot[PARSE_JOB_ID].value;
    sample.step = draft->text[PARSE_STEP].at;
    sample.sample_time = time;
    sample.zone_assumed = polls->date.local && !text->reading->options->zone_named;
    sample.value[PARSE_SAMPLE_CPU_S] = growth(step, used, USAGE_CPU);
    sample.value[PARSE_SAMPLE_CPU_LOAD] = sample.value[PARSE_SAMPLE_CPU_S] / (time - step->time);
    sample.value[PARSE_SAMPLE_READ_BYTES] = growth(step, used, USAGE_READ);
    sample.value[PARSE_SAMPLE_WRITTEN_BYTES] = growth(step, used, USAGE_WRITTEN);
    sample.value[PARSE_SAMPLE_RSS_BYTES] = used[USAGE_MEM];
    sample.value[PARSE_SAMPLE_VM_BYTES] = used[USAGE_VMEM];
    sample.value[PARSE_SAMPLE_PAGE_FAULTS] = used[USAGE_PAGES];
    if (used[USAGE_GPU_PERCENT] > 0 || used[USAGE_GPU_MEM] > 0) {
        sample.value[PARSE_SAMPLE_GPU_LOAD] = used[USAGE_GPU_PERCENT] / 100;
        sample.value[PARSE_SAMPLE_GPU_MEM_BYTES] = used[USAGE_GPU_MEM];
    }
    sample_send(&sample, text->reading);
    step->timed = true;
    step->time = time;
    memcpy(step->used, used, sizeof used);
}

void polls_take_row(struct polls *polls, struct draft *draft, struct text *text)
{
    struct parse_job job;
    draft_finish(draft, &job);
    if (text->reading->status != PARSE_OK)
        return;
    struct step_key key = {.job_id = job.value[PARSE_JOB_ID].real,
                           .array_job_id = job.value[PARSE_ARRAY_JOB_ID].real,
                           .array_task = job.value[PARSE_ARRAY_TASK].real};
    strncpy(key.step, job.value[PARSE_STEP].text, sizeof key.step - 1);
    if (polls->steps.count == MAX_STEPS)
        send_steps(polls, text);
    polls->steps.value_size = sizeof(struct step_reading);
    int32_t number = parse_index_add(&polls->steps, &key, sizeof key);
    if (number < 0) {
        reading_out_of_memory(text->reading);
        return;
    }
    struct step_reading *step = parse_index_value(&polls->steps, number);
    /* sstat shows only steps that are running. Its other texts would not outlast the draft. */
    job.known &= UINT64_MAX << PARSE_TEXT_FIELDS;
    job.known |= UINT64_C(1) << PARSE_STEP | UINT64_C(1) << PARSE_STATE;
    job.value[PARSE_STATE].text = "RUNNING";
    /* Only a step seen before shows that the file is a series of polls. */
    if (polls->vague_line && step->job.known)
        doubts_add(&text->doubts, DOUBT_POLL_TIME, polls->vague_line, "time",
                   span_of(polls->vague));
    step->job = job;
    if (polls->timed)
        send_sample(polls, step, draft, text);
}

void polls_close(struct polls *polls, struct text *text)
{
    send_steps(polls, text);
}
