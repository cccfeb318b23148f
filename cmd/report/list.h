/* A report that is one query: a file of sql/reports/, shown by the table printer. Comment lines at
 * the top of the file say how:
 *
 *   -- title: the heading
 *   -- order: an ORDER BY over the query's columns
 *   -- table: the columns that people see; see struct table_style
 *   -- note:  a line under the table
 *
 * Besides the shared placeholders it gets {leaders}: the limit, if the order is its own. */
#ifndef IOLOG_LIST_H
#define IOLOG_LIST_H

#include "cmd/common/subject.h"
#include "cmd/common/table.h"

struct list_request {
    const char *name; /* "reports/jobs" */
    enum table_format format;
    int64_t limit; /* 0 for all */
    const char *sort;
    bool reverse;
    const struct placeholder *extra; /* at most LIST_MAX_EXTRA */
};
#define LIST_MAX_EXTRA 8

/* The whole query, for sqlite3_free(); NULL after a failure. Exits if `sort` names no column. */
char *list_sql(const struct selection *selection, const struct list_request *request);
struct table_outcome list_print(const struct selection *selection,
                                const struct list_request *request);

/* Prints a line of a report for people, made safe and wrapped to the terminal, and frees it. It may
 * be NULL. */
void print_remark(char *text);

#endif
