/* Counts the values and rows that a file loses, so that each cause gets one warning. */
#ifndef IOLOG_SLURM_DOUBTS_H
#define IOLOG_SLURM_DOUBTS_H

#include "libparse/text/lines.h"

enum doubt {
    NO_DOUBT,
    DOUBT_VALUE,
    DOUBT_DATE,
    DOUBT_CUT_VALUE,
    DOUBT_CUT_ID,
    DOUBT_LAST_VALUE,
    DOUBT_MEAN_TASK,
    DOUBT_POLL_TIME,
    DOUBTS,
};

struct doubts {
    struct {
        int64_t count, line;
        char first[112];
    } of[DOUBTS];
};

void doubts_add(struct doubts *doubts, enum doubt doubt, int64_t line, const char *name,
                struct span value);
/* Also warns of the lines that were rejected. */
void doubts_warn(const struct doubts *doubts, struct lines *lines);

#endif
