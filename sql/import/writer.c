/* The one writer. It keeps a transaction open across inputs, because a commit, and even a
 * savepoint, costs more than a small log does. */
#include "sql/import/writer.h"

#include "sql/figures.h"
#include "sql/import/since.h"
#include "sql/remove.h"
#include "sql/schema.h"
#include "sql/write_behind.h"

#include <stdlib.h>
#include <string.h>

#define PENDING_BYTES ((size_t)512 << 10)
#define LARGE_JOB_CLAIMS INT64_C(500)

static void forget_ids(struct writer *writer)
{
    parse_index_clear(&writer->names.known);
    parse_index_clear(&writer->places.known);
}

/* Where a shard's ids start, so that those of all shards together take half of `most`. */
static int64_t shard_start(const struct import_settings *settings, int64_t most)
{
    return settings->shards ? most / 2 / settings->shards * settings->shard : 0;
}

bool writer_begin(struct writer *writer)
{
    struct store *store = writer->store;
    if (writer->in_transaction || !store_exec(store, "BEGIN IMMEDIATE"))
        return store_ok(store);
    writer->in_transaction = true;
    write_behind_resume(store->write_behind);
    int64_t version = store_scalar(store, store_query(store, "PRAGMA data_version", ""));
    if (version != writer->data_version) /* another command may have deleted paths */
        forget_ids(writer);
    writer->data_version = version;
    writer->next_input =
        store_scalar(store, store_query(store, "SELECT coalesce(max(id), ?) + 1 FROM input", "i",
                                        shard_start(writer->settings, STORE_MOST_INPUTS)));
    int64_t path_start = shard_start(writer->settings, UINT32_MAX);
    if (path_start) /* SQLite counts on from the highest id */
        store_run(
            store,
            store_query(store,
                        "INSERT INTO path SELECT ?1, '', ?1 WHERE NOT EXISTS (SELECT 1 FROM path)",
                        "i", path_start));
    return store_ok(store);
}

static void insert_pending(struct writer *writer, const char *table, struct pending *pending)
{
    rows_insert(writer->store, table, pending->first);
    pending->last->next = writer->spent;
    writer->spent = pending->first;
    *pending = (struct pending){0};
}

static void flush(struct writer *writer)
{
    char name[TABLE_NAME_BYTES];
    if (writer->logs.first)
        insert_pending(writer, "log", &writer->logs);
    for (size_t table = 0; table < writer->table_count; table++)
        if (writer->pending[table].first)
            insert_pending(writer, fact_table_name(table, name), &writer->pending[table]);
    writer->pending_bytes = 0;
}

static void resolve_names(const struct writer *writer, struct rows *rows)
{
    for (size_t column = 0; column < rows->width; column++) {
        uint16_t *type = &rows->columns[column].type;
        if (*type < CELL_NAME)
            continue;
        const struct id_map *map = *type == CELL_NAME ? &writer->names : &writer->places;
        for (size_t at = column; at < rows->cell_count; at += rows->width)
            if (rows->cells[at] != NULL_CELL)
                rows->cells[at] = map->ids[rows->cells[at]];
        *type = CELL_INTEGER;
    }
}

static void hold(struct writer *writer, struct pending *pending, struct rows *rows)
{
    rows->next = NULL;
    *(pending->last ? &pending->last->next : &pending->first) = rows;
    pending->last = rows;
    writer->pending_bytes += rows_size(rows);
}

static void add_rows(struct writer *writer, struct import_batch *batch)
{
    intern_names(writer, batch->names);
    intern_places(writer, batch->places);
    while (batch->facts && store_ok(writer->store)) {
        struct rows *rows = batch->facts;
        batch->facts = rows->next;
        rows->base = STORE_FIRST_ID(writer->input);
        resolve_names(writer, rows);
        hold(writer, &writer->pending[rows->table], rows);
    }
    if (batch->log) {
        batch->log->base = STORE_FIRST_ID(writer->input);
        hold(writer, &writer->logs, batch->log);
        batch->log = NULL;
    }
    if (writer->in_savepoint || writer->pending_bytes > PENDING_BYTES)
        flush(writer);
    if (!batch->facts) {
        batch->facts = writer->spent;
        writer->spent = NULL;
    }
}

/* By a copy that has only the jobs from `since` on, so the stored one keeps any before. */
static void replace_input(struct writer *writer, int64_t input, double since)
{
    struct store *store = writer->store;
    flush(writer);
    bool is_log = store_scalar(store, store_query(store, "SELECT 1 FROM main.log WHERE id = ?", "i",
                                                  input)) == 1;
    if (!is_log && !isnan(since) && keep_only_too_old(store, input, since, &writer->changes))
        jobs_mark_trimmed(store, input);
    else
        jobs_delete_input(store, input, &writer->changes);
    removal_note(writer->store, input);
    writer->replaced = true;
}

int64_t writer_find_copy(struct writer *writer, const struct input_facts *input)
{
    struct store *store = writer->store;
    sqlite3_stmt *copy =
        store_query(store,
                    "SELECT id, ?2 = labels, ?2 != '', (?3, ?4) > (detail, name_facts),"
                    " since NOT NULL AND NOT coalesce(?5 >= since, 0)"
                    "  AND NOT EXISTS (SELECT 1 FROM main.log WHERE id = input.id)"
                    " FROM main.input WHERE hash = ?1",
                    "btiir", input->hash, sizeof input->hash, input->labels, (int64_t)input->detail,
                    input->name_facts, input->since);
    if (!store_step(store, copy))
        return PARSE_NONE;
    int64_t id = store_integer(copy, 0);
    bool same_labels = store_integer(copy, 1), labelled = store_integer(copy, 2);
    bool more_facts = store_integer(copy, 3), more_jobs = store_integer(copy, 4);
    sqlite3_reset(copy);
    if (same_labels ? more_facts || more_jobs : labelled)
        replace_input(writer, id, input->since);
    else if (more_jobs)
        jobs_mark_trimmed(store, id);
    else
        return id;
    return PARSE_NONE;
}

/* Or a file that grows every night would be stored once a night. */
static void replace_shorter_self(struct writer *writer, const struct input_facts *input,
                                 const char *path)
{
    static const uint8_t none[sizeof input->earlier_hash];
    struct store *store = writer->store;
    if (memcmp(input->earlier_hash, none, sizeof none) == 0)
        return;
    int64_t id = store_scalar(
        store, store_query(store,
                           "SELECT id FROM input WHERE hash = ?1 AND format = ?2 AND labels = ?3"
                           " AND detail <= ?4 AND path = ?5",
                           "bttit", input->earlier_hash, sizeof none, input->format, input->labels,
                           (int64_t)input->detail, path));
    if (id != PARSE_NONE)
        replace_input(writer, id, input->since);
}

static void start_input(struct writer *writer, const struct import_batch *batch)
{
    struct store *store = writer->store;
    const struct import_settings *settings = writer->settings;
    writer->names.count = writer->places.count = 0;
    if (!batch->last && !writer->in_savepoint) {
        flush(writer);
        writer->in_savepoint = store_exec(store, "SAVEPOINT input");
    }
    struct input_facts input = batch->input;
    input.labels = writer->labels;
    writer->input = writer_find_copy(writer, &input);
    writer->repeated = writer->input != PARSE_NONE;
    if (writer->repeated)
        return;
    writer->input = writer->next_input++;
    if (writer->input > STORE_MOST_INPUTS)
        store_fail_full(store);
    char *path = import_full_path(settings->directory, batch->path);
    if (!path)
        store_out_of_memory(store);
    replace_shorter_self(writer, &input, path);
    store_run(store, store_query(store, "INSERT INTO input VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                                 "ittibtiir", writer->input, path, input.format, input.bytes,
                                 input.hash, sizeof input.hash, input.labels, (int64_t)input.detail,
                                 input.name_facts, input.since));
    free(path);
}

static void end_savepoint(struct writer *writer, bool keep)
{
    if (!writer->in_savepoint)
        return;
    store_exec(writer->store, keep ? "RELEASE input" : "ROLLBACK TO input; RELEASE input");
    writer->in_savepoint = false;
    if (!keep)
        forget_ids(writer);
}

void writer_abandon(struct writer *writer)
{
    end_savepoint(writer, false);
}

void writer_note_input(struct writer *writer, int64_t input, bool is_log)
{
    if (writer->first_met == PARSE_NONE || input < writer->first_met)
        writer->first_met = input;
    keep_largest(&writer->last_met, input);
    if (is_log)
        writer->last_log = input;
    writer->last_log_changed = true;
}

enum import_outcome writer_take(struct writer *writer, struct import_batch *batch)
{
    struct store *store = writer->store;
    bool usable =
        !batch->last || batch->outcome == IMPORT_STORED || batch->outcome == IMPORT_SALVAGED;
    if (batch->first)
        writer->repeated = false;
    if (!writer->repeated && (batch->restart || !usable))
        writer_abandon(writer);
    for (size_t i = 0; i < batch->left_out_count && writer_begin(writer); i++)
        note_left_out(store, &batch->left_out[i]);
    if (!writer->repeated && !usable)
        return batch->outcome;
    if (!writer_begin(writer))
        return IMPORT_FAILED;
    if (!writer->repeated && (batch->first || batch->restart))
        start_input(writer, batch);
    if (!writer->repeated)
        add_rows(writer, batch);
    if (!batch->last)
        return writer->repeated ? IMPORT_REPEATED : IMPORT_GOING_ON;

    end_savepoint(writer, true);
    writer_note_input(writer, writer->input, batch->is_log);
    return writer->repeated ? IMPORT_REPEATED : batch->outcome;
}

int64_t writer_rebuild(struct writer *writer)
{
    if (!writer_begin(writer))
        return 0;
    flush(writer);
    jobs_rebuild(writer->store, &writer->changes);
    return writer->changes.redone;
}

static bool commit(struct writer *writer)
{
    struct store *store = writer->store;
    int error = write_behind_pause(store->write_behind);
    if (error && store_ok(store)) {
        store->failure = SQLITE_IOERR;
        store_fail(store, "%s: disk I/O error: %s", store->path, strerror(error));
    }
    writer->in_transaction = false;
    return store_exec(store, "COMMIT");
}

bool writer_commit(struct writer *writer)
{
    struct store *store = writer->store;
    if (!(writer->in_transaction || writer->saved) || !writer_begin(writer))
        return store_ok(store);
    writer_rebuild(writer);
    if (writer->replaced)
        removal_forget_files(store, NAN);
    if (writer->last_log_changed)
        store_run(store, store_query(store, "UPDATE last_import SET log = ?1 WHERE log IS NOT ?1",
                                     "i", writer->last_log));
    writer->saved = writer->replaced = writer->last_log_changed = false;
    return commit(writer);
}

int64_t writer_finish(struct writer *writer)
{
    if (!writer_commit(writer) || !writer_begin(writer))
        return 0;
    int64_t dropped = drop_cut_jobs(writer->store, writer->settings->since);
    return commit(writer) ? dropped : 0;
}

bool writer_save(struct writer *writer)
{
    if (!writer->in_transaction)
        return store_ok(writer->store);
    if (writer->changes.count || writer->replaced) /* jobs must not outlive their logs */
        return writer_commit(writer);
    flush(writer);
    writer->saved = true;
    return commit(writer);
}

bool writer_is_mid_job(struct writer *writer)
{
    return writer->in_transaction &&
           store_scalar(writer->store,
                        store_query(writer->store,
                                    "SELECT count(*) = ?1 AND min(bucket) = max(bucket)"
                                    " FROM (SELECT bucket FROM claim ORDER BY id DESC LIMIT ?1)",
                                    "i", LARGE_JOB_CLAIMS)) == 1;
}

void writer_roll_back(struct writer *writer)
{
    if (!sqlite3_get_autocommit(writer->store->db))
        store_exec(writer->store, "ROLLBACK");
    writer->in_transaction = false;
    writer->changes.count = 0;
    writer->first_met = writer->last_met = PARSE_NONE;
}

static char *label_text(const struct import_settings *settings)
{
    sqlite3_str *text = sqlite3_str_new(NULL);
    const char *names[] = {"cluster", "timezone", "fields"};
    const char *values[] = {settings->cluster, settings->timezone, settings->fields};
    if (settings->as_job != PARSE_NONE)
        sqlite3_str_appendf(text, " --as-job %lld", (long long)settings->as_job);
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
        if (values[i])
            sqlite3_str_appendf(text, " --%s %Q", names[i], values[i]);
    return sqlite3_mprintf("%z", sqlite3_str_finish(text));
}

struct writer *writer_open(struct store *store, const struct import_settings *settings)
{
    size_t tables = fact_table_count();
    struct writer *writer = calloc(1, sizeof *writer + tables * sizeof writer->pending[0]);
    if (writer) {
        writer->store = store;
        writer->settings = settings;
        writer->table_count = tables;
        writer->first_met = writer->last_met = writer->last_log = PARSE_NONE;
        writer->labels = label_text(settings);
        for (int split = 0; split < 2; split++)
            writer->settings_texts[split] =
                sqlite3_mprintf(split ? "%s%s --shard %lld/%lld" : "%s%s", writer->labels,
                                settings->keep_events ? "" : " --totals-only",
                                (long long)settings->shard, (long long)settings->shards);
    }
    if (writer && writer->labels && writer->settings_texts[0] && writer->settings_texts[1])
        return writer;
    store_out_of_memory(store);
    writer_close(writer);
    return NULL;
}

void writer_close(struct writer *writer)
{
    if (!writer)
        return;
    rows_free(writer->spent);
    rows_free(writer->logs.first);
    for (size_t table = 0; table < writer->table_count; table++)
        rows_free(writer->pending[table].first);
    forget_ids(writer);
    free(writer->names.ids);
    free(writer->places.ids);
    free(writer->changes.buckets);
    sqlite3_free(writer->labels);
    sqlite3_free(writer->settings_texts[0]);
    sqlite3_free(writer->settings_texts[1]);
    free(writer);
}
