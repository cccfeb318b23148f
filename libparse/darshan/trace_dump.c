/* What darshan-dxt-parser prints, in any release: a header, then for each file and rank some
 * "# DXT," comments and a line for each segment.
 *
 *     X_POSIX  RANK  write  NUMBER  OFFSET  LENGTH  START  END  [TARGET]...  THREAD
 *
 * Before 3.2.0, X_MPIIO lines have no offset; up to 3.5.0, no line has a thread. Times are seconds
 * with four decimals. The dump has no counters, so totals are worked out from the segments. */
#include "libparse/darshan/dump.h"
#include "libparse/darshan/log.h"
#include "libparse/trace/tally.h"

#include <stdlib.h>

#define COMMAND "darshan-dxt-parser --show-incomplete"
#define COLUMN_WIDTH 16 /* of an offset, which touches the number before it if it fills that */

enum stage {
    BETWEEN, /* or in a record that cannot be read */
    NAMED,
    DESCRIBED,
    LISTING,
};

struct trace_dump {
    struct dump dump;
    struct log_name log_name;
    struct tally tally;
    struct numbers targets;

    /* The record under way. */
    enum stage stage;
    struct gathered name;
    bool has_offsets, has_new_name;
    int64_t stripe_bytes, counts[2];
    struct parse_event event;
    struct row row;
};

static void mark_lost(struct trace_dump *text)
{
    text->dump.cut = true;
    if (TRACE_MODULES >> text->dump.section & 1)
        text->dump.job.modules[text->dump.section].lost = true;
}

static void open_record(struct trace_dump *text, bool on_lustre)
{
    const struct job *job = &text->dump.job;
    struct row *row = &text->row;
    if (text->stage != DESCRIBED)
        return;
    text->stage = LISTING;
    size_t count = text->tally.names.count;
    struct parse_name place = place_of(job, text->name.text, on_lustre);
    text->event.name =
        tally_mounted_name(&text->tally, span_of(text->name.text), place.mount, place.fs_type);
    text->has_new_name = text->tally.names.count > count;
    text->event.process =
        tally_process(&text->tally, row->rank, job->nprocs == 1 ? text->log_name.pid : PARSE_NONE,
                      row->cells[DXT_HOSTNAME].text);
    text->event.layer = row->kind == ROW_DXT_POSIX ? PARSE_POSIX : PARSE_MPIIO;
    text->dump.recorded |= 1U << text->dump.section;
    reading_send(
        text->dump.reading, PARSE_COUNTERS,
        &(struct parse_counters){row->kind, text->event.name, row->rank, row->id, row->cells});
}

static void end_record(struct trace_dump *text)
{
    const union parse_cell *cells = text->row.cells;
    open_record(text, false);
    if (text->stage != BETWEEN &&
        (text->stage != LISTING || text->counts[PARSE_READ] != cells[DXT_READ_COUNT].integer ||
         text->counts[PARSE_WRITE] != cells[DXT_WRITE_COUNT].integer))
        mark_lost(text);
    text->stage = BETWEEN;
}

static bool scan_labelled(struct span *text, const char *label, int64_t *value)
{
    const char *found = span_find(*text, label);
    if (!found)
        return false;
    text->at = found + strlen(label);
    scan_blanks(text);
    return scan_integer(text, value);
}

static void send_stripes(struct trace_dump *text, struct parse_stripes *stripes, struct span list)
{
    struct numbers *targets = &text->targets;
    int64_t target;
    targets->count = 0;
    for (scan_blanks(&list); targets->count < MOST_STRIPES && scan_integer(&list, &target);
         scan_blanks(&list))
        append_number(targets, target < 0 ? PARSE_NONE : target, text->dump.reading);
    stripes->name = text->event.name;
    stripes->count = targets->count;
    stripes->targets = targets->items;
    if (text->stage == LISTING && text->has_new_name && stripes->stripe_bytes >= 0)
        reading_send(text->dump.reading, PARSE_STRIPES, stripes);
}

/* A layout is a line for each component, or before 3.4.6 a line of sizes and one of targets. */
static void take_layout(struct trace_dump *text, struct span line)
{
    struct parse_stripes stripes = {.stripe_bytes = text->stripe_bytes, .extent_end = PARSE_NONE};
    struct span skipped;
    open_record(text, true);
    if (scan_labelled(&line, "stripe_ext:", &stripes.extent_start))
        scan_labelled(&line, "-", &stripes.extent_end);
    if (scan_labelled(&line, "stripe_size:", &text->stripe_bytes))
        stripes.stripe_bytes = text->stripe_bytes;
    const char *list = span_find(line, "OST");
    if (list && scan_until(&(struct span){list, line.end}, ':', &skipped))
        send_stripes(text, &stripes, (struct span){skipped.end + 1, line.end});
}

static bool start_record(struct trace_dump *text, struct span line)
{
    struct dump *dump = &text->dump;
    end_record(text);
    scan_blanks(&line);
    struct span digits = line;
    if (!(TRACE_MODULES >> dump->section & 1) || !scan_unsigned(&line, &text->row.id))
        return false;
    digits.end = line.at;
    if (!scan_word(&line, ", file_name:"))
        return false;
    scan_char(&line, ' ');
    row_clear(&text->row, darshan_modules[dump->section].row);
    text->counts[PARSE_READ] = text->counts[PARSE_WRITE] = 0;
    text->has_offsets = true;
    text->stage = NAMED;
    bool nameless = !span_size(line) || span_is(line, "(null)");
    return dump_gather(dump, &text->name, nameless ? digits : line, false);
}

static bool take_rank(struct trace_dump *text, struct span line)
{
    struct row *row = &text->row;
    scan_blanks(&line);
    if (text->stage != NAMED || !scan_integer(&line, &row->rank) || row->rank < 0 ||
        row->rank >= text->dump.job.nprocs || !scan_word(&line, ", hostname:"))
        return false;
    line = span_trim(line);
    row_set_text(row, DXT_HOSTNAME, line.at, span_size(line));
    text->stage = DESCRIBED;
    return true;
}

static bool take_comment(struct trace_dump *text, struct span line)
{
    union parse_cell *cells = text->row.cells;
    struct span rest = span_trim((struct span){line.at + 1, line.end});
    if (text->dump.lines.cut)
        return text->stage == LISTING && !scan_word(&rest, "DXT, f");
    if (scan_word(&rest, "DXT, file_id:"))
        return start_record(text, (struct span){rest.at, line.end});
    if (scan_word(&rest, "DXT, rank:"))
        return take_rank(text, rest);
    if (scan_labelled(&rest, "DXT, write_count:", &cells[DXT_WRITE_COUNT].integer))
        return scan_labelled(&rest, "read_count:", &cells[DXT_READ_COUNT].integer);
    if (scan_word(&rest, "DXT, Lustre") || scan_word(&rest, "[Component")) {
        take_layout(text, rest);
    } else if (scan_word(&rest, "Module ")) {
        text->has_offsets = span_find(rest, "Offset");
        open_record(text, false);
    } else if (!scan_word(&rest, "DXT,")) {
        end_record(text);
        dump_comment(&text->dump, line);
    }
    return true;
}

/* Columns are wide, so blanks are passed over a word at a time. */
static inline void scan_padding(struct span *line)
{
    while (span_size(*line) >= 4 && memcmp(line->at, "    ", 4) == 0)
        line->at += 4;
    scan_blanks(line);
}

static inline bool scan_column(struct span *line, int64_t *value)
{
    scan_padding(line);
    return scan_integer(line, value);
}

static inline bool scan_seconds(struct span *line, double *value)
{
    scan_padding(line);
    return scan_printed_real(line, value);
}

static bool scan_segment_number(struct span *line)
{
    scan_padding(line);
    const char *start = line->at;
    while (line->at < line->end && is_digit(*line->at))
        line->at++;
    if (line->at - start > COLUMN_WIDTH)
        line->at -= COLUMN_WIDTH;
    return line->at > start;
}

/* The thread is the last field, if that is a bare number. */
static int64_t thread_of(struct span rest)
{
    const char *bracket = memrchr(rest.at, ']', span_size(rest));
    uint64_t thread;
    rest.at = bracket ? bracket + 1 : rest.at;
    scan_blanks(&rest);
    return scan_unsigned(&rest, &thread) ? (int64_t)thread : PARSE_NONE;
}

static bool take_segment(struct trace_dump *text, struct span line)
{
    struct parse_event *event = &text->event;
    int64_t rank, offset = -1, length;
    double start_s, end_s;
    open_record(text, false);
    if (text->stage != LISTING ||
        !(event->layer == PARSE_POSIX ? scan_word(&line, "X_POSIX")
                                      : scan_word(&line, "X_MPIIO")) ||
        !scan_column(&line, &rank) || rank != text->row.rank)
        return false;
    scan_blanks(&line);
    event->op = scan_word(&line, "read") ? PARSE_READ : PARSE_WRITE;
    if ((event->op == PARSE_WRITE && !scan_word(&line, "write")) || !scan_segment_number(&line) ||
        (text->has_offsets && !scan_column(&line, &offset)) || !scan_column(&line, &length) ||
        !scan_seconds(&line, &start_s) || !scan_seconds(&line, &end_s))
        return false;
    /* A last line with no ending may have lost decimals. */
    if (text->dump.lines.cut && line.at == line.end && line.at[-5] != '.')
        return false;
    set_segment(event, offset, length, start_s, end_s);
    event->thread = thread_of(line);
    text->counts[event->op]++;
    return tally_event(&text->tally, event);
}

/* A layer is short if its trace is, or if the log has counters for it and no trace. */
static struct parse_run run_of(const struct trace_dump *text)
{
    const struct job *job = &text->dump.job;
    struct parse_run run = job_run(job, &text->log_name, PARSE_EVENT_DUMP);
    unsigned counted = 0, traced = 0;
    for (size_t module = 0; module < MODULES; module++) {
        counted |= job->modules[module].bytes ? darshan_modules[module].totals : 0;
        traced |= job->modules[module].bytes ? darshan_modules[module].events : 0;
    }
    run.short_totals |= run.short_events | (counted & ~traced);
    return run;
}

static void read_segments_of_dump(struct trace_dump *text)
{
    struct dump *dump = &text->dump;
    struct span line;
    dump_rewind(dump);
    while (dump_next(dump, &line)) {
        if (text->stage == NAMED && !span_find(line, "DXT, rank:")) {
            dump_gather(dump, &text->name, line, true);
        } else if (*line.at == '#' ? !take_comment(text, line) : !take_segment(text, line)) {
            lines_reject(&dump->lines, line);
            if (*line.at == '#' || span_find(line, "X_") || dump->lines.cut)
                mark_lost(text);
        }
    }
    end_record(text);
}

static void read_dump(const struct source *source, struct reading *reading)
{
    struct trace_dump text = {.dump = {.source = source, .reading = reading}};
    struct dump *dump = &text.dump;
    bool going = dump_read_header(dump);
    text.log_name = read_log_name(source->path, dump->job.command);
    while (going) {
        tally_close(&text.tally);
        text.tally = tally_open(reading, TALLY_TRANSFERS);
        text.tally.run = run_of(&text);
        read_segments_of_dump(&text);
        if (!dump_find_missing(dump, TRACE_MODULES, COMMAND))
            break;
        if (!job_outgrew(&dump->job, &text.tally.run)) {
            dump_warn(dump, COMMAND);
            job_warn(&dump->job, PARSE_EVENT_DUMP, reading);
            tally_finish(&text.tally);
            break;
        }
        going = reading_send(reading, PARSE_RESTART, NULL);
    }
    tally_close(&text.tally);
    lines_close(&dump->lines);
    free(text.name.text);
    free(text.targets.items);
}

static int bid(const struct source *source, const struct parse_options *options)
{
    (void)options;
    bool is_trace;
    int offer = dump_bid(source, &is_trace);
    return is_trace ? offer : 0;
}

const struct reader darshan_dxt_text_reader = {
    .name = "darshan-dxt-text",
    .summary = "Darshan's traces, as printed by darshan-dxt-parser",
    .bid = bid,
    .read = read_dump,
};
