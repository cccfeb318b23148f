#include "render/ticks.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define KIB 1024.0
#define MIB (KIB * KIB)
#define GIB (MIB * KIB)
#define TIB (GIB * KIB)
#define PIB (TIB * KIB)
#define EIB (PIB * KIB)
/* Forgives rounding when a value lies right on a tick. */
#define SLACK 1e-9

/* A unit, and the least value that reads well in it. A ladder ends with a nameless rung. */
struct rung {
    const char *name;
    double size, least;
};

static const struct rung plain[] = {{"", 1, 0}, {0}};
static const struct rung counts[] = {{"", 1, 0},        {"M", 1e6, 1e6},   {"G", 1e9, 1e9},
                                     {"T", 1e12, 1e12}, {"P", 1e15, 1e15}, {0}};
static const struct rung count_rates[] = {
    {"/s", 1, 0}, {"k/s", 1e3, 1e4}, {"M/s", 1e6, 1e6}, {"G/s", 1e9, 1e9}, {0}};
static const struct rung bytes[] = {
    {"B", 1, 0},       {"KiB", KIB, KIB}, {"MiB", MIB, MIB}, {"GiB", GIB, GIB},
    {"TiB", TIB, TIB}, {"PiB", PIB, PIB}, {"EiB", EIB, EIB}, {0}};
static const struct rung byte_rates[] = {{"B/s", 1, 0},
                                         {"KiB/s", KIB, KIB},
                                         {"MiB/s", MIB, MIB},
                                         {"GiB/s", GIB, GIB},
                                         {"TiB/s", TIB, TIB},
                                         {"PiB/s", PIB, PIB},
                                         {0}};
static const struct rung durations[] = {
    {"ns", 1e-9, 0},  {"µs", 1e-6, 1e-6}, {"ms", 1e-3, 1e-3},   {"s", 1, 1},
    {"min", 60, 300}, {"h", 3600, 10800}, {"d", 86400, 345600}, {0}};
static const struct rung watts[] = {{"W", 1, 0}, {"kW", 1e3, 1e3}, {"MW", 1e6, 1e6}, {0}};

static const struct rung *rung_for(enum render_unit unit, double value)
{
    static const struct rung *const ladders[] = {
        [RENDER_COUNT] = counts,         [RENDER_INDEX] = plain,
        [RENDER_REAL] = plain,           [RENDER_BYTES] = bytes,
        [RENDER_SECONDS] = durations,    [RENDER_COUNT_RATE] = count_rates,
        [RENDER_BYTE_RATE] = byte_rates, [RENDER_WATTS] = watts,
    };
    const struct rung *rung = ladders[unit];
    if (unit == RENDER_SECONDS && value == 0)
        value = 1;
    while (rung[1].name && fabs(value) >= rung[1].least * (1 - SLACK))
        rung++;
    return rung;
}

static struct render_text number_text(double value, int decimals, bool grouped)
{
    struct render_text out = {""};
    char digits[28];
    if (fabs(value) >= 1e15 || decimals > 10) {
        snprintf(out.text, sizeof out.text, "%.12g", value);
        return out;
    }
    snprintf(digits, sizeof digits, "%.*f", decimals, fabs(value));
    size_t whole = strcspn(digits, "."), length = 0;
    if (value < 0)
        out.text[length++] = '-';
    for (size_t i = 0; digits[i]; i++) {
        if (grouped && i > 0 && i < whole && (whole - i) % 3 == 0)
            out.text[length++] = ',';
        out.text[length++] = digits[i];
    }
    return out;
}

static struct render_text with_unit(const struct render_text *number, const char *unit)
{
    struct render_text out;
    snprintf(out.text, sizeof out.text, "%.36s%s%.8s", number->text,
             *unit && *unit != '/' ? " " : "", unit);
    return out;
}

/* The fewest decimals, up to `most`, that show a value exactly. */
static int decimals_of(double value, int most)
{
    int decimals = 0;
    for (; decimals < most; decimals++) {
        double shifted = value * pow(10, decimals);
        if (fabs(shifted - round(shifted)) <= fabs(shifted) * 1e-7)
            break;
    }
    return decimals;
}

struct render_text render_quantity(double value, enum render_unit unit)
{
    if (!isfinite(value))
        return (struct render_text){"unknown"};
    const struct rung *rung = rung_for(unit, value);
    double scaled = value / rung->size;
    int decimals = fabs(scaled) >= 100 ? 0 : fabs(scaled) >= 10 ? 1 : 2;
    scaled = round(scaled * pow(10, decimals)) / pow(10, decimals);
    struct render_text number =
        number_text(scaled, decimals_of(scaled, decimals), unit != RENDER_INDEX);
    return with_unit(&number, rung->name);
}

/* The least of 1, 2, 5, 10, … that is at least `value`. */
static double round_up_decimal(double value)
{
    double power = pow(10, floor(log10(value))), lead = value / power * (1 - SLACK);
    return power * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
}

double render_round_seconds(double seconds)
{
    static const double clock_steps[] = {30,   60,   120,   300,   600,   1200, 1800,
                                         3600, 7200, 10800, 21600, 43200, 86400};
    if (seconds <= 20)
        return round_up_decimal(fmax(seconds, 1e-9));
    for (size_t i = 0; i < sizeof clock_steps / sizeof *clock_steps; i++)
        if (seconds * (1 - SLACK) <= clock_steps[i])
            return clock_steps[i];
    return round_up_decimal(seconds / 86400) * 86400;
}

static double round_step(enum render_unit unit, const struct rung *rung, double least)
{
    if (unit == RENDER_SECONDS && rung->size > 1)
        return render_round_seconds(least);
    double step = round_up_decimal(least / rung->size) * rung->size;
    bool whole = unit == RENDER_COUNT || unit == RENDER_INDEX || unit == RENDER_BYTES;
    return whole ? fmax(step, 1) : step;
}

static double count_of(double from, double to, double step)
{
    return floor(to / step + SLACK) - ceil(from / step - SLACK) + 1;
}

static struct ticks choose(enum render_unit unit, double from, double to, size_t most, bool widen)
{
    struct ticks ticks = {.from = from, .to = to, .unit = ""};
    if (!isfinite(to - from) || to - from <= fmax(fabs(from) * 1e-13, 1e-100))
        return ticks;
    most = most < 2 ? 2 : most > MAX_TICKS ? MAX_TICKS : most;
    const struct rung *rung = rung_for(unit, fmax(fabs(from), fabs(to)));
    double step = round_step(unit, rung, (to - from) / (double)most);
    while (count_of(from, to, step) > (double)most)
        step = round_step(unit, rung, step * 1.1);
    /* A close zoom late in a long run reads better in seconds than in fractions of an hour. */
    while (unit == RENDER_SECONDS && rung->size > 1 && step < rung->size)
        rung--;
    if (widen)
        ticks.to = fmax(to, step);

    ticks.unit = rung->name;
    ticks.count = (size_t)fmax(count_of(from, ticks.to, step), 0);
    int decimals = decimals_of(step / rung->size, 11);
    for (size_t i = 0; i < ticks.count; i++) {
        double value = (ceil(from / step - SLACK) + (double)i) * step;
        ticks.values[i] = value;
        ticks.numbers[i] =
            number_text(value / rung->size, value == 0 ? 0 : decimals, unit != RENDER_INDEX);
        ticks.labels[i] = with_unit(&ticks.numbers[i], value == 0 ? "" : rung->name);
    }
    return ticks;
}

struct ticks ticks_within(enum render_unit unit, double from, double to, size_t most)
{
    return choose(unit, from, to, most, false);
}

struct ticks ticks_from_zero(enum render_unit unit, double to, size_t most)
{
    return choose(unit, 0, to > 1e-100 && isfinite(to) ? to : 1, most, true);
}

/* 1 B, 10 B, 100 B, 1 KiB, … */
static double log_mark(int index)
{
    int units = index / 3;
    return pow(KIB, units) * pow(10, index % 3);
}

struct ticks ticks_of_log_bytes(double least, double greatest, size_t most)
{
    /* More decades than this would leave too little contrast among the large values. */
    enum {
        LAST_MARK = 19,
        MOST_DECADES = 6,
        LEAST_DECADES = 2
    };
    int high = LEAST_DECADES;
    while (high < LAST_MARK && log_mark(high) < greatest)
        high++;
    int low = high - LEAST_DECADES;
    while (low > 0 && high - low < MOST_DECADES && log_mark(low) > least)
        low--;
    int stride = 1;
    while ((high - low) / stride + 1 > (most < 2 ? 2 : (int)most))
        stride++;

    struct ticks ticks = {.from = log_mark(low), .to = log_mark(high), .unit = ""};
    for (int mark = low; mark <= high; mark += stride) {
        struct render_text label = render_quantity(log_mark(mark), RENDER_BYTES);
        ticks.values[ticks.count] = log_mark(mark);
        snprintf(ticks.labels[ticks.count].text, sizeof label.text, "%s%.40s",
                 mark == low && low > 0 && least < ticks.from ? "≤" : "", label.text);
        ticks.count++;
    }
    return ticks;
}
