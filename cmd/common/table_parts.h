/* What the files of the table printer share. */
#ifndef IOLOG_TABLE_PARTS_H
#define IOLOG_TABLE_PARTS_H

#include "cmd/common/table.h"

struct table {
    FILE *out;
    struct table_style style;
    const char *const *names;
    size_t count;
    size_t incomplete_column; /* `count` if there is none */
    struct table_outcome outcome;
    char **keys; /* JSON's */

    /* A table for people holds its first rows, to learn the widths. */
    struct table_column {
        size_t source;
        int width;
        bool numeric, optional, known, varies;
    } * columns;
    size_t column_count;
    struct table_cell {
        char *text;
        double number; /* to sort by; NAN if there is none */
    } * cells;
    size_t cell_count, cell_capacity;
    bool laid_out, fitted;
};

void people_open(struct table *table);
void people_add(struct table *table, const struct table_value *values, bool incomplete);
void people_close(struct table *table);

/* Writes the visible cells as a row, or as the headings that open the table. */
void html_row(const struct table *table, const struct table_cell *cells, bool headings);
void html_close(const struct table *table);

#endif
