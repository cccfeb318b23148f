/* The two halves of a merge: choosing the inputs of another store, and copying their rows. That
 * store is attached as `other`. */
#ifndef IOLOG_MERGE_H
#define IOLOG_MERGE_H

#include "sql/import/writer.h"

/* Inputs that follow each other in the other store, and their ids here less their ids there. */
struct input_run {
    int64_t first, last, shift;
};

struct merge_plan {
    struct input_run *runs;
    size_t count, capacity;
    bool partial; /* some input is left out */
    bool detail;  /* some input brings events or raw counters */
};

void merge_copy(struct writer *writer, const struct merge_plan *plan);

#endif
