/* Arithmetic on figures that may be unknown. A sum is unknown only if all its terms are, and it
 * stops at a ceiling, so that absurd values in a log overflow neither C nor SQL's sum(). */
#ifndef IOLOG_FIGURES_H
#define IOLOG_FIGURES_H

#include "libparse/parse.h"

#include <math.h>

#define LARGEST_COUNT (INT64_C(1) << 62)

static inline int64_t count_or_zero(int64_t count)
{
    return count == PARSE_NONE ? 0 : count;
}

static inline double time_or_zero(double seconds)
{
    return isnan(seconds) ? 0 : seconds;
}

static inline void add_count(int64_t *sum, int64_t count)
{
    if (count != PARSE_NONE &&
        (__builtin_add_overflow(count_or_zero(*sum), count, sum) || *sum > LARGEST_COUNT))
        *sum = LARGEST_COUNT;
}

static inline void add_time(double *sum, double seconds)
{
    if (!isnan(seconds))
        *sum = time_or_zero(*sum) + seconds;
}

static inline void keep_largest(int64_t *largest, int64_t count)
{
    if (count > *largest)
        *largest = count;
}

/* Unknown if it is no number or too large for one. */
static inline int64_t to_count(double number)
{
    return fabs(number) < (double)LARGEST_COUNT ? (int64_t)(number + (number < 0 ? -0.5 : 0.5))
                                                : PARSE_NONE;
}

/* The fraction `part` / `whole` of a count, never less than none or more than all of it. */
static inline int64_t share_of(int64_t count, double part, double whole)
{
    if (!(part > 0) || count <= 0)
        return 0;
    int64_t share = to_count((double)count * (part / whole));
    return part >= whole || share < 0 || share > count ? count : share;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
