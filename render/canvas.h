/* What the figures share: the theme, shapes, text, axes and legends. Coordinates are pixels. */
#ifndef IOLOG_RENDER_CANVAS_H
#define IOLOG_RENDER_CANVAS_H

#include "render/render.h"
#include "render/ticks.h"

#include <cairo.h>
#include <stdint.h>

enum font {
    FONT_BODY,
    FONT_SMALL,
    FONT_HEADING,
    FONT_TITLE,
    FONTS,
};

struct canvas {
    cairo_t *cr;
    const struct render_output *output;
    double em;   /* the size of body text, and the unit of layout */
    double rule; /* the width of a thin line, in whole pixels */
    cairo_scaled_font_t *fonts[FONTS];
    bool out_of_memory;
};

/* ---- theme.c: colours are 0xRRGGBB ---- */

enum {
    COLOUR_PAPER = 0xffffff,
    COLOUR_TEXT = 0x1c1f23,
    COLOUR_MUTED = 0x565d66,
    COLOUR_AXIS = 0x8b929b,
    COLOUR_GRID = 0xe0e3e8,
    COLOUR_PHASE = 0xeff0f3,
    COLOUR_WARNING = 0x9c2a00,
};

double theme_em(int width, int height);
uint32_t ink_colour(enum render_ink ink);
/* From the faintest tint that stands out from the paper, at 0, to the darkest, at 1. */
uint32_t ink_shade(enum render_ink ink, double level);
uint32_t colour_mix(uint32_t from, uint32_t to, double share);

/* ---- shapes.c ---- */

static inline double box_right(struct render_box box)
{
    return box.x + box.width;
}

static inline double box_bottom(struct render_box box)
{
    return box.y + box.height;
}

/* These cut a strip of whole pixels off a box and return it. */
struct render_box cut_top(struct render_box *box, double height);
struct render_box cut_bottom(struct render_box *box, double height);
struct render_box cut_left(struct render_box *box, double width);
struct render_box cut_right(struct render_box *box, double width);
/* Where a value lies in a range, from 0 to 1; values outside go to the ends. */
double position_in(double value, double from, double to);

void set_colour(struct canvas *canvas, uint32_t colour, double opacity);
/* Adds a box to the path, with its edges on whole pixels. */
void trace_box(struct canvas *canvas, struct render_box box);
void fill_box(struct canvas *canvas, struct render_box box, uint32_t colour);
/* Just outside the box. */
void outline_box(struct canvas *canvas, struct render_box box, uint32_t colour);
void dashed_rule(struct canvas *canvas, double x, double y, double width, uint32_t colour);
/* Fills the current path with the stripes that mean "estimated". */
void hatch_path(struct canvas *canvas, uint32_t colour, double opacity);
void hatch_box(struct canvas *canvas, struct render_box box, uint32_t colour);

/* ---- text.c ---- */

enum align {
    ALIGN_LEFT,
    ALIGN_CENTRE,
    ALIGN_RIGHT,
};

struct style {
    enum font font;
    uint32_t colour;
    enum align align;
    bool is_name; /* shortened in the middle, since its end tells it from others */
};

/* Text that cairo accepts, and that is short enough to measure quickly. */
struct line {
    char text[1024];
};

void fonts_open(struct canvas *canvas);
void fonts_close(struct canvas *canvas);
double line_height(const struct canvas *canvas, enum font font);
double text_width(struct canvas *canvas, enum font font, const char *text);
/* Escapes what cannot be drawn, and shortens the rest to `room`. */
struct line text_fit(struct canvas *canvas, struct style style, const char *text, double room);
/* Draws one line, centred on `y`, and returns its width. */
double draw_text(struct canvas *canvas, struct style style, double x, double y, double room,
                 const char *text);
/* The same, reading upwards and centred on both. */
void draw_upright_text(struct canvas *canvas, struct style style, double x, double y, double room,
                       const char *text);
/* Breaks text at spaces into at most `most` lines, and returns their number. */
size_t text_wrap(struct canvas *canvas, enum font font, const char *text, double room,
                 struct line *lines, size_t most);

/* ---- axes.c ---- */

/* The height of an x axis with its title. */
double x_axis_height(const struct canvas *canvas);
/* As many ticks as have room for their labels. */
struct ticks x_ticks(struct canvas *canvas, const struct render_axis *axis, double width);
/* From 0, with units in the labels. */
struct ticks x_value_ticks(struct canvas *canvas, enum render_unit unit, double to, double width);
size_t y_tick_room(const struct canvas *canvas, double height);
/* The width that a y axis needs to the left of its plot. */
double y_axis_width(struct canvas *canvas, const struct ticks *ticks);
/* These two draw under the plot. */
void draw_x_axis(struct canvas *canvas, struct render_box plot, const struct render_axis *axis);
void draw_x_values(struct canvas *canvas, struct render_box plot, const struct ticks *ticks);
void draw_x_grid(struct canvas *canvas, struct render_box plot, const struct ticks *ticks);
void draw_y_grid(struct canvas *canvas, struct render_box plot, const struct ticks *ticks);
void draw_y_values(struct canvas *canvas, struct render_box plot, const struct ticks *ticks);
/* Numbers the rows of a plot from the top. */
void draw_y_indexes(struct canvas *canvas, struct render_box plot, const struct render_axis *axis);

/* ---- legend.c ---- */

enum swatch {
    SWATCH_SOLID,
    SWATCH_HATCHED,
    SWATCH_DASHED,
    SWATCH_OUTLINED,
};

struct legend {
    struct legend_key {
        const char *name;
        enum swatch swatch;
        uint32_t colour;
    } keys[8];
    size_t count;
};

/* Passes over a key with no name. */
void legend_add(struct legend *legend, const char *name, enum swatch swatch, uint32_t colour);
double legend_width(struct canvas *canvas, const struct legend *legend);
/* At the right of the strip, without the last keys if they do not fit. Returns the width used. */
double draw_legend(struct canvas *canvas, struct render_box strip, struct legend legend);
double heading_height(const struct canvas *canvas);
void draw_heading(struct canvas *canvas, struct render_box strip, const char *title,
                  const struct legend *legend);

/* ---- panel.c ---- */

struct ticks panel_ticks(const struct canvas *canvas, const struct render_panel *panel, size_t bins,
                         double height);
struct legend panel_legend(const struct render_panel *panel, size_t bins);
/* Draws each series as a stepped line over its area, across the plot's width. */
void draw_areas(struct canvas *canvas, struct render_box plot, const struct render_panel *panel,
                size_t bins, double top);

/* ---- grid.c ---- */

/* The colours of one figure's grids. Start from {0}. */
struct colour_scale {
    double least, greatest;
    bool used[RENDER_INKS];
    bool estimated;
};

void scale_include(struct colour_scale *scale, const struct render_grid *grid);
/* Paints the cells as one image, and notes in `scale` the colours that it used. */
void draw_grid(struct canvas *canvas, struct render_box plot, const struct render_grid *grid,
               bool upwards, struct colour_scale *scale);
double scale_height(const struct canvas *canvas);
void draw_scale(struct canvas *canvas, struct render_box strip, const struct colour_scale *scale,
                const char *title);

/* ---- The figures, each within what the title and notes leave ---- */

void draw_timeline(struct canvas *canvas, struct render_box area,
                   const struct render_timeline *timeline);
void draw_heatmap(struct canvas *canvas, struct render_box area, const struct render_heatmap *map);
void draw_offsets(struct canvas *canvas, struct render_box area,
                  const struct render_offsets *offsets);
void draw_sizes(struct canvas *canvas, struct render_box area, const struct render_sizes *sizes);
void draw_cost(struct canvas *canvas, struct render_box area, const struct render_cost *cost);

/* ---- png.c ---- */

bool write_png(cairo_surface_t *image, const struct render_output *output);

#endif
