/* The output of three SystemTap scripts. Times are microseconds: since the epoch, or since that
 * host's script began.
 *
 *   vfs probes   NAME;vfs.read;END;DURATION;POSITION;REQUESTED;MOVED;RESULT;PID
 *   iotime.stp   TIME PID (PROGRAM) access PATH read: N write: N, then ... iotime PATH time: N
 *   iolog.stp    iolog;CALL;HOST;RANK;PID;TID;START;DURATION;OFFSET;RESULT;PATH
 *                iolog;process;JOB;UID;COMMAND, iolog;begin;1 and iolog;end
 *
 * With --remote-prefix, "N: " comes first. SystemTap's own messages may be mixed in. */
#include "libparse/trace/escapes.h"
#include "libparse/trace/systemtap/log.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define BID_LINES 200
#define EPOCH_US INT64_C(1000000000000000)
#define USE_OUR_SCRIPT "trace with iolog.stp, from iolog's recipes"

static int64_t scan_remote(struct span *line)
{
    struct span rest = *line;
    uint64_t remote;
    if (!scan_unsigned(&rest, &remote) || remote > INT32_MAX || !scan_word(&rest, ": "))
        return PARSE_NONE;
    *line = rest;
    return (int64_t)remote;
}

/* SCRIPTS if the line is no record. */
static enum stap_script scan_record(struct span line, struct stap_record *record)
{
    static const struct stap_record unknown = {
        .duration_us = PARSE_NONE, .thread = PARSE_NONE, .rank = PARSE_NONE, .offset = PARSE_NONE};
    *record = unknown;
    if (scan_iolog_record(line, record))
        return SCRIPT_IOLOG;
    if (scan_vfs_record(line, record))
        return SCRIPT_VFS;
    *record = unknown;
    return scan_iotime_record(line, record) ? SCRIPT_IOTIME : SCRIPTS;
}

/* Whether it is a message of SystemTap's, or a line of iolog.stp's that records no call. */
static bool is_remark(struct span line)
{
    line = span_trim(line);
    return !span_size(line) || scan_word(&line, "WARNING:") || scan_word(&line, "ERROR:") ||
           scan_word(&line, "source:") || scan_char(&line, '^') || scan_word(&line, "Pass ") ||
           scan_word(&line, "iolog;begin;") || span_is(line, "iolog;end") ||
           scan_word(&line, "iolog;process;");
}

static int systemtap_bid(const struct source *source, const struct parse_options *options)
{
    (void)options;
    struct span head = head_text(source), line;
    char room[SOURCE_HEAD_BYTES + 1];
    int records = 0, foreign = 0;
    for (int count = 0; count < BID_LINES && head_next_line(&head, &line); count++) {
        struct stap_record record;
        line = plain_line(line, room);
        scan_remote(&line);
        if (span_is(span_trim(line), "iolog;begin;1") || scan_record(line, &record) != SCRIPTS)
            records++;
        else
            foreign += !is_remark(line);
    }
    return records && (records >= foreign || records >= 20) ? 70 : 0;
}

static int32_t process_of(struct stap_log *log, const struct stap_record *record, int64_t remote)
{
    char *host = log->last_process.host;
    bool named = span_size(record->host) > 0;
    if (log->last_process.number >= 0 && log->last_process.pid == record->pid &&
        log->last_process.remote == remote && log->last_process.rank == record->rank &&
        (!named || span_is(record->host, host)))
        return log->last_process.number;
    size_t room = sizeof log->last_process.host;
    if (named) {
        size_t size = span_size(record->host) < room ? span_size(record->host) : room - 1;
        *(char *)mempcpy(host, record->host.at, size) = '\0';
    } else if (remote == PARSE_NONE) {
        memcpy(host, log->place.host, sizeof log->place.host);
    } else if (remote != log->last_process.remote) {
        snprintf(host, room, "remote-%" PRId64, remote);
    }
    log->last_process.pid = record->pid;
    log->last_process.rank = record->rank;
    log->last_process.remote = remote;
    return log->last_process.number = tally_process(&log->tally, record->rank, record->pid, host);
}

/* The kernel's name for a directory entry, where a pipe has none and a socket has its protocol. */
static struct span entry_name(struct stap_log *log, struct span name)
{
    static const char *const protocols[] = {"TCP",  "TCPv6",       "UDP",     "UDPv6", "RAW",
                                            "UNIX", "UNIX-STREAM", "NETLINK", "PACKET"};
    if (!span_size(name))
        return span_of(NAME_PIPE);
    log->has_full_paths |= *name.at == '/';
    if (*name.at == '[' && name.end[-1] == ']')
        return span_of(NAME_ANONYMOUS);
    if (*name.at < 'N' || *name.at > 'U')
        return name;
    for (size_t i = 0; i < COUNT_OF(protocols); i++)
        if (span_is(name, protocols[i]))
            return span_of(NAME_SOCKET);
    return span_is(name, "NULL") ? span_of(NAME_UNKNOWN) : name;
}

/* A path as the program gave it, which iotime.stp quotes as in C from version 4 on. */
static struct span given_name(struct stap_log *log, struct span path, bool may_be_quoted)
{
    struct span inside = may_be_quoted ? quoted(path) : (struct span){0};
    log->scratch.size = 0;
    if (inside.at)
        append_unescaped(&log->scratch, inside, log->tally.reading);
    else
        text_append(&log->scratch, path, log->tally.reading);
    text_tidy_path(&log->scratch);
    return log->scratch.size ? text_span(&log->scratch) : span_of(NAME_UNKNOWN);
}

static struct span name_of(struct stap_log *log, enum stap_script script,
                           const struct stap_record *record)
{
    if (script == SCRIPT_VFS)
        return entry_name(log, record->path);
    if (script == SCRIPT_IOTIME || record->layer == PARSE_MPIIO)
        return given_name(log, record->path, script == SCRIPT_IOTIME);
    struct span path = record->path;
    take_suffix(&path, " (deleted)");
    return path;
}

static void note_program(struct stap_log *log, struct span program)
{
    if (!log->command.at)
        text_append(&log->command, program, log->tally.reading);
    else if (!span_is(program, log->command.at))
        log->many_programs = true;
    log->tally.run.command = log->many_programs ? NULL : log->command.at;
}

static void start_clock(struct stap_log *log, const struct stap_record *record, struct span line)
{
    struct parse_run *run = &log->tally.run;
    const struct source *source = log->lines.input;
    log->started = true;
    run->origin = trace_origin(span_of(base_name(source->path)), span_trim(line));
    if (record->start_us < EPOCH_US)
        return;
    log->zero_us = record->start_us;
    run->origin_time = (double)log->zero_us / US_PER_S;
    run->exact_start = true;
}

static void take_record(struct stap_log *log, enum stap_script script,
                        const struct stap_record *record, int64_t remote)
{
    struct tally *tally = &log->tally;
    log->records[script]++;
    if (script == SCRIPT_IOTIME)
        note_program(log, record->program);
    struct span name = name_of(log, script, record);
    struct parse_event event = {
        .name = tally_name(tally, name),
        .process = process_of(log, record, remote),
        .layer = record->layer,
        .op = record->op,
        .failed = record->result < 0 && record->result != PARSE_NONE,
        .thread = record->thread,
        .offset = *name.at == '<' ? PARSE_NONE : record->offset,
        .bytes = record->op <= PARSE_WRITE ? record->result : PARSE_NONE,
        .start_s = ((double)record->start_us - (double)log->zero_us) / US_PER_S,
        .duration_s = record->duration_us < 0 ? NAN : (double)record->duration_us / US_PER_S,
    };
    if (script == SCRIPT_IOTIME && !event.failed) {
        iotime_add(log, record, event.name, event.process, event.start_s);
        return;
    }
    /* A script may probe one direction only. */
    tally->recorded_ops |= 1U << record->op;
    if (script == SCRIPT_IOLOG)
        tally->recorded_ops |= TALLY_TRANSFERS | 1U << PARSE_OPEN | 1U << PARSE_SYNC;
    log->unsized += record->op <= PARSE_WRITE && record->result == PARSE_NONE;
    tally_alive(tally, event.process, event.start_s);
    tally_alive(tally, event.process, event.start_s + event.duration_s);
    if (record->collective)
        tally_collective(tally, &event);
    else
        tally_event(tally, &event);
}

static void take_process(struct stap_log *log, struct span line)
{
    struct parse_run *run = &log->tally.run;
    struct span field;
    int64_t job_id, uid;
    if (scan_until(&line, ';', &field) && scan_integer(&field, &job_id) && job_id > 0) {
        log->many_jobs |= run->job_id != PARSE_NONE && run->job_id != job_id;
        run->job_id = log->many_jobs ? PARSE_NONE : job_id;
    }
    if (!log->command.at && scan_until(&line, ';', &field) && scan_integer(&field, &uid)) {
        run->uid = uid;
        note_program(log, line);
    }
}

static void add_count(int64_t *sum, struct span line, const char *label)
{
    int64_t count;
    const char *found = span_find(line, label);
    line.at = found ? found + strlen(label) : line.end;
    if (scan_integer(&line, &count) && count > 0 && __builtin_add_overflow(*sum, count, sum))
        *sum = INT64_MAX;
}

static void take_other_line(struct stap_log *log, struct span line)
{
    struct span rest = span_trim(line);
    /* A message can land at the end of a record that lost output has cut. */
    if (span_find(line, " transport failures"))
        add_count(&log->transport_failures, line, "There were ");
    add_count(&log->skipped_probes, line, "skipped probes: ");
    if (scan_word(&rest, "iolog;process;"))
        take_process(log, rest);
    else if (scan_word(&rest, "iolog;begin;"))
        log->scripts_begun++;
    else if (span_is(rest, "iolog;end"))
        log->scripts_ended++;
    else if (scan_word(&rest, "ERROR:") && !log->first_error[0])
        snprintf(log->first_error, sizeof log->first_error, "line %" PRId64 ": %s",
                 log->lines.number, line.at);
    else if (!is_remark(line) && !log->lines.cut)
        lines_reject(&log->lines, line);
}

/* Takes the prefix, if the log may have one, off `line`. */
static enum stap_script scan_line(const struct stap_log *log, struct span *line, int64_t *remote,
                                  struct stap_record *record)
{
    *remote = log->prefixed || !log->started ? scan_remote(line) : PARSE_NONE;
    return scan_record(*line, record);
}

/* False if the line is cut. */
static bool take_line(struct stap_log *log, struct span line)
{
    struct span rest = line;
    struct stap_record record;
    int64_t remote;
    enum stap_script script = scan_line(log, &rest, &remote, &record);
    if (script == SCRIPTS) { /* only now, since a file's name may hold the same bytes */
        rest = line = lines_plain(&log->lines, line);
        script = scan_line(log, &rest, &remote, &record);
    }
    if (script == SCRIPTS) {
        take_other_line(log, rest);
        return !log->lines.cut || is_remark(rest);
    }
    /* With no line ending, the last field may lack its end: a path or a process id would be wrong,
     * while a count is at worst too low. */
    if (log->lines.cut && (script == SCRIPT_IOLOG ||
                           (script == SCRIPT_VFS && record.pid < log->last_process.pid / 5)))
        return false;
    if (!log->started) {
        log->prefixed = remote != PARSE_NONE;
        start_clock(log, &record, line);
    }
    take_record(log, script, &record, remote);
    return !log->lines.cut || script == SCRIPT_VFS ||
           (record.op != PARSE_OTHER_OP && !record.bytes[PARSE_WRITE]);
}

static void warn_of_losses(struct stap_log *log, bool cut)
{
    struct reading *reading = log->tally.reading;
    unsigned layers = 1U << PARSE_POSIX | (log->records[SCRIPT_IOLOG] ? 1U << PARSE_MPIIO : 0);
    bool unended = log->scripts_ended < log->scripts_begun;
    bool lost = log->transport_failures || log->skipped_probes;
    if (cut || unended || lost || log->first_error[0])
        tally_mark_short(&log->tally, layers);
    if (lost)
        reading_warn(reading, PARSE_INCOMPLETE, "lost-output",
                     "give stap a larger buffer (-s 64), and for skipped probes "
                     "-DKRETACTIVE=1024 -DMAXTRYLOCK=10000",
                     "SystemTap lost output: %" PRId64 " transport failures and %" PRId64
                     " skipped probes",
                     log->transport_failures, log->skipped_probes);
    if (log->first_error[0])
        reading_warn(reading, PARSE_INCOMPLETE, "script-error",
                     "raise the limit that it names, or run stap with --suppress-handler-errors",
                     "the script failed at %s", log->first_error);
    if (cut || unended)
        reading_warn(reading, PARSE_INCOMPLETE, "cut-trace",
                     "stop stap with SIGINT or SIGTERM, and wait for it to end", "the log stops %s",
                     cut ? "in the middle of a line" : "before the script ends");
    if (log->unsized) {
        tally_mark_short(&log->tally, 1U << PARSE_MPIIO);
        reading_warn(reading, PARSE_INCOMPLETE, "unknown-sizes",
                     "check that the script was told the right kind of MPI library",
                     "the size of the datatype is unknown in %" PRId64 " MPI-IO calls",
                     log->unsized);
    }
    lines_warn_rejected(&log->lines, PARSE_DOUBT);
}

static void warn_of_doubts(struct stap_log *log)
{
    struct reading *reading = log->tally.reading;
    if (log->started && !log->zero_us)
        reading_warn(reading, PARSE_DOUBT, "no-common-clock", USE_OUR_SCRIPT,
                     "times count from the start of each node's script, so those of different "
                     "nodes have no common origin");
    if (log->records[SCRIPT_VFS])
        reading_warn(reading, PARSE_DOUBT, "doubtful-offsets", USE_OUR_SCRIPT,
                     "offsets are the file's position, which is wrong for pread and pwrite (and so "
                     "for most MPI-IO) and for appends");
    if (log->records[SCRIPT_VFS] && !log->has_full_paths)
        reading_warn(
            reading, PARSE_DOUBT, "base-names", USE_OUR_SCRIPT,
            "files are named without their directories, so those of one name count as one");
    if (log->records[SCRIPT_IOTIME])
        reading_warn(reading, PARSE_DOUBT, "iotime-limits", USE_OUR_SCRIPT,
                     "iotime.stp misses pread and pwrite (and so most MPI-IO), inherited "
                     "descriptors and files left open%s",
                     log->shares_time ? "; its one time per file is shared out by bytes" : "");
    if (log->many_jobs)
        reading_warn(reading, PARSE_DOUBT, "several-jobs", "give the script -G job=ID",
                     "the log holds processes of several jobs");
}

static void systemtap_read(const struct source *source, struct reading *reading)
{
    struct stap_log log = {.tally = tally_open(reading, 0),
                           .lines = lines_open(source, reading),
                           .place = place_in_name(source->path, true),
                           .last_process = {.remote = PARSE_NONE, .number = -1}};
    log.tally.marks_collectives = true;
    bool whole = true;
    for (struct span line; lines_next(&log.lines, &line);)
        whole = take_line(&log, line);
    warn_of_losses(&log, !whole);
    warn_of_doubts(&log);
    iotime_send(&log);
    tally_finish(&log.tally);

    tally_close(&log.tally);
    lines_close(&log.lines);
    parse_index_clear(&log.accesses);
    free(log.scratch.at);
    free(log.command.at);
}

const struct reader systemtap_reader = {
    .name = "systemtap",
    .summary = "SystemTap output: lines from vfs probes, iotime.stp and iolog.stp",
    .bid = systemtap_bid,
    .read = systemtap_read,
};
