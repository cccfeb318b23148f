/* Bytes by row and time. */
#include "sql/plot/parts.h"

#include <stdlib.h>

bool plot_heatmap(struct plot_job *job, const struct plot_window *window, enum plot_by by,
                  size_t named_rows, size_t thin_rows, struct plot_heatmap *map)
{
    *map = (struct plot_heatmap){.by = by, .band = 1};
    if (!list_files(job))
        return false;
    if (by == PLOT_BY_FILE || by == PLOT_BY_DIR)
        return map_files(job, window, named_rows, map);
    return map_members(job, window, thin_rows, map);
}

void plot_heatmap_free(struct plot_heatmap *map)
{
    for (size_t row = 0; map->rows && row < map->cells.rows; row++)
        free(map->rows[row].name);
    free(map->rows);
    free(map->top_name);
    cells_free(&map->cells);
    cells_free(&map->busiest);
}
