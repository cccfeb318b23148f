#include "libparse/slurm/layout.h"

#include <stdlib.h>

#define MAX_WIDTH 100000
#define TRIES_PER_PIECE 64

static void start_layout(struct layout *layout, enum layout_kind kind)
{
    layout->kind = kind;
    layout->count = 0;
    layout->id = layout->raw_id = layout->name = layout->state = NO_COLUMN;
    layout->fits_sstat = true;
    layout->realigned = false;
}

static bool add_column(struct layout *layout, const struct field *field, size_t start, size_t width)
{
    if (layout->count == MAX_COLUMNS)
        return false;
    size_t column = layout->count++;
    layout->field[column] = field;
    layout->start[column] = start;
    layout->width[column] = width;
    layout->fits_sstat &= field->sstat;
    size_t *role = field->kind == KIND_ID          ? &layout->id
                   : field->kind == KIND_RAW_ID    ? &layout->raw_id
                   : field->slot == PARSE_JOB_NAME ? &layout->name
                   : field->kind == KIND_STATE     ? &layout->state
                                                   : NULL;
    if (role && *role == NO_COLUMN)
        *role = column;
    return true;
}

/* Other programs' tables have a JobID or a User too. */
static bool mostly_known(const struct layout *layout, size_t named)
{
    size_t known = 0;
    for (size_t i = 0; i < layout->count; i++)
        known += layout->field[i] != &unknown_field;
    return known >= (layout_has_id(layout) ? 2 : 3) && known * 3 >= named * 2;
}

bool layout_from_header(struct layout *layout, struct span line, struct cells *cells)
{
    start_layout(layout, LAYOUT_DELIMITED);
    if (!delimiter_of_header(line, "JobID", &layout->delimiter))
        return false;
    cells_split(cells, line, &layout->delimiter);
    size_t named = 0;
    for (size_t i = 0; i < cells->count; i++) {
        struct span name = span_trim(cells->cell[i]);
        named += span_size(name) > 0;
        if (!add_column(layout, find_column(name, false), 0, 0))
            return false;
    }
    return mostly_known(layout, named);
}

static struct span slice(struct span line, size_t start, size_t end)
{
    size_t size = span_size(line);
    return (struct span){line.at + (start < size ? start : size),
                         line.at + (end < size ? end : size)};
}

bool layout_from_dashes(struct layout *layout, struct span names, struct span dashes)
{
    start_layout(layout, LAYOUT_FIXED);
    struct span rest = dashes;
    for (scan_blanks(&rest); span_size(rest); scan_blanks(&rest)) {
        size_t start = (size_t)(rest.at - dashes.at), width = 0;
        while (scan_char(&rest, '-'))
            width++;
        layout->realigned |= layout->count && start > layout_width(layout) + 1;
        /* By word and not by place: a pasted header often loses its leading blanks. */
        scan_blanks(&names);
        struct span name = names;
        if (!scan_until(&names, ' ', &name))
            names.at = names.end;
        if (!width || !span_size(name) ||
            !add_column(layout, find_column(name, span_size(name) == width), start, width))
            return false;
    }
    return !span_size(span_trim(names)) && mostly_known(layout, layout->count);
}

bool layout_from_names(struct layout *layout, struct span names)
{
    start_layout(layout, LAYOUT_ALIGNED);
    layout->realigned = true;
    struct span rest = names = (struct span){names.at, span_trim(names).end};
    for (scan_blanks(&rest); span_size(rest); scan_blanks(&rest)) {
        struct span name = rest;
        if (!scan_until(&rest, ' ', &name))
            rest.at = rest.end;
        if (!add_column(layout, find_column(name, false), (size_t)(name.at - names.at), MAX_WIDTH))
            return false;
    }
    return layout_has_id(layout) && mostly_known(layout, layout->count);
}

bool layout_from_list(struct layout *layout, const char *list, struct span *unknown)
{
    start_layout(layout, LAYOUT_FIXED);
    *unknown = (struct span){NULL, NULL};
    size_t start = 0;
    for (const char *at = list; *(at += strspn(at, ",| \t\r\n"));) {
        struct span name = {at, at + strcspn(at, ",| \t\r\n%")};
        struct span rest = {name.end, at + strcspn(at, ",| \t\r\n")};
        at = rest.end;
        const struct field *field = find_column(name, true);
        int64_t width = field->width;
        if (scan_char(&rest, '%') && scan_integer(&rest, &width))
            width = llabs(width) < MAX_WIDTH ? llabs(width) : 0;
        if (field == &unknown_field && !unknown->at)
            *unknown = name;
        if (!add_column(layout, field, start, (size_t)width))
            return false;
        start += (size_t)width + 1;
    }
    return layout->count > 0;
}

static enum fit split_fixed(const struct layout *layout, struct span line, struct cells *cells)
{
    size_t shift = 0, size = span_size(line);
    for (size_t i = 0; i < layout->count; i++) {
        size_t start = layout->start[i] + shift, end = start + layout->width[i];
        if (!layout->width[i])
            return MISFIT;
        /* Elapsed and plain integers overflow, and push the rest of the line along. */
        for (; end < size && line.at[end] != ' '; end++)
            shift++;
        cells->cell[i] = slice(line, start, end);
    }
    cells->count = layout->count;
    cells->quoted = false;
    return FITS;
}

/* Places are counted in characters. */
static enum fit split_aligned(const struct layout *layout, struct span line, struct cells *cells)
{
    const char *at = line.at;
    for (size_t i = 0, place = 0; i < layout->count; i++) {
        for (; at < line.end && place < layout->start[i]; place++)
            while (++at < line.end && (*at & 0xc0) == 0x80)
                continue;
        if (at > line.at && at < line.end && at[-1] != ' ')
            return MISFIT;
        cells->cell[i] = (struct span){at, line.end};
        if (i)
            cells->cell[i - 1].end = at;
    }
    for (size_t i = 0; i < layout->count; i++) {
        struct span value = span_trim(cells->cell[i]);
        if (span_size(value) && value.at != cells->cell[i].at)
            return MISFIT;
    }
    cells->count = layout->count;
    cells->quoted = false;
    return FITS;
}

/* Whether one piece of a line could be the column's whole value. */
static bool could_be(const struct field *field, struct span piece)
{
    struct job_id id;
    piece = span_trim(piece);
    switch (field->kind) {
    case KIND_ID:
    case KIND_RAW_ID:
        return read_job_id(piece, &id);
    case KIND_STATE:
        return find_state(piece) != NULL;
    case KIND_TRES:
    case KIND_TRES_OUT:
        return !span_size(piece) || memchr(piece.at, '=', span_size(piece));
    case KIND_DATE:
        return (span_size(piece) && (is_digit(*piece.at) || is_digit(piece.end[-1]))) ||
               means_none(piece);
    default:
        return field->kind < KIND_DURATION || (span_size(piece) && is_digit(*piece.at)) ||
               means_none(piece);
    }
}

/* The keys of a TRES string ascend, so one that does not starts the next column. */
static bool continues_tres(struct span last, struct span next)
{
    const char *last_key = memchr(last.at, '=', span_size(last));
    const char *next_key = memchr(next.at, '=', span_size(next));
    if (!last_key || !next_key)
        return false;
    ptrdiff_t shorter =
        last_key - last.at < next_key - next.at ? last_key - last.at : next_key - next.at;
    return memcmp(last.at, next.at, (size_t)shorter + 1) < 0;
}

static int open_brackets(struct span piece)
{
    int open = 0;
    for (; piece.at < piece.end; piece.at++)
        open += (*piece.at == '[') - (*piece.at == ']');
    return open;
}

/* The search for a way to share out more pieces than there are columns. */
struct sharing {
    const struct layout *layout;
    const struct cells *cells;
    size_t first[MAX_COLUMNS + 1]; /* each column's first piece */
    /* Free text that failed from one piece fails from every later one. */
    size_t failed_from[MAX_COLUMNS];
    size_t tries_left;
};

/* The end of the shortest value that starts at `piece`. */
static size_t shortest_value(const struct sharing *sharing, const struct field *field, size_t piece,
                             size_t limit)
{
    const struct span *cell = sharing->cells->cell;
    size_t end = piece + 1;
    if (!delimiter_is(&sharing->layout->delimiter, ','))
        return end;
    if (field->kind == KIND_TRES || field->kind == KIND_TRES_OUT) {
        while (end < sharing->cells->count && continues_tres(cell[end - 1], cell[end]))
            end++;
    } else if (field->kind == KIND_NODES || field->kind == KIND_ID) {
        for (int open = open_brackets(cell[piece]); open > 0 && end < limit; end++)
            open += open_brackets(cell[end]);
    }
    return end;
}

static bool may_extend(const struct sharing *sharing, const struct field *field, size_t piece)
{
    if (field->kind != KIND_NODES || !delimiter_is(&sharing->layout->delimiter, ','))
        return field->kind == KIND_TEXT;
    struct span next = sharing->cells->cell[piece];
    return span_size(next) && is_letter(*next.at) && !memchr(next.at, '=', span_size(next));
}

static bool share_from(struct sharing *sharing, size_t column, size_t piece)
{
    const struct layout *layout = sharing->layout;
    const struct span *cell = sharing->cells->cell;
    sharing->first[column] = piece;
    if (column == layout->count)
        return piece == sharing->cells->count;
    if (!sharing->tries_left)
        return false;
    sharing->tries_left--;
    const struct field *field = layout->field[column];
    size_t limit = sharing->cells->count - (layout->count - column - 1);
    size_t end = shortest_value(sharing, field, piece, limit);
    if (end > limit || !could_be(field, (struct span){cell[piece].at, cell[end - 1].end}))
        return false;
    for (; end <= sharing->failed_from[column]; end = shortest_value(sharing, field, end, limit)) {
        if (share_from(sharing, column + 1, end))
            return true;
        if (end == limit || !sharing->tries_left || !may_extend(sharing, field, end))
            break;
    }
    if (field->kind == KIND_TEXT && piece < sharing->failed_from[column])
        sharing->failed_from[column] = piece;
    return false;
}

/* Gives the surplus to the columns that can hold the delimiter, so that the others parse. */
static bool share_surplus(const struct layout *layout, struct cells *cells)
{
    struct sharing sharing;
    sharing.layout = layout;
    sharing.cells = cells;
    sharing.tries_left = cells->count * TRIES_PER_PIECE;
    for (size_t i = 0; i < layout->count; i++)
        sharing.failed_from[i] = cells->count;
    if (!share_from(&sharing, 0, 0))
        return false;
    for (size_t i = 0; i < layout->count; i++)
        cells->cell[i] = (struct span){cells->cell[sharing.first[i]].at,
                                       cells->cell[sharing.first[i + 1] - 1].end};
    cells->count = layout->count;
    return true;
}

static bool all_could_be(const struct layout *layout, const struct cells *cells)
{
    for (size_t i = 0; i < layout->count; i++)
        if (!could_be(layout->field[i], cells->cell[i]))
            return false;
    return true;
}

static enum fit split_delimited(const struct layout *layout, struct span line, struct cells *cells)
{
    cells_split(cells, line, &layout->delimiter);
    size_t count = cells->count, filled = count;
    if (count < layout->count)
        return count ? TOO_FEW_CELLS : MISFIT;
    /* One delimiter more ends the rows of sacct -p, and many those of some spreadsheets. */
    while (filled > layout->count && !span_size(cells->cell[filled - 1]))
        filled--;
    /* Bare commas split TRES strings too, so the right count proves nothing. */
    bool splits_values = delimiter_is(&layout->delimiter, ',') && !cells->quoted &&
                         memchr(line.at, '=', span_size(line));
    if (filled == layout->count && !splits_values &&
        (count == filled || all_could_be(layout, cells))) {
        cells->count = filled;
        return FITS;
    }
    const size_t counts[] = {count, count > filled ? count - 1 : 0,
                             count > filled + 1 ? filled : 0};
    for (size_t i = 0; i < COUNT_OF(counts) && counts[i]; i++) {
        cells->count = counts[i];
        if (share_surplus(layout, cells))
            return FITS;
    }
    return MISFIT;
}

enum fit layout_split(const struct layout *layout, struct span line, struct cells *cells)
{
    if (layout->kind == LAYOUT_DELIMITED)
        return split_delimited(layout, line, cells);
    if (layout->kind == LAYOUT_FIXED)
        return split_fixed(layout, line, cells);
    if (layout->kind == LAYOUT_ALIGNED)
        return split_aligned(layout, line, cells);
    cells_split_at_blanks(cells, line);
    return cells->count == layout->count ? FITS : MISFIT;
}
