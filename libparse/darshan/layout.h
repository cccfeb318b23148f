/* How each version of each record is stored, and the one decoder for all. */
#ifndef IOLOG_DARSHAN_LAYOUT_H
#define IOLOG_DARSHAN_LAYOUT_H

#include "libparse/darshan/modules.h"

#include <string.h>

#define WORD_BYTES ((size_t)8)
#define RECORD_KEY_BYTES (2 * WORD_BYTES) /* the id and the rank */

enum encoding {
    STORED_WORDS,  /* a 64-bit number for each of several cells */
    STORED_ADDEND, /* one more, to add to a cell */
    STORED_UNUSED,
    STORED_U32,
    STORED_CHARS,
    STORED_UUID,
    STORED_PATTERN, /* the rest are numbers that become words, as in darshan-parser */
    STORED_FLAGS,
    STORED_MEMORY_MODE, /* these two fill the next cell too */
    STORED_CLUSTER_MODE,
};

struct stretch {
    enum encoding encoding;
    uint16_t cell, bytes;
};

/* Of what follows a record's id and rank, or of a Lustre component. */
struct layout {
    enum row_kind kind;
    uint32_t first_version, last_version;
    bool component;
    struct stretch stretches[10]; /* ended by one of no bytes */
};

/* NULL if the version is not known. */
const struct layout *layout_find(enum row_kind kind, uint32_t version, bool component);
size_t layout_bytes(const struct layout *layout);
/* Fills the cells that the layout has from layout_bytes() of data, and leaves the others. */
void layout_decode(const struct layout *layout, const uint8_t *data, bool swap, struct row *row);

static inline uint64_t stored_u64(const uint8_t *data, bool swap)
{
    uint64_t value;
    memcpy(&value, data, sizeof value);
    return swap ? __builtin_bswap64(value) : value;
}

static inline int64_t stored_i64(const uint8_t *data, bool swap)
{
    return (int64_t)stored_u64(data, swap);
}

static inline double stored_f64(const uint8_t *data, bool swap)
{
    return (union parse_cell){.integer = stored_i64(data, swap)}.real;
}

static inline uint32_t stored_u32(const uint8_t *data, bool swap)
{
    uint32_t value;
    memcpy(&value, data, sizeof value);
    return swap ? __builtin_bswap32(value) : value;
}

/* Whether the source starts as every log from 2.00 on does, with a version and the magic number. */
bool has_darshan_magic(const struct source *source, bool *swap);

#endif
