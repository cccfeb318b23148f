/* Turns a card's rows into lines; sheet.h describes the phrases. */
#include "cmd/report/sheet.h"
#include "sql/texts.h"

#include <stdlib.h>
#include <string.h>

#define NAME_BYTES 64
#define CONTINUATION "\n--  "

/* The text between braces, filled in from the row. False if its part is to be left out. */
static bool put_field(FILE *out, sqlite3_stmt *row, const char *field, int size)
{
    char name[NAME_BYTES];
    bool is_test = *field == '?' || *field == '!';
    snprintf(name, sizeof name, "%.*s", size - is_test, field + is_test);
    char *noun = strchr(name, ':');
    if (noun)
        *noun++ = '\0';
    int column = 0;
    while (column < sqlite3_column_count(row) && strcmp(sqlite3_column_name(row, column), name))
        column++;
    if (column == sqlite3_column_count(row))
        exit(cli_fail("a card has no column %s", name));
    struct table_value value = column_value(row, column);
    if (is_test)
        return (value.type == VALUE_TEXT || sqlite3_column_double(row, column)) == (*field == '?');
    if (value.type == VALUE_NULL)
        return false;
    if (noun) {
        fputs(human_things(sqlite3_column_int64(row, column), noun).text, out);
        return true;
    }
    char *cell = table_cell(name, value, false);
    fputs(cell, out);
    free(cell);
    return true;
}

/* Reads `*phrase` to its end or that of its part. Returns text to free; NULL if it is left out. */
static char *fill_part(const char **phrase, sqlite3_stmt *row)
{
    char *text = NULL;
    size_t size = 0;
    bool known = true;
    FILE *out = cli_need(open_memstream(&text, &size));
    while (**phrase) {
        char next = *(*phrase)++;
        if (next == ']')
            break;
        if (next == '[') {
            char *part = fill_part(phrase, row);
            fputs(part ? part : "", out);
            free(part);
        } else if (next == '{') {
            int field_size = (int)strcspn(*phrase, "}");
            known &= put_field(out, row, *phrase, field_size);
            *phrase += field_size + ((*phrase)[field_size] != '\0');
        } else {
            fputc(next, out);
        }
    }
    fclose(out);
    if (known)
        return text;
    free(text);
    return NULL;
}

/* The separator of a part that turns out to be the first goes too. */
static char *fill(const char *phrase, sqlite3_stmt *row)
{
    char *text = fill_part(&phrase, row);
    const char *start = text ? text + strspn(text, ",; ") : "";
    if (*start)
        return memmove(text, start, strlen(start) + 1);
    free(text);
    return NULL;
}

/* The comment that starts at `line`, with its continuations. */
static char *whole_comment(const char *line)
{
    char *comment = cli_need(strdup(line)), *out = comment;
    for (;; line += strlen(CONTINUATION) + 1) {
        size_t size = strcspn(line, "\n");
        out = mempcpy(out, line, size);
        line += size;
        if (strncmp(line, CONTINUATION, strlen(CONTINUATION)) != 0)
            break;
    }
    *out = '\0';
    return comment;
}

/* Prints one comment's line for this row, or adds to `list` and keeps the label there. */
static void say(struct sheet *sheet, const char *line, sqlite3_stmt *row, sqlite3_str *list,
                struct short_text *list_label)
{
    bool is_remark = strncmp(line, "say: ", 5) == 0, is_list = strncmp(line, "list: ", 6) == 0;
    if (!is_remark && !is_list && strncmp(line, "fact: ", 6) != 0)
        return;
    char *comment = whole_comment(strchr(line, ' ') + 1), *colon = strstr(comment, ": ");
    if (is_remark || !colon) {
        sheet_remark(sheet, fill(comment, row));
        free(comment);
        return;
    }
    *colon = '\0';
    char *label = fill(comment, row), *text = fill(colon + 2, row);
    if (label && text && is_list) {
        snprintf(list_label->text, sizeof list_label->text, "%s", label);
        sqlite3_str_appendf(list, "%s%s", sqlite3_str_length(list) ? ", " : "", text);
    } else if (label && text) {
        sheet_fact(sheet, label, text);
    }
    free(label);
    free(text);
    free(comment);
}

static int64_t print_card(struct sheet *sheet, const struct selection *selection, const char *name,
                          const struct placeholder *extra)
{
    char template[2 * NAME_BYTES];
    snprintf(template, sizeof template, "{%s}", name);
    sqlite3_stmt *row = selection_query(selection, template, extra);
    sqlite3_str *list = sqlite3_str_new(NULL);
    struct short_text list_label = {""};
    int64_t rows = 0;
    for (; store_step(selection->store, row); rows++)
        for (const char *line = sql_text(name); strncmp(line, "-- ", 3) == 0;
             line = strchr(line, '\n') + 1)
            say(sheet, line + 3, row, list, &list_label);
    if (sqlite3_str_length(list))
        sheet_fact(sheet, list_label.text, sqlite3_str_value(list));
    sqlite3_free(sqlite3_str_finish(list));
    return rows;
}

int64_t sheet_cards(struct sheet *sheet, const struct selection *selection, const char *names,
                    const struct placeholder *extra)
{
    int64_t rows = 0;
    while (names && *(names += strspn(names, ", "))) {
        char name[NAME_BYTES];
        int size = (int)strcspn(names, ", ");
        snprintf(name, sizeof name, "reports/cards/%.*s", size, names);
        rows += print_card(sheet, selection, name, extra);
        names += size;
    }
    return rows;
}
