#include "libparse/tests/support.h"
#include "libparse/trace/busy.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

enum {
    THREADS = 4,
    TICKS = 100000
};

Test(busy, one_thread_has_no_figure)
{
    struct busy busy = {0};
    cr_assert(busy_add(&busy, 7, 1, 2) && busy_add(&busy, 7, 4, 1) && busy_add(&busy, 8, 4, NAN));
    cr_expect(isnan(busy_time(&busy)));
}

/* Calls come as they end, as strace prints them. The truth is the number of ticks with a call. */
Test(busy, overlapping_calls_count_once)
{
    uint64_t seed = 1;
    struct busy busy = {0};
    int began[THREADS] = {-1, -1, -1, -1}, covered = 0;
    for (int tick = 0; tick <= TICKS; tick++) {
        bool any = false;
        for (int thread = 0; thread < THREADS; thread++) {
            if (began[thread] >= 0 && (tick == TICKS || next_random(&seed) % (3U << thread) == 0)) {
                cr_assert(busy_add(&busy, thread, began[thread], tick - began[thread]));
                began[thread] = -1;
            } else if (began[thread] < 0 && tick < TICKS && next_random(&seed) % 40 == 0) {
                began[thread] = tick;
            }
            any |= began[thread] >= 0;
        }
        covered += any;
    }
    cr_expect_float_eq(busy_time(&busy), covered, 1e-6);
    free(busy.blocks);
}

Test(busy, a_long_call_covers_more_calls_than_are_kept)
{
    struct busy busy = {0};
    for (int i = 0; i < 5000; i++)
        cr_assert(busy_add(&busy, i % 2, 10 + i, 0.5));
    cr_assert(busy_add(&busy, 2, 0, 6000));
    cr_expect_float_eq(busy_time(&busy), 6000, 1e-6);
    free(busy.blocks);
}
