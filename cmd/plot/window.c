/* The stretch of time that a figure shows, and its bins. */
#include "cmd/plot/making.h"

/* Times are stored to the nanosecond. */
#define SHORTEST_WINDOW_S 1e-8
/* Round widths are far apart: a few bins too many are better than half as many. */
#define SPARE_BINS 1.3

bool has_clock(const struct figure *figure)
{
    return figure->job->to_s - figure->job->from_s >= SHORTEST_WINDOW_S;
}

bool choose_window(struct figure *figure, size_t most, struct plot_window *window)
{
    const struct figure_request *request = figure->request;
    const struct plot_job *job = figure->job;
    if (!has_clock(figure)) {
        *window = (struct plot_window){job->from_s, job->from_s + 1, 1, true, false};
        return !(request->has_from || request->has_to) ||
               refuse(figure, "its logs have no times, so --from and --to do not apply");
    }
    double from_s = request->has_from ? fmax(request->from_s, job->from_s) : job->from_s;
    double to_s = request->has_to ? fmin(request->to_s, job->to_s) : job->to_s;
    if (!(to_s - from_s >= SHORTEST_WINDOW_S))
        return refuse(figure, "--from and --to leave nothing of it: it runs from %.6g s to %.6g s",
                      job->from_s, job->to_s);
    *window = (struct plot_window){.closed = to_s == job->to_s,
                                   .zoomed = from_s > job->from_s || to_s < job->to_s};
    double width_s = render_round_seconds((to_s - from_s) / ((double)most * SPARE_BINS));
    if (from_s == job->from_s)
        from_s = floor(from_s / width_s) * width_s;
    double bins = fmax(ceil((to_s - from_s) / width_s - 1e-6), 1);
    window->from_s = from_s;
    window->to_s = window->closed ? fmax(from_s + bins * width_s, to_s) : to_s;
    window->bins = (size_t)bins;
    return true;
}

struct render_axis clock_axis(const struct figure *figure, const struct plot_window *window)
{
    if (!has_clock(figure))
        return (struct render_axis){"The whole run: no times were recorded", RENDER_SECONDS, 0, 0};
    return (struct render_axis){"Time since the job's start", RENDER_SECONDS, window->from_s,
                                window->to_s};
}

double edge_s(const struct figure *figure, const struct plot_window *window, size_t bin)
{
    return has_clock(figure) ? round(plot_edge(window, bin) * 1e9) / 1e9 : NAN;
}
