/* The steps from a file to its reader. */
#ifndef IOLOG_INPUT_H
#define IOLOG_INPUT_H

#include "libparse/input/source.h"

/* Where in a file and its archives the reading stands. */
struct visit {
    const struct parse_options *options;
    const struct parse_sink *sink;
    bool member;
    int nesting;
    struct packed *packed; /* the innermost archive */
    /* Files below the folder `unpacked_in` are shown as members of `archive`. */
    const char *unpacked_in, *archive;
};

struct reading visit_reading(const struct visit *visit);

/* These report every outcome to the sink, and return false if it wants no more. */
bool visit_file(const struct visit *visit, const struct parse_file *file);
bool visit_source(const struct visit *visit, const struct source *source);
bool visit_unknown(const struct visit *visit, const struct source *source);
bool visit_end(const struct visit *visit, const char *path, const struct reading *reading);

/* The best bidder, or NULL. */
const struct reader *choose_reader(const struct source *source, const struct parse_options *options,
                                   int *bid);
bool looks_like_text(const struct source *source);
bool looks_packed(const struct source *head);

#define LONGEST_MARKER 64
/* The reader whose marker is in the text, or NULL. */
const struct reader *marked_reader(const char *text, size_t size);

/* What the first SOURCE_HEAD_BYTES of a stream say about the rest. */
enum head_kind {
    HEAD_FOREIGN,
    HEAD_TEXT, /* foreign unless it holds a marker */
    HEAD_WANTED,
    HEAD_BINARY_LOG,
};
enum head_kind judge_head(const struct source *head, const struct parse_options *options);

enum unpacked {
    NOT_PACKED,
    UNPACKED,
    UNPACKING_STOPPED,
};
/* Visits what a compressed file or an archive holds. */
enum unpacked unpack(const struct visit *visit, const struct source *source);

/* The job id in a name such as slurm-4103.out, or PARSE_NONE. */
int64_t job_id_in_name(const char *path);

#endif
