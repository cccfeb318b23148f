/* seff, up to 25.11, and NeSI's nn_seff. Both print "Label: value" lines, with sizes in powers of
 * 1024. A job's script may echo such lines too, so only a block with figures is a report. */
#include "libparse/slurm/text.h"

enum label {
    JOB_ID,
    ARRAY_JOB_ID,
    CLUSTER,
    USER,
    STATE,
    CORES,
    TASKS,
    NODES,
    CORES_PER_NODE,
    CPU_USED,
    CPU_SHARE,
    WALL_CLOCK,
    WALL_SHARE,
    MEM_USED,
    MEM_SHARE,
    GPU_SHARE,
    GPU_MEM_SHARE,
    LABELS,
};

static enum label find_label(struct span name)
{
    static const struct {
        const char *name;
        enum label label;
    } labels[] = {
        {"Job ID", JOB_ID},
        {"Array Job ID", ARRAY_JOB_ID},
        {"Cluster", CLUSTER},
        {"User/Group", USER},
        {"State", STATE},
        {"Cores", CORES},
        {"Tasks", TASKS},
        {"Nodes", NODES},
        {"Cores per node", CORES_PER_NODE},
        {"CPU Utilized", CPU_USED},
        {"CPU Efficiency", CPU_SHARE},
        {"CPU Utilisation", CPU_SHARE},
        {"Job Wall-clock time", WALL_CLOCK},
        {"Job Wall-time", WALL_SHARE},
        {"Memory Utilized", MEM_USED},
        {"Memory Efficiency", MEM_SHARE},
        {"Mem Efficiency", MEM_SHARE},
        {"Mem Utilisation", MEM_SHARE},
        {"GPU Utilisation", GPU_SHARE},
        {"GPU Efficiency", GPU_SHARE},
        {"GPU Memory", GPU_MEM_SHARE},
    };
    if (!scan_word(&name, "Avg "))
        scan_word(&name, "Peak ");
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (span_is_like(name, labels[i].name))
            return labels[i].label;
    return LABELS;
}

static bool scan_percent(struct span *text, struct draft *draft, int slot)
{
    struct amount percent;
    if (!scan_decimal(text, &percent))
        return false;
    scan_blanks(text);
    if (!scan_char(text, '%'))
        return false;
    scan_blanks(text);
    if (slot != NO_SLOT)
        draft_set(draft, slot, (struct amount){percent.value / 100, percent.error / 100});
    return true;
}

static bool scan_time_into(struct span *text, struct draft *draft, int slot)
{
    struct amount seconds;
    if (!scan_duration(text, &seconds))
        return false;
    draft_set(draft, slot, (struct amount){seconds.value, slot == PARSE_CPU_S ? seconds.error : 0});
    scan_blanks(text);
    return true;
}

static bool scan_size_into(struct span *text, struct draft *draft, int slot)
{
    struct amount size;
    if (!scan_size(text, KIB, &size))
        return false;
    draft_set(draft, slot, size);
    scan_blanks(text);
    return true;
}

/* "P% [USED [(LEAST to MOST / task)]] of LIMIT" */
static bool read_memory(struct span text, struct draft *draft, int share, int used, int limit)
{
    struct span range;
    struct amount least;
    if (!scan_percent(&text, draft, share))
        return false;
    scan_size_into(&text, draft, used);
    if (scan_char(&text, '(') && scan_until(&text, ')', &range) && used == PARSE_MEM_PEAK_BYTES &&
        scan_size(&range, KIB, &least) && scan_word(&range, " to "))
        scan_size_into(&range, draft, PARSE_MAX_RSS_BYTES);
    scan_blanks(&text);
    return scan_word(&text, "of ") && scan_size_into(&text, draft, limit);
}

static bool read_figure(enum label label, struct span text, struct draft *draft)
{
    switch (label) {
    case CPU_USED:
        return scan_time_into(&text, draft, PARSE_CPU_S);
    case CPU_SHARE:
        if (!scan_percent(&text, draft, PARSE_CPU_EFFICIENCY))
            return false;
        scan_time_into(&text, draft, PARSE_CPU_S);
        return scan_word(&text, "of ") && scan_time_into(&text, draft, SLOT_RESERVED_CPU_S);
    case WALL_CLOCK:
        return scan_time_into(&text, draft, PARSE_ELAPSED_S);
    case WALL_SHARE:
        return scan_percent(&text, draft, NO_SLOT) &&
               scan_time_into(&text, draft, PARSE_ELAPSED_S) && scan_word(&text, "of ") &&
               (scan_time_into(&text, draft, PARSE_TIME_LIMIT_S) || span_find(text, "limit"));
    case MEM_USED:
        if (!scan_size_into(&text, draft, PARSE_MEM_PEAK_BYTES))
            return false;
        if (scan_word(&text, "(e")) /* "estimated maximum": the largest task times the tasks */
            draft->slot[PARSE_MEM_PEAK_BYTES].error = draft->slot[PARSE_MEM_PEAK_BYTES].value;
        return true;
    case MEM_SHARE:
        return read_memory(text, draft, PARSE_MEM_EFFICIENCY, PARSE_MEM_PEAK_BYTES,
                           PARSE_MEM_LIMIT_BYTES);
    case GPU_SHARE:
        return scan_percent(&text, draft, PARSE_GPU_EFFICIENCY);
    default:
        return read_memory(text, draft, NO_SLOT, PARSE_GPU_MEM_PEAK_BYTES,
                           PARSE_GPU_MEM_LIMIT_BYTES);
    }
}

/* "COMPLETED (exit code 0)" or "['COMPLETED']" */
static void read_state(struct span text, struct draft *draft)
{
    scan_word(&text, "['");
    const char *state = find_state(text), *code = span_find(text, "(exit code ");
    if (state)
        draft_set_text(draft, PARSE_STATE, span_of(state), false);
    uint64_t number;
    text.at = code ? code + strlen("(exit code ") : text.end;
    if (scan_unsigned(&text, &number) && scan_char(&text, ')'))
        draft_set_exact(draft, PARSE_EXIT_CODE, (double)number);
}

static void read_heading(struct report *report, enum label label, struct span text)
{
    struct draft *draft = &report->draft;
    struct job_id id;
    struct amount count;
    struct span user = text;
    if (label == JOB_ID || label == ARRAY_JOB_ID) {
        /* A record of waiting tasks shows task 4294967294. */
        if (!read_job_id(text, &id) || (double)id.task >= SLURM_NO_VALUE)
            return;
        id.step.end = id.step.at;
        draft_set_id(draft, &id);
    } else if (label == CLUSTER) {
        draft_set_text(draft, PARSE_CLUSTER, text, false);
    } else if (label == USER) {
        scan_until(&text, '/', &user);
        draft_set_text(draft, PARSE_USER, user, false);
    } else if (label == STATE) {
        read_state(text, draft);
    } else if (!read_number(text, WHOLE_NUMBER, &count)) {
        return;
    } else if (label == CORES_PER_NODE) {
        report->cores_per_node = count.value;
    } else {
        draft_set(draft,
                  label == TASKS   ? PARSE_TASKS
                  : label == NODES ? PARSE_NODES
                                   : SLOT_REQUEST + RESOURCE_CPUS,
                  count);
    }
}

static void settle_cpus(struct report *report)
{
    struct draft *draft = &report->draft;
    int cores = SLOT_REQUEST + RESOURCE_CPUS;
    /* For a job that has not started, seff prints 1. */
    if (!(report->labels & 1U << CPU_SHARE))
        draft_forget(draft, cores);
    /* nn_seff counts two hardware threads as one core. */
    if (report->labels & 1U << WALL_SHARE && draft_has(draft, cores)) {
        double count = draft->slot[cores].value;
        draft_set(draft, PARSE_CPUS, (struct amount){count, count});
    }
    /* "Cores per node" is rounded down, so core-walltime comes first. */
    if (draft_has(draft, PARSE_NODES) && report->cores_per_node > 0) {
        double nodes = draft->slot[PARSE_NODES].value;
        draft_set(draft, cores, (struct amount){nodes * report->cores_per_node, nodes - 1});
    }
}

static void finish(struct report *report, struct text *text)
{
    struct draft *draft = &report->draft;
    bool whole = report->open && report->has_figures &&
                 (draft_has(draft, PARSE_JOB_ID) || draft_has(draft, PARSE_ARRAY_JOB_ID));
    report->open = false;
    if (!whole)
        return;
    settle_cpus(report);
    const struct amount *memory = &draft->slot[PARSE_MEM_PEAK_BYTES];
    if (draft_has(draft, PARSE_MEM_PEAK_BYTES) && memory->error >= memory->value)
        draft->slot[PARSE_MEM_EFFICIENCY].error = draft->slot[PARSE_MEM_EFFICIENCY].value;
    text->found = true;
    draft_send(draft);
}

bool seff_take(struct report *report, struct span line, struct text *text)
{
    struct span value = report_line(line), name;
    if (report->open && scan_word(&value, "Efficiency not available"))
        return report->has_figures = true;
    enum label label = scan_until(&value, ':', &name) ? find_label(span_trim(name)) : LABELS;
    if (label == LABELS) {
        if (span_size(value) && report->open && ++report->foreign_lines > MAX_FOREIGN_LINES)
            finish(report, text);
        return false;
    }
    if (report->labels & 1U << label || (report->has_figures && label <= CLUSTER))
        finish(report, text);
    if (!report->open) {
        if (label != JOB_ID && label != CLUSTER)
            return false;
        draft_start(&report->draft, PARSE_FROM_SEFF, text->reading);
        report->open = true;
        report->has_figures = false;
        report->labels = 0;
        report->cores_per_node = 0;
    }
    report->labels |= 1U << label;
    report->foreign_lines = 0;
    value = span_trim(value);
    if (label < CPU_USED)
        read_heading(report, label, value);
    else if (read_figure(label, value, &report->draft))
        report->has_figures = true;
    else if (report->has_figures && !means_none(value))
        lines_reject(&text->lines, line);
    return true;
}

void seff_close(struct report *report, struct text *text)
{
    finish(report, text);
    draft_free(&report->draft);
}
