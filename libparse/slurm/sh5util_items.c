/* sh5util -I has one item, with a column for each task after NumNodes. Only the file's name tells
 * the item. It pairs tasks by row and not by time, and prints a floating-point item as the integer
 * with the same bits. */
#include "libparse/slurm/sh5util.h"

#include <math.h>

/* As a double's bits, any smaller number would be far too close to 0 to be a measurement. */
#define LEAST_BITS (UINT64_C(1) << 52)

/* The item that the name has as a word, as in Tasks_RSS_4103.csv; `after` gets what follows it. */
static enum series_field named_item(const char *path, struct span *after)
{
    for (struct span name = span_of(base_name(path)); span_size(name); name.at++) {
        struct span word = {name.at, name.at};
        while (is_letter(*word.end))
            word.end++;
        enum series_field field = find_series_field(word);
        *after = (struct span){word.end, name.end};
        if (field != SERIES_FIELDS && series_spellings[field].metric != PARSE_METRICS)
            return field;
        if (word.end == name.end)
            break;
        name.at = word.end;
    }
    return SERIES_FIELDS;
}

static double item_value(struct csv *csv, size_t column, enum series_field field)
{
    struct span text = span_trim(csv->cells.cell[column]);
    uint64_t bits;
    double value;
    if (series_spellings[field].whole || !scan_unsigned(&text, &bits) || span_size(text) ||
        bits < LEAST_BITS || csv->lines.cut)
        return csv_number(csv, column, field);
    memcpy(&value, &bits, sizeof value);
    return value;
}

bool items_take(struct csv *csv)
{
    const char *path = csv->profile->source->path;
    const struct csv_header *header = &csv->header;
    struct series_row *row = &csv->row;
    struct span after;
    enum series_field item = named_item(path, &after);
    if (item == SERIES_FIELDS)
        return true;
    uint64_t number;
    if (scan_char(&after, '_') && scan_unsigned(&after, &number) && number <= UINT32_MAX &&
        number && scan_char(&after, '.'))
        row->job_id = (int64_t)number;
    row->filesystem = span_find_like(span_of(base_name(path)), "Filesystem") ||
                      item == SERIES_READS || item == SERIES_WRITES;
    double sum = 0;
    size_t tasks = 0;
    for (size_t i = header->task_count + 1; i < csv->cells.count; i++) {
        if (span_size(span_trim(csv->cells.cell[i]))) {
            sum += item_value(csv, i, item);
            tasks++;
        }
    }
    for (size_t i = 0; i < header->task_count; i++)
        if (header->column[i].field == SERIES_ELAPSED)
            series_row_set(row, SERIES_ELAPSED, csv_number(csv, i, SERIES_ELAPSED));
    /* MinNode is "TASK NODE", which is the row's own if it has one task. */
    struct span node = span_trim(csv->cells.cell[header->node]), task;
    *row->host = '\0';
    if (tasks == 1 && scan_until(&node, ' ', &task) && label_set(row->host, node) &&
        scan_unsigned(&task, &number) && number <= UINT32_MAX)
        row->task = (int64_t)number;
    series_row_set(row, item, sum);
    csv->profile->precision = PRECISION_ITEMS;
    bool sent = tasks && profile_send(csv->profile, row);
    csv->profile->precision = PRECISION_CSV;
    return sent;
}

void items_warn(struct csv *csv)
{
    struct span after;
    enum series_field item = named_item(csv->profile->source->path, &after);
    reading_warn(csv->profile->reading, PARSE_DOUBT, "item-extract",
                 "Extract the whole series instead: " EXTRACT_COMMAND, "%s",
                 csv->lines.number < 2
                     ? "an item extract (sh5util -I) with no rows, as it writes for several tasks"
                 : item == SERIES_FIELDS
                     ? "an item extract (sh5util -I) whose file name does not tell the item, so "
                       "no samples were kept"
                     : "an item extract (sh5util -I) has no clock times, and pairs tasks by row");
}
