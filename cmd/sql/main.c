/* iolog-sql: runs a user's SQL on the store, read-only. */
#include "cmd/common/table.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct table_style style;
static bool schema;

static const struct cli_option options[] = {
    CLI_DB_OPTION,
    {"format", 0, "FORMAT", "table (the default), csv or json", cli_format, &style.format, 0},
    {"schema", 0, NULL, "describe the views, or those named in place of a query", cli_flag, &schema,
     0},
    {0},
};

static const struct cli_command command = {
    .name = "iolog-sql",
    .operands = "[QUERY]",
    .summary = "Runs SQL from the argument or standard input on the store, read-only.",
    .groups = (const struct cli_group[]){{"Options", options}, {0}},
    .examples = "iolog-sql 'SELECT path, read_bytes FROM files ORDER BY 2 DESC LIMIT 5'\n"
                "iolog-sql --format csv < query.sql > result.csv\n"
                "iolog-sql --schema files\n",
};

/* query_only guards the store, but a pragma could lift it, and ATTACH or VACUUM INTO make files. */
static int authorize(void *context, int action, const char *name, const char *value,
                     const char *database, const char *view)
{
    (void)context, (void)database, (void)view;
    if (action == SQLITE_PRAGMA)
        return value && !strcasestr(name, "_info") && !strcasestr(name, "_xinfo") &&
                       !strcasestr(name, "_list") && !strcasestr(name, "_check")
                   ? SQLITE_DENY
                   : SQLITE_OK;
    return action == SQLITE_ATTACH ? SQLITE_DENY : SQLITE_OK;
}

static void run_statements(struct store *store, const char *sql)
{
    sqlite3_set_authorizer(store->db, authorize, NULL);
    store_exec(store, "COMMIT"); /* the statements may hold a BEGIN of their own */
    for (int printed = 0; *sql && store_ok(store);) {
        sqlite3_stmt *statement;
        int result = sqlite3_prepare_v2(store->db, sql, -1, &statement, &sql);
        if (result == SQLITE_AUTH ||
            (statement && !sqlite3_stmt_readonly(statement) && !sqlite3_column_count(statement)))
            store_fail(store, "only queries are allowed: iolog-sql never changes a store");
        else if (result != SQLITE_OK)
            store_fail_sqlite(store);
        if (statement && sqlite3_column_count(statement) && printed++ &&
            style.format != FORMAT_JSON)
            putchar('\n');
        table_print(stdout, &style, store, statement);
        sqlite3_finalize(statement);
    }
}

static bool is_wanted(const char *view, const struct text_list *views)
{
    for (size_t i = 0; i < views->count; i++)
        if (strcasecmp(views->items[i], view) == 0)
            return true;
    return !views->count;
}

/* For people, Darshan's 1,700 counters are listed only when their view is asked for by name. */
static void print_description(const struct table_value *row, bool counters)
{
    if (row[1].type == VALUE_NULL)
        printf("\n%s: %s\n", row[0].text, row[2].text);
    else if (counters || strncmp(row[0].text, "darshan_", strlen("darshan_")) != 0)
        printf("  %-22s %s\n", row[1].text, row[2].text);
}

static void describe(struct store *store, const struct text_list *views)
{
    static const char *const names[] = {"view", "column", "meaning"};
    struct table *table =
        style.format == FORMAT_TABLE ? NULL : table_open(stdout, &style, names, 3);
    sqlite3_stmt *rows = store_describe(store);
    bool any = false;
    if (!table)
        puts("*_time is epoch seconds, *_s is seconds, an efficiency is a fraction, and unknown is "
             "NULL.");
    while (store_step(store, rows)) {
        struct table_value row[] = {column_value(rows, 0), column_value(rows, 1),
                                    column_value(rows, 2)};
        if (!is_wanted(row[0].text, views))
            continue;
        any = true;
        if (table)
            table_add(table, row);
        else
            print_description(row, views->count);
    }
    if (table)
        table_close(table);
    else if (!views->count)
        puts("\nTo list the counters of a darshan_* view, name it: iolog-sql --schema "
             "darshan_posix");
    if (!any)
        store_fail(store, "no view is named %s; --schema alone lists them", views->items[0]);
}

static char *read_query(void)
{
    char *sql = NULL;
    size_t capacity = 0;
    if (isatty(STDIN_FILENO))
        cli_note("type the query, then Ctrl-D");
    if (getdelim(&sql, &capacity, '\0', stdin) < 0)
        cli_misuse("give a query as the argument or on standard input");
    return sql;
}

int main(int argc, char **argv)
{
    struct text_list operands = cli_parse(&command, argc, argv);
    if (!schema && operands.count > 1)
        cli_misuse("give the query as one argument, in quotes");
    bool from_input = !schema && (!operands.count || strcmp(operands.items[0], "-") == 0);
    char *typed = from_input ? read_query() : NULL;
    struct store store;
    /* Every store has the same views, so describing them needs none. */
    if (cli_open_store(&store, schema ? STORE_TEMPORARY : STORE_READ)) {
        if (schema)
            describe(&store, &operands);
        else
            run_statements(&store, typed ? typed : operands.items[0]);
    }
    free(typed);
    return cli_finish(cli_close_store(&store, EXIT_DONE));
}
