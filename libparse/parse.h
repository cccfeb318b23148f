/* libparse: reads I/O logs, Slurm text and traces as a stream of records.
 *
 * parse_walk_*() lists the files under a path; parse_file() reads one of them, unpacking it if
 * need be, and hands records to a sink. Content picks the reader. The library keeps no global
 * state, so threads may parse different files at once. It neither prints nor exits.
 *
 * For each input the sink gets PARSE_BEGIN, the input's records, then PARSE_END. An input that no
 * reader takes gives PARSE_END alone. Pointers in a record last only for the call.
 *
 * Unknown is PARSE_NONE in an integer, NAN in a double and NULL in a string. Fields named *_time
 * are epoch seconds; *_s are seconds, and where they place something in time they count from the
 * run's origin_time. */
#ifndef IOLOG_PARSE_H
#define IOLOG_PARSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PARSE_NONE INT64_MIN

enum parse_status {
    PARSE_OK,
    PARSE_UNKNOWN,     /* no reader knows the content */
    PARSE_UNFINISHED,  /* still being written */
    PARSE_UNSUPPORTED, /* recognised, but not readable as it is; the message says what to do */
    PARSE_TRUNCATED,
    PARSE_CORRUPT,
    PARSE_LIMIT,   /* past one of the limits below */
    PARSE_SYSTEM,  /* the system refused: permissions, memory, disk */
    PARSE_STOPPED, /* the sink declined a record */
};

/* Limits, far above real use. */
#define PARSE_MAX_LINE ((size_t)16 << 20)
#define PARSE_MAX_NAME ((size_t)64 << 10)
#define PARSE_MAX_RANKS (INT64_C(1) << 24)
#define PARSE_MAX_BINS 65536
#define PARSE_MAX_NESTING 4 /* archives within archives */
/* Compressed data may expand to PARSE_FREE_EXPANSION bytes, or PARSE_MAX_RATIO times as much as has
 * been read of it. */
#define PARSE_FREE_EXPANSION (INT64_C(256) << 20)
#define PARSE_MAX_RATIO 800

/* ---- Logs and traces ---- */

enum parse_layer { /* lowest first */
    PARSE_POSIX,
    PARSE_STDIO,
    PARSE_DFS,
    PARSE_DAOS,
    PARSE_MPIIO,
    PARSE_HDF5,
    PARSE_PNETCDF,
    PARSE_LAYERS,
};
extern const char *const parse_layer_names[PARSE_LAYERS];
#define PARSE_ALL_LAYERS ((1U << PARSE_LAYERS) - 1)

enum parse_op {
    PARSE_READ, /* these two also index the arrays that have one entry per direction */
    PARSE_WRITE,
    PARSE_OPEN,
    PARSE_CLOSE,
    PARSE_SEEK,
    PARSE_SYNC,
    PARSE_STAT,
    PARSE_DUP,
    PARSE_RENAME,
    PARSE_UNLINK,
    PARSE_OTHER_OP,
    PARSE_OPS,
};
extern const char *const parse_op_names[PARSE_OPS];

/* Of two renderings of one recording, the later entry is the better. */
enum parse_form {
    PARSE_EVENT_DUMP,   /* only the events of a log that has counters too */
    PARSE_COUNTER_DUMP, /* only its counters */
    PARSE_ORIGINAL,
};

/* A Darshan log or a trace; at most one per input. A reader sends what it knows early and may send
 * the record again, whole, when it knows more. */
struct parse_run {
    int64_t job_id, uid;
    const char *user, *command;
    double origin_time; /* when the run's clock read 0; NAN with no wall clock */
    double day_s;       /* in its place, a time of day with no date: seconds since midnight, or 0 */
    double start_s;     /* normally 0 */
    double elapsed_s;   /* NAN for a killed run or a trace with no times */
    double end_time;    /* as the log states it; NAN to derive it from the above */
    bool exact_start;   /* origin_time has its fraction of a second */
    bool job_id_is_pid; /* no scheduler set the id */
    bool merged;        /* made by darshan-merge from other logs */
    bool complete_copy; /* every counter of a finished recording is here; never a trace */
    int64_t processes;  /* how many the figures cover */
    unsigned short_totals; /* bit per layer whose totals are lower bounds */
    unsigned short_events; /* bit per layer whose trace stops early */
    unsigned bypassed;     /* bit per layer that missed transfers, all of which a higher one saw */
    enum parse_form form;
    /* These find one recording met twice; 0 if unknown. `origin` is equal for any rendering or
     * leading part of a recording, though two recordings may share it. `content` is equal exactly
     * when the figures are, however they are encoded. */
    uint64_t origin, content;
    uint64_t snapshot_of; /* equal for each state of a log that may still be changing; else 0 */
    const char *version;  /* of the format or its writer */
};

/* Names and processes are numbered from 0 in the order sent, each once and before its first use.
 * Whatever is not a file is named in angle brackets: <STDOUT>, <pipe>, <fd 3>. */
struct parse_name {
    const char *text;
    const char *mount, *fs_type;
};

/* Sent again with the same index to add what was unknown. */
struct parse_process {
    int32_t index;
    int64_t rank, pid;
    const char *host;
};

/* What a trace shows of a process as a whole. Sent at most once for each, after its events. */
struct parse_activity {
    int32_t process;
    double start_s, end_s; /* of its life */
    double
        busy_s; /* in which any of its threads was in a call on a file; unknown with one thread */
};

#define PARSE_NO_NAME (-1)
#define PARSE_ALL_PROCESSES (-1) /* a record reduced over every rank */

#define PARSE_SIZE_BINS 10
/* Inclusive upper bounds of the access size bins, as Darshan has them; the last is INT64_MAX. */
extern const int64_t parse_size_bounds[PARSE_SIZE_BINS];
#define PARSE_COMMON_SIZES 4

struct parse_transfer_totals {
    int64_t calls, bytes;
    double busy_s;                       /* summed over processes */
    double first_s, last_s;              /* start of the first call, end of the last */
    int64_t extent;                      /* highest byte touched, plus one */
    int64_t sequential, consecutive;     /* calls that start past, and right at, the previous end */
    int64_t collective;                  /* calls; MPI-IO and above */
    int64_t size_calls[PARSE_SIZE_BINS]; /* all 0 if unknown */
    int64_t size_bytes[PARSE_SIZE_BINS]; /* all 0 if unknown */
};

struct parse_rank_share {
    int64_t rank, bytes;
    double io_s;
};

/* What one process, or all, did to one file in one layer. Records with the same three add up.
 * Impossible values, such as negative times, are sent as unknown. */
struct parse_totals {
    int32_t name, process;
    enum parse_layer layer;
    struct parse_transfer_totals transfer[2];
    int64_t opens, stats, seeks, syncs;
    double meta_s;
    double sync_s; /* the part of the write time spent in sync calls */
    int64_t misaligned, alignment;
    int64_t common_size[PARSE_COMMON_SIZES], common_calls[PARSE_COMMON_SIZES]; /* 0 if unused */
    struct parse_rank_share slowest, fastest; /* only for PARSE_ALL_PROCESSES */
};

/* Makes every figure unknown. */
void parse_totals_clear(struct parse_totals *totals);

/* One call. Events only place bytes in time: a reader sends totals as well. */
struct parse_event {
    int32_t name, process;
    enum parse_layer layer;
    enum parse_op op;
    bool failed; /* then it moved no bytes */
    int64_t thread, offset, bytes;
    double start_s, duration_s;
};

/* A record of Darshan's heatmap: bin i starts at i * width_s. */
struct parse_heatmap {
    int32_t name, process;
    enum parse_layer layer;
    uint64_t record_id;
    double width_s;
    size_t bins;
    const int64_t *bytes[2];
};

/* One component of a file's Lustre layout, sent once per file. */
struct parse_stripes {
    int32_t name;
    int64_t stripe_bytes;
    int64_t extent_start, extent_end; /* the end is unknown if there is none */
    size_t count;
    const int64_t *targets; /* an entry may be unknown */
};

/* Everything that one rank sent to another. */
struct parse_message {
    int64_t sender, receiver, messages, bytes;
};

/* The time that one process spent in one function. */
struct parse_function {
    int32_t process;
    const char *name;
    const char *category; /* "MPI", "I/O" or "other" */
    int64_t calls;
    double total_s, self_s;
};

/* ---- Darshan's counters, as data ---- */

enum parse_counter_type {
    PARSE_INTEGER,
    PARSE_UNSIGNED, /* an id that needs all 64 bits, so it has no unknown */
    PARSE_REAL,
    PARSE_TEXT,
};

struct parse_counter {
    const char *name; /* as the newest darshan-parser prints it */
    enum parse_counter_type type;
};

/* A kind of raw record. A module with a header or repeated parts has one entry for each. */
struct parse_module {
    const char *name;    /* "posix", "lustre_ost" */
    const char *summary; /* what one record is */
    const struct parse_counter *counters;
    size_t counter_count;
};

size_t parse_module_count(void);
const struct parse_module *parse_module(size_t index);

union parse_cell {
    int64_t integer;
    double real;
    const char *text;
};

/* Values as stored, impossible ones included; a counter that was not measured is unknown. */
struct parse_counters {
    size_t module;
    int32_t name; /* may be PARSE_NO_NAME */
    int64_t rank; /* -1 for a shared record */
    uint64_t record_id;
    const union parse_cell *values; /* one per counter of the module */
};

/* ---- Slurm ---- */

enum parse_field {
    /* Text. */
    PARSE_STEP, /* "0", "batch"; unknown for the job itself */
    PARSE_CLUSTER,
    PARSE_USER,
    PARSE_JOB_NAME,
    PARSE_STATE, /* one upper-case word */
    PARSE_ACCOUNT,
    PARSE_PARTITION,
    PARSE_QOS,
    PARSE_NODE_LIST,
    PARSE_WORK_DIR,
    PARSE_ARRAY_PENDING, /* "1-99:2%5", in the one row for tasks not yet started */
    PARSE_HOST,          /* set when the figures are those of one node alone */
    /* Numbers. */
    PARSE_JOB_ID, /* the raw id; unknown for an array task shown only as 4107_1 */
    PARSE_ARRAY_JOB_ID,
    PARSE_ARRAY_TASK,
    PARSE_HET_JOB_ID,
    PARSE_HET_OFFSET,
    PARSE_UID,
    PARSE_SUBMIT_TIME,
    PARSE_START_TIME,
    PARSE_END_TIME, /* never a deadline or a forecast */
    PARSE_ELAPSED_S,
    PARSE_TIME_LIMIT_S,
    PARSE_EXIT_CODE,
    PARSE_EXIT_SIGNAL,
    PARSE_NODES,
    PARSE_TASKS,
    PARSE_CPUS,
    PARSE_MEM_LIMIT_BYTES, /* for the whole job or step */
    PARSE_GPUS,
    PARSE_GPU_MEM_LIMIT_BYTES,
    PARSE_CPU_S,
    PARSE_MAX_RSS_BYTES,  /* the largest task's peak */
    PARSE_MEM_PEAK_BYTES, /* the tasks' peaks added up */
    PARSE_READ_BYTES,     /* over all tasks */
    PARSE_WRITTEN_BYTES,
    PARSE_ENERGY_J,
    PARSE_GPU_LOAD, /* the mean number of busy GPUs */
    PARSE_GPU_MEM_PEAK_BYTES,
    PARSE_GPU_ENERGY_J,
    /* Fractions that a report printed, for when it leaves out their parts. */
    PARSE_CPU_EFFICIENCY,
    PARSE_MEM_EFFICIENCY,
    PARSE_GPU_EFFICIENCY,
    PARSE_FIELDS,
};
#define PARSE_TEXT_FIELDS PARSE_JOB_ID

/* Of two sources for one figure, the later entry is the better. */
enum parse_authority {
    PARSE_FROM_PROFILE,
    PARSE_FROM_SPROFILE,
    PARSE_FROM_SSTAT,
    PARSE_FROM_SEFF,
    PARSE_FROM_JOBCOMP,
    PARSE_FROM_SCONTROL,
    PARSE_FROM_SACCT,
};

/* What one source says of one job or step. A step follows its job, where the source has a row for
 * the job, and repeats the job's ids. */
struct parse_job {
    enum parse_authority authority;
    bool zone_assumed;                    /* the times were local, and no zone was named */
    uint64_t known;                       /* bit per field */
    union parse_cell value[PARSE_FIELDS]; /* .text or .real */
    /* How far a number may be off through rounding or estimate; 1 for text that was cut short. */
    double error[PARSE_FIELDS];
};

enum parse_metric {
    /* Of a task. */
    PARSE_SAMPLE_CPU_S,    /* in the interval just ended, as are all bytes and counts of I/O */
    PARSE_SAMPLE_CPU_LOAD, /* busy CPUs */
    PARSE_SAMPLE_RSS_BYTES,
    PARSE_SAMPLE_VM_BYTES,
    PARSE_SAMPLE_PAGE_FAULTS, /* so far */
    PARSE_SAMPLE_READ_BYTES,
    PARSE_SAMPLE_WRITTEN_BYTES,
    PARSE_SAMPLE_GPU_LOAD, /* busy GPUs */
    PARSE_SAMPLE_GPU_MEM_BYTES,
    /* Of a whole node, repeated under every running step. */
    PARSE_SAMPLE_POWER_W,
    PARSE_SAMPLE_FS_READS,
    PARSE_SAMPLE_FS_READ_BYTES,
    PARSE_SAMPLE_FS_WRITES,
    PARSE_SAMPLE_FS_WRITTEN_BYTES,
    PARSE_SAMPLE_NET_IN_PACKETS,
    PARSE_SAMPLE_NET_IN_BYTES,
    PARSE_SAMPLE_NET_OUT_PACKETS,
    PARSE_SAMPLE_NET_OUT_BYTES,
    PARSE_METRICS,
};
extern const char *const parse_metric_names[PARSE_METRICS];

/* One reading of one series. The samples of a series come in time order; series may interleave. */
struct parse_sample {
    int64_t job_id;
    const char *step, *host;
    int64_t task; /* unknown for a node's series, and for sstat's sum over a step */
    double sample_time;
    double step_s; /* since the step began; places the sample if sample_time is unknown */
    bool zone_assumed;
    int precision; /* of two formats that hold the same samples, the larger has more digits */
    double value[PARSE_METRICS];
};

/* ---- Any input ---- */

enum parse_severity {
    PARSE_DOUBT,      /* nothing is lost, but a figure may mislead */
    PARSE_INCOMPLETE, /* the recording itself lacks data */
    PARSE_DAMAGE,     /* part of the file could not be read */
};

struct parse_warning {
    enum parse_severity severity;
    const char *code;    /* "partial-module" */
    const char *message; /* the place and the cause, without the file's name */
    const char *advice;  /* what to change for next time */
};

struct parse_begin {
    const char *path; /* of an archive's member: ARCHIVE/MEMBER */
    const char *format;
    int64_t bytes;            /* unpacked */
    uint8_t hash[16];         /* of the unpacked content */
    uint8_t earlier_hash[16]; /* of its first `earlier_bytes`, if it has grown past them; else 0 */
    int64_t job_id; /* what a name such as slurm-4103.out suggests, for records with no id */
};

/* Unless the status is PARSE_OK, the records since PARSE_BEGIN are void. */
struct parse_end {
    const char *path;
    enum parse_status status;
    const char *message;
    bool member; /* found in an archive or beside a named file, rather than asked for */
};

enum parse_kind {
    PARSE_BEGIN,
    PARSE_RESTART, /* damage came to light: the records since PARSE_BEGIN are void; more follow */
    PARSE_END,
    PARSE_RUN,
    PARSE_NAME,
    PARSE_PROCESS,
    PARSE_ACTIVITY,
    PARSE_TOTALS,
    PARSE_EVENT,
    PARSE_HEATMAP,
    PARSE_STRIPES,
    PARSE_MESSAGE,
    PARSE_FUNCTION,
    PARSE_COUNTERS,
    PARSE_JOB,
    PARSE_SAMPLE,
    PARSE_WARNING,
};

struct parse_sink {
    /* `record` points to the struct that `kind` names: struct parse_run for PARSE_RUN. Returning
     * false gives up this input; returning false for PARSE_END gives up the rest of the file. */
    bool (*take)(void *context, enum parse_kind kind, const void *record);
    void *context;
};

struct parse_options {
    const char *fields;    /* the columns of a Slurm table with no header, comma-separated */
    bool zone_named;       /* the process's time zone is known to be that of the dumps */
    int64_t earlier_bytes; /* the size that the input had when it was last read, or 0 */
    /* Asked before a member of an archive is unpacked; NULL takes all. The members of one trace
     * are asked for under one name. */
    bool (*wanted)(const void *context, const char *member);
    /* Asked now and then, also while waiting for input; true gives up the file. May be NULL. */
    bool (*stopped)(const void *context);
    const void *context;
};

/* A file, or the files of one trace. */
struct parse_file {
    char *path;   /* "-" is standard input */
    char **parts; /* every file whose name puts it in one trace with `path`, that one included */
    size_t part_count;
    int64_t bytes, modified_ns; /* over all parts; unknown for a pipe */
    uint64_t device, inode;     /* of the last part */
    bool named;                 /* asked for directly, not found in a folder */
    int error;                  /* errno, if it could not be listed */
};

struct parse_walk;
/* Lists `path` itself, or the files below it in name order. Links to folders are followed unless
 * they lead up or to one already listed; pipes and devices in a folder are passed over. NULL if out
 * of memory. */
struct parse_walk *parse_walk_open(const char *path);
/* False at the end. The caller releases the file with parse_file_free(). */
bool parse_walk_next(struct parse_walk *walk, struct parse_file *file);
void parse_walk_close(struct parse_walk *walk);
void parse_file_free(struct parse_file *file);

/* Every outcome, failure included, reaches the sink as a PARSE_END record. */
void parse_file(const struct parse_file *file, const struct parse_options *options,
                const struct parse_sink *sink);

/* The formats, for help texts. False past the last. */
bool parse_format(size_t index, const char **name, const char **summary);

/* ---- Containers for readers and sinks ---- */

/* The size of a path without the suffix that compressing its file would add. */
size_t parse_unpacked_size(const char *path, size_t size);

/* Makes room for `needed` items in the malloc'ed array that `items` points to, zeroing new room. */
bool parse_reserve(void *items, size_t *capacity, size_t needed, size_t item_size);

/* Numbers distinct keys from 0 and keeps a zeroed value for each. Start from {.value_size = N}. */
struct parse_index {
    size_t value_size, count;
    struct parse_index_slot *slots;
    size_t slot_count;
    char *keys, *values;
    size_t *key_ends;
    size_t key_capacity, value_capacity, end_capacity;
};

/* The key's number, which is the old count if it is new; -1 if out of memory. */
int32_t parse_index_add(struct parse_index *index, const void *key, size_t size);
/* -1 if absent. */
int32_t parse_index_find(const struct parse_index *index, const void *key, size_t size);
/* Followed by a NUL and not aligned. Like a value's address, it lasts until the next addition. */
const char *parse_index_key(const struct parse_index *index, int32_t number);
/* Empties the index, which can then be used again. */
void parse_index_clear(struct parse_index *index);

static inline void *parse_index_value(const struct parse_index *index, int32_t number)
{
    return index->values + (size_t)number * index->value_size;
}

#endif
