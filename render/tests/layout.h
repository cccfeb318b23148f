/* Draws a figure into memory and checks where its text went. */
#ifndef IOLOG_RENDER_TESTS_LAYOUT_H
#define IOLOG_RENDER_TESTS_LAYOUT_H

#include "render/render.h"

struct drawing {
    char *data;
    size_t size;
    struct drawn_label {
        char text[1024];
        struct render_box box;
    } * labels;
    size_t label_count;
};

/* Fails the test if drawing fails, or if any text overlaps other text or leaves the figure. The
 * result lasts until the next call. */
const struct drawing *draw_checked(const struct render_figure *figure, enum render_format format,
                                   int width, int height);
/* The first label that holds `part`, or NULL. */
const struct drawn_label *find_label(const struct drawing *drawing, const char *part);

#endif
