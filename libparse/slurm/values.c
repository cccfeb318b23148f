#include "libparse/slurm/values.h"

#include <math.h>

#define MAX_DECIMALS 9
#define MAX_NUMBER_BYTES 48
#define MAX_STEP_BYTES 24
#define MAX_DURATION_PART 1000000000

const char *span_find_like(struct span text, const char *word)
{
    size_t size = strlen(word);
    for (; span_size(text) >= size; text.at++)
        if ((*text.at | 0x20) == (*word | 0x20) && strncasecmp(text.at, word, size) == 0)
            return text.at;
    return NULL;
}

bool means_none(struct span text)
{
    static const char *const words[] = {
        "Unknown", "None", "None assigned", "UNLIMITED", "Partition_Limit", "INVALID", "(null)",
        "N/A",     "NA",   "NaN",           "null",      "INFINITE",        "-",       "0?",
    };
    for (size_t i = 0; i < COUNT_OF(words) && text.at < text.end; i++)
        if ((*text.at | 0x20) == (*words[i] | 0x20) && span_is_like(text, words[i]))
            return true;
    return text.at == text.end;
}

/* Adds a fraction, if one follows, to a whole number. */
static void scan_fraction(struct span *text, struct amount *number)
{
    number->error = 0.5;
    if (span_size(*text) < 2 || (*text->at != '.' && *text->at != ',') || !is_digit(text->at[1]))
        return;
    double digits = 0, scale = 1;
    text->at++;
    for (int count = 0; text->at < text->end && is_digit(*text->at); text->at++) {
        if (count++ < MAX_DECIMALS) {
            digits = digits * 10 + (*text->at - '0');
            scale *= 10;
        }
    }
    *number = (struct amount){(number->value * scale + digits) / scale, 0.5 / scale};
}

bool scan_decimal(struct span *text, struct amount *number)
{
    uint64_t whole;
    if (!scan_unsigned(text, &whole))
        return false;
    number->value = (double)whole;
    scan_fraction(text, number);
    return true;
}

/* Takes one thousands separator that has exactly three digits after it, and returns its first byte.
 */
static char scan_group_mark(struct span *text)
{
    static const char *const marks[] = {",", ".", " ", "'", "\xc2\xa0", "\xe2\x80\xaf"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        struct span rest = *text;
        if (!scan_word(&rest, marks[i]))
            continue;
        size_t digits = 0;
        while (digits < span_size(rest) && is_digit(rest.at[digits]))
            digits++;
        if (digits != 3)
            return '\0';
        *text = rest;
        return *marks[i];
    }
    return '\0';
}

/* Copies a number without its thousands separators and with a decimal point. */
static bool respell_number(struct span text, enum number_form form, char *plain)
{
    const char *first = text.at;
    while (text.at < text.end && is_digit(*text.at))
        *plain++ = *text.at++;
    bool may_group = text.at > first && text.at - first <= 3 && *first != '0';
    char group = '\0';
    for (struct span rest = text; may_group; text = rest) {
        char mark = scan_group_mark(&rest);
        if (!mark || (group && mark != group))
            break;
        if (!group && span_size(rest) == 3 && form != WHOLE_NUMBER && strchr(",.", mark)) {
            if (mark == ',' && form == ANY_NUMBER)
                return false;
            break;
        }
        if (!group && span_size(rest) > 3 && is_letter(rest.at[3]))
            break;
        group = mark;
        plain = mempcpy(plain, rest.at, 3);
        rest.at += 3;
    }
    if (scan_char(&text, ','))
        *plain++ = '.';
    *(char *)mempcpy(plain, text.at, span_size(text)) = '\0';
    return true;
}

static bool read_respelled(struct span text, enum number_form form, struct amount *number)
{
    char plain[MAX_NUMBER_BYTES + 1];
    if (span_size(text) > MAX_NUMBER_BYTES || !respell_number(text, form, plain))
        return false;
    struct span rest = span_of(plain), digits = rest;
    if (!scan_real(&rest, &number->value) || span_size(rest))
        return false;
    struct amount mantissa;
    if (strpbrk(plain, "eE") && scan_decimal(&digits, &mantissa) && mantissa.value > 0)
        number->error = number->value / mantissa.value * mantissa.error;
    return true;
}

bool read_number(struct span text, enum number_form form, struct amount *number)
{
    struct span rest = text;
    uint64_t whole;
    number->error = 0;
    if (scan_unsigned(&rest, &whole)) {
        number->value = (double)whole;
        if (form != WHOLE_NUMBER && span_size(rest) && *rest.at == '.')
            scan_fraction(&rest, number);
        number->error = 0;
        if (!span_size(rest))
            return true;
    }
    return read_respelled(text, form, number);
}

static bool scan_sixtieths(struct span *text, uint64_t *sum)
{
    const char *at = text->at;
    if (span_size(*text) < 3 || at[0] != ':' || !is_digit(at[1]) || at[1] > '5' || !is_digit(at[2]))
        return false;
    *sum = *sum * 60 + (uint64_t)((at[1] - '0') * 10 + (at[2] - '0'));
    text->at += 3;
    return true;
}

bool scan_duration(struct span *text, struct amount *seconds)
{
    struct span rest = *text;
    uint64_t days = 0, sum;
    if (!scan_unsigned(&rest, &sum))
        return false;
    bool has_days =
        scan_char(&rest, '-') || scan_word(&rest, " days, ") || scan_word(&rest, " day, ");
    if (has_days) {
        days = sum;
        if (!scan_unsigned(&rest, &sum))
            return false;
    }
    if (days > MAX_DURATION_PART || sum > MAX_DURATION_PART || !scan_sixtieths(&rest, &sum))
        return false;
    bool has_hours = scan_sixtieths(&rest, &sum);
    const char *fraction = rest.at;
    seconds->value = (double)(days * 86400 + sum);
    scan_fraction(&rest, seconds);
    /* 12:34 alone is the front of a longer duration. */
    if (!has_hours && (has_days || rest.at == fraction))
        return false;
    *text = rest;
    return true;
}

bool scan_size(struct span *text, double base, struct amount *size)
{
    struct span rest = *text;
    if (!scan_decimal(&rest, size))
        return false;
    scan_char(&rest, ' ');
    if (!span_size(rest) || !is_letter(*rest.at))
        return false;
    double unit = 1;
    for (const char *suffix = "bkmgtpe"; *suffix != (*rest.at | 0x20); suffix++) {
        if (!*suffix)
            return false;
        unit *= base;
    }
    rest.at++;
    if (!scan_char(&rest, 'B'))
        scan_word(&rest, "iB");
    size->value *= unit;
    size->error = size->error < 0.5 ? size->error * unit : 0;
    *text = rest;
    return true;
}

bool read_size(struct span text, double base, double bare_unit, struct amount *size)
{
    if (!span_size(text) || !is_digit(text.end[-1]))
        return scan_size(&text, base, size) && !span_size(text);
    if (!read_number(text, WHOLE_NUMBER, size) || size->value < 0)
        return false;
    size->value *= bare_unit;
    size->error *= bare_unit;
    return true;
}

const char *find_state(struct span text)
{
    /* sacct prints the first twelve, so only they can be cut by a column. */
    enum {
        SACCT_STATES = 12
    };
    static const char *const states[] = {
        "COMPLETED",     "CANCELLED",     "FAILED",      "TIMEOUT",       "RUNNING",
        "PENDING",       "OUT_OF_MEMORY", "NODE_FAIL",   "PREEMPTED",     "REQUEUED",
        "SUSPENDED",     "BOOT_FAIL",     "DEADLINE",    "RESIZING",      "REVOKED",
        "COMPLETING",    "CONFIGURING",   "STOPPED",     "SIGNALING",     "SPECIAL_EXIT",
        "STAGE_OUT",     "REQUEUE_HOLD",  "REQUEUE_FED", "RESV_DEL_HOLD", "LAUNCH_FAILED",
        "RECONFIG_FAIL", "POWER_UP_NODE", "EXPEDITING",
    };
    struct span word = {text.at, text.at};
    while (word.end < text.end && (is_letter(*word.end) || *word.end == '_'))
        word.end++;
    size_t size = span_size(word);
    bool cut = word.end < text.end && *word.end == '+';
    const char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(states) && size; i++) {
        if ((*word.at & ~0x20) != *states[i] || strncasecmp(word.at, states[i], size) != 0)
            continue;
        if (!states[i][size])
            return states[i];
        if (cut && found && i < SACCT_STATES)
            return NULL;
        if (cut && !found)
            found = states[i];
    }
    return found;
}

static bool scan_id_number(struct span *text, int64_t *number)
{
    uint64_t value;
    if (!scan_unsigned(text, &value) || value > UINT32_MAX)
        return false;
    *number = (int64_t)value;
    return true;
}

/* Slurm ends a long list with "..." and a narrow column with +. */
static bool scan_pending_tasks(struct span *text, struct job_id *id)
{
    id->pending = (struct span){text->at, text->at};
    while (text->at < text->end && *text->at && strchr("0123456789,-:%", *text->at))
        id->pending.end = ++text->at;
    id->pending_cut = scan_word(text, "...") || scan_char(text, '+');
    return (scan_char(text, ']') || id->pending_cut) && (span_size(id->pending) || id->pending_cut);
}

bool is_step(struct span step)
{
    int64_t number;
    if (span_size(step) > MAX_STEP_BYTES)
        return false;
    if (scan_id_number(&step, &number))
        return !span_size(step) ||
               (scan_char(&step, '+') && scan_id_number(&step, &number) && !span_size(step));
    return span_is_like(step, "batch") || span_is_like(step, "extern") ||
           span_is_like(step, "interactive") || span_is_like(step, "TBD");
}

bool read_job_id(struct span text, struct job_id *id)
{
    *id = (struct job_id){.task = PARSE_NONE, .offset = PARSE_NONE};
    if (!scan_id_number(&text, &id->number) || !id->number)
        return false;
    if (scan_word(&text, "_["))
        return scan_pending_tasks(&text, id) && !span_size(text);
    if (scan_char(&text, '_') && !scan_id_number(&text, &id->task))
        return false;
    if (scan_char(&text, '+') && !scan_id_number(&text, &id->offset))
        return false;
    if (!span_size(text))
        return true;
    /* Some spreadsheets take 4103.1 for a number, and save it as 4103,1. */
    if ((!scan_char(&text, '.') && !scan_char(&text, ',')) || !is_step(text))
        return false;
    id->step = step_name(text);
    return true;
}

struct span step_name(struct span step)
{
    /* The numbers changed in 20.11, and are printed with or without a sign. */
    static const char *const names[][5] = {
        {"batch", "-5", "4294967291", "-2", "4294967294"},
        {"extern", "-4", "4294967292", "-1", "4294967295"},
        {"interactive", "-6", "4294967290"},
    };
    if (!span_size(step) || (is_digit(*step.at) && span_size(step) < strlen(names[0][2])))
        return step;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (size_t j = 0; j < COUNT_OF(names[i]) && names[i][j]; j++)
            if (span_is_like(step, names[i][j]))
                return span_of(names[i][0]);
    return step;
}

double count_nodes(struct span list)
{
    double total = 0, names = 1;
    while (span_size(list)) {
        char next = *list.at++;
        if (next == ',') {
            total += names;
            names = 1;
        } else if (next == '[') {
            double count = 0;
            do {
                uint64_t first, last;
                if (!scan_unsigned(&list, &first))
                    return 0;
                last = first;
                if (scan_char(&list, '-') && (!scan_unsigned(&list, &last) || last < first))
                    return 0;
                count += (double)(last - first) + 1;
            } while (scan_char(&list, ','));
            names *= scan_char(&list, ']') ? count : NAN;
        } else if (!is_letter(next) && !is_digit(next) && !strchr("-_.", next)) {
            return 0;
        }
    }
    return total + names < SLURM_NO_VALUE ? total + names : 0;
}
