/* Fills in the placeholders of a query; select.h lists them. */
#include "sql/jobs.h"
#include "sql/select.h"
#include "sql/texts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789_-/"
#define NAME_BYTES 64
#define MAX_DEPTH 8

struct expansion {
    struct store *store;
    const struct placeholder *lists[2];
    sqlite3_str *sql;
};

/* The next "{name}" before `end`, whose name goes in `name`. */
static const char *find_placeholder(const char *text, const char *end, char name[NAME_BYTES])
{
    for (const char *at = text; (at = memchr(at, '{', (size_t)(end - at))); at++) {
        size_t size = strspn(at + 1, NAME_CHARACTERS);
        if (size && size < NAME_BYTES && at[1 + size] == '}') {
            memcpy(name, at + 1, size);
            name[size] = '\0';
            return at;
        }
    }
    return NULL;
}

static const struct placeholder *look_up(const struct expansion *e, const char *name)
{
    for (size_t i = 0; i < 2; i++)
        for (const struct placeholder *entry = e->lists[i]; entry && entry->name; entry++)
            if (strcmp(entry->name, name) == 0)
                return entry;
    return NULL;
}

static bool has_all_values(const struct expansion *e, const char *line, const char *end)
{
    char name[NAME_BYTES];
    for (const char *at = line; (at = find_placeholder(at, end, name)); at++) {
        const struct placeholder *entry = look_up(e, name);
        if (entry && !entry->value)
            return false;
    }
    return true;
}

/* Values are copied as they are; only files are expanded further. */
static void expand(struct expansion *e, const char *text, int depth)
{
    for (const char *end; *text; text = end) {
        end = strchrnul(text, '\n');
        end += *end != '\0';
        if (!has_all_values(e, text, end))
            continue;
        char name[NAME_BYTES], file[2 * NAME_BYTES];
        bool is_comment = strncmp(text + strspn(text, " "), "--", 2) == 0;
        for (const char *at; !is_comment && (at = find_placeholder(text, end, name));
             text = at + strlen(name) + 2) {
            sqlite3_str_append(e->sql, text, (int)(at - text));
            const struct placeholder *entry = look_up(e, name);
            snprintf(file, sizeof file, "%s%s", strchr(name, '/') ? "" : "fragments/", name);
            if (entry)
                sqlite3_str_appendall(e->sql, entry->value);
            else if (sql_text(file) && depth < MAX_DEPTH)
                expand(e, sql_text(file), depth + 1);
            else
                store_fail(e->store, "no query is named %s", file);
        }
        sqlite3_str_append(e->sql, text, (int)(end - text));
    }
}

char *selection_sql(const struct selection *selection, const char *template,
                    const struct placeholder *extra)
{
    const struct store_filters *filters = &selection->filters;
    bool by_layer = filters->layer != PARSE_LAYERS, narrowed = by_layer || selection->glob;
    char layer[16];
    snprintf(layer, sizeof layer, "%d", (int)filters->layer);
    const struct placeholder shared[] = {
        {"jobs", selection->jobs},
        {"shown", filters->all_files ? "1" : "f.kind = 0"},
        {"glob", selection->glob},
        {"layer", by_layer ? layer : NULL},
        {"by_layer", by_layer ? "" : NULL},
        {"all_layers", by_layer ? NULL : ""},
        {"narrowed", narrowed ? "" : NULL},
        {"whole", narrowed ? NULL : ""},
        {"one_job", selection->one_job ? "" : NULL},
        {"many_jobs", selection->one_job ? NULL : ""},
        {"restarted", RESTARTED_STATES},
        {NULL, NULL},
    };
    if (!store_ok(selection->store))
        return NULL;
    struct expansion e = {selection->store, {extra, shared}, sqlite3_str_new(NULL)};
    expand(&e, template, 0);
    char *sql = sqlite3_str_finish(e.sql);
    if (!sql)
        store_out_of_memory(selection->store);
    return sql;
}

sqlite3_stmt *selection_query(const struct selection *selection, const char *template,
                              const struct placeholder *extra)
{
    char *sql = selection_sql(selection, template, extra);
    sqlite3_stmt *statement = sql ? store_query(selection->store, sql, "") : NULL;
    sqlite3_free(sql);
    return statement;
}

char *sql_header(const char *name, const char *key)
{
    char start[NAME_BYTES];
    snprintf(start, sizeof start, "-- %s: ", key);
    const char *text = sql_text(name), *value = text ? strstr(text, start) : NULL;
    if (!value)
        return NULL;
    value += strlen(start);
    return strndup(value, strcspn(value, "\n"));
}
