#include "libparse/darshan/dump.h"

#include "libparse/darshan/version2.h"

#include <stdio.h>

#define VERSION_LABEL "darshan log version:"
#define NEEDED_FACTS 0x1f

static bool is_version_line(struct span line, struct span *version)
{
    scan_blanks(&line);
    if (!scan_char(&line, '#'))
        return false;
    scan_blanks(&line);
    if (!scan_word(&line, VERSION_LABEL))
        return false;
    *version = span_trim(line);
    return true;
}

/* A line of counters or of a trace. Without the header, nothing says what job it is of. */
static bool is_data_line(struct span line)
{
    struct span module;
    int64_t rank;
    uint64_t id;
    scan_blanks(&line);
    if (scan_word(&line, "X_POSIX ") || scan_word(&line, "X_MPIIO "))
        return true;
    return scan_until(&line, '\t', &module) && module_named(module) != MODULES &&
           scan_integer(&line, &rank) && scan_char(&line, '\t') && scan_unsigned(&line, &id) &&
           scan_char(&line, '\t');
}

int dump_bid(const struct source *source, bool *is_trace)
{
    enum {
        LEADING_LINES = 200
    };
    struct span text = head_text(source), line, version;
    *is_trace = false;
    for (int i = 0; i < LEADING_LINES && head_next_line(&text, &line); i++) {
        if (is_data_line(line))
            return 60;
        if (!is_version_line(line, &version))
            continue;
        *is_trace =
            span_find(text, "# DXT, file_id:") || (!span_find(text, "# description of columns") &&
                                                   (span_find(text, "# DXT_POSIX module data") ||
                                                    span_find(text, "# DXT_MPIIO module data")));
        return 90;
    }
    return 0;
}

void dump_rewind(struct dump *dump)
{
    lines_close(&dump->lines);
    dump->lines = lines_open(dump->source, dump->reading);
    dump->started = false;
    dump->section = MODULE_NULL;
}

static bool take_version(struct dump *dump, struct span version)
{
    dump->started = true;
    if (span_size(version) != 4 && !(span_size(version) == 3 && *version.at == '1'))
        return reading_fail(dump->reading, PARSE_CORRUPT, "the dump's log version is unreadable");
    if (*version.at == '1')
        return refuse_version1(dump->reading, version);
    memcpy(dump->job.version, version.at, 4);
    return true;
}

bool dump_next(struct dump *dump, struct span *line)
{
    while (lines_next(&dump->lines, line)) {
        scan_blanks(line);
        if (line->at == line->end)
            continue;
        if (dump->padded)
            *line = span_trim(*line);
        if (dump->started)
            return true;
        struct span version;
        if (is_version_line(*line, &version)) {
            dump->padded |= version.end < line->end;
            take_version(dump, version);
        }
    }
    return false;
}

enum darshan_module module_named(struct span name)
{
    enum darshan_module module = 0;
    while (module < MODULES && !span_is(name, darshan_modules[module].name) &&
           !(darshan_modules[module].old_name && span_is(name, darshan_modules[module].old_name)))
        module++;
    return module;
}

/* "MOUNT TYPE", where the mount point may hold blanks. */
static void take_mount(struct job *job, struct span text)
{
    text = span_trim(text);
    struct span type = {text.end, text.end};
    while (type.at > text.at && type.at[-1] != '\t' && type.at[-1] != ' ')
        type.at--;
    job_add_mount(job, span_trim((struct span){text.at, type.at}), type, PARSE_NONE);
}

static void take_region_size(struct job *job, struct span label, struct span text)
{
    struct span name;
    uint64_t bytes, version;
    if (!scan_unsigned(&text, &bytes))
        return;
    if (span_is(label, "job data"))
        job->job_bytes = bytes;
    else if (span_is(label, "record table"))
        job->name_bytes = bytes;
    if (!scan_until(&label, ' ', &name) || !span_is(label, "module") ||
        module_named(name) == MODULES || !scan_until(&text, '=', &label) ||
        !scan_unsigned(&text, &version))
        return;
    /* A module with no data is listed only for its flag. */
    job->modules[module_named(name)] =
        (struct module_state){.bytes = bytes, .version = (uint32_t)version, .partial = !bytes};
}

static void take_header_line(struct dump *dump, struct span label, struct span text)
{
    struct job *job = &dump->job;
    const struct {
        const char *label;
        int64_t *value;
    } numbers[] = {{"uid", &job->uid},
                   {"jobid", &job->id},
                   {"start_time", &job->start},
                   {"end_time", &job->end},
                   {"nprocs", &job->nprocs}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (span_is(label, numbers[i].label) && scan_integer(&text, numbers[i].value))
            dump->facts |= 1U << i;
    struct span key;
    if (span_is(label, "exe"))
        job->command = job_keep(job, text);
    else if (span_is(label, "run time"))
        scan_real(&text, &job->run_s);
    else if (span_is(label, "compression method"))
        job->uncompressed = span_is(text, "NONE");
    else if (span_is(label, "metadata") && scan_until(&text, '=', &key))
        job_add_metadata(job, span_trim(key), span_trim(text));
    else if (span_is(label, "mount entry") && job->version[0] != '2')
        take_mount(job, text);
    else
        take_region_size(job, label, text);
}

void dump_comment(struct dump *dump, struct span line)
{
    struct span word, text = span_trim((struct span){line.at + 1, line.end});
    dump->empty |= span_is(text, "no module data available.") || span_is(text, "no files opened.");
    if (dump->lines.cut) {
        dump->cut |= !dump->settled && !dump->empty;
        return;
    }
    if (is_version_line(line, &word)) {
        reading_fail(dump->reading, PARSE_UNSUPPORTED,
                     "another dump begins at line %lld; save each dump in a file of its own",
                     (long long)dump->lines.number);
    } else if (scan_word(&text, "*WARNING*: The ") || scan_word(&text, "*ERROR*: The ")) {
        if (scan_until(&text, ' ', &word) && module_named(word) != MODULES)
            dump->job.modules[module_named(word)].partial = true;
    } else if (scan_until(&text, ':', &word)) {
        if (!dump->settled)
            take_header_line(dump, word, span_trim(text));
    } else if (scan_until(&text, ' ', &word) && span_is(text, "module data")) {
        dump->section = module_named(word);
        dump->sections |= 1U << dump->section;
    }
}

bool dump_read_header(struct dump *dump)
{
    struct job *job = &dump->job;
    struct span line;
    dump_rewind(dump);
    while (dump_next(dump, &line) && (*line.at == '#' || dump->facts != NEEDED_FACTS))
        if (*line.at == '#')
            dump_comment(dump, line);
    dump->settled = true;
    if (!dump->started)
        return reading_fail(dump->reading, PARSE_UNSUPPORTED,
                            "Darshan's text without the header that says what job it is of; keep "
                            "the lines that start with #");
    if (dump->facts != NEEDED_FACTS)
        return reading_fail(dump->reading, PARSE_TRUNCATED,
                            "the dump's header lacks the job's ids, times or process count");
    if (strcmp(job->version, "3.41") < 0)
        job->run_s = (double)job->end - (double)job->start + 1;
    return job_check(job, dump->reading);
}

bool dump_gather(struct dump *dump, struct gathered *gathered, struct span line, bool after_break)
{
    size_t start = after_break ? gathered->size + 1 : 0, size = start + span_size(line);
    if (size > 2 * PARSE_MAX_NAME)
        return reading_fail(dump->reading, PARSE_LIMIT, "line %lld: a name is longer than %zu KiB",
                            (long long)dump->lines.number, PARSE_MAX_NAME >> 10);
    if (!parse_reserve(&gathered->text, &gathered->capacity, size + 1, 1))
        return reading_out_of_memory(dump->reading);
    if (after_break)
        gathered->text[start - 1] = '\n';
    memcpy(gathered->text + start, line.at, span_size(line));
    gathered->text[size] = '\0';
    gathered->size = size;
    return true;
}

bool scan_printed_real(struct span *text, double *value)
{
    if (scan_real(text, value))
        return true;
    *value = NAN;
    scan_char(text, '-');
    return scan_word(text, "nan") || scan_word(text, "inf");
}

static bool is_missing(const struct dump *dump, enum darshan_module module)
{
    const struct module_facts *facts = &darshan_modules[module];
    const struct module_state *state = &dump->job.modules[module];
    /* Not every build of the tool prints the first two, and it may drop every record of others. */
    if (!state->bytes || module == MODULE_APMPI || module == MODULE_APXC)
        return false;
    if (!(facts->totals | facts->events) || (module == MODULE_POSIX && state->version == 1))
        return !(dump->sections >> module & 1);
    return !(dump->recorded >> module & 1);
}

bool dump_find_missing(struct dump *dump, unsigned expected, const char *command)
{
    bool missing = dump->job.version[0] == '2' && !dump->empty;
    for (enum darshan_module module = MODULE_POSIX; module < MODULES; module++)
        if (expected >> module & 1 && is_missing(dump, module))
            missing = dump->job.modules[module].lost = true;
    if (dump->recorded || !(missing || dump->cut))
        return dump->reading->status == PARSE_OK;
    return reading_fail(dump->reading, dump->cut ? PARSE_TRUNCATED : PARSE_UNSUPPORTED,
                        "the dump %s; import the log itself, or the output of: %s LOG",
                        dump->cut ? "ends before its first record" : "lists no records", command);
}

bool dump_warn(struct dump *dump, const char *command)
{
    char advice[128], lost[256] = "", *end = lost;
    snprintf(advice, sizeof advice, "import the log itself, or the output of: %s LOG", command);
    for (size_t module = 0; module < MODULES; module++)
        if (dump->job.modules[module].lost)
            end = stpcpy(stpcpy(end, end == lost ? "" : ", "), darshan_modules[module].name);
    if (end > lost && dump->cut)
        reading_warn(dump->reading, PARSE_DAMAGE, "cut-dump", advice,
                     "the dump is cut short or has lost lines, and lacks %s data",
                     dump->job.version[0] == '2' ? "some" : lost);
    else if (end > lost)
        reading_warn(dump->reading, PARSE_INCOMPLETE, "cut-dump", advice,
                     "the dump stops before the log's %s data", lost);
    return lines_warn_rejected(&dump->lines, dump->cut ? PARSE_DAMAGE : PARSE_DOUBT);
}
