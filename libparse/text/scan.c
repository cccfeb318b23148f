#include "libparse/text/scan.h"

#include <math.h>

#define EXACT_POWERS 23
#define MAX_EXPONENT 400

/* With up to 15 digits this is the correctly rounded value, as both operands are exact. */
static double scale(uint64_t digits, int64_t exponent)
{
    static const double powers[EXACT_POWERS] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (exponent <= 0 && exponent > -EXACT_POWERS)
        return (double)digits / powers[-exponent];
    if (exponent > 0 && exponent < EXACT_POWERS)
        return (double)digits * powers[exponent];
    return (double)(digits * powl(10, (long double)exponent));
}

static int64_t scan_exponent(struct span *text)
{
    struct span rest = *text;
    int64_t exponent;
    if (!scan_char(&rest, 'e') && !scan_char(&rest, 'E'))
        return 0;
    scan_char(&rest, '+');
    if (!scan_integer(&rest, &exponent) || exponent > MAX_EXPONENT || exponent < -MAX_EXPONENT)
        return 0;
    *text = rest;
    return exponent;
}

bool scan_real(struct span *text, double *value)
{
    const uint64_t full = UINT64_MAX / 10 - 1;
    struct span rest = *text;
    bool negative = scan_char(&rest, '-');
    const char *first = rest.at;
    uint64_t digits = 0;
    int64_t exponent = 0;
    for (; rest.at < rest.end && is_digit(*rest.at); rest.at++) {
        if (digits < full)
            digits = digits * 10 + (uint64_t)(*rest.at - '0');
        else
            exponent++;
    }
    if (span_size(rest) >= 2 && rest.at[0] == '.' && is_digit(rest.at[1])) {
        for (rest.at++; rest.at < rest.end && is_digit(*rest.at); rest.at++) {
            if (digits < full) {
                digits = digits * 10 + (uint64_t)(*rest.at - '0');
                exponent--;
            }
        }
    }
    if (rest.at == first)
        return false;
    exponent += scan_exponent(&rest);
    double size = scale(digits, exponent);
    if (!isfinite(size))
        return false;
    *value = negative ? -size : size;
    *text = rest;
    return true;
}
