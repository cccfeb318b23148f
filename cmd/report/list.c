#include "cmd/report/list.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* For sqlite3_free(). */
static char *order_of(const struct list_request *request)
{
    sqlite3_str *sql = sqlite3_str_new(NULL);
    const char *sort = request->sort;
    /* Unknown last; text from A, numbers from the largest. */
    if (sort)
        sqlite3_str_appendf(
            sql, "\"%w\" IS NULL, CASE typeof(\"%w\") WHEN 'text' THEN \"%w\" END%s, \"%w\"%s, ",
            sort, sort, sort, request->reverse ? " DESC" : "", sort,
            request->reverse ? "" : " DESC");
    char *order = sql_header(request->name, "order");
    sqlite3_str_appendall(sql, order ? order : "NULL");
    free(order);
    return cli_need(sqlite3_str_finish(sql));
}

static char *text_of_query(const struct selection *selection, const char *name,
                           const struct placeholder *extra)
{
    char template[80];
    snprintf(template, sizeof template, "{%s}", name);
    return selection_sql(selection, template, extra);
}

static bool has_column(sqlite3_stmt *rows, const char *name)
{
    for (int i = 0; i < sqlite3_column_count(rows); i++)
        if (strcasecmp(sqlite3_column_name(rows, i), name) == 0)
            return true;
    return false;
}

/* Whether the query can pick its first rows before it works out the rest of their columns: in its
 * own order, or by a column of the part that its header calls sortable. */
static bool can_pick_leaders(const struct selection *selection, const struct list_request *request)
{
    if (!request->limit || !request->sort)
        return request->limit && !request->reverse;
    char *part = sql_header(request->name, "sortable");
    char *sql = part ? text_of_query(selection, part, NULL) : NULL;
    bool can = sql && has_column(store_query(selection->store, sql, ""), request->sort);
    sqlite3_free(sql);
    free(part);
    return can;
}

static char *body_of(const struct selection *selection, const struct list_request *request,
                     const char *order)
{
    char limit[24];
    snprintf(limit, sizeof limit, "%lld", (long long)request->limit);
    struct placeholder extra[LIST_MAX_EXTRA + 3] = {
        {"leaders", can_pick_leaders(selection, request) ? limit : NULL}, {"order", order}};
    for (size_t i = 0; request->extra && request->extra[i].name && i < LIST_MAX_EXTRA; i++)
        extra[i + 2] = request->extra[i];
    return text_of_query(selection, request->name, extra);
}

/* Ends the program, freeing the query first, if it has no such column. */
static void check_sort(struct store *store, char *body, char *order, const char *sort)
{
    sqlite3_stmt *rows = store_query(store, body, "");
    if (!rows || has_column(rows, sort))
        return;
    char names[2048] = "";
    for (int i = 0, size = 0; i < sqlite3_column_count(rows); i++, size = (int)strlen(names))
        sqlite3_snprintf((int)sizeof names - size, names + size, "%s%s", i ? ", " : "",
                         sqlite3_column_name(rows, i));
    sqlite3_free(body);
    sqlite3_free(order);
    cli_misuse("no column %s to sort by; this report has %s", sort, names);
}

char *list_sql(const struct selection *selection, const struct list_request *request)
{
    char *order = order_of(request), *body = body_of(selection, request, order);
    if (!body) {
        sqlite3_free(order);
        return NULL;
    }
    if (request->sort)
        check_sort(selection->store, body, order, request->sort);
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql, "SELECT * FROM (\n%s)\nORDER BY %s", body, order);
    if (request->limit)
        sqlite3_str_appendf(sql, "\nLIMIT %lld", (long long)request->limit);
    sqlite3_str_appendall(sql, ";\n");
    sqlite3_free(order);
    sqlite3_free(body);
    return cli_need(sqlite3_str_finish(sql));
}

static sqlite3_stmt *list_rows(const struct selection *selection,
                               const struct list_request *request)
{
    char *sql = list_sql(selection, request);
    sqlite3_stmt *rows = sql ? store_query(selection->store, sql, "") : NULL;
    sqlite3_free(sql);
    return rows;
}

/* The column that the rows are sorted by is shown second, where no terminal is too narrow for it.
 */
static char *columns_of(const struct list_request *request)
{
    char *columns = sql_header(request->name, "table"), *rest;
    if (!columns || !request->sort)
        return columns;
    char *chosen = NULL;
    size_t size = 0;
    FILE *out = cli_need(open_memstream(&chosen, &size));
    for (char *name = strtok_r(columns, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
        size_t letters = strcspn(name, "?");
        if (letters != strlen(request->sort) || strncasecmp(name, request->sort, letters) != 0)
            fprintf(out, "%s,", name);
        for (const char *letter = request->sort; name == columns && *letter; letter++)
            fprintf(out, letter[1] ? "%c" : "%c,", tolower((unsigned char)*letter));
    }
    fclose(out);
    free(columns);
    return chosen;
}

static struct table_outcome print_rows(FILE *out, enum table_format format, struct store *store,
                                       const struct list_request *request, sqlite3_stmt *rows)
{
    char *columns = columns_of(request);
    struct table_outcome outcome =
        table_print(out, &(struct table_style){format, columns}, store, rows);
    free(columns);
    return outcome;
}

struct table_outcome list_print(const struct selection *selection,
                                const struct list_request *request)
{
    return print_rows(stdout, request->format, selection->store, request,
                      list_rows(selection, request));
}

static void note_limit(struct sheet *sheet, const struct list_request *request)
{
    char *more = sql_header(request->name, "more"), *line;
    if (asprintf(&line, "The first %s; %s.", human_things(request->limit, "row").text,
                 more ? more : "--limit 0 shows all") < 0)
        cli_need(NULL);
    if (more && strcmp(more, "-") == 0)
        free(line);
    else
        sheet_remark(sheet, line);
    free(more);
}

struct table_outcome list_show(struct sheet *sheet, const struct selection *selection,
                               const struct list_request *request)
{
    struct table_outcome outcome = {0};
    sqlite3_stmt *rows = list_rows(selection, request);
    if (store_step(selection->store, rows)) {
        sheet_make_way(sheet);
        outcome = print_rows(sheet->out, sheet->html ? FORMAT_HTML : FORMAT_TABLE, selection->store,
                             request, rows);
        if (outcome.rows == request->limit)
            note_limit(sheet, request);
        sheet_remark(sheet, sql_header(request->name, "note"));
    }
    char *cards = sql_header(request->name, outcome.rows ? "cards" : "empty");
    if (cards && outcome.rows)
        sheet_section(sheet, "");
    sheet_cards(sheet, selection, cards, request->extra);
    free(cards);
    return outcome;
}
