/* The time that a process's calls cover, where the calls of several threads overlap.
 *
 * Memory is bounded: older calls are kept as blocks that know only how busy they were. The answer
 * is exact for calls that come about in order, and otherwise takes the threads as independent. */
#ifndef IOLOG_TRACE_BUSY_H
#define IOLOG_TRACE_BUSY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct busy_block {
    double start_s, end_s, busy_s;
};

/* Start from zeros, and free `blocks`. */
struct busy {
    int64_t thread;            /* the first that made a call */
    struct busy_block alone;   /* its calls, until another thread makes one */
    struct busy_block *blocks; /* from then on, all calls; in order, and apart */
    size_t count, capacity;
};

/* False if out of memory. */
bool busy_add(struct busy *busy, int64_t thread, double start_s, double duration_s);
/* NAN if one known thread made all the calls. */
double busy_time(const struct busy *busy);

#endif
