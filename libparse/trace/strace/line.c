#include "libparse/trace/strace/line.h"

#include <math.h>

#define LARGEST_PID 99999999
#define LATEST_S INT64_C(8000000000) /* leaves room in 64 bits of nanoseconds */

static bool ends_with(struct span text, const char *word)
{
    size_t size = strlen(word);
    return span_size(text) >= size && memcmp(text.end - size, word, size) == 0;
}

/* The decimals after a number of seconds, if there are any. */
static int64_t scan_fraction_ns(struct span *text)
{
    static const int32_t scale[] = {0,     100000000, 10000000, 1000000, 100000,
                                    10000, 1000,      100,      10,      1};
    struct span rest = *text;
    uint64_t digits;
    if (!scan_char(&rest, '.') || !scan_unsigned(&rest, &digits) || rest.at - text->at > 10)
        return 0;
    int64_t ns = (int64_t)digits * scale[rest.at - text->at - 1];
    *text = rest;
    return ns;
}

/* The rest of a time that begins with the number `first`. */
static bool scan_time(struct span *text, uint64_t first, struct strace_line *line)
{
    uint64_t minutes, seconds;
    if (first > LATEST_S)
        return false;
    line->clock = first > LARGEST_PID ? CLOCK_EPOCH : CLOCK_DELTA;
    if (scan_char(text, ':')) {
        if (!scan_unsigned(text, &minutes) || !scan_char(text, ':') ||
            !scan_unsigned(text, &seconds) || first > 23 || minutes > 59 || seconds > 60)
            return false;
        first = first * 3600 + minutes * 60 + seconds;
        line->clock = CLOCK_OF_DAY;
    }
    const char *fraction = text->at;
    line->time_ns = (int64_t)first * NS_PER_S + scan_fraction_ns(text);
    line->fine_time = (size_t)(text->at - fraction) >= strlen(".000000");
    return scan_char(text, ' ');
}

static bool scan_prefix(struct span *text, struct strace_line *line)
{
    struct span skipped;
    uint64_t number;
    scan_blanks(text);
    bool bracketed = scan_word(text, "[pid ");
    scan_blanks(text);
    bool numbered = scan_unsigned(text, &number);
    if (numbered && number <= LARGEST_PID && span_size(*text) && *text->at != ':' &&
        *text->at != '.') {
        line->thread = (int64_t)number;
        line->pid_column = !bracketed;
        if (scan_char(text, '<') && !scan_until(text, '>', &skipped))
            return false;
        if ((bracketed && !scan_char(text, ']')) || !scan_char(text, ' '))
            return false;
        scan_blanks(text);
        numbered = scan_unsigned(text, &number);
    }
    if (numbered && !scan_time(text, number, line))
        return false;
    scan_blanks(text);
    if (scan_word(text, "(+") && scan_until(text, ')', &skipped))
        scan_blanks(text);
    while (scan_char(text, '[') && scan_until(text, ']', &skipped))
        scan_blanks(text);
    return true;
}

static struct span scan_name(struct span *text)
{
    struct span name = {text->at, text->at};
    while (name.end < text->end &&
           ((*name.end >= 'a' && *name.end <= 'z') || *name.end == '_' || is_digit(*name.end)))
        name.end++;
    text->at = name.end;
    return name;
}

static bool is_remark(struct span text)
{
    return !span_size(span_trim(text)) || scan_word(&text, " > ") || scan_word(&text, " | ") ||
           scan_word(&text, " * ") || span_find(text, "[ Process PID=");
}

struct strace_line line_split(struct span text)
{
    struct strace_line line = {.thread = PARSE_NONE, .text = text};
    struct span body = text;
    if (scan_prefix(&body, &line)) {
        bool resumed = scan_word(&body, "<... ");
        line.name = scan_name(&body);
        if (span_size(line.name) && resumed)
            line.kind = scan_word(&body, " resumed>") ? LINE_RESUMED : LINE_FOREIGN;
        else if (span_size(line.name))
            line.kind = scan_char(&body, '(') ? LINE_CALL : LINE_FOREIGN;
        else if (scan_word(&body, "+++ ") && ends_with(span_trim(body), " +++"))
            line.kind = LINE_EXIT;
        else if (scan_word(&body, "--- ") || scan_word(&body, "???"))
            line.kind = LINE_REMARK;
    }
    if (line.kind == LINE_FOREIGN) {
        line = (struct strace_line){.thread = PARSE_NONE, .text = text};
        line.kind = is_remark(text) ? LINE_REMARK : LINE_FOREIGN;
    }
    line.body = body;
    return line;
}

static double take_duration(struct span *text)
{
    if (!ends_with(*text, ">"))
        return NAN;
    const char *start = text->end - 1;
    while (start > text->at && (is_digit(start[-1]) || start[-1] == '.'))
        start--;
    struct span number = {start, text->end - 1};
    uint64_t seconds;
    if (!ends_with((struct span){text->at, start}, " <") || !scan_unsigned(&number, &seconds))
        return NAN;
    text->end = start - strlen(" <");
    return (double)seconds + (double)scan_fraction_ns(&number) / NS_PER_S;
}

bool scan_number(struct span *text, int64_t *number)
{
    uint64_t bits;
    if (!scan_word(text, "0x"))
        return scan_integer(text, number);
    if (!scan_hex(text, &bits))
        return false;
    *number = (int64_t)(bits & INT64_MAX);
    return true;
}

static bool scan_value(struct span text, struct strace_result *result)
{
    if (scan_char(&text, '?')) {
        result->known = result->failed = scan_word(&text, " E");
        return true;
    }
    if (!scan_number(&text, &result->value))
        return false;
    result->known = true;
    result->failed = result->value < 0;
    result->rest = text;
    return !span_size(text) || *text.at == ' ' || *text.at == '<';
}

enum ending line_ending(struct span *body, struct strace_result *result)
{
    struct span text = *body;
    while (text.end > text.at && (text.end[-1] == ' ' || text.end[-1] == '\t'))
        text.end--;
    const char *mark = ends_with(text, " ...>") ? memrchr(text.at, '<', span_size(text)) : NULL;
    if (mark) {
        body->end = mark - (mark > text.at && mark[-1] == ' ');
        return span_is((struct span){mark, text.end}, "<detached ...>") ? ENDING_DETACHED
                                                                        : ENDING_UNFINISHED;
    }
    *result = (struct strace_result){.duration_s = take_duration(&text)};
    for (const char *at = text.end; at > text.at && *--at != '"';) {
        /* A path may hold anything but angle brackets. */
        if (*at == '>' && !(at = memrchr(text.at, '<', (size_t)(at - text.at))))
            break;
        if (*at != '=' || at == text.at || at[-1] != ' ' || at + 1 == text.end || at[1] != ' ')
            continue;
        const char *close = at - 1;
        while (close > text.at && *close == ' ')
            close--;
        if (*close != ')' || !scan_value((struct span){at + 2, text.end}, result))
            break;
        body->end = close;
        return ENDING_RESULT;
    }
    return ENDING_MISSING;
}

bool line_notice(struct span *text, int64_t *thread, bool *attached)
{
    struct span trimmed = span_trim(*text);
    if (!ends_with(trimmed, "tached") && !ends_with(trimmed, " threads"))
        return false;
    const char *start = span_find(*text, "Process ");
    if (!start)
        return false;
    struct span rest = {start + strlen("Process "), text->end}, before = {text->at, start};
    if (!scan_integer(&rest, thread) || *thread < 0)
        return false;
    *attached = scan_word(&rest, " attached");
    if (ends_with(before, "strace: ")) {
        /* The command as it was typed, which may have a path. */
        before.end -= strlen("strace: ");
        for (const char *at = before.end; at > before.at && !strchr(" ,()[]{}|=\"<>", at[-1]); at--)
            if (at[-1] == '/')
                before.end = at - 1;
    }
    *text = before;
    return true;
}

struct span next_argument(struct span *arguments)
{
    scan_blanks(arguments);
    const char *at = arguments->at, *end = arguments->end;
    for (int depth = 0; at < end && (*at != ',' || depth > 0);) {
        if (*at == '"') {
            at = skip_string(at, end);
        } else if (*at == '<' && end - at > 1 && (at[1] == '/' || at[1] == '\\')) {
            const char *close = memchr(at, '>', (size_t)(end - at));
            at = close ? close : end;
        } else {
            depth += (*at == '[' || *at == '{' || *at == '(');
            depth -= (*at == ']' || *at == '}' || *at == ')');
            at++;
        }
    }
    struct span argument = {arguments->at, at};
    arguments->at = at + (at < end);
    return argument;
}

struct span last_argument(struct span *arguments)
{
    const char *comma = memrchr(arguments->at, ',', span_size(*arguments));
    struct span argument = {comma ? comma + 1 : arguments->at, arguments->end};
    arguments->end = comma ? comma : arguments->at;
    return span_trim(argument);
}

struct span annotation(struct span text)
{
    struct span inside, path;
    if (!scan_char(&text, '<') || !scan_until(&text, '>', &inside))
        return (struct span){text.at, text.at};
    if (scan_until(&inside, '<', &path))
        return path;
    if (ends_with(inside, " (deleted)"))
        inside.end -= strlen(" (deleted)");
    return inside;
}
