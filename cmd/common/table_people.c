/* Aligned tables. The first rows fix the layout, so that any number of rows print in little memory.
 */
#include "cmd/common/table_parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define LAYOUT_ROWS 2000
#define GAP 2
#define NARROWEST_TEXT 28

int terminal_width(FILE *out)
{
    struct winsize size;
    if (!isatty(fileno(out)))
        return 0;
    return ioctl(fileno(out), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

bool uses_colour(FILE *out)
{
    const char *terminal = getenv("TERM"), *refusal = getenv("NO_COLOR");
    return isatty(fileno(out)) && terminal && strcmp(terminal, "dumb") != 0 &&
           !(refusal && *refusal);
}

void people_open(struct table *table)
{
    table->columns = cli_need(calloc(table->count + 1, sizeof *table->columns));
    const char *list = table->style.columns;
    for (size_t i = 0; !list && i < table->count; i++)
        table->columns[table->column_count++].source = i;
    while (list && *(list += strspn(list, ", ?"))) {
        size_t size = strcspn(list, ", ?");
        for (size_t i = 0; i < table->count && table->column_count < table->count; i++)
            if (strlen(table->names[i]) == size && memcmp(table->names[i], list, size) == 0)
                table->columns[table->column_count++] =
                    (struct table_column){.source = i, .optional = list[size] == '?'};
        list += size;
    }
}

static int total_width(const struct table *table)
{
    int width = -GAP;
    for (size_t i = 0; i < table->column_count; i++)
        width += table->columns[i].width ? table->columns[i].width + GAP : 0;
    return width;
}

static struct table_column *widest_text(struct table *table)
{
    struct table_column *widest = NULL;
    for (size_t i = 0; i < table->column_count; i++) {
        struct table_column *column = &table->columns[i];
        if (!column->numeric && column->width > NARROWEST_TEXT &&
            (!widest || column->width > widest->width))
            widest = column;
    }
    return widest;
}

/* Long texts are shortened first. Then a report drops columns from the right; a user's own query
 * keeps all that it asked for. */
static void fit(struct table *table, int room)
{
    int slack = 0, rightmost = (int)table->column_count - 1;
    for (size_t i = 0; i < table->column_count; i++)
        if (!table->columns[i].numeric && table->columns[i].width > NARROWEST_TEXT)
            slack += table->columns[i].width - NARROWEST_TEXT;
    for (; table->style.columns && rightmost > 2 && total_width(table) - slack > room;
         rightmost--) {
        struct table_column *column = &table->columns[rightmost];
        if (!column->numeric && column->width > NARROWEST_TEXT)
            slack -= column->width - NARROWEST_TEXT;
        column->width = 0;
    }
    for (struct table_column *widest; total_width(table) > room && (widest = widest_text(table));)
        widest->width--;
    table->fitted = true;
}

static void align_row(const struct table *table, const struct table_cell *cells, bool headings)
{
    bool bold = headings && uses_colour(table->out);
    fputs(bold ? "\033[1m" : "", table->out);
    int gap = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const struct table_column *column = &table->columns[i];
        if (!column->width)
            continue;
        if (table->fitted && !column->numeric)
            shorten_text(cells[i].text, column->width);
        int room = column->width - text_columns(cells[i].text);
        room = room > 0 ? room : 0;
        fprintf(table->out, "%*s%s", gap + (column->numeric ? room : 0), "", cells[i].text);
        gap = GAP + (column->numeric ? 0 : room);
    }
    fputs(bold ? "\033[0m\n" : "\n", table->out);
}

static void print_row(const struct table *table, struct table_cell *cells, bool headings)
{
    (table->style.format == FORMAT_HTML ? html_row : align_row)(table, cells, headings);
    for (size_t i = 0; i < table->column_count; i++)
        free(cells[i].text);
}

static void lay_out(struct table *table)
{
    struct table_cell *headings = cli_need(calloc(table->column_count + 1, sizeof *headings));
    for (size_t i = 0; i < table->column_count; i++) {
        struct table_column *column = &table->columns[i];
        const char *name = table->names[column->source];
        headings[i].text = safe_text(table->style.columns ? table_heading(name).text : name);
        if (text_columns(headings[i].text) > column->width)
            column->width = text_columns(headings[i].text);
        if (table->style.columns && (!column->known || (column->optional && !column->varies)))
            column->width = 0;
    }
    int room = table->style.format == FORMAT_HTML ? 0 : terminal_width(table->out);
    if (room)
        fit(table, room);
    print_row(table, headings, true);
    free(headings);
    table->laid_out = true;
}

static void print_held(struct table *table)
{
    if (!table->laid_out)
        lay_out(table);
    for (size_t at = 0; at < table->cell_count; at += table->column_count)
        print_row(table, &table->cells[at], false);
    table->cell_count = 0;
}

void people_add(struct table *table, const struct table_value *values, bool incomplete)
{
    if (!parse_reserve(&table->cells, &table->cell_capacity,
                       table->cell_count + table->column_count, sizeof *table->cells))
        cli_need(NULL);
    for (size_t i = 0; i < table->column_count; i++) {
        struct table_column *column = &table->columns[i];
        struct table_value value = values[column->source];
        char *cell = table_cell(table->names[column->source], value, incomplete);
        double number = value.type == VALUE_INTEGER ? (double)value.integer
                        : value.type == VALUE_REAL  ? value.real
                                                    : NAN;
        table->cells[table->cell_count++] = (struct table_cell){cell, number};
        if (table->laid_out)
            continue;
        if (text_columns(cell) > column->width)
            column->width = text_columns(cell);
        column->numeric |= value.type != VALUE_NULL && value.type != VALUE_TEXT;
        column->known |= value.type != VALUE_NULL;
        column->varies |= strcmp(cell, table->cells[i].text) != 0;
    }
    if (table->laid_out || table->outcome.rows == LAYOUT_ROWS)
        print_held(table);
}

void people_close(struct table *table)
{
    if (table->outcome.rows || !table->style.columns)
        print_held(table);
    if (table->laid_out && table->style.format == FORMAT_HTML)
        html_close(table);
    free(table->cells);
    free(table->columns);
}
