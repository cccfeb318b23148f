/* Finds the tables of sacct and sstat among other lines: delimited or of fixed width, under a
 * header, named by --fields, or in sacct's default columns. */
#include "libparse/slurm/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define DEFAULT_FIELDS "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode"
#define DEFAULT_WIDTH 76
#define MAX_HEADER_BYTES 16384
#define MAX_ROW_LINES 200
/* A table with no header, or no id, is only remarked on if the file is little else. */
#define OPENING_LINES 5

bool line_copy_add(struct line_copy *copy, struct span line, struct reading *reading)
{
    size_t size = copy->size + span_size(line);
    if (size >= copy->capacity && !parse_reserve(&copy->at, &copy->capacity, size + 1, 1))
        return reading_out_of_memory(reading);
    memcpy(copy->at + copy->size, line.at, span_size(line));
    copy->size = size;
    return true;
}

static struct span copied(const struct line_copy *copy)
{
    return (struct span){copy->at, copy->at + copy->size};
}

static void refuse_without_id(struct text *text)
{
    snprintf(text->refusal, sizeof text->refusal,
             "a Slurm table with no JobID column; dump it again with JobID in --format");
}

/* A command line or script lists the same names as a header. */
static bool is_command(struct span line)
{
    return span_find(line, "sacct") || span_find(line, "sstat") || span_find(line, "=") ||
           span_find(line, " -");
}

static void refuse_unaligned(struct text *text)
{
    snprintf(text->refusal, sizeof text->refusal,
             "line %" PRId64 " cannot be matched to its header: the table was realigned or "
             "wrapped, as by column -t or an e-mail, and may have "
             "lost its empty cells; save the output of sacct -P as it is",
             text->lines.number);
}

static void begin_table(struct table *table)
{
    table->layout = table->candidate;
    table->has_header = true;
    table->has_job = table->interrupted = table->keeps_blanks = false;
    table->job_text.size = 0;
}

static bool take_header(struct table *table, struct span line, struct text *text)
{
    struct layout *layout = &table->candidate;
    struct span bare = span_trim(line);
    if (span_size(line) > MAX_HEADER_BYTES || text->lines.cut)
        return false;
    if (scan_word(&bare, "--")) {
        if (!table->above.size || !layout_from_dashes(layout, copied(&table->above), line))
            return false;
    } else if ((text->lines.number > OPENING_LINES && !span_find_like(line, "JobID")) ||
               is_command(line) || !layout_from_header(layout, line, &table->cells)) {
        return false;
    }
    table->open = layout_has_id(layout);
    if (!table->open)
        refuse_without_id(text);
    begin_table(table);
    return true;
}

/* Names with no dashes under them are a header if the next line's values start where they do. */
static void try_names_above(struct table *table, struct span line)
{
    struct span names = table->above.size ? copied(&table->above) : span_of("");
    if (!span_find_like(names, "JobID") || span_find(names, "JOBID") ||
        !layout_from_names(&table->candidate, names))
        return;
    table->loose_header = true;
    struct job_id id;
    if (layout_split(&table->candidate, line, &table->cells) != FITS ||
        !read_job_id(span_trim(table->cells.cell[layout_id_column(&table->candidate)]), &id))
        return;
    begin_table(table);
    table->open = true;
}

static bool try_candidate(struct table *table, struct span line, struct text *text)
{
    if (row_read(table, &table->candidate, line, true, text) != ROW_READ)
        return false;
    table->layout = table->candidate;
    table->open = true;
    return true;
}

static bool try_delimiters(struct table *table, struct span line, struct text *text)
{
    struct layout *layout = &table->candidate;
    struct span rest = line;
    while (span_size(rest) &&
           (is_letter(*rest.at) || is_digit(*rest.at) || strchr("._-+:[]/% \"", *rest.at)))
        rest.at++;
    layout->kind = LAYOUT_DELIMITED;
    if (delimiter_at(rest, &layout->delimiter) && try_candidate(table, line, text))
        return true;
    for (const char *common = "|\t;,"; *common; common++) {
        layout->delimiter = (struct delimiter){{*common}, 1};
        if (try_candidate(table, line, text))
            return true;
    }
    return false;
}

static bool try_widths(struct table *table, struct span line, struct text *text)
{
    struct layout *layout = &table->candidate;
    size_t width = layout_width(layout), size = span_size(line);
    /* sstat's columns are not all as wide as sacct's, but it leaves none blank. */
    layout->kind = LAYOUT_BLANKS;
    if (size != width && size != width + 1 && try_candidate(table, line, text))
        return true;
    layout->kind = LAYOUT_FIXED;
    return size <= width + 1 && try_candidate(table, line, text);
}

static bool take_named_row(struct table *table, struct span line, struct text *text)
{
    struct span unknown;
    if (!layout_from_list(&table->candidate, text->reading->options->fields, &unknown) ||
        !layout_has_id(&table->candidate))
        return false;
    bool first = !table->open;
    if (!try_delimiters(table, line, text) && !try_widths(table, line, text))
        return false;
    if (first && unknown.at)
        reading_warn(text->reading, PARSE_DOUBT, "unknown-field",
                     "Check its spelling against sacct --helpformat.",
                     "--fields names \"%.*s\", which is not a known column; it was passed over",
                     (int)span_size(unknown), unknown.at);
    return true;
}

static bool take_default_row(struct table *table, struct span line, struct text *text)
{
    struct span unknown;
    if (span_size(line) < DEFAULT_WIDTH || span_size(line) > DEFAULT_WIDTH + 1 ||
        !is_digit(*line.at) || !is_digit(line.at[DEFAULT_WIDTH - 1]))
        return false;
    layout_from_list(&table->candidate, DEFAULT_FIELDS, &unknown);
    return try_candidate(table, line, text);
}

static bool in_value(char c)
{
    return is_letter(c) || is_digit(c) || (c && strchr("._-+:[]%", c));
}

/* Whether the line has an id and another value that only Slurm would print. */
static bool looks_like_row(struct span line)
{
    bool has_id = false, has_step = false, has_state = false, has_figure = false;
    bool delimited = memchr(line.at, '|', span_size(line));
    bool has_usage = span_find(line, "fs/disk=") || span_find(line, "billing=");
    for (int words = 0; span_size(line); line.at += span_size(line) > 0) {
        struct span word = {line.at, line.at};
        while (span_size(line) && in_value(*line.at))
            word.end = ++line.at;
        struct job_id id;
        struct amount amount;
        struct span rest = word;
        if (!span_size(word))
            continue;
        if ((!words++ || (delimited && !has_id)) && read_job_id(word, &id)) {
            has_id = true;
            has_step = span_size(id.step) > 0;
            has_usage |= has_step && is_letter(*id.step.at);
        } else if (is_letter(*word.at)) {
            has_state |= span_size(word) > 1 && word.at[1] <= 'Z' && find_state(word);
        } else {
            bool sized = span_ends_with(word, 'K') && scan_size(&rest, KIB, &amount);
            has_usage |= has_step && sized;
            has_figure |= sized || scan_duration(&rest, &amount) ||
                          (span_size(word) <= 6 && span_find(word, ":0"));
        }
    }
    return has_id && (has_usage || (has_state && (has_figure || delimited)));
}

static void refuse_headerless(struct text *text)
{
    if (text->reading->options->fields)
        snprintf(text->refusal, sizeof text->refusal,
                 "line %" PRId64 " looks like a row of sacct or sstat, but does not fit --fields; "
                 "give the very list that was given to --format, with JobID in it",
                 text->lines.number);
    else
        snprintf(text->refusal, sizeof text->refusal,
                 "a sacct or sstat table with no header; name its columns, as in --fields "
                 "JobID,State,Elapsed, or dump it again without --noheader");
}

static bool take_headerless(struct table *table, struct span line, struct text *text)
{
    if ((text->reading->options->fields && take_named_row(table, line, text)) ||
        (!table->open && take_default_row(table, line, text)))
        return true;
    if (table->open || *text->refusal)
        return false;
    if (table->loose_header && !text->reading->options->fields && looks_like_row(line))
        refuse_unaligned(text);
    if (text->lines.number > OPENING_LINES || *text->refusal)
        return false;
    table->from_squeue |= span_find(line, "JOBID") != NULL;
    if (!table->from_squeue && looks_like_row(line))
        refuse_headerless(text);
    return false;
}

/* Whether a line that could not be read was meant as a row of the open table. */
static bool resembles_row(struct table *table, struct span line)
{
    const struct layout *layout = &table->layout;
    const char *digit = line.at;
    while (digit < line.end && !is_digit(*digit))
        digit++;
    if (digit == line.end)
        return false;
    if (layout->kind != LAYOUT_DELIMITED)
        return looks_like_row(line);
    cells_split(&table->cells, line, &layout->delimiter);
    size_t count = table->cells.count;
    return !count || (count > 2 && count * 2 > layout->count) ||
           (count > 1 && !table->interrupted && digit == line.at);
}

static void drop_partial(struct table *table, struct text *text)
{
    if (!table->partial_lines)
        return;
    int64_t number = text->lines.number;
    text->lines.number = table->partial_number;
    lines_reject(&text->lines, copied(&table->partial));
    text->lines.number = number;
    table->partial_lines = 0;
}

/* A command line or comment can hold newlines. */
static bool continue_partial(struct table *table, struct span line, struct text *text)
{
    cells_split(&table->cells, line, &table->layout.delimiter);
    if (table->cells.count < table->layout.count && table->partial_lines++ < MAX_ROW_LINES &&
        table->partial.size + span_size(line) < PARSE_MAX_NAME * 4 &&
        line_copy_add(&table->partial, span_of("\n"), text->reading) &&
        line_copy_add(&table->partial, line, text->reading)) {
        enum row row = row_read(table, &table->layout, copied(&table->partial), false, text);
        if (row == ROW_READ)
            table->partial_lines = 0;
        if (row != ROW_FOREIGN)
            return true;
    }
    drop_partial(table, text);
    return false;
}

static bool take_short_row(struct table *table, struct span line, struct text *text)
{
    const struct layout *layout = &table->layout;
    size_t count = table->cells.count;
    if (count < 2 || text->lines.cut)
        return false;
    bool in_text = layout->field[count - 1]->kind == KIND_TEXT;
    bool from_slurm = !strchr(",;\t", layout->delimiter.text[0]);
    for (size_t i = 0; i < count; i++)
        in_text |= (from_slurm && layout->field[i]->kind == KIND_TEXT) ||
                   (span_size(table->cells.cell[i]) && *table->cells.cell[i].at == '"');
    if ((!in_text && from_slurm) || (!is_digit(*line.at) && table->interrupted))
        return false;
    table->partial.size = 0;
    line_copy_add(&table->partial, line, text->reading);
    if (in_text) {
        table->partial_lines = 1;
        table->partial_number = text->lines.number;
        return true;
    }
    /* Spreadsheets leave out a row's last cells if they are empty. */
    struct span delimiter = {layout->delimiter.text,
                             layout->delimiter.text + layout->delimiter.size};
    for (; count < layout->count; count++)
        line_copy_add(&table->partial, delimiter, text->reading);
    return text->reading->status == PARSE_OK &&
           row_read(table, layout, copied(&table->partial), true, text) == ROW_READ;
}

static bool take_row(struct table *table, struct span line, struct text *text)
{
    bool strict = table->interrupted && table->layout.kind != LAYOUT_DELIMITED;
    enum row row = row_read(table, &table->layout, line, strict, text);
    if (row == ROW_SHIFTED && !strict) {
        refuse_unaligned(text);
        table->open = false;
        return true;
    }
    if (row == ROW_READ || (row == ROW_SHORT && take_short_row(table, line, text))) {
        table->interrupted = false;
        return true;
    }
    return false;
}

bool table_take(struct table *table, struct span line, struct text *text)
{
    /* Until its row is whole, a line could still be another form's. */
    if (table->partial_lines && continue_partial(table, line, text))
        return !table->partial_lines;
    if (!span_size(span_trim(line)))
        return false;
    if (!table->open || table->interrupted)
        try_names_above(table, line);
    if (table->open && take_row(table, line, text))
        return true;
    if (take_header(table, line, text) ||
        (!table->has_header && take_headerless(table, line, text)) ||
        polls_take_time(&table->polls, line, text)) {
        table->above.size = 0;
        return true;
    }
    table->above.size = 0;
    if (span_size(line) <= MAX_HEADER_BYTES)
        line_copy_add(&table->above, line, text->reading);
    if (table->open && (resembles_row(table, line) ||
                        (text->lines.cut && !table->interrupted && is_digit(*line.at)))) {
        lines_reject(&text->lines, line);
        table->job_text.size = 0;
        return true;
    }
    table->interrupted = true;
    return false;
}

void sacct_table_close(struct table *table, struct text *text)
{
    drop_partial(table, text);
    polls_close(&table->polls, text);
    draft_free(&table->draft);
    free(table->above.at);
    free(table->partial.at);
    free(table->job_text.at);
}
