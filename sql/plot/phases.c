/* I/O phases, and their period. They are found in the bins, so they are those that a reader sees.
 */
#include "sql/plot/parts.h"

#define QUIET_SHARE 0.1   /* a bin is quiet below this share of the mean */
#define PAUSE_SHARE 0.2   /* a gap under this share of the longest is a pause within a phase, */
#define PAUSE_WINDOW 0.03 /* unless it is over this share of the window */
#define SMALL_SHARE 0.01  /* a burst under this share of the largest is no phase */
#define MOST_BUSY 0.85    /* with more of the window busy, the I/O is steady */
#define PERIOD_SLACK 0.15
#define ROUGH_SLACK 0.4

struct burst {
    size_t from, to; /* bins, half-open */
    double bytes;
};

static double sum_at(int64_t *const bytes[2], size_t bin)
{
    return (double)bytes[PARSE_READ][bin] + (double)bytes[PARSE_WRITE][bin];
}

/* The burst that starts at or after `bin`, bridging gaps of up to `pause` bins. */
static struct burst next_burst(const struct plot_cells *cells, size_t bin, double quiet,
                               size_t pause)
{
    struct burst burst = {0};
    for (; bin < cells->columns && (!burst.to || bin <= burst.to + pause); bin++) {
        double bytes = sum_at(cells->bytes, bin);
        if (bytes <= quiet)
            continue;
        burst.from = burst.to ? burst.from : bin;
        burst.to = bin + 1;
        burst.bytes += bytes;
    }
    return burst;
}

static size_t longest_pause(const struct plot_cells *cells, double quiet)
{
    double longest = 0;
    for (struct burst burst = next_burst(cells, 0, quiet, 0), next;
         (next = next_burst(cells, burst.to, quiet, 0)).to; burst = next)
        longest = fmax(longest, (double)(next.from - burst.to));
    return (size_t)fmin(longest * PAUSE_SHARE, (double)cells->columns * PAUSE_WINDOW);
}

/* The longest run of phases that start at even steps, if it is most of them. */
static void find_period(struct plot_phases *found, double bin_s)
{
    const struct plot_phase *phases = found->phases;
    for (size_t first = 0; first + 2 < found->count; first++) {
        size_t last = first + 1;
        double period_s = phases[last].from_s - phases[first].from_s;
        while (last + 1 < found->count &&
               fabs(phases[last + 1].from_s - phases[last].from_s - period_s) <=
                   fmax(period_s * PERIOD_SLACK, fmin(bin_s * 1.01, period_s / 4))) {
            last++;
            period_s = (phases[last].from_s - phases[first].from_s) / (double)(last - first);
        }
        size_t count = last - first + 1;
        if (count >= 3 && count * 2 > found->count && count > found->repeating) {
            found->repeating = count;
            found->period_s = period_s;
        }
    }
}

static void find_rough_period(struct plot_phases *found)
{
    const struct plot_phase *phases = found->phases;
    size_t last = found->count - 1;
    double period_s = (phases[last].from_s - phases[0].from_s) / (double)last;
    for (size_t i = 0; i < last; i++)
        if (fabs(phases[i + 1].from_s - phases[i].from_s - period_s) > period_s * ROUGH_SLACK)
            return;
    found->repeating = found->count;
    found->period_s = period_s;
    found->rough = true;
}

void plot_phases(const struct plot_window *window, const struct plot_cells *cells,
                 struct plot_phases *phases)
{
    double total = 0, estimated = 0, largest = 0, busy = 0;
    *phases = (struct plot_phases){.period_s = NAN};
    for (size_t bin = 0; bin < cells->columns; bin++) {
        total += sum_at(cells->bytes, bin);
        estimated += sum_at(cells->estimated, bin);
    }
    if (estimated * 2 >= total)
        return;
    double quiet = total / (double)cells->columns * QUIET_SHARE;
    size_t pause = longest_pause(cells, quiet), count = 0;
    for (struct burst burst = {0}; (burst = next_burst(cells, burst.to, quiet, pause)).to;)
        largest = fmax(largest, burst.bytes);
    for (struct burst burst = {0}; (burst = next_burst(cells, burst.to, quiet, pause)).to;) {
        if (burst.bytes < largest * SMALL_SHARE)
            continue;
        if (count == PLOT_MAX_PHASES)
            return;
        phases->phases[count++] =
            (struct plot_phase){plot_edge(window, burst.from), plot_edge(window, burst.to)};
        busy += (double)(burst.to - burst.from);
    }
    if (count < 2 || busy > MOST_BUSY * (double)cells->columns)
        return;
    phases->count = count;
    find_period(phases, plot_bin_width(window));
    if (!phases->repeating && count >= 5)
        find_rough_period(phases);
}
