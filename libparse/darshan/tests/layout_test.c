/* The counter lists and layouts, against the reference table of every stored field. */
#include "libparse/darshan/layout.h"
#include "libparse/tests/support.h"

#include <criterion/criterion.h>
#include <stdlib.h>

struct field {
    char *module, *type, *name, *current;
    uint32_t version;
    size_t offset;
};

static bool next_field(char **text, struct field *field)
{
    char *line = strsep(text, "\n"), *columns[7];
    if (!line || !*line)
        return false;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        columns[i] = strsep(&line, "\t");
    *field = (struct field){columns[0],
                            columns[3],
                            columns[4],
                            columns[6],
                            (uint32_t)strtoul(columns[1], NULL, 10),
                            strtoul(columns[5], NULL, 10)};
    return true;
}

/* NULL for the parts that have no layout: segments and heatmaps. */
static const struct layout *layout_of(const struct field *field)
{
    char *part = field->module, *module = strsep(&part, ".");
    enum row_kind kind = strcmp(module, "CP") == 0 ? ROW_CP : ROW_KINDS;
    for (size_t i = 0; i < MODULES; i++)
        if (strcmp(darshan_modules[i].name, module) == 0)
            kind = darshan_modules[i].row;
    if (kind == ROW_KINDS || (part && strcmp(part, "segment") == 0))
        return NULL;
    bool header = part && strcmp(part, "header") == 0;
    const struct layout *layout = layout_find(kind + header, field->version, part && !header);
    if (!layout)
        cr_assert_fail("no layout for %s %u", module, field->version);
    return layout;
}

static size_t bytes_of(const char *type)
{
    size_t number = strtoul(type + strcspn(type, "0123456789"), NULL, 10);
    if (strcmp(type, "uuid") == 0)
        return 16;
    return strlen(type) == 3 ? number / 8 : number;
}

static void check_field(const struct layout *layout, const struct field *field, size_t offset)
{
    const struct stretch *stretch = layout->stretches;
    for (; stretch->bytes && offset >= stretch->bytes; stretch++)
        offset -= stretch->bytes;
    if (!stretch->bytes)
        cr_assert_fail("%s %u lies past its layout", field->name, field->version);
    if (stretch->encoding == STORED_UNUSED) {
        if (!strstr("unused magic shared_record name_suffix", field->name))
            cr_assert_fail("%s %u is not read", field->name, field->version);
        return;
    }
    const struct parse_counter *counter =
        &parse_module(layout->kind)->counters[stretch->cell + offset / WORD_BYTES];
    bool own_name = layout->kind == ROW_CP || strcmp(field->current, "-") == 0;
    if (offset % WORD_BYTES || strcmp(counter->name, own_name ? field->name : field->current) ||
        (counter->type == PARSE_REAL) != (strcmp(field->type, "f64") == 0))
        cr_assert_fail("%s %u is read as %s", field->name, field->version, counter->name);
}

Test(darshan_layouts, match_the_reference)
{
    char *text = read_whole(corpus("../formats/darshan-counters.tsv"), NULL);
    strsep(&text, "\n");
    const struct layout *previous = NULL;
    size_t checked = 0, end = 0;
    for (struct field field; next_field(&text, &field);) {
        const struct layout *layout = layout_of(&field);
        if (!layout)
            continue;
        if (previous && layout != previous)
            cr_assert_eq(layout_bytes(previous), end, "the layout before %s", field.name);
        size_t offset = field.offset - (layout->component ? 0 : RECORD_KEY_BYTES);
        check_field(layout, &field, offset);
        previous = layout;
        end = offset + bytes_of(field.type);
        checked++;
    }
    cr_assert(previous && layout_bytes(previous) == end);
    cr_assert_gt(checked, 2400);
}

Test(darshan_layouts, cover_every_version_of_every_module)
{
    for (size_t i = 0; i < MODULES; i++)
        for (uint32_t version = 1; version <= darshan_modules[i].newest; version++)
            cr_assert(i == MODULE_HEATMAP || layout_find(darshan_modules[i].row, version, false));
    for (size_t kind = 0; kind < parse_module_count(); kind++)
        cr_assert_leq(parse_module(kind)->counter_count, MOST_CELLS);
}

/* The cell of that name in the first row that has one; NULL if no row has. */
static const union parse_cell *find_cell(const struct parsed *log, const char *name)
{
    for (size_t row = 0; row < log->counters_count; row++) {
        const struct parse_module *kind = parse_module(log->counters[row].module);
        for (size_t i = 0; i < kind->counter_count; i++)
            if (strcmp(kind->counters[i].name, name) == 0)
                return &log->counters[row].values[i];
    }
    return NULL;
}

/* A log of format 2.04 whose one record holds a different number in every field. */
static struct parsed *numbered_old_log(void)
{
    static int64_t words[(4096 + 1328) / WORD_BYTES] = {0, 6567223, 1, 100, 5000, 2, 7};
    memcpy(words, "2.04", sizeof "2.04");
    int64_t *record = &words[4096 / WORD_BYTES];
    record[0] = 9;
    for (size_t i = 0; i <= CP_F_VARIANCE_RANK_BYTES; i++) {
        union parse_cell cell = {.integer = (int64_t)i + 1};
        if (i >= CP_F_OPEN_TIMESTAMP)
            cell.real = (double)i;
        record[4 + i] = cell.integer;
    }
    return parse_one(write_scratch("old", words, sizeof words), NULL);
}

Test(darshan_layouts, give_the_counters_of_2x_their_current_names)
{
    char *text = read_whole(corpus("../formats/darshan-counters.tsv"), NULL);
    const struct parsed *log = numbered_old_log();
    size_t checked = 0;
    for (struct field field; next_field(&text, &field);) {
        if (strcmp(field.module, "CP") != 0 || strcmp(field.current, "-") == 0)
            continue;
        int64_t expected = find_cell(log, field.name)->integer;
        if (strstr(field.name, "_NC_OPENS"))
            expected = CP_INDEP_NC_OPENS + 1 + CP_COLL_NC_OPENS + 1;
        const char *current = strcmp(field.name, "CP_MODE") == 0 ? "MPIIO_MODE" : field.current;
        cr_assert_eq(find_cell(log, current)->integer, expected, "%s", field.name);
        checked++;
    }
    cr_assert_gt(checked, 120);
}
