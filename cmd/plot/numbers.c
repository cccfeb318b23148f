/* The plotted numbers, on their way to the table printer. */
#include "cmd/plot/making.h"

#include <string.h>

#define MAX_COLUMNS 24

struct figure_numbers {
    const char *names[MAX_COLUMNS];
    struct table_value row[MAX_COLUMNS];
    size_t columns, filled;
    struct table *table; /* opened with the first row, so that a refusal prints nothing */
};

void numbers_begin(struct figure *figure, const char *columns)
{
    struct figure_numbers *numbers =
        figure->request->numbers ? figure_array(figure, 1, sizeof *numbers) : NULL;
    for (size_t length; numbers && *columns; columns += length + strspn(columns + length, ", ")) {
        length = strcspn(columns, ",");
        numbers->names[numbers->columns++] = figure_text(figure, "%.*s", (int)length, columns);
    }
    figure->numbers = numbers;
}

static struct table *table_of(struct figure *figure)
{
    struct figure_numbers *numbers = figure->numbers;
    if (!numbers->table)
        numbers->table = table_open(figure->request->numbers,
                                    &(struct table_style){.format = figure->request->format},
                                    numbers->names, numbers->columns);
    return numbers->table;
}

static void add(struct figure *figure, struct table_value value)
{
    struct figure_numbers *numbers = figure->numbers;
    if (!numbers)
        return;
    numbers->row[numbers->filled++] = value;
    if (numbers->filled == numbers->columns) {
        table_add(table_of(figure), numbers->row);
        numbers->filled = 0;
    }
}

void number(struct figure *figure, int64_t value)
{
    add(figure, integer_value(value));
}

void number_real(struct figure *figure, double value)
{
    add(figure, real_value(value));
}

void number_text(struct figure *figure, const char *text)
{
    add(figure, text_value(text));
}

void number_cell(struct figure *figure, const struct plot_cells *cells, size_t cell)
{
    int64_t estimated = cells->estimated[PARSE_READ][cell];
    add_count(&estimated, cells->estimated[PARSE_WRITE][cell]);
    number(figure, cells->bytes[PARSE_READ][cell]);
    number(figure, cells->bytes[PARSE_WRITE][cell]);
    number(figure, estimated);
}

void numbers_end(struct figure *figure)
{
    if (figure->numbers)
        table_close(table_of(figure));
}
