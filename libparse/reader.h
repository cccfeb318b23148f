/* What a reader is, and what it works with. */
#ifndef IOLOG_READER_H
#define IOLOG_READER_H

#include "libparse/parse.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define SOURCE_HEAD_BYTES ((size_t)64 << 10)

/* One input, already unpacked, that can be read in any order and more than once. */
struct source {
    const char *path;   /* as shown to users; for hints in the name, never to open */
    const char *file;   /* where it lies on disk, if it is part of a trace; otherwise NULL */
    char *const *parts; /* then all the trace's files in that folder, on disk, in name order */
    size_t part_count;
    int64_t size;
    char *head; /* the first SOURCE_HEAD_BYTES, or all there is, followed by a NUL */
    size_t head_size;
    char *memory; /* the whole content, or NULL if it is behind `fd` */
    int fd;
};

/* One reading of one source. The first failure sticks, and nothing is sent after it. */
struct reading {
    const struct parse_options *options;
    const struct parse_sink *sink;
    enum parse_status status;
    char message[1024];
};

struct reader {
    const char *name;
    const char *summary;
    /* Scores source->head from 0, which declines, to 100 for a magic number. */
    int (*bid)(const struct source *source, const struct parse_options *options);
    /* Optional, ending in NULL. Text that nobody bids on goes to a reader whose marker it holds
     * anywhere: reports turn up deep inside a job's output. */
    const char *const *markers;
    /* Optional, for traces of several files. If `path` is named like one of them, the length of the
     * leading part of it that they all share; otherwise 0. The best bidder among them is read. */
    size_t (*trace_stem)(const char *path);
    /* Optional. False for a file that is only named like a part, which is then read by itself. */
    bool (*is_part)(const struct source *source);
    /* Streams records and keeps no global state. The outcome is reading->status. */
    void (*read)(const struct source *source, struct reading *reading);
};

/* Ends with NULL. */
extern const struct reader *const readers[];

/* These return false once the reading has failed, so `return reading_fail(...)` reads well. */
bool reading_send(struct reading *reading, enum parse_kind kind, const void *record);
bool reading_fail(struct reading *reading, enum parse_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool reading_out_of_memory(struct reading *reading);
bool reading_warn(struct reading *reading, enum parse_severity severity, const char *code,
                  const char *advice, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

/* Opens a regular file as it is, such as another part of a trace. Close it even after a failure. */
bool source_open(struct source *source, const char *file, struct reading *reading);
void source_close(struct source *source);
/* Reads up to `size` bytes and returns how many; fewer only at the end or after a failure. */
size_t source_read(const struct source *source, int64_t offset, void *buffer, size_t size,
                   struct reading *reading);

/* The most that `packed_bytes` of compressed data may expand to. */
int64_t expansion_limit(int64_t packed_bytes);

/* The last component of a path. */
const char *base_name(const char *path);

#endif
