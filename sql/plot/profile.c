/* Slurm's samples and steps on the job's clock. A sample speaks for the interval since the one
 * before it, and samples of one moment are one. */
#include "sql/plot/parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In the order of enum plot_measure, with CPU time last. */
#define VALUES                                                                                     \
    "cpu_load, rss_bytes, gpu_load, gpu_mem_bytes, power_w, read_bytes, written_bytes, "           \
    "fs_read_bytes, fs_written_bytes, net_in_bytes, net_out_bytes, cpu_s"
#define CPU_S PLOT_MEASURES
#define STEP_LABEL(step)                                                                           \
    "coalesce(j.array_job_id || '_' || j.array_task || '.', j.het_job_id || '+' || j.het_offset "  \
    "|| '.', '') || " step

/* The columns that each family of series fills. */
static const unsigned family_columns[] = {
    1U << PLOT_CPU_LOAD | 1U << PLOT_RSS_BYTES | 1U << PLOT_GPU_LOAD | 1U << PLOT_GPU_MEM_BYTES |
        1U << PLOT_TASK_READ_BYTES | 1U << PLOT_TASK_WRITTEN_BYTES | 1U << CPU_S,
    1U << PLOT_POWER_W,
    1U << PLOT_FS_READ_BYTES | 1U << PLOT_FS_WRITTEN_BYTES,
    1U << PLOT_NET_IN_BYTES | 1U << PLOT_NET_OUT_BYTES,
};

struct series {
    unsigned columns;
    double from_time, to_time; /* which samples count, before the shift */
    double shift_s;            /* from a sample's time to the job's clock */
    double step_start_s;
    double free_s; /* a node's series counts from here: another step's has what is before */
    double before_s, now_s; /* the interval being gathered */
    double values[PLOT_MEASURES + 1];
};

struct sampling {
    struct plot_job *job;
    const struct plot_window *window;
    struct plot_profile *profile;
    struct parse_index series;
    double intervals, intervals_s;
    double *covered[PLOT_MEASURES]; /* above 0 in a bin that has samples */
};

static void add_measure(struct sampling *sampling, int measure, double from_s, double to_s,
                        int64_t bin, double amount)
{
    double **values = &sampling->profile->values[measure], **covered = &sampling->covered[measure];
    if (!*values) {
        *values = plot_allocate(sampling->job, sampling->window->bins, sizeof(double));
        *covered = plot_allocate(sampling->job, sampling->window->bins, sizeof(double));
    }
    if (!*values || !*covered)
        return;
    if (bin >= 0) {
        (*values)[bin] += amount;
        (*covered)[bin] = 1;
        return;
    }
    plot_spread_real(sampling->window, from_s, to_s, amount, *values);
    plot_spread_real(sampling->window, from_s, to_s, 1, *covered);
}

static void close_interval(struct sampling *sampling, struct series *series)
{
    double to_s = series->now_s, whole_s = to_s - series->before_s;
    double from_s = fmax(series->before_s, series->free_s);
    double share = whole_s > 0 ? (to_s - from_s) / whole_s : 1;
    int64_t bin = bin_holding(sampling->window, from_s, to_s);
    for (int measure = 0; to_s >= from_s && measure < PLOT_MEASURES; measure++) {
        double amount = series->values[measure] * (measure < PLOT_FIRST_AMOUNT ? whole_s : 1);
        if (measure == PLOT_CPU_LOAD && !isnan(series->values[CPU_S]))
            amount = series->values[CPU_S];
        if (isfinite(amount) && amount >= 0)
            add_measure(sampling, measure, from_s, to_s, bin, amount * share);
    }
    for (int column = 0; column <= CPU_S; column++)
        series->values[column] = NAN;
}

static void add_sample(void *context, sqlite3_value **row)
{
    struct sampling *sampling = context;
    int64_t id = sqlite3_value_int64(row[0]);
    int32_t number = parse_index_find(&sampling->series, &id, sizeof id);
    if (number < 0)
        return;
    struct series *series = parse_index_value(&sampling->series, number);
    double time = value_real(row[1]);
    double now_s = isnan(time) ? series->step_start_s + value_real(row[2]) : time + series->shift_s;
    if (isnan(now_s) || time > series->to_time)
        return;
    if (isnan(series->now_s)) {
        /* A first sample that is not all zeros speaks for the time since its step began. */
        series->before_s = now_s - fmax(value_real(row[2]), 0);
        series->now_s = now_s;
    } else if (now_s > series->now_s) {
        close_interval(sampling, series);
        sampling->intervals++;
        sampling->intervals_s += now_s - series->now_s;
        series->before_s = series->now_s;
        series->now_s = now_s;
    }
    for (int column = 0; !(time < series->from_time) && column <= CPU_S; column++) {
        double value = series->columns >> column & 1 ? value_real(row[3 + column]) : NAN;
        if (column >= PLOT_FIRST_AMOUNT)
            add_time(&series->values[column], value);
        else if (!(series->values[column] >= value) && !isnan(value))
            series->values[column] = value;
    }
}

static void load_series(struct sampling *sampling)
{
    struct plot_job *job = sampling->job;
    sqlite3_stmt *row = job_query(
        job,
        "SELECT r.id, r.family, js.from_time, js.to_time, js.shift_s,"
        "       CASE WHEN r.first_time ISNULL THEN (SELECT min(s.start_time) FROM step s"
        "         WHERE s.id BETWEEN j.id << 32 AND (j.id << 32) + 0xffffffff AND s.step = r.step)"
        "       END,"
        "       CASE WHEN r.family > 0 THEN max(r.last_time + js.shift_s) OVER ("
        "         PARTITION BY r.family, r.host ORDER BY r.first_time, r.last_time DESC, r.step"
        "         ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) END" SERIES);
    while (store_step(job->store, row)) {
        int64_t id = sqlite3_column_int64(row, 0);
        int32_t number = parse_index_add(&sampling->series, &id, sizeof id);
        if (number < 0) {
            store_out_of_memory(job->store);
            return;
        }
        struct series *series = parse_index_value(&sampling->series, number);
        *series = (struct series){
            .columns = family_columns[sqlite3_column_int(row, 1) & 3],
            .from_time = store_real(row, 2),
            .to_time = store_real(row, 3),
            .shift_s = store_real(row, 4) - job->start_time,
            .step_start_s = time_or_zero(store_real(row, 5) - job->start_time),
            .free_s = store_real(row, 6) - job->start_time,
            .before_s = NAN,
            .now_s = NAN,
        };
        for (int column = 0; column <= CPU_S; column++)
            series->values[column] = NAN;
    }
}

/* Series may interleave, so their ranges of samples are joined and each is read once. */
static void load_samples(struct sampling *sampling)
{
    struct store *store = sampling->job->store;
    sqlite3_stmt *range =
        job_query(sampling->job, "SELECT r.first_sample, r.last_sample" SERIES "ORDER BY 1");
    for (int64_t done = 0; store_step(store, range);) {
        int64_t first = sqlite3_column_int64(range, 0), last = sqlite3_column_int64(range, 1);
        store_feed(store,
                   store_query(store,
                               "SELECT feed(series, sample_time, step_s, " VALUES
                               ") FROM sample WHERE id BETWEEN ?1 AND ?2",
                               "ii", first > done ? first : done, last),
                   add_sample, sampling);
        keep_largest(&done, last + 1);
    }
    for (int32_t i = 0; (size_t)i < sampling->series.count; i++)
        close_interval(sampling, parse_index_value(&sampling->series, i));
}

/* A step that accounting lacks spans its samples. The extern step only holds the allocation. */
static void load_steps(struct plot_job *job, struct plot_profile *profile)
{
    sqlite3_stmt *row = job_query(
        job,
        "SELECT max(label), max(name), coalesce(min(first), min(sampled_first)) AS from_time,"
        "       CASE WHEN count(first) THEN max(last) ELSE max(sampled_last) END AS to_time "
        "FROM (SELECT j.id AS job, s.step, " STEP_LABEL(
            "s.step") " AS label, s.name, s.start_time AS first,"
                      "             coalesce(s.end_time, s.start_time + s.elapsed_s) AS last,"
                      "             NULL AS sampled_first, NULL AS sampled_last" OF_JOBS(
                          "step",
                          "s") "      UNION ALL"
                               "      SELECT j.id, r.step, " STEP_LABEL(
                                   "r.step") ", NULL, NULL, NULL, r.first_time + js.shift_s,"
                                             "             r.last_time + js.shift_s" SERIES ") "
                                             "WHERE step != 'extern' GROUP BY job, step HAVING "
                                             "from_time NOTNULL "
                                             "ORDER BY from_time, to_time DESC, step DESC");
    while (store_step(job->store, row)) {
        if (!parse_reserve(&profile->steps, &profile->step_capacity, profile->step_count + 1,
                           sizeof *profile->steps)) {
            store_out_of_memory(job->store);
            return;
        }
        struct plot_step *step = &profile->steps[profile->step_count++];
        const char *id = store_text(row, 0), *name = store_text(row, 1);
        bool named = name && strcmp(name, "batch") != 0;
        snprintf(step->name, sizeof step->name, "%s%s%s", id, named ? ": " : "", named ? name : "");
        step->from_s = store_real(row, 2) - job->start_time;
        step->to_s = fmin(store_real(row, 3) - job->start_time, job->to_s);
    }
}

/* The parts of a heterogeneous job run together, so theirs add up. The tasks of an array need not.
 */
static void load_limits(struct plot_job *job, struct plot_profile *profile)
{
    for (int measure = 0; measure < PLOT_MEASURES; measure++)
        profile->limits[measure] = NAN;
    sqlite3_stmt *row =
        job_query(job, "SELECT cpus, mem_limit_bytes, gpus, gpu_mem_limit_bytes * gpus "
                       "FROM job j WHERE {jobs} AND (array_job_id ISNULL OR ?1)");
    sqlite3_bind_int(row, 1, job->selection->one_job);
    while (store_step(job->store, row))
        for (int measure = PLOT_CPU_LOAD; measure <= PLOT_GPU_MEM_BYTES; measure++)
            add_time(&profile->limits[measure], store_real(row, measure));
}

bool plot_profile(struct plot_job *job, const struct plot_window *window,
                  struct plot_profile *profile)
{
    *profile = (struct plot_profile){0};
    struct sampling sampling = {.job = job,
                                .window = window,
                                .profile = profile,
                                .series = {.value_size = sizeof(struct series)}};
    load_limits(job, profile);
    load_steps(job, profile);
    load_series(&sampling);
    load_samples(&sampling);
    profile->interval_s = sampling.intervals_s / sampling.intervals;
    for (int measure = 0; measure < PLOT_MEASURES; measure++) {
        double *values = profile->values[measure], *covered = sampling.covered[measure];
        for (size_t bin = 0; values && covered && bin < window->bins; bin++)
            values[bin] = !(covered[bin] > 0)           ? NAN
                          : measure < PLOT_FIRST_AMOUNT ? values[bin] / plot_bin_width(window)
                                                        : values[bin];
        free(covered);
    }
    parse_index_clear(&sampling.series);
    return store_ok(job->store);
}

void plot_profile_free(struct plot_profile *profile)
{
    for (int measure = 0; measure < PLOT_MEASURES; measure++)
        free(profile->values[measure]);
    free(profile->steps);
}
