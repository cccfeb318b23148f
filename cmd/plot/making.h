/* What the makers of figures share. A maker returns false after refuse() or a failure. */
#ifndef IOLOG_FIGURE_MAKING_H
#define IOLOG_FIGURE_MAKING_H

#include "cmd/plot/figure.h"
#include "sql/figures.h"

#define PRINTS(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

#define DARSHAN_ADVICE                                                                             \
    "run the program with LD_PRELOAD=libdarshan.so (and DARSHAN_ENABLE_NONMPI=1 without MPI)"
#define TRACE_ADVICE "set DXT_ENABLE_IO_TRACE=1 for the next run under Darshan"

bool make_timeline(struct figure *figure);
bool make_heatmap(struct figure *figure);
bool make_offsets(struct figure *figure);
bool make_sizes(struct figure *figure);
bool make_cost(struct figure *figure);
bool make_messages(struct figure *figure);

/* ---- figure.c: memory that lasts as long as the figure ---- */

/* Zeroed; NULL after a failure. */
void *figure_array(struct figure *figure, size_t count, size_t size);
/* Empty after a failure. */
const char *figure_text(struct figure *figure, const char *format, ...) PRINTS(2);
const char *quantity(struct figure *figure, double value, enum render_unit unit);
/* Counts times a factor; NULL after a failure. */
double *scaled_counts(struct figure *figure, const int64_t *counts, size_t count, double factor);
/* The cells as a grid, in which a cell is estimated if most of its bytes are. */
struct render_grid grid_of(struct figure *figure, const struct plot_cells *cells);
bool refuse(struct figure *figure, const char *format, ...) PRINTS(2);

/* ---- window.c ---- */

/* About `most` bins, of a round width where the zoom allows. */
bool choose_window(struct figure *figure, size_t most, struct plot_window *window);
/* Whether the job has times at all. If not, its window is one bin with no scale. */
bool has_clock(const struct figure *figure);
struct render_axis clock_axis(const struct figure *figure, const struct plot_window *window);
/* Unknown if the job has no times. */
double edge_s(const struct figure *figure, const struct plot_window *window, size_t bin);

/* ---- captions.c ---- */

/* "3 files" */
const char *counted(struct figure *figure, int64_t count, const char *one, const char *many);
const char *layer_title(struct figure *figure, int layer);
/* False, with the reason, if the job has no log of files or the filters leave none. */
bool require_files(struct figure *figure);
/* Sets the title and subtitle. `bytes` are those shown, and may be NULL. */
void caption(struct figure *figure, const char *what, const int64_t bytes[2],
             const struct plot_window *window);
void note(struct figure *figure, const char *format, ...) PRINTS(2);
/* These go first, since the last notes are cut first. */
void note_incomplete(struct figure *figure);
void note_sources(struct figure *figure, const struct plot_sources *sources,
                  const char *other_source, const char *remark);
void note_clock(struct figure *figure);
void note_hidden_files(struct figure *figure);
/* For a figure with no bytes in it: says why, there and in `reason`. */
void note_blank(struct figure *figure, const struct plot_window *window);

/* ---- names.c ---- */

/* Shortens paths, in place, to what tells them apart within about `room` characters. Returns the
 * end of a title that names the directory taken off, if any. */
const char *shorten_paths(struct figure *figure, const char **paths, size_t count, size_t room);

/* ---- numbers.c: these do nothing unless numbers were asked for ---- */

void numbers_begin(struct figure *figure, const char *columns);
/* A row ends when it has a value for each column. Unknown values become NULL. */
void number(struct figure *figure, int64_t value);
void number_real(struct figure *figure, double value);
void number_text(struct figure *figure, const char *text);
/* read_bytes, written_bytes and estimated_bytes of a cell. */
void number_cell(struct figure *figure, const struct plot_cells *cells, size_t cell);
void numbers_end(struct figure *figure);

#endif
