/* MPI messages by sender and receiver. */
#include "sql/plot/parts.h"

#include <stdlib.h>

#define MESSAGES                                                                                   \
    OF_LOGS("message", "m") "WHERE min(sender, receiver) >= 0 AND max(sender, receiver) < 1 << 24"

bool plot_messages(struct plot_job *job, size_t most, struct plot_messages *messages)
{
    struct store *store = job->store;
    *messages = (struct plot_messages){0};
    int64_t ranks =
        store_scalar(store, job_query(job, "SELECT max(max(sender, receiver)) + 1" MESSAGES));
    if (ranks == PARSE_NONE)
        return store_ok(store);
    int64_t band = (int64_t)band_for((size_t)ranks, most);
    size_t side = (size_t)((ranks - 1) / band + 1);
    *messages =
        (struct plot_messages){ranks, band, side, plot_allocate(job, side * side, sizeof(int64_t)),
                               plot_allocate(job, side * side, sizeof(int64_t))};
    sqlite3_stmt *row = job_query(job, "SELECT sender, receiver, messages, bytes" MESSAGES);
    while (messages->bytes && messages->messages && store_step(store, row)) {
        size_t cell = (size_t)(sqlite3_column_int64(row, 0) / band) * side +
                      (size_t)(sqlite3_column_int64(row, 1) / band);
        add_count(&messages->messages[cell], store_integer(row, 2));
        add_count(&messages->bytes[cell], store_integer(row, 3));
    }
    return store_ok(store);
}

void plot_messages_free(struct plot_messages *messages)
{
    free(messages->bytes);
    free(messages->messages);
}
