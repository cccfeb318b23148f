/* A table for people as markup. A number's cell carries its value, so that a page can sort by it.
 */
#include "cmd/common/table_parts.h"

#include <math.h>
#include <string.h>

void put_html(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (strchr("&<>\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text, out);
    }
}

void html_row(const struct table *table, const struct table_cell *cells, bool headings)
{
    const char *tag = headings ? "th" : "td";
    fputs(headings ? "<div class=\"rows\"><table>\n<thead><tr>" : "<tr>", table->out);
    for (size_t i = 0; i < table->column_count; i++) {
        if (!table->columns[i].width)
            continue;
        fprintf(table->out, "<%s%s", tag, table->columns[i].numeric ? " class=\"n\"" : "");
        if (!headings && isfinite(cells[i].number))
            fprintf(table->out, " data-n=\"%.15g\"", cells[i].number);
        fputc('>', table->out);
        put_html(table->out, cells[i].text);
        fprintf(table->out, "</%s>", tag);
    }
    fputs(headings ? "</tr></thead><tbody>\n" : "</tr>\n", table->out);
}

void html_close(const struct table *table)
{
    fputs("</tbody></table></div>\n", table->out);
}
