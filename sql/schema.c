/* A new store: the files of schema/, and what libparse describes as data. */
#include "sql/schema.h"

#include "sql/texts.h"

#include <stdio.h>
#include <string.h>

static const char *const fact_tables[TABLE_FIRST_RAW] = {
    "warning",       "process", "own_process", "file_io",  "log_layer", "io_group",
    "chunk",         "event",   "heat",        "heat_bin", "stripe",    "message",
    "function_time", "claim",   "series",      "sample",
};

size_t fact_table_count(void)
{
    return TABLE_FIRST_RAW + parse_module_count();
}

const char *fact_table_name(size_t table, char name[TABLE_NAME_BYTES])
{
    if (table < TABLE_FIRST_RAW)
        return fact_tables[table];
    snprintf(name, TABLE_NAME_BYTES, "raw_%s", parse_module(table - TABLE_FIRST_RAW)->name);
    return name;
}

static void fill_names(struct store *store, const char *table, const char *const *names, int count)
{
    for (int id = 0; id < count; id++)
        store_exec(store, "INSERT INTO %s VALUES (%d, %Q)", table, id, names[id]);
}

/* Every command parses the whole schema first, so these wide tables get the shortest text that
 * works. Their counters have no types, which SQLite would apply to each row inserted. */
static void create_raw(struct store *store, const struct parse_module *module)
{
    sqlite3_str *table = sqlite3_str_new(store->db), *columns = sqlite3_str_new(store->db);
    for (size_t i = 0; i < module->counter_count; i++) {
        const struct parse_counter *counter = &module->counters[i];
        sqlite3_str_appendf(table, ",%s", counter->name);
        if (counter->type == PARSE_UNSIGNED)
            sqlite3_str_appendf(columns, ",CAST(printf('%%u',r.%s) AS TEXT) %s", counter->name,
                                counter->name);
        else if (counter->type == PARSE_REAL)
            sqlite3_str_appendf(columns, ",CAST(%s AS REAL)%s", counter->name, counter->name);
        else
            sqlite3_str_appendf(columns, ",%s", counter->name);
    }
    char *table_text = sqlite3_str_finish(table), *columns_text = sqlite3_str_finish(columns);
    /* A dump of events holds the headers of the DXT records and nothing else. */
    const char *shown = strncmp(module->name, "dxt", 3) == 0 ? "IS NOT NULL" : "= jl.log";
    store_exec(store,
               "CREATE TABLE raw_%s (id INTEGER PRIMARY KEY, log INTEGER, name_ INTEGER, rank_, "
               "record_%s);"
               "CREATE VIEW darshan_%s AS\n-- %s\n"
               "SELECT j.id job, j.job_id, jl.shown_as log, p.text path, r.rank_ rank,"
               " CAST(printf('%%u', r.record_) AS TEXT) record_id%s\n"
               "FROM job j JOIN job_log jl ON jl.job = j.id AND jl.shown_as %s\n"
               "JOIN raw_%s r ON r.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff"
               " AND r.log = jl.log\n"
               "LEFT JOIN path p ON p.id = r.name_",
               module->name, table_text, module->name, module->summary, columns_text, shown,
               module->name);
    sqlite3_free(table_text);
    sqlite3_free(columns_text);
}

bool schema_create(struct store *store)
{
    for (const struct sql_text *file = sql_texts; file->name; file++)
        if (strncmp(file->name, "schema/", strlen("schema/")) == 0)
            store_exec(store, "%s", file->text);
    fill_names(store, "layer", parse_layer_names, PARSE_LAYERS);
    fill_names(store, "op", parse_op_names, PARSE_OPS);
    fill_names(store, "metric", parse_metric_names, PARSE_METRICS);
    for (size_t i = 0; store->mode != STORE_GLANCE && i < parse_module_count(); i++)
        create_raw(store, parse_module(i));
    return store_exec(store, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                      STORE_APPLICATION_ID, STORE_VERSION);
}

static void note_used(struct store *store, const char *kind, const char *column,
                      const char *database, size_t table, const int64_t inputs[2])
{
    char name[TABLE_NAME_BYTES], sql[256];
    sqlite3_snprintf(sizeof sql, sql,
                     "INSERT OR IGNORE INTO used_%s SELECT %s FROM %s.%s WHERE %s NOT NULL"
                     " AND id BETWEEN ?1 << 32 AND (?2 << 32) + 0xffffffff",
                     kind, column, database, fact_table_name(table, name), column);
    store_run(store, store_query(store, sql, "ii", inputs[0], inputs[1]));
}

bool schema_note_used_names(struct store *store, const char *database, size_t tables,
                            int64_t first_input, int64_t last_input)
{
    static const enum fact_table naming[] = {TABLE_FILE_IO, TABLE_CHUNK, TABLE_HEAT, TABLE_STRIPE};
    const int64_t inputs[] = {first_input, last_input};
    store_exec(store, "CREATE TEMP TABLE IF NOT EXISTS used_path (id INTEGER PRIMARY KEY);"
                      "CREATE TEMP TABLE IF NOT EXISTS used_place (id INTEGER PRIMARY KEY)");
    note_used(store, "place", "place", database, TABLE_FILE_IO, inputs);
    for (size_t i = 0; i < sizeof naming / sizeof naming[0]; i++)
        note_used(store, "path", "path", database, naming[i], inputs);
    for (size_t table = TABLE_FIRST_RAW; table < tables; table++)
        note_used(store, "path", "name_", database, table, inputs);
    return store_ok(store);
}

bool schema_forget_used_names(struct store *store)
{
    return store_exec(store, "DROP TABLE used_path; DROP TABLE used_place");
}
