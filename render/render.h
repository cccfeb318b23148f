/* render: draws figures from plain arrays, as PNG, SVG or PDF.
 *
 * The caller bins its data, at the resolution that render_room() suggests, so the cost of drawing
 * follows pixels. Text may hold any bytes: what the font cannot show is drawn as an escape. Type
 * scales with the size, and labels that do not fit are thinned or shortened. The library keeps no
 * state, and neither prints nor exits. */
#ifndef IOLOG_RENDER_H
#define IOLOG_RENDER_H

#include <stdbool.h>
#include <stddef.h>

#define RENDER_MIN_WIDTH 600
#define RENDER_MIN_HEIGHT 400
#define RENDER_MAX_WIDTH 4000
#define RENDER_MAX_HEIGHT 4000

enum render_unit {
    RENDER_COUNT,
    RENDER_INDEX, /* a rank or another whole number that is a name */
    RENDER_REAL,
    RENDER_BYTES,
    RENDER_SECONDS,
    RENDER_COUNT_RATE,
    RENDER_BYTE_RATE,
    RENDER_WATTS,
};

/* What a colour stands for. The first two also index the arrays with one entry per direction. */
enum render_ink {
    RENDER_READ,
    RENDER_WRITE,
    RENDER_BOTH,
    RENDER_META,
    RENDER_OTHER,
    RENDER_USAGE, /* CPUs, memory, messages: whatever is not I/O */
    RENDER_INKS,
};

/* On an axis of RENDER_INDEX, item i covers i to i + 1. */
struct render_axis {
    const char *title;
    enum render_unit unit;
    double from, to;
};

/* ---- Panels of series: the timeline and the sizes ---- */

struct render_series {
    const char *name; /* for the legend; may be NULL */
    enum render_ink ink;
    const double *values;    /* one per bin; NAN where unknown */
    const double *estimated; /* the part of each value that is an estimate; may be NULL */
};

#define RENDER_MAX_SERIES 2

struct render_panel {
    const char *title;
    struct render_series series[RENDER_MAX_SERIES];
    size_t series_count;
    double limit;           /* drawn as a line, if it has a name */
    const char *limit_name; /* "4 allocated" */
    enum render_unit unit;
    bool minor;  /* gets less height, and is left out if there is no room */
    bool phased; /* shows the timeline's phases */
};

struct render_span {
    const char *name;
    double from, to;
};

struct render_timeline {
    struct render_axis clock;
    size_t bins; /* of equal width, covering the clock */
    const struct render_panel *panels;
    size_t panel_count;
    const struct render_span *steps; /* in order of their start */
    size_t step_count;
    const struct render_span *phases;
    size_t phase_count;
    const char *phase_name; /* "10 phases, every 1.2 s" */
};

/* Histograms in rows of two, all over the same bins. */
struct render_sizes {
    const char *axis_title;
    size_t bins;
    const double *edges; /* in bytes, between bins: one fewer than `bins` */
    const struct render_panel *panels;
    size_t panel_count;
};

/* ---- Grids: the heatmap, the messages and the offsets ---- */

/* Bytes per cell, row by row. 0 is idle, and anything more gets a colour. */
struct render_grid {
    size_t rows, columns;
    const double *bytes[2]; /* read and written; the second is NULL for bytes with no direction */
    const bool *estimated;  /* may be NULL */
};

struct render_heatmap {
    struct render_grid grid; /* the first row is at the top */
    struct render_axis x;
    /* With no row names, the rows are numbered along this axis. Its title is used either way. */
    struct render_axis y;
    const char *const *row_names;
    const char *rest_name;   /* if set, the last row is apart from the others, under this name */
    const char *scale_title; /* "Bytes per 200 ms" */
    /* The margins, per direction like the grid. Columns may hold rates. */
    const double *row_totals[2], *column_totals[2];
    const double *column_estimates[2]; /* the part of each total; may be NULL */
    const char *row_total_title, *column_total_title;
    enum render_unit column_unit;
};

struct render_file_map {
    const char *name;
    struct render_grid grid; /* the first row is at the bottom */
    double from, to;         /* the offsets that the rows cover */
};

struct render_offsets {
    struct render_axis x;
    const struct render_file_map *files;
    size_t file_count;
    const char *scale_title;
};

/* ---- Cost ---- */

struct render_cost_bar {
    const char *group; /* on the first bar of a group; else NULL */
    const char *name;
    double read_s, write_s, meta_s;
    double other_s; /* the rest of the run; NAN if unknown */
    bool estimated; /* the split into kinds */
};

struct render_cost {
    const struct render_cost_bar *bars;
    size_t bar_count;
};

/* ---- Drawing ---- */

enum render_kind {
    RENDER_TIMELINE,
    RENDER_HEATMAP,
    RENDER_OFFSETS,
    RENDER_SIZES,
    RENDER_COST,
};

struct render_note {
    const char *text;
    bool warning;
};

struct render_figure {
    const char *title, *subtitle;
    const struct render_note *notes; /* under the figure; the last are cut first */
    size_t note_count;
    enum render_kind kind;
    union {
        struct render_timeline timeline;
        struct render_heatmap heatmap;
        struct render_offsets offsets;
        struct render_sizes sizes;
        struct render_cost cost;
    };
};

enum render_format {
    RENDER_PNG,
    RENDER_SVG,
    RENDER_PDF,
};

struct render_box {
    double x, y, width, height;
};

struct render_output {
    enum render_format format;
    int width, height; /* pixels, or points in SVG and PDF */
    bool (*write)(void *context, const void *data, size_t size);
    /* Told of every piece of text drawn, to check a layout. May be NULL. */
    void (*label)(void *context, const char *text, struct render_box box);
    void *context;
};

/* NULL on success, else why it failed. */
const char *render(const struct render_figure *figure, const struct render_output *output);

/* How much a figure of some size can show. */
struct render_room {
    size_t bins;       /* of a timeline */
    size_t columns;    /* of a heatmap */
    size_t named_rows; /* of a heatmap, each with its name */
    size_t thin_rows;  /* of a heatmap or of all file maps together */
    size_t file_maps;
    size_t name_length; /* about how many characters of a row's name fit */
};

struct render_room render_room(int width, int height);

/* The least round duration that is at least `seconds`: 200 ms, 5 s, 2 min. */
double render_round_seconds(double seconds);

/* A value in its natural unit, to three digits: "1.5 GiB", "200 ms", "65,536". */
struct render_text {
    char text[48];
};

struct render_text render_quantity(double value, enum render_unit unit);

#endif
