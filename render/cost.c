/* Stacked bars of time, twice: against the whole run, and the I/O alone, which may be too thin to
 * see in the first. */
#include "render/canvas.h"

#include <math.h>
#include <stdio.h>

#define GROUP_GAP 0.5 /* of a bar's slot */

enum {
    PARTS = 4,
    IO_PARTS = 3
};

static const struct {
    const char *name;
    enum render_ink ink;
} parts[PARTS] = {
    {"read", RENDER_READ},
    {"write", RENDER_WRITE},
    {"metadata", RENDER_META},
    {"other", RENDER_OTHER},
};

static double part_s(const struct render_cost_bar *bar, int part)
{
    const double seconds[PARTS] = {bar->read_s, bar->write_s, bar->meta_s, bar->other_s};
    return fmax(seconds[part], 0);
}

static double sum_s(const struct render_cost_bar *bar, int count)
{
    double sum = 0;
    for (int part = 0; part < count; part++)
        sum += part_s(bar, part);
    return sum;
}

/* The middle of a bar, counted in slots; for one past the last, of where another would be. */
static double slot_of(const struct render_cost *cost, size_t index)
{
    double slot = (double)index + 0.5;
    for (size_t i = 1; i <= index && i < cost->bar_count; i++)
        slot += cost->bars[i].group ? GROUP_GAP : 0;
    return slot;
}

static struct render_text bar_label(const struct render_cost_bar *bar, int count)
{
    if (count == IO_PARTS)
        return render_quantity(sum_s(bar, count), RENDER_SECONDS);
    struct render_text label = {""};
    double percent = 100 * sum_s(bar, IO_PARTS) / sum_s(bar, PARTS);
    if (percent > 0 && percent < 0.1 && !isnan(bar->other_s))
        snprintf(label.text, sizeof label.text, "<0.1%% I/O");
    else if (!isnan(percent) && !isnan(bar->other_s))
        snprintf(label.text, sizeof label.text, "%.*f%% I/O", percent < 10, percent);
    return label;
}

static void draw_bars(struct canvas *canvas, struct render_box area, const struct render_cost *cost,
                      int count, double slot)
{
    const struct style style = {FONT_SMALL, COLOUR_TEXT, ALIGN_LEFT, false};
    double em = canvas->em, longest = 0, labels = 0;
    for (size_t i = 0; i < cost->bar_count; i++) {
        longest = fmax(longest, sum_s(&cost->bars[i], count));
        labels =
            fmax(labels, text_width(canvas, FONT_SMALL, bar_label(&cost->bars[i], count).text));
    }
    draw_heading(canvas, cut_top(&area, heading_height(canvas)),
                 count == PARTS ? "The whole run" : "I/O alone", NULL);
    cut_right(&area, labels + em * 0.7);
    struct ticks ticks = x_value_ticks(canvas, RENDER_SECONDS, longest, area.width);
    draw_x_grid(canvas, area, &ticks);
    for (size_t i = 0; i < cost->bar_count; i++) {
        const struct render_cost_bar *bar = &cost->bars[i];
        double y = area.y + slot * slot_of(cost, i), height = fmin(slot * 0.75, em * 3.5);
        struct render_box box = {area.x, y - height / 2, 0, height};
        for (int part = 0; part < count; part++) {
            box.x += box.width;
            box.width = area.width * part_s(bar, part) / ticks.to;
            if (bar->estimated && part < IO_PARTS)
                hatch_box(canvas, box, ink_colour(parts[part].ink));
            else
                fill_box(canvas, box, ink_colour(parts[part].ink));
        }
        draw_text(canvas, style, box_right(box) + em * 0.4, y, INFINITY,
                  bar_label(bar, count).text);
    }
    fill_box(canvas, (struct render_box){area.x, box_bottom(area), area.width, canvas->rule},
             COLOUR_AXIS);
    draw_x_values(canvas, area, &ticks);
}

static struct legend cost_legend(const struct render_cost *cost)
{
    struct legend legend = {0};
    bool estimated = false;
    for (int part = 0; part < PARTS; part++) {
        double seconds = 0;
        for (size_t i = 0; i < cost->bar_count; i++) {
            seconds += part_s(&cost->bars[i], part);
            estimated |= cost->bars[i].estimated;
        }
        if (seconds > 0)
            legend_add(&legend, parts[part].name, SWATCH_SOLID, ink_colour(parts[part].ink));
    }
    if (estimated)
        legend_add(&legend, "split estimated", SWATCH_HATCHED, COLOUR_MUTED);
    return legend;
}

void draw_cost(struct canvas *canvas, struct render_box area, const struct render_cost *cost)
{
    double em = canvas->em, groups = 0, names = 0;
    bool run_known = false;
    for (size_t i = 0; i < cost->bar_count; i++) {
        groups = fmax(groups, text_width(canvas, FONT_HEADING, cost->bars[i].group));
        names = fmax(names, text_width(canvas, FONT_SMALL, cost->bars[i].name));
        run_known |= !isnan(cost->bars[i].other_s);
    }
    draw_legend(canvas, cut_top(&area, em * 1.4), cost_legend(cost));
    cut_bottom(&area, em * 1.8);
    struct render_box group = cut_left(&area, fmin(groups + em, area.width * 0.16));
    struct render_box name = cut_left(&area, fmin(names + em, area.width * 0.25));

    double top = area.y + heading_height(canvas);
    double slot = (box_bottom(area) - top) / (slot_of(cost, cost->bar_count) - 0.3);
    for (size_t i = 0; i < cost->bar_count; i++) {
        double y = top + slot * slot_of(cost, i);
        draw_text(canvas, (struct style){FONT_HEADING, COLOUR_TEXT, ALIGN_LEFT, false}, group.x, y,
                  group.width - em * 0.4, cost->bars[i].group);
        draw_text(canvas, (struct style){FONT_SMALL, COLOUR_TEXT, ALIGN_RIGHT, true},
                  box_right(name) - em * 0.5, y, name.width - em * 0.5, cost->bars[i].name);
    }
    if (run_known) {
        draw_bars(canvas, cut_left(&area, area.width / 2), cost, PARTS, slot);
        cut_left(&area, em * 1.5);
    }
    draw_bars(canvas, area, cost, IO_PARTS, slot);
}
