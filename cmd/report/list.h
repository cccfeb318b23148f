/* A report that is one query: a file of sql/reports/, shown by the table printer. Comment lines at
 * the top of the file say how:
 *
 *   -- title: the heading
 *   -- order: an ORDER BY over the query's columns
 *   -- table: the columns that people see; see struct table_style
 *   -- note:  a line under the table
 *   -- cards: cards under the table; see sheet.h
 *   -- empty: a card to show if there are no rows
 *   -- more:  how to see the rows past the limit, if not with --limit 0; "-" says nothing
 *   -- sortable: a part with the columns that are cheap to order all rows by
 *
 * Besides the shared placeholders it gets {order}, and {leaders}: the limit, if the order is its
 * own or by a sortable column. */
#ifndef IOLOG_LIST_H
#define IOLOG_LIST_H

#include "cmd/common/subject.h"
#include "cmd/report/sheet.h"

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
/* The rows alone, on standard output. */
struct table_outcome list_print(const struct selection *selection,
                                const struct list_request *request);

/* The list for people, with all that its header asks for. */
struct table_outcome list_show(struct sheet *sheet, const struct selection *selection,
                               const struct list_request *request);

#endif
