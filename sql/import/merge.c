/* Another store as an input. It is copied in a transaction of its own, since damage in it spoils
 * the whole transaction, while a second thread checks it. */
#include "sql/import/merge.h"

#include "sql/import/since.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STEPS_BETWEEN_LOOKS 1000000

/* Holds the locks of both stores, or neither while it waits: two imports that merged each other's
 * stores would otherwise each wait to commit. */
static bool lock_both(struct writer *writer, struct store *other, const char *path)
{
    for (int tries = 0; writer_begin(writer); tries++) {
        if (!store_open(other, path, STORE_READ, writer->store->keep_waiting) ||
            !store_is_being_written(other))
            return store_ok(other);
        if (!store_may_wait(other, tries)) {
            other->failure = SQLITE_BUSY;
            return store_fail(other, "another command is writing it");
        }
        store_close(other);
        writer_save(writer);
        sqlite3_sleep(STORE_WAIT_MS + (tries + 1) * (getpid() % 97) % STORE_WAIT_MS);
    }
    return false;
}

/* Rows are copied unread, so this is what keeps a damaged page out of our store. */
static void *check(void *context)
{
    struct store *other = context;
    store_exec(other, "PRAGMA cache_size = -1024"); /* each page is read once */
    sqlite3_stmt *row = store_query(other, "PRAGMA quick_check(1)", "");
    const char *verdict = store_step(other, row) ? store_text(row, 0) : NULL;
    if (verdict && strcmp(verdict, "ok") != 0) {
        const char *last_line = strrchr(verdict, '\n');
        other->failure = SQLITE_CORRUPT;
        store_fail(other, "%s", last_line ? last_line + 1 : verdict);
    }
    return NULL;
}

static void add_to_plan(struct writer *writer, struct merge_plan *plan, int64_t id, bool follows)
{
    if (!follows || plan->runs[plan->count - 1].last + 1 != id) {
        if (!parse_reserve(&plan->runs, &plan->capacity, plan->count + 1, sizeof *plan->runs)) {
            store_out_of_memory(writer->store);
            return;
        }
        plan->runs[plan->count++] = (struct input_run){id, id, writer->next_input - id};
    }
    plan->runs[plan->count - 1].last = id;
    writer->next_input++;
}

enum {
    ID,
    HASH,
    LABELS,
    DETAIL,
    NAME_FACTS,
    IS_LOG,
    INCOMPLETE,
    START_TIME,
    SINCE,
};

static int64_t stored_copy(struct writer *writer, sqlite3_stmt *row, bool detail)
{
    struct input_facts input = {.labels = store_text(row, LABELS),
                                .detail = detail,
                                .name_facts = store_integer(row, NAME_FACTS),
                                .since = fmax(store_real(row, SINCE), writer->settings->since)};
    if (sqlite3_column_bytes(row, HASH) != sizeof input.hash)
        return PARSE_NONE;
    memcpy(input.hash, sqlite3_column_blob(row, HASH), sizeof input.hash);
    return writer_find_copy(writer, &input);
}

/* Takes a claim's bucket and facts. A log's claim is known to be too old if it comes here at all.
 */
static bool leave_out_if_old(struct writer *writer, sqlite3_stmt *claim, bool is_log)
{
    struct parse_job job;
    struct left_out left_out;
    int header = claim_column(claim, 1, &job);
    if (header < 0 || (CLAIM_TYPE(header) == CLAIM_LOG) != is_log)
        return false;
    if (reaches_past((uint8_t)header, &job, store_integer(claim, 0), writer->settings->since,
                     &left_out))
        note_left_out(writer->store, &left_out);
    return is_too_old(&job, writer->settings->since);
}

static void leave_out_log(struct writer *writer, int64_t log)
{
    sqlite3_stmt *claim = store_query(
        writer->store, "SELECT bucket, facts FROM other.claim WHERE id " STORE_OWNED, "i", log);
    while (store_step(writer->store, claim))
        leave_out_if_old(writer, claim, true);
}

static void plan_inputs(struct writer *writer, struct merge_plan *plan, struct merge_result *result)
{
    struct store *store = writer->store;
    sqlite3_stmt *row = store_query(
        store,
        "SELECT i.id, hash, labels, detail, name_facts, l.id NOT NULL, incomplete,"
        " origin_time + start_s, since FROM other.input i LEFT JOIN other.log l ON l.id = i.id"
        " ORDER BY i.id",
        "");
    for (bool follows = false; store_step(store, row);) {
        int64_t id = store_integer(row, ID);
        if (id < 1 || id > STORE_MOST_INPUTS) {
            store_fail(store, "an input has the id %lld", (long long)id);
            continue;
        }
        bool too_old = store_real(row, START_TIME) < writer->settings->since;
        bool detail = writer->settings->keep_events && store_integer(row, DETAIL) == 1;
        if (too_old)
            leave_out_log(writer, id);
        int64_t copy = too_old ? PARSE_NONE : stored_copy(writer, row, detail);
        bool taken = !too_old && copy == PARSE_NONE;
        result->outcomes[taken ? IMPORT_STORED : too_old ? IMPORT_TOO_OLD : IMPORT_REPEATED]++;
        if (!too_old)
            writer_note_input(writer, taken ? writer->next_input : copy,
                              store_integer(row, IS_LOG));
        if (taken) {
            add_to_plan(writer, plan, id, follows);
            plan->detail |= detail;
            result->incomplete += store_integer(row, INCOMPLETE) == 1;
        }
        plan->partial |= !taken;
        result->partly_too_old |= too_old;
        follows = taken && store_ok(store);
    }
}

/* All inputs keep their ids if those lie beyond ours, and leave room for more. */
static void keep_ids_if_free(struct writer *writer, struct merge_plan *plan)
{
    struct input_run *first = plan->runs, *last = first + plan->count - 1;
    if (plan->partial || first->shift > 0 || last->last > STORE_MOST_INPUTS / 2)
        return;
    for (const struct input_run *run = first; run <= last; run++)
        if (writer->last_log >= run->first + run->shift &&
            writer->last_log <= run->last + run->shift) {
            writer->last_log -= run->shift;
            break;
        }
    writer->first_met = first->first;
    writer->last_met = last->last;
    writer->next_input = last->last + 1;
    *first = (struct input_run){first->first, last->last, 0};
    plan->count = 1;
}

/* A dump holds many jobs, so --since takes out the old ones once it is here. Returns whether there
 * were any. */
static bool trim_dumps(struct writer *writer, int64_t first_input, struct merge_result *result)
{
    struct store *store = writer->store;
    bool trimmed = false;
    store_run(store,
              store_query(
                  store,
                  "UPDATE main.input SET since = ?2 WHERE id >= ?1 AND NOT coalesce(since > ?2, 0)",
                  "ir", first_input, writer->settings->since));
    sqlite3_stmt *claim = store_query(
        store, "SELECT bucket, facts, id FROM main.claim WHERE id >= ? << 32", "i", first_input);
    while (store_step(store, claim)) {
        int64_t id = store_integer(claim, 2), input = STORE_OWNER(id);
        if (!leave_out_if_old(writer, claim, false))
            continue;
        trimmed = true;
        jobs_delete_claims(store, id, id, &writer->changes);
        if (store_scalar(store, store_query(store, "SELECT 1 FROM main.claim WHERE id " STORE_OWNED,
                                            "i", input)) != 1) {
            jobs_delete_input(store, input, &writer->changes);
            result->outcomes[IMPORT_STORED]--;
            result->outcomes[IMPORT_TOO_OLD]++;
        }
    }
    return trimmed;
}

static int is_interrupted(void *context)
{
    return !store_may_wait(context, 0);
}

static void copy_store(struct writer *writer, struct store *other, struct merge_result *result)
{
    struct store *store = writer->store;
    struct merge_plan plan = {0};
    store_exec(store, "ATTACH %Q AS other; PRAGMA other.cache_size = -2048",
               sqlite3_db_filename(other->db, "main"));
    pthread_t checker;
    bool in_parallel = pthread_create(&checker, NULL, check, other) == 0;
    sqlite3_progress_handler(store->db, STEPS_BETWEEN_LOOKS, is_interrupted, store);
    plan_inputs(writer, &plan, result);
    store_exec(store,
               "INSERT INTO main.left_out SELECT * FROM other.left_out WHERE 1" LEFT_OUT_UPSERT);
    if (plan.count && store_ok(store)) {
        keep_ids_if_free(writer, &plan);
        merge_copy(writer, &plan);
        if (!isnan(writer->settings->since))
            result->partly_too_old |=
                trim_dumps(writer, plan.runs->first + plan.runs->shift, result);
    }
    sqlite3_progress_handler(store->db, 0, NULL, NULL);
    free(plan.runs);
    if (store->failure == SQLITE_INTERRUPT)
        sqlite3_interrupt(other->db);
    if (in_parallel)
        pthread_join(checker, NULL);
    else
        check(other);
}

/* Our own faults, such as a full disk, end the import. The other store's cost only that store. */
static void move_blame(struct store *store, struct store *other)
{
    int code = store->failure;
    bool unfit = !store_ok(store) && (code == SQLITE_OK || code == SQLITE_ERROR ||
                                      code == SQLITE_CONSTRAINT || code == SQLITE_MISMATCH);
    if (unfit && store_ok(other)) {
        store_fail(other, "%s", store_cause(store));
        other->failure = SQLITE_CORRUPT;
    }
    if (!store_ok(other) || code == SQLITE_INTERRUPT)
        store_recover(store);
}

static void describe_failure(const struct store *other, struct merge_result *result)
{
    bool damaged = other->failure == SQLITE_CORRUPT || other->failure == SQLITE_NOTADB;
    *result = (struct merge_result){.failure = damaged ? IMPORT_FAILED : IMPORT_REFUSED};
    snprintf(result->message, sizeof result->message, "%s%s",
             damaged ? "the store is damaged: " : "", store_cause(other));
}

void writer_merge(struct writer *writer, const struct parse_file *file, struct merge_result *result)
{
    struct store *store = writer->store, other = {0};
    *result = (struct merge_result){0};
    if (*writer->labels) {
        result->failure = IMPORT_REFUSED;
        snprintf(result->message, sizeof result->message,
                 "a store's inputs keep the labels that they were imported with, so --as-job, "
                 "--cluster, --timezone and --fields cannot apply");
        return;
    }
    if (writer_save(writer) && lock_both(writer, &other, file->path)) {
        int64_t last_log = writer->last_log;
        copy_store(writer, &other, result);
        if (store_ok(store) && store_ok(&other)) {
            const int64_t *counts = result->outcomes;
            writer_remember(
                writer, file,
                &(struct import_memory){.outcome = IMPORT_STORED,
                                        .inputs = counts[IMPORT_STORED] + counts[IMPORT_REPEATED],
                                        .partly_too_old = result->partly_too_old,
                                        .all_read = true});
            writer_save(writer);
        } else {
            *result = (struct merge_result){0};
            move_blame(store, &other);
            writer_roll_back(writer);
            writer->last_log = last_log;
        }
        if (sqlite3_db_filename(store->db, "other"))
            store_exec(store, "DETACH other");
    }
    if (!store_ok(&other))
        describe_failure(&other, result);
    store_close(&other);
}
