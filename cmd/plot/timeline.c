/* The timeline: the logs' rates and Slurm's samples, on one clock. */
#include "cmd/plot/making.h"

#include <string.h>

#define MAX_PANELS 12
/* An allocation this many times the peak would flatten the curve, so it is only named. */
#define FAR_LIMIT 12

static const char *const directions[] = {"read", "written"};

/* Slurm's panels. One of amounts has two measures, from `measure` on. */
static const struct sampled_panel {
    const char *title;
    enum plot_measure measure;
    enum render_unit unit;
    bool optional; /* left out if it is all zeros */
    bool minor;
} sampled_panels[] = {
    {"Slurm: I/O of all tasks", PLOT_TASK_READ_BYTES, RENDER_BYTE_RATE, false, false},
    {"Lustre, whole nodes", PLOT_FS_READ_BYTES, RENDER_BYTE_RATE, true, true},
    {"Network, whole nodes", PLOT_NET_IN_BYTES, RENDER_BYTE_RATE, true, true},
    {"Busy CPUs", PLOT_CPU_LOAD, RENDER_REAL, false, false},
    {"Memory (RSS)", PLOT_RSS_BYTES, RENDER_BYTES, false, false},
    {"Busy GPUs", PLOT_GPU_LOAD, RENDER_REAL, true, false},
    {"GPU memory", PLOT_GPU_MEM_BYTES, RENDER_BYTES, true, true},
    {"Power, whole nodes", PLOT_POWER_W, RENDER_WATTS, true, true},
};

static const char *const measure_columns[PLOT_MEASURES] = {
    "cpu_load",         "rss_bytes",           "gpu_load",      "gpu_mem_bytes",    "power_w",
    "slurm_read_bytes", "slurm_written_bytes", "fs_read_bytes", "fs_written_bytes", "net_in_bytes",
    "net_out_bytes"};

struct timeline {
    struct figure *figure;
    struct plot_window window;
    struct plot_rates files, mpiio;
    struct plot_profile profile;
    bool has_files, has_mpiio, has_samples;
    struct render_panel *panels;
    size_t panel_count;
};

/* With no clock, panels show amounts. */
static double per_second(const struct timeline *timeline)
{
    return has_clock(timeline->figure) ? 1 / plot_bin_width(&timeline->window) : 1;
}

static const double *scaled(const struct timeline *timeline, const double *values, double factor)
{
    double *copy = figure_array(timeline->figure, timeline->window.bins, sizeof *copy);
    for (size_t bin = 0; copy && bin < timeline->window.bins; bin++)
        copy[bin] = values[bin] * factor;
    return copy;
}

static void add_rates(struct timeline *timeline, const struct plot_rates *rates, int layer)
{
    struct figure *figure = timeline->figure;
    struct render_panel *panel = &timeline->panels[timeline->panel_count++];
    size_t bins = timeline->window.bins;
    double factor = per_second(timeline);
    *panel = (struct render_panel){.title = layer_title(figure, layer),
                                   .unit = has_clock(figure) ? RENDER_BYTE_RATE : RENDER_BYTES,
                                   .series_count = 2,
                                   .phased = true};
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
        panel->series[op] =
            (struct render_series){directions[op], (enum render_ink)op,
                                   scaled_counts(figure, rates->cells.bytes[op], bins, factor),
                                   scaled_counts(figure, rates->cells.estimated[op], bins, factor)};
}

static void add_calls(struct timeline *timeline, const struct plot_rates *rates, int layer)
{
    struct figure *figure = timeline->figure;
    struct render_panel panel = {.title =
                                     figure_text(figure, "%s calls", layer_title(figure, layer)),
                                 .unit = has_clock(figure) ? RENDER_COUNT_RATE : RENDER_COUNT,
                                 .series_count = 2,
                                 .minor = true,
                                 .phased = true};
    double calls = 0;
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        panel.series[op] = (struct render_series){
            op == PARSE_READ ? "reads" : "writes", (enum render_ink)op,
            scaled(timeline, rates->calls[op], per_second(timeline)),
            scaled(timeline, rates->estimated_calls[op], per_second(timeline))};
        for (size_t bin = 0; bin < timeline->window.bins; bin++)
            calls += rates->calls[op][bin];
    }
    if (calls > 0)
        timeline->panels[timeline->panel_count++] = panel;
}

static void add_sampled(struct timeline *timeline, const struct sampled_panel *kind)
{
    struct figure *figure = timeline->figure;
    struct render_panel panel = {.title = kind->title, .unit = kind->unit, .minor = kind->minor};
    bool amounts = kind->measure >= PLOT_FIRST_AMOUNT, network = kind->measure == PLOT_NET_IN_BYTES;
    double peak = 0;
    panel.phased = kind->measure == PLOT_TASK_READ_BYTES && !timeline->has_files;
    for (int i = 0; i <= amounts; i++) {
        const double *values = timeline->profile.values[kind->measure + i];
        if (!values)
            continue;
        panel.series[panel.series_count++] = (struct render_series){
            .name = !amounts  ? NULL
                    : network ? (i ? "sent" : "received")
                              : directions[i],
            .ink = amounts ? (enum render_ink)i : RENDER_USAGE,
            .values = scaled(timeline, values, amounts ? per_second(timeline) : 1)};
        for (size_t bin = 0; bin < timeline->window.bins; bin++)
            peak = fmax(peak, values[bin]);
    }
    double limit = timeline->profile.limits[kind->measure];
    if (!panel.series_count || (kind->optional && peak == 0 && !(limit > 0)))
        return;
    if (limit > 0 && peak > 0 && limit > peak * FAR_LIMIT) {
        panel.title = figure_text(figure, "%s, of %s allocated", kind->title,
                                  quantity(figure, limit, kind->unit));
    } else if (limit > 0) {
        panel.limit = limit;
        panel.limit_name = figure_text(figure, "%s allocated", quantity(figure, limit, kind->unit));
    }
    timeline->panels[timeline->panel_count++] = panel;
}

/* With no logs, phases are those of the I/O that Slurm sampled. */
static struct plot_cells sampled_cells(struct timeline *timeline)
{
    struct plot_cells cells = {.rows = 1, .columns = timeline->window.bins};
    int64_t *none = figure_array(timeline->figure, cells.columns, sizeof *none);
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        const double *values = timeline->profile.values[PLOT_TASK_READ_BYTES + op];
        cells.estimated[op] = none;
        cells.bytes[op] = figure_array(timeline->figure, cells.columns, sizeof(int64_t));
        for (size_t bin = 0; values && cells.bytes[op] && bin < cells.columns; bin++)
            cells.bytes[op][bin] = count_or_zero(to_count(values[bin]));
    }
    return cells;
}

/* The roundest duration within `error_s` of the one measured. */
static double rounded(double seconds, double error_s)
{
    for (int halvings = 0; halvings < 12; halvings++) {
        double step_s = render_round_seconds(ldexp(seconds, -halvings));
        if (fabs(round(seconds / step_s) * step_s - seconds) <= error_s)
            return round(seconds / step_s) * step_s;
    }
    return seconds;
}

static void mark_phases(struct timeline *timeline, struct render_timeline *picture)
{
    struct figure *figure = timeline->figure;
    struct plot_phases found;
    struct plot_cells cells = timeline->has_files ? timeline->files.cells : sampled_cells(timeline);
    if (!store_ok(figure->job->store))
        return;
    plot_phases(&timeline->window, &cells, &found);
    struct render_span *spans = figure_array(figure, found.count, sizeof *spans);
    for (size_t i = 0; spans && i < found.count; i++)
        spans[i] = (struct render_span){NULL, found.phases[i].from_s, found.phases[i].to_s};
    picture->phases = spans;
    picture->phase_count = found.count;
    picture->phase_name = counted(figure, (int64_t)found.count, "phase", "phases");
    double error_s = found.rough
                         ? found.period_s / 20
                         : 1.01 * plot_bin_width(&timeline->window) / ((double)found.repeating - 1);
    if (found.repeating)
        picture->phase_name = figure_text(
            figure, "%s,%s every %s", picture->phase_name,
            found.repeating < found.count ? figure_text(figure, " %zu of them", found.repeating)
            : found.rough                 ? " about"
                                          : "",
            quantity(figure, rounded(found.period_s, error_s), RENDER_SECONDS));
}

static void mark_steps(struct timeline *timeline, struct render_timeline *picture)
{
    const struct plot_profile *profile = &timeline->profile;
    struct render_span *spans = figure_array(timeline->figure, profile->step_count, sizeof *spans);
    for (size_t i = 0; spans && i < profile->step_count; i++) {
        const struct plot_step *step = &profile->steps[i];
        if (step->to_s >= timeline->window.from_s && step->from_s <= timeline->window.to_s)
            spans[picture->step_count++] = (struct render_span){
                figure_text(timeline->figure, "%s", step->name), step->from_s, step->to_s};
    }
    picture->steps = spans;
}

static void list_numbers(struct timeline *timeline)
{
    struct figure *figure = timeline->figure;
    const char *columns =
        "start_s, end_s, read_bytes, written_bytes, estimated_bytes, reads, writes";
    if (timeline->has_mpiio)
        columns = figure_text(figure, "%s, mpiio_read_bytes, mpiio_written_bytes", columns);
    for (int measure = 0; measure < PLOT_MEASURES; measure++)
        if (timeline->profile.values[measure])
            columns = figure_text(figure, "%s, %s", columns, measure_columns[measure]);
    numbers_begin(figure, columns);
    for (size_t bin = 0; figure->numbers && bin < timeline->window.bins; bin++) {
        number_real(figure, edge_s(figure, &timeline->window, bin));
        number_real(figure, edge_s(figure, &timeline->window, bin + 1));
        if (timeline->has_files)
            number_cell(figure, &timeline->files.cells, bin);
        for (int unknown = timeline->has_files ? 0 : 3; unknown > 0; unknown--)
            number(figure, PARSE_NONE);
        for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
            number_real(figure, timeline->has_files ? timeline->files.calls[op][bin] : NAN);
        for (int op = PARSE_READ; timeline->has_mpiio && op <= PARSE_WRITE; op++)
            number(figure, timeline->mpiio.cells.bytes[op][bin]);
        for (int measure = 0; measure < PLOT_MEASURES; measure++)
            if (timeline->profile.values[measure] && strstr(measure_columns[measure], "_bytes"))
                number(figure, to_count(timeline->profile.values[measure][bin]));
            else if (timeline->profile.values[measure])
                number_real(figure, round(timeline->profile.values[measure][bin] * 1e6) / 1e6);
    }
}

static void describe(struct timeline *timeline)
{
    struct figure *figure = timeline->figure;
    const struct plot_window *window = &timeline->window;
    int64_t bytes[2] = {0, 0};
    for (int op = PARSE_READ; timeline->has_files && op <= PARSE_WRITE; op++)
        for (size_t bin = 0; bin < window->bins; bin++)
            add_count(&bytes[op], timeline->files.cells.bytes[op][bin]);
    caption(figure, timeline->has_samples ? "I/O, CPU and memory over time" : "I/O over time",
            bytes, window);
    note_incomplete(figure);
    double interval_s = timeline->profile.interval_s, bin_s = plot_bin_width(window);
    const char *samples = timeline->has_samples ? "Slurm's samples" : NULL;
    if (samples && interval_s > 0)
        samples = figure_text(figure, "%s, about every %s", samples,
                              quantity(figure, fmax(round(interval_s), 1), RENDER_SECONDS));
    bool means = has_clock(figure) && (timeline->has_files || bin_s > interval_s);
    note_sources(
        figure, &timeline->files.sources, samples,
        means ? figure_text(figure, " Bins are %s wide.", quantity(figure, bin_s, RENDER_SECONDS))
              : "");
    if (!timeline->has_samples && !bytes[PARSE_READ] && !bytes[PARSE_WRITE])
        note_blank(figure, window);
    note_clock(figure);
    note_hidden_files(figure);
}

static bool gather(struct timeline *timeline)
{
    struct figure *figure = timeline->figure;
    struct plot_job *job = figure->job;
    const struct plot_window *window = &timeline->window;
    if (!plot_profile(job, window, &timeline->profile))
        return false;
    for (int measure = 0; measure < PLOT_MEASURES; measure++)
        timeline->has_samples |= timeline->profile.values[measure] != NULL;
    if (!job->log_count && !timeline->has_samples)
        return refuse(figure, "it has only Slurm's totals, and nothing against time. Import its "
                              "Darshan logs or profile, or next time submit it with --profile=task "
                              "or " DARSHAN_ADVICE);
    int layer = job->layer;
    timeline->has_files = job->has_files || !timeline->has_samples;
    if (!timeline->has_files)
        return true;
    timeline->has_mpiio =
        layer == PLOT_COUNTED && job->counted_layers != 1U << PARSE_MPIIO &&
        (job->bytes[PARSE_MPIIO][PARSE_READ] || job->bytes[PARSE_MPIIO][PARSE_WRITE]);
    return require_files(figure) && plot_rates(job, layer, window, &timeline->files) &&
           (!timeline->has_mpiio || plot_rates(job, PARSE_MPIIO, window, &timeline->mpiio));
}

static void lay_out(struct timeline *timeline)
{
    struct figure *figure = timeline->figure;
    struct render_timeline *picture = &figure->picture.timeline;
    if (timeline->has_mpiio)
        add_rates(timeline, &timeline->mpiio, PARSE_MPIIO);
    if (timeline->has_files) {
        add_rates(timeline, &timeline->files, figure->job->layer);
        add_calls(timeline, &timeline->files, figure->job->layer);
    }
    mark_phases(timeline, picture);
    for (size_t i = 0; i < sizeof sampled_panels / sizeof *sampled_panels; i++)
        add_sampled(timeline, &sampled_panels[i]);
    mark_steps(timeline, picture);
    figure->picture.kind = RENDER_TIMELINE;
    picture->clock = clock_axis(figure, &timeline->window);
    picture->bins = timeline->window.bins;
    picture->panels = timeline->panels;
    picture->panel_count = timeline->panel_count;
}

bool make_timeline(struct figure *figure)
{
    struct timeline timeline = {
        .figure = figure, .panels = figure_array(figure, MAX_PANELS, sizeof *timeline.panels)};
    bool ok =
        timeline.panels &&
        choose_window(figure, render_room(figure->width, figure->height).bins, &timeline.window) &&
        gather(&timeline);
    if (ok) {
        lay_out(&timeline);
        describe(&timeline);
        list_numbers(&timeline);
    }
    plot_rates_free(&timeline.files);
    plot_rates_free(&timeline.mpiio);
    plot_profile_free(&timeline.profile);
    return ok;
}
