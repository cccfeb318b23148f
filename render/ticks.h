/* Round values and their labels. Plain arithmetic, apart from drawing. */
#ifndef IOLOG_RENDER_TICKS_H
#define IOLOG_RENDER_TICKS_H

#include "render/render.h"

#define MAX_TICKS 16

struct ticks {
    double from, to; /* the range of the axis */
    size_t count;
    double values[MAX_TICKS];
    struct render_text numbers[MAX_TICKS]; /* "1.5" */
    struct render_text labels[MAX_TICKS];  /* "1.5 GiB" */
    const char *unit;                      /* "GiB"; empty for a plain number */
};

/* At most `most` round values within the range. */
struct ticks ticks_within(enum render_unit unit, double from, double to, size_t most);
/* The same from 0, with the range widened if need be to hold two. */
struct ticks ticks_from_zero(enum render_unit unit, double to, size_t most);
/* For a logarithmic scale of bytes: 1, 10 and 100 of each unit, in a range widened to such. */
struct ticks ticks_of_log_bytes(double least, double greatest, size_t most);

#endif
