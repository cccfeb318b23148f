/* Epoch seconds; 2027-01-02T20:16:27 with or without an offset; 02/01/2027 8:16 PM and its kin,
 * where the file shows which part is the day; and dates that name their month, in any order. */
#include "libparse/slurm/dates.h"

#include <time.h>

#define DAY_S 86400
#define MAX_DATE_BYTES 64
#define FIRST_EPOCH 100000000 /* smaller numbers are counts, or a spreadsheet's days */

struct civil {
    int year, month, day, hour, minute, second;
    bool has_time, has_seconds, has_offset;
    int offset_s;
};

/* Takes a run of digits, if it has at most four, and returns how many. */
static int scan_part(struct span *text, int *part)
{
    struct span rest = *text;
    uint64_t value;
    if (!scan_unsigned(&rest, &value) || rest.at - text->at > 4)
        return 0;
    int digits = (int)(rest.at - text->at);
    *part = (int)value;
    *text = rest;
    return digits;
}

static bool scan_time(struct span *text, struct civil *civil)
{
    struct span rest = *text;
    uint64_t fraction;
    if (!scan_part(&rest, &civil->hour) || !scan_char(&rest, ':') ||
        scan_part(&rest, &civil->minute) != 2)
        return false;
    civil->has_seconds = scan_char(&rest, ':');
    if (civil->has_seconds && scan_part(&rest, &civil->second) != 2)
        return false;
    if (civil->has_seconds && scan_char(&rest, '.') && !scan_unsigned(&rest, &fraction))
        return false;
    civil->has_time = true;
    *text = rest;
    return true;
}

static bool scan_offset(struct span *text, struct civil *civil)
{
    int sign = *text->at++ == '-' ? -1 : 1, hours, minutes = 0;
    int digits = scan_part(text, &hours);
    if (digits == 4) {
        minutes = hours % 100;
        hours /= 100;
    } else if (digits != 2 || (scan_char(text, ':') && scan_part(text, &minutes) != 2)) {
        return false;
    }
    civil->has_offset = true;
    civil->offset_s = sign * (hours * 3600 + minutes * 60);
    return hours <= 14 && minutes < 60;
}

/* Three numbers with one kind of mark between them. Returns the mark. */
static char scan_numeric_day(struct span *text, int parts[3], int digits[3])
{
    struct span rest = *text;
    if (!(digits[0] = scan_part(&rest, &parts[0])) || !span_size(rest))
        return '\0';
    char mark = *rest.at++;
    if ((mark != '-' && mark != '/' && mark != '.') || !(digits[1] = scan_part(&rest, &parts[1])) ||
        !scan_char(&rest, mark) || !(digits[2] = scan_part(&rest, &parts[2])))
        return '\0';
    *text = rest;
    return mark;
}

static void find_orders_in(struct span line, bool seen[2])
{
    while (span_size(line)) {
        int parts[3], digits[3];
        struct civil time;
        if (!scan_numeric_day(&line, parts, digits)) {
            bool in_number = is_digit(*line.at++);
            while (in_number && span_size(line) && is_digit(*line.at))
                line.at++;
        } else if (digits[0] <= 2 && scan_char(&line, ' ') && scan_time(&line, &time)) {
            seen[0] |= parts[0] > 12;
            seen[1] |= parts[1] > 12;
        }
    }
}

static enum day_order day_order(struct clock *clock)
{
    if (clock->order != ORDER_NOT_SOUGHT)
        return clock->order;
    bool seen[2] = {false, false};
    struct lines lines = lines_open(clock->source, clock->reading);
    for (struct span line; lines_next(&lines, &line);)
        find_orders_in(line, seen);
    lines_close(&lines);
    clock->order = seen[0] == seen[1] ? ORDER_UNDECIDED : seen[0] ? DAY_FIRST : MONTH_FIRST;
    return clock->order;
}

static bool place_numeric_day(struct clock *clock, const int parts[3], const int digits[3],
                              char mark, struct civil *civil)
{
    if (digits[0] == 4) {
        civil->year = parts[0], civil->month = parts[1], civil->day = parts[2];
        return true;
    }
    /* 27-01-02 may start with its year. */
    if (digits[2] != 4 && (digits[2] != 2 || mark == '-'))
        return false;
    enum day_order order = mark == '.' || parts[0] > 12 || parts[0] == parts[1] ? DAY_FIRST
                           : parts[1] > 12                                      ? MONTH_FIRST
                                                                                : day_order(clock);
    civil->year = digits[2] == 4 ? parts[2] : 2000 + parts[2];
    civil->day = parts[order == DAY_FIRST ? 0 : 1];
    civil->month = parts[order == DAY_FIRST ? 1 : 0];
    return order != ORDER_UNDECIDED;
}

static int name_number(struct span word, const char *const *names, int count)
{
    for (int i = 0; i < count && span_size(word) >= 3; i++)
        if (strncasecmp(word.at, names[i], span_size(word)) == 0)
            return i + 1;
    return 0;
}

static bool take_word(struct span word, struct civil *civil)
{
    static const char *const months[] = {"January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December"};
    static const char *const weekdays[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                           "Friday", "Saturday", "Sunday"};
    int month = name_number(word, months, COUNT_OF(months));
    if (month && !civil->month) {
        civil->month = month;
    } else if (span_is_like(word, "AM") || span_is_like(word, "PM")) {
        civil->hour = civil->hour % 12 + (span_is_like(word, "PM") ? 12 : 0);
    } else if (span_is_like(word, "Z") || span_is(word, "UTC") || span_is(word, "GMT")) {
        civil->has_offset = true;
    } else if (!span_is_like(word, "T") && !name_number(word, weekdays, COUNT_OF(weekdays))) {
        /* Any other zone's abbreviation does not fix its offset. */
        return civil->has_time && span_size(word) <= 5 && *word.at <= 'Z' && word.end[-1] <= 'Z';
    }
    return true;
}

static bool take_number(struct clock *clock, struct span *text, struct civil *civil)
{
    int parts[3], digits[3];
    char mark;
    if (!civil->has_time && scan_time(text, civil))
        return true;
    if (!civil->day && (mark = scan_numeric_day(text, parts, digits)))
        return place_numeric_day(clock, parts, digits, mark, civil);
    int count = scan_part(text, parts);
    if (count == 4 && !civil->year)
        civil->year = parts[0];
    else if (count && count <= 2 && !civil->day)
        civil->day = parts[0];
    else if (count == 2 && !civil->year && !civil->has_time)
        civil->year = 2000 + parts[0];
    else
        return false;
    return true;
}

static bool read_any_civil(struct clock *clock, struct span text, struct civil *civil)
{
    for (bool ok = true; span_size(text);) {
        struct span word = {text.at, text.at};
        while (word.end < text.end && is_letter(*word.end))
            word.end++;
        if (span_size(word)) {
            ok = take_word(word, civil);
            text.at = word.end;
        } else if (is_digit(*text.at)) {
            ok = take_number(clock, &text, civil);
        } else if (civil->has_time && (*text.at == '+' || *text.at == '-')) {
            ok = scan_offset(&text, civil);
        } else {
            ok = strchr(" ,-_./", *text.at++) != NULL;
        }
        if (!ok)
            return false;
    }
    return civil->has_time;
}

static int two_digits(const char *at)
{
    return is_digit(at[0]) && is_digit(at[1]) ? (at[0] - '0') * 10 + (at[1] - '0') : -10000;
}

/* Slurm's own form, which a large dump has millions of. */
static bool read_iso_civil(struct span text, struct civil *civil)
{
    const char *at = text.at;
    if (span_size(text) != 19 || at[4] != '-' || at[7] != '-' || at[10] != 'T' || at[13] != ':' ||
        at[16] != ':')
        return false;
    *civil = (struct civil){.year = two_digits(at) * 100 + two_digits(at + 2),
                            .month = two_digits(at + 5),
                            .day = two_digits(at + 8),
                            .hour = two_digits(at + 11),
                            .minute = two_digits(at + 14),
                            .second = two_digits(at + 17),
                            .has_seconds = true};
    return true;
}

/* Days since 1970, or -1 if there is no such date. */
static int64_t day_number(const struct civil *civil)
{
    static const int before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    int year = civil->year, month = civil->month;
    /* Within these years, every fourth is a leap year. */
    if (year < 1971 || year > 2099 || month < 1 || month > 12 || civil->day < 1)
        return -1;
    bool leap = year % 4 == 0;
    if (civil->day > before[month] - before[month - 1] + (leap && month == 2))
        return -1;
    return (year - 1970) * 365 + (year - 1969) / 4 + before[month - 1] + (leap && month > 2) +
           civil->day - 1;
}

static long offset_at(int64_t time)
{
    time_t moment = (time_t)time;
    struct tm parts;
    return localtime_r(&moment, &parts) ? parts.tm_gmtoff : 0;
}

/* Not mktime(), whose choice in a repeated hour depends on the calls made before it. */
static struct amount local_time(struct clock *clock, int64_t day, int64_t wall)
{
    if (!clock->zone_loaded)
        tzset();
    clock->zone_loaded = true;
    size_t slot = (size_t)day % CLOCK_DAYS;
    if (clock->days[slot].day != day) {
        clock->days[slot].day = day;
        clock->days[slot].before = offset_at((day - 1) * DAY_S);
        clock->days[slot].after = offset_at((day + 2) * DAY_S);
    }
    long before = clock->days[slot].before, after = clock->days[slot].after;
    if (before == after || offset_at(wall - after) != after)
        return (struct amount){(double)(wall - before), 0};
    if (offset_at(wall - before) != before)
        return (struct amount){(double)(wall - after), 0};
    return (struct amount){(double)(wall - before), (double)(before - after)};
}

bool read_date(struct clock *clock, struct span text, struct date *date)
{
    struct civil civil = {0};
    struct amount epoch;
    if (span_size(text) > MAX_DATE_BYTES)
        return false;
    if (!read_iso_civil(text, &civil) && !read_any_civil(clock, text, &civil)) {
        if (!read_number(text, WHOLE_NUMBER, &epoch) || epoch.error >= 1 ||
            epoch.value < FIRST_EPOCH || epoch.value >= SLURM_NO_VALUE)
            return false;
        *date = (struct date){epoch, false};
        return true;
    }
    int64_t day = day_number(&civil);
    if (day < 0 || (unsigned)civil.hour > 23 || (unsigned)civil.minute > 59 ||
        (unsigned)civil.second > 60)
        return false;
    int64_t wall = day * DAY_S + (civil.hour * 3600 + civil.minute * 60 + civil.second);
    date->local = !civil.has_offset;
    date->time = date->local ? local_time(clock, day, wall)
                             : (struct amount){(double)(wall - civil.offset_s), 0};
    if (!civil.has_seconds && date->time.error == 0)
        date->time.error = 60;
    return true;
}
