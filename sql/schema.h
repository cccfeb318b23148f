/* Making the schema, and the list of the tables that hold an input's facts. */
#ifndef IOLOG_SCHEMA_H
#define IOLOG_SCHEMA_H

#include "sql/store.h"

/* Tables whose ids are (input << 32) + n. Darshan's raw tables follow, one per parse_module(). */
enum fact_table {
    TABLE_WARNING,
    TABLE_PROCESS,
    TABLE_OWN_PROCESS,
    TABLE_FILE_IO,
    TABLE_LOG_LAYER,
    TABLE_IO_GROUP,
    TABLE_CHUNK,
    TABLE_EVENT,
    TABLE_HEAT,
    TABLE_HEAT_BIN,
    TABLE_STRIPE,
    TABLE_MESSAGE,
    TABLE_FUNCTION_TIME,
    TABLE_CLAIM,
    TABLE_SERIES,
    TABLE_SAMPLE,
    TABLE_FIRST_RAW,
};

#define TABLE_NAME_BYTES 40

size_t fact_table_count(void);
const char *fact_table_name(size_t table, char name[TABLE_NAME_BYTES]);

bool schema_create(struct store *store);

/* Adds to the temporary tables used_path and used_place the ids that a range of inputs needs, in
 * the first `tables` fact tables of a database such as "main". */
bool schema_note_used_names(struct store *store, const char *database, size_t tables,
                            int64_t first_input, int64_t last_input);
bool schema_forget_used_names(struct store *store);

#endif
