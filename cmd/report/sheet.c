#include "cmd/report/sheet.h"

#include "cmd/common/subject.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define LABEL_COLUMNS 12
#define FIRST_SETTING " \"NAME_EXCLUDE "

static void put_element(const struct sheet *sheet, const char *tag, const char *text)
{
    char *safe = safe_text(text);
    fprintf(sheet->out, "<%s>", tag);
    put_html(sheet->out, safe);
    fprintf(sheet->out, "</%s>\n", tag);
    free(safe);
}

/* Breaks at spaces, and only on a terminal, so that a pipe gets each line whole. */
static void put_wrapped(FILE *out, const char *text, int indent)
{
    char *safe = safe_text(text), *line = safe;
    int room = terminal_width(out) - indent;
    while (room > 0 && text_columns(line) > room) {
        char *gap = memrchr(line, ' ', (size_t)room + 1);
        if (gap && gap > line && isdigit((unsigned char)gap[-1])) /* a number keeps its unit */
            gap = memrchr(line, ' ', (size_t)(gap - line));
        if (!gap && !(gap = strchr(line, ' ')))
            break;
        fprintf(out, "%.*s\n%*s", (int)(gap - line), line, indent, "");
        line = gap + 1;
    }
    fprintf(out, "%s\n", line);
    free(safe);
}

static void end_facts(struct sheet *sheet)
{
    if (sheet->html && sheet->in_facts)
        fputs("</dl>\n", sheet->out);
    sheet->in_facts = false;
}

void sheet_section(struct sheet *sheet, const char *heading)
{
    end_facts(sheet);
    if (*heading || !sheet->section)
        sheet->section = heading;
}

void sheet_make_way(struct sheet *sheet)
{
    end_facts(sheet);
    if (sheet->section && sheet->html && *sheet->section)
        put_element(sheet, "h2", sheet->section);
    else if (sheet->section && !sheet->html && sheet->started)
        fputc('\n', sheet->out);
    sheet->section = NULL;
    sheet->started = true;
}

void sheet_title(struct sheet *sheet, const char *text)
{
    sheet_make_way(sheet);
    if (sheet->html) {
        put_element(sheet, "h1", text);
        return;
    }
    char *safe = safe_text(text);
    fprintf(sheet->out, uses_colour(sheet->out) ? "\033[1m%s\033[0m\n" : "%s\n", safe);
    free(safe);
}

void sheet_fact(struct sheet *sheet, const char *label, const char *text)
{
    bool repeated = sheet->in_facts && strcmp(label, sheet->label.text) == 0;
    if (!sheet->in_facts) {
        sheet_make_way(sheet);
        fputs(sheet->html ? "<dl>\n" : "", sheet->out);
    }
    sheet->in_facts = true;
    snprintf(sheet->label.text, sizeof sheet->label.text, "%s", label);
    if (sheet->html) {
        if (!repeated)
            put_element(sheet, "dt", label);
        put_element(sheet, "dd", text);
        return;
    }
    fprintf(sheet->out, uses_colour(sheet->out) ? "\033[1m%-*s\033[0m " : "%-*s ",
            LABEL_COLUMNS - 1, repeated ? "" : label);
    put_wrapped(sheet->out, text, LABEL_COLUMNS);
}

void sheet_remark(struct sheet *sheet, char *text)
{
    if (!text)
        return;
    sheet_make_way(sheet);
    if (sheet->html)
        put_element(sheet, "p", text);
    else
        put_wrapped(sheet->out, text, 0);
    free(text);
}

void sheet_incomplete(struct sheet *sheet, const struct selection *selection, const char *label)
{
    char *text = selection_incomplete_line(selection);
    if (!text)
        return;
    char *settings = strstr(text, FIRST_SETTING);
    if (settings)
        *settings++ = '\0';
    if (label)
        sheet_fact(sheet, label, text);
    else
        sheet_remark(sheet, cli_need(strdup(text)));
    /* Quoted lines for Darshan's configuration stand alone and unbroken, ready to paste. */
    for (char *line; (line = strsep(&settings, "\""));) {
        if (!*line || *line == ' ')
            continue;
        sheet_make_way(sheet);
        char *safe = safe_text(line);
        if (sheet->html)
            put_element(sheet, "pre", line);
        else
            fprintf(sheet->out, "%s\n", safe);
        free(safe);
    }
    free(text);
}
