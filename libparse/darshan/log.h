/* What the readers of binary logs and of counter dumps share: they decode rows, and this turns the
 * rows into records. A reader fills in `job`, then calls log_begin(), the functions for its rows,
 * and log_finish(). All return false once the reading has failed. */
#ifndef IOLOG_DARSHAN_LOG_H
#define IOLOG_DARSHAN_LOG_H

#include "libparse/darshan/over_daos.h"
#include "libparse/darshan/totals.h"

#include <math.h>

#define MOST_STRIPES (1 << 20) /* Lustre allows 2000 to a component */

/* A growing list of numbers. */
struct numbers {
    int64_t *items;
    size_t count, capacity;
};

struct log {
    const struct job *job;
    const char *path;
    enum parse_form form;
    struct reading *reading;
    struct names names;
    struct over_daos over_daos;
    struct log_name name;
    struct parse_run run;
    struct parse_index ranks; /* whether the process's host has been sent */
    int64_t last_rank;
    int32_t last_process;
    bool has_shared, has_nonblocking, sync_timed, sending_stripes;
    struct impossible impossible;
    uint64_t content;
    struct numbers lists[2]; /* for the reader: storage targets, or heatmap bins by direction */
};

struct log log_open(const struct job *job, const struct source *source, enum parse_form form,
                    struct reading *reading);
void log_close(struct log *log);

bool log_begin(struct log *log);
/* Voids what has been sent and forgets it, names included. */
bool log_restart(struct log *log);
/* `whole` says that nothing in the file was lost beyond the modules marked so. */
bool log_finish(struct log *log, bool whole);

static inline bool log_has_rank(const struct log *log, int64_t rank)
{
    return rank >= SHARED_RANK && rank < log->job->nprocs;
}

bool append_number(struct numbers *list, int64_t number, struct reading *reading);

/* The numbers of a row's name and process in records. */
struct sent {
    int32_t name, process;
};

/* Sends the row, and its totals if it has any. Markers of what was not measured become unknown in
 * `row`. `place`, which is as for names_send(), and `sent` may be NULL. */
bool log_row(struct log *log, struct row *row, const struct parse_name *place, struct sent *sent);
bool log_mdhim_server(struct log *log, const struct row *store, int64_t position, int64_t calls);
/* Takes a record's components in order, each with its storage targets in lists[0]. */
bool log_component(struct log *log, struct row *component);
/* Gives a row of LUSTRE version 1 the cells of a layout with one component. */
void complete_old_lustre(struct row *row);
/* Takes the bins from `lists`. */
bool log_heatmap(struct log *log, uint64_t id, int64_t rank, double width_s);

/* Fills in an event from a DXT segment, without what is impossible. */
static inline void set_segment(struct parse_event *event, int64_t offset, int64_t length,
                               double start_s, double end_s)
{
    bool timed = start_s > -LONGEST_S && start_s < LONGEST_S;
    event->offset = offset < 0 ? PARSE_NONE : offset;
    event->bytes = length < 0 ? PARSE_NONE : length;
    event->start_s = timed ? start_s : NAN;
    event->duration_s = timed && end_s >= start_s && end_s < LONGEST_S ? end_s - start_s : NAN;
}

#endif
