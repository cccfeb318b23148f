/* A region of a 3.x log as a stream of bytes. It is stored as it is, or as a run of zlib or bzip2
 * streams, one for each rank. One `struct region` reads all of a log's regions in turn. */
#ifndef IOLOG_DARSHAN_REGION_H
#define IOLOG_DARSHAN_REGION_H

#include "libparse/reader.h"

#include <bzlib.h>
#include <zlib.h>

/* The most that can be asked for at once. */
#define REGION_WINDOW (2 * PARSE_MAX_NAME)

enum compression {
    REGION_ZLIB,
    REGION_BZIP2,
    REGION_PLAIN,
};

struct place {
    uint64_t offset, bytes;
};

struct region {
    const struct source *source;
    struct reading *reading;
    enum compression compression;
    int64_t taken, expanded; /* bytes, over all regions */
    int64_t next, end;       /* in the file */
    uint64_t position;       /* of data[start] in the region's content */
    size_t start, size;      /* the part of `data` not yet taken */
    size_t packed_start, packed_size;
    bool in_stream, zlib_ready;
    char damage[160]; /* empty while there is none */
    z_stream zlib;
    bz_stream bzip2;
    uint8_t packed[32 << 10];
    uint8_t data[REGION_WINDOW];
};

void region_open(struct region *region, const struct source *source, enum compression compression,
                 struct reading *reading);
void region_close(struct region *region);
void region_seek(struct region *region, struct place place);

/* Records the first damage, after which nothing more can be taken. Returns false. */
bool region_damaged(struct region *region, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Makes as much available as it can, and returns how much that is. */
size_t region_fill(struct region *region);

static inline bool region_has(struct region *region, size_t size)
{
    return region->size - region->start >= size || region_fill(region) >= size;
}

/* The bytes last until the next call. A region that ends among them is damaged, and gives NULL. */
static inline const uint8_t *region_take(struct region *region, size_t size)
{
    if (!region_has(region, size)) {
        region_damaged(region, "it ends within a record, so its records are not of the known size");
        return NULL;
    }
    region->start += size;
    region->position += size;
    return region->data + region->start - size;
}

#endif
