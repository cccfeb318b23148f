/* Boxes and lines. Edges lie on whole pixels, which is both sharp and cairo's fastest case. */
#include "render/canvas.h"

#include <math.h>

struct render_box cut_top(struct render_box *box, double height)
{
    struct render_box strip = *box;
    strip.height = fmin(round(height), box->height);
    box->y += strip.height;
    box->height -= strip.height;
    return strip;
}

struct render_box cut_bottom(struct render_box *box, double height)
{
    struct render_box strip = *box;
    strip.height = fmin(round(height), box->height);
    box->height -= strip.height;
    strip.y = box_bottom(*box);
    return strip;
}

struct render_box cut_left(struct render_box *box, double width)
{
    struct render_box strip = *box;
    strip.width = fmin(round(width), box->width);
    box->x += strip.width;
    box->width -= strip.width;
    return strip;
}

struct render_box cut_right(struct render_box *box, double width)
{
    struct render_box strip = *box;
    strip.width = fmin(round(width), box->width);
    box->width -= strip.width;
    strip.x = box_right(*box);
    return strip;
}

double position_in(double value, double from, double to)
{
    return fmin(fmax((value - from) / (to - from), 0), 1);
}

void set_colour(struct canvas *canvas, uint32_t colour, double opacity)
{
    cairo_set_source_rgba(canvas->cr, (colour >> 16 & 0xff) / 255.0, (colour >> 8 & 0xff) / 255.0,
                          (colour & 0xff) / 255.0, opacity);
}

void trace_box(struct canvas *canvas, struct render_box box)
{
    double x = round(box.x), y = round(box.y);
    cairo_rectangle(canvas->cr, x, y, round(box_right(box)) - x, round(box_bottom(box)) - y);
}

void fill_box(struct canvas *canvas, struct render_box box, uint32_t colour)
{
    trace_box(canvas, box);
    set_colour(canvas, colour, 1);
    cairo_fill(canvas->cr);
}

void outline_box(struct canvas *canvas, struct render_box box, uint32_t colour)
{
    double rule = canvas->rule, x = round(box.x), y = round(box.y);
    cairo_rectangle(canvas->cr, x - rule / 2, y - rule / 2, round(box_right(box)) - x + rule,
                    round(box_bottom(box)) - y + rule);
    set_colour(canvas, colour, 1);
    cairo_set_line_width(canvas->cr, rule);
    cairo_stroke(canvas->cr);
}

void dashed_rule(struct canvas *canvas, double x, double y, double width, uint32_t colour)
{
    double dash = round(canvas->em * 0.4), period = dash + round(canvas->em * 0.25);
    for (int i = 0; i * period < width; i++)
        trace_box(canvas, (struct render_box){x + i * period, y, fmin(dash, width - i * period),
                                              canvas->rule});
    set_colour(canvas, colour, 1);
    cairo_fill(canvas->cr);
}

void hatch_path(struct canvas *canvas, uint32_t colour, double opacity)
{
    cairo_t *cr = canvas->cr;
    double left, top, right, bottom, period = round(canvas->em * 0.45);
    cairo_path_extents(cr, &left, &top, &right, &bottom);
    cairo_save(cr);
    set_colour(canvas, colour, opacity / 8);
    cairo_fill_preserve(cr);
    cairo_clip(cr);
    /* Two colours get different offsets, so that both show where they overlap. */
    double offset = colour == ink_colour(RENDER_WRITE) ? floor(period / 2) : 0;
    for (int i = (int)((left + top) / period) - 1; i * period < right + bottom; i++) {
        cairo_move_to(cr, i * period + offset - top + 1, top - 1);
        cairo_line_to(cr, i * period + offset - bottom - 1, bottom + 1);
    }
    set_colour(canvas, colour, opacity);
    cairo_set_antialias(cr, CAIRO_ANTIALIAS_FAST);
    cairo_set_line_width(cr, canvas->rule);
    cairo_stroke(cr);
    cairo_restore(cr);
}

void hatch_box(struct canvas *canvas, struct render_box box, uint32_t colour)
{
    double rule = canvas->rule;
    if (box.width <= 3 * rule || box.height <= 3 * rule) {
        fill_box(canvas, box, colour_mix(colour, COLOUR_PAPER, 0.3));
        return;
    }
    trace_box(canvas, box);
    hatch_path(canvas, colour, 0.8);
    outline_box(canvas,
                (struct render_box){box.x + rule, box.y + rule, box.width - 2 * rule,
                                    box.height - 2 * rule},
                colour);
}
