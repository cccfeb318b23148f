/* From a file to its reader: bidding, hashing and the records that frame an input. */
#include "libparse/input/input.h"

#include "libparse/input/walk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#define MAGIC_BID 100
#define BLOCK_BYTES ((size_t)128 << 10)

struct reading visit_reading(const struct visit *visit)
{
    struct reading reading;
    reading.options = visit->options;
    reading.sink = visit->sink;
    reading.status = PARSE_OK;
    reading.message[0] = '\0';
    return reading;
}

bool visit_end(const struct visit *visit, const char *path, const struct reading *reading)
{
    struct parse_end end = {path, reading->status, reading->message, visit->member};
    return visit->sink->take(visit->sink->context, PARSE_END, &end);
}

bool looks_like_text(const struct source *source)
{
    return source->head_size && !memchr(source->head, '\0', source->head_size);
}

const struct reader *choose_reader(const struct source *source, const struct parse_options *options,
                                   int *bid)
{
    const struct reader *best = NULL;
    *bid = 0;
    for (const struct reader *const *reader = readers; *reader && *bid < MAGIC_BID; reader++) {
        int offer = source->head_size ? (*reader)->bid(source, options) : 0;
        if (offer > *bid) {
            *bid = offer;
            best = *reader;
        }
    }
    return best;
}

enum head_kind judge_head(const struct source *head, const struct parse_options *options)
{
    int bid;
    bool known = choose_reader(head, options, &bid);
    if (looks_like_text(head))
        return known ? HEAD_WANTED : HEAD_TEXT;
    if (bid == MAGIC_BID)
        return HEAD_BINARY_LOG;
    return known || looks_packed(head) ? HEAD_WANTED : HEAD_FOREIGN;
}

const struct reader *marked_reader(const char *text, size_t size)
{
    for (const struct reader *const *reader = readers; *reader; reader++)
        for (const char *const *marker = (*reader)->markers; marker && *marker; marker++)
            if (memmem(text, size, *marker, strlen(*marker)))
                return *reader;
    return NULL;
}

static const struct reader *find_marker(const struct source *source, struct reading *reading)
{
    char block[BLOCK_BYTES];
    const struct reader *reader = NULL;
    for (int64_t at = 0; !reader && at < source->size && reading->status == PARSE_OK;
         at += (int64_t)sizeof block - LONGEST_MARKER)
        reader = marked_reader(block, source_read(source, at, block, sizeof block, reading));
    return reader;
}

static void hash_range(XXH3_state_t *state, const struct source *source, int64_t at, int64_t end,
                       struct reading *reading)
{
    char block[BLOCK_BYTES];
    for (size_t size = 1; size && at < end; at += (int64_t)size) {
        size = source_read(source, at, block,
                           (size_t)(end - at) < BLOCK_BYTES ? (size_t)(end - at) : BLOCK_BYTES,
                           reading);
        XXH3_128bits_update(state, block, size);
    }
}

static void take_hash(const XXH3_state_t *state, uint8_t bytes[16])
{
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, XXH3_128bits_digest(state));
    memcpy(bytes, hash.digest, sizeof hash.digest);
}

static bool hash_input(struct parse_begin *begin, const struct source *source,
                       struct reading *reading)
{
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        return reading_out_of_memory(reading);
    XXH3_128bits_reset(state);
    if (!source->part_count) {
        int64_t earlier = reading->options->earlier_bytes;
        earlier = earlier > 0 && earlier < source->size ? earlier : 0;
        hash_range(state, source, 0, earlier, reading);
        if (earlier)
            take_hash(state, begin->earlier_hash);
        hash_range(state, source, earlier, source->size, reading);
        begin->bytes = source->size;
    }
    for (size_t i = 0; i < source->part_count && reading->status == PARSE_OK; i++) {
        struct source part;
        if (source_open(&part, source->parts[i], reading))
            hash_range(state, &part, 0, part.size, reading);
        begin->bytes += part.size;
        source_close(&part);
    }
    take_hash(state, begin->hash);
    XXH3_freeState(state);
    return reading->status == PARSE_OK;
}

static bool read_with(const struct visit *visit, const struct reader *reader,
                      const struct source *source)
{
    struct reading reading = visit_reading(visit);
    struct parse_begin begin = {
        .path = source->path, .format = reader->name, .job_id = job_id_in_name(source->path)};
    if (hash_input(&begin, source, &reading) && reading_send(&reading, PARSE_BEGIN, &begin))
        reader->read(source, &reading);
    return visit_end(visit, source->path, &reading);
}

static void explain_unknown(const struct source *source, struct reading *reading)
{
    const char *suffix = strrchr(base_name(source->path), '.');
    if (suffix && strcmp(suffix, ".darshan_partial") == 0)
        reading_fail(reading, PARSE_UNFINISHED,
                     "an unfinished Darshan log: its job is still writing it, or died doing so");
    else if (!source->size)
        reading_fail(reading, PARSE_UNKNOWN, "the file is empty");
    else if (strncmp(source->head, "\xff\xfe", 2) == 0 || strncmp(source->head, "\xfe\xff", 2) == 0)
        reading_fail(reading, PARSE_UNSUPPORTED,
                     "UTF-16 text; convert it with: iconv -f UTF-16 -t UTF-8");
    else
        reading_fail(reading, PARSE_UNKNOWN,
                     "not a format that iolog reads (iolog-import --help lists them)");
}

bool visit_unknown(const struct visit *visit, const struct source *source)
{
    struct reading reading = visit_reading(visit);
    explain_unknown(source, &reading);
    return visit_end(visit, source->path, &reading);
}

bool visit_source(const struct visit *visit, const struct source *source)
{
    int bid;
    const struct reader *reader = choose_reader(source, visit->options, &bid);
    /* A tar file shows its first member's text, on which a reader may bid. */
    if (bid < MAGIC_BID && source->size && !looks_like_text(source)) {
        enum unpacked outcome = unpack(visit, source);
        if (outcome != NOT_PACKED)
            return outcome == UNPACKED;
    }
    struct reading reading = visit_reading(visit);
    if (!reader && looks_like_text(source))
        reader = find_marker(source, &reading);
    if (reader)
        return read_with(visit, reader, source);
    explain_unknown(source, &reading);
    return visit_end(visit, source->path, &reading);
}

/* A foreign stream is given up at once, since it may never end. */
static void read_stream(struct source *source, int fd, struct reading *reading)
{
    if (source_drain(source, fd, SOURCE_HEAD_BYTES, reading) &&
        source->head_size == SOURCE_HEAD_BYTES &&
        judge_head(source, reading->options) == HEAD_FOREIGN)
        explain_unknown(source, reading);
    else if (source->head_size == SOURCE_HEAD_BYTES)
        source_drain(source, fd, INT64_MAX, reading);
}

/* Standard input, or a pipe or device that was named. */
static bool visit_stream(const struct visit *visit, const char *file)
{
    struct reading reading = visit_reading(visit);
    struct source source = source_empty(file);
    bool own = strcmp(file, "-") != 0;
    int fd = own ? open(file, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : STDIN_FILENO;
    if (fd < 0)
        reading_fail(&reading, PARSE_SYSTEM, "cannot open it: %m");
    else
        read_stream(&source, fd, &reading);
    if (own && fd >= 0)
        close(fd);
    bool more = reading.status == PARSE_OK ? visit_source(visit, &source)
                                           : visit_end(visit, file, &reading);
    source_close(&source);
    return more;
}

/* Reads `file` as the head of a trace of `family`, or by itself if that is NULL. */
static bool visit_on_disk(const struct visit *visit, const char *file, const struct reader *family,
                          const struct parse_file *trace)
{
    char *shown = NULL;
    struct reading reading = visit_reading(visit);
    struct source source = source_empty(file);
    if (visit->unpacked_in &&
        asprintf(&shown, "%s%s", visit->archive, file + strlen(visit->unpacked_in)) < 0) {
        shown = NULL;
        reading_out_of_memory(&reading);
    } else {
        source_open(&source, file, &reading);
    }
    source.path = shown ? shown : file;
    bool more;
    if (reading.status != PARSE_OK) {
        more = visit_end(visit, source.path, &reading);
    } else if (family) {
        source.file = file;
        source.parts = trace->parts;
        source.part_count = trace->part_count;
        more = read_with(visit, family, &source);
    } else {
        more = visit_source(visit, &source);
    }
    source_close(&source);
    free(shown);
    return more;
}

/* The part on which `family` bids highest, or NULL if the names only looked like a trace. */
static const char *trace_head(const struct visit *visit, const struct reader *family,
                              const struct parse_file *file)
{
    const char *head = NULL;
    int best = 0;
    for (size_t i = 0; i < file->part_count && best < MAGIC_BID; i++) {
        struct reading reading = visit_reading(visit);
        struct source part;
        int bid;
        if (source_open(&part, file->parts[i], &reading) &&
            choose_reader(&part, visit->options, &bid) == family && bid > best) {
            best = bid;
            head = file->parts[i];
        }
        source_close(&part);
    }
    return head;
}

static bool is_part(const struct visit *visit, const struct reader *family,
                    const struct parse_file *file, const char *path)
{
    struct reading reading = visit_reading(visit);
    struct source part;
    bool belongs = !family->is_part;
    if (belongs)
        return true;
    if (source_open(&part, path, &reading)) {
        part.parts = file->parts;
        part.part_count = file->part_count;
        belongs = (!part.size || looks_like_text(&part)) && family->is_part(&part);
    }
    source_close(&part);
    return belongs;
}

/* Reads the parts that make a trace as one input, and any others one by one. `trace` has room for
 * all of them. */
static bool visit_parts(const struct visit *visit, const struct reader *family,
                        const struct parse_file *file, struct parse_file *trace)
{
    if (file->named && !is_part(visit, family, file, file->path))
        return visit_on_disk(visit, file->path, NULL, NULL);
    for (size_t i = 0; i < file->part_count; i++) {
        if (is_part(visit, family, file, file->parts[i]))
            trace->parts[trace->part_count++] = file->parts[i];
        else if (!file->named && !visit_on_disk(visit, file->parts[i], NULL, NULL))
            return false;
    }
    const char *head = trace_head(visit, family, trace);
    if (head)
        return visit_on_disk(visit, head, family, trace);
    if (file->named)
        return visit_on_disk(visit, file->path, NULL, NULL);
    for (size_t i = 0; i < trace->part_count; i++)
        if (!visit_on_disk(visit, trace->parts[i], NULL, NULL))
            return false;
    return true;
}

bool visit_file(const struct visit *visit, const struct parse_file *file)
{
    size_t stem;
    const struct reader *family = file->part_count ? trace_family(file->path, &stem) : NULL;
    struct parse_file trace = {.parts = family ? calloc(file->part_count, sizeof(char *)) : NULL};
    int error = family && !trace.parts ? ENOMEM : file->error;
    bool more;
    if (error) {
        struct reading reading = visit_reading(visit);
        char text[128];
        reading_fail(&reading, PARSE_SYSTEM, "%s", strerror_r(error, text, sizeof text));
        more = visit_end(visit, file->path, &reading);
    } else if (file->bytes == PARSE_NONE) {
        more = visit_stream(visit, file->path);
    } else if (family) {
        more = visit_parts(visit, family, file, &trace);
    } else {
        more = visit_on_disk(visit, file->path, NULL, NULL);
    }
    free(trace.parts);
    return more;
}

void parse_file(const struct parse_file *file, const struct parse_options *options,
                const struct parse_sink *sink)
{
    struct visit visit = {.options = options, .sink = sink, .member = !file->named};
    visit_file(&visit, file);
}
