/* The memory of files already looked at, by path, size and modification time. */
#include "sql/import/writer.h"

#include <stdlib.h>

bool writer_recall(struct writer *writer, const struct parse_file *file,
                   struct import_memory *memory)
{
    struct store *store = writer->store;
    if (!writer_begin(writer) || file->bytes == PARSE_NONE)
        return false;
    char *path = import_full_path(writer->settings->directory, file->path);
    /* A newer iolog may read what this one could not, so only success outlasts a version. */
    sqlite3_stmt *seen =
        store_query(store,
                    "SELECT outcome, inputs, since IS NOT NULL, last_input,"
                    "       EXISTS (SELECT 1 FROM log WHERE id = last_input),"
                    "       bytes = ?2 AND modified_ns IS ?3 AND settings = ?4"
                    "        AND (since IS NULL OR since <= ?5) AND coalesce(version = ?6, 1),"
                    "       (SELECT bytes FROM input WHERE id = last_input AND id = first_input)"
                    " FROM seen WHERE path = ?1",
                    "tiitrt", path, file->bytes, file->modified_ns,
                    writer->settings_texts[memory->split], writer->settings->since, IOLOG_VERSION);
    bool found = false;
    if (store_step(store, seen)) {
        found = store_integer(seen, 5) == 1;
        *memory = (struct import_memory){.outcome = (enum import_outcome)store_integer(seen, 0),
                                         .inputs = store_integer(seen, 1),
                                         .partly_too_old = store_integer(seen, 2),
                                         .earlier_bytes = sqlite3_column_int64(seen, 6)};
        if (found && file->named && store_integer(seen, 4)) {
            writer->last_log = store_integer(seen, 3);
            writer->last_log_changed = true;
        }
        sqlite3_reset(seen);
    }
    free(path);
    return found && memory->outcome < IMPORT_OUTCOMES;
}

void writer_remember(struct writer *writer, const struct parse_file *file,
                     const struct import_memory *memory)
{
    struct store *store = writer->store;
    if (file->bytes != PARSE_NONE && writer_begin(writer)) {
        char *path = import_full_path(writer->settings->directory, file->path);
        store_run(store,
                  store_query(store, "REPLACE INTO seen VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                              "tiittriiii", path, file->bytes, file->modified_ns,
                              writer->settings_texts[memory->split],
                              memory->all_read ? NULL : IOLOG_VERSION,
                              memory->partly_too_old ? writer->settings->since : NAN,
                              (int64_t)memory->outcome, memory->inputs, writer->first_met,
                              writer->last_met));
        free(path);
    }
    writer->first_met = writer->last_met = PARSE_NONE;
}
