#include "cmd/tests/run.h"

#include <criterion/criterion.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static struct result run_list(const char *format, va_list arguments)
{
    char *command;
    cr_assert_geq(vasprintf(&command, format, arguments), 0);
    keep(command);
    const char *programs = getenv("IOLOG_BIN");
    cr_assert_not_null(programs, "run the tests through make test");
    int status = system(text_of("export PATH='%s':\"$PATH\" TZ=UTC T='%s' IOLOG_DB='%s'\n"
                                "{ %s\n} </dev/null >'%s' 2>'%s'",
                                programs, scratch("."), scratch("iolog.db"), command,
                                scratch(".out"), scratch(".err")));
    struct result result = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                            read_whole(scratch(".out"), NULL), read_whole(scratch(".err"), NULL)};
    /* A sanitizer's exit status could pass for an expected failure. */
    cr_assert(!strstr(result.err, "Sanitizer") && !strstr(result.err, "runtime error:"), "%s\n%s",
              command, result.err);
    return result;
}

struct result run(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct result result = run_list(format, arguments);
    va_end(arguments);
    return result;
}

char *run_ok(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct result result = run_list(format, arguments);
    va_end(arguments);
    cr_assert_eq(result.status, 0, "%s\nexit status %d:\n%s", format, result.status, result.err);
    return result.out;
}

static int add_row(void *context, int count, char **values, char **names)
{
    (void)names;
    sqlite3_str *rows = context;
    for (int i = 0; i < count; i++)
        sqlite3_str_appendf(rows, "%s%s", i ? "|" : "\n", values[i] ? values[i] : "NULL");
    return 0;
}

static char *rows_of(sqlite3 *db, const char *sql)
{
    sqlite3_str *rows = sqlite3_str_new(db);
    if (sqlite3_exec(db, sql, add_row, rows, NULL) != SQLITE_OK)
        cr_assert_fail("%s\n%s", sql, sqlite3_errmsg(db));
    char *all = sqlite3_str_finish(rows), *text = text_of("%s", all ? all + 1 : "");
    sqlite3_free(all);
    return text;
}

static sqlite3 *open_store(const char *store)
{
    sqlite3 *db;
    cr_assert_eq(sqlite3_open_v2(scratch(store), &db, SQLITE_OPEN_READWRITE, NULL), SQLITE_OK);
    return db;
}

char *query_in(const char *store, const char *sql)
{
    sqlite3 *db = open_store(store);
    char *text = rows_of(db, sql);
    sqlite3_close(db);
    return text;
}

char *all_views(const char *store)
{
    sqlite3 *db = open_store(store);
    char *text = rows_of(
        db,
        rows_of(db, "SELECT 'SELECT ''' || m.name || ''',' || group_concat('\"' || c.name || '\"')"
                    "    || ' FROM ' || m.name || ' ORDER BY '"
                    "    || group_concat('\"' || c.name || '\"') || ';'"
                    " FROM sqlite_master m, pragma_table_info(m.name) c"
                    " WHERE m.type = 'view' AND c.name NOT IN ('job', 'log', 'input')"
                    "   AND NOT (c.name = 'path' AND m.name IN ('inputs', 'warnings'))"
                    " GROUP BY m.name"));
    sqlite3_close(db);
    return text;
}

void assert_same(const char *actual, const char *expected, const char *subject)
{
    if (strcmp(actual, expected) != 0)
        cr_expect_fail("%s:\n%s", subject,
                       run("diff %s %s | head", write_text(".expected", expected),
                           write_text(".actual", actual))
                           .out);
}
