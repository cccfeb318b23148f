/* Legends, and the headings that carry them. */
#include "render/canvas.h"

#include <math.h>

/* In em. */
#define SWATCH_WIDTH 1.1
#define BEFORE_NAME 0.35
#define BEFORE_KEY 1.0

void legend_add(struct legend *legend, const char *name, enum swatch swatch, uint32_t colour)
{
    if (name && legend->count < sizeof legend->keys / sizeof *legend->keys)
        legend->keys[legend->count++] = (struct legend_key){name, swatch, colour};
}

double legend_width(struct canvas *canvas, const struct legend *legend)
{
    double width = 0;
    for (size_t i = 0; i < legend->count; i++)
        width += canvas->em * (BEFORE_KEY + SWATCH_WIDTH + BEFORE_NAME) +
                 text_width(canvas, FONT_SMALL, legend->keys[i].name);
    return width;
}

static void draw_swatch(struct canvas *canvas, struct render_box box, const struct legend_key *key)
{
    if (key->swatch == SWATCH_DASHED)
        dashed_rule(canvas, box.x, box.y + box.height / 2, box.width, key->colour);
    else if (key->swatch == SWATCH_HATCHED)
        hatch_box(canvas, box, key->colour);
    else
        fill_box(canvas, box, key->colour);
    if (key->swatch == SWATCH_OUTLINED)
        outline_box(canvas, box, COLOUR_AXIS);
}

double draw_legend(struct canvas *canvas, struct render_box strip, struct legend legend)
{
    const struct style style = {FONT_SMALL, COLOUR_TEXT, ALIGN_LEFT, false};
    double em = canvas->em, y = strip.y + strip.height / 2;
    while (legend.count > 0 && legend_width(canvas, &legend) > strip.width)
        legend.count--;
    double width = legend_width(canvas, &legend), x = box_right(strip) - width;
    for (size_t i = 0; i < legend.count; i++) {
        x += em * BEFORE_KEY;
        draw_swatch(canvas,
                    (struct render_box){round(x), round(y - em * 0.38), round(em * SWATCH_WIDTH),
                                        round(em * 0.76)},
                    &legend.keys[i]);
        x += em * (SWATCH_WIDTH + BEFORE_NAME);
        x += draw_text(canvas, style, x, y, INFINITY, legend.keys[i].name);
    }
    return width;
}

double heading_height(const struct canvas *canvas)
{
    return round(canvas->em * 1.45);
}

void draw_heading(struct canvas *canvas, struct render_box strip, const char *title,
                  const struct legend *legend)
{
    struct render_box right = strip;
    cut_left(&right, fmin(text_width(canvas, FONT_HEADING, title) + 1, strip.width * 0.45));
    double used = legend ? draw_legend(canvas, right, *legend) : 0;
    draw_text(canvas, (struct style){FONT_HEADING, COLOUR_TEXT, ALIGN_LEFT, true}, strip.x,
              strip.y + strip.height / 2, strip.width - used, title);
}
