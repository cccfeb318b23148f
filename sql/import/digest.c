/* The sink: routes records to the digest's parts, and sends their rows off in batches. */
#include "sql/import/digest.h"

#include <stdlib.h>
#include <string.h>

#define BATCH_BYTES ((size_t)256 << 10)

void import_batch_free(struct import_batch *batch)
{
    if (!batch)
        return;
    rows_free(batch->names);
    rows_free(batch->places);
    rows_free(batch->log);
    rows_free(batch->facts);
    free(batch->path);
    free(batch->message);
    free(batch->left_out);
    free((void *)batch->input.format);
    free(batch);
}

bool digest_require(struct digest *digest, bool ok)
{
    digest->input.out_of_memory |= !ok;
    return ok;
}

void *digest_entry(struct digest *digest, struct parse_index *index, const void *key, size_t size,
                   bool *added)
{
    size_t before = index->count;
    int32_t number = parse_index_add(index, key, size);
    if (added)
        *added = index->count > before;
    return digest_require(digest, number >= 0) ? parse_index_value(index, number) : NULL;
}

void digest_note_time(struct digest *digest, double seconds)
{
    digest->input.earliest_s = fmin(digest->input.earliest_s, seconds);
    digest->input.latest_s = fmax(digest->input.latest_s, seconds);
}

static bool going_on(const struct digest *digest)
{
    const struct digest_input *input = &digest->input;
    return !input->out_of_memory && !input->given_up && !(input->too_old && input->has_run);
}

/* Hands over the rows so far. Unless that was the last, an empty batch takes its place. */
static bool deliver(struct digest *digest, bool last)
{
    struct digest_input *input = &digest->input;
    struct import_batch *batch = input->batch;
    struct import_batch *next = last ? NULL : calloc(1, sizeof *next);
    if (!digest_require(digest, last || next))
        return false;
    for (size_t table = digest->table_count; table-- > 0;) {
        struct rows *rows = digest->tables[table].rows;
        if (!rows)
            continue;
        digest->tables[table].last_cells = rows->cell_count;
        rows_survey(rows);
        rows->table = table;
        rows->next = batch->facts;
        batch->facts = rows;
        batch->size += rows_size(rows);
        digest->tables[table].rows = NULL;
    }
    batch->size += sizeof *batch + (batch->names ? rows_size(batch->names) : 0);
    batch->first = !input->delivered;
    batch->last = last;
    batch->path = strdup(input->path ? input->path : "");
    batch->input = input->facts;
    batch->input.format = input->facts.format ? strdup(input->facts.format) : NULL;
    batch->input.name_facts += input->run.user != NULL;
    input->delivered = true;
    input->pending_bytes = 0;
    input->batch = next;
    input->given_up = !digest->deliver(digest->context, batch);
    return !input->given_up;
}

struct rows *digest_row_at(struct digest *digest, size_t table, size_t width, int64_t number)
{
    struct digest_input *input = &digest->input;
    if (!going_on(digest) || !digest_require(digest, number <= UINT32_MAX))
        return NULL;
    if (input->pending_bytes > BATCH_BYTES && !deliver(digest, false))
        return NULL;
    input->pending_bytes += width * sizeof(sqlite3_int64);
    struct digest_table *held = &digest->tables[table];
    struct rows *rows = held->rows
                            ? rows_begin(&held->rows, width)
                            : rows_expect(&held->rows, width, width + held->last_cells * 3 / 2);
    if (digest_require(digest, rows))
        put_owned(rows, number);
    return rows;
}

struct rows *digest_row(struct digest *digest, size_t table, size_t width)
{
    struct rows *rows = digest_row_at(digest, table, width, digest->tables[table].next_id++);
    if (rows)
        rows->appends = true;
    return rows;
}

static void clear(struct digest *digest)
{
    struct digest_input *input = &digest->input;
    for (size_t table = 0; table < digest->table_count; table++) {
        rows_free(digest->tables[table].rows);
        digest->tables[table].rows = NULL;
        digest->tables[table].next_id = 0;
    }
    for (size_t i = 0; i < input->process_count; i++)
        free(input->processes[i].host);
    struct parse_index *indexes[] = {
        &input->mounts,
        &input->places,
        &input->series,
        &input->shared.traced,
        &input->shared.heat,
        &input->shared.by_rank,
        &input->events.chunk_keys,
    };
    for (size_t i = 0; i < sizeof indexes / sizeof indexes[0]; i++)
        parse_index_clear(indexes[i]);
    const void *owned[] = {
        input->names,        input->name_texts,     input->path,          input->damage,
        input->run.user,     input->run.command,    input->run.version,   input->processes,
        input->totals.bytes, input->totals.entries, input->events.events, input->events.keys,
        input->claim.bytes,  input->waits.own,      input->turns,
    };
    for (size_t i = 0; i < sizeof owned / sizeof owned[0]; i++)
        free((void *)owned[i]);
    import_batch_free(input->batch);
    *input = (struct digest_input){.earliest_s = NAN, .latest_s = NAN, .begin.job_id = PARSE_NONE};
}

static void digest_begin(struct digest *digest, const struct parse_begin *begin, const char *path)
{
    struct parse_begin record = *begin; /* it and the path may be this input's own */
    char *copy = strdup(path);
    clear(digest);
    digest->input.begin = record;
    digest->input.facts = (struct input_facts){.format = record.format,
                                               .bytes = record.bytes,
                                               .name_facts = record.job_id != PARSE_NONE,
                                               .since = digest->settings->since,
                                               .detail = digest->settings->keep_events};
    memcpy(digest->input.facts.earlier_hash, record.earlier_hash, sizeof record.earlier_hash);
    memcpy(digest->input.facts.hash, record.hash, sizeof record.hash);
    digest->input.path = copy;
    digest->input.batch = calloc(1, sizeof *digest->input.batch);
    digest_require(digest, copy && digest->input.batch);
}

static void restart(struct digest *digest)
{
    bool delivered = digest->input.delivered;
    digest_begin(digest, &digest->input.begin, digest->input.path);
    digest->input.delivered = delivered;
    if (digest->input.batch)
        digest->input.batch->restart = delivered;
}

static enum import_outcome outcome_of(const struct digest_input *input, enum parse_status status)
{
    if (input->out_of_memory || status == PARSE_SYSTEM)
        return IMPORT_REFUSED;
    if (input->too_old && (input->has_run || !input->claims))
        return IMPORT_TOO_OLD;
    if (status == PARSE_OK && !input->given_up)
        return input->damage ? IMPORT_SALVAGED : IMPORT_STORED;
    if (status == PARSE_UNFINISHED)
        return IMPORT_UNFINISHED;
    return status == PARSE_UNKNOWN ? IMPORT_UNKNOWN : IMPORT_FAILED;
}

/* Sends the last batch as it stands. False if the writer wants no more of the file. */
static bool digest_close(struct digest *digest, const struct parse_end *record)
{
    struct digest_input *input = &digest->input;
    bool is_store = record->status == PARSE_UNKNOWN && !input->path && store_is_store(record->path);
    if (!input->path)
        digest_begin(digest, &input->begin, record->path);
    struct import_batch *batch = input->batch;
    bool more = false;
    if (batch) {
        batch->outcome = outcome_of(input, record->status);
        batch->message = strdup(input->out_of_memory                ? "out of memory"
                                : batch->outcome == IMPORT_SALVAGED ? input->damage
                                                                    : record->message);
        batch->member = record->member;
        batch->is_store = is_store;
        batch->is_log = input->has_run;
        batch->incomplete = input->incomplete;
        batch->partly_too_old = input->too_old;
        more = deliver(digest, true);
    }
    clear(digest);
    return more;
}

static bool end(struct digest *digest, const struct parse_end *record)
{
    if (record->status == PARSE_OK && going_on(digest)) {
        digest_finish_claims(digest);
        if (digest->input.has_run) {
            digest_finish_events(digest);
            digest_finish_files(digest);
            digest_finish_processes(digest);
            digest_finish_log(digest);
        }
    }
    return digest_close(digest, record);
}

static bool take(void *context, enum parse_kind kind, const void *record)
{
    struct digest *digest = context;
    digest->input.records += kind != PARSE_WARNING && kind != PARSE_ACTIVITY;
    switch (kind) {
    case PARSE_BEGIN:
        digest_begin(digest, record, ((const struct parse_begin *)record)->path);
        break;
    case PARSE_RESTART:
        restart(digest);
        break;
    case PARSE_END:
        return end(digest, record);
    case PARSE_RUN:
        digest_run(digest, record);
        break;
    case PARSE_NAME:
        digest_name(digest, record);
        break;
    case PARSE_PROCESS:
        digest_process(digest, record);
        break;
    case PARSE_ACTIVITY:
        digest_activity(digest, record);
        break;
    case PARSE_TOTALS:
        digest_totals(digest, record);
        break;
    case PARSE_EVENT:
        digest_event(digest, record);
        break;
    case PARSE_HEATMAP:
        digest_heatmap(digest, record);
        break;
    case PARSE_STRIPES:
        digest_stripes(digest, record);
        break;
    case PARSE_MESSAGE:
        digest_message(digest, record);
        break;
    case PARSE_FUNCTION:
        digest_function(digest, record);
        break;
    case PARSE_COUNTERS:
        digest_counters(digest, record);
        break;
    case PARSE_JOB:
        digest_job(digest, record);
        break;
    case PARSE_SAMPLE:
        digest_sample(digest, record);
        break;
    case PARSE_WARNING:
        digest_warning(digest, record);
        break;
    }
    return going_on(digest);
}

struct digest *digest_new(const struct import_settings *settings,
                          bool (*deliver_batch)(void *context, struct import_batch *batch),
                          void *context)
{
    size_t tables = fact_table_count();
    struct digest *digest = calloc(1, sizeof *digest + tables * sizeof digest->tables[0]);
    if (!digest)
        return NULL;
    digest->settings = settings;
    digest->deliver = deliver_batch;
    digest->context = context;
    digest->table_count = tables;
    clear(digest);
    return digest;
}

struct parse_sink digest_sink(struct digest *digest)
{
    return (struct parse_sink){take, digest};
}

void digest_free(struct digest *digest)
{
    if (digest)
        clear(digest);
    free(digest);
}
