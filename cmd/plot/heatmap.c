/* The heatmap: files, directories, ranks, processes, hosts or targets against time. */
#include "cmd/plot/making.h"

static const struct row_kind {
    const char *column, *one, *many;
    const char *axis;
    const char *rest; /* the name of what has no row, where it has no members to count */
} row_kinds[] = {
    [PLOT_BY_FILE] = {"path", "file", "files", NULL, NULL},
    [PLOT_BY_DIR] = {"dir", "directory", "directories", NULL, NULL},
    [PLOT_BY_RANK] = {"rank", "rank", "ranks", "Rank", "rank unknown"},
    [PLOT_BY_PROCESS] = {"process", "process", "processes", NULL, "process unknown"},
    [PLOT_BY_HOST] = {"host", "host", "hosts", NULL, "host unknown"},
    [PLOT_BY_TARGET] = {"target", "target", "targets", NULL, "no known target"},
};

static size_t named_rows(const struct plot_heatmap *map)
{
    return map->cells.rows - map->has_rest;
}

static const char *rest_name(struct figure *figure, const struct plot_heatmap *map)
{
    const struct row_kind *kind = &row_kinds[map->by];
    if (!map->has_rest || kind->rest)
        return map->has_rest ? kind->rest : NULL;
    int64_t members = map->rows[map->cells.rows - 1].members;
    return !members ? figure_text(figure, "other %s", kind->many)
                    : counted(figure, members, figure_text(figure, "other %s", kind->one),
                              figure_text(figure, "other %s", kind->many));
}

/* Returns the title, which has the directory that paths leave out. */
static const char *name_rows(struct figure *figure, const struct plot_heatmap *map)
{
    const struct row_kind *kind = &row_kinds[map->by];
    struct render_heatmap *picture = &figure->picture.heatmap;
    size_t count = named_rows(map);
    const char *title =
        figure_text(figure, "I/O by %s", map->by == PLOT_BY_TARGET ? "Lustre target" : kind->one);
    picture->rest_name = rest_name(figure, map);
    picture->y = (struct render_axis){kind->axis, RENDER_INDEX, 0, (double)(count * map->band)};
    const char **names =
        map->by == PLOT_BY_RANK ? NULL : figure_array(figure, count, sizeof *names);
    picture->row_names = names;
    for (size_t row = 0; names && row < count; row++)
        names[row] = figure_text(figure, "%s", map->rows[row].name);
    if (!names || kind->rest)
        return title;
    size_t room = render_room(figure->width, figure->height).name_length;
    const char *where = shorten_paths(figure, names, count, room);
    for (size_t row = 0; row < count; row++)
        if (map->rows[row].members > 1)
            names[row] = figure_text(figure, "%s (%s)", names[row],
                                     counted(figure, map->rows[row].members, "",
                                             map->by == PLOT_BY_DIR ? "dirs" : "files"));
    return figure_text(figure, "%s%s", title, where);
}

/* Adds up the margins, and makes a band show its busiest member, or its mean where that is more. */
static void fill_cells(struct figure *figure, const struct plot_heatmap *map,
                       const struct plot_window *window, int64_t bytes[2])
{
    struct render_heatmap *picture = &figure->picture.heatmap;
    const struct plot_cells *cells = &map->cells;
    double per_second = has_clock(figure) ? 1 / plot_bin_width(window) : 1;
    picture->grid = grid_of(figure, cells);
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        double *rows = figure_array(figure, cells->rows, sizeof *rows);
        double *columns = figure_array(figure, cells->columns, sizeof *columns);
        double *estimated = figure_array(figure, cells->columns, sizeof *estimated);
        double *shown = (double *)picture->grid.bytes[op];
        for (size_t cell = 0;
             rows && columns && estimated && shown && cell < cells->rows * cells->columns; cell++) {
            size_t row = cell / cells->columns;
            add_count(&bytes[op], cells->bytes[op][cell]);
            columns[cell % cells->columns] += shown[cell] * per_second;
            estimated[cell % cells->columns] += (double)cells->estimated[op][cell] * per_second;
            if (map->band == 1 || row == named_rows(map)) {
                rows[row] += shown[cell];
                continue;
            }
            double busiest = (double)map->busiest.bytes[op][cell];
            rows[row] += busiest;
            shown[cell] = fmax(busiest, shown[cell] / (double)map->rows[row].members);
        }
        picture->row_totals[op] = rows;
        picture->column_totals[op] = columns;
        picture->column_estimates[op] = estimated;
    }
}

static void list_numbers(struct figure *figure, const struct plot_heatmap *map,
                         const struct plot_window *window)
{
    const struct row_kind *kind = &row_kinds[map->by];
    numbers_begin(figure, figure_text(figure,
                                      "%s, members, start_s, end_s, read_bytes, written_bytes, "
                                      "estimated_bytes",
                                      kind->column));
    for (size_t row = 0; figure->numbers && row < map->cells.rows; row++)
        for (size_t bin = 0; bin < window->bins; bin++) {
            if (map->by == PLOT_BY_RANK && map->band == 1 && row < named_rows(map))
                number(figure, (int64_t)row);
            else
                number_text(figure, map->rows[row].name);
            number(figure, map->rows[row].members ? map->rows[row].members : PARSE_NONE);
            number_real(figure, edge_s(figure, window, bin));
            number_real(figure, edge_s(figure, window, bin + 1));
            number_cell(figure, &map->cells, row * window->bins + bin);
        }
}

static void lay_out(struct figure *figure, const struct plot_heatmap *map,
                    const struct plot_window *window)
{
    const struct row_kind *kind = &row_kinds[map->by];
    struct render_heatmap *picture = &figure->picture.heatmap;
    int64_t bytes[2] = {0, 0};
    figure->picture.kind = RENDER_HEATMAP;
    fill_cells(figure, map, window, bytes);
    picture->x = clock_axis(figure, window);
    picture->scale_title =
        !has_clock(figure) ? "Bytes"
                           : figure_text(figure, "Bytes per %s",
                                         quantity(figure, plot_bin_width(window), RENDER_SECONDS));
    picture->column_unit = has_clock(figure) ? RENDER_BYTE_RATE : RENDER_BYTES;
    picture->column_total_title =
        map->members > 1
            ? figure_text(figure, "All %s", counted(figure, map->members, "", kind->many))
            : "In all";
    picture->row_total_title = map->band > 1 ? "Of the busiest" : "Total";
    caption(figure, name_rows(figure, map), bytes, window);

    note_incomplete(figure);
    note_sources(figure, &map->sources, NULL, "");
    if (!bytes[PARSE_READ] && !bytes[PARSE_WRITE])
        note_blank(figure, window);
    if (map->top_name)
        note(figure,
             "A row holds %zu %s and shows the busiest of them. The busiest of all is %s, with %s "
             "of the bytes.",
             map->band, kind->many, map->top_name,
             human_share((double)map->top_bytes /
                         ((double)bytes[PARSE_READ] + (double)bytes[PARSE_WRITE]))
                 .text);
    if (map->has_rest && kind->rest && map->by != PLOT_BY_TARGET)
        note(figure,
             "The last row has the bytes that the logs do not put down to a %s, such as "
             "those of untraced shared files.",
             kind->one);
    if (map->by != figure->request->by)
        note(figure, "Ranks do not tell this job's processes apart, so rows are processes.");
    note_clock(figure);
    note_hidden_files(figure);
}

static bool require_rows(struct figure *figure, const struct plot_heatmap *map)
{
    if (map->by == PLOT_BY_TARGET && !named_rows(map))
        return refuse(figure, "its logs have no Lustre layouts. They need files on Lustre, and a "
                              "Darshan built with --enable-lustre-mod");
    if (map->by == PLOT_BY_HOST && !named_rows(map))
        return refuse(figure, "its logs name no hosts. To record them, " TRACE_ADVICE);
    if (map->by == PLOT_BY_PROCESS && !named_rows(map))
        return refuse(figure, "its logs tell no processes apart. To record them, " TRACE_ADVICE);
    return true;
}

bool make_heatmap(struct figure *figure)
{
    struct render_room room = render_room(figure->width, figure->height);
    struct plot_window window;
    struct plot_heatmap map = {0};
    bool ok = require_files(figure) && choose_window(figure, room.columns, &window) &&
              plot_heatmap(figure->job, &window, figure->request->by, room.named_rows,
                           room.thin_rows, &map) &&
              require_rows(figure, &map);
    if (ok) {
        lay_out(figure, &map, &window);
        list_numbers(figure, &map, &window);
    }
    plot_heatmap_free(&map);
    return ok;
}
