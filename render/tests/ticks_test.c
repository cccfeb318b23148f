#include "render/ticks.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

#define MIB 1048576.0

static const char *joined(struct ticks ticks)
{
    static char text[1024];
    size_t used = 0;
    text[0] = '\0';
    for (size_t i = 0; i < ticks.count; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%s", i ? "|" : "",
                                 ticks.labels[i].text);
    return text;
}

Test(ticks, bytes_are_round_in_binary_units)
{
    struct ticks ticks = ticks_from_zero(RENDER_BYTE_RATE, 470 * MIB, 5);
    cr_assert_str_eq(joined(ticks), "0|100 MiB/s|200 MiB/s|300 MiB/s|400 MiB/s");
    cr_assert(ticks.values[1] == 100 * MIB);
    cr_assert_str_eq(joined(ticks_from_zero(RENDER_BYTES, 1300 * MIB, 4)), "0|0.5 GiB|1.0 GiB");
    cr_assert_str_eq(joined(ticks_from_zero(RENDER_BYTES, 2, 7)), "0|1 B|2 B");
}

Test(ticks, time_follows_the_clock)
{
    cr_assert_str_eq(joined(ticks_within(RENDER_SECONDS, 0, 0.045, 3)), "0|20 ms|40 ms");
    cr_assert_str_eq(joined(ticks_within(RENDER_SECONDS, 0, 60, 4)), "0|20 s|40 s|60 s");
    cr_assert_str_eq(joined(ticks_within(RENDER_SECONDS, 0, 1479, 4)), "0|10 min|20 min");
    cr_assert_str_eq(joined(ticks_within(RENDER_SECONDS, 0, 86400, 5)), "0|6 h|12 h|18 h|24 h");
    cr_assert_str_eq(joined(ticks_within(RENDER_SECONDS, 0, 7 * 86400, 4)), "0|2 d|4 d|6 d");
}

Test(ticks, a_close_zoom_keeps_seconds)
{
    cr_assert_str_eq(joined(ticks_within(RENDER_SECONDS, 20000.1, 20000.3, 3)),
                     "20,000.1 s|20,000.2 s|20,000.3 s");
}

Test(ticks, an_axis_from_zero_has_two_ticks)
{
    struct ticks ticks = ticks_from_zero(RENDER_REAL, 4.5, 2);
    cr_assert_str_eq(joined(ticks), "0|5");
    cr_assert(ticks.to == 5);
    cr_assert_str_eq(joined(ticks_from_zero(RENDER_COUNT, 0, 5)), "0|1");
}

Test(ticks, any_range_gets_distinct_ticks_within_it)
{
    for (int unit = RENDER_COUNT; unit <= RENDER_WATTS; unit++)
        for (int i = -60; i < 140; i++)
            for (size_t most = 2; most < 12; most++) {
                struct ticks ticks = ticks_from_zero(unit, pow(1.37, i), most);
                bool sound = ticks.count >= 2 && ticks.count <= most && ticks.to >= pow(1.37, i) &&
                             ticks.values[ticks.count - 1] <= ticks.to * (1 + 1e-8);
                for (size_t t = 1; t < ticks.count; t++)
                    sound &= strcmp(ticks.labels[t].text, ticks.labels[t - 1].text) != 0;
                if (!sound)
                    cr_assert_fail("unit %d to %g: %s", unit, pow(1.37, i), joined(ticks));
            }
    cr_assert_eq(ticks_within(RENDER_SECONDS, 1, 1, 5).count, 0);
    cr_assert_eq(ticks_within(RENDER_SECONDS, 0, NAN, 5).count, 0);
}

Test(ticks, the_colour_scale_spans_six_decades_at_most)
{
    cr_assert_str_eq(joined(ticks_of_log_bytes(2000, 3 * MIB, 9)),
                     "1 KiB|10 KiB|100 KiB|1 MiB|10 MiB");
    cr_assert_str_eq(joined(ticks_of_log_bytes(1, 900 * MIB, 3)), "≤1 KiB|1 MiB|1 GiB");
    cr_assert_str_eq(joined(ticks_of_log_bytes(1, 1, 9)), "1 B|10 B|100 B");
}

Test(ticks, quantities_have_three_digits)
{
    cr_assert_str_eq(render_quantity(1536 * MIB, RENDER_BYTES).text, "1.5 GiB");
    cr_assert_str_eq(render_quantity(0.2, RENDER_SECONDS).text, "200 ms");
    cr_assert_str_eq(render_quantity(0, RENDER_SECONDS).text, "0 s");
    cr_assert_str_eq(render_quantity(1479, RENDER_SECONDS).text, "24.7 min");
    cr_assert_str_eq(render_quantity(65536, RENDER_COUNT).text, "65,536");
    cr_assert_str_eq(render_quantity(65536, RENDER_INDEX).text, "65536");
    cr_assert_str_eq(render_quantity(NAN, RENDER_BYTES).text, "unknown");
}

Test(ticks, durations_round_up_to_the_clock)
{
    cr_assert_float_eq(render_round_seconds(0.13), 0.2, 1e-12);
    cr_assert_float_eq(render_round_seconds(0.2), 0.2, 1e-12);
    cr_assert(render_round_seconds(41) == 60);
    cr_assert(render_round_seconds(4000) == 7200);
}
