/* Turns filters into SQL conditions, and picks the job for a view of one. */
#include "sql/select.h"

#include "sql/jobs.h"
#include "sql/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

#define LONGEST_ID 18

static bool take_number(const char **text, long long *number)
{
    size_t size = strspn(*text, "0123456789");
    *number = strtoll(*text, NULL, 10);
    *text += size;
    return size > 0 && size <= LONGEST_ID;
}

/* "1-3,7]" or "1-99:2%5]" */
static bool add_task_list(sqlite3_str *sql, const char **text)
{
    long long first, last, stride, limit;
    /* The row for the tasks that still wait goes by its own spelling, whose limit may have changed.
     */
    int size = (int)strcspn(*text + 1, "%]");
    sqlite3_str_appendf(sql, " AND (j.array_pending = '%.*q' OR j.array_pending GLOB '%.*q%%*'",
                        size, *text + 1, size, *text + 1);
    do {
        ++*text;
        if (!take_number(text, &first))
            return false;
        last = first, stride = 1;
        if ((**text == '-' && (++*text, !take_number(text, &last))) ||
            (**text == ':' && (++*text, !take_number(text, &stride))) ||
            (**text == '%' && (++*text, !take_number(text, &limit))))
            return false;
        sqlite3_str_appendf(
            sql, " OR (j.array_task BETWEEN %lld AND %lld AND (j.array_task - %lld) %% %lld = 0)",
            first, last, first, stride);
    } while (**text == ',');
    sqlite3_str_appendall(sql, ")");
    return *(*text)++ == ']';
}

static bool add_job(sqlite3_str *sql, const char *text)
{
    long long id, part;
    bool is_key = *text == '@';
    text += is_key;
    if (!take_number(&text, &id))
        return false;
    if (is_key) {
        sqlite3_str_appendf(sql, "j.id = %lld", id);
        return !*text;
    }
    char mark = *text;
    if (mark == '_' || mark == '+') {
        sqlite3_str_appendf(sql, mark == '_' ? "j.array_job_id = %lld" : "j.het_job_id = %lld", id);
        text++;
        if (mark == '_' && *text == '[') {
            if (!add_task_list(sql, &text))
                return false;
        } else if (take_number(&text, &part)) {
            sqlite3_str_appendf(sql, " AND j.%s = %lld", mark == '_' ? "array_task" : "het_offset",
                                part);
        } else {
            return false;
        }
    } else if (mark == '.') {
        sqlite3_str_appendf(sql, "j.job_id = %lld", id);
    } else {
        sqlite3_str_appendf(
            sql, "(j.job_id = %lld OR j.array_job_id = %lld OR j.het_job_id = %lld)", id, id, id);
    }
    return !*text || (*text == '.' && text[1]); /* a step stands for its job */
}

bool is_job_spelling(const char *text)
{
    sqlite3_str *sql = sqlite3_str_new(NULL);
    bool valid = add_job(sql, text);
    sqlite3_free(sqlite3_str_finish(sql));
    return valid;
}

char *sql_literal(const char *text)
{
    char *valid = valid_text(text);
    if (!valid)
        return NULL;
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendall(sql, "'");
    ucs4_t character;
    for (const uint8_t *at = (uint8_t *)valid, *next; (next = u8_next(&character, at)); at = next) {
        if (uc_is_cntrl(character) || uc_is_property_bidi_control(character))
            sqlite3_str_appendf(sql, "' || char(%d) || '", (int)character);
        else if (character == '\'')
            sqlite3_str_appendall(sql, "''");
        else
            sqlite3_str_append(sql, (const char *)at, (int)(next - at));
    }
    sqlite3_str_appendall(sql, "'");
    free(valid);
    return sqlite3_str_finish(sql);
}

static char *job_condition(const struct store_filters *filters)
{
    sqlite3_str *sql = sqlite3_str_new(NULL);
    if (filters->job)
        add_job(sql, filters->job);
    else
        sqlite3_str_appendall(sql, "1");
    const char *user = filters->user;
    long long uid;
    if (user && take_number(&user, &uid) && !*user)
        sqlite3_str_appendf(sql, " AND (j.uid = %lld OR j.user = '%lld')", uid, uid);
    else if (user)
        sqlite3_str_appendf(sql, " AND j.user = %z", sql_literal(filters->user));
    if (filters->program)
        sqlite3_str_appendf(sql, " AND coalesce(j.program, j.name) = %z",
                            sql_literal(filters->program));
    if (!isnan(filters->since))
        sqlite3_str_appendf(sql, " AND j.start_time >= %.0f", filters->since);
    if (!isnan(filters->until))
        sqlite3_str_appendf(sql, " AND %s < %.0f",
                            filters->dates_unstarted
                                ? "coalesce(j.start_time, j.end_time, j.submit_time)"
                                : "j.start_time",
                            filters->until);
    return sqlite3_str_finish(sql);
}

/* A pattern fits a whole path, all that lies below it, and if it is relative a path's end. */
static void add_globs(sqlite3_str *sql, const struct text_list *globs)
{
    for (size_t i = 0; i < globs->count; i++) {
        const char *glob = globs->items[i];
        size_t size = strlen(glob);
        while (size > 1 && glob[size - 1] == '/')
            size--;
        bool anchored = *glob == '/' || *glob == '*', open_ended = size && glob[size - 1] == '*';
        for (int form = 0; form < 4; form++) {
            bool inside = form & 1, below = form & 2;
            if ((inside && anchored) || (below && open_ended))
                continue;
            char *pattern = sqlite3_mprintf("%s%.*s%s", inside ? "*/" : "", (int)size, glob,
                                            !below                   ? ""
                                            : strcmp(glob, "/") == 0 ? "*"
                                                                     : "/*");
            sqlite3_str_appendf(sql, "%sp.text GLOB %z", i || form ? " OR " : "(",
                                sql_literal(pattern ? pattern : ""));
            sqlite3_free(pattern);
        }
    }
    sqlite3_str_appendall(sql, globs->count ? ")" : "");
}

static char *glob_condition(const struct store_filters *filters)
{
    sqlite3_str *sql = sqlite3_str_new(NULL);
    add_globs(sql, &filters->include);
    if (filters->exclude.count)
        sqlite3_str_appendall(sql, filters->include.count ? " AND NOT " : "NOT ");
    add_globs(sql, &filters->exclude);
    return sqlite3_str_finish(sql);
}

bool select_jobs(struct selection *selection, struct store *store,
                 const struct store_filters *filters)
{
    bool has_globs = filters->include.count || filters->exclude.count;
    *selection = (struct selection){.store = store,
                                    .filters = *filters,
                                    .jobs = job_condition(filters),
                                    .glob = has_globs ? glob_condition(filters) : NULL};
    if (!selection->jobs || (has_globs && !selection->glob))
        return store_out_of_memory(store);
    selection->one_job =
        store_scalar(store, selection_query(selection,
                                            "SELECT count(*) FROM"
                                            " (SELECT 1 FROM job j WHERE {jobs} LIMIT 2)",
                                            NULL)) == 1;
    return store_ok(store);
}

void selection_free(struct selection *selection)
{
    sqlite3_free(selection->jobs);
    sqlite3_free(selection->glob);
    free(selection->keys);
    *selection = (struct selection){0};
}

static void take_keys(struct selection *selection, const char *template)
{
    struct store *store = selection->store;
    sqlite3_stmt *row = selection_query(selection, template, NULL);
    while (store_step(store, row)) {
        if (parse_reserve(&selection->keys, &selection->key_capacity, selection->key_count + 1,
                          sizeof *selection->keys))
            selection->keys[selection->key_count++] = store_integer(row, 0);
        else
            store_out_of_memory(store);
    }
}

/* An array or heterogeneous job: one owner, one leading id, and no member twice unless requeued. */
static bool are_related(const struct selection *selection)
{
    return store_scalar(
               selection->store,
               selection_query(selection,
                               "SELECT count(coalesce(array_job_id, het_job_id)) = count(*)"
                               " AND count(DISTINCT coalesce(array_job_id, het_job_id)) = 1"
                               " AND count(DISTINCT user) <= 1 AND count(DISTINCT cluster) <= 1"
                               " AND count(DISTINCT coalesce(array_task, het_offset, -1)) > 1"
                               " AND count(DISTINCT coalesce(array_task, het_offset, -1))"
                               "     >= total(coalesce(state, '') NOT IN (" RESTARTED_STATES "))"
                               " FROM job j WHERE {jobs}",
                               NULL)) == 1;
}

enum job_choice select_one_job(struct selection *selection)
{
    enum job_choice choice = JOB_NAMED;
    if (selection->one_job || selection->filters.job) {
        take_keys(selection, "SELECT id FROM job j WHERE {jobs} ORDER BY id");
        if (selection->key_count > 1 && !are_related(selection))
            return JOB_AMBIGUOUS;
    } else {
        choice = JOB_LATEST;
        take_keys(selection, "SELECT j.id FROM last_import CROSS JOIN job_log USING (log)"
                             " CROSS JOIN job j ON j.id = job_log.job WHERE {jobs}");
        if (!selection->key_count)
            take_keys(selection,
                      "SELECT id FROM job j WHERE {jobs} ORDER BY last_claim DESC LIMIT 1");
    }
    if (!selection->key_count || !store_ok(selection->store))
        return JOB_NONE;
    if (selection->key_count == 1) {
        sqlite3_free(selection->jobs);
        selection->jobs = sqlite3_mprintf("j.id = %lld", (long long)selection->keys[0]);
        selection->one_job = true;
    }
    return selection->jobs || store_out_of_memory(selection->store) ? choice : JOB_NONE;
}

bool selection_rest(const struct selection *selection, struct kind_totals rest[STORE_KINDS])
{
    memset(rest, 0, STORE_KINDS * sizeof *rest);
    sqlite3_stmt *row =
        selection->filters.all_files ? NULL : selection_query(selection, "{rest}", NULL);
    while (store_step(selection->store, row))
        rest[(uint64_t)store_integer(row, 0) % STORE_KINDS] =
            (struct kind_totals){sqlite3_column_int64(row, 1), sqlite3_column_int64(row, 2),
                                 sqlite3_column_int64(row, 3)};
    return store_ok(selection->store);
}
