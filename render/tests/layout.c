#include "render/tests/layout.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LABELS = 2000,
    MAX_BYTES = 16 << 20
};

static bool keep_bytes(void *context, const void *data, size_t size)
{
    struct drawing *drawing = context;
    if (size > MAX_BYTES - drawing->size)
        return false;
    memcpy(drawing->data + drawing->size, data, size);
    drawing->size += size;
    return true;
}

static void keep_label(void *context, const char *text, struct render_box box)
{
    struct drawing *drawing = context;
    if (drawing->label_count == MAX_LABELS)
        cr_assert_fail("too many labels");
    struct drawn_label *label = &drawing->labels[drawing->label_count++];
    snprintf(label->text, sizeof label->text, "%s", text);
    label->box = box;
}

static bool overlap(struct render_box a, struct render_box b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

const struct drawing *draw_checked(const struct render_figure *figure, enum render_format format,
                                   int width, int height)
{
    static char data[MAX_BYTES];
    static struct drawn_label labels[MAX_LABELS];
    static struct drawing drawing;
    drawing = (struct drawing){.data = data, .labels = labels};
    struct render_output output = {format, width, height, keep_bytes, keep_label, &drawing};
    const char *failure = render(figure, &output);
    if (failure)
        cr_assert_fail("%s at %dx%d: %s", figure->title, width, height, failure);
    for (size_t i = 0; i < drawing.label_count; i++) {
        struct render_box box = labels[i].box;
        if (box.x < 0 || box.y < 0 || box.x + box.width > width || box.y + box.height > height)
            cr_assert_fail("%s at %dx%d: '%s' is clipped", figure->title, width, height,
                           labels[i].text);
        for (size_t j = 0; j < i; j++)
            if (overlap(box, labels[j].box))
                cr_assert_fail("%s at %dx%d: '%s' overlaps '%s'", figure->title, width, height,
                               labels[i].text, labels[j].text);
    }
    return &drawing;
}

const struct drawn_label *find_label(const struct drawing *drawing, const char *part)
{
    for (size_t i = 0; i < drawing->label_count; i++)
        if (strstr(drawing->labels[i].text, part))
            return &drawing->labels[i];
    return NULL;
}
