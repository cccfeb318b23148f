/* What the files of this folder share: a job's files and counters, and their bytes as intervals. */
#ifndef IOLOG_PLOT_PARTS_H
#define IOLOG_PLOT_PARTS_H

#include "sql/figures.h"
#include "sql/plot/plot.h"

/* The start of a query on the selected jobs' rows of a table, or on their logs' rows. */
#define OF_JOBS(table, as)                                                                         \
    " FROM job j CROSS JOIN " table " " as " NOT INDEXED"                                          \
    " ON " as ".id BETWEEN j.id << 32 AND (j.id << 32) + 0xffffffff AND {jobs} "
#define OF_LOGS(table, as)                                                                         \
    " FROM job j CROSS JOIN job_log jl ON {jobs} AND jl.job = j.id AND jl.shown_as = jl.log"       \
    " CROSS JOIN " table " " as " NOT INDEXED"                                                     \
    " ON " as ".id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff "
#define SERIES OF_JOBS("job_series", "js") "CROSS JOIN series r ON r.id = js.series "

static inline sqlite3_stmt *job_query(const struct plot_job *job, const char *template)
{
    return selection_query(job->selection, template, NULL);
}

/* ---- job.c, files.c and parts.c ---- */

/* A file's number is its place in plot_job.files. */
struct plot_file {
    uint32_t path;
    int32_t place;
    uint8_t kind;
    bool excluded; /* by its name */
};

static inline struct plot_file *file_at(const struct plot_job *job, int32_t file)
{
    return &job->files[file];
}

static inline bool file_shown(const struct plot_job *job, int32_t file)
{
    const struct plot_file *facts = file_at(job, file);
    return !facts->excluded && (job->all_files || facts->kind == STORE_DATA);
}

/* The columns that every scan of file_io starts with, and where its own start. */
#define FILE_IO_WITH(columns)                                                                      \
    "SELECT feed(path, place, kind, layer, process, counts, " columns                              \
    ") FROM file_io WHERE id " STORE_OWNED
#define FILE_IO_REST 6

struct file_io {
    int32_t file, process;
    int layer;
    unsigned counts;
};

/* Takes those columns, and adds the file if it is new. False if the row is of no use. */
bool take_file_io(struct plot_job *job, sqlite3_value **row, struct file_io *taken);

static inline void scan_file_io(struct plot_job *job, const struct plot_log *log, const char *sql,
                                void (*take)(void *context, sqlite3_value **row), void *context)
{
    store_feed(job->store, store_query(job->store, sql, "i", log->id), take, context);
}
/* Adds every file, for those who need their number or file_of_path(). */
bool list_files(struct plot_job *job);
/* -1 if the job has no totals for the path. */
int32_t file_of_path(const struct plot_job *job, int64_t path);
void files_free(struct plot_job *job);
/* To be freed; NULL after a failure. */
char *file_name(struct plot_job *job, int32_t file);
/* Zeroed; NULL after a failure. */
void *plot_allocate(struct plot_job *job, size_t count, size_t size);

#define SHARED (-1) /* in place of a process, which is otherwise its number within the log */

/* The reads or the writes of a row of file_io. */
struct part {
    int64_t bytes, calls;
    double first_s, last_s; /* on the log's clock */
    int32_t file, process;
    uint32_t row; /* within the log */
    uint8_t layer, op;
    bool counts;
};

struct plot_parts {
    struct part *items;
    size_t count, capacity;
};

static inline bool part_in_layer(const struct part *part, int layer)
{
    return layer == PLOT_COUNTED ? part->counts : part->layer == layer;
}

/* NULL after a failure. Parts stay loaded between passes, as far as a budget allows. */
const struct plot_parts *parts_take(struct plot_job *job, struct plot_log *log);
void parts_release(struct plot_job *job, struct plot_log *log);
void parts_free(struct plot_log *log);

static inline int32_t process_number(int64_t id)
{
    return id == PARSE_NONE ? SHARED : (int32_t)(id & INT32_MAX);
}

static inline int32_t process_column(sqlite3_stmt *row, int column)
{
    return process_number(store_integer(row, column));
}

/* Fills an empty index with the log's processes by rank, for process_of_rank(). */
void load_ranks(struct plot_job *job, int64_t log, struct parse_index *by_rank);
/* SHARED if there is none. */
int32_t process_of_rank(const struct parse_index *by_rank, int64_t rank);

static inline int64_t process_id(const struct plot_log *log, int32_t process)
{
    return process == SHARED ? PARSE_NONE : STORE_FIRST_ID(log->id) + process;
}

/* A process of the log's trace, as the log numbers it. SHARED if the log lacks it. */
static inline int32_t traced_process(const struct plot_log *log, int32_t process)
{
    if (log->trace == log->id || process == SHARED)
        return process;
    return (size_t)process < log->renumbered_count ? log->renumbered[process] : SHARED;
}

/* ---- place.c, with trace.c and heat.c ---- */

struct interval {
    const struct plot_log *log;
    int32_t file;    /* from a heatmap, just one of the files */
    int64_t process; /* a row of table process, or PARSE_NONE */
    int op;
    double from_s, to_s;
    int64_t bytes, offset;
    double calls;
    enum plot_source source;
    bool estimated;
};

struct placing {
    struct plot_job *job;
    const struct plot_window *window;
    int layer;
    /* Files of different groups must be told apart; a negative group is passed over. NULL puts all
     * in one. */
    const int32_t *groups;
    bool by_process;   /* processes must be told apart */
    bool by_offset;    /* traced calls must keep their offsets */
    bool traces_first; /* however little they hold */
    /* Returns how many of the bytes were within the window. */
    int64_t (*take)(void *context, const struct interval *interval);
    void *context;
    struct plot_sources sources;
    struct parse_index by_rank; /* of the current log, once needed */
};

/* Hands over every selected byte once, as intervals from the best source that there is. */
bool place_bytes(struct placing *placing);
/* Negative if the part is not to be placed. */
int32_t group_of(const struct placing *placing, const struct part *part);
/* Takes times on the log's clock. */
void place_interval(struct placing *placing, struct interval interval);

/* How a log's trace covers its counters, by file, layer and process. */
struct coverage {
    struct parse_index index;
};

struct covered {
    int64_t traced, calls; /* in the trace */
    double end_s;          /* of the last traced call */
    int64_t quota;         /* how much of it to place: no more than the counters have */
    int64_t seen, given;
    bool wanted;
};

bool coverage_load(struct placing *placing, const struct plot_log *log, struct coverage *coverage);
/* NULL if none of the part was traced. */
struct covered *coverage_of(const struct coverage *coverage, const struct part *part);
void place_trace(struct placing *placing, const struct plot_log *log,
                 const struct coverage *coverage);

/* What a heatmap is to place of one layer and direction. */
struct heat_load {
    const struct plot_parts *parts; /* those of the group */
    int32_t group;
    int64_t bytes;
    double first_s, last_s;
    int32_t file;
    bool has_company; /* the heatmap saw other files too */
};

/* False, with nothing placed, if the log has no such heatmap. */
bool place_heat(struct placing *placing, const struct plot_log *log, int layer, int op,
                const struct heat_load *load);

/* ---- bins.c ---- */

/* The bin that holds all of an interval, or -1. */
int64_t bin_holding(const struct plot_window *window, double from_s, double to_s);
bool cells_allocate(struct plot_job *job, struct plot_cells *cells, size_t rows, size_t columns);
void cells_free(struct plot_cells *cells);
/* Spreads an interval along a row, and returns the bytes that were within the window. */
int64_t cells_add(struct plot_cells *cells, const struct plot_window *window, size_t row,
                  const struct interval *interval);
/* How many of an interval's bytes are within the window. */
int64_t bytes_within(const struct plot_window *window, const struct interval *interval);
/* The least power of two that folds `count` items into at most `most` bands. */
size_t band_for(size_t count, size_t most);

/* ---- The heatmap's rows: file_rows.c, member_rows.c and targets.c ---- */

bool map_files(struct plot_job *job, const struct plot_window *window, size_t most,
               struct plot_heatmap *map);
bool map_members(struct plot_job *job, const struct plot_window *window, size_t most,
                 struct plot_heatmap *map);

/* The Lustre layouts of one log at a time. Start from {0}. */
struct layouts {
    const struct plot_log *log;
    struct parse_index files;
    struct stripe *stripes;
    size_t count, capacity;
};

/* Divides an interval among the targets of its file, or gives it to the target PARSE_NONE. Returns
 * the sum of what `take` returns. */
int64_t divide_by_target(struct plot_job *job, struct layouts *layouts,
                         const struct interval *interval,
                         int64_t (*take)(void *context, int64_t target, const struct interval *),
                         void *context);
void layouts_free(struct layouts *layouts);

/* ---- zoom.c ---- */

/* Calls `take` with the enum event_column values of each event in a chunk of the log's trace. The
 * chunk's row has first_event in `column`, and then their number. */
void scan_events(struct store *store, const struct plot_log *log, sqlite3_stmt *chunk, int column,
                 void (*take)(void *context, sqlite3_value **event), void *context);
/* On the log's clock. False, with nothing set, if the event has no time. */
bool event_times(sqlite3_value **row, double *from_s, double *to_s);

/* A traced call of a selected file, in any layer. */
struct call {
    int32_t file, process;
    int layer, op;
    int64_t bytes;
    bool starts_within;
    double within_s; /* how much of it lies in the window */
};

bool scan_calls(struct plot_job *job, const struct plot_log *log, const struct plot_window *window,
                void (*take)(void *context, const struct call *call), void *context);

#endif
