/* The parts of a digest. Each keeps what it needs of one input, and is emptied at its end. */
#ifndef IOLOG_DIGEST_H
#define IOLOG_DIGEST_H

#include "sql/import.h"
#include "sql/rows.h"
#include "sql/schema.h"
#include "sql/waits.h"

struct digest_name {
    size_t text;    /* where it starts in digest.name_texts */
    int32_t sent;   /* its number among the names sent to the writer, plus one */
    int32_t mount;  /* in digest.mounts */
    int32_t totals; /* the last of its totals, plus one */
    bool shared;    /* it has a shared record */
};

struct digest_process {
    int64_t rank, pid;
    char *host;
    int64_t bytes[2];
    double shared_s[TIME_PARTS]; /* in shared records, beyond what every rank is given */
    double busy_s, thread_share;
    bool estimated, in_turn;
};

/* Totals wait here, packed, because a file's layers can be weighed only when all have come. */
struct held_totals {
    uint8_t *bytes;
    size_t size, capacity;
    struct held_entry {
        size_t at;
        int32_t previous; /* of the same name, plus one */
    } * entries;
    size_t count, entry_capacity;
};

struct held_events {
    struct parse_event *events;
    int32_t *keys; /* per event, its number in `chunk_keys` */
    size_t count, capacity, key_capacity;
    struct parse_index chunk_keys;
    int64_t stored;
    int64_t row[EVENT_SLOTS][EVENT_COLUMNS]; /* being filled */
};

/* What shared records give to every rank, and what is left of them for no rank in particular. */
struct shared_figures {
    double every_rank_s[TIME_PARTS];
    int64_t by_heatmap[PARSE_LAYERS][2], rest[2];
    struct parse_index traced;  /* bytes by name, layer and process; then by name and layer */
    struct parse_index heat;    /* bytes by process and layer that nothing else explains */
    struct parse_index by_rank; /* process numbers */
    unsigned heat_layers;
    bool any; /* some rank's time is a mean */
};

struct digest_input {
    struct import_batch *batch;
    struct parse_begin begin;
    struct input_facts facts;
    char *path, *damage;
    bool delivered, incomplete, too_old, out_of_memory, given_up;
    size_t pending_bytes;
    int64_t records;

    bool has_run;
    struct parse_run run;
    double earliest_s, latest_s;

    struct digest_name *names;
    char *name_texts;
    size_t name_count, name_capacity, text_size, text_capacity;
    struct parse_index mounts, places;
    int32_t names_sent;
    struct digest_process *processes;
    size_t process_count, process_capacity;
    struct held_totals totals;
    struct held_events events;
    struct shared_figures shared;
    int64_t bytes[2];
    bool sized[2], timed; /* some total has bytes; a duration */
    struct waits waits;
    struct turn *turns; /* of the processes whose lives are known */
    size_t turn_count, turn_capacity;
    double io_s;

    struct parse_index series;
    int32_t last_series;
    struct held_claim {
        uint8_t *bytes;
        size_t size, capacity;
        int64_t bucket, alias;
        bool too_old;
    } claim;
    int64_t claims;
};

struct digest {
    const struct import_settings *settings;
    bool (*deliver)(void *context, struct import_batch *batch);
    void *context;
    struct digest_input input;
    size_t table_count;
    struct digest_table {
        struct rows *rows;
        int64_t next_id;
        size_t last_cells; /* in the last batch, which the next is likely to resemble */
    } tables[];
};

/* Starts a row whose id, already put, is `number`; NULL if the input cannot go on. A row may send
 * the batch off, so get the numbers of its names first. */
struct rows *digest_row_at(struct digest *digest, size_t table, size_t width, int64_t number);
/* The same with the table's next id. */
struct rows *digest_row(struct digest *digest, size_t table, size_t width);
/* Returns `ok`, noting if false that memory ran out. */
bool digest_require(struct digest *digest, bool ok);
/* The value for `key`, zeroed if `*added`, which may be NULL. NULL if memory ran out. */
void *digest_entry(struct digest *digest, struct parse_index *index, const void *key, size_t size,
                   bool *added);
void digest_note_time(struct digest *digest, double seconds);

/* names.c */
void digest_name(struct digest *digest, const struct parse_name *name);
const char *name_text(const struct digest *digest, int32_t name);
struct digest_name *name_facts(const struct digest *digest, int32_t name);
/* These give numbers for put_named(). */
int32_t name_number(struct digest *digest, int32_t name);
int32_t place_number(struct digest *digest, int32_t name, enum store_kind kind, char *pattern);

/* events.c */
void digest_event(struct digest *digest, const struct parse_event *event);
void digest_finish_events(struct digest *digest);

/* details.c */
void digest_heatmap(struct digest *digest, const struct parse_heatmap *heatmap);
void digest_stripes(struct digest *digest, const struct parse_stripes *stripes);
void digest_message(struct digest *digest, const struct parse_message *message);
void digest_function(struct digest *digest, const struct parse_function *function);
void digest_counters(struct digest *digest, const struct parse_counters *counters);
void digest_warning(struct digest *digest, const struct parse_warning *warning);

/* totals.c */
void digest_totals(struct digest *digest, const struct parse_totals *totals);
void totals_unpack(const struct held_totals *held, int32_t entry, struct parse_totals *totals);
void totals_add(struct parse_totals *sum, const struct parse_totals *totals);
struct wait totals_wait(const struct parse_totals *totals);
void totals_add_wait(struct digest *digest, struct waits *waits, const struct parse_totals *totals);
/* Read, write and metadata time added up; NAN if none is known. */
double totals_time(const struct parse_totals *totals);
/* The same as one process felt it: for a shared record, its slowest rank. */
double totals_wall_time(const struct parse_totals *totals, int64_t processes);

/* files.c */
void digest_finish_files(struct digest *digest);

/* processes.c */
void digest_process(struct digest *digest, const struct parse_process *record);
void processes_note_traced(struct digest *digest, const struct parse_event *event,
                           const int64_t bytes[2]);
void processes_note_heat(struct digest *digest, int32_t process, enum parse_layer layer,
                         const int64_t bytes[2]);
void processes_add(struct digest *digest, const struct parse_totals *totals, unsigned counts,
                   enum store_kind kind);
void digest_finish_processes(struct digest *digest);

/* activity.c */
void digest_activity(struct digest *digest, const struct parse_activity *record);
/* Once every file has been added to the input's waits, applies the activity to those. */
void activity_settle(struct digest *digest);
/* The same, afterwards, for a part of the files. Returns the time that the log waited for them. */
double activity_apply(struct digest *digest, struct waits *waits);

/* log.c */
void digest_run(struct digest *digest, const struct parse_run *run);
/* A trace with no writes may not have been watching for them; a whole Darshan log was. */
bool digest_knows_bytes(const struct digest *digest, int op);
bool digest_knows_time(const struct digest *digest);
void digest_finish_log(struct digest *digest);

/* claims.c */
void digest_job(struct digest *digest, const struct parse_job *record);
void digest_sample(struct digest *digest, const struct parse_sample *sample);
void digest_claim_log(struct digest *digest, double start_time, double end_time);
void digest_finish_claims(struct digest *digest);

#endif
