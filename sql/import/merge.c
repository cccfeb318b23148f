/* Merging another store: its facts are copied in id ranges, with the ids of inputs, paths and
 * places changed on the way, and its jobs are rebuilt here like any others. */
#include "sql/import/writer.h"
#include "sql/schema.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INPUTS_PER_COMMIT 20000

/* The other store's ids for a table of names, and ours; 0 until looked up. */
struct id_table {
    uint32_t *ids;
    int64_t count;
};

struct merge {
    struct writer *writer;
    struct id_table paths, places;
    int64_t *outcomes;
};

static void fail_as_damaged(struct store *store)
{
    if (store_ok(store))
        store->failure = SQLITE_CORRUPT;
    store_fail(store, "its ids are out of range");
}

static void translate(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    const struct id_table *table = sqlite3_user_data(context);
    int64_t id = sqlite3_value_int64(values[0]);
    if (id > 0 && id < table->count && table->ids[id])
        sqlite3_result_int64(context, table->ids[id]);
}

static void map_names(struct store *store, struct id_table *table, const char *name,
                      const char *columns)
{
    char sql[256];
    snprintf(sql, sizeof sql, "SELECT coalesce(max(id), 0) + 1 FROM other.%s", name);
    table->count = store_scalar(store, store_query(store, sql, ""));
    if (table->count < 1 || table->count > UINT32_MAX)
        fail_as_damaged(store);
    else if (!(table->ids = calloc((size_t)table->count, sizeof *table->ids)))
        store_out_of_memory(store);
    if (!table->ids) {
        table->count = 0;
        return;
    }
    store_exec(store, "INSERT OR IGNORE INTO main.%s (%s) SELECT %s FROM other.%s ORDER BY id",
               name, columns, columns, name);
    snprintf(sql, sizeof sql, "SELECT o.id, m.id FROM other.%s o CROSS JOIN main.%s m USING (%s)",
             name, name, columns);
    sqlite3_stmt *pair = store_query(store, sql, "");
    while (store_step(store, pair))
        if (store_integer(pair, 0) > 0 && store_integer(pair, 0) < table->count)
            table->ids[store_integer(pair, 0)] = (uint32_t)store_integer(pair, 1);
    snprintf(sql, sizeof sql, "our_%s", name);
    sqlite3_create_function(store->db, sql, 1, SQLITE_UTF8, table, translate, NULL, NULL);
}

/* What to copy a column through, by its name; ?3 is what the inputs' ids grow by. */
static const char *column_form(const char *table, const char *column)
{
    static const char *const owned[] = {"id",     "process",      "first_event", "first_bin",
                                        "series", "first_sample", "last_sample"};
    if (strcmp(column, strcmp(table, "log") == 0 ? "id" : "log") == 0)
        return "\"%w\" + ?3";
    for (size_t i = 0; i < sizeof owned / sizeof owned[0]; i++)
        if (strcmp(column, owned[i]) == 0)
            return "\"%w\" + (?3 << 32)";
    if (strcmp(column, "path") == 0 || strcmp(column, "name_") == 0)
        return "our_path(\"%w\")";
    return strcmp(column, "place") == 0 ? "our_place(\"%w\")" : "\"%w\"";
}

static void copy_table(struct store *store, const char *table, int64_t first, int64_t last,
                       int64_t shift)
{
    bool is_log = strcmp(table, "log") == 0;
    char probe[128];
    snprintf(probe, sizeof probe, "SELECT 1 FROM other.%s WHERE id BETWEEN ? AND ? LIMIT 1", table);
    first = is_log ? first : STORE_FIRST_ID(first);
    last = is_log ? last : STORE_LAST_ID(last);
    if (store_scalar(store, store_query(store, probe, "ii", first, last)) == PARSE_NONE)
        return;
    sqlite3_str *text = sqlite3_str_new(store->db);
    sqlite3_str_appendf(text, "INSERT OR IGNORE INTO main.%s SELECT ", table);
    sqlite3_stmt *column =
        store_query(store, "SELECT name, cid FROM pragma_table_info(?, 'main')", "t", table);
    while (store_step(store, column)) {
        sqlite3_str_appendall(text, store_integer(column, 1) ? "," : "");
        sqlite3_str_appendf(text, column_form(table, store_text(column, 0)), store_text(column, 0));
    }
    sqlite3_str_appendf(text, " FROM other.%s WHERE id BETWEEN ?1 AND ?2", table);
    char *sql = sqlite3_str_finish(text);
    if (sql)
        store_run(store, store_query(store, sql, "iii", first, last, shift));
    else
        store_out_of_memory(store);
    sqlite3_free(sql);
}

/* Inputs `first` to `last` of the other store, whose rows in table input are here already. */
static void copy_run(struct writer *writer, int64_t first, int64_t last, int64_t shift)
{
    if (first == PARSE_NONE)
        return;
    bool detail = writer->settings->keep_events;
    copy_table(writer->store, "log", first, last, shift);
    for (size_t table = 0; table < writer->table_count; table++) {
        char name[TABLE_NAME_BYTES];
        if (detail || (table != TABLE_EVENT && table != TABLE_CHUNK && table < TABLE_FIRST_RAW))
            copy_table(writer->store, fact_table_name(table, name), first, last, shift);
    }
    if (!detail)
        store_exec(writer->store, "UPDATE main.log SET events = 0 WHERE id BETWEEN %lld AND %lld",
                   (long long)(first + shift), (long long)(last + shift));
}

/* Copies the next share of inputs after `*done`. False if there were none. */
static bool copy_some(struct merge *merge, int64_t *done)
{
    struct writer *writer = merge->writer;
    struct store *store = writer->store;
    int64_t first = PARSE_NONE, last = 0, shift = 0, before = *done;
    sqlite3_stmt *input =
        store_query(store,
                    "SELECT i.id, i.hash, i.labels, i.detail, i.name_facts, l.id,"
                    "       coalesce(l.origin_time + l.start_s < ?3, 0)"
                    " FROM other.input i LEFT JOIN other.log l USING (id) WHERE i.id > ?1 ORDER BY "
                    "i.id LIMIT ?2",
                    "iir", *done, (int64_t)INPUTS_PER_COMMIT, writer->settings->since);
    while (store_step(store, input)) {
        if (store_integer(input, 0) <= *done || store_integer(input, 0) > INT32_MAX) {
            fail_as_damaged(store);
            break;
        }
        *done = store_integer(input, 0);
        struct input_rank rank = {store_text(input, 2),
                                  store_integer(input, 3) && writer->settings->keep_events,
                                  store_integer(input, 4)};
        const void *hash = sqlite3_column_blob(input, 1);
        size_t hash_size = (size_t)sqlite3_column_bytes(input, 1);
        enum import_outcome outcome =
            store_integer(input, 6)                                          ? IMPORT_TOO_OLD
            : writer_find_copy(writer, hash, hash_size, &rank) != PARSE_NONE ? IMPORT_REPEATED
                                                                             : IMPORT_STORED;
        merge->outcomes[outcome]++;
        if (outcome != IMPORT_STORED || *done + shift != writer->next_input) {
            copy_run(writer, first, last, shift);
            first = PARSE_NONE;
        }
        if (outcome != IMPORT_STORED)
            continue;
        first = first == PARSE_NONE ? *done : first;
        last = *done;
        shift = writer->next_input++ - last;
        store_run(store, store_query(store,
                                     "INSERT INTO main.input SELECT ?, path, format, bytes, hash,"
                                     " labels, ?, name_facts FROM other.input WHERE id = ?",
                                     "iii", last + shift, rank.detail, last));
        if (store_integer(input, 5) != PARSE_NONE)
            writer->last_log = last + shift;
        writer->last_log_changed = true;
    }
    copy_run(writer, first, last, shift);
    return *done > before;
}

static bool give_up(const struct store *store, int tries)
{
    (void)store, (void)tries;
    return false;
}

/* A transaction locks both stores. Waiting for one with the other held would deadlock two imports
 * that each merge the other's store. */
static bool begin_on_both(struct writer *writer)
{
    struct store *store = writer->store;
    bool (*keep_waiting)(const struct store *, int) = store->keep_waiting;
    for (int tries = 0; store_ok(store); tries++) {
        store->keep_waiting = give_up;
        bool begun = writer_begin(writer);
        store->keep_waiting = keep_waiting;
        if (begun || store->failure != SQLITE_BUSY || (keep_waiting && !keep_waiting(store, tries)))
            break;
        writer_roll_back(writer);
        sqlite3_sleep(STORE_WAIT_MS + getpid() % STORE_WAIT_MS);
    }
    return store_ok(store);
}

static void copy_all(struct merge *merge, int (*stopped)(void))
{
    struct writer *writer = merge->writer;
    struct store *store = writer->store;
    int64_t done = 0, versions[2] = {PARSE_NONE, PARSE_NONE};
    for (bool more = true; more && !stopped() && begin_on_both(writer);) {
        /* Ids hold only while nobody else changes either store. */
        int64_t version = store_scalar(store, store_query(store, "PRAGMA other.data_version", ""));
        if (versions[0] != writer->data_version || versions[1] != version) {
            free(merge->paths.ids);
            free(merge->places.ids);
            merge->paths = merge->places = (struct id_table){0};
            map_names(store, &merge->paths, "path", "text");
            map_names(store, &merge->places, "place", "dir, pattern, mount, fs_type");
        }
        versions[0] = writer->data_version;
        versions[1] = version;
        int64_t before[IMPORT_OUTCOMES];
        memcpy(before, merge->outcomes, sizeof before);
        more = copy_some(merge, &done);
        if (!writer_commit(writer))
            memcpy(merge->outcomes, before, sizeof before);
    }
}

static bool comes_from_content(int failure)
{
    return failure == SQLITE_CORRUPT || failure == SQLITE_NOTADB || failure == SQLITE_ERROR ||
           failure == SQLITE_CONSTRAINT || failure == SQLITE_MISMATCH || failure == SQLITE_TOOBIG;
}

bool writer_merge(struct writer *writer, const char *path, int64_t outcomes[IMPORT_OUTCOMES],
                  int (*stopped)(void), char error[STORE_ERROR_BYTES])
{
    struct store *store = writer->store, other;
    if (!writer_commit(writer)) /* no lock is held while waiting for the other store's */
        return false;
    bool readable = store_open(&other, path, STORE_READ, store->keep_waiting);
    if (readable && *writer->labels)
        readable = store_fail(&other,
                              "%s: a store's inputs keep the labels they were imported with, "
                              "so%s cannot apply",
                              path, writer->labels);
    memcpy(error, other.error, STORE_ERROR_BYTES);
    store_close(&other);
    if (!readable)
        return false;

    struct merge merge = {.writer = writer, .outcomes = outcomes};
    if (store_exec(store, "ATTACH '%s%q' AS other", *path == '/' ? "" : "./", path))
        copy_all(&merge, stopped);
    /* The other store's fault costs only what was not yet copied from it. */
    if (!store_ok(store) && comes_from_content(store->failure)) {
        sqlite3_snprintf(STORE_ERROR_BYTES, error, "%s: the store is damaged (%s)", path,
                         sqlite3_errstr(store->failure));
        writer_roll_back(writer);
        readable = false;
    }
    sqlite3_exec(store->db, "DETACH other", NULL, NULL, NULL);
    free(merge.paths.ids);
    free(merge.places.ids);
    return readable && store_ok(store);
}
