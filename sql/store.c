/* Opening the store, and running statements on it. */
#include "sql/store.h"

#include "sql/schema.h"
#include "sql/sum.h"
#include "sql/texts.h"
#include "sql/write_behind.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CACHE_KIB 8192

const char *sql_text(const char *name)
{
    for (const struct sql_text *entry = sql_texts; entry->name; entry++)
        if (strcmp(entry->name, name) == 0)
            return entry->text;
    return NULL;
}

bool store_fail(struct store *store, const char *format, ...)
{
    if (store->failed)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(store->error, sizeof store->error, format, arguments);
    va_end(arguments);
    store->failed = true;
    return false;
}

bool store_fail_sqlite(struct store *store)
{
    int cause = sqlite3_system_errno(store->db);
    int code = sqlite3_errcode(store->db);
    if (!store->failed)
        store->failure = code;
    if (code == SQLITE_ERROR || code == SQLITE_AUTH)
        return store_fail(store, "%s", sqlite3_errmsg(store->db));
    bool has_cause = cause && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN);
    return store_fail(store, "%s: %s%s%s", store->path, sqlite3_errmsg(store->db),
                      has_cause ? ": " : "", has_cause ? strerror(cause) : "");
}

bool store_out_of_memory(struct store *store)
{
    store->failure = store->failed ? store->failure : SQLITE_NOMEM;
    return store_fail(store, "out of memory");
}

bool store_fail_full(struct store *store)
{
    store->failure = store->failed ? store->failure : SQLITE_FULL;
    return store_fail(store, "%s: full: a store holds at most 2^31 inputs and 2^32 paths",
                      store->path);
}

const char *store_cause(const struct store *store)
{
    size_t size = store->path ? strlen(store->path) : 0;
    bool named = size && strncmp(store->error, store->path, size) == 0 && store->error[size] == ':';
    return named ? store->error + size + strlen(": ") : store->error;
}

void store_recover(struct store *store)
{
    for (sqlite3_stmt *each = NULL; (each = sqlite3_next_stmt(store->db, each));)
        sqlite3_reset(each);
    store->failed = false;
    store->failure = SQLITE_OK;
}

bool store_exec(struct store *store, const char *format, ...)
{
    if (store->failed)
        return false;
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    if (!sql)
        store_out_of_memory(store);
    else if (sqlite3_exec(store->db, sql, NULL, NULL, NULL) != SQLITE_OK)
        store_fail_sqlite(store);
    sqlite3_free(sql);
    return store_ok(store);
}

static sqlite3_stmt *prepare(struct store *store, const char *sql)
{
    int32_t number = parse_index_add(&store->statements, sql, strlen(sql));
    if (number < 0) {
        store_out_of_memory(store);
        return NULL;
    }
    sqlite3_stmt **statement = parse_index_value(&store->statements, number);
    if (*statement)
        sqlite3_reset(*statement);
    else if (sqlite3_prepare_v2(store->db, sql, -1, statement, NULL) != SQLITE_OK)
        store_fail_sqlite(store);
    return *statement;
}

sqlite3_stmt *store_query(struct store *store, const char *sql, const char *types, ...)
{
    sqlite3_stmt *statement = store->failed ? NULL : prepare(store, sql);
    va_list values;
    va_start(values, types);
    for (int place = 1; statement && *types; place++, types++) {
        if (*types == 'i') {
            int64_t value = va_arg(values, int64_t);
            if (value == PARSE_NONE)
                sqlite3_bind_null(statement, place);
            else
                sqlite3_bind_int64(statement, place, value);
        } else if (*types == 'r') {
            sqlite3_bind_double(statement, place, va_arg(values, double)); /* NAN binds as NULL */
        } else if (*types == 't') {
            sqlite3_bind_text(statement, place, va_arg(values, const char *), -1, SQLITE_STATIC);
        } else {
            const void *data = va_arg(values, const void *);
            sqlite3_bind_blob64(statement, place, data, va_arg(values, size_t), SQLITE_STATIC);
        }
    }
    va_end(values);
    return statement;
}

bool store_step(struct store *store, sqlite3_stmt *statement)
{
    int result = statement && !store->failed ? sqlite3_step(statement) : SQLITE_DONE;
    if (result == SQLITE_ROW)
        return true;
    if (result != SQLITE_DONE)
        store_fail_sqlite(store);
    sqlite3_reset(statement);
    return false;
}

bool store_run(struct store *store, sqlite3_stmt *statement)
{
    while (store_step(store, statement))
        continue;
    return store_ok(store);
}

struct store_feeding {
    void (*take)(void *context, sqlite3_value **row);
    void *context;
};

static void feed_row(sqlite3_context *call, int count, sqlite3_value **row)
{
    (void)count;
    const struct store *store = sqlite3_user_data(call);
    if (store->feeding && !store->failed)
        store->feeding->take(store->feeding->context, row);
}

static void end_feeding(sqlite3_context *call)
{
    (void)call;
}

bool store_feed(struct store *store, sqlite3_stmt *statement,
                void (*take)(void *context, sqlite3_value **row), void *context)
{
    struct store_feeding feeding = {take, context}, *outer = store->feeding;
    store->feeding = &feeding;
    store_run(store, statement);
    store->feeding = outer;
    return store_ok(store);
}

int64_t store_scalar(struct store *store, sqlite3_stmt *statement)
{
    if (!store_step(store, statement))
        return PARSE_NONE;
    int64_t value = store_integer(statement, 0);
    sqlite3_reset(statement);
    return value;
}

int64_t value_integer(sqlite3_value *value)
{
    int64_t number = sqlite3_value_int64(value);
    return number || sqlite3_value_type(value) != SQLITE_NULL ? number : PARSE_NONE;
}

double value_real(sqlite3_value *value)
{
    double number = sqlite3_value_double(value);
    return number != 0 || sqlite3_value_type(value) != SQLITE_NULL ? number : NAN;
}

int64_t store_integer(sqlite3_stmt *statement, int column)
{
    return value_integer(sqlite3_column_value(statement, column));
}

double store_real(sqlite3_stmt *statement, int column)
{
    return value_real(sqlite3_column_value(statement, column));
}

const char *store_text(sqlite3_stmt *statement, int column)
{
    return (const char *)sqlite3_column_text(statement, column);
}

/* SQLite would replay another program's journal just by opening its file, so look first. */
bool store_is_store(const char *path)
{
    enum {
        ID_AT = 68
    };
    struct {
        char start[ID_AT];
        uint32_t id;
    } header;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool whole = pread(fd, &header, sizeof header, 0) == sizeof header;
    close(fd);
    return whole && memcmp(header.start, "SQLite format 3", 16) == 0 &&
           be32toh(header.id) == STORE_APPLICATION_ID;
}

static bool check_file(struct store *store, enum store_mode mode)
{
    /* Made here rather than by SQLite, which would let others read it. */
    int flags = O_RDONLY | O_NONBLOCK | O_CLOEXEC | (mode == STORE_CREATE ? O_CREAT : 0);
    int fd = open(store->path, flags, 0600);
    if (fd < 0 && errno == ENOENT && mode != STORE_CREATE)
        return store_fail(store,
                          "%s: no such store; run iolog-import first, or name the store with --db",
                          store->path);
    if (fd < 0)
        return store_fail(store, "%s: %m", store->path);
    struct stat facts;
    bool regular = fstat(fd, &facts) == 0 && S_ISREG(facts.st_mode);
    bool fresh = regular && !facts.st_size;
    if (fresh && mode == STORE_CREATE)
        fchmod(fd, facts.st_mode & S_IRWXU);
    close(fd);
    return fresh || (regular && store_is_store(store->path)) ||
           store_fail(store, "%s: not an iolog store, so it was left alone", store->path);
}

static int wait_for_lock(void *context, int tries)
{
    if (!store_may_wait(context, tries))
        return 0;
    sqlite3_sleep(STORE_WAIT_MS);
    return 1;
}

static int64_t stored_version(struct store *store)
{
    return store_scalar(store, store_query(store, "PRAGMA user_version", ""));
}

static bool check_version(struct store *store, enum store_mode mode)
{
    int64_t version = stored_version(store);
    if (version == 0 && mode >= STORE_CREATE) {
        /* An empty store has nothing to lose, and the first import syncs the whole file. */
        store_exec(store,
                   "PRAGMA page_size = 16384; PRAGMA cache_size = -%d; PRAGMA synchronous = OFF; "
                   "BEGIN IMMEDIATE",
                   CACHE_KIB);
        if (stored_version(store) == 0)
            schema_create(store);
        store_exec(store, "COMMIT; PRAGMA synchronous = FULL");
        version = stored_version(store);
    } else if (version == 0 && !sqlite3_db_readonly(store->db, "main")) {
        store_exec(store, "BEGIN IMMEDIATE; ROLLBACK"); /* an import may be making it just now */
        version = stored_version(store);
    }
    if (version == 0)
        return store_fail(store, "%s: the store is empty; run iolog-import first", store->path);
    if (version != STORE_VERSION)
        return store_fail(store,
                          "%s: made by a newer iolog (store version %lld; this one reads %d), so "
                          "it was left alone",
                          store->path, (long long)version, STORE_VERSION);
    return store_ok(store);
}

bool store_open(struct store *store, const char *path, enum store_mode mode,
                bool (*keep_waiting)(const struct store *store, int tries))
{
    bool temporary = mode >= STORE_TEMPORARY;
    *store = (struct store){.mode = mode,
                            .keep_waiting = keep_waiting,
                            .statements = {.value_size = sizeof(sqlite3_stmt *)},
                            .shapes = {.value_size = sizeof(struct store_shape)},
                            .path = strdup(temporary ? "temporary store" : path)};
    if (!store->path)
        return store_out_of_memory(store);
    if (!temporary && !check_file(store, mode))
        return false;
    if (mode == STORE_CREATE)
        store->write_behind = write_behind_start(path);
    /* The leading ./ keeps names such as ":memory:" and "file:x" ordinary. Readers also open for
     * writing where they may, since only then can they roll back after a killed import. */
    char *name = temporary ? NULL : sqlite3_mprintf("%s%s", *path == '/' ? "" : "./", path);
    int result = sqlite3_open_v2(name ? name : "", &store->db,
                                 SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    sqlite3_free(name);
    if (result != SQLITE_OK || sum_install(store->db) != SQLITE_OK ||
        sqlite3_create_function(store->db, "feed", -1, SQLITE_UTF8, store, NULL, feed_row,
                                end_feeding) != SQLITE_OK)
        return store_fail_sqlite(store);
    sqlite3_busy_handler(store->db, wait_for_lock, store);
    if (!check_version(store, mode))
        return false;
    store_exec(store, "PRAGMA cache_size = -%d", CACHE_KIB);
    return mode == STORE_READ ? store_exec(store, "PRAGMA query_only = ON; BEGIN")
                              : store_ok(store);
}

bool store_is_being_written(struct store *store)
{
    sqlite3_file *file = NULL;
    int busy = 0;
    stored_version(store); /* takes the lock for reading */
    if (store_ok(store))
        sqlite3_file_control(store->db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    return file && file->pMethods->xCheckReservedLock(file, &busy) == SQLITE_OK && busy;
}

void store_close(struct store *store)
{
    for (sqlite3_stmt *statement; store->db && (statement = sqlite3_next_stmt(store->db, NULL));)
        sqlite3_finalize(statement);
    parse_index_clear(&store->statements);
    parse_index_clear(&store->shapes);
    sqlite3_close(store->db);
    write_behind_stop(store->write_behind);
    store->write_behind = NULL;
    free(store->path);
    store->db = NULL;
    store->path = NULL;
}
