/* job_file: each path's figures over a job's logs, from the rows of file_io that count; and their
 * sums in job_place. This is three times as fast as GROUP BY, which sorts. */
#include "sql/jobs/group.h"

#include <stdlib.h>
#include <string.h>

#define FILES_IN_MEMORY 65536
#define COLUMNS                                                                                    \
    "path, place, kind, counts, processes, incomplete, read_bytes, written_bytes, reads,"          \
    " writes, opens, read_extent, read_s, write_s, meta_s"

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
    COLUMN_COUNT = SECONDS + 3,
};

struct file {
    int64_t bytes[2], calls[2], opens, read_extent, processes, place;
    double seconds[3];
    uint32_t path;
    uint8_t kind, incomplete;
};

static void add_row(struct file *file, sqlite3_value **row)
{
    int64_t counts = sqlite3_value_int64(row[COUNTS]), kind = sqlite3_value_int64(row[KIND]);
    if (file->place == PARSE_NONE || kind > file->kind) {
        file->place = sqlite3_value_int64(row[PLACE]);
        file->kind = (uint8_t)((uint64_t)kind % STORE_KINDS);
    }
    add_count(&file->processes, sqlite3_value_int64(row[PROCESSES]));
    /* A short layer that does not count may still be why another does. */
    file->incomplete |= sqlite3_value_int64(row[INCOMPLETE]) != 0;
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        if (counts & 1 << op) {
            add_count(&file->bytes[op], value_integer(row[BYTES + op]));
            add_count(&file->calls[op], value_integer(row[CALLS + op]));
        }
    }
    if (counts & STORE_COUNTS_OPENS)
        add_count(&file->opens, value_integer(row[OPENS]));
    keep_largest(&file->read_extent, value_integer(row[READ_EXTENT]));
    for (int part = 0; counts & STORE_COUNTS_TIME && part < 3; part++)
        add_time(&file->seconds[part], value_real(row[SECONDS + part]));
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

struct place {
    int64_t files, moved_files[2], both_files, bytes[2], calls[2], opens, reread_bytes;
    double seconds[3];
    bool incomplete;
};

static void add_to_place(struct store *store, struct parse_index *places, const struct file *file)
{
    const int64_t key[] = {file->place, file->kind};
    int32_t number = parse_index_add(places, key, sizeof key);
    if (number < 0) {
        store_out_of_memory(store);
        return;
    }
    struct place *place = parse_index_value(places, number);
    if (!place->files++)
        *place = (struct place){.files = 1,
                                .bytes = {PARSE_NONE, PARSE_NONE},
                                .calls = {PARSE_NONE, PARSE_NONE},
                                .opens = PARSE_NONE,
                                .reread_bytes = PARSE_NONE,
                                .seconds = {NAN, NAN, NAN}};
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        place->moved_files[op] += file->bytes[op] > 0;
        add_count(&place->bytes[op], file->bytes[op]);
        add_count(&place->calls[op], file->calls[op]);
    }
    int64_t read = file->bytes[PARSE_READ];
    place->both_files += read > 0 && file->bytes[PARSE_WRITE] > 0;
    add_count(&place->opens, file->opens);
    if (read > 0 && file->read_extent > 0)
        add_count(&place->reread_bytes, read > file->read_extent ? read - file->read_extent : 0);
    for (int part = 0; part < 3; part++)
        add_time(&place->seconds[part], file->seconds[part]);
    place->incomplete |= file->incomplete;
}

static void put_places(struct derived *derived, const struct job *job,
                       const struct parse_index *places)
{
    for (int32_t i = 0; (size_t)i < places->count; i++) {
        struct rows *rows =
            derived_row(derived, DERIVED_JOB_PLACE, 17, STORE_FIRST_ID(job->key) + i);
        if (!rows)
            return;
        int64_t key[2];
        memcpy(key, parse_index_key(places, i), sizeof key);
        const struct place *p = parse_index_value(places, i);
        const int64_t counts[] = {
            key[0],        key[1],         p->files,    p->moved_files[0], p->moved_files[1],
            p->both_files, p->bytes[0],    p->bytes[1], p->calls[0],       p->calls[1],
            p->opens,      p->reread_bytes};
        for (size_t column = 0; column < sizeof counts / sizeof counts[0]; column++)
            put_integer(rows, counts[column]);
        for (int part = 0; part < 3; part++)
            put_real(rows, p->seconds[part]);
        put_integer(rows, p->incomplete);
    }
}

struct summing {
    struct derived *derived;
    struct job *job;
    struct parse_index places, files;
    struct file current; /* while rows come by path */
};

static struct file unknown_file(uint32_t path)
{
    return (struct file){.path = path,
                         .bytes = {PARSE_NONE, PARSE_NONE},
                         .calls = {PARSE_NONE, PARSE_NONE},
                         .opens = PARSE_NONE,
                         .read_extent = PARSE_NONE,
                         .processes = PARSE_NONE,
                         .place = PARSE_NONE,
                         .seconds = {NAN, NAN, NAN}};
}

static void finish_file(struct summing *summing, const struct file *file)
{
    put_file(summing->derived, summing->job, file);
    add_to_place(summing->derived->store, &summing->places, file);
}

/* For rows in which those of one path are adjacent. */
static void take_adjacent(void *context, sqlite3_value **row)
{
    struct summing *summing = context;
    uint32_t path = (uint32_t)sqlite3_value_int64(row[PATH]);
    if (summing->current.path != path) {
        if (summing->current.path)
            finish_file(summing, &summing->current);
        summing->current = unknown_file(path);
    }
    add_row(&summing->current, row);
}

static void take_any(void *context, sqlite3_value **row)
{
    struct summing *summing = context;
    uint32_t path = (uint32_t)sqlite3_value_int64(row[PATH]);
    size_t before = summing->files.count;
    if (before > FILES_IN_MEMORY)
        return;
    int32_t number = parse_index_add(&summing->files, &path, sizeof path);
    if (number < 0) {
        store_out_of_memory(summing->derived->store);
        return;
    }
    struct file *file = parse_index_value(&summing->files, number);
    if (summing->files.count > before)
        *file = unknown_file(path);
    add_row(file, row);
}

static void read_log(struct summing *summing, int64_t log, void (*take)(void *, sqlite3_value **))
{
    struct store *store = summing->derived->store;
    store_feed(
        store,
        store_query(store, "SELECT feed(" COLUMNS ") FROM file_io WHERE id " STORE_OWNED, "i", log),
        take, summing);
}

static int compare_keys(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* False, with nothing written, if there are too many files. */
static bool sum_in_memory(struct summing *summing, const int64_t *logs, size_t count)
{
    struct parse_index *files = &summing->files;
    for (size_t i = 0; i < count && files->count <= FILES_IN_MEMORY; i++)
        read_log(summing, logs[i], take_any);
    /* In the order of their ids, rows are appended rather than inserted. */
    bool fits = files->count <= FILES_IN_MEMORY;
    uint64_t *order = fits ? calloc(files->count + 1, sizeof *order) : NULL;
    for (size_t i = 0; order && i < files->count; i++)
        order[i] = (uint64_t)((struct file *)parse_index_value(files, (int32_t)i))->path << 32 | i;
    if (order)
        qsort(order, files->count, sizeof *order, compare_keys);
    for (size_t i = 0; order && i < files->count; i++)
        finish_file(summing, parse_index_value(files, (int32_t)(order[i] & INT32_MAX)));
    bool done = order != NULL;
    free(order);
    parse_index_clear(files);
    return done;
}

/* SQLite's sorter spills to disk. The logs keep their order, so that times add up the same way. */
static void sum_sorted(struct summing *summing, const int64_t *logs, size_t count)
{
    struct store *store = summing->derived->store;
    store_exec(store, "CREATE TEMP TABLE IF NOT EXISTS summed (turn INTEGER PRIMARY KEY, owner);"
                      "DELETE FROM summed");
    for (size_t i = 0; i < count; i++)
        store_run(store, store_query(store, "INSERT INTO summed VALUES (NULL, ?)", "i", logs[i]));
    sqlite3_stmt *sorted = store_query(store,
                                       "SELECT " COLUMNS " FROM summed CROSS JOIN file_io"
                                       " ON id BETWEEN owner << 32 AND (owner << 32) + 0xffffffff"
                                       " ORDER BY path, turn, id",
                                       "");
    while (store_step(store, sorted)) {
        sqlite3_value *row[COLUMN_COUNT];
        for (int i = 0; i < COLUMN_COUNT; i++)
            row[i] = sqlite3_column_value(sorted, i);
        take_adjacent(summing, row);
    }
}

void job_sum_files(struct derived *derived, struct job *job, const int64_t *logs, size_t count)
{
    struct summing summing = {.derived = derived,
                              .job = job,
                              .places.value_size = sizeof(struct place),
                              .files.value_size = sizeof(struct file)};
    if (count == 1)
        read_log(&summing, logs[0], take_adjacent);
    else if (!sum_in_memory(&summing, logs, count))
        sum_sorted(&summing, logs, count);
    if (summing.current.path)
        finish_file(&summing, &summing.current);
    put_places(derived, job, &summing.places);
    parse_index_clear(&summing.places);
}
