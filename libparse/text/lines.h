/* The one line source of the text readers. It drops a byte order mark and takes LF, CRLF or CR as
 * the line ending. Memory is one buffer that grows only to the longest line. */
#ifndef IOLOG_LINES_H
#define IOLOG_LINES_H

#include "libparse/reader.h"

/* A piece of a line, not ended by a NUL. */
struct span {
    const char *at, *end;
};

struct lines {
    /* Fills `buffer` with up to `size` more bytes; 0 at the end. */
    size_t (*fill)(struct lines *lines, char *buffer, size_t size);
    const void *input; /* the source, or whatever another `fill` needs */
    struct reading *reading;
    int64_t offset; /* of the next byte to fill */
    int64_t number; /* of the line last returned, from 1 */
    bool cut;       /* that line had no ending */
    bool drained;
    char ending;
    char *buffer;
    size_t capacity, start, size;
    int64_t bad_count, first_bad_number;
    char first_bad[120];
};

struct lines lines_open(const struct source *source, struct reading *reading);
/* False at the end or after a failure. The line lasts until the next call, and the byte after it is
 * a NUL. */
bool lines_next(struct lines *lines, struct span *line);
/* Counts the current line as unreadable. */
void lines_reject(struct lines *lines, struct span line);
/* Sends one warning for all rejected lines, if there are any, that quotes the first. */
bool lines_warn_rejected(struct lines *lines, enum parse_severity severity);
void lines_close(struct lines *lines);

/* The line without colour codes, and with plain blanks for the no-break spaces of a paste. If that
 * changes it, it is written to `room`, which needs a byte more than the line and may be the line.
 */
struct span plain_line(struct span line, char *room);
/* The same in place, for the line last returned. */
static inline struct span lines_plain(struct lines *lines, struct span line)
{
    return plain_line(line, lines->buffer + (line.at - lines->buffer));
}

/* For bids: the source's head without a byte order mark, and the next line taken off its front. */
struct span head_text(const struct source *source);
bool head_next_line(struct span *text, struct span *line);

#endif
