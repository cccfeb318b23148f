/* What darshan-parser prints, in any release from 2.0: a header, then a line for each counter.
 *
 *     MODULE  RANK  ID  COUNTER  VALUE  NAME       MOUNT  TYPE     3.x
 *             RANK  ID  COUNTER  VALUE  ...SUFFIX  MOUNT  TYPE     2.x
 *
 * Fields are separated by tabs and not escaped, so a name may hold tabs and line breaks. Times have
 * six decimals. Derived figures are passed over. The lines of a record repeat all but the counter
 * and its value, in a known order, so most take two comparisons and one number to read. */
#include "libparse/darshan/dump.h"
#include "libparse/darshan/dump_record.h"

#include <stdlib.h>

#define COMMAND "darshan-parser --show-incomplete"
#define OLD_COMMAND "darshan-parser"
#define SURVEYED_MODULES (1U << MODULE_LUSTRE | 1U << MODULE_DFS | 1U << MODULE_DAOS)
#define MOST_NAME_LINES 64

struct counter_dump {
    struct dump dump;
    struct log log;
    struct old_clock clock;
    bool surveying; /* a first look for what must be known before names or times are sent */
    bool derived;

    /* The record under way, if key_size is not 0. */
    char key[96], first_counter[64];
    size_t key_size, first_cell;
    size_t name_breaks;
    struct gathered place; /* the last three fields */
    struct span name, mount, type;
    struct dump_record record;
    size_t line_counts[ROW_KINDS]; /* of the first record of each kind */
};

static bool is_old(const struct counter_dump *text)
{
    return text->dump.job.version[0] == '2';
}

static void mark_lost(struct counter_dump *text, enum darshan_module module)
{
    text->dump.cut = true;
    for (enum darshan_module each = MODULE_POSIX; each < MODULES; each++)
        text->dump.job.modules[each].lost |= each == module || is_old(text);
}

static void send_old(struct counter_dump *text)
{
    struct span suffix = text->name;
    scan_word(&suffix, "...");
    text->place.text[text->mount.end - text->place.text] = '\0';
    struct parse_name place = {0};
    if (span_size(text->mount) && !span_is(text->mount, "UNKNOWN"))
        place = (struct parse_name){NULL, text->mount.at, text->type.at};
    send_old_row(&text->log, &text->clock, &text->record.row, suffix, &place);
    text->record.broken = !text->record.reached_end;
}

static void end_record(struct counter_dump *text)
{
    struct dump_record *record = &text->record;
    if (!text->key_size)
        return;
    text->key_size = 0;
    if (text->surveying) {
        if (is_old(text))
            old_clock_note(&text->clock, &record->row);
        return;
    }
    if (is_old(text))
        send_old(text);
    else
        record_send(record);
    if (record->columns && record->row.kind != ROW_LUSTRE) {
        size_t *usual = &text->line_counts[record->row.kind];
        *usual = *usual ? *usual : record->line_count;
        record->broken |= record->line_count != *usual;
    }
    if (record->broken)
        mark_lost(text, record->module);
}

/* Takes a field and what ends it: a tab, or the spaces that a terminal or an editor made of one. */
static struct span scan_field(struct span *line)
{
    struct span field = {line->at, line->at};
    while (field.end < line->end && *field.end != '\t' && *field.end != ' ')
        field.end++;
    line->at = field.end;
    if (!scan_char(line, '\t'))
        scan_blanks(line);
    return field;
}

static bool scan_last_field(struct span *text, char separator, struct span *field)
{
    const char *found = memrchr(text->at, separator, span_size(*text));
    if (!found)
        return false;
    *field = (struct span){found + 1, text->end};
    text->end = found;
    if (separator == ' ')
        *text = span_trim(*text);
    return true;
}

/* Splits the rest of the line, and of those that its name runs on to. */
static bool take_place(struct counter_dump *text, struct span rest, bool tabs)
{
    struct dump *dump = &text->dump;
    for (text->name_breaks = 0; text->name_breaks < MOST_NAME_LINES; text->name_breaks++) {
        if (dump->lines.cut || !dump_gather(dump, &text->place, rest, text->name_breaks > 0))
            return false;
        text->name = (struct span){text->place.text, text->place.text + text->place.size};
        while (text->name.end > text->name.at && text->name.end[-1] == ' ')
            text->place.text[--text->name.end - text->name.at] = '\0';
        if (!scan_last_field(&text->name, tabs ? '\t' : ' ', &text->type) && !tabs)
            return false;
        if (scan_last_field(&text->name, tabs ? '\t' : ' ', &text->mount))
            return true;
        if (!tabs) {
            text->mount = text->name;
            text->name.end = text->name.at;
            return true;
        }
        if (!lines_next(&dump->lines, &rest))
            return false;
    }
    return false;
}

static bool scan_key(struct counter_dump *text, struct span *line)
{
    struct dump_record *record = &text->record;
    record->module = MODULES;
    record->old_module_name = false;
    if (!is_old(text)) {
        struct span name = scan_field(line);
        record->module = module_named(name);
        if (record->module == MODULES || record->module == MODULE_NULL ||
            TRACE_MODULES >> record->module & 1)
            return false;
        record->old_module_name = !span_is(name, darshan_modules[record->module].name);
    }
    struct span rank = scan_field(line), id = scan_field(line);
    return scan_integer(&rank, &record->row.rank) && scan_unsigned(&id, &record->row.id) &&
           !span_size(rank) && !span_size(id) && log_has_rank(&text->log, record->row.rank);
}

static void take_name(struct counter_dump *text)
{
    struct dump_record *record = &text->record;
    struct names *names = &text->log.names;
    if (!span_is(text->name, "(null)"))
        names_add(names, record->row.id, text->name);
    if (record->module == MODULE_LUSTRE)
        names_note_lustre(names, names_text_of(names, record->row.id));
    if (record->module == MODULE_DFS || record->module == MODULE_DAOS)
        record_take_object(record, text->name, text->mount);
}

static bool start_record(struct counter_dump *text, struct span line)
{
    struct dump_record *record = &text->record;
    struct span rest = line;
    if (!scan_key(text, &rest))
        return false;
    size_t key_size = (size_t)(rest.at - line.at);
    struct span counter = scan_field(&rest);
    if (key_size >= sizeof text->key || span_size(counter) >= sizeof text->first_counter)
        return false;
    record_start(record, counter);
    if (!record_take(record, counter, &rest))
        return false;
    memcpy(text->key, line.at, key_size);
    text->first_cell = record->next_cell - 1;
    *(char *)mempcpy(text->first_counter, counter.at, span_size(counter)) = '\0';
    text->name_breaks = 0;
    if (is_old(text) || !darshan_modules[record->module].nameless) {
        bool tabs = scan_char(&rest, '\t');
        if (!take_place(text, tabs ? rest : span_trim(rest), tabs))
            return false;
        if (!is_old(text))
            take_name(text);
    }
    text->key_size = key_size;
    text->dump.recorded |= 1U << record->module;
    return true;
}

/* False if the line is not of the record under way. */
static bool continue_record(struct counter_dump *text, struct span line)
{
    struct dump_record *record = &text->record;
    struct lines *lines = &text->dump.lines;
    if (!text->key_size || span_size(line) <= text->key_size ||
        memcmp(line.at, text->key, text->key_size) != 0)
        return false;
    struct span rest = {line.at + text->key_size, line.end};
    bool taken;
    if (record->columns && record->next_cell < record->columns->counter_count &&
        record->next_cell != text->first_cell &&
        scan_word(&rest, record->columns->counters[record->next_cell].name) &&
        scan_char(&rest, '\t') && !lines->cut) {
        taken = record_take_next(record, &rest);
    } else {
        rest.at = line.at + text->key_size;
        struct span counter = scan_field(&rest), after = rest;
        if (span_is(counter, text->first_counter))
            return false;
        scan_field(&after);
        /* A last line with no ending counts only if nothing else is missing from it. */
        bool nameless = !is_old(text) && darshan_modules[record->module].nameless;
        bool whole = nameless ? after.at[-1] == '\t' : span_size(after) >= text->place.size;
        taken = (whole || !lines->cut) && record_take(record, counter, &rest);
    }
    if (!taken)
        lines_reject(lines, line);
    if (!taken && lines->cut)
        mark_lost(text, record->module);
    for (size_t i = 0; i < text->name_breaks; i++)
        lines_next(lines, &line);
    return true;
}

/* Totals, and the rows of the tables of files, which start with an id. */
static bool is_derived(const struct counter_dump *text, struct span line)
{
    return scan_word(&line, "total_") ||
           (is_digit(*line.at) &&
            !(is_old(text) && (text->dump.lines.cut || span_find(line, "CP_"))));
}

static void take_line(struct counter_dump *text, struct span line)
{
    struct dump *dump = &text->dump;
    if (continue_record(text, line))
        return;
    if (is_derived(text, line)) {
        text->derived = true;
        return;
    }
    end_record(text);
    int64_t number = dump->lines.number;
    char start[sizeof dump->lines.first_bad];
    size_t size = span_size(line) < sizeof start ? span_size(line) : sizeof start;
    memcpy(start, line.at, size);
    if (start_record(text, line))
        return;
    line = (struct span){start, start + size};
    enum darshan_module module = module_named(scan_field(&(struct span){line.at, line.end}));
    lines_reject(&dump->lines, line);
    if (dump->lines.bad_count == 1)
        dump->lines.first_bad_number = number;
    bool fragment = dump->lines.cut && (is_old(text) || (*start >= 'A' && *start <= 'Z'));
    if (!text->surveying && (module != MODULES || fragment))
        mark_lost(text, module != MODULES ? module : dump->section);
}

static bool needs_survey(const struct counter_dump *text)
{
    const struct job *job = &text->dump.job;
    if (is_old(text))
        return old_clock_floats(job);
    return job->modules[MODULE_LUSTRE].bytes || job->modules[MODULE_DAOS].bytes;
}

/* Only the first line of a record matters here, except in 2.x. */
static void survey(struct counter_dump *text)
{
    struct dump *dump = &text->dump;
    struct span line;
    text->surveying = true;
    dump_rewind(dump);
    while (dump_next(dump, &line)) {
        if (*line.at == '#')
            dump_comment(dump, line);
        else if (is_old(text) || (SURVEYED_MODULES >> dump->section & 1 &&
                                  (!text->key_size || strncmp(line.at, text->key, text->key_size))))
            take_line(text, line);
    }
    end_record(text);
    text->surveying = false;
}

static void read_records_of_dump(struct counter_dump *text)
{
    struct dump *dump = &text->dump;
    struct span line;
    if (needs_survey(text))
        survey(text);
    if (!log_begin(&text->log))
        return;
    dump_rewind(dump);
    while (dump_next(dump, &line)) {
        if (*line.at == '#')
            dump_comment(dump, line);
        else
            take_line(text, line);
    }
    end_record(text);
}

static bool check_whole(struct counter_dump *text)
{
    struct dump *dump = &text->dump;
    if (text->derived && !dump->recorded)
        return reading_fail(dump->reading, PARSE_UNSUPPORTED,
                            "the dump has only totals; import the log itself, or the output of: "
                            "%s --base LOG",
                            is_old(text) ? OLD_COMMAND : COMMAND);
    return dump_find_missing(dump, ~TRACE_MODULES, is_old(text) ? OLD_COMMAND : COMMAND);
}

static void finish(struct counter_dump *text)
{
    struct dump *dump = &text->dump;
    dump_warn(dump, is_old(text) ? OLD_COMMAND : COMMAND);
    if (is_old(text))
        warn_of_old_log(&text->log, &text->clock);
    if (dump->job.modules[MODULE_POSIX].version == 1 && dump->job.modules[MODULE_POSIX].bytes)
        reading_warn(dump->reading, PARSE_DOUBT, "dropped-records", "import the log itself",
                     "darshan-parser 3.1 and later leave out the files that a log of Darshan 3.0 "
                     "shows as opened with fopen");
    log_finish(&text->log, !dump->cut);
}

static void read_dump(const struct source *source, struct reading *reading)
{
    struct counter_dump text = {.dump = {.source = source, .reading = reading}};
    struct log *log = text.record.log = &text.log;
    *log = log_open(&text.dump.job, source, PARSE_COUNTER_DUMP, reading);
    bool going = dump_read_header(&text.dump);
    while (going) {
        read_records_of_dump(&text);
        if (!check_whole(&text))
            break;
        if (!job_outgrew(&text.dump.job, &log->run)) {
            finish(&text);
            break;
        }
        going = log_restart(log);
    }
    log_close(log);
    lines_close(&text.dump.lines);
    free(text.place.text);
}

static int bid(const struct source *source, const struct parse_options *options)
{
    (void)options;
    bool is_trace;
    int offer = dump_bid(source, &is_trace);
    return is_trace ? 0 : offer;
}

const struct reader darshan_text_reader = {
    .name = "darshan-text",
    .summary = "Darshan's counters, as printed by darshan-parser",
    .bid = bid,
    .read = read_dump,
};
