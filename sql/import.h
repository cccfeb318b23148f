/* Importing, in two halves. A digest turns one thread's records into batches of rows. The writer
 * stores batches, one input at a time, each whole or not at all, and merges other stores. */
#ifndef IOLOG_IMPORT_H
#define IOLOG_IMPORT_H

#include "sql/store.h"

struct import_settings {
    int64_t as_job; /* PARSE_NONE if not given, as are the others */
    const char *cluster, *timezone, *fields;
    double since;
    int64_t shard, shards; /* share K of N; N is 0 without --shard */
    bool keep_events, keep_counters;
    const char *directory; /* that relative paths start from */
};

enum import_outcome {
    IMPORT_GOING_ON,
    IMPORT_STORED,
    IMPORT_SALVAGED, /* stored without a damaged part */
    IMPORT_REPEATED,
    IMPORT_TOO_OLD,
    IMPORT_UNKNOWN,
    IMPORT_UNFINISHED,
    IMPORT_FAILED,
    IMPORT_REFUSED, /* by the system, which may think again */
    IMPORT_OUTCOMES,
};

/* The columns of table input. */
struct input_facts {
    const char *format;
    const char *labels; /* the writer adds those of this import */
    int64_t bytes, name_facts;
    uint8_t hash[16], earlier_hash[16];
    double since;
    bool detail;
};

/* Some or all of one input. */
struct import_batch {
    struct import_batch *next; /* for the caller's queue */
    size_t size;               /* bytes held */
    bool first, last, restart;
    char *path;
    struct input_facts input; /* if a reader took it; the batch owns the format */
    /* Set in the last. */
    enum import_outcome outcome;
    char *message;
    bool member, is_log, incomplete, partly_too_old;
    bool is_store; /* of no known format, and for writer_merge() */
    struct left_out *left_out;
    size_t left_out_count, left_out_capacity;

    struct rows *names, *places, *log, *facts;
};
void import_batch_free(struct import_batch *batch);

struct digest;
/* `deliver` owns the batch. If it returns false the input is given up, and after a last batch the
 * rest of the file too. NULL if out of memory. */
struct digest *digest_new(const struct import_settings *settings,
                          bool (*deliver)(void *context, struct import_batch *batch),
                          void *context);
struct parse_sink digest_sink(struct digest *digest);
void digest_free(struct digest *digest);

struct writer;
/* NULL after a failure, which the store describes, as it does for all that follow. */
struct writer *writer_open(struct store *store, const struct import_settings *settings);
/* Takes the batch's rows, and leaves in it some that are stored, to be freed with it.
 * IMPORT_REPEATED may come before the last batch; hand over the rest all the same. */
enum import_outcome writer_take(struct writer *writer, struct import_batch *batch);
/* Undoes an input whose last batch has not come. */
void writer_abandon(struct writer *writer);
/* Between inputs: rebuilds the changed jobs, and returns how many had been built before. */
int64_t writer_rebuild(struct writer *writer);
/* Likewise, and commits. */
bool writer_commit(struct writer *writer);
/* The last commit, which also drops the rest of jobs whose start --since left out. Returns the
 * number of inputs that went with those. */
int64_t writer_finish(struct writer *writer);
/* Commits, but leaves new inputs out of the views until the next writer_commit(). */
bool writer_save(struct writer *writer);
/* Whether the latest inputs are all of one large job, of which more may be coming. */
bool writer_is_mid_job(struct writer *writer);
/* What is not committed is lost. */
void writer_close(struct writer *writer);

/* How a file fared as a whole. */
struct import_memory {
    enum import_outcome outcome; /* the worst of its own; its members' do not count */
    int64_t inputs;
    bool partly_too_old;
    bool all_read;         /* nothing in it was unknown or failed */
    bool split;            /* only this shard's members were read */
    int64_t earlier_bytes; /* of the one input that it gave, or 0 */
};
/* False if the file is new or changed, or was read with other settings; `earlier_bytes` is set all
 * the same. Set `split` first. */
bool writer_recall(struct writer *writer, const struct parse_file *file,
                   struct import_memory *memory);
/* Call it after the last input of the file, for which it also notes the inputs taken since the
 * last call. */
void writer_remember(struct writer *writer, const struct parse_file *file,
                     const struct import_memory *memory);

struct merge_result {
    int64_t outcomes[IMPORT_OUTCOMES], incomplete; /* of its inputs */
    bool partly_too_old;
    enum import_outcome failure; /* of the store as a whole, or 0 */
    char message[STORE_ERROR_BYTES + 32];
};
/* Between inputs: copies in another store, whole or not at all, and remembers its file unless that
 * failed. Shards go fastest in the order of their numbers. */
void writer_merge(struct writer *writer, const struct parse_file *file,
                  struct merge_result *result);

/* `path` from the root, without . and .. and as valid text; to be freed. */
char *import_full_path(const char *directory, const char *path);

#endif
