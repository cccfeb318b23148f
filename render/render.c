/* The surface of a figure, and the title and notes around it. */
#include "render/canvas.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>

#define MAX_NOTE_LINES 9

static void draw_title(struct canvas *canvas, struct render_box *area,
                       const struct render_figure *figure)
{
    struct render_box strip = cut_top(area, line_height(canvas, FONT_TITLE));
    draw_text(canvas, (struct style){FONT_TITLE, COLOUR_TEXT, ALIGN_LEFT, true}, strip.x,
              strip.y + strip.height / 2, strip.width, figure->title);
    struct line lines[2];
    size_t count = text_wrap(canvas, FONT_BODY, figure->subtitle, area->width, lines, 2);
    for (size_t i = 0; i < count; i++) {
        strip = cut_top(area, line_height(canvas, FONT_BODY));
        draw_text(canvas, (struct style){FONT_BODY, COLOUR_MUTED, ALIGN_LEFT, false}, strip.x,
                  strip.y + strip.height / 2, INFINITY, lines[i].text);
    }
    cut_top(area, canvas->em * 0.7);
}

/* Notes get a fifth of the height at most. Each keeps a line for as long as there are lines. */
static void draw_notes(struct canvas *canvas, struct render_box *area,
                       const struct render_figure *figure)
{
    struct line lines[MAX_NOTE_LINES];
    bool warning[MAX_NOTE_LINES];
    double height = line_height(canvas, FONT_SMALL);
    size_t most = (size_t)fmin(area->height * 0.2 / height, MAX_NOTE_LINES), count = 0;
    for (size_t i = 0; i < figure->note_count && count < most; i++) {
        size_t later = figure->note_count - 1 - i, left = most - count;
        size_t added = text_wrap(canvas, FONT_SMALL, figure->notes[i].text, area->width,
                                 lines + count, left > later ? left - later : 1);
        for (; added > 0; added--)
            warning[count++] = figure->notes[i].warning;
    }
    if (count == 0)
        return;
    struct render_box strip = cut_bottom(area, height * (double)count);
    cut_bottom(area, canvas->em * 0.5);
    for (size_t i = 0; i < count; i++)
        draw_text(canvas,
                  (struct style){.font = FONT_SMALL,
                                 .colour = warning[i] ? COLOUR_WARNING : COLOUR_MUTED},
                  strip.x, strip.y + height * ((double)i + 0.5), INFINITY, lines[i].text);
}

static void draw_figure(struct canvas *canvas, const struct render_figure *figure)
{
    struct render_box area = {0, 0, canvas->output->width, canvas->output->height};
    fill_box(canvas, area, COLOUR_PAPER);
    cut_left(&area, canvas->em * 1.1);
    cut_right(&area, canvas->em * 1.3);
    cut_top(&area, canvas->em * 0.7);
    cut_bottom(&area, canvas->em * 0.6);
    draw_title(canvas, &area, figure);
    draw_notes(canvas, &area, figure);
    switch (figure->kind) {
    case RENDER_TIMELINE:
        draw_timeline(canvas, area, &figure->timeline);
        break;
    case RENDER_HEATMAP:
        draw_heatmap(canvas, area, &figure->heatmap);
        break;
    case RENDER_OFFSETS:
        draw_offsets(canvas, area, &figure->offsets);
        break;
    case RENDER_SIZES:
        draw_sizes(canvas, area, &figure->sizes);
        break;
    case RENDER_COST:
        draw_cost(canvas, area, &figure->cost);
        break;
    }
}

static cairo_status_t pass_on(void *closure, const unsigned char *data, unsigned size)
{
    const struct render_output *output = closure;
    return output->write(output->context, data, size) ? CAIRO_STATUS_SUCCESS
                                                      : CAIRO_STATUS_WRITE_ERROR;
}

static cairo_surface_t *open_surface(const struct render_output *output)
{
    void *closure = (void *)output;
    if (output->format == RENDER_SVG)
        return cairo_svg_surface_create_for_stream(pass_on, closure, output->width, output->height);
    if (output->format == RENDER_PDF)
        return cairo_pdf_surface_create_for_stream(pass_on, closure, output->width, output->height);
    return cairo_image_surface_create(CAIRO_FORMAT_RGB24, output->width, output->height);
}

const char *render(const struct render_figure *figure, const struct render_output *output)
{
    if (output->width < RENDER_MIN_WIDTH || output->width > RENDER_MAX_WIDTH ||
        output->height < RENDER_MIN_HEIGHT || output->height > RENDER_MAX_HEIGHT)
        return "the size is out of range";
    cairo_surface_t *surface = open_surface(output);
    struct canvas canvas = {
        .cr = cairo_create(surface),
        .output = output,
        .em = theme_em(output->width, output->height),
    };
    canvas.rule = fmax(round(canvas.em / 15), 1);
    fonts_open(&canvas);
    draw_figure(&canvas, figure);
    fonts_close(&canvas);

    cairo_status_t status = canvas.out_of_memory ? CAIRO_STATUS_NO_MEMORY : cairo_status(canvas.cr);
    cairo_destroy(canvas.cr);
    if (status == CAIRO_STATUS_SUCCESS && output->format == RENDER_PNG &&
        !write_png(surface, output))
        status = CAIRO_STATUS_WRITE_ERROR;
    cairo_surface_finish(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return status == CAIRO_STATUS_SUCCESS ? NULL : cairo_status_to_string(status);
}
