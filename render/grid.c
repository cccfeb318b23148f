/* Cells coloured on a logarithmic scale, painted as one image, and the key to their colours. */
#include "render/canvas.h"

#include <math.h>

#define SHADES 64
#define OPAQUE 0xff000000U

static double bytes_at(const struct render_grid *grid, int direction, size_t cell)
{
    return grid->bytes[direction] ? grid->bytes[direction][cell] : 0;
}

void scale_include(struct colour_scale *scale, const struct render_grid *grid)
{
    for (int direction = 0; direction < 2; direction++)
        for (size_t cell = 0; cell < grid->rows * grid->columns; cell++) {
            double bytes = bytes_at(grid, direction, cell);
            if (bytes > 0 && (scale->least == 0 || bytes < scale->least))
                scale->least = bytes;
            if (bytes > scale->greatest)
                scale->greatest = bytes;
        }
}

struct painter {
    const struct render_grid *grid;
    struct colour_scale *scale;
    double log_from, log_to;
    uint32_t shades[RENDER_INKS][SHADES];
    bool split;        /* rows are high enough to show reads above writes in one cell */
    bool side_by_side; /* or else columns are wide enough to show them so */
    int stripe;        /* the period of the hatching, in pixels */
    uint32_t *pixels;
    size_t stride;
};

static uint32_t shade(struct painter *painter, enum render_ink ink, double bytes)
{
    double level = position_in(log(bytes), painter->log_from, painter->log_to);
    painter->scale->used[ink] = true;
    return painter->shades[ink][lround(level * (SHADES - 1))];
}

struct pixels {
    int left, right, top, bottom;
};

static void paint(struct painter *painter, struct pixels at, uint32_t colour, bool estimated)
{
    uint32_t stripe = estimated ? OPAQUE | colour_mix(colour, COLOUR_PAPER, 0.65) : colour;
    for (int y = at.top; y < at.bottom; y++) {
        uint32_t *line = painter->pixels + (size_t)y * painter->stride;
        for (int x = at.left; x < at.right; x++)
            line[x] =
                estimated && (x + y) % painter->stripe < painter->stripe / 3 ? stripe : colour;
    }
}

static void paint_cell(struct painter *painter, size_t cell, struct pixels at)
{
    const struct render_grid *grid = painter->grid;
    double read = bytes_at(grid, RENDER_READ, cell), written = bytes_at(grid, RENDER_WRITE, cell);
    if (!(read > 0) && !(written > 0))
        return;
    bool estimated = grid->estimated && grid->estimated[cell];
    painter->scale->estimated |= estimated;
    if (!(written > 0)) {
        enum render_ink ink = grid->bytes[RENDER_WRITE] ? RENDER_READ : RENDER_USAGE;
        paint(painter, at, shade(painter, ink, read), estimated);
    } else if (!(read > 0)) {
        paint(painter, at, shade(painter, RENDER_WRITE, written), estimated);
    } else if (painter->split) {
        struct pixels upper = at;
        upper.bottom = at.top = (at.top + at.bottom) / 2;
        paint(painter, upper, shade(painter, RENDER_READ, read), estimated);
        paint(painter, at, shade(painter, RENDER_WRITE, written), estimated);
    } else if (painter->side_by_side) {
        struct pixels left = at;
        left.right = at.left = (at.left + at.right) / 2;
        paint(painter, left, shade(painter, RENDER_READ, read), estimated);
        paint(painter, at, shade(painter, RENDER_WRITE, written), estimated);
    } else {
        paint(painter, at, shade(painter, RENDER_BOTH, read + written), estimated);
    }
}

/* The pixels of item `i` of `count`; at least one, so that no busy cell is lost. */
static void extent_of(size_t i, size_t count, int length, int *from, int *to)
{
    *from = (int)(i * (size_t)length / count);
    *to = (int)((i + 1) * (size_t)length / count);
    if (*to == *from)
        ++*to;
}

static bool row_is_busy(const struct render_grid *grid, size_t row)
{
    for (size_t cell = row * grid->columns; cell < (row + 1) * grid->columns; cell++)
        if (bytes_at(grid, RENDER_READ, cell) > 0 || bytes_at(grid, RENDER_WRITE, cell) > 0)
            return true;
    return false;
}

/* A thin row with idle rows all around it is drawn thicker, or the eye would miss it. */
static void thicken_if_alone(const struct render_grid *grid, size_t row, int least, int height,
                             struct pixels *at)
{
    size_t reach = (size_t)least * 2 * grid->rows / (size_t)height + 1;
    if (at->bottom - at->top >= least || height < least || !row_is_busy(grid, row))
        return;
    for (size_t other = row > reach ? row - reach : 0; other <= row + reach && other < grid->rows;
         other++)
        if (other != row && row_is_busy(grid, other))
            return;
    at->top = (int)fmin(fmax((at->top + at->bottom - least) * 0.5, 0), height - least);
    at->bottom = at->top + least;
}

void draw_grid(struct canvas *canvas, struct render_box plot, const struct render_grid *grid,
               bool upwards, struct colour_scale *scale)
{
    int width = (int)plot.width, height = (int)plot.height;
    if (width < 1 || height < 1 || grid->rows == 0)
        return;
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    if (cairo_surface_status(image) != CAIRO_STATUS_SUCCESS) {
        canvas->out_of_memory = true;
        cairo_surface_destroy(image);
        return;
    }
    double row_height = plot.height / (double)grid->rows;
    struct ticks range = ticks_of_log_bytes(scale->least, scale->greatest, 2);
    struct painter painter = {
        .grid = grid,
        .scale = scale,
        .log_from = log(range.from),
        .log_to = log(range.to),
        .split = !upwards && row_height >= canvas->em * 0.45,
        .side_by_side = upwards && plot.width >= canvas->em * 0.9 * (double)grid->columns,
        .stripe = (int)fmax(round(canvas->em * 0.45), 4),
        .pixels = (uint32_t *)cairo_image_surface_get_data(image),
        .stride = (size_t)cairo_image_surface_get_stride(image) / sizeof(uint32_t),
    };
    for (int ink = 0; ink < RENDER_INKS; ink++)
        for (int i = 0; i < SHADES; i++)
            painter.shades[ink][i] = OPAQUE | ink_shade(ink, i / (SHADES - 1.0));

    int gap = painter.split && row_height >= canvas->em * 0.7 ? (int)canvas->rule : 0;
    for (size_t row = 0; row < grid->rows; row++) {
        struct pixels at;
        extent_of(upwards ? grid->rows - 1 - row : row, grid->rows, height, &at.top, &at.bottom);
        if (!upwards)
            thicken_if_alone(grid, row, (int)(canvas->em * 0.4), height, &at);
        at.top += gap;
        at.bottom -= gap;
        for (size_t column = 0; column < grid->columns; column++) {
            extent_of(column, grid->columns, width, &at.left, &at.right);
            paint_cell(&painter, row * grid->columns + column, at);
        }
    }
    cairo_surface_mark_dirty(image);
    cairo_set_source_surface(canvas->cr, image, plot.x, plot.y);
    cairo_pattern_set_filter(cairo_get_source(canvas->cr), CAIRO_FILTER_NEAREST);
    trace_box(canvas, plot);
    cairo_fill(canvas->cr);
    set_colour(canvas, COLOUR_TEXT, 1);
    cairo_surface_destroy(image);
}

double scale_height(const struct canvas *canvas)
{
    return round(canvas->em * 3.1);
}

void draw_scale(struct canvas *canvas, struct render_box strip, const struct colour_scale *scale,
                const char *title)
{
    static const char *const names[RENDER_INKS] = {"read", "written", "read and written"};
    double em = canvas->em;
    struct legend legend = {0};
    int ramps = 0;
    for (int ink = 0; ink < RENDER_INKS; ink++)
        if (scale->used[ink]) {
            legend_add(&legend, names[ink], SWATCH_SOLID, ink_colour(ink));
            ramps++;
        }
    if (scale->estimated)
        legend_add(&legend, "estimated", SWATCH_HATCHED, COLOUR_MUTED);
    legend_add(&legend, "idle", SWATCH_OUTLINED, COLOUR_PAPER);

    cut_top(&strip, em * 0.6);
    strip = cut_top(&strip, em * 1.1);
    cut_right(&strip, draw_legend(canvas, strip, legend) + em);
    if (ramps == 0)
        return;
    double used = draw_text(canvas, (struct style){FONT_SMALL, COLOUR_TEXT, ALIGN_LEFT, false},
                            strip.x, strip.y + strip.height / 2, strip.width * 0.5, title);
    cut_left(&strip, used + em);
    struct render_box bar = cut_left(&strip, 30 * em), ramp = bar;
    ramp.height /= ramps;
    for (int ink = 0; ink < RENDER_INKS; ink++) {
        if (!scale->used[ink])
            continue;
        for (int i = 0; i < SHADES; i++)
            fill_box(canvas,
                     (struct render_box){bar.x + bar.width * i / SHADES, ramp.y, bar.width / SHADES,
                                         ramp.height},
                     ink_shade(ink, i / (SHADES - 1.0)));
        ramp.y += ramp.height;
    }
    struct ticks ticks =
        ticks_of_log_bytes(scale->least, scale->greatest, (size_t)(bar.width / (4.9 * em)) + 1);
    ticks.from = log(ticks.from);
    ticks.to = log(ticks.to);
    for (size_t i = 0; i < ticks.count; i++)
        ticks.values[i] = log(ticks.values[i]);
    draw_x_values(canvas, bar, &ticks);
}
