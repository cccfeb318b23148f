#include "cmd/report/diagnose.h"

#include "sql/texts.h"

#include <stdlib.h>
#include <string.h>

#define CHECKS "checks/"

char *diagnose_sql(const struct selection *selection, const struct list_request *request)
{
    sqlite3_str *all = sqlite3_str_new(NULL);
    for (const struct sql_text *text = sql_texts; text->name; text++)
        if (strncmp(text->name, CHECKS, strlen(CHECKS)) == 0)
            sqlite3_str_appendf(all, "%sSELECT %Q, * FROM (\n{%s})\n",
                                sqlite3_str_length(all) ? "UNION ALL\n" : "",
                                text->name + strlen(CHECKS), text->name);
    char *template = cli_need(sqlite3_str_finish(all));
    char *checks = selection_sql(selection, template, NULL);
    struct list_request whole = *request;
    whole.name = "reports/diagnose";
    whole.extra = (const struct placeholder[]){{"checks", checks}, {NULL, NULL}};
    char *sql = checks ? list_sql(selection, &whole) : NULL;
    sqlite3_free(checks);
    sqlite3_free(template);
    return sql;
}

void diagnose_print(const struct selection *selection, const struct list_request *request)
{
    char *sql = diagnose_sql(selection, request);
    struct table_style style = {request->format, NULL};
    table_print(stdout, &style, selection->store,
                sql ? store_query(selection->store, sql, "") : NULL);
    sqlite3_free(sql);
}
