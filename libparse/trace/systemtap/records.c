/* The lines that record one call each. */
#include "libparse/trace/systemtap/log.h"

#define LATEST_US (INT64_MAX / 4)
#define EPOCH_NS INT64_C(100000000000000000)

static inline bool scan_field(struct span *line, int64_t *value)
{
    scan_blanks(line);
    return scan_integer(line, value) && (scan_char(line, ';') || !span_size(span_trim(*line)));
}

bool scan_vfs_record(struct span line, struct stap_record *record)
{
    /* The name may hold anything, but what follows the probe's name is only numbers. */
    const char *dot = memrchr(line.at, '.', span_size(line));
    if (!dot || (size_t)(dot - line.at) < strlen(";vfs"))
        return false;
    struct span rest = {dot - strlen(";vfs"), line.end};
    record->path = (struct span){line.at, rest.at};
    if (scan_word(&rest, ";vfs.read"))
        record->op = PARSE_READ;
    else if (scan_word(&rest, ";vfs.write"))
        record->op = PARSE_WRITE;
    else
        return false;
    scan_char(&rest, 'v');
    int64_t end_us, requested, moved;
    if (!scan_char(&rest, ';') || !scan_field(&rest, &end_us) ||
        !scan_field(&rest, &record->duration_us) || !scan_field(&rest, &record->offset) ||
        !scan_field(&rest, &requested) || !scan_field(&rest, &moved) ||
        !scan_field(&rest, &record->result) || !scan_field(&rest, &record->pid) ||
        span_size(span_trim(rest)) || end_us < 0)
        return false;
    if (end_us >= EPOCH_NS)
        end_us /= 1000;
    /* A clock that was set back during the call makes its duration negative. */
    if (record->duration_us < 0 || record->duration_us > LATEST_US)
        record->duration_us = PARSE_NONE;
    record->start_us = end_us - (record->duration_us > 0 ? record->duration_us : 0);
    return true;
}

bool scan_iolog_record(struct span line, struct stap_record *record)
{
    if (!scan_word(&line, "iolog;"))
        return false;
    enum parse_layer layer = scan_word(&line, "mpi.") ? PARSE_MPIIO : PARSE_POSIX;
    if (scan_word(&line, "read"))
        record->op = PARSE_READ;
    else if (scan_word(&line, "write"))
        record->op = PARSE_WRITE;
    else if (scan_word(&line, "open"))
        record->op = PARSE_OPEN;
    else if (scan_word(&line, "close"))
        record->op = PARSE_CLOSE;
    else if (scan_word(&line, "sync"))
        record->op = PARSE_SYNC;
    else
        return false;
    record->layer = layer;
    record->collective = scan_word(&line, "_all");
    if (!scan_char(&line, ';') || !scan_until(&line, ';', &record->host) ||
        !scan_field(&line, &record->rank) || !scan_field(&line, &record->pid) ||
        !scan_field(&line, &record->thread) || !scan_field(&line, &record->start_us) ||
        !scan_field(&line, &record->duration_us) || !scan_field(&line, &record->offset))
        return false;
    record->result = PARSE_NONE;
    if (!scan_word(&line, "?;") && !scan_field(&line, &record->result))
        return false;
    if (record->rank < 0 || record->rank >= PARSE_MAX_RANKS)
        record->rank = PARSE_NONE;
    record->path = span_trim(line);
    return span_size(record->path) && record->start_us >= 0 && record->start_us < LATEST_US;
}
