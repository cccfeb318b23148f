/* Histograms in rows of two, with the edges of their bins along the bottom. */
#include "render/canvas.h"

#include <math.h>
#include <string.h>

static void draw_bars(struct canvas *canvas, struct render_box plot,
                      const struct render_panel *panel, size_t bins, double top)
{
    double slot = plot.width / (double)bins, width = slot * 0.8 / (double)panel->series_count;
    for (size_t s = 0; s < panel->series_count; s++) {
        const struct render_series *series = &panel->series[s];
        for (size_t i = 0; i < bins; i++) {
            double value = series->values[i];
            if (!(value > 0))
                continue;
            struct render_box bar = {round(plot.x + slot * ((double)i + 0.1) + width * (double)s),
                                     0, floor(width),
                                     fmax(round(plot.height * value / top), canvas->rule)};
            bar.y = box_bottom(plot) - bar.height;
            if (series->estimated && series->estimated[i] > 0)
                hatch_box(canvas, cut_top(&bar, bar.height * series->estimated[i] / value),
                          ink_colour(series->ink));
            fill_box(canvas, bar, ink_colour(series->ink));
        }
    }
}

/* An edge's number stands above its unit, so that all have room. */
static void draw_edges(struct canvas *canvas, struct render_box plot,
                       const struct render_sizes *sizes)
{
    const struct style style = {FONT_SMALL, COLOUR_MUTED, ALIGN_CENTRE, false};
    double slot = plot.width / (double)sizes->bins, line = canvas->em;
    size_t stride = (size_t)ceil((text_width(canvas, FONT_SMALL, "MiB") + line * 0.2) / slot);
    for (size_t i = 0; i + 1 < sizes->bins; i += stride) {
        struct render_text label = render_quantity(sizes->edges[i], RENDER_BYTES);
        char *unit = label.text + strcspn(label.text, " ");
        double x = plot.x + slot * (double)(i + 1), y = box_bottom(plot);
        *unit++ = '\0';
        fill_box(canvas, (struct render_box){x, y, canvas->rule, line * 0.3}, COLOUR_AXIS);
        draw_text(canvas, style, x, y + line, slot * (double)stride, label.text);
        draw_text(canvas, style, x, y + 2 * line, slot * (double)stride, unit);
    }
    draw_text(canvas, (struct style){FONT_BODY, COLOUR_TEXT, ALIGN_CENTRE, false},
              plot.x + plot.width / 2, box_bottom(plot) + 3.3 * line, plot.width,
              sizes->axis_title);
}

static void draw_column(struct canvas *canvas, struct render_box area,
                        const struct render_sizes *sizes, size_t first)
{
    size_t rows = (sizes->panel_count + 1) / 2;
    double gap = round(canvas->em * 0.5), labels = 0;
    double height =
        fmax(floor((area.height + gap) / (double)rows) - gap - heading_height(canvas), 0);
    for (size_t i = first; i < sizes->panel_count; i += 2) {
        struct ticks ticks = panel_ticks(canvas, &sizes->panels[i], sizes->bins, height);
        labels = fmax(labels, y_axis_width(canvas, &ticks));
    }
    cut_left(&area, labels);
    for (size_t i = first; i < sizes->panel_count; i += 2) {
        const struct render_panel *panel = &sizes->panels[i];
        struct ticks ticks = panel_ticks(canvas, panel, sizes->bins, height);
        draw_heading(canvas, cut_top(&area, heading_height(canvas)), panel->title, NULL);
        struct render_box plot = cut_top(&area, height);
        cut_top(&area, gap);
        for (size_t edge = 1; edge < sizes->bins; edge++)
            fill_box(canvas,
                     (struct render_box){plot.x + plot.width * (double)edge / (double)sizes->bins,
                                         plot.y, canvas->rule, plot.height},
                     COLOUR_GRID);
        draw_y_grid(canvas, plot, &ticks);
        draw_y_values(canvas, plot, &ticks);
        draw_bars(canvas, plot, panel, sizes->bins, ticks.to);
        if (i + 2 >= sizes->panel_count)
            draw_edges(canvas, plot, sizes);
    }
}

/* One legend serves all panels, which have the same series. */
static struct legend common_legend(const struct render_sizes *sizes)
{
    struct legend legend = {0};
    bool estimated = false;
    for (size_t s = 0; s < sizes->panels[0].series_count; s++) {
        const struct render_series *series = &sizes->panels[0].series[s];
        legend_add(&legend, series->name, SWATCH_SOLID, ink_colour(series->ink));
        for (size_t i = 0; i < sizes->panel_count; i++)
            estimated |= sizes->panels[i].series[s].estimated != NULL;
    }
    if (estimated)
        legend_add(&legend, "estimated", SWATCH_HATCHED, COLOUR_MUTED);
    return legend;
}

void draw_sizes(struct canvas *canvas, struct render_box area, const struct render_sizes *sizes)
{
    if (sizes->panel_count == 0)
        return;
    draw_legend(canvas, cut_top(&area, canvas->em * 1.1), common_legend(sizes));
    cut_bottom(&area, canvas->em * 4);
    struct render_box left = cut_left(&area, area.width / 2 - canvas->em);
    cut_left(&area, canvas->em * 1.5);
    draw_column(canvas, left, sizes, 0);
    draw_column(canvas, area, sizes, 1);
}
