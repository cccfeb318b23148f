/* The offsets: where in the busiest files the calls went, against time or rank. */
#include "cmd/plot/making.h"

static void list_numbers(struct figure *figure, const struct plot_offsets *offsets,
                         const struct plot_window *window)
{
    numbers_begin(
        figure, figure_text(figure, "path, start_offset, end_offset, %s, read_bytes, written_bytes",
                            offsets->ranks ? "first_rank, last_rank" : "start_s, end_s"));
    for (size_t i = 0; figure->numbers && i < offsets->map_count; i++) {
        const struct plot_file_map *map = &offsets->maps[i];
        const struct plot_cells *cells = &map->cells;
        for (size_t cell = 0; cell < cells->rows * cells->columns; cell++) {
            int64_t row = (int64_t)(cell / cells->columns),
                    column = (int64_t)(cell % cells->columns);
            if (!cells->bytes[PARSE_READ][cell] && !cells->bytes[PARSE_WRITE][cell])
                continue;
            number_text(figure, map->path);
            number(figure, map->from + row * map->row_bytes);
            number(figure, map->from + (row + 1) * map->row_bytes);
            if (offsets->ranks) {
                int64_t end = (column + 1) * offsets->band;
                number(figure, column * offsets->band);
                number(figure, (end < offsets->ranks ? end : offsets->ranks) - 1);
            } else {
                number_real(figure, edge_s(figure, window, (size_t)column));
                number_real(figure, edge_s(figure, window, (size_t)column + 1));
            }
            number(figure, cells->bytes[PARSE_READ][cell]);
            number(figure, cells->bytes[PARSE_WRITE][cell]);
        }
    }
}

static void lay_out(struct figure *figure, const struct plot_offsets *offsets,
                    const struct plot_window *window)
{
    struct render_file_map *files = figure_array(figure, offsets->map_count, sizeof *files);
    const char *names[PLOT_MAX_MAPS];
    int64_t bytes[2] = {0, 0};
    for (size_t i = 0; i < offsets->map_count; i++)
        names[i] = figure_text(figure, "%s", offsets->maps[i].path);
    size_t room = render_room(figure->width, figure->height).name_length * 2;
    const char *where = shorten_paths(figure, names, offsets->map_count, room);
    for (size_t i = 0; files && i < offsets->map_count; i++) {
        const struct plot_file_map *map = &offsets->maps[i];
        files[i] = (struct render_file_map){
            names[i], grid_of(figure, &map->cells), (double)map->from,
            (double)map->from + (double)map->row_bytes * (double)map->cells.rows};
        for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
            for (size_t cell = 0; cell < map->cells.rows * map->cells.columns; cell++)
                add_count(&bytes[op], map->cells.bytes[op][cell]);
    }
    struct render_axis ranks = {"Rank", RENDER_INDEX, 0,
                                (double)offsets->maps[0].cells.columns * (double)offsets->band};
    figure->picture.kind = RENDER_OFFSETS;
    figure->picture.offsets =
        (struct render_offsets){offsets->ranks ? ranks : clock_axis(figure, window), files,
                                offsets->map_count, "Bytes per cell"};
    caption(figure, figure_text(figure, "offsets%s", where), bytes, window);

    note_incomplete(figure);
    const char *choice =
        offsets->map_count == offsets->traced_files
            ? ""
            : figure_text(figure, " Shown: the busiest %zu of %s; --include picks others.",
                          offsets->map_count,
                          counted(figure, (int64_t)offsets->traced_files, "", "traced files"));
    note(figure, "Source: traced %s calls.%s", layer_title(figure, offsets->layer), choice);
    if (offsets->unplaced)
        note(figure, "Another %s of these files has no traced offset%s.",
             quantity(figure, (double)offsets->unplaced, RENDER_BYTES),
             offsets->ranks ? " or rank" : "");
    if (!offsets->ranks)
        note_clock(figure);
    note_hidden_files(figure);
}

static bool require_maps(struct figure *figure, const struct plot_offsets *offsets,
                         const struct plot_window *window)
{
    if (offsets->map_count)
        return true;
    if (!offsets->has_trace)
        return refuse(figure,
                      "offsets need a trace of each call, and the store has none: " TRACE_ADVICE
                      ", and import without --totals-only");
    if (figure->request->by == PLOT_BY_RANK && !offsets->ranks)
        return refuse(figure, "its trace has no ranks; leave out --by rank");
    return refuse(figure,
                  "its trace has no call with a time and an offset for the selected files%s. "
                  "DXT_ENABLE_IO_TRACE=1 (Darshan), VT_IOTRACE_EXTENDED=yes (VampirTrace) "
                  "and strace -tt record both",
                  window->zoomed ? " in this stretch" : "");
}

bool make_offsets(struct figure *figure)
{
    struct render_room room = render_room(figure->width, figure->height);
    struct plot_window window;
    struct plot_offsets offsets = {0};
    bool ok = require_files(figure) && choose_window(figure, room.bins, &window) &&
              plot_offsets(figure->job, &window, figure->request->by == PLOT_BY_RANK,
                           room.file_maps, room.thin_rows / 2, &offsets) &&
              require_maps(figure, &offsets, &window);
    if (ok) {
        lay_out(figure, &offsets, &window);
        list_numbers(figure, &offsets, &window);
    }
    plot_offsets_free(&offsets);
    return ok;
}
