/* From a raw row to the totals that every format shares. */
#ifndef IOLOG_DARSHAN_TOTALS_H
#define IOLOG_DARSHAN_TOTALS_H

#include "libparse/darshan/job.h"

/* No time in a log is longer, even summed over a million ranks. */
#define LONGEST_S 1e13

struct impossible {
    int64_t count;
    const char *first; /* the name of its counter */
};

static inline void note_impossible(struct impossible *impossible, const char *counter)
{
    if (!impossible->count++)
        impossible->first = counter;
}

/* False for a kind of row that has no totals. Leaves the name and the process to the caller. */
bool totals_of(const struct row *row, const struct job *job, struct parse_totals *totals,
               struct impossible *impossible);

/* A hash of the row's main figures, to the precision that darshan-parser prints. */
uint64_t totals_hash(const struct row *row);

/* The integer that printing `value * scale` with no decimals would give, if it fits. */
int64_t round_as_printed(double value, double scale);

#endif
