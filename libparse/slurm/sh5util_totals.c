/* sh5util -l Node:Totals has a row for each task or node, which add up to a record for each step.
 * Sums lack what came before a task's first sample, which can be nearly all, so their error is as
 * large as they are. */
#include "libparse/slurm/draft.h"
#include "libparse/slurm/sh5util.h"

#include <math.h>
#include <stdio.h>

#define DEFAULT_POLL_S 30

/* NAN where no row had the figure. */
struct step_totals {
    double field[PARSE_FIELDS];
};

static void add(double *sum, double value)
{
    *sum = isnan(*sum) ? value : isnan(value) ? *sum : *sum + value;
}

static struct step_totals *find_step(struct csv *csv)
{
    size_t steps = csv->steps.count, pairs = csv->step_nodes.count;
    char key[2 * MAX_LABEL_BYTES];
    int size = snprintf(key, sizeof key, "%s %s", csv->row.step, csv->row.host);
    csv->steps.value_size = sizeof(struct step_totals);
    int32_t number = parse_index_add(&csv->steps, csv->row.step, strlen(csv->row.step));
    if (number < 0 || parse_index_add(&csv->step_nodes, key, (size_t)size) < 0) {
        reading_out_of_memory(csv->profile->reading);
        return NULL;
    }
    struct step_totals *step = parse_index_value(&csv->steps, number);
    for (int field = 0; field < PARSE_FIELDS && csv->steps.count > steps; field++)
        step->field[field] = NAN;
    if (csv->step_nodes.count > pairs)
        add(&step->field[PARSE_NODES], 1);
    return step;
}

static double figure(struct csv *csv, enum statistic statistic, enum series_field field)
{
    for (size_t i = 0; i < csv->header.count; i++)
        if (csv->header.column[i].field == field && csv->header.column[i].statistic == statistic)
            return series_value(field, csv_number(csv, i, field));
    return NAN;
}

void totals_take(struct csv *csv)
{
    struct step_totals *step = find_step(csv);
    if (!step)
        return;
    double *field = step->field;
    double elapsed = figure(csv, STATISTIC_PLAIN, SERIES_ELAPSED);
    double end = figure(csv, STATISTIC_MAX, SERIES_EPOCH);
    field[PARSE_START_TIME] = fmin(field[PARSE_START_TIME], end - elapsed);
    field[PARSE_END_TIME] = fmax(field[PARSE_END_TIME], end);
    field[PARSE_ELAPSED_S] = fmax(field[PARSE_ELAPSED_S], elapsed);
    add(&field[PARSE_ENERGY_J], figure(csv, STATISTIC_MEAN, SERIES_POWER) * elapsed);
    if (csv->header.task == NO_CSV_COLUMN)
        return;
    double peak = figure(csv, STATISTIC_MAX, SERIES_RSS);
    field[PARSE_MAX_RSS_BYTES] = fmax(field[PARSE_MAX_RSS_BYTES], peak);
    add(&field[PARSE_MEM_PEAK_BYTES], peak);
    add(&field[PARSE_TASKS], 1);
    add(&field[PARSE_CPU_S], figure(csv, STATISTIC_SUM, SERIES_CPU_TIME));
    add(&field[PARSE_READ_BYTES], figure(csv, STATISTIC_SUM, SERIES_READ_MB));
    add(&field[PARSE_WRITTEN_BYTES], figure(csv, STATISTIC_SUM, SERIES_WRITE_MB));
    add(&field[PARSE_GPU_MEM_PEAK_BYTES], figure(csv, STATISTIC_MAX, SERIES_GPU_MEM_MB));
    add(&field[PARSE_GPU_LOAD], figure(csv, STATISTIC_MEAN, SERIES_GPU_PERCENT));
}

static double error_of(int field, double value)
{
    switch (field) {
    case PARSE_START_TIME:
    case PARSE_END_TIME:
    case PARSE_ELAPSED_S:
        return DEFAULT_POLL_S;
    case PARSE_MAX_RSS_BYTES:
    case PARSE_MEM_PEAK_BYTES:
    case PARSE_GPU_MEM_PEAK_BYTES:
        return KIB; /* accounting sees the same polls */
    case PARSE_READ_BYTES:
    case PARSE_WRITTEN_BYTES:
        return fmax(value, MIB);
    case PARSE_NODES:
    case PARSE_TASKS:
        return 1;
    default:
        return fmax(value, 1);
    }
}

void totals_close(struct csv *csv)
{
    struct reading *reading = csv->profile->reading;
    struct draft draft = {0};
    for (int32_t i = 0; (size_t)i < csv->steps.count; i++) {
        const struct step_totals *step = parse_index_value(&csv->steps, i);
        draft_start(&draft, PARSE_FROM_PROFILE, reading);
        draft_set_text(&draft, PARSE_STEP, span_of(parse_index_key(&csv->steps, i)), false);
        for (int field = PARSE_TEXT_FIELDS; field < PARSE_FIELDS; field++)
            draft_set(&draft, field,
                      (struct amount){step->field[field], error_of(field, step->field[field])});
        if (!(step->field[PARSE_MAX_RSS_BYTES] > 0))
            draft_forget(&draft, PARSE_MAX_RSS_BYTES);
        draft_send(&draft);
    }
    const struct csv_header *header = &csv->header;
    for (size_t i = 0; i < header->count && header->kind == CSV_TOTALS; i++) {
        enum series_field field = header->column[i].field;
        if (header->column[i].statistic == STATISTIC_SUM &&
            (field == SERIES_READS || field == SERIES_PACKETS_IN))
            reading_warn(reading, PARSE_DOUBT, "node-totals",
                         "Extract this series with -l Node:TimeSeries.",
                         "totals of a whole node's traffic say nothing of the job; only the steps' "
                         "times were kept");
    }
    draft_free(&draft);
    parse_index_clear(&csv->steps);
    parse_index_clear(&csv->step_nodes);
}
