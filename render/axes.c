/* Axes: how many ticks have room, and drawing them. */
#include "render/canvas.h"

#include <math.h>
#include <stdio.h>

static const struct style under_tick = {FONT_SMALL, COLOUR_MUTED, ALIGN_CENTRE, false};
static const struct style beside_tick = {FONT_SMALL, COLOUR_MUTED, ALIGN_RIGHT, false};

static double tick_length(const struct canvas *canvas)
{
    return round(canvas->em * 0.3);
}

double x_axis_height(const struct canvas *canvas)
{
    return tick_length(canvas) + line_height(canvas, FONT_SMALL) + line_height(canvas, FONT_BODY) +
           round(canvas->em * 0.3);
}

static double widest(struct canvas *canvas, const struct render_text *labels, size_t count)
{
    double width = 0;
    for (size_t i = 0; i < count; i++)
        width = fmax(width, text_width(canvas, FONT_SMALL, labels[i].text));
    return width;
}

static bool crowded(struct canvas *canvas, const struct ticks *ticks,
                    const struct render_text *labels, double width)
{
    if (ticks->count < 2)
        return false;
    double apart = width * (ticks->values[1] - ticks->values[0]) / (ticks->to - ticks->from);
    return apart < widest(canvas, labels, ticks->count) + canvas->em * 1.2;
}

/* Ticks of an index stand in the middle of their item. */
static struct ticks index_ticks(const struct render_axis *axis, size_t most)
{
    struct ticks ticks = ticks_within(RENDER_INDEX, axis->from, axis->to - 0.5, most);
    ticks.from = axis->from - 0.5;
    return ticks;
}

struct ticks x_ticks(struct canvas *canvas, const struct render_axis *axis, double width)
{
    for (size_t most = axis->unit == RENDER_INDEX ? MAX_TICKS : 13;; most--) {
        struct ticks ticks = axis->unit == RENDER_INDEX
                                 ? index_ticks(axis, most)
                                 : ticks_within(axis->unit, axis->from, axis->to, most);
        if (most == 2 || !crowded(canvas, &ticks, ticks.numbers, width))
            return ticks;
    }
}

struct ticks x_value_ticks(struct canvas *canvas, enum render_unit unit, double to, double width)
{
    for (size_t most = 7;; most--) {
        struct ticks ticks = ticks_from_zero(unit, to, most);
        if (most == 2 || !crowded(canvas, &ticks, ticks.labels, width))
            return ticks;
    }
}

size_t y_tick_room(const struct canvas *canvas, double height)
{
    return (size_t)fmin(fmax(height / (canvas->em * 1.7) + 1, 2), 7);
}

double y_axis_width(struct canvas *canvas, const struct ticks *ticks)
{
    return ceil(widest(canvas, ticks->labels, ticks->count)) + 2 * tick_length(canvas);
}

static double tick_x(struct render_box plot, const struct ticks *ticks, size_t i)
{
    return round(plot.x + (plot.width - 1) * position_in(ticks->values[i], ticks->from, ticks->to));
}

static double tick_y(struct render_box plot, const struct ticks *ticks, size_t i)
{
    return round(box_bottom(plot) -
                 plot.height * position_in(ticks->values[i], ticks->from, ticks->to));
}

/* A label may stick out of its plot by a little, and is moved inwards beyond that. */
static void draw_under(struct canvas *canvas, struct render_box plot, const struct ticks *ticks,
                       const struct render_text *labels)
{
    double length = tick_length(canvas), overhang = canvas->em * 0.6, taken = -INFINITY;
    double y = box_bottom(plot) + length + line_height(canvas, FONT_SMALL) * 0.6;
    for (size_t i = 0; i < ticks->count; i++) {
        double x = tick_x(plot, ticks, i),
               half = text_width(canvas, FONT_SMALL, labels[i].text) / 2;
        fill_box(canvas, (struct render_box){x, box_bottom(plot), canvas->rule, length},
                 COLOUR_AXIS);
        x = fmax(fmin(x, box_right(plot) + overhang - half), plot.x - overhang + half);
        if (x - half < taken || x + half > box_right(plot) + overhang + 1)
            continue;
        draw_text(canvas, under_tick, x, y, INFINITY, labels[i].text);
        taken = x + half + canvas->em * 0.3;
    }
}

void draw_x_values(struct canvas *canvas, struct render_box plot, const struct ticks *ticks)
{
    draw_under(canvas, plot, ticks, ticks->labels);
}

void draw_x_axis(struct canvas *canvas, struct render_box plot, const struct render_axis *axis)
{
    struct ticks ticks = x_ticks(canvas, axis, plot.width);
    struct line title;
    draw_under(canvas, plot, &ticks, ticks.numbers);
    snprintf(title.text, sizeof title.text, *ticks.unit ? "%s (%s)" : "%s", axis->title,
             ticks.unit);
    draw_text(canvas, (struct style){FONT_BODY, COLOUR_TEXT, ALIGN_CENTRE, true},
              plot.x + plot.width / 2,
              box_bottom(plot) + x_axis_height(canvas) - line_height(canvas, FONT_BODY) / 2,
              plot.width, title.text);
}

void draw_x_grid(struct canvas *canvas, struct render_box plot, const struct ticks *ticks)
{
    for (size_t i = 0; i < ticks->count; i++)
        fill_box(canvas,
                 (struct render_box){tick_x(plot, ticks, i), plot.y, canvas->rule, plot.height},
                 COLOUR_GRID);
}

void draw_y_grid(struct canvas *canvas, struct render_box plot, const struct ticks *ticks)
{
    for (size_t i = 0; i < ticks->count; i++)
        fill_box(canvas,
                 (struct render_box){plot.x, tick_y(plot, ticks, i), plot.width, canvas->rule},
                 ticks->values[i] == 0 ? COLOUR_AXIS : COLOUR_GRID);
}

static void draw_beside(struct canvas *canvas, double x, double y, const char *label)
{
    double length = tick_length(canvas);
    fill_box(canvas, (struct render_box){x - length, y, length, canvas->rule}, COLOUR_AXIS);
    draw_text(canvas, beside_tick, x - 2 * length, y, INFINITY, label);
}

void draw_y_values(struct canvas *canvas, struct render_box plot, const struct ticks *ticks)
{
    double taken = INFINITY;
    for (size_t i = ticks->count; i-- > 0;) {
        double y = tick_y(plot, ticks, i);
        if (fabs(y - taken) < canvas->em)
            continue;
        draw_beside(canvas, plot.x, y, ticks->labels[i].text);
        taken = y;
    }
}

void draw_y_indexes(struct canvas *canvas, struct render_box plot, const struct render_axis *axis)
{
    struct ticks ticks = index_ticks(axis, (size_t)fmax(plot.height / (canvas->em * 1.5), 2));
    for (size_t i = 0; i < ticks.count; i++)
        draw_beside(
            canvas, plot.x,
            floor(plot.y + plot.height * position_in(ticks.values[i], ticks.from, ticks.to)),
            ticks.labels[i].text);
}
