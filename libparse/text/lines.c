#include "libparse/text/lines.h"

#include "libparse/text/scan.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_CAPACITY ((size_t)128 << 10)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

static size_t mark_size(const char *text, size_t size)
{
    size_t mark = strlen(BYTE_ORDER_MARK);
    return size >= mark && memcmp(text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
}

/* CR ends lines only where no LF does: progress bars put it inside lines. */
static char line_ending(const char *text, size_t size)
{
    return !memchr(text, '\n', size) && memchr(text, '\r', size) ? '\r' : '\n';
}

static size_t fill_from_source(struct lines *lines, char *buffer, size_t size)
{
    return source_read(lines->input, lines->offset, buffer, size, lines->reading);
}

struct lines lines_open(const struct source *source, struct reading *reading)
{
    return (struct lines){.fill = fill_from_source, .input = source, .reading = reading};
}

static bool refill(struct lines *lines)
{
    size_t kept = lines->size - lines->start;
    if (kept > PARSE_MAX_LINE)
        return reading_fail(lines->reading, PARSE_LIMIT, "line %" PRId64 " is longer than %zu MiB",
                            lines->number + 1, PARSE_MAX_LINE >> 20);
    if (lines->start)
        memmove(lines->buffer, lines->buffer + lines->start, kept);
    if (kept >= lines->capacity / 2) {
        size_t capacity = lines->capacity ? lines->capacity * 2 : FIRST_CAPACITY;
        char *buffer = realloc(lines->buffer, capacity + 1);
        if (!buffer)
            return reading_out_of_memory(lines->reading);
        lines->buffer = buffer;
        lines->capacity = capacity;
    }
    size_t added = lines->fill(lines, lines->buffer + kept, lines->capacity - kept);
    lines->start = lines->offset ? 0 : mark_size(lines->buffer, added);
    if (!lines->ending)
        lines->ending = line_ending(lines->buffer, added);
    lines->offset += (int64_t)added;
    lines->size = kept + added;
    lines->drained = !added;
    return lines->reading->status == PARSE_OK;
}

bool lines_next(struct lines *lines, struct span *line)
{
    char *end = NULL;
    while (lines->reading->status == PARSE_OK) {
        size_t left = lines->size - lines->start;
        if (left && (end = memchr(lines->buffer + lines->start, lines->ending, left)))
            break;
        if (lines->drained && !left)
            return false;
        if (lines->drained) {
            end = lines->buffer + lines->size;
            lines->cut = true;
            break;
        }
        refill(lines);
    }
    if (!end)
        return false;
    char *start = lines->buffer + lines->start;
    lines->start = (size_t)(end - lines->buffer) + !lines->cut;
    while (end > start && end[-1] == '\r')
        end--;
    *end = '\0';
    *line = (struct span){start, end};
    lines->number++;
    return true;
}

struct span plain_line(struct span line, char *room)
{
    if (!memchr(line.at, '\033', span_size(line)) &&
        !memchr(line.at, *NO_BREAK_SPACE, span_size(line)))
        return line;
    char *to = room;
    while (span_size(line)) {
        if (scan_word(&line, "\033["))
            while (span_size(line) && !is_letter(*line.at++))
                continue;
        else if (scan_word(&line, NO_BREAK_SPACE))
            *to++ = ' ';
        else
            *to++ = *line.at++;
    }
    *to = '\0';
    return (struct span){room, to};
}

void lines_reject(struct lines *lines, struct span line)
{
    if (lines->bad_count++)
        return;
    lines->first_bad_number = lines->number;
    snprintf(lines->first_bad, sizeof lines->first_bad, "%.*s", (int)(line.end - line.at), line.at);
}

bool lines_warn_rejected(struct lines *lines, enum parse_severity severity)
{
    return !lines->bad_count ||
           reading_warn(lines->reading, severity, "unreadable-lines", NULL,
                        "%" PRId64 " %s could not be read; the first is line %" PRId64 ": %s",
                        lines->bad_count, lines->bad_count == 1 ? "line" : "lines",
                        lines->first_bad_number, lines->first_bad);
}

void lines_close(struct lines *lines)
{
    free(lines->buffer);
    lines->buffer = NULL;
}

struct span head_text(const struct source *source)
{
    return (struct span){source->head + mark_size(source->head, source->head_size),
                         source->head + source->head_size};
}

bool head_next_line(struct span *text, struct span *line)
{
    size_t size = (size_t)(text->end - text->at);
    if (!size)
        return false;
    const char *end = memchr(text->at, line_ending(text->at, size), size);
    *line = (struct span){text->at, end ? end : text->end};
    text->at = end ? end + 1 : text->end;
    while (line->end > line->at && line->end[-1] == '\r')
        line->end--;
    return true;
}
