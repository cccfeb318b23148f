/* A .z file is a zlib stream that ends at a flush marker, with no final block and no checksum. */
#include "libparse/trace/otf/trace.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#define FLUSH_MARKER "\0\0\xff\xff"
#define MARKER_BYTES 4

struct inflater {
    z_stream stream;
    int status;
    int64_t offset;
    unsigned char packed[32 << 10];
};

static size_t fill_inflated(struct lines *lines, char *buffer, size_t size)
{
    const struct otf_file *file = lines->input;
    struct inflater *inflater = file->inflater;
    z_stream *stream = &inflater->stream;
    if (lines->offset > expansion_limit(inflater->offset))
        return reading_fail(lines->reading, PARSE_LIMIT,
                            "%s expands to more than %d times its size; if that is right, run "
                            "otfdecompress first",
                            base_name(file->path), PARSE_MAX_RATIO);
    stream->next_out = (unsigned char *)buffer;
    stream->avail_out = (unsigned)size;
    while (inflater->status == Z_OK && stream->avail_out) {
        if (!stream->avail_in) {
            stream->next_in = inflater->packed;
            stream->avail_in =
                (unsigned)source_read(&file->source, inflater->offset, inflater->packed,
                                      sizeof inflater->packed, lines->reading);
            inflater->offset += stream->avail_in;
        }
        inflater->status = inflate(stream, Z_NO_FLUSH);
    }
    return size - stream->avail_out;
}

bool otf_file_open(struct otf_file *file, struct otf_trace *trace, uint64_t stream,
                   const char *kind)
{
    struct reading *reading = trace->profile.tally.reading;
    const char *anchor = trace->source->file;
    *file = (struct otf_file){.trace = trace};
    int size = asprintf(&file->path, "%.*s.%" PRIx64 ".%s.z",
                        (int)(strlen(anchor) - strlen(".otf")), anchor, stream, kind);
    if (size < 0)
        return reading_out_of_memory(reading);
    char *suffix = file->path + size - strlen(".z");
    *suffix = '\0';
    bool plain = access(file->path, F_OK) == 0;
    *suffix = plain ? '\0' : '.';
    if (!plain && access(file->path, F_OK) != 0) {
        free(file->path);
        return false;
    }
    source_open(&file->source, file->path, reading);
    file->lines = lines_open(&file->source, reading);
    if (plain)
        return true;
    file->lines.fill = fill_inflated;
    file->lines.input = file;
    file->inflater = calloc(1, sizeof *file->inflater);
    if (!file->inflater || inflateInit(&file->inflater->stream) != Z_OK)
        reading_out_of_memory(reading);
    return true;
}

void otf_note_loss(struct otf_loss *loss, const char *path)
{
    if (!loss->files++)
        snprintf(loss->first, sizeof loss->first, "%s", base_name(path));
}

void otf_file_reject(struct otf_file *file, struct span line)
{
    lines_reject_in(&file->trace->rejected, file->path, file->lines.number, line);
}

static bool ends_well(const struct otf_file *file)
{
    char end[MARKER_BYTES];
    int status = file->inflater->status;
    return status == Z_STREAM_END ||
           (status == Z_BUF_ERROR &&
            source_read(&file->source, file->source.size - MARKER_BYTES, end, sizeof end,
                        file->lines.reading) == sizeof end &&
            memcmp(end, FLUSH_MARKER, sizeof end) == 0);
}

void otf_file_close(struct otf_file *file, bool unended)
{
    if (file->inflater && (file->lines.cut || !ends_well(file)))
        otf_note_loss(&file->trace->damaged, file->path);
    else if (file->lines.cut || unended)
        otf_note_loss(&file->trace->cut, file->path);
    if (file->inflater)
        inflateEnd(&file->inflater->stream);
    free(file->inflater);
    lines_close(&file->lines);
    source_close(&file->source);
    free(file->path);
}
