/* The lines that Slurm's InfluxDB plugin sends, each one field of one sample:
 *   RSS,job=4127,step=0,task=1,host=node02 value=2336 1798874483
 * From 26.05 tags come in any order, and a line can hold a whole sample as RSS=2336i,VMSize=... */
#include "libparse/slurm/series.h"

#define LINES_BID 80
#define EPOCH_DIGITS 10

struct point {
    struct span name, tags, fields;
    double time;
};

/* Takes up to the next separator that no backslash escapes. */
static struct span take_item(struct span *text, char separator)
{
    struct span item = *text;
    for (struct span piece; scan_until(text, separator, &piece);)
        if (!span_ends_with(piece, '\\'))
            return (struct span){item.at, piece.end};
    text->at = text->end;
    return item;
}

/* Slurm sends seconds; InfluxDB gives them back with three, six or nine more digits. */
static bool read_time(struct span text, double *time)
{
    uint64_t seconds, fraction;
    if (span_size(text) < EPOCH_DIGITS || (span_size(text) - EPOCH_DIGITS) % 3)
        return false;
    struct span whole = {text.at, text.at + EPOCH_DIGITS}, rest = {whole.end, text.end};
    scan_unsigned(&rest, &fraction);
    if (!scan_unsigned(&whole, &seconds) || span_size(whole) || span_size(rest))
        return false;
    *time = (double)seconds;
    return true;
}

static bool read_point(struct span line, struct point *point)
{
    line = span_trim(line);
    point->tags = take_item(&line, ' ');
    point->name = take_item(&point->tags, ',');
    point->fields = take_item(&line, ' ');
    return read_time(line, &point->time);
}

static bool read_tags(struct span tags, struct series_row *row)
{
    row->job_id = row->task = PARSE_NONE;
    *row->step = *row->host = '\0';
    row->filesystem = false;
    while (span_size(tags)) {
        struct span value = take_item(&tags, ',');
        uint64_t number;
        if (scan_word(&value, "job=")) {
            if (scan_unsigned(&value, &number) && number <= UINT32_MAX)
                row->job_id = (int64_t)number;
        } else if (scan_word(&value, "task=")) {
            row->filesystem = span_is(value, "Filesystem") || span_is(value, "Lustre");
            if (scan_unsigned(&value, &number) && number <= UINT32_MAX)
                row->task = (int64_t)number;
        } else if (scan_word(&value, "step=")) {
            label_set(row->step, step_name(value));
        } else if (scan_word(&value, "host=")) {
            label_set(row->host, value);
        }
    }
    return row->job_id != PARSE_NONE && *row->step;
}

/* The line's values, into an empty row. */
static bool read_fields(struct point point, struct series_row *row)
{
    row->known = 0;
    while (span_size(point.fields)) {
        struct span value = take_item(&point.fields, ','), name;
        double number;
        if (!scan_until(&value, '=', &name))
            return false;
        enum series_field field = find_series_field(span_is(name, "value") ? point.name : name);
        if (field == SERIES_FIELDS)
            continue;
        if (!scan_real(&value, &number) ||
            (span_size(value) && !span_is(value, "i") && !span_is(value, "u")))
            return false;
        series_row_set(row, field, number);
    }
    return true;
}

/* The sample that neighbouring lines add up to. */
struct gathering {
    struct series_row row;
    char tags[4 * MAX_LABEL_BYTES];
    size_t tags_size;
};

static void flush(struct gathering *sample, struct profile *profile)
{
    if (sample->row.known)
        profile_send(profile, &sample->row);
    sample->row.known = 0;
}

static bool take_point(struct gathering *sample, const struct point *point, struct profile *profile)
{
    struct series_row values, *row = &sample->row;
    size_t size = span_size(point->tags);
    if (size > sizeof sample->tags || !read_fields(*point, &values))
        return false;
    bool same_series =
        size && size == sample->tags_size && memcmp(sample->tags, point->tags.at, size) == 0;
    /* A field that comes again is of a second sample in the same second. */
    if (!same_series || row->known & values.known || row->value[SERIES_EPOCH] != point->time)
        flush(sample, profile);
    if (!same_series) {
        sample->tags_size = 0;
        if (!read_tags(point->tags, row))
            return false;
        memcpy(sample->tags, point->tags.at, size);
        sample->tags_size = size;
    }
    for (int field = 0; field < SERIES_FIELDS; field++)
        if (values.known >> field & 1)
            series_row_set(row, (enum series_field)field, values.value[field]);
    series_row_set(row, SERIES_EPOCH, point->time);
    return true;
}

static void read_pass(struct profile *profile)
{
    struct lines lines = lines_open(profile->source, profile->reading);
    struct gathering sample = {0};
    struct point point;
    for (struct span line; lines_next(&lines, &line);)
        if (!(read_point(line, &point) && take_point(&sample, &point, profile)) &&
            *line.at != '#' && span_find(line, "job="))
            lines_reject(&lines, line);
    flush(&sample, profile);
    lines_warn_rejected(&lines, PARSE_DAMAGE);
    lines_close(&lines);
}

static void influxdb_read(const struct source *source, struct reading *reading)
{
    profile_read(source, reading, PRECISION_INFLUXDB, read_pass);
}

static int influxdb_bid(const struct source *source, const struct parse_options *options)
{
    (void)options;
    struct span text = head_text(source), line;
    struct point point;
    struct series_row row;
    for (int i = 0; i < MAX_TITLE_LINES && head_next_line(&text, &line); i++)
        if (read_point(line, &point) && read_tags(point.tags, &row) && read_fields(point, &row) &&
            row.known)
            return LINES_BID;
    return 0;
}

const struct reader influxdb_reader = {
    .name = "influxdb",
    .summary = "Slurm profiles, as InfluxDB lines",
    .bid = influxdb_bid,
    .read = influxdb_read,
};
