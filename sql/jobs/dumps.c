/* A dump of counters cannot name hosts or divide a shared file among ranks, as its binary log does
 * from the trace. Once the dump of that trace is here too, its processes fill those gaps. */
#include "sql/jobs/group.h"

#define BYTES_COLUMNS                                                                              \
    "read_bytes = coalesce(?2, read_bytes), written_bytes = coalesce(?3, written_bytes)"

static void index_ranks(struct store *store, int64_t log, struct parse_index *ranks,
                        int64_t *next_id)
{
    sqlite3_stmt *row =
        store_query(store, "SELECT id, rank FROM process WHERE id " STORE_OWNED, "i", log);
    while (store_step(store, row)) {
        int64_t rank = store_integer(row, 1);
        int32_t number = parse_index_add(ranks, &rank, sizeof rank);
        if (number < 0)
            store_out_of_memory(store);
        else
            *(int64_t *)parse_index_value(ranks, number) = store_integer(row, 0);
        *next_id = store_integer(row, 0) + 1;
    }
}

void unjoin_dump(struct store *store, int64_t counters)
{
    static const char *const steps[] = {
        "DELETE FROM process WHERE id " STORE_OWNED,
        "INSERT INTO process SELECT * FROM own_process WHERE id " STORE_OWNED,
        "DELETE FROM own_process WHERE id " STORE_OWNED,
    };
    bool joined =
        store_scalar(store, store_query(store, "SELECT 1 FROM own_process WHERE id " STORE_OWNED,
                                        "i", counters)) == 1;
    for (size_t i = 0; joined && i < sizeof steps / sizeof steps[0]; i++)
        store_run(store, store_query(store, steps[i], "i", counters));
}

void join_dumps(struct store *store, int64_t counters, int64_t events)
{
    /* The trace's bytes stand only in a direction in which it has them all. */
    sqlite3_stmt *row =
        store_query(store,
                    "SELECT c.read_bytes = e.read_bytes, c.written_bytes = e.written_bytes"
                    " FROM log c, log e WHERE c.id = ? AND e.id = ?",
                    "ii", counters, events);
    if (!store_step(store, row))
        return;
    bool whole[] = {store_integer(row, 0) == 1, store_integer(row, 1) == 1};
    sqlite3_reset(row);
    store_run(store,
              store_query(store,
                          "INSERT INTO own_process SELECT * FROM process WHERE id " STORE_OWNED,
                          "i", counters));
    store_run(store,
              store_query(store, "UPDATE process SET " BYTES_COLUMNS " WHERE id " STORE_OWNED,
                          "iii", counters, whole[0] ? 0 : PARSE_NONE, whole[1] ? 0 : PARSE_NONE));

    struct parse_index ranks = {.value_size = sizeof(int64_t)};
    int64_t next_id = STORE_FIRST_ID(counters);
    index_ranks(store, counters, &ranks, &next_id);
    row = store_query(
        store, "SELECT rank, host, read_bytes, written_bytes FROM process WHERE id " STORE_OWNED,
        "i", events);
    while (store_step(store, row)) {
        int64_t rank = store_integer(row, 0);
        int32_t number = parse_index_find(&ranks, &rank, sizeof rank);
        int64_t id = number < 0 ? next_id++ : *(int64_t *)parse_index_value(&ranks, number);
        store_run(store, store_query(store,
                                     "INSERT OR IGNORE INTO process (id, rank, rest, estimated,"
                                     " read_bytes, written_bytes) VALUES (?, ?, 0, 1, 0, 0)",
                                     "ii", id, rank));
        store_run(store, store_query(
                             store, "UPDATE process SET host = ?4, " BYTES_COLUMNS " WHERE id = ?1",
                             "iiit", id, whole[0] ? store_integer(row, 2) : PARSE_NONE,
                             whole[1] ? store_integer(row, 3) : PARSE_NONE, store_text(row, 1)));
    }
    store_run(store, store_query(store,
                                 "DELETE FROM process WHERE id " STORE_OWNED
                                 " AND rest AND read_bytes = 0 AND written_bytes = 0",
                                 "i", counters));
    parse_index_clear(&ranks);
}
