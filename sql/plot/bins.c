/* Spreading intervals over bins. A bin gets the difference of two running totals, each rounded, so
 * nothing is lost to rounding and a zoom agrees with the whole. */
#include "sql/plot/parts.h"

#include <stdlib.h>

double plot_edge(const struct plot_window *window, size_t bin)
{
    return bin == window->bins ? window->to_s
                               : window->from_s + plot_bin_width(window) * (double)bin;
}

static size_t bin_of(const struct plot_window *window, double time_s)
{
    double bin = (time_s - window->from_s) / plot_bin_width(window);
    return !(bin > 0) ? 0 : bin >= (double)window->bins ? window->bins - 1 : (size_t)bin;
}

static bool misses(const struct plot_window *window, double from_s, double to_s)
{
    return !(to_s >= window->from_s && from_s <= window->to_s) ||
           (from_s == window->to_s && !window->closed);
}

int64_t bin_holding(const struct plot_window *window, double from_s, double to_s)
{
    if (!(from_s >= window->from_s && to_s <= window->to_s) || misses(window, from_s, to_s))
        return -1;
    size_t bin = bin_of(window, from_s);
    return bin >= bin_of(window, to_s) ? (int64_t)bin : -1;
}

int64_t plot_spread(const struct plot_window *window, double from_s, double to_s, int64_t bytes,
                    int64_t *bins)
{
    if (misses(window, from_s, to_s) || bytes <= 0)
        return 0;
    int64_t only = bin_holding(window, from_s, to_s);
    if (only >= 0) {
        add_count(&bins[only], bytes);
        return bytes;
    }
    size_t first = bin_of(window, from_s), last = bin_of(window, to_s);
    int64_t before = share_of(bytes, window->from_s - from_s, to_s - from_s), given = before;
    for (size_t bin = first; bin <= last; bin++) {
        double edge_s = bin == last ? window->to_s : plot_edge(window, bin + 1);
        int64_t total = share_of(bytes, edge_s - from_s, to_s - from_s);
        add_count(&bins[bin], total - given);
        given = total;
    }
    return given - before;
}

void plot_spread_real(const struct plot_window *window, double from_s, double to_s, double amount,
                      double *bins)
{
    if (misses(window, from_s, to_s))
        return;
    int64_t only = bin_holding(window, from_s, to_s);
    if (only >= 0) {
        bins[only] += amount;
        return;
    }
    size_t first = bin_of(window, from_s), last = bin_of(window, to_s);
    for (size_t bin = first; bin <= last; bin++) {
        double within_s =
            fmin(to_s, plot_edge(window, bin + 1)) - fmax(from_s, plot_edge(window, bin));
        if (within_s > 0)
            bins[bin] += amount * within_s / (to_s - from_s);
    }
}

int64_t bytes_within(const struct plot_window *window, const struct interval *interval)
{
    if (interval->from_s > window->from_s && interval->to_s < window->to_s && interval->bytes > 0)
        return interval->bytes;
    struct plot_window whole = *window;
    int64_t sum = 0;
    whole.bins = 1;
    return plot_spread(&whole, interval->from_s, interval->to_s, interval->bytes, &sum);
}

bool cells_allocate(struct plot_job *job, struct plot_cells *cells, size_t rows, size_t columns)
{
    *cells = (struct plot_cells){.rows = rows, .columns = columns};
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        cells->bytes[op] = plot_allocate(job, rows * columns, sizeof(int64_t));
        cells->estimated[op] = plot_allocate(job, rows * columns, sizeof(int64_t));
    }
    return store_ok(job->store);
}

void cells_free(struct plot_cells *cells)
{
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        free(cells->bytes[op]);
        free(cells->estimated[op]);
    }
}

int64_t cells_add(struct plot_cells *cells, const struct plot_window *window, size_t row,
                  const struct interval *interval)
{
    size_t first = row * cells->columns;
    if (interval->estimated)
        plot_spread(window, interval->from_s, interval->to_s, interval->bytes,
                    cells->estimated[interval->op] + first);
    return plot_spread(window, interval->from_s, interval->to_s, interval->bytes,
                       cells->bytes[interval->op] + first);
}

size_t band_for(size_t count, size_t most)
{
    size_t band = 1;
    while (band * most < count)
        band *= 2;
    return band;
}
