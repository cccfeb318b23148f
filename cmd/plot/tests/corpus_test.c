/* Every figure of every job in the corpus: it draws with no label astray or gives its reason, and
 * its cells add up to the job's bytes. */
#include "cmd/plot/figure.h"
#include "cmd/tests/run.h"
#include "render/tests/layout.h"

#include <criterion/criterion.h>
#include <math.h>

static const struct figure_request requests[] = {
    {.kind = FIGURE_TIMELINE},
    {.kind = FIGURE_HEATMAP},
    {.kind = FIGURE_HEATMAP, .by = PLOT_BY_DIR},
    {.kind = FIGURE_HEATMAP, .by = PLOT_BY_RANK},
    {.kind = FIGURE_HEATMAP, .by = PLOT_BY_PROCESS},
    {.kind = FIGURE_HEATMAP, .by = PLOT_BY_HOST},
    {.kind = FIGURE_HEATMAP, .by = PLOT_BY_TARGET},
    {.kind = FIGURE_OFFSETS},
    {.kind = FIGURE_OFFSETS, .by = PLOT_BY_RANK},
    {.kind = FIGURE_SIZES},
    {.kind = FIGURE_COST},
    {.kind = FIGURE_MESSAGES},
};

static void check_figures(struct plot_job *job, bool has_bytes)
{
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        struct figure_request request = requests[i];
        struct figure figure;
        request.width = RENDER_MIN_WIDTH;
        request.height = RENDER_MIN_HEIGHT;
        if (figure_make(&figure, job, &request))
            draw_checked(&figure.picture, RENDER_PNG, figure.width, figure.height);
        else if (!store_ok(job->store) || !*figure.reason || (has_bytes && i < 4))
            cr_assert_fail("%s, figure %zu: %s%s", job->selection->jobs, i, figure.reason,
                           job->store->error);
        figure_free(&figure);
    }
}

static void add_cells(const struct plot_cells *cells, int64_t sums[2])
{
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
        for (size_t cell = 0; cell < cells->rows * cells->columns; cell++)
            sums[op] += cells->bytes[op][cell];
}

/* Few rows, so that files fold and ranks form bands; and two windows, so that zooms must meet. */
static void check_sums(struct plot_job *job, const int64_t expected[2])
{
    double end_s = job->to_s > job->from_s ? job->to_s : job->from_s + 1;
    double cut_s = job->from_s + (end_s - job->from_s) * 0.37;
    const struct plot_window halves[] = {{job->from_s, cut_s, 7, false, true},
                                         {cut_s, end_s, 13, true, true}};
    for (enum plot_by by = PLOT_BY_FILE; by <= PLOT_BY_TARGET; by++) {
        int64_t sums[2] = {0, 0};
        bool has_rows = false;
        for (int half = 0; half < 2; half++) {
            struct plot_heatmap map;
            plot_heatmap(job, &halves[half], by, 4, 3, &map);
            add_cells(&map.cells, sums);
            has_rows |= map.cells.rows > 0 || by <= PLOT_BY_RANK;
            plot_heatmap_free(&map);
        }
        if (has_rows && (sums[0] != expected[0] || sums[1] != expected[1]))
            cr_assert_fail("%s by %d: %lld and %lld bytes, not %lld and %lld. %s",
                           job->selection->jobs, by, (long long)sums[0], (long long)sums[1],
                           (long long)expected[0], (long long)expected[1], job->store->error);
    }
}

static void check_jobs(const char *paths)
{
    run("iolog-import --quiet %s", paths);
    struct store store;
    cr_assert(store_open(&store, scratch("iolog.db"), STORE_READ, NULL));
    sqlite3_stmt *row = store_query(
        &store,
        "SELECT '@' || j.job, sum(f.read_bytes * (kind = 'data')),"
        "       sum(f.written_bytes * (kind = 'data')), sum(f.read_bytes), sum(f.written_bytes) "
        "FROM jobs j LEFT JOIN files f ON f.job = j.job GROUP BY j.job",
        "");
    int jobs = 0;
    for (; store_step(&store, row); jobs++) {
        struct store_filters filters = {
            .job = store_text(row, 0), .since = NAN, .until = NAN, .layer = PARSE_LAYERS};
        struct selection selection;
        struct plot_job job;
        cr_assert(select_jobs(&selection, &store, &filters) &&
                  select_one_job(&selection) == JOB_NAMED);
        cr_assert(plot_job_open(&job, &selection), "%s", store.error);
        int column = sqlite3_column_int64(row, 1) || sqlite3_column_int64(row, 2) ? 1 : 3;
        int64_t bytes[] = {sqlite3_column_int64(row, column),
                           sqlite3_column_int64(row, column + 1)};
        check_figures(&job, bytes[0] || bytes[1]);
        check_sums(&job, bytes);
        plot_job_close(&job);
        selection_free(&selection);
    }
    cr_assert(store_ok(&store) && jobs > 0, "%s", store.error);
    store_close(&store);
}

Test(plot_corpus, testdata)
{
    check_jobs("testdata");
}

Test(plot_corpus, darshan)
{
    check_jobs(text_of("%s/*.darshan", corpus("darshan")));
}

Test(plot_corpus, old_darshan_and_dumps)
{
    check_jobs(
        text_of("%s/harms*.darshan.gz %s/*x86_64-2.3*.gz %s/ior_hdf5*.txt.xz %s/*dxt*.txt.xz",
                corpus("darshan"), corpus("darshan"), corpus("darshan"), corpus("darshan")));
}

Test(plot_corpus, traces)
{
    check_jobs(text_of("%s %s %s %s", corpus("strace"), corpus("systemtap"), corpus("otf"),
                       corpus("otf2")));
}

Test(plot_corpus, slurm_dask_and_patterns)
{
    check_jobs(text_of("%s %s %s", corpus("slurm/recorded"), corpus("dask"), corpus("patterns")));
}
