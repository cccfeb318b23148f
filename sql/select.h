/* The filters that reports and figures share, and the queries built on them.
 *
 * A query is a .sql file with {placeholders}. Only the filters given reach SQLite, as literals, so
 * it can use its indexes and --show-sql can print what runs: a line that holds a placeholder with
 * no value is left out. These are always on offer:
 *
 *   {jobs}       a condition on `j`, a row of table job
 *   {files}      a subquery: one row per selected job and path, of every kind
 *   {shown}      a condition on f.kind: data, unless all files are asked for
 *   {glob}       a condition on p.text, the path; no value without --include or --exclude
 *   {layer}      the layer's id; no value without --layer
 *   {by_layer}   empty with --layer, else no value; {all_layers} is its opposite
 *   {narrowed}   empty if a filter selects among files, else no value; {whole} is its opposite
 *   {one_job}    empty if exactly one job is selected, else no value; {many_jobs} is its opposite
 *   {restarted}  the states of a run that another follows
 *
 * Join a range of ids as `CROSS JOIN file_io f NOT INDEXED ON f.id BETWEEN ...`; see
 * schema/4_job_views.sql.
 *
 * Any other name stands for fragments/NAME.sql, or for NAME.sql if it holds a slash. */
#ifndef IOLOG_SELECT_H
#define IOLOG_SELECT_H

#include "sql/store.h"

struct text_list {
    const char **items;
    size_t count, capacity;
};

/* A filter that is not given is NULL, NAN or, for the layer, PARSE_LAYERS. */
struct store_filters {
    const char *job, *user, *program;
    double since, until;
    struct text_list include, exclude;
    enum parse_layer layer;
    bool all_files;
    bool dates_unstarted; /* `until` takes a job with no start by its end, or else its submission */
};

struct selection {
    struct store *store;
    struct store_filters filters;
    char *jobs, *glob; /* the conditions */
    bool one_job;
    /* Set by select_one_job(): the job, or the members of its array or heterogeneous job. */
    int64_t *keys;
    size_t key_count, key_capacity;
};

/* Whether --job can take this: 4103, 4103.0, 4107_1, 4107_[1-3,7], 4123+1 or @N. */
bool is_job_spelling(const char *text);

/* Selects every job that passes the filters. Free the selection whatever this returns. */
bool select_jobs(struct selection *selection, struct store *store,
                 const struct store_filters *filters);
void selection_free(struct selection *selection);

enum job_choice {
    JOB_NAMED,     /* the filters left no choice */
    JOB_LATEST,    /* of several, the one imported last */
    JOB_NONE,      /* no job passes, or the store failed */
    JOB_AMBIGUOUS, /* --job fits unrelated jobs, and the selection still holds them all */
};
enum job_choice select_one_job(struct selection *selection);

struct placeholder {
    const char *name, *value;
};

/* The text of `template` with its placeholders filled in, for sqlite3_free(); NULL after a failure.
 * `extra` ends with an entry that has no name, or is NULL. "{reports/jobs}" is that file. */
char *selection_sql(const struct selection *selection, const char *template,
                    const struct placeholder *extra);
/* The same, as a statement of store_query()'s with no parameters bound. */
sqlite3_stmt *selection_query(const struct selection *selection, const char *template,
                              const struct placeholder *extra);

/* `text` as an SQL expression that is harmless on a terminal, for sqlite3_free(). */
char *sql_literal(const char *text);

/* The value of the line "-- KEY: value" in NAME.sql, to be freed; NULL if there is none. */
char *sql_header(const char *name, const char *key);

/* What lists and figures leave out unless --all-files, by enum store_kind. */
struct kind_totals {
    int64_t files, read_bytes, written_bytes;
};
bool selection_rest(const struct selection *selection, struct kind_totals rest[STORE_KINDS]);

#endif
