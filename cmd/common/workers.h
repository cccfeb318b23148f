/* The parsing threads, and the window of files that they work ahead in. */
#ifndef IOLOG_WORKERS_H
#define IOLOG_WORKERS_H

#include "sql/import.h"

#define WORKERS_WINDOW 512

struct task {
    struct parse_file file;
    struct parse_options options;
    bool failed_before;
};

struct workers;
struct workers *workers_start(const struct import_settings *settings, int64_t threads);
void workers_stop(struct workers *all);

size_t workers_room(const struct workers *all);
/* Takes over the task's file and the context of its options. The workers see it after
 * workers_publish(). */
void workers_add(struct workers *all, const struct task *task);
void workers_publish(struct workers *all);

/* The oldest task, or NULL. */
struct task *workers_current(struct workers *all);
/* Its batches so far, as a list for workers_discard(); NULL if none came within a moment. `done`
 * says that no more will come. */
struct import_batch *workers_collect(struct workers *all, bool *done);
/* Has a worker free the batch. Freeing it here would fight that thread for malloc's lock. */
void workers_discard(struct workers *all, struct import_batch *batch);
/* Lets its worker give up the input with this number, counting from 1. */
void workers_cancel(struct workers *all, int64_t input);
void workers_retire(struct workers *all);

#endif
