/* Fonts, and text made safe to draw and fitted to its room. */
#include "render/canvas.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define ELLIPSIS "…"

static const struct {
    double size; /* in em */
    cairo_font_weight_t weight;
} fonts[FONTS] = {
    [FONT_BODY] = {1, CAIRO_FONT_WEIGHT_NORMAL},
    [FONT_SMALL] = {0.88, CAIRO_FONT_WEIGHT_NORMAL},
    [FONT_HEADING] = {0.92, CAIRO_FONT_WEIGHT_BOLD},
    [FONT_TITLE] = {1.25, CAIRO_FONT_WEIGHT_BOLD},
};

void fonts_open(struct canvas *canvas)
{
    /* Unhinted widths give every format the same layout. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(canvas->cr, options);
    cairo_font_options_destroy(options);
    for (size_t i = 0; i < FONTS; i++) {
        cairo_select_font_face(canvas->cr, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL, fonts[i].weight);
        cairo_set_font_size(canvas->cr, round(canvas->em * fonts[i].size));
        canvas->fonts[i] = cairo_scaled_font_reference(cairo_get_scaled_font(canvas->cr));
    }
}

void fonts_close(struct canvas *canvas)
{
    for (size_t i = 0; i < FONTS; i++)
        cairo_scaled_font_destroy(canvas->fonts[i]);
}

double line_height(const struct canvas *canvas, enum font font)
{
    return round(canvas->em * fonts[font].size * 1.3);
}

static double advance(struct canvas *canvas, enum font font, const char *safe)
{
    cairo_text_extents_t extents;
    cairo_scaled_font_text_extents(canvas->fonts[font], safe, &extents);
    return extents.x_advance;
}

/* The length of the character that starts here, or 0 if it is not valid UTF-8, is missing from the
 * font, or would leave no trace. Cairo is the judge: unlike drawing, a failed look-up does not put
 * it in an error state. */
static size_t drawable_length(struct canvas *canvas, enum font font, const char *text)
{
    unsigned char lead = (unsigned char)*text;
    if (lead < 0x80)
        return lead >= ' ' && lead != 0x7f;
    size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (strnlen(text, length) < length)
        return 0;
    cairo_glyph_t *glyphs = NULL;
    cairo_text_extents_t extents = {0};
    int count = 0;
    if (cairo_scaled_font_text_to_glyphs(canvas->fonts[font], 0, 0, text, (int)length, &glyphs,
                                         &count, NULL, NULL, NULL) == CAIRO_STATUS_SUCCESS &&
        count == 1 && glyphs[0].index != 0)
        cairo_scaled_font_glyph_extents(canvas->fonts[font], glyphs, 1, &extents);
    cairo_glyph_free(glyphs);
    return extents.width > 0 ? length : 0;
}

/* Appends until `line` holds about `limit` bytes, and returns what is left of the text. */
static const char *append_escaped(struct canvas *canvas, enum font font, struct line *line,
                                  const char *text, size_t limit)
{
    size_t used = strlen(line->text);
    while (*text && used < limit) {
        size_t length = drawable_length(canvas, font, text);
        if (length)
            memcpy(line->text + used, text, length);
        else
            snprintf(line->text + used, 5, "\\x%02x", (unsigned char)*text);
        used += length ? length : 4;
        text += length ? length : 1;
    }
    line->text[used] = '\0';
    return text;
}

static bool continues(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* Text too long for a line loses its middle. */
static struct line escaped(struct canvas *canvas, enum font font, const char *text)
{
    enum {
        HEAD_BYTES = 600,
        TAIL_BYTES = 100
    };
    struct line line = {""};
    text = append_escaped(canvas, font, &line, text ? text : "", HEAD_BYTES);
    size_t left = strlen(text);
    if (left > TAIL_BYTES) {
        for (text += left - TAIL_BYTES; continues(*text);)
            text++;
        memcpy(line.text + strlen(line.text), ELLIPSIS, sizeof ELLIPSIS);
    }
    append_escaped(canvas, font, &line, text, sizeof line.text - 8);
    return line;
}

double text_width(struct canvas *canvas, enum font font, const char *text)
{
    return advance(canvas, font, escaped(canvas, font, text).text);
}

/* About `kept` bytes of the line, cut between characters. */
static struct line shortened(const struct line *line, size_t kept, bool is_name)
{
    size_t head = is_name ? kept / 3 : kept, tail = strlen(line->text) - (kept - head);
    while (head > 0 && continues(line->text[head]))
        head--;
    while (continues(line->text[tail]))
        tail++;
    struct line out;
    memcpy(out.text, line->text, head);
    stpcpy(stpcpy(out.text + head, ELLIPSIS), line->text + tail);
    return out;
}

static struct line fitted(struct canvas *canvas, struct style style, const struct line *line,
                          double room)
{
    if (advance(canvas, style.font, line->text) <= room)
        return *line;
    size_t fits = 0, too_long = strlen(line->text);
    while (fits + 1 < too_long) {
        size_t kept = (fits + too_long) / 2;
        if (advance(canvas, style.font, shortened(line, kept, style.is_name).text) <= room)
            fits = kept;
        else
            too_long = kept;
    }
    return fits ? shortened(line, fits, style.is_name) : (struct line){""};
}

struct line text_fit(struct canvas *canvas, struct style style, const char *text, double room)
{
    struct line line = escaped(canvas, style.font, text);
    return fitted(canvas, style, &line, room);
}

/* Draws from the origin, with the middle of the capitals on the x axis. */
static void show(struct canvas *canvas, struct style style, const struct line *line,
                 struct render_box box)
{
    cairo_set_scaled_font(canvas->cr, canvas->fonts[style.font]);
    set_colour(canvas, style.colour, 1);
    cairo_move_to(canvas->cr, 0, round(canvas->em * fonts[style.font].size * 0.35));
    cairo_show_text(canvas->cr, line->text);
    cairo_new_path(canvas->cr);
    if (canvas->output->label && *line->text)
        canvas->output->label(canvas->output->context, line->text, box);
}

double draw_text(struct canvas *canvas, struct style style, double x, double y, double room,
                 const char *text)
{
    struct line line = text_fit(canvas, style, text, room);
    double width = advance(canvas, style.font, line.text);
    double height = canvas->em * fonts[style.font].size;
    x -= style.align == ALIGN_RIGHT ? width : style.align == ALIGN_CENTRE ? width / 2 : 0;
    cairo_save(canvas->cr);
    cairo_translate(canvas->cr, round(x), round(y));
    show(canvas, style, &line, (struct render_box){x, y - height / 2, width, height});
    cairo_restore(canvas->cr);
    return width;
}

void draw_upright_text(struct canvas *canvas, struct style style, double x, double y, double room,
                       const char *text)
{
    struct line line = text_fit(canvas, style, text, room);
    double width = advance(canvas, style.font, line.text);
    double height = canvas->em * fonts[style.font].size;
    cairo_save(canvas->cr);
    cairo_translate(canvas->cr, round(x), round(y + width / 2));
    cairo_transform(canvas->cr, &(cairo_matrix_t){.yx = -1, .xy = 1});
    show(canvas, style, &line, (struct render_box){x - height / 2, y - width / 2, height, width});
    cairo_restore(canvas->cr);
}

size_t text_wrap(struct canvas *canvas, enum font font, const char *text, double room,
                 struct line *lines, size_t most)
{
    struct line rest = escaped(canvas, font, text);
    size_t count = 0;
    while (*rest.text && count < most) {
        struct line line = rest;
        char *space;
        while (count + 1 < most && advance(canvas, font, line.text) > room &&
               (space = strrchr(line.text, ' ')))
            *space = '\0';
        const char *next = rest.text + strlen(line.text);
        next += *next == ' ';
        memmove(rest.text, next, strlen(next) + 1);
        struct style style = {.font = font, .is_name = !strchr(line.text, ' ')};
        lines[count++] = fitted(canvas, style, &line, room);
    }
    return count;
}
