/* The numbers behind figures: one job's bytes, time and samples, in bins.
 *
 * Counters give the totals, and traces and heatmaps only place them in time, so cells add up to the
 * selected bytes exactly. Times are seconds from the job's start. Failures stick to the store. Each
 * result is released by its own function, whether or not it was filled. */
#ifndef IOLOG_PLOT_H
#define IOLOG_PLOT_H

#include "sql/id_table.h"
#include "sql/select.h"
#include "sql/waits.h"

/* In place of a layer: each byte once, from whichever layer counts for its file. */
#define PLOT_COUNTED PARSE_LAYERS

struct plot_log {
    int64_t id, job;
    int64_t trace; /* the log that holds its events, or PARSE_NONE */
    int64_t events, processes;
    double shift_s;      /* from its clock to the job's */
    double from_s, to_s; /* its run; the end may be unknown */
    bool darshan;
    struct plot_parts *parts; /* private from here on */
    int32_t *renumbered;
    size_t renumbered_count;
};

struct plot_job {
    struct store *store;
    const struct selection *selection;
    int layer;
    bool all_files;
    double start_time;
    double from_s, to_s; /* all that is known of it; equal if nothing has a time */
    struct plot_log *logs;
    size_t log_count, log_capacity;
    size_t unclocked_logs; /* with no wall clock, so taken to start at 0 */
    bool incomplete;
    bool has_files;        /* whether or not any is selected */
    bool only_other_kinds; /* no data file moved a byte, so all files are shown */

    /* Of the selected files, by layer or PLOT_COUNTED, and direction. */
    int64_t bytes[PARSE_LAYERS + 1][2];
    unsigned counted_layers; /* a bit for each that adds to PLOT_COUNTED */

    struct plot_file *files; /* private from here on */
    size_t file_count, file_capacity;
    struct id_table file_numbers; /* by path, plus one */
    bool files_listed;
    size_t kept_parts;
};

/* Takes a selection after select_one_job(). The members of an array or heterogeneous job go on one
 * clock. */
bool plot_job_open(struct plot_job *job, const struct selection *selection);
void plot_job_close(struct plot_job *job);

/* ---- Bins ---- */

struct plot_window {
    double from_s, to_s;
    size_t bins;
    bool closed; /* the last bin holds its end too */
    bool zoomed; /* it leaves out some of the job */
};

static inline double plot_bin_width(const struct plot_window *window)
{
    return (window->to_s - window->from_s) / (double)window->bins;
}

/* Where a bin starts. */
double plot_edge(const struct plot_window *window, size_t bin);
/* Spreads bytes evenly over an interval, adding each bin's part to `bins`. The parts are whole and,
 * with what lies outside the window, add up exactly. Returns the sum of those inside. */
int64_t plot_spread(const struct plot_window *window, double from_s, double to_s, int64_t bytes,
                    int64_t *bins);
/* The same for an amount that need not be whole. */
void plot_spread_real(const struct plot_window *window, double from_s, double to_s, double amount,
                      double *bins);

/* What placed bytes in time, best first. */
enum plot_source {
    PLOT_EVENTS,
    PLOT_HEAT,
    PLOT_SPANS, /* from a file's first access to its last */
    PLOT_RUN,   /* no usable times: over the whole run */
    PLOT_SOURCES,
};

struct plot_sources {
    int64_t bytes[PLOT_SOURCES]; /* within the window */
    double heat_width_s;         /* of the coarsest heatmap used */
    bool short_trace;            /* spans stand in for the end of a trace */
};

/* Bytes by row, column and direction; cell (row, column) is at row * columns + column. */
struct plot_cells {
    size_t rows, columns;
    int64_t *bytes[2];
    int64_t *estimated[2]; /* the part of `bytes` whose place is a guess */
};

/* ---- The timeline ---- */

struct plot_rates {
    struct plot_cells cells; /* one row */
    double *calls[2], *estimated_calls[2];
    struct plot_sources sources;
};

bool plot_rates(struct plot_job *job, int layer, const struct plot_window *window,
                struct plot_rates *rates);
void plot_rates_free(struct plot_rates *rates);

#define PLOT_MAX_PHASES 128

/* Bursts of I/O with quiet between them. */
struct plot_phases {
    struct plot_phase {
        double from_s, to_s;
    } phases[PLOT_MAX_PHASES];
    size_t count;
    size_t repeating; /* how many in a row keep the period; 0 if there is none */
    double period_s;
    bool rough; /* the period is only the mean of uneven steps */
};

void plot_phases(const struct plot_window *window, const struct plot_cells *cells,
                 struct plot_phases *phases);

enum plot_measure {
    /* Means over a bin, summed over tasks or nodes. */
    PLOT_CPU_LOAD,
    PLOT_RSS_BYTES,
    PLOT_GPU_LOAD,
    PLOT_GPU_MEM_BYTES,
    PLOT_POWER_W,
    /* Amounts in a bin. */
    PLOT_TASK_READ_BYTES,
    PLOT_TASK_WRITTEN_BYTES,
    PLOT_FS_READ_BYTES,
    PLOT_FS_WRITTEN_BYTES,
    PLOT_NET_IN_BYTES,
    PLOT_NET_OUT_BYTES,
    PLOT_MEASURES,
};
#define PLOT_FIRST_AMOUNT PLOT_TASK_READ_BYTES

/* What Slurm sampled and allocated. */
struct plot_profile {
    double *values[PLOT_MEASURES]; /* NULL if never sampled; NAN in a bin with no sample */
    double limits[PLOT_MEASURES];  /* NAN if unknown */
    double interval_s;             /* the mean time between samples */
    struct plot_step {
        char name[64];
        double from_s, to_s;
    } * steps;
    size_t step_count, step_capacity;
};

bool plot_profile(struct plot_job *job, const struct plot_window *window,
                  struct plot_profile *profile);
void plot_profile_free(struct plot_profile *profile);

/* ---- The heatmap ---- */

enum plot_by {
    PLOT_BY_FILE,
    PLOT_BY_DIR,
    PLOT_BY_RANK,
    PLOT_BY_PROCESS,
    PLOT_BY_HOST,
    PLOT_BY_TARGET,
};

struct plot_heatmap {
    enum plot_by by; /* ranks that tell no processes apart give way to processes */
    struct plot_cells cells;
    struct plot_row {
        char *name; /* a path, a pattern or a range of either; "rank 3"; "node01" */
        int64_t members;
    } * rows;
    bool has_rest;   /* the last row, which has no name, holds what is in no other */
    int64_t members; /* files, ranks and so on, in all rows */
    /* Rows of ranks, processes, hosts or targets have `band` members each. If that is more than
     * one, `busiest` has the cells of each row's busiest member. */
    size_t band;
    struct plot_cells busiest;
    char *top_name; /* likewise, of the busiest of all */
    int64_t top_bytes;
    struct plot_sources sources;
};

/* Files and directories get at most `named_rows`, and the others `thin_rows`. There are no rows if
 * the logs name no host or target. */
bool plot_heatmap(struct plot_job *job, const struct plot_window *window, enum plot_by by,
                  size_t named_rows, size_t thin_rows, struct plot_heatmap *map);
void plot_heatmap_free(struct plot_heatmap *map);

/* ---- Offsets ---- */

#define PLOT_MAX_MAPS 8

struct plot_offsets {
    struct plot_file_map {
        char *path;
        int64_t from, row_bytes; /* row i starts at the offset from + i * row_bytes */
        int64_t bytes;           /* in all cells */
        struct plot_cells cells;
    } maps[PLOT_MAX_MAPS];
    size_t map_count;
    bool has_trace;
    size_t traced_files; /* that could have had a map */
    int layer;
    int64_t ranks, band; /* against ranks, a column has `band` of them */
    int64_t unplaced;    /* bytes of the mapped files that have no traced offset or rank */
};

/* Maps the busiest traced files against time or rank. The maps share about `rows`. */
bool plot_offsets(struct plot_job *job, const struct plot_window *window, bool by_rank, size_t maps,
                  size_t rows, struct plot_offsets *offsets);
void plot_offsets_free(struct plot_offsets *offsets);

/* ---- Sizes, cost and messages. A zoomed window takes the first two from traces. ---- */

bool plot_sizes(struct plot_job *job, const struct plot_window *window,
                struct store_sizes sizes[PARSE_LAYERS]);

/* What a process spent in a layer, or in PLOT_COUNTED, which is what the program waited. */
struct plot_cost {
    struct plot_time {
        struct wait wait;
        double run_s; /* NAN if unknown */
    } slowest, mean;
    int64_t processes; /* behind the mean; 0 if the layer has no times */
    bool estimated;    /* a shared record has the slowest rank's time, but not its parts */
};

bool plot_cost(struct plot_job *job, const struct plot_window *window,
               struct plot_cost costs[PARSE_LAYERS + 1]);

/* Senders by receivers, `band` ranks to a row or column. */
struct plot_messages {
    int64_t ranks, band; /* no ranks if there are no messages */
    size_t side;
    int64_t *bytes, *messages;
};

bool plot_messages(struct plot_job *job, size_t most, struct plot_messages *messages);
void plot_messages_free(struct plot_messages *messages);

#endif
