/* The description of the public views, taken from the comments in their own definitions. */
#include "sql/store.h"

#include <ctype.h>
#include <string.h>

static void add_row(sqlite3_str *sql, const char *view, const char *column, const char *meaning,
                    size_t size)
{
    sqlite3_str_appendf(sql, "%s(%Q, %Q, %.*Q)", sqlite3_str_length(sql) ? "," : "", view, column,
                        (int)size, meaning);
}

/* The comment lines that follow the first line, joined. */
static char *view_summary(const char *definition)
{
    sqlite3_str *text = sqlite3_str_new(NULL);
    for (const char *line = strchrnul(definition, '\n'); strncmp(line, "\n-- ", 4) == 0;) {
        const char *end = strchrnul(line + 1, '\n');
        int skip = sqlite3_str_length(text) ? 3 : 4;
        sqlite3_str_append(text, line + skip, (int)(end - line) - skip);
        line = end;
    }
    return sqlite3_str_finish(text);
}

/* The comment that directly follows the column's name, as in "name, -- meaning". */
static const char *column_comment(const char *definition, const char *column)
{
    for (const char *at = definition + 1; (at = strstr(at, column)); at++) {
        const char *after = at + strlen(column);
        after += *after == ',';
        after += strspn(after, " ");
        if (!isalnum((unsigned char)at[-1]) && at[-1] != '_' && strncmp(after, "-- ", 3) == 0)
            return after + 3;
    }
    return NULL;
}

static void describe_view(struct store *store, sqlite3_str *sql, const char *view,
                          const char *definition, const char *like)
{
    static const char counter[] = "Darshan's counter; NULL if it was not measured";
    char *summary = view_summary(definition);
    add_row(sql, view, NULL, summary ? summary : "", summary ? strlen(summary) : 0);
    sqlite3_free(summary);
    sqlite3_stmt *columns = store_query(store, "SELECT name FROM pragma_table_info(?)", "t", view);
    while (store_step(store, columns)) {
        const char *column = store_text(columns, 0);
        const char *meaning = column_comment(definition, column);
        meaning = meaning ? meaning : column_comment(like, column);
        meaning = meaning ? meaning : counter;
        add_row(sql, view, column, meaning, strcspn(meaning, "\n"));
    }
}

sqlite3_stmt *store_describe(struct store *store)
{
    /* The views of raw records are generated, and start with these columns. */
    static const char raw_columns[] = " job -- the job's key\n"
                                      " job_id -- the scheduler's raw id\n"
                                      " log -- the log's key\n"
                                      " path -- the record's name\n"
                                      " rank -- MPI rank; -1 for a record shared by all ranks\n"
                                      " record_id -- as darshan-parser prints it, as text\n";
    sqlite3_str *rows = sqlite3_str_new(store->db);
    sqlite3_stmt *views = store_query(
        store, "SELECT name, sql FROM sqlite_master WHERE type = 'view' ORDER BY rowid", "");
    while (store_step(store, views))
        describe_view(store, rows, store_text(views, 0), store_text(views, 1), raw_columns);
    char *sql = sqlite3_mprintf(
        "SELECT column1 AS view, column2 AS \"column\", column3 AS meaning FROM (VALUES %z)",
        sqlite3_str_finish(rows));
    sqlite3_stmt *statement = sql ? store_query(store, sql, "") : NULL;
    sqlite3_free(sql);
    return statement;
}
