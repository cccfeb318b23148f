/* The lines of a trace in the order of their calls, and on one clock, whether they come from one
 * file or from the many of -ff. Of those, none is held open, and only those whose threads are
 * running have a buffer. */
#ifndef IOLOG_STRACE_FEED_H
#define IOLOG_STRACE_FEED_H

#include "libparse/trace/strace/line.h"

struct stream {
    const char *file; /* NULL if the trace is one source */
    int64_t thread;
    struct lines lines;
    struct strace_line next;
    int64_t time_ns; /* of the next line, with the days that have passed */
    size_t turn;     /* in order of starting; 0 until then */
    bool begins_with_exec;
};

struct feed {
    const struct source *source;
    struct reading *reading;
    struct stream *streams; /* by their first lines' times */
    size_t count, unstarted, turns;
    struct parse_index by_thread; /* numbered as the streams */
    struct stream **heap;         /* those that have a next line, earliest first */
    size_t heap_size;
    struct stream *current;
    enum strace_clock clock;
    int64_t zero_ns, now_ns;
    int64_t look_ahead_bytes; /* left to spend */

    /* Of the line last returned. */
    double time_s;
    bool cut;

    struct lines rejected; /* only its counts are used */
};

/* The PID in NAME.PID, or unknown. */
int64_t pid_in_name(const char *path);

bool feed_open(struct feed *feed, const struct source *source, struct reading *reading);
bool feed_next(struct feed *feed, struct strace_line *line);
/* Says that a thread exists from now on, so that its file is next among equals. False if it
 * has none. */
bool feed_start_thread(struct feed *feed, int64_t thread);
/* Looks ahead for the thread whose unfinished call returns `child`; unknown if there is none. */
int64_t feed_find_parent(struct feed *feed, int64_t child);
void feed_reject(struct feed *feed, struct span text);
void feed_close(struct feed *feed);

#endif
