#include "libparse/slurm/cells.h"

#include <endian.h>

static bool in_name(char c)
{
    return is_letter(c) || is_digit(c) || c == '_';
}

bool delimiter_at(struct span text, struct delimiter *delimiter)
{
    while (scan_char(&text, '"') || scan_char(&text, ' '))
        continue;
    size_t run = 0;
    while (run < span_size(text) && !in_name(text.at[run]) && text.at[run] != '"' &&
           text.at[run] != ' ')
        run++;
    /* Empty cells repeat it. */
    size_t size = 1;
    while (size < run && (run % size || memcmp(text.at, text.at + size, run - size) != 0))
        size++;
    if (!run || size > sizeof delimiter->text)
        return false;
    memcpy(delimiter->text, text.at, size);
    delimiter->size = size;
    return true;
}

static bool delimiter_after_name(struct span text, struct delimiter *delimiter)
{
    while (span_size(text) && !in_name(*text.at))
        text.at++;
    while (span_size(text) && in_name(*text.at))
        text.at++;
    return delimiter_at(text, delimiter);
}

bool delimiter_of_header(struct span line, const char *name, struct delimiter *delimiter)
{
    const char *found = span_find_like(line, name);
    return (found && delimiter_after_name((struct span){found, line.end}, delimiter)) ||
           delimiter_after_name(line, delimiter);
}

/* Eight bytes at a time: most cells are too short for memchr() to pay. */
static void split_at_byte(struct cells *cells, struct span line, char delimiter)
{
    const uint64_t ones = UINT64_MAX / 255, low_bits = ones * 0x7f;
    const uint64_t pattern = ones * (unsigned char)delimiter;
    struct span *cell = cells->cell;
    const char *at = line.at;
    cell->at = at;
    for (; line.end - at >= 8; at += 8) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        word = le64toh(word) ^ pattern;
        for (uint64_t hits = ~(((word & low_bits) + low_bits) | word | low_bits); hits;
             hits &= hits - 1) {
            const char *end = at + __builtin_ctzll(hits) / 8;
            cell->end = end;
            (++cell)->at = end + 1;
        }
    }
    for (; at < line.end; at++) {
        if (*at == delimiter) {
            cell->end = at;
            (++cell)->at = at + 1;
        }
    }
    cell->end = line.end;
    cells->count = (size_t)(cell - cells->cell) + 1;
}

static const char *next_delimiter(struct span text, const struct delimiter *delimiter)
{
    const char *found = memmem(text.at, span_size(text), delimiter->text, delimiter->size);
    return found ? found : text.end;
}

/* The end of the cell, if it is one quoted string. Slurm quotes nothing, so otherwise a quote is
 * part of the value. */
static const char *quoted_cell(struct span text, const struct delimiter *delimiter,
                               struct span *cell)
{
    while (scan_char(&text, ' '))
        continue;
    if (!scan_char(&text, '"'))
        return NULL;
    const char *start = text.at;
    struct span piece;
    do {
        if (!scan_until(&text, '"', &piece))
            return NULL;
    } while (scan_char(&text, '"'));
    while (scan_char(&text, ' '))
        continue;
    if (span_size(text) && (span_size(text) < delimiter->size ||
                            memcmp(text.at, delimiter->text, delimiter->size) != 0))
        return NULL;
    *cell = (struct span){start, piece.end};
    return text.at;
}

void cells_split(struct cells *cells, struct span line, const struct delimiter *delimiter)
{
    cells->quoted = false;
    if (delimiter->size == 1 && span_size(line) < MAX_CELLS &&
        !memchr(line.at, '"', span_size(line))) {
        split_at_byte(cells, line, delimiter->text[0]);
        return;
    }
    for (cells->count = 0; cells->count < MAX_CELLS;) {
        struct span *cell = &cells->cell[cells->count++];
        const char *end = quoted_cell(line, delimiter, cell);
        cells->quoted |= end != NULL;
        if (!end) {
            end = next_delimiter(line, delimiter);
            *cell = (struct span){line.at, end};
        }
        if (end == line.end)
            return;
        line.at = end + delimiter->size;
    }
    cells->count = 0;
}

void cells_split_at_blanks(struct cells *cells, struct span line)
{
    cells->quoted = false;
    cells->count = 0;
    for (scan_blanks(&line); span_size(line); scan_blanks(&line)) {
        if (cells->count == MAX_CELLS) {
            cells->count = 0;
            return;
        }
        const char *start = line.at;
        while (span_size(line) && *line.at != ' ' && *line.at != '\t')
            line.at++;
        cells->cell[cells->count++] = (struct span){start, line.at};
    }
}
