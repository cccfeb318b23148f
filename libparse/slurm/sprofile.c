/* sprofile's report: one block for each node, of lines "LABEL: USED / AVAILABLE". It names no job.
 * Loads are mean numbers of busy CPUs or GPUs, and memory is rounded to whole GiB. */
#include "libparse/slurm/text.h"

#define JOULES_PER_KWH 3.6e6

enum unit {
    UNIT_DURATION,
    UNIT_COUNT,
    UNIT_GIB,
    UNIT_KWH,
};

static const struct label {
    const char *name;
    enum unit unit;
    int used, available;
} labels[] = {
    {"Time", UNIT_DURATION, PARSE_ELAPSED_S, PARSE_TIME_LIMIT_S},
    {"CPU load", UNIT_COUNT, PARSE_CPU_EFFICIENCY, PARSE_CPUS}, /* until finish() divides it */
    {"RAM peak", UNIT_GIB, PARSE_MEM_PEAK_BYTES, PARSE_MEM_LIMIT_BYTES},
    {"RAM peak mem", UNIT_GIB, PARSE_MEM_PEAK_BYTES, PARSE_MEM_LIMIT_BYTES},
    {"GPU load", UNIT_COUNT, PARSE_GPU_LOAD, PARSE_GPUS},
    {"GPU peak mem", UNIT_GIB, PARSE_GPU_MEM_PEAK_BYTES, PARSE_GPU_MEM_LIMIT_BYTES},
    {"GPU energy", UNIT_KWH, PARSE_GPU_ENERGY_J, NO_SLOT},
};

static bool read_amount(struct span text, enum unit unit, struct amount *amount)
{
    text = span_trim(text);
    if (unit == UNIT_DURATION)
        return scan_duration(&text, amount) && !span_size(text);
    if (!scan_decimal(&text, amount))
        return false;
    /* A count has one decimal, which shows that it is whole. */
    if (unit == UNIT_COUNT)
        return !span_size(text) && amount->error < 0.5;
    double scale = unit == UNIT_GIB ? GIB : JOULES_PER_KWH;
    *amount = (struct amount){amount->value * scale, amount->error * scale};
    return span_is(span_trim(text), unit == UNIT_GIB ? "G" : "kWh");
}

static bool read_values(const struct label *label, struct span text, struct draft *draft)
{
    struct span used = text;
    struct amount amount;
    bool has_limit = scan_until(&text, '/', &used);
    if (!read_amount(used, label->unit, &amount))
        return false;
    draft_set(draft, label->used, amount);
    if (label->available == NO_SLOT)
        return true;
    if (!has_limit || !read_amount(text, label->unit, &amount))
        return has_limit && means_none(span_trim(text));
    if (label->unit != UNIT_GIB)
        amount.error = 0;
    draft_set(draft, label->available, amount);
    return true;
}

static void finish(struct report *report, struct text *text)
{
    struct draft *draft = &report->draft;
    bool whole = report->open && report->has_figures;
    report->open = false;
    if (!whole)
        return;
    if (draft_has(draft, PARSE_CPU_EFFICIENCY)) {
        struct amount load = draft->slot[PARSE_CPU_EFFICIENCY];
        double elapsed = draft->slot[PARSE_ELAPSED_S].value, cpus = draft->slot[PARSE_CPUS].value;
        draft_forget(draft, PARSE_CPU_EFFICIENCY);
        if (draft_has(draft, PARSE_ELAPSED_S))
            draft_set(draft, PARSE_CPU_S,
                      (struct amount){load.value * elapsed, load.error * elapsed + load.value / 2});
        if (draft_has(draft, PARSE_CPUS) && cpus > 0)
            draft_set(draft, PARSE_CPU_EFFICIENCY,
                      (struct amount){load.value / cpus, load.error / cpus});
    }
    text->found = true;
    draft_send(draft);
}

bool sprofile_take(struct report *report, struct span line, struct text *text)
{
    struct span value = report_line(line), name;
    if (scan_word(&value, "-- sprofile report (") && scan_until(&value, ')', &name)) {
        finish(report, text);
        draft_start(&report->draft, PARSE_FROM_SPROFILE, text->reading);
        draft_set_text(&report->draft, PARSE_HOST, name, false);
        report->open = true;
        report->has_figures = false;
        report->foreign_lines = 0;
        return true;
    }
    if (!report->open || !span_size(value))
        return false;
    bool labelled = scan_until(&value, ':', &name);
    for (const struct label *label = labels; labelled && label < labels + COUNT_OF(labels);
         label++) {
        if (!span_is_like(name, label->name) || draft_has(&report->draft, label->used))
            continue;
        if (read_values(label, value, &report->draft))
            report->has_figures = true;
        else
            lines_reject(&text->lines, line);
        report->foreign_lines = 0;
        return true;
    }
    if (++report->foreign_lines > MAX_FOREIGN_LINES)
        finish(report, text);
    return false;
}

void sprofile_close(struct report *report, struct text *text)
{
    finish(report, text);
    draft_free(&report->draft);
}
