/* A job's figures, from the store to a picture. iolog-plot and the HTML report both start here:
 *
 *     struct plot_job job;
 *     struct figure_png png;
 *     if (plot_job_open(&job, &selection) && figure_png(&job, &request, &png))
 *         use png.data and png.size, then free(png.data)
 *     else
 *         see store_ok(), or else png.reason
 *     plot_job_close(&job);
 *
 * One open job serves any number of figures. */
#ifndef IOLOG_FIGURE_H
#define IOLOG_FIGURE_H

#include "cmd/common/table.h"
#include "render/render.h"
#include "sql/plot/plot.h"

#define FIGURE_WIDTH 1280
#define FIGURE_HEIGHT 800

enum figure_kind {
    FIGURE_TIMELINE,
    FIGURE_HEATMAP,
    FIGURE_OFFSETS,
    FIGURE_SIZES,
    FIGURE_COST,
    FIGURE_MESSAGES,
    FIGURE_KINDS,
};
extern const char *const figure_names[FIGURE_KINDS];

/* All zeros asks for the whole job's timeline at the default size. */
struct figure_request {
    enum figure_kind kind;
    enum plot_by by; /* the heatmap's rows; PLOT_BY_RANK also puts offsets against ranks */
    int width, height;

    double from_s, to_s;
    FILE *numbers; /* where to print the plotted numbers; may be NULL */
    enum table_format format;
    bool has_from, has_to;
};

#define FIGURE_MAX_NOTES 8

struct figure {
    struct render_figure picture;
    int width, height;
    /* Why there is no figure, and what to do about it; or why the figure is blank. */
    char reason[512];

    struct plot_job *job; /* private from here on */
    const struct figure_request *request;
    struct render_note notes[FIGURE_MAX_NOTES];
    struct figure_block *blocks;
    struct figure_numbers *numbers;
};

/* False if the store failed or the data cannot give the figure. Free the figure either way. */
bool figure_make(struct figure *figure, struct plot_job *job, const struct figure_request *request);
/* NULL on success, else why it failed. */
const char *figure_write(const struct figure *figure, enum render_format format, FILE *stream);
void figure_free(struct figure *figure);

struct figure_png {
    char *data; /* to be freed */
    size_t size;
    char reason[512];
};

/* False, with a reason, if there is no such figure or it would be blank. */
bool figure_png(struct plot_job *job, const struct figure_request *request, struct figure_png *png);

#endif
