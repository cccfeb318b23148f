/* A grid with its rows named or numbered, totals along two margins, and a colour scale. */
#include "render/canvas.h"

#include <math.h>

/* The rows above the rest, and the rest. */
struct rows {
    size_t count;
    struct render_box main, rest;
};

static enum render_ink ink_of(const struct render_heatmap *map, int direction)
{
    return map->grid.bytes[RENDER_WRITE] ? (enum render_ink)direction : RENDER_USAGE;
}

static double name_width(struct canvas *canvas, const struct render_heatmap *map, size_t count)
{
    double width = text_width(canvas, FONT_SMALL, map->rest_name);
    for (size_t i = 0; map->row_names && i < count; i++)
        width = fmax(width, text_width(canvas, FONT_SMALL, map->row_names[i]));
    if (!map->row_names)
        width = fmax(width,
                     text_width(canvas, FONT_SMALL, render_quantity(map->y.to, RENDER_INDEX).text));
    return ceil(width) + canvas->em * 0.7;
}

static struct rows place_rows(const struct canvas *canvas, const struct render_heatmap *map,
                              struct render_box plot)
{
    struct rows rows = {.count = map->grid.rows, .main = plot};
    if (map->rest_name && rows.count > 0) {
        double gap = rows.count > 1 ? canvas->em * 0.6 : 0;
        rows.rest = cut_bottom(&rows.main,
                               fmax((plot.height - gap) / (double)rows.count, canvas->em * 1.2));
        cut_bottom(&rows.main, gap);
        rows.count--;
    }
    return rows;
}

static struct render_box row_box(const struct rows *rows, size_t row)
{
    if (row == rows->count)
        return rows->rest;
    struct render_box box = rows->main;
    box.height /= (double)rows->count;
    box.y += box.height * (double)row;
    return box;
}

static void draw_names(struct canvas *canvas, const struct render_heatmap *map,
                       const struct rows *rows, double room)
{
    struct style style = {FONT_SMALL, COLOUR_TEXT, ALIGN_RIGHT, true};
    double x = rows->main.x - canvas->em * 0.5;
    room -= canvas->em * 0.5;
    if (map->row_names && rows->count > 0) {
        double height = row_box(rows, 0).height;
        size_t stride = (size_t)ceil(canvas->em * 0.95 / fmax(height, 0.01));
        for (size_t row = 0; row < rows->count; row += stride) {
            double y = row_box(rows, row).y + height / 2, length = canvas->em * 0.3;
            draw_text(canvas, style, x, y, room, map->row_names[row]);
            if (stride > 1)
                fill_box(canvas,
                         (struct render_box){rows->main.x - length, floor(y), length, canvas->rule},
                         COLOUR_AXIS);
        }
    } else if (rows->count > 0) {
        draw_y_indexes(canvas, rows->main, &map->y);
    }
    style.colour = COLOUR_MUTED;
    if (map->rest_name)
        draw_text(canvas, style, x, rows->rest.y + rows->rest.height / 2, room, map->rest_name);
}

/* Draws `count` rows from `first` in a box of their own. */
static void draw_cells(struct canvas *canvas, struct render_box box,
                       const struct render_heatmap *map, size_t first, size_t count,
                       struct colour_scale *scale)
{
    if (count == 0)
        return;
    struct render_grid grid = map->grid;
    struct ticks ticks = x_ticks(canvas, &map->x, box.width);
    double height = box.height / (double)count;
    grid.rows = count;
    for (int direction = 0; direction < 2; direction++)
        if (grid.bytes[direction])
            grid.bytes[direction] += first * grid.columns;
    if (grid.estimated)
        grid.estimated += first * grid.columns;

    if (map->x.unit != RENDER_INDEX)
        draw_x_grid(canvas, box, &ticks);
    for (size_t row = 1; height >= canvas->em * 0.7 && row < count; row++)
        fill_box(canvas,
                 (struct render_box){box.x, box.y + floor(height * (double)row), box.width,
                                     canvas->rule},
                 COLOUR_GRID);
    draw_grid(canvas, box, &grid, false, scale);
    outline_box(canvas, box, COLOUR_AXIS);
}

static double total_at(const double *const totals[2], int direction, size_t i)
{
    return totals[direction] && totals[direction][i] > 0 ? totals[direction][i] : 0;
}

static void draw_row_totals(struct canvas *canvas, struct render_box margin,
                            const struct render_heatmap *map, const struct rows *rows)
{
    double greatest = 0;
    for (size_t row = 0; row < map->grid.rows; row++)
        greatest =
            fmax(greatest, total_at(map->row_totals, 0, row) + total_at(map->row_totals, 1, row));
    struct ticks ticks = x_value_ticks(canvas, RENDER_BYTES, greatest, margin.width);
    draw_x_grid(canvas, margin, &ticks);
    for (size_t row = 0; row < map->grid.rows; row++) {
        struct render_box band = row_box(rows, row);
        double inset = band.height >= canvas->em * 0.5 ? fmax(band.height * 0.15, canvas->rule) : 0;
        inset = fmax(inset, band.height / 2 - canvas->em);
        struct render_box bar = {margin.x, band.y + inset, 0, fmax(band.height - 2 * inset, 1)};
        for (int direction = 0; direction < 2; direction++) {
            double bytes = total_at(map->row_totals, direction, row);
            bar.x += bar.width;
            bar.width = bytes > 0 ? fmax(margin.width * bytes / ticks.to, canvas->rule) : 0;
            fill_box(canvas, bar, ink_colour(ink_of(map, direction)));
        }
    }
    fill_box(canvas, (struct render_box){margin.x, box_bottom(margin), margin.width, canvas->rule},
             COLOUR_AXIS);
    draw_x_values(canvas, margin, &ticks);
    draw_text(canvas, (struct style){FONT_SMALL, COLOUR_TEXT, ALIGN_LEFT, false}, margin.x,
              margin.y - canvas->em * 0.8, margin.width + canvas->em * 0.6, map->row_total_title);
}

static struct render_panel column_panel(const struct render_heatmap *map)
{
    struct render_panel panel = {.unit = map->column_unit};
    for (int direction = 0; direction < 2 && map->column_totals[direction]; direction++)
        panel.series[panel.series_count++] =
            (struct render_series){.ink = ink_of(map, direction),
                                   .values = map->column_totals[direction],
                                   .estimated = map->column_estimates[direction]};
    return panel;
}

void draw_heatmap(struct canvas *canvas, struct render_box area, const struct render_heatmap *map)
{
    const struct style small = {FONT_SMALL, COLOUR_TEXT, ALIGN_LEFT, false};
    double em = canvas->em, top_height = round(fmin(area.height * 0.12, em * 5));
    struct render_panel columns = column_panel(map);
    struct ticks column_ticks = panel_ticks(canvas, &columns, map->grid.columns, top_height);

    struct render_box key = cut_bottom(&area, scale_height(canvas));
    cut_bottom(&area, x_axis_height(canvas));
    double title_x = area.x + em * 0.5;
    if (map->y.title)
        cut_left(&area, em * 1.5);
    size_t named = map->grid.rows - (map->rest_name && map->grid.rows > 0);
    double names = fmin(name_width(canvas, map, named), area.width * 0.3);
    names = cut_left(&area, fmax(names, y_axis_width(canvas, &column_ticks))).width;
    struct render_box right = cut_right(&area, fmax(em * 7, area.width * 0.12));
    cut_right(&area, em * 1.6);
    struct render_box heading = cut_top(&area, line_height(canvas, FONT_SMALL));
    struct render_box top = cut_top(&area, top_height);
    cut_top(&area, em * 1.1);
    right.y = area.y;
    right.height = area.height;

    draw_text(canvas, small, heading.x, heading.y + heading.height * 0.4, heading.width,
              map->column_total_title);
    draw_y_grid(canvas, top, &column_ticks);
    draw_y_values(canvas, top, &column_ticks);
    draw_areas(canvas, top, &columns, map->grid.columns, column_ticks.to);

    struct rows rows = place_rows(canvas, map, area);
    struct colour_scale scale = {0};
    scale_include(&scale, &map->grid);
    draw_cells(canvas, rows.main, map, 0, rows.count, &scale);
    draw_cells(canvas, rows.rest, map, rows.count, map->grid.rows - rows.count, &scale);
    if (map->grid.rows == 0)
        outline_box(canvas, area, COLOUR_AXIS);
    draw_names(canvas, map, &rows, names);
    draw_upright_text(canvas, (struct style){FONT_BODY, COLOUR_TEXT, ALIGN_CENTRE, false}, title_x,
                      area.y + area.height / 2, area.height, map->y.title);
    draw_x_axis(canvas, area, &map->x);
    draw_row_totals(canvas, right, map, &rows);
    draw_scale(canvas, key, &scale, map->scale_title);
}
