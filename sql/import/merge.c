/* Another store as an input. Its facts are read back into batches, with its ids turned into numbers
 * within each input, so the writer takes them like any others: whole, once, and regrouped. */
#include "sql/import/digest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PLACE_PARTS 4

/* One table, read once from start to end. */
struct table_copy {
    sqlite3_stmt *rows;
    bool has_row;
    size_t width;
    int64_t last_id;
    uint8_t *types; /* per column: the cell_type of an id, or CELL_NULL to copy it as it is */
};

struct merge {
    struct digest *digest;
    struct store store;
    struct parse_index paths, places; /* the current input's, by their ids there */
    struct table_copy log, tables[];
};

static enum cell_type id_type(const char *table, const char *column)
{
    static const char *const owned[] = {"id",     "process",      "first_event", "first_bin",
                                        "series", "first_sample", "last_sample"};
    if (strcmp(column, strcmp(table, "log") == 0 ? "id" : "log") == 0)
        return CELL_OWNER;
    for (size_t i = 0; i < sizeof owned / sizeof owned[0]; i++)
        if (strcmp(column, owned[i]) == 0)
            return CELL_OWNED;
    if (strcmp(column, "path") == 0 || strcmp(column, "name_") == 0)
        return CELL_NAME;
    return strcmp(column, "place") == 0 ? CELL_PLACE : CELL_NULL;
}

/* The widths must be this iolog's, or the writer would fail on them and lose more than this store.
 */
static void open_table(struct merge *merge, struct store *model, const char *table,
                       struct table_copy *copy)
{
    char sql[128];
    snprintf(sql, sizeof sql, "SELECT * FROM %s ORDER BY id", table);
    copy->rows = store_query(&merge->store, sql, "");
    copy->width = (size_t)sqlite3_column_count(copy->rows);
    if (!store_ok(&merge->store))
        return;
    if (sqlite3_column_count(store_query(model, sql, "")) != (int)copy->width)
        store_fail(&merge->store, "table %s has other columns than its version should", table);
    else if (!(copy->types = calloc(copy->width, 1)))
        store_out_of_memory(&merge->store);
    for (size_t i = 0; copy->types && i < copy->width; i++)
        copy->types[i] = (uint8_t)id_type(table, sqlite3_column_name(copy->rows, (int)i));
    copy->has_row = store_step(&merge->store, copy->rows);
}

/* The number within this input of a path or place, whose text goes to the writer when first met. */
static int32_t number_for(struct merge *merge, enum cell_type type, int64_t id)
{
    struct parse_index *known = type == CELL_NAME ? &merge->paths : &merge->places;
    size_t before = known->count, parts = type == CELL_NAME ? 1 : PLACE_PARTS;
    int32_t number = parse_index_add(known, &id, sizeof id);
    if (!digest_require(merge->digest, number >= 0) || known->count == before)
        return number;
    struct import_batch *batch = merge->digest->input.batch;
    struct rows *rows = rows_begin(type == CELL_NAME ? &batch->names : &batch->places, parts);
    sqlite3_stmt *row = store_query(
        &merge->store,
        type == CELL_NAME ? "SELECT text FROM path WHERE id = ?"
                          : "SELECT dir, pattern, mount, fs_type FROM place WHERE id = ?",
        "i", id);
    bool found = store_step(&merge->store, row);
    if (!found)
        store_fail(&merge->store, "a name is missing");
    for (size_t i = 0; digest_require(merge->digest, rows) && i < parts; i++) {
        const char *text = found ? store_text(row, (int)i) : NULL;
        put_text(rows, text ? text : "");
    }
    sqlite3_reset(row);
    return number;
}

static enum cell_type type_of(sqlite3_value *value, enum cell_type id, enum cell_type so_far)
{
    int type = sqlite3_value_type(value);
    if (type == SQLITE_NULL || id != CELL_NULL)
        return type == SQLITE_NULL ? CELL_NULL : id;
    if (type == SQLITE_INTEGER)
        return so_far == CELL_BITS || sqlite3_value_int64(value) == NULL_CELL ? CELL_BITS
                                                                              : CELL_INTEGER;
    return type == SQLITE_FLOAT ? CELL_REAL : type == SQLITE_TEXT ? CELL_TEXT : CELL_BLOB;
}

static void copy_cells(struct merge *merge, const struct table_copy *copy, struct rows *rows)
{
    for (size_t i = 1; i < copy->width; i++) {
        sqlite3_value *value = sqlite3_column_value(copy->rows, (int)i);
        enum cell_type so_far = rows->columns[i].type,
                       type = type_of(value, copy->types[i], so_far);
        /* Only damage mixes types in a column. */
        if (type == CELL_NULL || (so_far != CELL_NULL && type != so_far &&
                                  !(type == CELL_BITS && so_far == CELL_INTEGER)))
            put_null(rows);
        else if (type == CELL_INTEGER || type == CELL_BITS)
            put_cell(rows, type, sqlite3_value_int64(value));
        else if (type == CELL_REAL)
            put_real(rows, sqlite3_value_double(value));
        else if (type == CELL_TEXT)
            put_text(rows, (const char *)sqlite3_value_text(value));
        else if (type == CELL_BLOB)
            put_blob(rows, sqlite3_value_blob(value), (size_t)sqlite3_value_bytes(value));
        else if (type >= CELL_NAME)
            put_named(rows, type, number_for(merge, type, sqlite3_value_int64(value)));
        else
            put_cell(rows, type, sqlite3_value_int64(value) & UINT32_MAX);
    }
}

static void copy_facts(struct merge *merge, size_t table, int64_t input)
{
    struct table_copy *copy = &merge->tables[table];
    struct digest *digest = merge->digest;
    for (int64_t id;
         copy->has_row && (id = sqlite3_column_int64(copy->rows, 0), STORE_OWNER(id) <= input);
         copy->has_row = store_step(&merge->store, copy->rows)) {
        struct rows *rows = STORE_OWNER(id) == input
                                ? digest_row_at(digest, table, copy->width, id & UINT32_MAX)
                                : NULL;
        if (!rows)
            continue;
        bool first = rows->cell_count == 1;
        rows->appends = first || (rows->appends && id == copy->last_id + 1);
        copy->last_id = id;
        copy_cells(merge, copy, rows);
    }
}

static void copy_log(struct merge *merge, int64_t input)
{
    struct table_copy *copy = &merge->log;
    for (; copy->has_row && sqlite3_column_int64(copy->rows, 0) <= input;
         copy->has_row = store_step(&merge->store, copy->rows)) {
        if (sqlite3_column_int64(copy->rows, 0) < input)
            continue;
        struct rows *rows = rows_begin(&merge->digest->input.batch->log, copy->width);
        if (!digest_require(merge->digest, rows))
            continue;
        put_cell(rows, CELL_OWNER, 0);
        copy_cells(merge, copy, rows);
        for (size_t i = 0; !merge->digest->settings->keep_events && i < copy->width; i++)
            if (strcmp(sqlite3_column_name(copy->rows, (int)i), "events") == 0)
                rows->cells[i] = 0;
    }
}

enum {
    ID,
    PATH,
    FORMAT,
    BYTES,
    HASH,
    LABELS,
    DETAIL,
    NAME_FACTS,
    IS_LOG,
    INCOMPLETE,
    START_TIME
};

static bool copy_input(struct merge *merge, sqlite3_stmt *row)
{
    struct digest *digest = merge->digest;
    struct digest_input *input = &digest->input;
    struct parse_begin begin = {.format = store_text(row, FORMAT),
                                .bytes = store_integer(row, BYTES)};
    digest_begin(digest, &begin, store_text(row, PATH));
    input->facts.labels = store_text(row, LABELS);
    input->facts.detail &= store_integer(row, DETAIL) == 1;
    input->facts.name_facts = store_integer(row, NAME_FACTS);
    input->facts.has_hash = sqlite3_column_bytes(row, HASH) == sizeof input->facts.hash;
    if (input->facts.has_hash)
        memcpy(input->facts.hash, sqlite3_column_blob(row, HASH), sizeof input->facts.hash);
    input->has_run = store_integer(row, IS_LOG);
    input->incomplete = store_integer(row, INCOMPLETE) == 1;
    input->too_old = store_real(row, START_TIME) < digest->settings->since;

    int64_t id = store_integer(row, ID);
    for (size_t table = 0; table < digest->table_count; table++)
        copy_facts(merge, table, id);
    if (input->batch)
        copy_log(merge, id);
    parse_index_clear(&merge->paths);
    parse_index_clear(&merge->places);
    struct parse_end end = {input->path, store_ok(&merge->store) ? PARSE_OK : PARSE_STOPPED, "",
                            true};
    return store_ok(&merge->store) && digest_close(digest, &end);
}

static bool copy_inputs(struct merge *merge)
{
    const struct import_settings *settings = merge->digest->settings;
    struct store model;
    store_exec(&merge->store, "PRAGMA cache_size = -2048"); /* most pages are read once */
    if (!store_open(&model, NULL, STORE_TEMPORARY, NULL)) {
        store_fail(&merge->store, "%s", model.error);
        merge->store.failure = SQLITE_IOERR;
    }
    open_table(merge, &model, "log", &merge->log);
    for (size_t table = 0; table < merge->digest->table_count; table++) {
        char name[TABLE_NAME_BYTES];
        bool is_detail = table == TABLE_EVENT || table == TABLE_CHUNK;
        if (table >= TABLE_FIRST_RAW ? settings->keep_counters
                                     : settings->keep_events || !is_detail)
            open_table(merge, &model, fact_table_name(table, name), &merge->tables[table]);
    }
    store_close(&model);
    sqlite3_stmt *row = store_query(
        &merge->store,
        "SELECT i.id, coalesce(path, ''), coalesce(format, ''), bytes, hash, coalesce(labels, ''),"
        " detail, name_facts, l.id NOT NULL, incomplete, origin_time + start_s"
        " FROM input i LEFT JOIN log l ON l.id = i.id ORDER BY i.id",
        "");
    while (store_step(&merge->store, row))
        if (!copy_input(merge, row))
            return !store_ok(&merge->store);
    return true;
}

bool digest_store(struct digest *digest, const struct parse_end *file)
{
    const struct import_settings *settings = digest->settings;
    struct parse_end end = {file->path, PARSE_SYSTEM, "out of memory", file->member};
    struct merge *merge = calloc(1, sizeof *merge + digest->table_count * sizeof merge->tables[0]);
    if (!merge)
        return digest_close(digest, &end);
    merge->digest = digest;
    struct store *store = &merge->store;
    if (store_open(store, file->path, STORE_READ, settings->keep_waiting))
        store_copy_if_busy(store);
    if (settings->as_job != PARSE_NONE || settings->cluster || settings->timezone ||
        settings->fields)
        store_fail(store, "a store's inputs keep the labels that they were imported with, so "
                          "--as-job, --cluster, --timezone and --fields cannot apply");
    bool usable = store_ok(store), more = !usable || copy_inputs(merge);
    if (!store_ok(store)) {
        /* The message will have the file's name put before it. */
        const char *cause = store->error;
        if (strncmp(cause, file->path, strlen(file->path)) == 0 && cause[strlen(file->path)] == ':')
            cause += strlen(file->path) + 2;
        bool damaged = store->failure == SQLITE_CORRUPT || store->failure == SQLITE_NOTADB ||
                       (usable && store->failure <= SQLITE_ERROR);
        char message[STORE_ERROR_BYTES + 32];
        snprintf(message, sizeof message, "%s%s", damaged ? "the store is damaged: " : "", cause);
        end.status = damaged ? PARSE_CORRUPT : PARSE_SYSTEM;
        end.message = message;
        free(digest->input.path); /* the fault is the store's, not that of the input under way */
        digest->input.path = digest->input.batch ? strdup(file->path) : NULL;
        more = digest_close(digest, &end);
    }
    for (size_t table = 0; table < digest->table_count; table++)
        free(merge->tables[table].types);
    free(merge->log.types);
    store_close(store);
    free(merge);
    return more;
}
