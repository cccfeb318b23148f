#include "cmd/common/text.h"

#include "cmd/common/cli.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

#define ELLIPSIS "..."
#define LATEST_DATE 253402300799.0 /* the end of year 9999 */

__attribute__((format(printf, 1, 2))) static struct short_text formatted(const char *format, ...)
{
    struct short_text result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

struct short_text human_count(int64_t count)
{
    if (count == PARSE_NONE)
        return formatted("-");
    struct short_text digits = formatted("%lld", (long long)count), result;
    char *out = result.text;
    for (const char *at = digits.text; *at; at++) {
        *out++ = *at;
        if (*at != '-' && at[1] && strlen(at + 1) % 3 == 0)
            *out++ = ',';
    }
    *out = '\0';
    return result;
}

struct short_text human_things(int64_t count, const char *thing)
{
    const char *plural = count == 1 ? "" : thing[strlen(thing) - 1] == 's' ? "es" : "s";
    return formatted("%s %s%s", human_count(count).text, thing, plural);
}

struct short_text human_bytes(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    if (isnan(bytes) || bytes == (double)PARSE_NONE)
        return formatted("-");
    size_t unit = 0;
    for (; fabs(bytes) >= 1023.95 && unit + 1 < sizeof units / sizeof units[0]; unit++)
        bytes /= 1024;
    return formatted(fabs(bytes) > 1e6 ? "%.*e %s" : "%.*f %s", unit > 0, bytes, units[unit]);
}

struct short_text human_number(double number)
{
    if (isnan(number))
        return formatted("-");
    if (fabs(number) >= 99.95 && fabs(number) < 1e15)
        return human_count(llround(number));
    return formatted(number > 0 && number < 0.001 ? "<0.001" : "%.3g", number);
}

struct short_text human_duration(double seconds)
{
    double size = fabs(seconds);
    if (isnan(seconds))
        return formatted("-");
    if (size == 0 || size > 1e11 || (seconds < 0 && size >= 1))
        return formatted("%.3g s", seconds);
    if (size < 0.9995e-3)
        return formatted("%.3g us", round(seconds * 1e9) / 1e3);
    if (size < 0.9995)
        return formatted("%.3g ms", seconds * 1e3);
    if (size < 119.5)
        return formatted("%.3g s", seconds);
    long long whole = llround(size), minutes = llround(size / 60), hours = llround(size / 3600);
    if (whole < 3600)
        return formatted(whole % 60 ? "%lld min %lld s" : "%lld min", whole / 60, whole % 60);
    if (hours < 48)
        return formatted(minutes % 60 ? "%lld h %lld min" : "%lld h", minutes / 60, minutes % 60);
    return formatted(hours % 24 ? "%s d %lld h" : "%s d", human_count(hours / 24).text, hours % 24);
}

struct short_text human_date(double time)
{
    struct short_text result = formatted("-");
    struct tm date;
    time_t seconds = fabs(time) <= LATEST_DATE ? (time_t)floor(time) : 0;
    if (fabs(time) <= LATEST_DATE && localtime_r(&seconds, &date))
        strftime(result.text, sizeof result.text, "%Y-%m-%d %H:%M:%S", &date);
    return result;
}

struct short_text human_share(double fraction)
{
    if (isnan(fraction))
        return formatted("-");
    double percent = fraction * 100;
    if (percent > 0 && percent < 0.05)
        return formatted("<0.1%%");
    return formatted(fabs(percent) > 1e6 ? "%.*e%%" : "%.*f%%", percent != 0 && percent < 99.95,
                     percent);
}

char *safe_text(const char *text)
{
    const uint8_t *at = (const uint8_t *)text, *end = at + strlen(text);
    char *safe = cli_need(malloc((size_t)(end - at) * 4 + 1)), *out = safe;
    while (at < end) {
        ucs4_t character;
        int size = u8_mbtoucr(&character, at, (size_t)(end - at));
        if (size > 0 && character >= ' ' && (character < 0x7f || character >= 0xa0) &&
            (character < 0x600 || !uc_is_property_bidi_control(character))) {
            out = mempcpy(out, at, (size_t)size);
            at += size;
            continue;
        }
        for (const uint8_t *stop = at + (size > 0 ? size : 1); at < stop; at++)
            out += *at == '\n'   ? sprintf(out, "\\n")
                   : *at == '\t' ? sprintf(out, "\\t")
                                 : sprintf(out, "\\x%02x", *at);
    }
    *out = '\0';
    return safe;
}

int text_columns(const char *text)
{
    return u8_strwidth((const uint8_t *)text, "UTF-8");
}

void shorten_text(char *text, int width)
{
    int room = width - (int)strlen(ELLIPSIS);
    if (room < 1 || text_columns(text) <= width)
        return;
    /* The end of a path says more than its start. */
    const uint8_t *start = (const uint8_t *)text, *head = start, *tail = start + strlen(text),
                  *next;
    ucs4_t character;
    int used = 0;
    while ((next = u8_next(&character, head)) && used + uc_width(character, "UTF-8") <= room / 3) {
        used += uc_width(character, "UTF-8");
        head = next;
    }
    while ((next = u8_prev(&character, tail, head)) &&
           used + uc_width(character, "UTF-8") <= room) {
        used += uc_width(character, "UTF-8");
        tail = next;
    }
    if ((size_t)(tail - head) < strlen(ELLIPSIS))
        return;
    char *gap = mempcpy(text + (head - start), ELLIPSIS, strlen(ELLIPSIS));
    memmove(gap, tail, strlen((const char *)tail) + 1);
}
