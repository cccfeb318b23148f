/* Dates as Slurm, date(1) and spreadsheets print them. */
#ifndef IOLOG_SLURM_DATES_H
#define IOLOG_SLURM_DATES_H

#include "libparse/slurm/values.h"

enum day_order {
    ORDER_NOT_SOUGHT,
    DAY_FIRST,
    MONTH_FIRST,
    ORDER_UNDECIDED,
};

#define CLOCK_DAYS 64

/* What one file's dates have in common. Start from {.source = ..., .reading = ...}. */
struct clock {
    const struct source *source; /* searched, if need be, for a date that shows the day order */
    struct reading *reading;
    enum day_order order;
    bool zone_loaded;
    struct {
        int64_t day;
        long before, after; /* the zone's offsets on either side of it */
    } days[CLOCK_DAYS];
};

struct date {
    /* In epoch seconds. Where clocks went back it is the earlier reading, and the error is the
     * distance to the later. */
    struct amount time;
    bool local;
};

/* False unless the text gives the year, the day and the minute beyond doubt. */
bool read_date(struct clock *clock, struct span text, struct date *date);

#endif
