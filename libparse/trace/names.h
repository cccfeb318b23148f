/* Names in traces: the paths that a program used, and what a trace's own file name tells. */
#ifndef IOLOG_TRACE_NAMES_H
#define IOLOG_TRACE_NAMES_H

#include "libparse/text/scan.h"

#define NAME_PIPE "<pipe>"
#define NAME_SOCKET "<socket>"
#define NAME_ANONYMOUS "<anon_inode>"
#define NAME_UNKNOWN "<UNKNOWN FILE DESCRIPTOR>"

/* Bytes that grow as needed and are followed by a NUL. */
struct text {
    char *at;
    size_t size, capacity;
};

bool text_append(struct text *text, struct span more, struct reading *reading);

static inline struct span text_span(const struct text *text)
{
    return text->at ? (struct span){text->at, text->at + text->size} : span_of("");
}

/* Takes `suffix` off the end, unless it is all there is. */
bool take_suffix(struct span *name, const char *suffix);

/* Counts a line of one of a trace's files as unreadable, in `all`, which reads nothing itself. */
void lines_reject_in(struct lines *all, const char *path, int64_t number, struct span line);

/* Drops "." and empty components, and resolves ".." as if there were no links. */
void text_tidy_path(struct text *path);

struct trace_place {
    char host[64]; /* empty if unknown */
    int64_t rank;
};

/* Reads names such as node01.log and tux7.rank3.strace. With `per_node`, the format is known to be
 * written once per node, so less is needed to take a word for a host's name. */
struct trace_place place_in_name(const char *path, bool per_node);

/* A run's `origin`, from the trace's base name and something that only this recording holds. */
uint64_t trace_origin(struct span name, struct span unique);

#endif
