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
};

/* The top of a column, and its side where it rises above the one before or falls below it. */
static void trace_edge(struct canvas *canvas, struct column column, double before)
{
    double rule = canvas->rule;
    trace_box(canvas,
              (struct render_box){column.left, column.top, column.right - column.left, rule});
    if (column.top != before)
        trace_box(canvas, (struct render_box){
                              column.top < before ? column.left : column.left - rule,
                              fmin(column.top, before), rule, fabs(column.top - before) + rule});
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
        if (part == PART_EDGE && (column.top < base || before < base)) {
            if (column.top == base)
                column.right = column.left;
            trace_edge(canvas, column, before);
        }
        before = column.top;
    }
}

void draw_series(struct canvas *canvas, struct render_box plot, const struct render_series *series,
                 size_t bins, double top)
{
    uint32_t colour = ink_colour(series->ink);
    trace_part(canvas, plot, series, bins, top, PART_MEASURED);
    set_colour(canvas, colour, series->ink == RENDER_USAGE ? 0.3 : 0.5);
    cairo_fill(canvas->cr);
    if (any_positive(series->estimated, bins)) {
        trace_part(canvas, plot, series, bins, top, PART_ESTIMATED);
        hatch_path(canvas, colour);
    }
    trace_part(canvas, plot, series, bins, top, PART_EDGE);
    set_colour(canvas, colour, 1);
    cairo_fill(canvas->cr);
}
