/* job_file: each path's figures over a job's logs, from the rows of file_io that count. This is
 * three times as fast as GROUP BY, which sorts. */
#include "sql/jobs/group.h"

#include <stdlib.h>
#include <string.h>

enum column {
    PATH,
    PLACE,
    KIND,
    COUNTS,
    PROCESSES,
    INCOMPLETE,
    BYTES, /* read, written */
    CALLS = BYTES + 2,
    OPENS = CALLS + 2,
    READ_EXTENT,
    SECONDS, /* read, write, meta */
};

struct file {
    int64_t bytes[2], calls[2], opens, read_extent, processes, place;
    double seconds[3];
    uint32_t path;
    uint8_t kind, incomplete;
};

static void add_row(struct file *file, sqlite3_stmt *row)
{
    int64_t counts = store_integer(row, COUNTS), kind = store_integer(row, KIND);
    if (file->place == PARSE_NONE || kind > file->kind) {
        file->place = store_integer(row, PLACE);
        file->kind = (uint8_t)((uint64_t)kind % STORE_KINDS);
    }
    add_count(&file->processes, store_integer(row, PROCESSES));
    /* A short layer that does not count may still be why another does. */
    file->incomplete |= store_integer(row, INCOMPLETE) != 0;
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        if (counts & 1 << op) {
            add_count(&file->bytes[op], store_integer(row, BYTES + op));
            add_count(&file->calls[op], store_integer(row, CALLS + op));
        }
    }
    if (counts & STORE_COUNTS_OPENS)
        add_count(&file->opens, store_integer(row, OPENS));
    keep_largest(&file->read_extent, store_integer(row, READ_EXTENT));
    for (int part = 0; counts & STORE_COUNTS_TIME && part < 3; part++)
        add_time(&file->seconds[part], store_real(row, SECONDS + part));
}

static void add_log(struct store *store, struct parse_index *files, int64_t log)
{
    sqlite3_stmt *row = store_query(
        store,
        "SELECT path, place, kind, counts, processes, incomplete, read_bytes, written_bytes, reads,"
        " writes, opens, read_extent, read_s, write_s, meta_s FROM file_io WHERE id " STORE_OWNED,
        "i", log);
    while (store_step(store, row)) {
        uint32_t path = (uint32_t)store_integer(row, PATH);
        size_t before = files->count;
        int32_t number = parse_index_add(files, &path, sizeof path);
        if (number < 0) {
            store_out_of_memory(store);
            continue;
        }
        struct file *file = parse_index_value(files, number);
        if (files->count > before)
            *file = (struct file){{PARSE_NONE, PARSE_NONE},
                                  {PARSE_NONE, PARSE_NONE},
                                  PARSE_NONE,
                                  PARSE_NONE,
                                  PARSE_NONE,
                                  PARSE_NONE,
                                  {NAN, NAN, NAN},
                                  path,
                                  0,
                                  0};
        add_row(file, row);
    }
}

static void put_file(struct derived *derived, struct job *job, const struct file *file)
{
    struct kind_sum *sum = &job->kinds[file->kind];
    sum->files++;
    add_count(&sum->bytes[PARSE_READ], file->bytes[PARSE_READ]);
    add_count(&sum->bytes[PARSE_WRITE], file->bytes[PARSE_WRITE]);
    struct rows *rows =
        derived_row(derived, DERIVED_JOB_FILE, 16, STORE_FIRST_ID(job->key) + file->path);
    if (!rows)
        return;
    put_integer(rows, job->key);
    put_integer(rows, file->path);
    put_integer(rows, file->kind);
    put_integer(rows, file->bytes[PARSE_READ]);
    put_integer(rows, file->bytes[PARSE_WRITE]);
    put_integer(rows, file->place);
    put_integer(rows, file->read_extent);
    put_integer(rows, file->calls[PARSE_READ]);
    put_integer(rows, file->calls[PARSE_WRITE]);
    put_integer(rows, file->opens);
    for (int part = 0; part < 3; part++)
        put_real(rows, file->seconds[part]);
    put_integer(rows, file->processes);
    put_integer(rows, file->incomplete);
}

static int compare_keys(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

void job_sum_files(struct derived *derived, struct job *job, const int64_t *logs, size_t count)
{
    struct parse_index files = {.value_size = sizeof(struct file)};
    for (size_t i = 0; i < count; i++)
        add_log(derived->store, &files, logs[i]);
    /* In the order of their ids, rows are appended rather than inserted. */
    uint64_t *order = calloc(files.count + 1, sizeof *order);
    bool sorted = true;
    for (size_t i = 0; order && i < files.count; i++) {
        order[i] = (uint64_t)((struct file *)parse_index_value(&files, (int32_t)i))->path << 32 | i;
        sorted &= !i || order[i - 1] < order[i];
    }
    if (!order)
        store_out_of_memory(derived->store);
    else if (!sorted)
        qsort(order, files.count, sizeof *order, compare_keys);
    for (size_t i = 0; order && i < files.count; i++)
        put_file(derived, job, parse_index_value(&files, (int32_t)(order[i] & INT32_MAX)));
    free(order);
    parse_index_clear(&files);
}
