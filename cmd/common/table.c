/* The printer's entry points, and the two formats for scripts. */
#include "cmd/common/table_parts.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *cli_format(const struct cli_option *option, const char *argument)
{
    static const char *const names[] = {"table", "csv", "json"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (strcasecmp(argument, names[i]) == 0) {
            *(enum table_format *)option->target = (enum table_format)i;
            return NULL;
        }
    }
    return "table, csv or json";
}

struct table_value integer_value(int64_t integer)
{
    return (struct table_value){integer == PARSE_NONE ? VALUE_NULL : VALUE_INTEGER,
                                .integer = integer};
}

struct table_value real_value(double real)
{
    return (struct table_value){isnan(real) ? VALUE_NULL : VALUE_REAL, .real = real};
}

struct table_value text_value(const char *text)
{
    return (struct table_value){text ? VALUE_TEXT : VALUE_NULL, .text = text};
}

struct table_value column_value(sqlite3_stmt *row, int column)
{
    int type = sqlite3_column_type(row, column);
    if (type == SQLITE_INTEGER)
        return (struct table_value){VALUE_INTEGER, .integer = sqlite3_column_int64(row, column)};
    return type == SQLITE_FLOAT ? real_value(sqlite3_column_double(row, column))
                                : text_value(store_text(row, column));
}

static void put_integer(FILE *out, int64_t integer)
{
    char digits[24], *at = digits + sizeof digits;
    uint64_t size = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
    do
        *--at = (char)('0' + size % 10);
    while (size /= 10);
    if (integer < 0)
        *--at = '-';
    fwrite_unlocked(at, 1, (size_t)(digits + sizeof digits - at), out);
}

/* The short form if it reads back as the same number. */
static void put_real(FILE *out, double real)
{
    char text[32];
    if (fabs(real) < 1e15 && real == trunc(real)) {
        put_integer(out, (int64_t)real);
        return;
    }
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, real);
        if (digits == 17 || strtod(text, NULL) == real)
            break;
    }
    fputs_unlocked(text, out);
}

static bool is_plain(const char *text, const char *special)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (*at < ' ' || *at >= 0x7f)
            return false;
    return !strpbrk(text, special);
}

/* A spreadsheet would run text that starts like a formula, so that gets a leading apostrophe. Line
 * breaks and tabs stay, inside quotes; other control characters are spelled out. */
static void put_csv_text(FILE *out, const char *text)
{
    const char *start = text + strspn(text, " ");
    bool formula = *start && strchr("=+-@\t\r\n", *start) && start[1];
    if (!formula && *text && is_plain(text, "\",;")) {
        fputs_unlocked(text, out);
        return;
    }
    fputs_unlocked(formula ? "\"'" : "\"", out);
    while (*text) {
        char *piece = cli_need(strndup(text, strcspn(text, "\"\n\t"))), *safe = safe_text(piece);
        fputs_unlocked(safe, out);
        text += strlen(piece);
        if (*text == '"')
            putc_unlocked('"', out);
        if (*text)
            putc_unlocked(*text++, out);
        free(piece);
        free(safe);
    }
    putc_unlocked('"', out);
}

static char *json_text(const char *text)
{
    json_t *string = json_string(text);
    if (!string) { /* not UTF-8, which only a user's own query can give */
        char *safe = safe_text(text);
        string = json_string(safe);
        free(safe);
    }
    char *encoded = cli_need(json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII));
    json_decref(string);
    return encoded;
}

static void put_value(const struct table *table, struct table_value value)
{
    bool json = table->style.format == FORMAT_JSON;
    if (value.type == VALUE_INTEGER) {
        put_integer(table->out, value.integer);
    } else if (value.type == VALUE_REAL && (isfinite(value.real) || !json)) {
        put_real(table->out, value.real);
    } else if (value.type != VALUE_TEXT) {
        fputs_unlocked(json ? "null" : "", table->out);
    } else if (json) {
        char *encoded = json_text(value.text);
        fputs_unlocked(encoded, table->out);
        free(encoded);
    } else {
        put_csv_text(table->out, value.text);
    }
}

static bool is_for_people(const struct table *table)
{
    return table->style.format == FORMAT_TABLE || table->style.format == FORMAT_HTML;
}

struct table *table_open(FILE *out, const struct table_style *style, const char *const *names,
                         size_t count)
{
    struct table *table = cli_need(malloc(sizeof *table));
    *table = (struct table){.out = out, .style = *style, .names = names, .count = count};
    while (table->incomplete_column < count &&
           strcmp(names[table->incomplete_column], "incomplete") != 0)
        table->incomplete_column++;
    if (is_for_people(table))
        people_open(table);
    if (style->format == FORMAT_JSON) {
        table->keys = cli_need(calloc(count + 1, sizeof *table->keys));
        for (size_t i = 0; i < count; i++)
            table->keys[i] = json_text(names[i]);
    }
    for (size_t i = 0; style->format == FORMAT_CSV && i < count; i++) {
        put_csv_text(out, names[i]);
        putc_unlocked(i + 1 < count ? ',' : '\n', out);
    }
    return table;
}

void table_add(struct table *table, const struct table_value *values)
{
    const struct table_value *flag = &values[table->incomplete_column];
    bool incomplete =
        table->incomplete_column < table->count && flag->type == VALUE_INTEGER && flag->integer;
    table->outcome.incomplete |= incomplete;
    table->outcome.rows++;
    if (is_for_people(table)) {
        people_add(table, values, incomplete);
        return;
    }
    if (table->keys)
        fputs_unlocked(table->outcome.rows == 1 ? "[\n{" : ",\n{", table->out);
    for (size_t i = 0; i < table->count; i++) {
        if (i)
            putc_unlocked(',', table->out);
        if (table->keys) {
            fputs_unlocked(table->keys[i], table->out);
            putc_unlocked(':', table->out);
        }
        put_value(table, values[i]);
    }
    putc_unlocked(table->keys ? '}' : '\n', table->out);
}

struct table_outcome table_close(struct table *table)
{
    struct table_outcome outcome = table->outcome;
    if (is_for_people(table))
        people_close(table);
    if (table->keys)
        fputs(outcome.rows ? "\n]\n" : "[]\n", table->out);
    for (size_t i = 0; table->keys && i < table->count; i++)
        free(table->keys[i]);
    free(table->keys);
    free(table);
    return outcome;
}

struct table_outcome table_print(FILE *out, const struct table_style *style, struct store *store,
                                 sqlite3_stmt *rows)
{
    /* A query that fails outright prints nothing, not even a header. */
    bool more = sqlite3_stmt_busy(rows) || store_step(store, rows);
    size_t count = (size_t)sqlite3_column_count(rows);
    if (!count || !store_ok(store))
        return (struct table_outcome){0};
    const char **names = cli_need(calloc(count, sizeof *names));
    struct table_value *values = cli_need(calloc(count + 1, sizeof *values));
    for (size_t i = 0; i < count; i++)
        names[i] = cli_need((void *)sqlite3_column_name(rows, (int)i));
    struct table *table = table_open(out, style, names, count);
    for (; more && !ferror_unlocked(out); more = store_step(store, rows)) {
        for (size_t i = 0; i < count; i++)
            values[i] = column_value(rows, (int)i);
        table_add(table, values);
    }
    struct table_outcome outcome = table_close(table);
    sqlite3_reset(rows);
    free(names);
    free(values);
    return outcome;
}
