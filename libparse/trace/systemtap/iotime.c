/* The stock iotime.stp. As each descriptor is closed it prints the bytes read and written, then the
 * time that both took. There are no single calls, so this makes totals without events. */
#include "libparse/trace/systemtap/log.h"

#include <math.h>

struct access {
    int64_t opens, bytes[2];
    int64_t latest_bytes[2]; /* which the next time belongs to */
    double busy_s[2], first_s[2], last_s[2];
    bool moved[2];
};

/* Takes `label` and the number after it off the end of the line. */
static bool take_last_number(struct span *line, const char *label, int64_t *value)
{
    const char *blank = memrchr(line->at, ' ', span_size(*line));
    if (!blank)
        return false;
    struct span number = {blank + 1, line->end};
    line->end = blank;
    return take_suffix(line, label) && scan_integer(&number, value) && !span_size(number);
}

bool scan_iotime_record(struct span line, struct stap_record *record)
{
    line = span_trim(line);
    if (!scan_integer(&line, &record->start_us) || !scan_char(&line, ' ') ||
        !scan_integer(&line, &record->pid) || !scan_word(&line, " (") || record->start_us < 0)
        return false;
    const char *access = span_find(line, ") access "), *time = span_find(line, ") iotime ");
    const char *verb = access && (!time || access < time) ? access : time;
    if (!verb)
        return false;
    record->program = (struct span){line.at, verb};
    line.at = verb + strlen(") access ");
    record->op = verb == access ? PARSE_CLOSE : PARSE_OTHER_OP;
    if (verb == time) {
        if (!take_last_number(&line, " time:", &record->duration_us))
            return false;
    } else if (take_suffix(&line, " fail")) {
        record->op = PARSE_OPEN;
        record->result = -1;
    } else if (!take_last_number(&line, " write:", &record->bytes[PARSE_WRITE]) ||
               !take_last_number(&line, " read:", &record->bytes[PARSE_READ])) {
        return false;
    }
    record->path = line;
    return true;
}

static void add_bytes(struct access *access, const struct stap_record *record, double time_s)
{
    access->opens++;
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        int64_t bytes = record->bytes[op] > 0 ? record->bytes[op] : 0;
        access->latest_bytes[op] = bytes;
        if (__builtin_add_overflow(access->bytes[op], bytes, &access->bytes[op]))
            access->bytes[op] = INT64_MAX;
        if (!bytes)
            continue;
        if (!access->moved[op])
            access->first_s[op] = time_s;
        access->last_s[op] = time_s;
        access->moved[op] = true;
    }
}

static void add_time(struct stap_log *log, struct access *access, double busy_s)
{
    double read = (double)access->latest_bytes[PARSE_READ];
    double written = (double)access->latest_bytes[PARSE_WRITE];
    double write_share = written > 0 ? written / (read + written) : 0;
    log->shares_time |= read > 0 && written > 0;
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        access->busy_s[op] += busy_s * (op == PARSE_WRITE ? write_share : 1 - write_share);
        if (!access->latest_bytes[op])
            continue;
        /* The calls began no later than this. */
        access->first_s[op] = fmin(access->first_s[op], access->last_s[op] - busy_s);
        tally_moment(&log->tally, access->first_s[op]);
    }
}

void iotime_add(struct stap_log *log, const struct stap_record *record, int32_t name,
                int32_t process, double time_s)
{
    const int32_t key[] = {name, process};
    log->accesses.value_size = sizeof(struct access);
    int32_t number = parse_index_add(&log->accesses, key, sizeof key);
    tally_moment(&log->tally, time_s);
    if (number < 0)
        reading_out_of_memory(log->tally.reading);
    else if (record->op == PARSE_CLOSE)
        add_bytes(parse_index_value(&log->accesses, number), record, time_s);
    else if (record->duration_us > 0)
        add_time(log, parse_index_value(&log->accesses, number),
                 (double)record->duration_us / US_PER_S);
}

void iotime_send(struct stap_log *log)
{
    for (int32_t i = 0; (size_t)i < log->accesses.count; i++) {
        const struct access *access = parse_index_value(&log->accesses, i);
        struct parse_totals totals;
        int32_t key[2];
        memcpy(key, parse_index_key(&log->accesses, i), sizeof key);
        parse_totals_clear(&totals);
        totals.name = key[0];
        totals.process = key[1];
        totals.layer = PARSE_POSIX;
        totals.opens = access->opens;
        for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
            totals.transfer[op].bytes = access->bytes[op];
            totals.transfer[op].busy_s = access->busy_s[op];
            totals.transfer[op].first_s = access->moved[op] ? access->first_s[op] : NAN;
            totals.transfer[op].last_s = access->moved[op] ? access->last_s[op] : NAN;
        }
        reading_send(log->tally.reading, PARSE_TOTALS, &totals);
    }
}
