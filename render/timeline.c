/* Panels stacked on one clock, with phases behind them and steps below. */
#include "render/canvas.h"

#include <math.h>

#define MAX_LANES 4
#define MINOR_WEIGHT 0.55
#define LEAST_PLOT_EM 2.0

struct stack {
    bool minors;   /* whether minor panels are drawn */
    double height; /* of a full panel's plot */
};

static double panel_gap(const struct canvas *canvas)
{
    return round(canvas->em * 0.45);
}

static struct stack share_height(const struct canvas *canvas,
                                 const struct render_timeline *timeline, double height, bool minors)
{
    double weight = 0;
    for (size_t i = 0; i < timeline->panel_count; i++) {
        if (timeline->panels[i].minor && !minors)
            continue;
        weight += timeline->panels[i].minor ? MINOR_WEIGHT : 1;
        height -= heading_height(canvas) + panel_gap(canvas);
    }
    return (struct stack){minors, fmax(height + panel_gap(canvas), 0) / fmax(weight, MINOR_WEIGHT)};
}

static double plot_height(struct stack stack, const struct render_panel *panel)
{
    return floor(stack.height * (panel->minor ? MINOR_WEIGHT : 1));
}

/* A span's part of a strip; no width if it is off the clock. */
static struct render_box span_box(const struct canvas *canvas, struct render_box strip,
                                  const struct render_axis *clock, const struct render_span *span)
{
    double from = position_in(span->from, clock->from, clock->to);
    double to = position_in(span->to, clock->from, clock->to);
    bool shown = span->to >= clock->from && span->from <= clock->to;
    strip.x += strip.width * from;
    strip.width = shown ? fmax(strip.width * (to - from), 2 * canvas->rule) : 0;
    return strip;
}

/* The first lane that is free when a step starts. When none is, steps share the last. */
static size_t take_lane(double ends[MAX_LANES], size_t lanes, const struct render_span *step)
{
    size_t lane = 0;
    while (lane + 1 < lanes && ends[lane] > step->from)
        lane++;
    ends[lane] = fmax(ends[lane], step->to);
    return lane;
}

static size_t count_lanes(const struct render_timeline *timeline, size_t most)
{
    double ends[MAX_LANES] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    size_t lanes = 0;
    for (size_t i = 0; i < timeline->step_count; i++) {
        size_t lane = take_lane(ends, most, &timeline->steps[i]);
        lanes = lane < lanes ? lanes : lane + 1;
    }
    return lanes;
}

static void draw_steps(struct canvas *canvas, struct render_box strip,
                       const struct render_timeline *timeline, size_t lanes)
{
    const struct style name = {FONT_SMALL, COLOUR_TEXT, ALIGN_CENTRE, false};
    double ends[MAX_LANES] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    double height = strip.height / (double)lanes, em = canvas->em;
    draw_text(canvas, (struct style){FONT_SMALL, COLOUR_MUTED, ALIGN_RIGHT, false},
              strip.x - em * 0.6, strip.y + height / 2, INFINITY, "Steps");
    for (size_t i = 0; i < timeline->step_count; i++) {
        const struct render_span *step = &timeline->steps[i];
        double last_end = ends[lanes - 1];
        size_t lane = take_lane(ends, lanes, step);
        struct render_box box = span_box(canvas, strip, &timeline->clock, step);
        if (box.width == 0)
            continue;
        box.y += height * (double)lane;
        box.height = height - 2 * canvas->rule;
        /* A step that shares a lane shows only the part that does not cover another. */
        if (lane == lanes - 1 && last_end > step->from)
            cut_left(&box, strip.x - box.x +
                               strip.width *
                                   position_in(last_end, timeline->clock.from, timeline->clock.to));
        fill_box(canvas, box, ink_colour(RENDER_OTHER));
        fill_box(canvas,
                 (struct render_box){box.x, box.y, fmin(canvas->rule, box.width), box.height},
                 COLOUR_MUTED);
        if (box.width > 1.2 * em)
            draw_text(canvas, name, box.x + box.width / 2, box.y + box.height / 2,
                      box.width - em * 0.4, step->name);
    }
}

static void draw_panel(struct canvas *canvas, struct render_box plot,
                       const struct render_timeline *timeline, const struct render_panel *panel,
                       const struct ticks *clock)
{
    struct ticks ticks = panel_ticks(canvas, panel, timeline->bins, plot.height);
    for (size_t i = 0; panel->phased && i < timeline->phase_count; i++)
        fill_box(canvas, span_box(canvas, plot, &timeline->clock, &timeline->phases[i]),
                 COLOUR_PHASE);
    draw_x_grid(canvas, plot, clock);
    draw_y_grid(canvas, plot, &ticks);
    draw_y_values(canvas, plot, &ticks);
    draw_areas(canvas, plot, panel, timeline->bins, ticks.to);
    if (panel->limit_name)
        dashed_rule(canvas, plot.x,
                    box_bottom(plot) - plot.height * position_in(panel->limit, 0, ticks.to),
                    plot.width, COLOUR_TEXT);
}

void draw_timeline(struct canvas *canvas, struct render_box area,
                   const struct render_timeline *timeline)
{
    double em = canvas->em;
    size_t lanes = count_lanes(timeline, area.height > 35 * em ? MAX_LANES : 2);
    cut_bottom(&area, x_axis_height(canvas));
    struct render_box steps = cut_bottom(&area, (double)lanes * round(em * 1.3));
    if (lanes)
        cut_bottom(&area, em * 0.6);

    struct stack stack = share_height(canvas, timeline, area.height, true);
    if (stack.height * MINOR_WEIGHT < LEAST_PLOT_EM * em)
        stack = share_height(canvas, timeline, area.height, false);
    double labels = lanes ? text_width(canvas, FONT_SMALL, "Steps") + em : 0;
    for (size_t i = 0; i < timeline->panel_count; i++) {
        const struct render_panel *panel = &timeline->panels[i];
        struct ticks ticks = panel_ticks(canvas, panel, timeline->bins, plot_height(stack, panel));
        labels = fmax(labels, y_axis_width(canvas, &ticks));
    }
    cut_left(&area, labels);
    cut_left(&steps, labels);

    struct ticks clock = x_ticks(canvas, &timeline->clock, area.width);
    struct render_box last = area;
    bool phases_named = timeline->phase_count == 0;
    for (size_t i = 0; i < timeline->panel_count; i++) {
        const struct render_panel *panel = &timeline->panels[i];
        if (panel->minor && !stack.minors)
            continue;
        struct legend legend = panel_legend(panel, timeline->bins);
        if (panel->phased && !phases_named)
            legend_add(&legend, timeline->phase_name, SWATCH_OUTLINED, COLOUR_PHASE);
        phases_named |= panel->phased;
        draw_heading(canvas, cut_top(&area, heading_height(canvas)), panel->title, &legend);
        last = cut_top(&area, plot_height(stack, panel));
        draw_panel(canvas, last, timeline, panel, &clock);
        cut_top(&area, panel_gap(canvas));
    }
    if (lanes) {
        draw_steps(canvas, steps, timeline, lanes);
        last = steps;
        fill_box(canvas, (struct render_box){last.x, box_bottom(last), last.width, canvas->rule},
                 COLOUR_AXIS);
    }
    draw_x_axis(canvas, last, &timeline->clock);
}
