/* Darshan logs of formats 2.00 to 2.06, in either byte order, once unpacked from gzip or bzip2.
 *
 * A job block of 1024 bytes, or 4096 from format 2.04, is followed by records of one size. A record
 * covers every layer of one file and keeps the last 15 bytes of its name. Formats 1.x, which have
 * no magic number, are recognised only to be refused. */
#include "libparse/darshan/version2.h"

#include "libparse/darshan/layout.h"

#include <inttypes.h>

#define VERSION_BYTES 8
#define METADATA_AT 56
#define RECORD_BYTES 1328
#define BATCH_RECORDS 64

struct old_log {
    const struct source *source;
    bool swap;
    int64_t records_at;
    struct old_clock clock;
    struct log log;
};

static int bid(const struct source *source, const struct parse_options *options)
{
    (void)options;
    bool swap;
    if (has_darshan_magic(source, &swap))
        return source->head[0] == '2' ? 100 : 0;
    const char *head = source->head;
    if (source->head_size < VERSION_BYTES || (head[0] != '1' && head[0] != '2') || head[1] != '.')
        return 0;
    size_t digits = strspn(head + 2, "0123456789");
    return digits >= 1 && digits <= 2 && memcmp(head + 2 + digits, "\0\0\0", 4) == 0 ? 50 : 0;
}

static bool read_job(struct old_log *old, struct job *job, struct reading *reading)
{
    const char *head = old->source->head;
    struct span version = {head, head + strspn(head, "0123456789.")};
    if (head[0] == '1')
        return refuse_version1(reading, version);
    if (span_size(version) != 4 || !is_digit(head[3]) || memcmp(head, "2.0", 3) != 0 ||
        head[3] > '6')
        return reading_fail(reading, PARSE_UNSUPPORTED, "Darshan log format \"%.*s\" is not known",
                            (int)span_size(version), head);
    memcpy(job->version, head, 4);
    size_t metadata_bytes = head[3] == '0' ? 0 : head[3] < '4' ? 64 : 1024;
    old->records_at = head[3] < '4' ? 1024 : 4096;
    if (old->source->size < old->records_at)
        return reading_fail(reading, PARSE_TRUNCATED, "the file ends within its job block");
    if (!has_darshan_magic(old->source, &old->swap))
        return reading_fail(reading, PARSE_CORRUPT, "the job block's magic number is wrong");
    int64_t *const fields[] = {&job->uid, &job->start, &job->end, &job->nprocs, &job->id};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = stored_i64((const uint8_t *)head + (2 + i) * WORD_BYTES, old->swap);
    job_read_text(job, head + METADATA_AT, metadata_bytes,
                  (size_t)old->records_at - METADATA_AT - metadata_bytes);
    job->run_s = (double)job->end - (double)job->start + 1;
    return job_check(job, reading);
}

static struct parse_name place_of_device(const struct job *job, int64_t device)
{
    for (size_t i = job->mount_count; i > 0; i--)
        if (job->mounts[i - 1].device == device)
            return (struct parse_name){NULL, job->mounts[i - 1].path, job->mounts[i - 1].type};
    return (struct parse_name){0};
}

static bool read_old_records(struct old_log *old, bool surveying)
{
    struct log *log = &old->log;
    const struct layout *layout = layout_find(ROW_CP, 2, false);
    uint8_t batch[BATCH_RECORDS * RECORD_BYTES];
    struct row row;
    row_clear(&row, ROW_CP);
    size_t size;
    for (int64_t at = old->records_at;
         (size = source_read(old->source, at, batch, sizeof batch, log->reading));
         at += (int64_t)size) {
        for (const uint8_t *data = batch; data + RECORD_BYTES <= batch + size;
             data += RECORD_BYTES) {
            row.id = stored_u64(data, old->swap);
            row.rank = stored_i64(data + WORD_BYTES, old->swap);
            if (!log_has_rank(log, row.rank))
                return reading_fail(log->reading, PARSE_CORRUPT,
                                    "the record at byte %" PRId64 " claims rank %" PRId64,
                                    at + (data - batch), row.rank);
            layout_decode(layout, data + RECORD_KEY_BYTES, old->swap, &row);
            const char *name = (const char *)data + RECORD_KEY_BYTES;
            struct span suffix = {name, name + strnlen(name, SUFFIX_BYTES)};
            struct parse_name place = place_of_device(log->job, row.cells[CP_DEVICE].integer);
            if (surveying)
                old_clock_note(&old->clock, &row);
            else if (!send_old_row(log, &old->clock, &row, suffix, &place))
                return false;
        }
    }
    return log->reading->status == PARSE_OK;
}

static void read_log(const struct source *source, struct reading *reading)
{
    struct job job = {0};
    struct old_log old = {.source = source, .log = log_open(&job, source, PARSE_ORIGINAL, reading)};
    if (!read_job(&old, &job, reading))
        return;
    bool cut = (source->size - old.records_at) % RECORD_BYTES;
    for (size_t module = MODULE_POSIX; module < MODULES; module++)
        job.modules[module].lost = cut;
    if ((!old_clock_floats(&job) || read_old_records(&old, true)) && log_begin(&old.log) &&
        read_old_records(&old, false)) {
        if (cut)
            reading_warn(reading, PARSE_DAMAGE, "cut-log",
                         "copy the log again from where Darshan wrote it",
                         "the log ends within a record; those before it are kept");
        warn_of_old_log(&old.log, &old.clock);
        log_finish(&old.log, !cut);
    }
    log_close(&old.log);
}

const struct reader darshan2_reader = {
    .name = "darshan2",
    .summary = "Darshan 2.x logs",
    .bid = bid,
    .read = read_log,
};
