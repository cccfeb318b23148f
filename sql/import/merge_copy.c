/* Copies the chosen inputs of another store. Where no id in a table changes, SQLite moves its rows
 * without taking them apart, which for raw counters is five times as fast. Shards number their
 * inputs and paths apart so that this holds for them. */
#include "sql/figures.h"
#include "sql/id_table.h"
#include "sql/import/merge.h"
#include "sql/schema.h"
#include "sql/texts.h"

#include <stdlib.h>
#include <string.h>

/* The ids here of the other store's paths, or of its places. */
struct renaming {
    struct id_table ids;
    bool listed_all; /* otherwise an id that is not listed stays */
    bool changes;
};

struct copying {
    struct store *store;
    const struct import_settings *settings;
    const struct merge_plan *plan;
    size_t tables;
    bool inputs_stay, paths_stay; /* all come over, under the ids that they have */
    struct renaming paths, places;
};

/* `end` is "min" or "max". */
static int64_t id_at_end(struct store *store, const char *end, const char *database,
                         const char *table)
{
    char sql[TABLE_NAME_BYTES + 32];
    sqlite3_snprintf(sizeof sql, sql, "SELECT %s(id) FROM %s.%s", end, database, table);
    return store_scalar(store, store_query(store, sql, ""));
}

static void rename_id(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    const struct renaming *renaming = sqlite3_user_data(context);
    if (sqlite3_value_type(*values) == SQLITE_NULL)
        return;
    int64_t id = sqlite3_value_int64(*values);
    uint32_t renamed = id_table_get(&renaming->ids, (uint32_t)id);
    if (renamed || !renaming->listed_all)
        sqlite3_result_int64(context, renamed ? renamed : id);
    else
        sqlite3_result_error(context, "a name is missing", -1);
}

/* `pairs` gives ids there and here. */
static void load_renaming(struct store *store, struct renaming *renaming, const char *pairs)
{
    sqlite3_stmt *row = store_query(store, pairs, "");
    while (store_step(store, row)) {
        int64_t there = store_integer(row, 0), here = store_integer(row, 1);
        renaming->changes |= there != here;
        if (here > UINT32_MAX)
            store_fail_full(store);
        else if (!id_table_set(&renaming->ids, (uint32_t)there, (uint32_t)here))
            store_out_of_memory(store);
    }
}

#define PATH_PAIRS                                                                                 \
    "SELECT o.id, p.id FROM other.path o CROSS JOIN main.path p ON p.text = o.text AND p.twin = 0"
#define NOT_COPIED " WHERE o.id NOT IN (SELECT id FROM main.path)"

/* A path that is here already stays as a twin, if raw counters may name it. */
static void keep_paths(struct copying *c)
{
    store_exec(c->store, "INSERT OR IGNORE INTO main.path SELECT id, text, twin FROM other.path");
    load_renaming(c->store, &c->paths, PATH_PAIRS NOT_COPIED);
    if (c->paths.changes && c->plan->detail && c->settings->keep_counters)
        store_exec(
            c->store,
            "INSERT OR ROLLBACK INTO main.path SELECT id, text, id FROM other.path o" NOT_COPIED);
}

static void renumber_paths(struct copying *c, const char *wanted)
{
    char pairs[256];
    store_exec(c->store, "INSERT OR IGNORE INTO main.path (text) SELECT text FROM other.path o%s",
               wanted);
    sqlite3_snprintf(sizeof pairs, pairs, PATH_PAIRS "%s", wanted);
    load_renaming(c->store, &c->paths, pairs);
    c->paths.listed_all = true;
}

static void renumber_places(struct copying *c, const char *wanted)
{
    char pairs[256];
    store_exec(c->store,
               "INSERT OR IGNORE INTO main.place"
               " SELECT NULL, dir, pattern, mount, fs_type FROM other.place o%s",
               wanted);
    sqlite3_snprintf(sizeof pairs, pairs,
                     "SELECT o.id, p.id FROM other.place o"
                     " CROSS JOIN main.place p USING (dir, pattern, mount, fs_type)%s",
                     wanted);
    load_renaming(c->store, &c->places, pairs);
    c->places.listed_all = true;
}

/* The names of inputs that are left out stay behind with them. */
static void copy_names(struct copying *c)
{
    const struct merge_plan *plan = c->plan;
    for (size_t i = 0; plan->partial && i < plan->count; i++)
        schema_note_used_names(c->store, "other", c->tables, plan->runs[i].first,
                               plan->runs[i].last);
    c->paths_stay = c->inputs_stay &&
                    id_at_end(c->store, "min", "other", "path") >
                        count_or_zero(id_at_end(c->store, "max", "main", "path")) &&
                    id_at_end(c->store, "max", "other", "path") <= INT64_C(1) << 31;
    if (c->paths_stay)
        keep_paths(c);
    else
        renumber_paths(c, plan->partial ? " WHERE o.id IN used_path" : "");
    renumber_places(c, plan->partial ? " WHERE o.id IN used_place" : "");
    if (plan->partial)
        schema_forget_used_names(c->store);
}

/* What becomes of a column, with %s for its name and ?3 for the shift; NULL if it stays. */
static const char *change_of(const struct copying *c, const char *table, const char *column,
                             bool is_fact)
{
    static const char *const owned[] = {"id",     "process",      "first_bin",
                                        "series", "first_sample", "last_sample"};
    bool shifts = !c->inputs_stay;
    if (strcmp(column, is_fact ? "log" : "id") == 0)
        return shifts ? "%s + ?3" : NULL;
    if (!is_fact) {
        bool is_detail = strcmp(column, strcmp(table, "log") == 0 ? "events" : "detail") == 0;
        return is_detail && !c->settings->keep_events ? "0 * %s" : NULL;
    }
    for (size_t i = 0; shifts && i < sizeof owned / sizeof owned[0]; i++)
        if (strcmp(column, owned[i]) == 0)
            return "%s + (?3 << 32)";
    if (strcmp(column, "path") == 0 || (strcmp(column, "name_") == 0 && !c->paths_stay))
        return c->paths.changes ? "renamed_path(%s)" : NULL;
    return strcmp(column, "place") == 0 && c->places.changes ? "renamed_place(%s)" : NULL;
}

/* To be freed with sqlite3_free(). */
static char *copy_statement(const struct copying *c, const char *table, bool is_fact)
{
    struct store *store = c->store;
    sqlite3_str *columns = sqlite3_str_new(store->db);
    char all[TABLE_NAME_BYTES + 32];
    sqlite3_snprintf(sizeof all, all, "SELECT * FROM main.%s", table);
    sqlite3_stmt *model = store_query(store, all, "");
    /* SQLite would copy an index as it is too, and the other store's check does not cover those. */
    bool as_it_is = is_fact && strcmp(table, "claim") != 0;
    for (int i = 0; i < sqlite3_column_count(model); i++) {
        const char *column = sqlite3_column_name(model, i);
        const char *change = change_of(c, table, column, is_fact);
        as_it_is &= !change;
        sqlite3_str_appendall(columns, i ? ", " : "");
        sqlite3_str_appendf(columns, change ? change : "%s", column);
    }
    char *list = sqlite3_str_finish(columns);
    const char *range = c->inputs_stay ? ""
                        : is_fact      ? " WHERE id BETWEEN ?1 << 32 AND (?2 << 32) + 0xffffffff"
                                       : " WHERE id BETWEEN ?1 AND ?2";
    char *sql = list ? sqlite3_mprintf("INSERT OR ROLLBACK INTO main.%s SELECT %s FROM other.%s%s",
                                       table, as_it_is ? "*" : list, table, range)
                     : NULL;
    sqlite3_free(list);
    if (!sql)
        store_out_of_memory(store);
    return sql;
}

static void copy_table(const struct copying *c, const char *table, bool is_fact)
{
    struct store *store = c->store;
    int64_t last = id_at_end(store, "max", "other", table);
    if (last == PARSE_NONE)
        return;
    int64_t first = id_at_end(store, "min", "other", table);
    const struct input_run *run = c->plan->runs, *end = run + c->plan->count;
    if (c->inputs_stay && ((is_fact ? STORE_OWNER(first) : first) < run->first ||
                           (is_fact ? STORE_OWNER(last) : last) > run->last))
        store_fail(store, "table %s has rows of no input", table);
    char *sql = copy_statement(c, table, is_fact);
    for (; sql && run < end; run++)
        store_run(store, store_query(store, sql, c->inputs_stay ? "" : "iii", run->first, run->last,
                                     run->shift));
    sqlite3_free(sql);
}

/* So that the next import need not open the files that a shard has read. */
static void copy_seen(const struct copying *c)
{
    const struct merge_plan *plan = c->plan;
    sqlite3_stmt *copy =
        store_query(c->store, sql_text("import/merge-seen"), "iir",
                    plan->partial || plan->count > 1 ? PARSE_NONE : plan->runs->shift,
                    (int64_t)c->settings->keep_events, c->settings->since);
    store_run(c->store, copy);
}

static void define_function(struct store *store, const char *name, struct renaming *renaming)
{
    if (sqlite3_create_function(store->db, name, 1, SQLITE_UTF8, renaming,
                                renaming ? rename_id : NULL, NULL, NULL) != SQLITE_OK &&
        renaming)
        store_fail_sqlite(store);
}

void merge_copy(struct writer *writer, const struct merge_plan *plan)
{
    const struct import_settings *settings = writer->settings;
    struct copying c = {
        .store = writer->store,
        .settings = settings,
        .plan = plan,
        .tables = settings->keep_counters ? writer->table_count : TABLE_FIRST_RAW,
        .inputs_stay = !plan->partial && plan->count == 1 && !plan->runs->shift,
    };
    define_function(c.store, "renamed_path", &c.paths);
    define_function(c.store, "renamed_place", &c.places);
    copy_names(&c);
    copy_table(&c, "input", false);
    copy_table(&c, "log", false);
    copy_seen(&c);
    for (size_t table = 0; table < c.tables; table++) {
        char name[TABLE_NAME_BYTES];
        if (settings->keep_events || (table != TABLE_EVENT && table != TABLE_CHUNK))
            copy_table(&c, fact_table_name(table, name), true);
    }
    define_function(c.store, "renamed_path", NULL);
    define_function(c.store, "renamed_place", NULL);
    id_table_free(&c.paths.ids);
    id_table_free(&c.places.ids);
}
