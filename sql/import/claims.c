/* Claims from Slurm's records, from series of samples and from logs, and the bucket of each. */
#include "sql/import/digest.h"
#include "sql/import/paths.h"
#include "sql/import/since.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#define SERIES_KEY_BYTES 512
#define ID_FIELDS                                                                                  \
    (FIELD_BIT(PARSE_JOB_ID) | FIELD_BIT(PARSE_ARRAY_JOB_ID) | FIELD_BIT(PARSE_ARRAY_TASK) |       \
     FIELD_BIT(PARSE_HET_JOB_ID) | FIELD_BIT(PARSE_HET_OFFSET) | FIELD_BIT(PARSE_ARRAY_PENDING))

struct series {
    int64_t id, job_id, task, samples, first_sample, last_sample;
    int family, precision;
    double first_time, last_time;
    bool zone_assumed;
};

static int64_t hashed_bucket(const void *data, size_t size)
{
    return -1 - (int64_t)(XXH3_64bits(data, size) >> 2);
}

static int64_t task_bucket(const struct parse_job *job)
{
    if (!has_field(job, PARSE_ARRAY_JOB_ID) || !has_field(job, PARSE_ARRAY_TASK))
        return PARSE_NONE;
    uint64_t array = (uint64_t)to_count(number_of(job, PARSE_ARRAY_JOB_ID));
    uint64_t task = (uint64_t)to_count(number_of(job, PARSE_ARRAY_TASK));
    /* Not hashed, so that the tasks of an array are neighbours in the index. */
    return -1 - (int64_t)((array << 24 ^ task) & UINT64_C(0xffffffffffffff));
}

/* Applies the user's labels and the file name's hint, and returns the claim's flags. */
static unsigned label(const struct digest *digest, struct parse_job *job)
{
    const struct import_settings *settings = digest->settings;
    if (!has_field(job, PARSE_CLUSTER) && !has_field(job, PARSE_STEP))
        set_text(job, PARSE_CLUSTER, settings->cluster);
    if (settings->as_job != PARSE_NONE) {
        if (number_of(job, PARSE_JOB_ID) != (double)settings->as_job)
            job->known &= ~ID_FIELDS;
        set_number(job, PARSE_JOB_ID, (double)settings->as_job);
        return CLAIM_FORCED;
    }
    if (!(job->known & ID_FIELDS) && digest->input.begin.job_id != PARSE_NONE)
        set_number(job, PARSE_JOB_ID, (double)digest->input.begin.job_id);
    return 0;
}

static int64_t bucket_of(const struct digest *digest, const struct parse_job *job)
{
    int64_t bucket = to_count(number_of(job, PARSE_JOB_ID));
    if (bucket == PARSE_NONE)
        bucket = task_bucket(job);
    if (bucket == PARSE_NONE)
        bucket = to_count(number_of(job, PARSE_ARRAY_JOB_ID));
    const struct parse_begin *begin = &digest->input.begin;
    return bucket == PARSE_NONE ? hashed_bucket(begin->hash, sizeof begin->hash) : bucket;
}

static void send_claim(struct digest *digest, int64_t id)
{
    struct held_claim *claim = &digest->input.claim;
    struct rows *rows = digest_row_at(digest, TABLE_CLAIM, 4, id);
    if (rows) {
        put_integer(rows, claim->bucket);
        put_integer(rows, claim->alias);
        put_blob(rows, claim->bytes, claim->size);
        digest->input.pending_bytes += claim->size;
        digest->input.claims++;
    }
    claim->size = 0;
}

static void add_record(struct digest *digest, const struct parse_job *job)
{
    struct held_claim *claim = &digest->input.claim;
    if (digest_require(digest, parse_reserve(&claim->bytes, &claim->capacity,
                                             claim->size + record_packed_size(job), 1)))
        claim->size = (size_t)(record_pack(claim->bytes + claim->size, job) - claim->bytes);
}

static void send_held_claim(struct digest *digest)
{
    struct held_claim *claim = &digest->input.claim;
    if (claim->size && !claim->too_old)
        send_claim(digest, digest->tables[TABLE_CLAIM].next_id++);
    claim->size = 0;
}

static void leave_out(struct digest *digest, uint8_t header, const struct parse_job *job,
                      int64_t bucket)
{
    struct import_batch *batch = digest->input.batch;
    struct left_out left_out;
    digest->input.too_old = true;
    if (batch && reaches_past(header, job, bucket, digest->settings->since, &left_out) &&
        digest_require(digest, parse_reserve(&batch->left_out, &batch->left_out_capacity,
                                             batch->left_out_count + 1, sizeof left_out)))
        batch->left_out[batch->left_out_count++] = left_out;
}

static void start_claim(struct digest *digest, uint8_t header, const struct parse_job *job,
                        int64_t bucket)
{
    struct held_claim *claim = &digest->input.claim;
    send_held_claim(digest);
    if (!digest_require(digest, parse_reserve(&claim->bytes, &claim->capacity, 1, 1)))
        return;
    claim->bytes[claim->size++] = header;
    claim->bucket = bucket;
    claim->alias = bucket >= 0 ? task_bucket(job) : PARSE_NONE;
    /* A log's start may be a mere time of day. */
    claim->too_old = CLAIM_TYPE(header) == CLAIM_LOG ? digest->input.too_old
                                                     : is_too_old(job, digest->settings->since);
    if (claim->too_old)
        leave_out(digest, header, job, bucket);
    add_record(digest, job);
}

void digest_job(struct digest *digest, const struct parse_job *record)
{
    const struct held_claim *claim = &digest->input.claim;
    struct parse_job job = *record;
    uint8_t header = CLAIM_HEADER(CLAIM_SLURM, label(digest, &job));
    int64_t bucket = bucket_of(digest, &job);
    bool is_part = has_field(&job, PARSE_STEP) || has_field(&job, PARSE_HOST);
    if (!is_part) {
        start_claim(digest, header, &job, bucket);
        return;
    }
    if (!claim->size || (claim->bucket != bucket && claim->alias != bucket)) {
        /* With no row for the job, the step's ids and owner stand for one. */
        struct parse_job owner = job;
        owner.known &= ID_FIELDS | FIELD_BIT(PARSE_CLUSTER) | FIELD_BIT(PARSE_USER);
        label(digest, &owner);
        start_claim(digest, header, &owner, bucket);
        digest->input.claim.too_old = is_too_old(&job, digest->settings->since);
        digest->input.too_old |= claim->too_old;
    }
    job.known &= ~(ID_FIELDS | FIELD_BIT(PARSE_CLUSTER) | FIELD_BIT(PARSE_ACCOUNT) |
                   FIELD_BIT(PARSE_SUBMIT_TIME));
    add_record(digest, &job);
}

static int family_of(const struct parse_sample *sample)
{
    int first = 0;
    while (first < PARSE_METRICS - 1 && isnan(sample->value[first]))
        first++;
    return (first >= PARSE_SAMPLE_POWER_W) + (first >= PARSE_SAMPLE_FS_READS) +
           (first >= PARSE_SAMPLE_NET_IN_PACKETS);
}

/* The key starts with the step and the host, each ended by a NUL and empty if unknown. */
static struct series *find_series(struct digest *digest, const struct parse_sample *sample)
{
    int64_t numbers[] = {sample->job_id, sample->task, family_of(sample)};
    char key[SERIES_KEY_BYTES], *end = key;
    const char *texts[] = {sample->step, sample->host};
    for (size_t i = 0; i < 2; i++) {
        if (texts[i])
            end = mempcpy(end, texts[i], strnlen(texts[i], SERIES_KEY_BYTES / 3));
        *end++ = '\0';
    }
    end = mempcpy(end, numbers, sizeof numbers);
    bool added;
    digest->input.series.value_size = sizeof(struct series);
    struct series *series =
        digest_entry(digest, &digest->input.series, key, (size_t)(end - key), &added);
    if (series && added)
        *series = (struct series){.id = digest->tables[TABLE_CLAIM].next_id++,
                                  .job_id = sample->job_id,
                                  .task = sample->task,
                                  .family = (int)numbers[2],
                                  .precision = sample->precision,
                                  .zone_assumed = sample->zone_assumed,
                                  .first_sample = digest->tables[TABLE_SAMPLE].next_id,
                                  .first_time = NAN,
                                  .last_time = NAN};
    return series;
}

void digest_sample(struct digest *digest, const struct parse_sample *sample)
{
    struct series *series = find_series(digest, sample);
    if (!series)
        return;
    series->first_time = fmin(series->first_time, sample->sample_time);
    series->last_time = fmax(series->last_time, sample->sample_time);
    if (series->first_time < digest->settings->since)
        return;
    series->samples++;
    series->last_sample = digest->tables[TABLE_SAMPLE].next_id;
    struct rows *rows = digest_row(digest, TABLE_SAMPLE, 4 + PARSE_METRICS);
    if (!rows)
        return;
    put_owned(rows, series->id);
    put_real(rows, sample->sample_time);
    put_real(rows, sample->step_s);
    for (int metric = 0; metric < PARSE_METRICS; metric++)
        put_real(rows, sample->value[metric]);
}

static void send_series(struct digest *digest, const struct series *series, const char *step)
{
    const char *host = step + strlen(step) + 1;
    struct parse_job job = {.authority = PARSE_FROM_PROFILE, .zone_assumed = series->zone_assumed};
    set_number(&job, PARSE_JOB_ID, series->job_id == PARSE_NONE ? NAN : (double)series->job_id);
    set_number(&job, PARSE_START_TIME, series->first_time);
    set_number(&job, PARSE_END_TIME, series->last_time);
    uint8_t header = CLAIM_HEADER(CLAIM_SERIES, label(digest, &job));
    start_claim(digest, header, &job, bucket_of(digest, &job));
    if (digest->input.claim.too_old)
        return;
    send_claim(digest, series->id);

    struct rows *rows = digest_row_at(digest, TABLE_SERIES, 11, series->id);
    if (!rows)
        return;
    put_text(rows, *step ? step : NULL);
    put_text(rows, *host ? host : NULL);
    put_integer(rows, series->task);
    put_integer(rows, series->family);
    put_integer(rows, series->precision);
    put_integer(rows, series->samples);
    put_real(rows, series->first_time);
    put_real(rows, series->last_time);
    put_owned(rows, series->first_sample);
    put_owned(rows, series->last_sample);
}

void digest_finish_claims(struct digest *digest)
{
    const struct parse_index *index = &digest->input.series;
    send_held_claim(digest);
    for (int32_t i = 0; (size_t)i < index->count; i++)
        send_series(digest, parse_index_value(index, i), parse_index_key(index, i));
}

/* Traces in one folder whose names differ only in digits share a bucket. A log that counts its own
 * figures is told by its start instead, which its copies under other names share. */
static int64_t bucket_without_id(struct digest *digest, const char *path)
{
    const struct parse_run *run = &digest->input.run;
    if (run->uid != PARSE_NONE && !isnan(run->origin_time)) {
        int64_t facts[] = {run->uid, to_count(floor(run->origin_time))};
        return hashed_bucket(facts, sizeof facts);
    }
    char *pattern = strdup(path);
    if (!pattern)
        return digest_require(digest, false);
    const char *slash = strrchr(path, '/');
    size_t folder = slash ? (size_t)(slash - path) : 0;
    path_pattern(path + folder, pattern + folder);
    int64_t bucket = hashed_bucket(pattern, strlen(pattern));
    free(pattern);
    return bucket;
}

void digest_claim_log(struct digest *digest, double start_time, double end_time)
{
    const struct parse_run *run = &digest->input.run;
    struct parse_job job = {.authority = PARSE_FROM_PROFILE};
    set_number(&job, PARSE_JOB_ID, run->job_id > 0 ? (double)run->job_id : NAN);
    set_number(&job, PARSE_UID, run->uid >= 0 ? (double)run->uid : NAN);
    set_text(&job, PARSE_USER, run->user);
    set_number(&job, PARSE_START_TIME, start_time);
    set_number(&job, PARSE_END_TIME, end_time);
    unsigned flags = label(digest, &job) | (run->job_id_is_pid ? CLAIM_WEAK : 0);
    int64_t bucket = bucket_of(digest, &job);
    char name[2 * TRACE_NAME_DIGITS + 1];
    if (bucket < 0) {
        char *path = import_full_path(digest->settings->directory, digest->input.path);
        if (!path) {
            digest_require(digest, false);
            return;
        }
        path[parse_unpacked_size(path, strlen(path))] = '\0';
        bucket = bucket_without_id(digest, path);
        if (isnan(start_time) && run->day_s > 0) { /* enough to tell runs apart */
            set_number(&job, PARSE_START_TIME, run->day_s);
            set_number(&job, PARSE_END_TIME, run->day_s + run->elapsed_s);
        } else if (isnan(start_time)) {
            const struct parse_begin *begin = &digest->input.begin;
            snprintf(name, sizeof name, "%016" PRIx64 "%016" PRIx64,
                     XXH3_64bits(path, strlen(path)),
                     run->origin ? run->origin : XXH3_64bits(begin->hash, sizeof begin->hash));
            set_text(&job, PARSE_JOB_NAME, name);
        }
        free(path);
        flags |= CLAIM_WEAK;
    }
    start_claim(digest, CLAIM_HEADER(CLAIM_LOG, flags), &job, bucket);
    /* A trace may move to another folder while it grows. */
    if (bucket < 0 && run->origin && !isnan(start_time))
        digest->input.claim.alias = hashed_bucket(&run->origin, sizeof run->origin);
    send_held_claim(digest);
}
