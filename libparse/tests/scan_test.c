#include "libparse/tests/support.h"
#include "libparse/text/scan.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

Test(scan, reals_agree_with_strtod)
{
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        char text[64];
        double number = (double)(next_random(&seed) % 1000000000) / 1000;
        snprintf(text, sizeof text, i % 2 ? "%.6f" : "-%g", number);
        struct span rest = span_of(text);
        double value;
        if (!scan_real(&rest, &value) || span_size(rest) || value != strtod(text, NULL))
            cr_assert_fail("misread %s", text);
    }
}

Test(scan, overflow_is_refused)
{
    uint64_t value;
    struct span largest = span_of("18446744073709551615"), past = span_of("18446744073709551616");
    cr_assert(scan_unsigned(&largest, &value));
    cr_assert_eq(value, UINT64_MAX);
    cr_assert_not(scan_unsigned(&past, &value));
    cr_assert_eq(span_size(past), 20);
}

Test(lines, every_ending_gives_the_same_lines)
{
    const char *const texts[] = {"a\n\nbc\n", "a\r\n\r\nbc", "a\r\rbc\r",
                                 "\xef\xbb\xbf\x61\n\nbc\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct reading reading = {0};
        struct source source;
        cr_assert(source_open(&source, write_text("lines", texts[i]), &reading));
        struct lines lines = lines_open(&source, &reading);
        struct span line;
        cr_assert(lines_next(&lines, &line) && span_is(line, "a"));
        cr_assert(lines_next(&lines, &line) && span_is(line, ""));
        cr_assert(lines_next(&lines, &line) && span_is(line, "bc"));
        cr_assert_not(lines_next(&lines, &line));
        lines_close(&lines);
        source_close(&source);
    }
}
