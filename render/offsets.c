/* A map per file of where it was read and written, stacked on one axis. */
#include "render/canvas.h"

#include <math.h>

static struct ticks offset_ticks(const struct canvas *canvas, const struct render_file_map *file,
                                 double height)
{
    return ticks_within(RENDER_BYTES, file->from, file->to, y_tick_room(canvas, height));
}

void draw_offsets(struct canvas *canvas, struct render_box area,
                  const struct render_offsets *offsets)
{
    double em = canvas->em, gap = round(em * 0.4), count = fmax((double)offsets->file_count, 1);
    struct render_box key = cut_bottom(&area, scale_height(canvas));
    cut_bottom(&area, x_axis_height(canvas));
    draw_upright_text(canvas, (struct style){FONT_BODY, COLOUR_TEXT, ALIGN_CENTRE, false},
                      area.x + em * 0.5, area.y + area.height / 2, area.height,
                      "Offset in the file");
    cut_left(&area, em * 1.5);

    double height = fmax(floor((area.height + gap) / count) - gap - heading_height(canvas), 0);
    double labels = 0;
    struct colour_scale scale = {0};
    for (size_t i = 0; i < offsets->file_count; i++) {
        struct ticks ticks = offset_ticks(canvas, &offsets->files[i], height);
        labels = fmax(labels, y_axis_width(canvas, &ticks));
        scale_include(&scale, &offsets->files[i].grid);
    }
    cut_left(&area, labels);

    struct ticks across = x_ticks(canvas, &offsets->x, area.width);
    struct render_box plot = area;
    for (size_t i = 0; i < offsets->file_count; i++) {
        const struct render_file_map *file = &offsets->files[i];
        struct ticks ticks = offset_ticks(canvas, file, height);
        draw_heading(canvas, cut_top(&area, heading_height(canvas)), file->name, NULL);
        plot = cut_top(&area, height);
        cut_top(&area, gap);
        if (offsets->x.unit != RENDER_INDEX)
            draw_x_grid(canvas, plot, &across);
        draw_y_grid(canvas, plot, &ticks);
        draw_grid(canvas, plot, &file->grid, true, &scale);
        outline_box(canvas, plot, COLOUR_AXIS);
        draw_y_values(canvas, plot, &ticks);
    }
    draw_x_axis(canvas, plot, &offsets->x);
    draw_scale(canvas, key, &scale, offsets->scale_title);
}
