/* One row of a sacct or sstat table. */
#include "libparse/slurm/text.h"

#define EPOCH_DIGITS 10

struct cell {
    struct span text;
    bool cut;
};

static inline struct cell cell_at(const struct table *table, const struct layout *layout,
                                  size_t column)
{
    struct cell cell = {span_trim(table->cells.cell[column]), false};
    if (layout->kind == LAYOUT_DELIMITED || !span_ends_with(cell.text, '+'))
        return cell;
    cell.cut = layout->kind == LAYOUT_BLANKS || span_size(cell.text) >= layout->width[column];
    cell.text.end -= cell.cut;
    return cell;
}

static struct span job_text(const struct table *table)
{
    return (struct span){table->job_text.at, table->job_text.at + table->job_text.size};
}

static bool starts_with(struct span text, struct span front)
{
    return span_size(front) <= span_size(text) && !memcmp(text.at, front.at, span_size(front));
}

/* A step's id is certain if its name has begun, or if JobName gives it and its job is just above.
 */
static bool complete_id(const struct table *table, const struct layout *layout, struct span front,
                        struct job_id *id)
{
    static const char *const names[] = {"batch", "extern", "interactive"};
    struct span job = front, step = front;
    if (!scan_until(&step, '.', &job))
        step.at = step.end;
    bool job_is_whole = job.end < front.end;
    if (!job_is_whole && (!table->job_text.size || !starts_with(job_text(table), job)))
        return false;
    if (!read_job_id(job_is_whole ? job : job_text(table), id))
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        id->step = span_of(names[i]);
        if (span_size(step) ? starts_with(id->step, step)
                            : layout->name != NO_COLUMN &&
                                  span_is(cell_at(table, layout, layout->name).text, names[i]))
            return true;
    }
    return false;
}

enum id_outcome {
    ID_ABSENT,
    ID_CUT,
    ID_READ,
};

static enum id_outcome read_id(const struct table *table, const struct layout *layout,
                               size_t column, struct job_id *id)
{
    if (column == NO_COLUMN)
        return ID_ABSENT;
    struct cell cell = cell_at(table, layout, column);
    if (!cell.cut)
        return read_job_id(cell.text, id) ? ID_READ : ID_ABSENT;
    if (!span_size(cell.text) || !is_digit(*cell.text.at))
        return ID_ABSENT;
    /* A list of waiting tasks is still of use when cut. */
    return read_job_id((struct span){cell.text.at, cell.text.end + 1}, id) ||
                   complete_id(table, layout, cell.text, id)
               ? ID_READ
               : ID_CUT;
}

static bool only_steps_fill(const struct field *field)
{
    return field->slot == PARSE_TASKS || (field->slot >= SLOT_MAX && field->slot != NO_SLOT);
}

static bool only_jobs_fill(const struct field *field)
{
    return field->slot == PARSE_USER || field->slot == PARSE_PARTITION ||
           field->slot == PARSE_TIME_LIMIT_S;
}

/* Counts the cells that are as a step's would be. */
static size_t step_signs(const struct table *table, const struct layout *layout)
{
    size_t signs = 0;
    for (size_t i = 0; i < layout->count; i++)
        signs += span_size(table->cells.cell[i]) ? only_steps_fill(layout->field[i])
                                                 : only_jobs_fill(layout->field[i]);
    return signs;
}

/* A spreadsheet takes step 4103.0 for a number, and saves it as 4103. */
static bool lost_its_step(const struct table *table, const struct layout *layout, struct span id)
{
    return layout->kind == LAYOUT_DELIMITED && table->job_text.size == span_size(id) &&
           starts_with(id, job_text(table)) && step_signs(table, layout) > table->job_signs;
}

/* Some versions of column -t drop empty cells, which moves the later ones left. A row that ends
 * early is in place if it lacks just the cells that its kind of row never has. */
static bool may_be_shifted(struct table *table, const struct layout *layout, bool is_job)
{
    bool after_blank = false, odd = false;
    for (size_t i = 0; i < layout->count; i++) {
        const struct field *field = layout->field[i];
        bool blank = !span_size(span_trim(table->cells.cell[i]));
        bool never = is_job ? only_steps_fill(field) : only_jobs_fill(field);
        table->keeps_blanks |= after_blank && !blank;
        after_blank |= blank;
        odd |= blank ? !never && !(is_job && field->sstat) : never;
    }
    return after_blank && odd && !table->keeps_blanks;
}

/* Whether a value at the very end of a file could be the front of another. */
static bool may_be_cut(const struct field *field, struct span text)
{
    switch (field->kind) {
    case KIND_DURATION:
    case KIND_CPU_TIME:
    case KIND_STATE:
    case KIND_WORD:
    case KIND_TEXT:
    case KIND_NODES:
        return false;
    case KIND_EXIT:
        return !span_ends_with(text, '0');
    case KIND_DATE:
    case KIND_LIMIT:
        if (memchr(text.at, ':', span_size(text)))
            return false;
        /* fall through */
    default:
        return span_size(text) && is_digit(text.end[-1]);
    }
}

/* A cut takes off a digit at least, so other columns can show that a step's written bytes, which
 * often end a row, are whole. */
static bool shown_whole(const struct field *field, struct span text, const struct draft *draft)
{
    const char *digits = text.end;
    while (digits > text.at && is_digit(digits[-1]))
        digits--;
    struct span before = {text.at, digits}, rest = {digits, text.end};
    const char *key = span_find(before, "fs/disk=");
    struct amount expected;
    uint64_t bytes;
    return field->kind == KIND_TRES_OUT && field->slot == SLOT_TOTAL && key &&
           key + strlen("fs/disk=") == digits && scan_unsigned(&rest, &bytes) &&
           draft_total(draft, USAGE_WRITTEN, &expected) &&
           (double)bytes * 10 > expected.value + expected.error;
}

/* Whether the file stops in this cell, perhaps before the value's end. */
static bool stops_in(const struct table *table, const struct layout *layout, size_t column,
                     struct span text)
{
    if (layout->kind == LAYOUT_FIXED)
        return span_size(text) && span_size(table->cells.cell[column]) < layout->width[column];
    const struct field *field = layout->field[column];
    return may_be_cut(field, text) && !shown_whole(field, text, &table->draft);
}

static void undouble_quotes(struct draft *draft)
{
    for (int field = 0; field < PARSE_TEXT_FIELDS; field++) {
        char *to = draft->text[field].at;
        if (!draft_has(draft, field) || !strchr(to, '"'))
            continue;
        for (const char *from = to; (*to++ = *from); from++)
            from += from[0] == '"' && from[1] == '"';
    }
}

/* Fills the draft and notes each column's doubt. False if too few values make sense. */
static bool read_cells(struct table *table, const struct layout *layout, struct span line,
                       bool strict, struct text *text, unsigned char *doubts)
{
    size_t filled = 0, bad = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const struct field *field = layout->field[i];
        doubts[i] = NO_DOUBT;
        if (field->slot == NO_SLOT) {
            filled += i != layout->id && i != layout->raw_id &&
                      span_size(span_trim(table->cells.cell[i]));
            continue;
        }
        struct cell cell = cell_at(table, layout, i);
        bool last =
            text->lines.cut && cell.text.end == line.end && stops_in(table, layout, i, cell.text);
        if (!span_size(cell.text) && (field->kind != KIND_NODES || cell.cut))
            continue;
        filled += span_size(cell.text) > 0;
        doubts[i] = field_read(field, cell.text, cell.cut || last, &table->draft, &text->clock);
        if (last && doubts[i] == DOUBT_CUT_VALUE)
            doubts[i] = DOUBT_LAST_VALUE;
        bad += doubts[i] == DOUBT_VALUE;
    }
    /* A number alone on its line is more likely a time, or a program's output. */
    if (!filled && layout->kind == LAYOUT_FIXED && span_size(line) < layout_width(layout))
        return !strict && !text->lines.cut && span_size(span_trim(line)) < EPOCH_DIGITS;
    return strict ? bad == 0 : bad * 2 <= filled;
}

static enum id_outcome read_ids(struct table *table, const struct layout *layout, struct job_id *id,
                                struct job_id *raw)
{
    enum id_outcome shown = read_id(table, layout, layout->id, id);
    enum id_outcome plain = read_id(table, layout, layout->raw_id, raw);
    if (plain != ID_READ)
        raw->number = PARSE_NONE;
    if (shown != ID_READ && plain == ID_READ && (shown == ID_CUT || layout->id == NO_COLUMN)) {
        *id = *raw;
        return ID_READ;
    }
    return layout->id == NO_COLUMN ? plain : shown;
}

enum row row_read(struct table *table, const struct layout *layout, struct span line, bool strict,
                  struct text *text)
{
    enum fit fit = layout_split(layout, line, &table->cells);
    if (fit != FITS)
        return fit == TOO_FEW_CELLS ? ROW_SHORT : ROW_FOREIGN;
    struct job_id id, raw;
    enum id_outcome outcome = read_ids(table, layout, &id, &raw);
    if (outcome == ID_ABSENT)
        return ROW_FOREIGN;
    size_t id_column = layout_id_column(layout);
    struct cell id_cell = cell_at(table, layout, id_column);
    if (text->lines.cut && id_cell.text.end == line.end && is_digit(line.end[-1]))
        return ROW_FOREIGN;
    if (outcome == ID_READ && !span_size(id.step) && lost_its_step(table, layout, id_cell.text))
        id.step = span_of("0");
    bool is_job = outcome == ID_READ && !span_size(id.step);
    if (layout->realigned && outcome == ID_READ && may_be_shifted(table, layout, is_job))
        return span_size(span_trim(line)) > span_size(id_cell.text) ? ROW_SHIFTED : ROW_FOREIGN;
    bool polled = layout->fits_sstat && !is_job && !table->has_job;
    struct draft *draft = &table->draft;
    draft_start(draft, polled ? PARSE_FROM_SSTAT : PARSE_FROM_SACCT, text->reading);
    unsigned char doubts[MAX_COLUMNS];
    if (!read_cells(table, layout, line, strict, text, doubts))
        return ROW_FOREIGN;
    text->found = true;
    if (outcome == ID_CUT) {
        doubts_add(&text->doubts, DOUBT_CUT_ID, text->lines.number, "JobID",
                   span_trim(table->cells.cell[id_column]));
        table->job_text.size = 0;
        return ROW_READ;
    }
    for (size_t i = 0; i < layout->count; i++)
        if (doubts[i])
            doubts_add(&text->doubts, doubts[i], text->lines.number, layout->field[i]->name,
                       span_trim(table->cells.cell[i]));
    if (raw.number != PARSE_NONE)
        draft_set_exact(draft, PARSE_JOB_ID, (double)raw.number);
    draft_set_id(draft, &id);
    if (table->cells.quoted)
        undouble_quotes(draft);
    if (is_job) {
        table->has_job = true;
        table->job_signs = step_signs(table, layout);
        table->job_text.size = 0;
        if (!id_cell.cut)
            line_copy_add(&table->job_text, id_cell.text, text->reading);
    }
    if (polled)
        polls_take_row(&table->polls, draft, text);
    else
        draft_send(draft);
    return ROW_READ;
}
