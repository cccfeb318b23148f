/* A compressed file or an archive, as a run of entries whose expansion is bounded. */
#ifndef IOLOG_PACKED_H
#define IOLOG_PACKED_H

#include "libparse/reader.h"

#include <archive.h>
#include <locale.h>
#include <zlib.h>

#define PACKED_BLOCK SOURCE_HEAD_BYTES

/* What unpacked bytes are for, which decides how much they count toward the limit. */
enum packed_use {
    PACKED_KEPT,
    PACKED_SKIPPED, /* they cost time but no disk */
    PACKED_PADDING, /* zeros in a binary log, which is most of a killed process's */
};

struct packed {
    const struct source *source;
    struct reading *reading;
    struct packed *outer; /* the archive that this one is a member of */
    struct archive *archive;
    struct archive_entry *entry;
    bool entry_failed; /* the reading's failure is this entry's alone */
    int64_t position, work, weight;
    locale_t utf8;
    bool gzip, gzip_ended;
    const char *gzip_fault;
    z_stream zlib;
    unsigned char stored[PACKED_BLOCK], inflated[PACKED_BLOCK];
};

enum packing {
    PACKING_NONE,
    PACKING_STREAM, /* one entry, with no name */
    PACKING_ARCHIVE,
    PACKING_FAILED,
};

/* Goes to the first entry. Close it whatever this returns. */
enum packing packed_open(struct packed *packed, const struct source *source, struct packed *outer,
                         struct reading *reading);
void packed_close(struct packed *packed);
/* False after the last entry or a failure. */
bool packed_next(struct packed *packed);
/* The entry's name; NULL unless it is a regular file with content of its own. */
const char *packed_name(const struct packed *packed);
/* Fills `block` unless the entry ends first; 0 at its end or after a failure. Zeros count as
 * padding if `padded`, and all else as `use`. */
size_t packed_read(struct packed *packed, char block[PACKED_BLOCK], enum packed_use use,
                   bool padded);
/* Whether packed_next() can get past an entry without unpacking it. */
bool packed_can_seek(const struct packed *packed);
/* Fails the reading once this archive, or one that holds it, is past the limit. */
bool packed_charge(struct packed *packed, int64_t bytes, enum packed_use use);

#endif
