/* A figure's life: its maker, its memory, and its PNG. */
#include "cmd/plot/making.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const char *const figure_names[FIGURE_KINDS] = {"timeline", "heatmap", "offsets",
                                                "sizes",    "cost",    "messages"};

struct figure_block {
    struct figure_block *next;
    max_align_t data[];
};

void *figure_array(struct figure *figure, size_t count, size_t size)
{
    struct figure_block *block = calloc(1, sizeof *block + count * size);
    if (!block) {
        store_out_of_memory(figure->job->store);
        return NULL;
    }
    block->next = figure->blocks;
    figure->blocks = block;
    return block->data;
}

const char *figure_text(struct figure *figure, const char *format, ...)
{
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    char *text = length < 0 ? NULL : figure_array(figure, (size_t)length + 1, 1);
    if (text)
        vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    va_end(arguments);
    return text ? text : "";
}

const char *quantity(struct figure *figure, double value, enum render_unit unit)
{
    return figure_text(figure, "%s", render_quantity(value, unit).text);
}

double *scaled_counts(struct figure *figure, const int64_t *counts, size_t count, double factor)
{
    double *values = figure_array(figure, count, sizeof *values);
    for (size_t i = 0; values && i < count; i++)
        values[i] = (double)counts[i] * factor;
    return values;
}

struct render_grid grid_of(struct figure *figure, const struct plot_cells *cells)
{
    size_t count = cells->rows * cells->columns;
    const double *read = scaled_counts(figure, cells->bytes[PARSE_READ], count, 1);
    const double *written = scaled_counts(figure, cells->bytes[PARSE_WRITE], count, 1);
    bool *estimated = figure_array(figure, count, sizeof *estimated);
    for (size_t i = 0; read && written && estimated && i < count; i++)
        estimated[i] =
            (double)cells->estimated[PARSE_READ][i] + (double)cells->estimated[PARSE_WRITE][i] >
            (read[i] + written[i]) / 2;
    return (struct render_grid){cells->rows, cells->columns, {read, written}, estimated};
}

bool refuse(struct figure *figure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(figure->reason, sizeof figure->reason, format, arguments);
    va_end(arguments);
    return false;
}

bool figure_make(struct figure *figure, struct plot_job *job, const struct figure_request *request)
{
    static bool (*const makers[FIGURE_KINDS])(struct figure *) = {
        make_timeline, make_heatmap, make_offsets, make_sizes, make_cost, make_messages};
    *figure = (struct figure){
        .width = request->width ? request->width : FIGURE_WIDTH,
        .height = request->height ? request->height : FIGURE_HEIGHT,
        .job = job,
        .request = request,
    };
    figure->picture.notes = figure->notes;
    if (!makers[request->kind](figure))
        return false;
    numbers_end(figure);
    return store_ok(job->store);
}

void figure_free(struct figure *figure)
{
    for (struct figure_block *block = figure->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
}

static bool append(void *stream, const void *data, size_t size)
{
    return fwrite(data, 1, size, stream) == size;
}

const char *figure_write(const struct figure *figure, enum render_format format, FILE *stream)
{
    return render(&figure->picture, &(struct render_output){format, figure->width, figure->height,
                                                            .write = append, .context = stream});
}

static const char *draw_in_memory(const struct figure *figure, struct figure_png *png)
{
    FILE *stream = open_memstream(&png->data, &png->size);
    if (!stream)
        return "out of memory";
    const char *failure = figure_write(figure, RENDER_PNG, stream);
    return fclose(stream) == 0 || failure ? failure : "out of memory";
}

bool figure_png(struct plot_job *job, const struct figure_request *request, struct figure_png *png)
{
    struct figure figure;
    *png = (struct figure_png){0};
    const char *failure = figure_make(&figure, job, request) && !*figure.reason
                              ? draw_in_memory(&figure, png)
                          : store_ok(job->store) ? figure.reason
                                                 : job->store->error;
    if (failure) {
        free(png->data);
        *png = (struct figure_png){0};
        snprintf(png->reason, sizeof png->reason, "%.511s", failure);
    }
    figure_free(&figure);
    return !failure;
}
