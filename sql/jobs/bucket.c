#include "sql/jobs/bucket.h"

#include "sql/jobs.h"

#include <stdlib.h>
#include <string.h>

static void add_bucket(struct store *store, struct linked_claims *linked, int64_t bucket)
{
    int32_t listed = (int32_t)linked->listed.count;
    if (linked->bucket_count && (bucket == linked->buckets[0] ||
                                 parse_index_add(&linked->listed, &bucket, sizeof bucket) < listed))
        return;
    if (parse_reserve(&linked->buckets, &linked->bucket_capacity, linked->bucket_count + 1,
                      sizeof bucket))
        linked->buckets[linked->bucket_count++] = bucket;
    else
        store_out_of_memory(store);
}

static void load_bucket(struct store *store, struct linked_claims *linked, int64_t bucket)
{
    sqlite3_stmt *row =
        store_query(store, "SELECT id, alias, facts FROM claim WHERE bucket = ?", "i", bucket);
    while (store_step(store, row)) {
        const void *facts = sqlite3_column_blob(row, 2);
        size_t size = (size_t)sqlite3_column_bytes(row, 2);
        if (!size ||
            !parse_reserve(&linked->claims, &linked->capacity, linked->count + 1,
                           sizeof *linked->claims) ||
            !parse_reserve(&linked->bytes, &linked->byte_capacity, linked->byte_count + size, 1)) {
            store_out_of_memory(store);
            continue;
        }
        memcpy(linked->bytes + linked->byte_count, facts, size);
        linked->byte_count += size;
        linked->claims[linked->count++] =
            (struct claim){.id = store_integer(row, 0), .bucket = bucket, .size = size};
        if (store_integer(row, 1) != PARSE_NONE)
            add_bucket(store, linked, store_integer(row, 1));
    }
    if (bucket >= 0)
        return;
    row = store_query(store, "SELECT bucket FROM claim WHERE alias = ?", "i", bucket);
    while (store_step(store, row))
        add_bucket(store, linked, store_integer(row, 0));
}

static void identify(struct claim *claim, const uint8_t *bytes)
{
    claim->type = CLAIM_TYPE(*bytes);
    claim->flags = CLAIM_FLAGS(*bytes);
    claim->facts = bytes + 1;
    claim->end = bytes + claim->size;
    struct parse_job job;
    const uint8_t *at = claim->facts;
    record_unpack(&at, claim->end, &job);
    claim->identity = (struct identity){
        .job_id = number_of(&job, PARSE_JOB_ID),
        .array_task = number_of(&job, PARSE_ARRAY_TASK),
        .uid = number_of(&job, PARSE_UID),
        .user = text_field(&job, PARSE_USER),
        .cluster = text_field(&job, PARSE_CLUSTER),
        .name = text_field(&job, PARSE_JOB_NAME),
        .state = text_field(&job, PARSE_STATE),
        .user_cut = has_field(&job, PARSE_USER) && job.error[PARSE_USER] > 0,
        .cluster_cut = has_field(&job, PARSE_CLUSTER) && job.error[PARSE_CLUSTER] > 0,
        .submit_time = number_of(&job, PARSE_SUBMIT_TIME),
        .start_time = number_of(&job, PARSE_START_TIME),
        .end_time = number_of(&job, PARSE_END_TIME),
        .elapsed_s = number_of(&job, PARSE_ELAPSED_S),
        .zone_assumed = job.zone_assumed,
    };
}

bool linked_claims_load(struct store *store, struct linked_claims *linked, int64_t bucket)
{
    linked->bucket_count = linked->count = linked->byte_count = 0;
    parse_index_clear(&linked->listed);
    add_bucket(store, linked, bucket);
    for (size_t i = 0; i < linked->bucket_count; i++)
        load_bucket(store, linked, linked->buckets[i]);
    for (size_t i = 0, at = 0; i < linked->count; at += linked->claims[i++].size)
        identify(&linked->claims[i], linked->bytes + at);
    linked->groups = group_claims(linked->claims, linked->count);
    return linked->groups >= 0 ? store_ok(store) : store_out_of_memory(store);
}

void linked_claims_free(struct linked_claims *linked)
{
    parse_index_clear(&linked->listed);
    free(linked->buckets);
    free(linked->claims);
    free(linked->bytes);
}

bool jobs_list_claims(struct store *store, int64_t job, void (*found)(void *context, int64_t claim),
                      void *context)
{
    struct linked_claims linked = {0};
    sqlite3_stmt *row = store_query(
        store, "SELECT coalesce(bucket, job_id), first_claim FROM job WHERE id = ?", "i", job);
    if (!store_step(store, row))
        return store_ok(store);
    int64_t bucket = store_integer(row, 0), first_claim = store_integer(row, 1);
    sqlite3_reset(row);
    int32_t group = NO_GROUP;
    if (linked_claims_load(store, &linked, bucket))
        for (size_t i = 0; i < linked.count; i++)
            if (linked.claims[i].id == first_claim)
                group = linked.claims[i].group;
    /* An unclear claim may be this job's, and would pass to its twin if it were left. */
    for (size_t i = 0; group != NO_GROUP && i < linked.count; i++)
        if (linked.claims[i].group == group || linked.claims[i].group == NO_GROUP)
            found(context, linked.claims[i].id);
    linked_claims_free(&linked);
    return store_ok(store);
}
