/* A panel of series over bins: its scale, its legend and its areas. */
#include "render/canvas.h"

#include <math.h>

struct ticks panel_ticks(const struct canvas *canvas, const struct render_panel *panel, size_t bins,
                         double height)
{
    double top = panel->limit_name ? panel->limit : 0;
    for (size_t s = 0; s < panel->series_count; s++)
        for (size_t i = 0; i < bins; i++)
            top = fmax(top, panel->series[s].values[i]);
    return ticks_from_zero(panel->unit, top * 1.04, y_tick_room(canvas, height));
}

static bool any_positive(const double *values, size_t count)
{
    for (size_t i = 0; values && i < count; i++)
        if (values[i] > 0)
            return true;
    return false;
}

struct legend panel_legend(const struct render_panel *panel, size_t bins)
{
    struct legend legend = {0};
    bool estimated = false;
    for (size_t s = 0; s < panel->series_count; s++) {
        const struct render_series *series = &panel->series[s];
        if (any_positive(series->values, bins))
            legend_add(&legend, series->name, SWATCH_SOLID, ink_colour(series->ink));
        estimated |= any_positive(series->estimated, bins);
    }
    if (estimated)
        legend_add(&legend, "estimated", SWATCH_HATCHED, COLOUR_MUTED);
    legend_add(&legend, panel->limit_name, SWATCH_DASHED, COLOUR_TEXT);
    return legend;
}

/* One bin in pixels. Anything above 0 is at least a line high, so that little is not idle. */
struct column {
    double left, right;
    double measured, top; /* the y of the measured part's top, and of the whole */
};

static double level(const struct canvas *canvas, struct render_box plot, double value, double top)
{
    double height =
        value > 0 ? fmax(round(plot.height * position_in(value, 0, top)), canvas->rule) : 0;
    return box_bottom(plot) - height;
}

static struct column column_at(const struct canvas *canvas, struct render_box plot,
                               const struct render_series *series, size_t i, size_t bins,
                               double top)
{
    double value = series->values[i], estimated = series->estimated ? series->estimated[i] : 0;
    struct column column = {
        .left = round(plot.x + plot.width * (double)i / (double)bins),
        .right = round(plot.x + plot.width * (double)(i + 1) / (double)bins),
        .measured = level(canvas, plot, value - estimated, top),
        .top = level(canvas, plot, value, top),
    };
    column.right = fmax(column.right, column.left + 1);
    return column;
}

enum part {
    PART_MEASURED,
    PART_ESTIMATED,
    PART_EDGE,
    PART_BOLD_EDGE,
};

/* The top of a column, and its side where it rises above the one before or falls below it. */
static void trace_edge(struct canvas *canvas, struct column column, double before, double base,
                       double weight)
{
    if (column.top < base)
        trace_box(canvas, (struct render_box){column.left, column.top, column.right - column.left,
                                              fmin(weight, base - column.top)});
    double high = fmin(column.top, before), low = fmin(fmax(column.top, before) + weight, base);
    if (column.top != before)
        trace_box(canvas,
                  (struct render_box){column.top < before ? column.left : column.left - weight,
                                      high, weight, low - high});
}

static void trace_part(struct canvas *canvas, struct render_box plot,
                       const struct render_series *series, size_t bins, double top, enum part part)
{
    double base = box_bottom(plot), before = base;
    for (size_t i = 0; i < bins; i++) {
        struct column column = column_at(canvas, plot, series, i, bins, top);
        double width = column.right - column.left;
        if (part == PART_MEASURED && column.measured < base)
            trace_box(canvas, (struct render_box){column.left, column.measured, width,
                                                  base - column.measured});
        if (part == PART_ESTIMATED && column.top < column.measured)
            trace_box(canvas, (struct render_box){column.left, column.top, width,
                                                  column.measured - column.top});
        if (part == PART_EDGE || part == PART_BOLD_EDGE)
            trace_edge(canvas, column, before, base, canvas->rule * (part == PART_EDGE ? 1 : 2));
        before = column.top;
    }
}

/* Whether much of either of two series lies under the other. */
static bool overlapping(const struct render_panel *panel, size_t bins, double top)
{
    double both = 0, sums[2] = {0, 0};
    for (size_t i = 0; panel->series_count == 2 && i < bins; i++) {
        double first = fmax(panel->series[0].values[i], 0),
               second = fmax(panel->series[1].values[i], 0);
        both += fmin(first, second) > top * 0.05 ? fmin(first, second) : 0;
        sums[0] += first;
        sums[1] += second;
    }
    return both > 0.15 * fmin(sums[0], sums[1]);
}

void draw_areas(struct canvas *canvas, struct render_box plot, const struct render_panel *panel,
                size_t bins, double top)
{
    /* Two strong fills would mix to a third colour, so there the lines carry the figure. */
    bool lines = overlapping(panel, bins, top);
    for (size_t s = 0; s < panel->series_count; s++) {
        const struct render_series *series = &panel->series[s];
        trace_part(canvas, plot, series, bins, top, PART_MEASURED);
        set_colour(canvas, ink_colour(series->ink),
                   lines                         ? 0.12
                   : series->ink == RENDER_USAGE ? 0.3
                                                 : 0.5);
        cairo_fill(canvas->cr);
        if (any_positive(series->estimated, bins)) {
            trace_part(canvas, plot, series, bins, top, PART_ESTIMATED);
            hatch_path(canvas, ink_colour(series->ink), lines ? 0.45 : 0.8);
        }
    }
    for (size_t s = panel->series_count; s-- > 0;) {
        trace_part(canvas, plot, &panel->series[s], bins, top, lines ? PART_BOLD_EDGE : PART_EDGE);
        set_colour(canvas, ink_colour(panel->series[s].ink), lines && s == 0 ? 0.8 : 1);
        cairo_fill(canvas->cr);
    }
}
