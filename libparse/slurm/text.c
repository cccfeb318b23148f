/* The readers of Slurm's tables and reports. They share one walk, and differ in which form they
 * bid for: the one that gives a file's first record. */
#include "libparse/slurm/text.h"

#include <stdlib.h>

#define RECORD_BID 40
#define REFUSAL_BID 10
/* Job output can have NULs further down, after a crash. */
#define BINARY_HEAD_BYTES 128

struct forms {
    struct pairs pairs;
    struct report seff, sprofile;
    struct table table;
    size_t quote; /* bytes of an e-mail's "> " before the table's last line */
};

/* Manuals quote reports, whose jobs are nobody's. */
static bool is_manual(const struct source *source)
{
    const char *name = base_name(source->path), *suffix = strrchr(name, '.');
    return strncasecmp(name, "README", strlen("README")) == 0 ||
           (suffix && (strcasecmp(suffix, ".md") == 0 || strcasecmp(suffix, ".rst") == 0));
}

/* The line as a terminal shows it, without what a progress bar wrote over. */
static struct span as_shown(struct lines *lines, struct span line)
{
    const char *carriage = memrchr(line.at, '\r', span_size(line));
    if (carriage)
        line.at = carriage + 1;
    return lines_plain(lines, line);
}

/* The size of the marks with which an e-mail quotes a line: "> ", "> > " or ">>". */
static size_t quote_size(struct span line)
{
    struct span rest = line;
    while (scan_char(&rest, '>'))
        scan_char(&rest, ' ');
    return (size_t)(rest.at - line.at);
}

static void take_line(struct forms *forms, struct span line, struct text *text)
{
    /* The rows of a delimited table are data, to be kept as they are. */
    const struct table *table = &forms->table;
    bool in_table = table->open && !table->interrupted;
    bool is_data = in_table && table->layout.kind == LAYOUT_DELIMITED;
    if (!is_data)
        line = as_shown(&text->lines, line);
    /* A row's own padding or text may look like more of the quote than its header had. */
    size_t quote = quote_size(line);
    if (in_table && quote > forms->quote && (is_data || quote == forms->quote + 1))
        quote = forms->quote;
    if (span_size(line) > quote)
        forms->quote = quote;
    line.at += quote;
    if (pairs_take(&forms->pairs, line, text) || table_take(&forms->table, line, text))
        return;
    if (!sprofile_take(&forms->sprofile, line, text))
        seff_take(&forms->seff, line, text);
}

static void explain_no_records(const struct forms *forms, struct text *text)
{
    /* Names and commas alone are a list for --format or --fields. */
    bool list = delimiter_is(&forms->table.layout.delimiter, ',') && !text->lines.bad_count &&
                forms->table.layout.kind == LAYOUT_DELIMITED;
    if (*text->refusal)
        reading_fail(text->reading, PARSE_UNSUPPORTED, "%s", text->refusal);
    else if (!forms->table.has_header || list)
        reading_fail(text->reading, PARSE_UNKNOWN,
                     "not a format that iolog reads (iolog-import --help lists them)");
    else if (!text->lines.bad_count)
        reading_warn(text->reading, PARSE_DOUBT, "no-rows",
                     "Check the job id, and sacct's --starttime: it looks no further back than "
                     "midnight by default.",
                     "the table has a header but no rows");
}

static void read_text(const struct source *source, struct reading *reading)
{
    struct forms *forms = calloc(1, sizeof *forms);
    if (!forms) {
        reading_out_of_memory(reading);
        return;
    }
    struct text text = {.reading = reading,
                        .lines = lines_open(source, reading),
                        .clock = {.source = source, .reading = reading}};
    bool wanted = !is_manual(source);
    for (struct span line; wanted && lines_next(&text.lines, &line);)
        take_line(forms, line, &text);
    pairs_close(&forms->pairs, &text);
    sacct_table_close(&forms->table, &text);
    seff_close(&forms->seff, &text);
    sprofile_close(&forms->sprofile, &text);
    if (!text.found)
        explain_no_records(forms, &text);
    else if (*text.refusal)
        reading_warn(reading, PARSE_DAMAGE, "table-skipped", NULL, "%s", text.refusal);
    doubts_warn(&text.doubts, &text.lines);
    lines_close(&text.lines);
    free(forms);
}

static bool note_first_record(void *context, enum parse_kind kind, const void *record)
{
    if (kind == PARSE_WARNING)
        return true;
    *(enum parse_authority *)context =
        kind == PARSE_JOB ? ((const struct parse_job *)record)->authority : PARSE_FROM_SSTAT;
    return false;
}

/* Among enough binary data, some stretch always passes for a row with no header. */
static bool is_plain_text(const struct source *source)
{
    for (size_t i = 0; i < source->head_size; i++)
        if ((unsigned char)source->head[i] < '\a')
            return false;
    return true;
}

/* Walks the head up to its first record, if it has one of the markers. */
static int bid_for(enum parse_authority form, const char *const *markers,
                   const struct source *source, const struct parse_options *options)
{
    while (markers && *markers && !span_find(head_text(source), *markers))
        markers++;
    size_t opening = source->head_size < BINARY_HEAD_BYTES ? source->head_size : BINARY_HEAD_BYTES;
    if ((markers && !*markers) || memchr(source->head, '\0', opening))
        return 0;
    enum parse_authority first = PARSE_FROM_PROFILE;
    struct parse_sink sink = {note_first_record, &first};
    struct reading reading = {.options = options, .sink = &sink};
    struct source head = {
        .path = source->path, .size = (int64_t)source->head_size, .memory = source->head, .fd = -1};
    read_text(&head, &reading);
    if (first != PARSE_FROM_PROFILE)
        return first == form ? RECORD_BID : 0;
    return form == PARSE_FROM_SACCT && reading.status != PARSE_UNKNOWN && is_plain_text(source)
               ? REFUSAL_BID
               : 0;
}

static const char *const table_markers[] = {"JobID|",   "|JobID",   "JobID,", "JobID  ",
                                            "  JobID ", "JobIDRaw", NULL};
static const char *const scontrol_markers[] = {" RunTime=", "\nRunTime=", NULL};
static const char *const jobcomp_markers[] = {" ProcCnt=", NULL};
static const char *const seff_markers[] = {"CPU Utilized: ", "Job Wall-",
                                           "Efficiency not available", NULL};
static const char *const sprofile_markers[] = {"-- sprofile report (", NULL};

static int sacct_bid(const struct source *source, const struct parse_options *options)
{
    return bid_for(PARSE_FROM_SACCT, NULL, source, options);
}

static int sstat_bid(const struct source *source, const struct parse_options *options)
{
    if (!options->fields && !span_find_like(head_text(source), "JobID"))
        return 0;
    return bid_for(PARSE_FROM_SSTAT, NULL, source, options);
}

static int scontrol_bid(const struct source *source, const struct parse_options *options)
{
    return bid_for(PARSE_FROM_SCONTROL, scontrol_markers, source, options);
}

static int jobcomp_bid(const struct source *source, const struct parse_options *options)
{
    return bid_for(PARSE_FROM_JOBCOMP, jobcomp_markers, source, options);
}

static int seff_bid(const struct source *source, const struct parse_options *options)
{
    return bid_for(PARSE_FROM_SEFF, seff_markers, source, options);
}

static int sprofile_bid(const struct source *source, const struct parse_options *options)
{
    return bid_for(PARSE_FROM_SPROFILE, sprofile_markers, source, options);
}

const struct reader sacct_reader = {
    .name = "sacct",
    .summary = "Slurm accounting: sacct's table, in any layout",
    .bid = sacct_bid,
    .markers = table_markers,
    .read = read_text,
};

const struct reader sstat_reader = {
    .name = "sstat",
    .summary = "Slurm's running steps: sstat's table, single or polled",
    .bid = sstat_bid,
    .read = read_text,
};

const struct reader scontrol_reader = {
    .name = "scontrol",
    .summary = "Slurm jobs, as printed by scontrol show job",
    .bid = scontrol_bid,
    .markers = scontrol_markers,
    .read = read_text,
};

const struct reader jobcomp_reader = {
    .name = "jobcomp",
    .summary = "Slurm's log of ended jobs (jobcomp/filetxt)",
    .bid = jobcomp_bid,
    .markers = jobcomp_markers,
    .read = read_text,
};

const struct reader seff_reader = {
    .name = "seff",
    .summary = "The efficiency reports of seff and nn_seff",
    .bid = seff_bid,
    .markers = seff_markers,
    .read = read_text,
};

const struct reader sprofile_reader = {
    .name = "sprofile",
    .summary = "sprofile's report of each node's usage",
    .bid = sprofile_bid,
    .markers = sprofile_markers,
    .read = read_text,
};
