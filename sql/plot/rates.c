/* Bytes and calls against time. */
#include "sql/plot/parts.h"

#include <stdlib.h>

struct binning {
    const struct plot_window *window;
    struct plot_rates *rates;
};

static int64_t take(void *context, const struct interval *interval)
{
    const struct binning *binning = context;
    struct plot_rates *rates = binning->rates;
    plot_spread_real(binning->window, interval->from_s, interval->to_s, interval->calls,
                     rates->calls[interval->op]);
    /* A heatmap has no calls: they are taken to follow the bytes. */
    if (interval->estimated || interval->source == PLOT_HEAT)
        plot_spread_real(binning->window, interval->from_s, interval->to_s, interval->calls,
                         rates->estimated_calls[interval->op]);
    return cells_add(&rates->cells, binning->window, 0, interval);
}

bool plot_rates(struct plot_job *job, int layer, const struct plot_window *window,
                struct plot_rates *rates)
{
    *rates = (struct plot_rates){0};
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        rates->calls[op] = plot_allocate(job, window->bins, sizeof(double));
        rates->estimated_calls[op] = plot_allocate(job, window->bins, sizeof(double));
    }
    struct binning binning = {window, rates};
    struct placing placing = {
        .job = job, .window = window, .layer = layer, .take = take, .context = &binning};
    bool ok = cells_allocate(job, &rates->cells, 1, window->bins) && place_bytes(&placing);
    rates->sources = placing.sources;
    return ok;
}

void plot_rates_free(struct plot_rates *rates)
{
    cells_free(&rates->cells);
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        free(rates->calls[op]);
        free(rates->estimated_calls[op]);
    }
}
