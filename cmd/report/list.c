#include "cmd/report/list.h"

#include <stdlib.h>
#include <string.h>

static char *body_of(const struct selection *selection, const struct list_request *request)
{
    char limit[24], template[80];
    snprintf(limit, sizeof limit, "%lld", (long long)request->limit);
    bool own_order = request->limit && !request->sort && !request->reverse;
    struct placeholder extra[LIST_MAX_EXTRA + 2] = {{"leaders", own_order ? limit : NULL}};
    for (size_t i = 0; request->extra && request->extra[i].name && i < LIST_MAX_EXTRA; i++)
        extra[i + 1] = request->extra[i];
    snprintf(template, sizeof template, "{%s}", request->name);
    return selection_sql(selection, template, extra);
}

static void check_sort(struct store *store, const char *body, const char *sort)
{
    sqlite3_stmt *rows = store_query(store, body, "");
    sqlite3_str *names = sqlite3_str_new(NULL);
    bool found = !rows;
    for (int i = 0; i < sqlite3_column_count(rows); i++) {
        found |= strcasecmp(sqlite3_column_name(rows, i), sort) == 0;
        sqlite3_str_appendf(names, "%s%s", i ? ", " : "", sqlite3_column_name(rows, i));
    }
    if (!found)
        cli_misuse("no column %s to sort by; this report has %s", sort, sqlite3_str_value(names));
    sqlite3_free(sqlite3_str_finish(names));
}

char *list_sql(const struct selection *selection, const struct list_request *request)
{
    char *body = body_of(selection, request);
    if (!body)
        return NULL;
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql, "SELECT * FROM (\n%s)\nORDER BY ", body);
    const char *sort = request->sort;
    if (sort) {
        check_sort(selection->store, body, sort);
        /* Unknown last; text from A, numbers from the largest. */
        sqlite3_str_appendf(
            sql, "\"%w\" IS NULL, CASE typeof(\"%w\") WHEN 'text' THEN \"%w\" END%s, \"%w\"%s, ",
            sort, sort, sort, request->reverse ? " DESC" : "", sort,
            request->reverse ? "" : " DESC");
    }
    char *order = sql_header(request->name, "order");
    sqlite3_str_appendall(sql, order ? order : "NULL");
    if (request->limit)
        sqlite3_str_appendf(sql, "\nLIMIT %lld", (long long)request->limit);
    sqlite3_str_appendall(sql, ";\n");
    free(order);
    sqlite3_free(body);
    return cli_need(sqlite3_str_finish(sql));
}

struct table_outcome list_print(const struct selection *selection,
                                const struct list_request *request)
{
    char *sql = list_sql(selection, request), *columns = sql_header(request->name, "table");
    if (columns && request->sort && !strstr(columns, request->sort)) {
        char *more;
        if (asprintf(&more, "%s, %s", columns, request->sort) < 0)
            more = NULL;
        free(columns);
        columns = cli_need(more);
    }
    struct table_style style = {request->format, columns};
    struct table_outcome outcome = table_print(stdout, &style, selection->store,
                                               sql ? store_query(selection->store, sql, "") : NULL);
    sqlite3_free(sql);
    free(columns);
    return outcome;
}

void print_remark(char *text)
{
    if (!text)
        return;
    char *safe = safe_text(text), *line = safe;
    int width = terminal_width(stdout);
    for (char *gap;
         width && strlen(line) > (size_t)width && (gap = memrchr(line, ' ', (size_t)width + 1));) {
        *gap = '\n';
        line = gap + 1;
    }
    puts(safe);
    free(safe);
    free(text);
}
