#include "libparse/tests/support.h"
#include "sql/plot/plot.h"

#include <criterion/criterion.h>
#include <math.h>

Test(bins, an_interval_is_shared_by_overlap)
{
    struct plot_window window = {.from_s = 0, .to_s = 4, .bins = 4};
    int64_t bins[4] = {0};
    cr_assert_eq(plot_spread(&window, 0.5, 3, 1000, bins), 1000);
    cr_assert_arr_eq(bins, ((int64_t[]){200, 400, 400, 0}), sizeof bins);
    double calls[4] = {0};
    plot_spread_real(&window, -2, 2, 10, calls);
    cr_assert(calls[0] == 2.5 && calls[1] == 2.5 && calls[2] == 0);
}

Test(bins, a_moment_on_an_edge_belongs_to_the_later_bin)
{
    struct plot_window window = {.from_s = 1, .to_s = 3, .bins = 2};
    int64_t bins[2] = {0};
    plot_spread(&window, 1, 1, 1, bins);
    plot_spread(&window, 2, 2, 10, bins);
    cr_assert_eq(plot_spread(&window, 3, 3, 100, bins), 0);
    cr_assert_eq(plot_spread(&window, 0, 1, 1000, bins), 0);
    window.closed = true;
    plot_spread(&window, 3, 3, 10000, bins);
    cr_assert(bins[0] == 1 && bins[1] == 10010);
}

static double random_time(uint64_t *state)
{
    return (double)(next_random(state) % 700) / 7;
}

Test(bins, two_windows_that_meet_conserve_any_bytes)
{
    uint64_t state = 6;
    for (int round = 0; round < 20000; round++) {
        double cut_s = 0.5 + random_time(&state) * 0.99, a = random_time(&state);
        double b = round % 5 ? random_time(&state) : a;
        int64_t bytes = (int64_t)(next_random(&state) >> (3 + round % 60)), bins[2][50] = {0};
        struct plot_window before = {0, cut_s, 1 + next_random(&state) % 50, false, true};
        struct plot_window after = {cut_s, 100, 1 + next_random(&state) % 50, true, true};
        int64_t told = plot_spread(&before, fmin(a, b), fmax(a, b), bytes, bins[0]) +
                       plot_spread(&after, fmin(a, b), fmax(a, b), bytes, bins[1]);
        int64_t sum = 0;
        bool negative = false;
        for (int bin = 0; bin < 50; bin++) {
            sum += bins[0][bin] + bins[1][bin];
            negative |= bins[0][bin] < 0 || bins[1][bin] < 0;
        }
        if (sum != bytes || told != bytes || negative)
            cr_assert_fail("round %d: %lld of %lld bytes", round, (long long)sum, (long long)bytes);
    }
}

/* A bin is a second: # is a full one, - a trickle. */
static struct plot_phases phases_of(const char *picture, bool estimated)
{
    int64_t written[128] = {0}, none[128] = {0};
    size_t bins = strlen(picture);
    for (size_t i = 0; i < bins; i++)
        written[i] = picture[i] == '#' ? 1000000 : picture[i] == '-' ? 100 : 0;
    struct plot_phases phases;
    plot_phases(&(struct plot_window){.to_s = (double)bins, .bins = bins},
                &(struct plot_cells){1, bins, {none, written}, {none, estimated ? written : none}},
                &phases);
    return phases;
}

Test(bins, phases_are_found_over_a_trickle_and_across_pauses)
{
    struct plot_phases found =
        phases_of("--## #----------####----------# ##----------####--", false);
    cr_assert(found.count == 4 && found.repeating == 4 && found.period_s == 14 && !found.rough);
    cr_assert(found.phases[0].from_s == 2 && found.phases[0].to_s == 6);
}

Test(bins, a_first_phase_may_be_off_the_period)
{
    struct plot_phases found =
        phases_of("######                   #       #       #       #  ", false);
    cr_assert(found.count == 5 && found.repeating == 4 && found.period_s == 8);
}

Test(bins, uneven_steady_or_estimated_io_has_no_period)
{
    struct plot_phases found = phases_of("#     #                    #           #      ", false);
    cr_assert(found.count == 4 && found.repeating == 0);
    cr_assert_eq(phases_of("################################", false).count, 0);
    cr_assert_eq(phases_of("#       #       #       #       ", true).count, 0);
}
