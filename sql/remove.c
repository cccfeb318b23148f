#include "sql/remove.h"

#include "sql/figures.h"
#include "sql/import.h"
#include "sql/jobs.h"
#include "sql/schema.h"

#include <stdlib.h>

struct doomed {
    struct store *store;
    int64_t *claims;
    size_t count, capacity;
};

static void add_claim(void *context, int64_t claim)
{
    struct doomed *doomed = context;
    if (parse_reserve(&doomed->claims, &doomed->capacity, doomed->count + 1, sizeof claim))
        doomed->claims[doomed->count++] = claim;
    else
        store_out_of_memory(doomed->store);
}

static int compare_ids(const void *left, const void *right)
{
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

/* For inputs named by path, one id stands for all their claims. */
static void find_claims(struct store *store, struct removal *removal, struct doomed *doomed)
{
    sqlite3_stmt *row =
        removal->jobs ? selection_query(removal->jobs, "SELECT id FROM job j WHERE {jobs}", NULL)
                      : NULL;
    while (store_step(store, row))
        jobs_list_claims(store, store_integer(row, 0), add_claim, doomed);
    for (size_t i = 0; removal->paths && i < removal->paths->count; i++) {
        /* A copy met under a second name is known only to table seen. */
        row = store_query(store,
                          "SELECT id FROM (SELECT id, path FROM input UNION ALL"
                          "  SELECT id, seen.path FROM seen CROSS JOIN input ON id = first_input "
                          "AND id = last_input)"
                          " WHERE path = ?1"
                          " OR substr(path, 1, length(rtrim(?1, '/')) + 1) = rtrim(?1, '/') || '/'",
                          "t", removal->paths->items[i]);
        size_t before = doomed->count;
        while (store_step(store, row))
            add_claim(doomed, STORE_FIRST_ID(store_integer(row, 0)));
        if (doomed->count == before)
            removal->unknown_path = removal->paths->items[i];
    }
    if (removal->unknown_path)
        doomed->count = 0;
    if (!doomed->count)
        return;
    qsort(doomed->claims, doomed->count, sizeof *doomed->claims, compare_ids);
    size_t kept = 1;
    for (size_t i = 1; i < doomed->count; i++)
        if (doomed->claims[i] != doomed->claims[kept - 1])
            doomed->claims[kept++] = doomed->claims[i];
    doomed->count = kept;
}

static bool make_list(struct store *store)
{
    return store_run(
        store,
        store_query(store, "CREATE TEMP TABLE IF NOT EXISTS removed (id INTEGER PRIMARY KEY)", ""));
}

bool removal_note(struct store *store, int64_t input)
{
    return make_list(store) &&
           store_run(store,
                     store_query(store, "INSERT OR IGNORE INTO removed VALUES (?)", "i", input));
}

#define OF_REMOVED                                                                                 \
    " WHERE EXISTS (SELECT 1 FROM removed WHERE id BETWEEN first_input AND last_input)"

bool removal_forget_files(struct store *store, double since)
{
    make_list(store);
    if (isnan(since))
        store_exec(store, "DELETE FROM seen" OF_REMOVED);
    else
        store_run(store, store_query(
                             store,
                             "UPDATE seen SET since = ?1,"
                             " outcome = CASE first_input WHEN last_input THEN ?2 ELSE outcome END,"
                             " first_input = nullif(first_input, last_input),"
                             " last_input = nullif(last_input, first_input)" OF_REMOVED,
                             "ri", since, (int64_t)IMPORT_TOO_OLD));
    return store_exec(store, "UPDATE last_import SET log = (SELECT max(id) FROM log)"
                             " WHERE log IN removed AND log NOT IN (SELECT id FROM log);"
                             "DELETE FROM removed");
}

static void remove_from_input(struct store *store, struct removal *removal, const int64_t *claims,
                              size_t count, struct job_changes *changes)
{
    int64_t input = STORE_OWNER(*claims);
    sqlite3_stmt *row = store_query(store,
                                    "SELECT path, (SELECT count(*) FROM claim WHERE id " STORE_OWNED
                                    ") FROM input WHERE id = ?1",
                                    "i", input);
    if (!store_step(store, row))
        return;
    bool whole = removal->paths || store_integer(row, 1) <= (int64_t)count;
    if (removal->announce)
        removal->announce(removal->context, store_text(row, 0), whole);
    sqlite3_reset(row);
    ++*(whole ? &removal->inputs : &removal->trimmed_inputs);
    if (removal->dry_run)
        return;
    removal_note(store, input);
    if (whole) {
        jobs_delete_input(store, input, changes);
        return;
    }
    for (size_t i = 0; i < count; i++)
        jobs_delete_claims(store, claims[i], claims[i], changes);
    /* Cut by date alone, it is what --since would have made of its file. */
    if (isnan(removal->before))
        jobs_mark_trimmed(store, input);
    else
        store_run(
            store,
            store_query(store,
                        "UPDATE input SET since = ?2 WHERE id = ?1 AND coalesce(since < ?2, 1)",
                        "ir", input, removal->before));
}

/* Names say what a user worked on, so they go with the last row that needs them. */
static void drop_unused_names(struct store *store)
{
    schema_note_used_names(store, "main", fact_table_count(), 0, STORE_MOST_INPUTS);
    store_exec(store, "DELETE FROM path WHERE id NOT IN used_path;"
                      "DELETE FROM place WHERE id NOT IN used_place");
    schema_forget_used_names(store);
}

bool removal_begin(struct store *store)
{
    struct job_changes changes = {0};
    store_exec(store, "BEGIN IMMEDIATE");
    jobs_rebuild(store, &changes);
    free(changes.buckets);
    return store_ok(store);
}

bool store_remove(struct store *store, struct removal *removal)
{
    struct doomed doomed = {.store = store};
    struct job_changes changes = {0};
    find_claims(store, removal, &doomed);
    for (size_t first = 0, next = 0; first < doomed.count && store_ok(store); first = next) {
        while (next < doomed.count &&
               STORE_OWNER(doomed.claims[next]) == STORE_OWNER(doomed.claims[first]))
            next++;
        remove_from_input(store, removal, &doomed.claims[first], next - first, &changes);
    }
    if (!removal->dry_run && doomed.count) {
        jobs_rebuild(store, &changes);
        removal_forget_files(store, removal->since);
        drop_unused_names(store);
    }
    if (!removal->dry_run && isnan(removal->since))
        store_run(store, store_query(store, "DELETE FROM left_out WHERE reach_time < ?", "r",
                                     removal->before));
    free(doomed.claims);
    free(changes.buckets);
    return store_ok(store);
}
