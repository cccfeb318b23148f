/* sh5util's CSV files, of Slurm 15.08 and later: Step,Node,[Series,]ElapsedTime,EpochTime and the
 * fields of one series. Columns are found by name. The file does not name its job. */
#include "libparse/slurm/sh5util.h"

#include <math.h>
#include <stdlib.h>

#define CSV_BID 80

static void name_column(struct csv_header *header, size_t i, struct span name)
{
    static const char *const prefixes[STATISTICS] = {"", "Min_", "Max_", "Sum_", "Avg_"};
    size_t *role = span_is_like(name, "Step")       ? &header->step
                   : span_is_like(name, "Node")     ? &header->node
                   : span_is_like(name, "MinNode")  ? &header->node
                   : span_is_like(name, "Series")   ? &header->task
                   : span_is_like(name, "NumNodes") ? &header->task_count
                                                    : NULL;
    if (role && *role == NO_CSV_COLUMN)
        *role = i;
    header->column[i].statistic = STATISTIC_PLAIN;
    for (int statistic = STATISTIC_MIN; statistic < STATISTICS; statistic++) {
        if (span_size(name) > 4 && strncasecmp(name.at, prefixes[statistic], 4) == 0) {
            header->column[i].statistic = (enum statistic)statistic;
            name.at += 4;
        }
    }
    /* Item extracts misspell it. */
    header->column[i].field =
        span_is_like(name, "ElaspedTime") ? SERIES_ELAPSED : find_series_field(name);
}

static bool read_header(struct csv_header *header, struct span line, struct cells *cells)
{
    *header = (struct csv_header){.step = NO_CSV_COLUMN,
                                  .node = NO_CSV_COLUMN,
                                  .task = NO_CSV_COLUMN,
                                  .task_count = NO_CSV_COLUMN};
    if (!span_find_like(line, "Step") || !delimiter_of_header(line, "Step", &header->delimiter))
        return false;
    cells_split(cells, line, &header->delimiter);
    header->count = cells->count < MAX_CSV_COLUMNS ? cells->count : MAX_CSV_COLUMNS;
    while (header->count && !span_size(span_trim(cells->cell[header->count - 1])))
        header->count--;
    uint32_t fields = 0;
    bool totals = false;
    for (size_t i = 0; i < header->count; i++) {
        name_column(header, i, span_trim(cells->cell[i]));
        fields |= UINT32_C(1) << header->column[i].field;
        totals |= header->column[i].statistic != STATISTIC_PLAIN &&
                  header->column[i].field != SERIES_FIELDS;
    }
    header->filesystem = fields & (1U << SERIES_READS | 1U << SERIES_WRITES);
    bool timed = fields & (1U << SERIES_ELAPSED | 1U << SERIES_EPOCH);
    bool measured = (fields & ((1U << SERIES_FIELDS) - 1)) >> SERIES_CPU_FREQUENCY;
    if (header->step == NO_CSV_COLUMN || header->node == NO_CSV_COLUMN)
        return false;
    if (header->task != NO_CSV_COLUMN && span_find(line, "Date_Time"))
        header->kind = CSV_OLD;
    else if (timed && header->task_count != NO_CSV_COLUMN)
        header->kind = CSV_ITEMS;
    else if (timed && measured)
        header->kind = totals ? CSV_TOTALS : CSV_SERIES;
    return header->kind != CSV_NONE;
}

double csv_number(struct csv *csv, size_t column, enum series_field field)
{
    struct span text = span_trim(csv->cells.cell[column]);
    const struct series_spelling *spelling = &series_spellings[field];
    bool whole = spelling->whole && (column >= csv->header.count ||
                                     csv->header.column[column].statistic != STATISTIC_MEAN);
    /* Spreadsheets take the semicolon where the comma is the decimal mark. */
    enum number_form form = whole                                       ? WHOLE_NUMBER
                            : delimiter_is(&csv->header.delimiter, ';') ? COMMA_DECIMAL
                                                                        : ANY_NUMBER;
    struct amount number;
    enum doubt doubt = DOUBT_VALUE;
    if (csv->lines.cut && column + 1 == csv->cells.count && span_size(text) && !csv->cells.quoted &&
        (span_size(text) < 7 || !strchr(".,", text.end[-7]))) /* all six decimals */
        doubt = DOUBT_LAST_VALUE;
    else if (read_number(text, form, &number) &&
             (field != SERIES_EPOCH || (number.error < 1 && number.value < SLURM_NO_VALUE)))
        return number.value;
    if (!means_none(text))
        doubts_add(&csv->doubts, doubt, csv->lines.number, spelling->name, text);
    return NAN;
}

static bool take_series_row(struct csv *csv)
{
    const struct csv_header *header = &csv->header;
    struct series_row *row = &csv->row;
    for (size_t i = 0; i < header->count; i++) {
        enum series_field field = header->column[i].field;
        if (field != SERIES_FIELDS && field != SERIES_CPU_FREQUENCY)
            series_row_set(row, field, csv_number(csv, i, field));
    }
    return profile_send(csv->profile, row);
}

static bool read_labels(struct csv *csv)
{
    const struct csv_header *header = &csv->header;
    const struct span *cell = csv->cells.cell;
    struct series_row *row = &csv->row;
    struct span step = step_name(span_trim(cell[header->step]));
    struct amount task;
    row->job_id = row->task = PARSE_NONE;
    row->known = 0;
    row->filesystem = header->filesystem;
    if (header->task != NO_CSV_COLUMN) {
        if (!read_number(span_trim(cell[header->task]), WHOLE_NUMBER, &task) || task.value < 0 ||
            task.value > UINT32_MAX)
            return false;
        row->task = (int64_t)task.value;
    }
    return is_step(step) && label_set(row->step, step) &&
           label_set(row->host, span_trim(cell[header->node]));
}

static bool take_row(struct csv *csv, struct span line)
{
    const struct csv_header *header = &csv->header;
    struct cells *cells = &csv->cells;
    cells_split(cells, line, &header->delimiter);
    size_t count = cells->count;
    while (count > header->count && !span_size(cells->cell[count - 1]))
        count--;
    if (header->kind == CSV_ITEMS)
        return count > header->task_count && count > header->step && count > header->node &&
               read_labels(csv) && items_take(csv);
    if (count != header->count || !read_labels(csv))
        return false;
    if (header->kind == CSV_SERIES)
        return take_series_row(csv);
    totals_take(csv);
    return true;
}

static bool has_digit(struct span line)
{
    while (span_size(line) && !is_digit(*line.at))
        line.at++;
    return span_size(line) > 0;
}

static void read_rows(struct csv *csv)
{
    struct reading *reading = csv->profile->reading;
    bool items = false, rows = false;
    for (struct span line; lines_next(&csv->lines, &line);) {
        struct csv_header header;
        if (csv->header.kind && take_row(csv, line)) {
            rows = true;
        } else if (read_header(&header, line, &csv->cells)) {
            csv->header = header;
            items |= header.kind == CSV_ITEMS;
            if (header.kind == CSV_OLD)
                reading_fail(reading, PARSE_UNSUPPORTED,
                             "a profile in the layout of Slurm 14.11 or earlier");
        } else if (csv->header.kind && has_digit(line) &&
                   (csv->lines.cut ||
                    memchr(line.at, csv->header.delimiter.text[0], span_size(line)))) {
            lines_reject(&csv->lines, line);
        }
    }
    if (items)
        items_warn(csv);
    else if (!rows && !csv->lines.bad_count)
        reading_warn(reading, PARSE_DOUBT, "no-rows",
                     "Check that the job ran with --profile, and for longer than --acctg-freq.",
                     "the file has a header but no rows");
}

static void read_pass(struct profile *profile)
{
    struct csv *csv = calloc(1, sizeof *csv);
    if (!csv) {
        reading_out_of_memory(profile->reading);
        return;
    }
    csv->profile = profile;
    csv->lines = lines_open(profile->source, profile->reading);
    read_rows(csv);
    totals_close(csv);
    doubts_warn(&csv->doubts, &csv->lines);
    lines_close(&csv->lines);
    free(csv);
}

static void sh5util_read(const struct source *source, struct reading *reading)
{
    profile_read(source, reading, PRECISION_CSV, read_pass);
}

static int sh5util_bid(const struct source *source, const struct parse_options *options)
{
    (void)options;
    struct span text = head_text(source), line;
    struct csv_header header;
    struct cells cells;
    for (int i = 0; i < MAX_TITLE_LINES && head_next_line(&text, &line); i++)
        if (read_header(&header, line, &cells))
            return CSV_BID;
    return 0;
}

const struct reader sh5util_reader = {
    .name = "sh5util",
    .summary = "Slurm profiles, as the CSV files of sh5util -E and -I",
    .bid = sh5util_bid,
    .read = sh5util_read,
};
