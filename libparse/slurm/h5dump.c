/* h5dump's text of a Slurm profile, with or without -y:
 *   GROUP "Steps" { GROUP STEP { GROUP "Nodes" { GROUP NODE {
 *     DATASET "Energy" {...}  GROUP "Tasks" { DATASET TASK { DATATYPE ... {...} DATA {...} } }
 * Line breaks vary, so it is read as tokens. Also refuses the binary file. */
#include "libparse/input/input.h"
#include "libparse/slurm/doubts.h"
#include "libparse/slurm/series.h"

#include <inttypes.h>
#include <stdio.h>

#define MAX_DEPTH 32
#define MAX_MEMBERS 64
#define DUMP_BID 90
#define MAGIC_BID 100
#define MAGIC "\x89HDF\r\n\x1a\n"

enum block {
    OTHER_BLOCK,
    FILE_BLOCK,
    GROUP,
    DATASET,
    MEMBERS, /* a dataset's type */
    ROWS,
    ROW,
};

struct dump {
    struct profile *profile;
    struct lines lines;
    struct doubts doubts;
    int depth;
    enum block open[MAX_DEPTH], next;
    size_t path_sizes[MAX_DEPTH];
    char path[4 * MAX_LABEL_BYTES]; /* of the open groups and dataset, and the one just named */
    bool wanted, has_rows;
    size_t member_count, column;
    enum series_field member[MAX_MEMBERS];
    struct series_row row;
};

static enum block innermost(const struct dump *dump)
{
    return dump->depth ? dump->open[dump->depth - 1] : OTHER_BLOCK;
}

/* Steps/STEP/Nodes/NODE/Tasks/TASK, or Steps/STEP/Nodes/NODE/SERIES. */
static bool place_dataset(struct dump *dump)
{
    const char *steps = strstr(dump->path, "Steps/");
    if (!steps)
        return false;
    struct span path = span_of(steps + strlen("Steps/")), step, node;
    struct series_row *row = &dump->row;
    uint64_t task;
    if (!scan_until(&path, '/', &step) || !scan_word(&path, "Nodes/") ||
        !scan_until(&path, '/', &node))
        return false;
    row->filesystem = span_is(path, "Filesystem") || span_is(path, "Lustre");
    row->task = scan_word(&path, "Tasks/") && scan_unsigned(&path, &task) && task <= UINT32_MAX
                    ? (int64_t)task
                    : PARSE_NONE;
    return label_set(row->step, step_name(step)) && label_set(row->host, node);
}

static void open_block(struct dump *dump)
{
    if (dump->depth == MAX_DEPTH) {
        reading_fail(dump->profile->reading, PARSE_CORRUPT,
                     "line %" PRId64 ": braces nest deeper than in any profile",
                     dump->lines.number);
        return;
    }
    enum block block = innermost(dump) == ROWS ? ROW : dump->next;
    if (block == DATASET) {
        dump->wanted = place_dataset(dump);
        dump->member_count = 0;
    }
    dump->column = dump->row.known = 0;
    dump->path_sizes[dump->depth] = strlen(dump->path);
    dump->open[dump->depth++] = block;
    dump->next = OTHER_BLOCK;
}

static void close_block(struct dump *dump, struct span line)
{
    if (innermost(dump) == ROW && dump->wanted) {
        dump->has_rows = true;
        if (dump->column == dump->member_count)
            profile_send(dump->profile, &dump->row);
        else
            lines_reject(&dump->lines, line);
    }
    dump->depth -= dump->depth > 0;
    dump->path[dump->depth ? dump->path_sizes[dump->depth - 1] : 0] = '\0';
}

static void take_string(struct dump *dump, struct span text)
{
    size_t size = strlen(dump->path);
    char name[MAX_LABEL_BYTES];
    if (innermost(dump) == MEMBERS && dump->member_count < MAX_MEMBERS)
        dump->member[dump->member_count++] = find_series_field(text);
    else if (dump->next == FILE_BLOCK)
        dump->row.job_id = label_set(name, text) ? job_id_in_name(name) : PARSE_NONE;
    else if ((dump->next == GROUP || dump->next == DATASET) && label_set(name, text))
        snprintf(dump->path + size, sizeof dump->path - size, "/%s", name);
}

static void take_value(struct dump *dump, struct span word)
{
    size_t column = dump->column++;
    if (column >= dump->member_count || dump->member[column] == SERIES_FIELDS)
        return;
    struct span rest = word;
    double value;
    if (scan_real(&rest, &value) && !span_size(rest))
        series_row_set(&dump->row, dump->member[column], value);
    else if (!span_find_like(word, "nan") && !span_find_like(word, "inf"))
        doubts_add(&dump->doubts, DOUBT_VALUE, dump->lines.number,
                   series_spellings[dump->member[column]].name, word);
}

static void take_word(struct dump *dump, struct span word)
{
    enum block block = innermost(dump);
    if (block == ROW)
        take_value(dump, word);
    else if (span_is(word, "HDF5"))
        dump->next = FILE_BLOCK;
    else if (span_is(word, "GROUP"))
        dump->next = GROUP;
    else if (span_is(word, "DATASET"))
        dump->next = DATASET;
    else if (span_is(word, "H5T_COMPOUND") && block == DATASET)
        dump->next = MEMBERS;
    else if (span_is(word, "DATA") && block == DATASET)
        dump->next = ROWS;
}

static bool ends_word(char c)
{
    return c == ' ' || c == ',' || c == '{' || c == '}' || c == '"' || c == '\t';
}

static void take_line(struct dump *dump, struct span line)
{
    /* Most of the file is indentation. */
    struct span rest = line;
    while (scan_word(&rest, "        "))
        continue;
    for (scan_blanks(&rest); span_size(rest); scan_blanks(&rest)) {
        struct span token = {rest.at, rest.at};
        if (scan_char(&rest, '{')) {
            open_block(dump);
        } else if (scan_char(&rest, '}')) {
            close_block(dump, line);
        } else if (scan_char(&rest, '"')) {
            if (scan_until(&rest, '"', &token))
                take_string(dump, token);
        } else if (!scan_char(&rest, ',')) {
            while (span_size(rest) && !ends_word(*rest.at))
                token.end = ++rest.at;
            take_word(dump, token);
        }
    }
}

static bool opens_dump(struct span line)
{
    scan_blanks(&line);
    return scan_word(&line, "HDF5 \"");
}

static void read_pass(struct profile *profile)
{
    struct dump dump = {.profile = profile, .lines = lines_open(profile->source, profile->reading)};
    for (struct span line; lines_next(&dump.lines, &line);)
        if (dump.depth || opens_dump(line))
            take_line(&dump, line);
    if (dump.depth)
        reading_warn(profile->reading, PARSE_DAMAGE, "truncated", "Run h5dump again.",
                     "the dump stops at line %" PRId64 ", so later samples are missing",
                     dump.lines.number);
    else if (!dump.has_rows)
        reading_warn(profile->reading, PARSE_DOUBT, "no-rows",
                     "Run h5dump without -H or -A, on a job that ran with --profile.",
                     "the dump holds no samples");
    doubts_warn(&dump.doubts, &dump.lines);
    lines_close(&dump.lines);
}

static bool is_binary(const struct source *source)
{
    return strncmp(source->head, MAGIC, strlen(MAGIC)) == 0;
}

static void h5dump_read(const struct source *source, struct reading *reading)
{
    if (is_binary(source))
        reading_fail(reading, PARSE_UNSUPPORTED,
                     "a Slurm profile in binary HDF5; import the text from \"" EXTRACT_COMMAND
                     "\" or from \"h5dump job_JOB.h5\" instead (\"sh5util -j JOB\" first merges "
                     "the nodes' files)");
    else
        profile_read(source, reading, PRECISION_H5DUMP, read_pass);
}

/* Programs keep their own data in HDF5 too, so a profile must show Slurm's names. */
static int h5dump_bid(const struct source *source, const struct parse_options *options)
{
    (void)options;
    struct span text = head_text(source), line;
    if (is_binary(source))
        return span_find(text, "Number of Steps") || span_find(text, "CPUs per Task") ||
                       span_find(text, "EpochTime") ||
                       (span_find(text, "Steps") && span_find(text, "Nodes"))
                   ? MAGIC_BID
                   : 0;
    for (int i = 0; i < MAX_TITLE_LINES && head_next_line(&text, &line); i++)
        if (opens_dump(line))
            return span_find(text, "\"EpochTime\"") || span_find(text, "\"Number of Steps\"")
                       ? DUMP_BID
                       : 0;
    return 0;
}

const struct reader h5dump_reader = {
    .name = "h5dump",
    .summary = "Slurm profiles, as printed by h5dump",
    .bid = h5dump_bid,
    .read = h5dump_read,
};
