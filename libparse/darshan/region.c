#include "libparse/darshan/region.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

void region_open(struct region *region, const struct source *source, enum compression compression,
                 struct reading *reading)
{
    memset(region, 0, offsetof(struct region, packed));
    region->source = source;
    region->reading = reading;
    region->compression = compression;
}

static void end_stream(struct region *region)
{
    if (region->in_stream && region->compression == REGION_BZIP2)
        BZ2_bzDecompressEnd(&region->bzip2);
    region->in_stream = false;
}

void region_close(struct region *region)
{
    end_stream(region);
    if (region->zlib_ready)
        inflateEnd(&region->zlib);
    region->zlib_ready = false;
}

void region_seek(struct region *region, struct place place)
{
    uint64_t file_size = (uint64_t)region->source->size;
    end_stream(region);
    region->position = region->start = region->size = 0;
    region->packed_start = region->packed_size = 0;
    region->next = region->end = 0;
    region->damage[0] = '\0';
    if (place.offset > file_size || place.bytes > file_size - place.offset) {
        region_damaged(region, "the file ends at byte %" PRIu64 ", before the region does",
                       file_size);
        return;
    }
    region->next = (int64_t)place.offset;
    region->end = (int64_t)(place.offset + place.bytes);
}

bool region_damaged(struct region *region, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!region->damage[0])
        vsnprintf(region->damage, sizeof region->damage, format, arguments);
    va_end(arguments);
    region->start = region->size = 0;
    return false;
}

static size_t read_stored(struct region *region, uint8_t *buffer, size_t room)
{
    uint64_t left = (uint64_t)(region->end - region->next);
    size_t size = source_read(region->source, region->next, buffer, left < room ? left : room,
                              region->reading);
    region->next += (int64_t)size;
    return size;
}

enum outcome {
    GOING,
    ENDED,
    BROKEN,
    NO_MEMORY,
};

/* These two take from `*packed` bytes and fill `*room`, and leave in each what remains. */
static enum outcome run_zlib(struct region *region, unsigned *packed, unsigned *room)
{
    z_stream *zlib = &region->zlib;
    if (!region->in_stream && (region->zlib_ready ? inflateReset(zlib) : inflateInit(zlib)) != Z_OK)
        return NO_MEMORY;
    region->in_stream = region->zlib_ready = true;
    zlib->next_in = region->packed + region->packed_start;
    zlib->avail_in = *packed;
    zlib->next_out = region->data + region->size;
    zlib->avail_out = *room;
    int status = inflate(zlib, Z_NO_FLUSH);
    *packed = zlib->avail_in;
    *room = zlib->avail_out;
    if (status == Z_OK || status == Z_BUF_ERROR)
        return GOING;
    return status == Z_STREAM_END ? ENDED : status == Z_MEM_ERROR ? NO_MEMORY : BROKEN;
}

static enum outcome run_bzip2(struct region *region, unsigned *packed, unsigned *room)
{
    bz_stream *bzip2 = &region->bzip2;
    if (!region->in_stream && BZ2_bzDecompressInit(bzip2, 0, 0) != BZ_OK)
        return NO_MEMORY;
    region->in_stream = true;
    bzip2->next_in = (char *)region->packed + region->packed_start;
    bzip2->avail_in = *packed;
    bzip2->next_out = (char *)region->data + region->size;
    bzip2->avail_out = *room;
    int status = BZ2_bzDecompress(bzip2);
    *packed = bzip2->avail_in;
    *room = bzip2->avail_out;
    if (status == BZ_OK)
        return GOING;
    return status == BZ_STREAM_END ? ENDED : status == BZ_MEM_ERROR ? NO_MEMORY : BROKEN;
}

/* False when there is no more. */
static bool expand_more(struct region *region)
{
    if (region->packed_start == region->packed_size) {
        region->packed_start = 0;
        region->packed_size = read_stored(region, region->packed, sizeof region->packed);
    }
    unsigned given = (unsigned)(region->packed_size - region->packed_start), packed = given;
    unsigned offered = (unsigned)(sizeof region->data - region->size), room = offered;
    if (!given && !region->in_stream)
        return false;
    enum outcome outcome = region->compression == REGION_ZLIB ? run_zlib(region, &packed, &room)
                                                              : run_bzip2(region, &packed, &room);
    region->packed_start += given - packed;
    region->size += offered - room;
    region->taken += given - packed;
    region->expanded += offered - room;
    if (outcome == NO_MEMORY)
        return reading_out_of_memory(region->reading);
    if (region->expanded > expansion_limit(region->taken))
        return reading_fail(region->reading, PARSE_LIMIT,
                            "it expands to more than %d times its size", PARSE_MAX_RATIO);
    if (outcome == BROKEN)
        return region_damaged(region, "its compressed data is corrupt near byte %" PRId64,
                              region->next - packed);
    if (outcome == ENDED)
        end_stream(region);
    else if (!given && room == offered)
        return region_damaged(region, "its compressed data stops short at byte %" PRId64,
                              region->next);
    return true;
}

size_t region_fill(struct region *region)
{
    if (region->damage[0])
        return 0;
    region->size -= region->start;
    memmove(region->data, region->data + region->start, region->size);
    region->start = 0;
    if (region->compression == REGION_PLAIN)
        region->size +=
            read_stored(region, region->data + region->size, sizeof region->data - region->size);
    else
        while (region->size < sizeof region->data && expand_more(region))
            continue;
    if (region->reading->status != PARSE_OK)
        region->size = 0;
    return region->size;
}
