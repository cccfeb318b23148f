/* The one printer: any rows as a table for people, or as CSV or JSON for scripts.
 *
 * A column's name gives its unit, and so its look in a table: *_bytes and bytes, *_s, *_time,
 * *_per_s (bytes), *_efficiency and *_share, *_j. In a row whose column `incomplete` is set, sums
 * are marked as lower bounds. */
#ifndef IOLOG_TABLE_H
#define IOLOG_TABLE_H

#include "cmd/common/cli.h"
#include "cmd/common/text.h"

#include <stdio.h>

#define AT_LEAST ">="

enum table_format {
    FORMAT_TABLE,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_HTML, /* a table for people, as markup */
};
const char *cli_format(const struct cli_option *option, const char *argument); /* table_format */

struct table_value {
    enum {
        VALUE_NULL,
        VALUE_INTEGER,
        VALUE_REAL,
        VALUE_TEXT,
        VALUE_FIGURE /* for people only: text that is aligned as a number */
    } type;
    union {
        int64_t integer;
        double real;
        const char *text;
    };
};

/* These take PARSE_NONE, NAN and NULL for unknown. */
struct table_value integer_value(int64_t integer);
struct table_value real_value(double real);
struct table_value text_value(const char *text);
/* Text lasts until the statement moves on. */
struct table_value column_value(sqlite3_stmt *row, int column);

struct table_style {
    enum table_format format;
    /* For a table, the columns to show, comma-separated, under readable headings. One that is
     * unknown in every row is left out, and so is one marked "name?" that is the same in every
     * row. NULL shows every column under its own name. */
    const char *columns;
};

struct table_outcome {
    int64_t rows;
    bool incomplete; /* some row was */
};

struct table;
/* The names must outlast the table. */
struct table *table_open(FILE *out, const struct table_style *style, const char *const *names,
                         size_t count);
void table_add(struct table *table, const struct table_value *values);
struct table_outcome table_close(struct table *table);

/* Prints the rows of a statement, from the one it is on if it has begun. It may be NULL after a
 * failure of the store. */
struct table_outcome table_print(FILE *out, const struct table_style *style, struct store *store,
                                 sqlite3_stmt *rows);

/* A value as a table shows it under that column's name: safe text, to be freed. */
char *table_cell(const char *name, struct table_value value, bool at_least);
/* "read_bytes" is headed "read". */
struct short_text table_heading(const char *name);
/* Writes safe text so that it stays text in HTML, in an attribute too. */
void put_html(FILE *out, const char *text);
/* The width to fit, or 0 if `out` is no terminal. */
int terminal_width(FILE *out);
bool uses_colour(FILE *out);

#endif
