/* The writer's state, which its files share. */
#ifndef IOLOG_WRITER_H
#define IOLOG_WRITER_H

#include "sql/import.h"
#include "sql/jobs.h"
#include "sql/rows.h"

/* The store's ids for the names or places of the current input, by their number in it. */
struct id_map {
    int64_t *ids;
    size_t count, capacity;
    struct parse_index known; /* ids by text, from recent small inputs */
};

struct writer {
    struct store *store;
    const struct import_settings *settings;
    char *labels, *settings_texts[2]; /* for a whole file, and for a share of its members */
    bool in_transaction;
    bool saved, replaced; /* some input was, since the jobs were last rebuilt */
    int64_t data_version, next_input;
    struct job_changes changes;

    /* The input under way. One that comes in several batches is written inside a savepoint. */
    int64_t input;
    bool in_savepoint, repeated;
    struct id_map names, places;

    int64_t first_met, last_met; /* inputs, since the last file was remembered */
    int64_t last_log;
    bool last_log_changed;

    struct rows *spent; /* stored, and to go back with the next batch */

    /* Small inputs wait here, so that one statement inserts the rows of many. */
    size_t pending_bytes, table_count;
    struct pending {
        struct rows *first, *last;
    } logs, pending[];
};

bool writer_begin(struct writer *writer);
/* Undoes a transaction in which no batch was taken. */
void writer_roll_back(struct writer *writer);
/* The id of the stored copy, or PARSE_NONE if there is none or the new one tells more, in which
 * case the stored copy is deleted. */
int64_t writer_find_copy(struct writer *writer, const struct input_facts *input);
void writer_note_input(struct writer *writer, int64_t input, bool is_log);

/* intern.c: these add the block's ids to the map. */
void intern_names(struct writer *writer, const struct rows *names);
void intern_places(struct writer *writer, const struct rows *places);

#endif
