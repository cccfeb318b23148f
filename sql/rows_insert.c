/* The virtual table through which blocks of rows are inserted: rows_N(?) has N columns, and takes
 * the list of blocks as a pointer. It exists only on the writer's connection. */
#include "sql/rows.h"

#include <stdio.h>
#include <string.h>

#define POINTER_TYPE "rows"

struct cursor {
    sqlite3_vtab_cursor base;
    const struct rows *rows;
    const sqlite3_int64 *row;
};

static int connect_table(sqlite3 *db, void *context, int count, const char *const *arguments,
                         sqlite3_vtab **table, char **error)
{
    (void)count, (void)arguments, (void)error;
    int result = sqlite3_declare_vtab(db, context);
    if (result != SQLITE_OK)
        return result;
    if (!(*table = sqlite3_malloc(sizeof **table)))
        return SQLITE_NOMEM;
    memset(*table, 0, sizeof **table);
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *table)
{
    sqlite3_free(table);
    return SQLITE_OK;
}

static int best_index(sqlite3_vtab *table, sqlite3_index_info *plan)
{
    (void)table;
    if (plan->nConstraint != 1 || !plan->aConstraint[0].usable)
        return SQLITE_CONSTRAINT;
    plan->aConstraintUsage[0].argvIndex = 1;
    plan->aConstraintUsage[0].omit = 1;
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
    (void)table;
    *cursor = sqlite3_malloc(sizeof(struct cursor));
    return *cursor ? SQLITE_OK : SQLITE_NOMEM;
}

static int close_cursor(sqlite3_vtab_cursor *cursor)
{
    sqlite3_free(cursor);
    return SQLITE_OK;
}

static void enter(struct cursor *cursor, const struct rows *rows)
{
    while (rows && !rows->cell_count)
        rows = rows->next;
    cursor->rows = rows;
    cursor->row = rows ? rows->cells : NULL;
}

static int filter(sqlite3_vtab_cursor *base, int plan, const char *name, int count,
                  sqlite3_value **values)
{
    (void)plan, (void)name, (void)count;
    enter((struct cursor *)base, sqlite3_value_pointer(values[0], POINTER_TYPE));
    return SQLITE_OK;
}

static int next_row(sqlite3_vtab_cursor *base)
{
    struct cursor *cursor = (struct cursor *)base;
    cursor->row += cursor->rows->width;
    if (cursor->row >= cursor->rows->cells + cursor->rows->cell_count)
        enter(cursor, cursor->rows->next);
    return SQLITE_OK;
}

static int at_end(sqlite3_vtab_cursor *base)
{
    return !((struct cursor *)base)->row;
}

static int column(sqlite3_vtab_cursor *base, sqlite3_context *result, int number)
{
    const struct cursor *cursor = (struct cursor *)base;
    const struct rows *rows = cursor->rows;
    union parse_cell cell = {.integer = cursor->row[number]};
    enum cell_type type = rows->columns[number].type;
    /* SQLite numbers an appended row itself, and then does not search for its place. */
    if ((cell.integer == NULL_CELL && type != CELL_BITS) ||
        (!number && rows->appends && cursor->row != rows->cells))
        return SQLITE_OK;
    /* A real 0 would take eight bytes in a column with no type. */
    if (type == CELL_INTEGER || type == CELL_BITS || (type == CELL_REAL && !cell.integer))
        sqlite3_result_int64(result, cell.integer);
    else if (type == CELL_REAL)
        sqlite3_result_double(result, cell.real);
    else if (type == CELL_OWNED)
        sqlite3_result_int64(result, rows->base + cell.integer);
    else if (type == CELL_OWNER)
        sqlite3_result_int64(result, STORE_OWNER(rows->base));
    else if (type == CELL_TEXT)
        sqlite3_result_text(result, cell_text(rows, cell.integer), (int)cell_size(cell.integer),
                            SQLITE_STATIC);
    else if (type == CELL_BLOB)
        sqlite3_result_blob(result, cell_text(rows, cell.integer), (int)cell_size(cell.integer),
                            SQLITE_STATIC);
    return SQLITE_OK;
}

static int row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *id)
{
    (void)base;
    *id = 0;
    return SQLITE_OK;
}

static const sqlite3_module module = {
    .xConnect = connect_table,
    .xBestIndex = best_index,
    .xDisconnect = disconnect_table,
    .xOpen = open_cursor,
    .xClose = close_cursor,
    .xFilter = filter,
    .xNext = next_row,
    .xEof = at_end,
    .xColumn = column,
    .xRowid = row_id,
};

static void register_width(struct store *store, size_t width)
{
    char name[32];
    snprintf(name, sizeof name, "rows_%zu", width);
    size_t before = store->shapes.count;
    if (parse_index_add(&store->shapes, name, strlen(name)) < (int32_t)before)
        return;
    sqlite3_str *text = sqlite3_str_new(store->db);
    sqlite3_str_appendall(text, "CREATE TABLE x (");
    for (size_t i = 0; i < width; i++)
        sqlite3_str_appendf(text, "c%d,", (int)i);
    sqlite3_str_appendall(text, "blocks HIDDEN)");
    char *declaration = sqlite3_str_finish(text);
    if (!declaration ||
        sqlite3_create_module_v2(store->db, name, &module, declaration, sqlite3_free) != SQLITE_OK)
        store_out_of_memory(store);
}

/* Notes the columns that are no longer constant, and returns whether there were any. */
static bool update_shape(struct store_shape *shape, struct rows *rows)
{
    bool changed = !shape->statement;
    for (bool first = changed; rows; rows = rows->next, first = false) {
        rows_survey(rows);
        for (size_t i = 0; i < rows->width && i < SHAPED_COLUMNS; i++) {
            int32_t constant = rows->columns[i].type == CELL_OWNER
                                   ? (int32_t)STORE_OWNER(rows->base)
                                   : rows->columns[i].constant;
            if (first) {
                shape->constants[i] = constant;
            } else if (shape->constants[i] != VARIES && shape->constants[i] != constant) {
                shape->constants[i] = VARIES;
                changed = true;
            }
        }
    }
    return changed;
}

/* With OR IGNORE, SQLite keeps no journal of the statement. */
static void prepare_shape(struct store *store, struct store_shape *shape, const char *into,
                          size_t width)
{
    sqlite3_str *text = sqlite3_str_new(store->db);
    sqlite3_str_appendf(text, "INSERT OR IGNORE INTO %s SELECT ", into);
    for (size_t i = 0; i < width; i++) {
        int constant = i < SHAPED_COLUMNS ? shape->constants[i] : VARIES;
        if (constant == ALWAYS_NULL)
            sqlite3_str_appendall(text, "NULL");
        else
            sqlite3_str_appendf(text, constant == VARIES ? "c%d" : "%d",
                                constant == VARIES ? (int)i : constant);
        sqlite3_str_appendchar(text, 1, i + 1 < width ? ',' : ' ');
    }
    sqlite3_str_appendf(text, "FROM rows_%d(?)", (int)width);
    char *sql = sqlite3_str_finish(text);
    sqlite3_finalize(shape->statement);
    shape->statement = NULL;
    if (!sql)
        store_out_of_memory(store);
    else if (sqlite3_prepare_v2(store->db, sql, -1, &shape->statement, NULL) != SQLITE_OK)
        store_fail_sqlite(store);
    sqlite3_free(sql);
}

int64_t rows_insert(struct store *store, const char *into, struct rows *rows)
{
    if (!rows)
        return 0;
    for (const struct rows *block = rows; block; block = block->next) {
        if (block->out_of_memory)
            store_out_of_memory(store);
        else if (block->cell_count % block->width)
            store_fail(store, "rows for %s do not have %zu columns", into, block->width);
    }
    register_width(store, rows->width);
    int32_t number = parse_index_add(&store->shapes, into, strlen(into));
    if (number < 0)
        store_out_of_memory(store);
    struct store_shape *shape = store_ok(store) ? parse_index_value(&store->shapes, number) : NULL;
    if (shape && update_shape(shape, rows))
        prepare_shape(store, shape, into, rows->width);
    if (shape && shape->statement) {
        sqlite3_bind_pointer(shape->statement, 1, rows, POINTER_TYPE, NULL);
        store_run(store, shape->statement);
    }
    return store_ok(store) ? sqlite3_changes(store->db) : 0;
}
