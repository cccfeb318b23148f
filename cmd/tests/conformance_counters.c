/* Every cell of the darshan_* views is given the key and the spelling that darshan-parser would
 * print. Each printed line must then find its cell, and each cell that is not NULL its line. */
#include "cmd/tests/conformance.h"

#include "libparse/tests/support.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEY_BYTES 160
#define KEY_COLUMNS 3 /* path, rank and record_id */
#define ASSEMBLED_LISTS "synthetic-lustre-heatmap"

/* A query gives the path, rank and id, then either counters or one counter's name and value. */
static const struct view {
    const char *module, *query;
    bool named_rows;
} views[] = {
    {"POSIX", "* FROM darshan_posix", false},
    {"MPI-IO", "* FROM darshan_mpiio", false},
    {"STDIO", "* FROM darshan_stdio", false},
    {"H5F", "* FROM darshan_h5f", false},
    {"H5D", "* FROM darshan_h5d", false},
    {"PNETCDF_FILE", "* FROM darshan_pnetcdf_file", false},
    {"PNETCDF_VAR", "* FROM darshan_pnetcdf_var", false},
    {"BG/Q", "* FROM darshan_bgq", false},
    {"DFS", "* FROM darshan_dfs", false},
    {"DAOS", "* FROM darshan_daos", false},
    {"APMPI", "* FROM darshan_apmpi_header", false},
    {"APMPI", "* FROM darshan_apmpi", false},
    {"APXC", "* FROM darshan_apxc_header", false},
    {"APXC", "* FROM darshan_apxc", false},
    {"MDHIM", "* FROM darshan_mdhim", false},
    {"MDHIM", "'MDHIM_SERVER_' || position, MDHIM_SERVER FROM darshan_mdhim_server", true},
    {"LUSTRE", "* FROM darshan_lustre", false},
    {"LUSTRE",
     "'LUSTRE_COMP' || component || '_OST_ID_' || position, LUSTRE_OST_ID FROM darshan_lustre_ost",
     true},
    {"HEATMAP", "HEATMAP_F_BIN_WIDTH_SECONDS FROM darshan_heatmap WHERE bin = 0", false},
    {"HEATMAP", "'HEATMAP_READ_BIN_' || bin, HEATMAP_READ_BIN FROM darshan_heatmap", true},
    {"HEATMAP", "'HEATMAP_WRITE_BIN_' || bin, HEATMAP_WRITE_BIN FROM darshan_heatmap", true},
};
static const struct view old_view = {"", "* FROM darshan_cp", false};

struct cell {
    int32_t path;
    bool null, met, dropped; /* the last: its record is one that the tool drops */
    char value[41];
};

struct comparison {
    struct conformance *check;
    struct parse_index cells, paths;
    bool old, big_endian, second_opinion;
    long posix_version, nprocs;
    size_t confirmed;
};

static bool starts(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *text_at(sqlite3_stmt *query, int column)
{
    const char *text = (const char *)sqlite3_column_text(query, column);
    return text ? text : "";
}

/* A key can repeat, in a merged log. Its later uses get a mark each. */
static void add_cell(struct comparison *comparison, char *key, size_t size, struct cell cell)
{
    size_t count = comparison->cells.count;
    int32_t number;
    while ((number = parse_index_add(&comparison->cells, key, size)) != (int32_t)count) {
        if (number < 0 || size == KEY_BYTES)
            cr_assert_fail("cannot keep %s", key);
        key[size++] = '+';
    }
    *(struct cell *)parse_index_value(&comparison->cells, number) = cell;
}

static void load_row(struct comparison *comparison, const struct view *view, sqlite3_stmt *query)
{
    char key[KEY_BYTES];
    char *end = key + sprintf(key, "%s%s%s\t%s\t", view->module, *view->module ? "\t" : "",
                              text_at(query, 1), text_at(query, 2));
    size_t room = sizeof key - (size_t)(end - key);
    const char *path = text_at(query, 0);
    struct cell cell = {.path = parse_index_add(&comparison->paths, path, strlen(path))};
    int count = sqlite3_column_count(query), component = 0;
    for (int i = KEY_COLUMNS; i < count; i++) {
        if (strcmp(sqlite3_column_name(query, i), "component") == 0)
            component = sqlite3_column_int(query, i);
        if (strcmp(sqlite3_column_name(query, i), "POSIX_FOPENS") == 0)
            cell.dropped = sqlite3_column_int64(query, i) > 0;
    }
    for (int i = KEY_COLUMNS + view->named_rows; i < count; i++) {
        const char *name = view->named_rows ? text_at(query, i - 1) : sqlite3_column_name(query, i);
        /* Counters are in upper case; a later component repeats its record's counts. */
        if (*name > 'Z' || (component > 1 && starts(name, "LUSTRE_NUM")))
            continue;
        int size = component && starts(name, "LUSTRE_COMP_")
                       ? snprintf(end, room, "LUSTRE_COMP%d%s", component, strchr(name + 7, '_'))
                       : snprintf(end, room, "%s", name);
        cell.null = sqlite3_column_type(query, i) == SQLITE_NULL;
        if (sqlite3_column_type(query, i) == SQLITE_FLOAT)
            snprintf(cell.value, sizeof cell.value, "%f", sqlite3_column_double(query, i));
        else
            snprintf(cell.value, sizeof cell.value, "%s", text_at(query, i));
        add_cell(comparison, key, (size_t)(end - key + size), cell);
    }
}

static void load_view(struct comparison *comparison, const struct view *view)
{
    sqlite3_stmt *query = conformance_query(
        comparison->check, text_of("SELECT path, rank, record_id, %s", view->query));
    while (sqlite3_step(query) == SQLITE_ROW)
        load_row(comparison, view, query);
    cr_assert_eq(sqlite3_finalize(query), SQLITE_OK);
}

static struct cell *find_cell(struct comparison *comparison, const char *line, size_t size)
{
    char key[KEY_BYTES];
    if (size >= sizeof key)
        return NULL;
    for (memcpy(key, line, size); size < sizeof key; key[size++] = '+') {
        int32_t number = parse_index_find(&comparison->cells, key, size);
        if (number < 0)
            break;
        struct cell *cell = parse_index_value(&comparison->cells, number);
        if (!cell->met || comparison->second_opinion)
            return cell;
    }
    return NULL;
}

static bool allow(struct comparison *comparison, enum tool_fault fault, bool applies)
{
    comparison->check->faults[fault] += applies;
    return applies;
}

static bool is_resized_heatmap(struct comparison *comparison, const char *key)
{
    return allow(comparison, Q6_RESIZED_HEATMAP,
                 strstr(comparison->check->log, ASSEMBLED_LISTS) && starts(key, "HEATMAP\t") &&
                     !starts(key, "HEATMAP\t0\t"));
}

static bool is_tool_fault(struct comparison *comparison, const char *key, const char *counter,
                          const char *printed)
{
    long version = starts(key, "POSIX\t") ? comparison->posix_version : 4;
    bool spread =
        starts(counter, "POSIX_F_VARIANCE_") || (version < 3 && strstr(counter, "EST_RANK_TIME"));
    bool swapped = strcmp(counter, "POSIX_F_META_TIME") == 0 || starts(counter, "POSIX_F_MAX_");
    return allow(comparison, Q1_ZEROED_SPREAD,
                 version < 4 && spread && strcmp(printed, "0.000000") == 0) ||
           allow(comparison, Q16_UNSWAPPED_TIMES,
                 version < 4 && swapped && comparison->big_endian) ||
           allow(comparison, Q7_SHIFTED_TARGETS,
                 strstr(comparison->check->log, ASSEMBLED_LISTS) && starts(key, "LUSTRE\t0\t8\t") &&
                     strstr(counter, "_OST_ID_")) ||
           is_resized_heatmap(comparison, key);
}

static bool agrees(const struct comparison *comparison, const struct cell *cell, const char *line,
                   const char *printed)
{
    if (!cell->null)
        return strcmp(cell->value, printed) == 0 ||
               (strcmp(cell->value, "0.000000") == 0 && strcmp(printed, "-0.000000") == 0);
    /* Not measured: -1, which some releases sum over the ranks of a shared record. */
    double number = strtod(printed, NULL);
    return strcmp(printed, "N/A") == 0 || number == -1 ||
           (number == (double)-comparison->nprocs && strstr(line, "-1\t"));
}

static void check_path(const struct comparison *comparison, const struct cell *cell,
                       const char *line, const char *rest)
{
    const char *path = parse_index_key(&comparison->paths, cell->path);
    /* DAOS objects and their files share a name, and a 2.x name may be followed by its id. */
    size_t size = strcspn(rest, "\t");
    if (!*path || starts(line, "DFS") || starts(line, "DAOS"))
        return;
    if (strncmp(path, rest, size) != 0 || (path[size] && !comparison->old))
        cr_assert_fail("%s: %s: stored under %s", comparison->check->log, line, path);
}

static void take_line(void *context, char *line)
{
    struct comparison *comparison = context;
    if (starts(line, "# nprocs: "))
        comparison->nprocs = strtol(strchr(line, ':') + 1, NULL, 10);
    if (starts(line, "# POSIX module: "))
        comparison->posix_version = strtol(strchr(line, '=') + 1, NULL, 10);
    char *counter = line, *printed, *rest;
    for (int i = comparison->old; counter && i < 3; i++)
        counter = (counter = strchr(counter, '\t')) ? counter + 1 : NULL;
    if (*line == '#' || !counter || !(printed = strchr(counter, '\t')) ||
        !(rest = strchr(printed + 1, '\t')))
        return;
    struct cell *cell = find_cell(comparison, line, (size_t)(printed - line));
    *printed++ = *rest++ = '\0';
    const char *log = comparison->check->log;
    if (!cell) {
        if (!comparison->second_opinion && !is_resized_heatmap(comparison, line))
            cr_assert_fail("%s: %s is not stored", log, line);
        return;
    }
    check_path(comparison, cell, line, rest);
    if (!agrees(comparison, cell, line, printed) &&
        (comparison->second_opinion || !is_tool_fault(comparison, line, counter, printed)))
        cr_assert_fail("%s: %s is %s, not %s", log, line, cell->null ? "NULL" : cell->value,
                       printed);
    cell->met = true;
    comparison->confirmed++;
}

/* Those of old versions that the newest layout, which the tool prints, has no place for. */
static bool is_obsolete(const char *key)
{
    const char *counter = strrchr(key, '\t') + 1;
    return strstr(" POSIX_FOPENS POSIX_FREADS POSIX_FWRITES POSIX_FSEEKS LUSTRE_OSTS LUSTRE_MDTS "
                  "LUSTRE_STRIPE_OFFSET ",
                  text_of(" %.*s ", (int)strcspn(counter, "+"), counter));
}

static void check_all_are_printed(struct comparison *comparison)
{
    for (int32_t number = 0; number < (int32_t)comparison->cells.count; number++) {
        const struct cell *cell = parse_index_value(&comparison->cells, number);
        const char *key = parse_index_key(&comparison->cells, number);
        if (!cell->met && !cell->null && !is_obsolete(key) &&
            !allow(comparison, Q2_DROPPED_FOPENS, cell->dropped) &&
            !allow(comparison, Q15_SKIPPED_APXC, starts(key, "APXC")) &&
            !is_resized_heatmap(comparison, key))
            cr_assert_fail("%s: %s is stored, but not printed", comparison->check->log, key);
    }
}

void compare_counters(struct conformance *check, const char *expected, const char *second_opinion)
{
    const char *head = read_whole(check->log, NULL);
    struct comparison comparison = {.check = check,
                                    .cells.value_size = sizeof(struct cell),
                                    .old = *head != '3',
                                    .big_endian = !head[8]};
    cr_assert_not_null(expected, "%s", check->log);
    if (comparison.old)
        load_view(&comparison, &old_view);
    for (size_t i = 0; !comparison.old && i < sizeof views / sizeof *views; i++)
        load_view(&comparison, &views[i]);
    for_each_line(expected, take_line, &comparison);
    check_all_are_printed(&comparison);
    check->counters += comparison.confirmed;
    if (second_opinion) {
        comparison.second_opinion = true;
        comparison.confirmed = 0;
        for_each_line(second_opinion, take_line, &comparison);
        cr_assert_gt(comparison.confirmed, 100, "%s", second_opinion);
    }
    parse_index_clear(&comparison.cells);
    parse_index_clear(&comparison.paths);
}
