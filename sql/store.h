/* The store: one SQLite file, and the calls through which everything reads and writes it.
 *
 * The first failure sticks: later calls do nothing and report no rows, so a run of queries needs
 * one check, store_ok(), at its end. A store belongs to one thread. */
#ifndef IOLOG_STORE_H
#define IOLOG_STORE_H

#include "libparse/parse.h"

#include <sqlite3.h>

#define STORE_APPLICATION_ID 0x696f6c67 /* "iolg" */
#define STORE_VERSION 1
#define STORE_ERROR_BYTES 1024
#define STORE_WAIT_MS 10 /* between tries for a lock */

/* The ids of the rows that belong to an input or job; see schema/1_inputs.sql. */
#define STORE_FIRST_ID(owner) ((int64_t)(owner) << 32)
#define STORE_LAST_ID(owner) (STORE_FIRST_ID(owner) + UINT32_MAX)
#define STORE_OWNER(id) ((id) >> 32)
#define STORE_MOST_INPUTS INT32_MAX
#define STORE_OWNED "BETWEEN ?1 << 32 AND (?1 << 32) + 0xffffffff"

enum store_kind {
    STORE_DATA,
    STORE_SOFTWARE,
    STORE_OTHER,
    STORE_KINDS,
};

/* The bits of file_io.counts. The first two are 1 << PARSE_READ and 1 << PARSE_WRITE. */
enum store_counts {
    STORE_COUNTS_READS = 1,
    STORE_COUNTS_WRITES = 2,
    STORE_COUNTS_TIME = 4,
    STORE_COUNTS_OPENS = 8,
};

/* The columns of each slot of table event. */
enum event_column {
    EVENT_OP,
    EVENT_BYTES,
    EVENT_START_NS,
    EVENT_DURATION_NS,
    EVENT_OFFSET,
    EVENT_COLUMNS,
};

#define EVENT_SLOTS 8
#define STORE_FAILED_OP 16 /* added to an event's op */

enum store_mode {
    STORE_READ,      /* all queries see one state of the store */
    STORE_CHANGE,    /* the file must exist */
    STORE_CREATE,    /* it is made if need be */
    STORE_TEMPORARY, /* no name, and gone when closed */
    STORE_GLANCE,    /* the same without raw counters, whose tables take half the time to make */
};

/* What rows_insert() keeps for each table. */
#define SHAPED_COLUMNS 152
struct store_shape {
    sqlite3_stmt *statement;
    int32_t constants[SHAPED_COLUMNS]; /* as in struct rows_column */
};

struct store {
    sqlite3 *db;
    char *path;
    enum store_mode mode;
    /* Called while another command holds the lock, first with `tries` 0. False gives up. */
    bool (*keep_waiting)(const struct store *store, int tries);
    struct parse_index statements, shapes;
    struct store_feeding *feeding;
    struct write_behind *write_behind;
    bool failed;
    int failure; /* SQLite's code, if the failure was its */
    char error[STORE_ERROR_BYTES];
};

/* Close the store whatever this returns. A file that is not an iolog store is never written to. */
bool store_open(struct store *store, const char *path, enum store_mode mode,
                bool (*keep_waiting)(const struct store *store, int tries));
void store_close(struct store *store);
/* Whether another command has begun to write a store just opened for reading. If not, none can
 * commit until this one is closed. */
bool store_is_being_written(struct store *store);
/* Whether a file starts as an iolog store does. */
bool store_is_store(const char *path);

static inline bool store_ok(const struct store *store)
{
    return !store->failed;
}

static inline bool store_may_wait(const struct store *store, int tries)
{
    return !store->keep_waiting || store->keep_waiting(store, tries);
}

/* These return false. */
bool store_fail(struct store *store, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool store_fail_sqlite(struct store *store);
bool store_out_of_memory(struct store *store);
bool store_fail_full(struct store *store);
/* The message without the store's name before it. */
const char *store_cause(const struct store *store);
/* Forgets a failure, and stops the statements under way. */
void store_recover(struct store *store);

/* Runs any number of statements, built as by sqlite3_mprintf(). */
bool store_exec(struct store *store, const char *format, ...);

/* The statement for `sql`, ready to step, or NULL after a failure. The store owns it and hands out
 * the same one for the same text. `types` has a letter per parameter: i for int64_t, r for double,
 * t for a string, b for a pointer and a size_t. Unknown values bind as NULL. Strings are not
 * copied. */
sqlite3_stmt *store_query(struct store *store, const char *sql, const char *types, ...);
/* False after the last row or a failure. To stop earlier, call sqlite3_reset(). */
bool store_step(struct store *store, sqlite3_stmt *statement);
/* Steps to the end. */
bool store_run(struct store *store, sqlite3_stmt *statement);
/* Runs a "SELECT feed(COLUMNS) FROM ...", which calls `take` with the columns of each row. That
 * takes two thirds of the time of stepping, but the order is that of the scan. */
bool store_feed(struct store *store, sqlite3_stmt *statement,
                void (*take)(void *context, sqlite3_value **row), void *context);
/* The first column of the first row, or PARSE_NONE. */
int64_t store_scalar(struct store *store, sqlite3_stmt *statement);

/* Columns, with NULL as PARSE_NONE, NAN and NULL. */
int64_t value_integer(sqlite3_value *value);
double value_real(sqlite3_value *value);
int64_t store_integer(sqlite3_stmt *statement, int column);
double store_real(sqlite3_stmt *statement, int column);
const char *store_text(sqlite3_stmt *statement, int column);

/* Access sizes by direction and bin. Where a log has only the calls, bytes are estimated from them
 * and its commonest sizes, and scaled to add up to its totals. */
struct store_sizes {
    int64_t calls[2][PARSE_SIZE_BINS];
    int64_t bytes[2][PARSE_SIZE_BINS];
    bool estimated;
};
/* Adds a value of file_io.sizes, for the directions whose bit is in `counts`. */
void store_add_sizes(struct store_sizes *sizes, const void *blob, size_t size, unsigned counts);

/* Describes the public views, as rows of view, column and meaning. A row with no column describes
 * its view. */
sqlite3_stmt *store_describe(struct store *store);

#endif
