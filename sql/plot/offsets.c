/* Where in the busiest files the traced calls went, against time or rank. */
#include "sql/plot/parts.h"

#include <stdlib.h>

/* Unless it was asked for, a file this many times less busy than another gets no map. */
#define MINOR_FILE 1000

struct reach {
    int64_t bytes, low, high;
};

struct mapping {
    struct plot_job *job;
    const struct plot_window *window;
    struct plot_offsets *offsets;
    int32_t *maps;            /* of each file, or -1 */
    struct parse_index ranks; /* by process; used if the columns are ranks */
    bool by_rank;
};

static void add_reach(struct reach *reach, sqlite3_stmt *chunk)
{
    int64_t low = sqlite3_column_int64(chunk, 2);
    reach->low = reach->bytes && reach->low < low ? reach->low : low;
    keep_largest(&reach->high, sqlite3_column_int64(chunk, 3));
    add_count(&reach->bytes, sqlite3_column_int64(chunk, 4));
    add_count(&reach->bytes, sqlite3_column_int64(chunk, 5));
}

/* Finds how far each file's chunks reach in the selected layer or, by default, in the lowest that
 * has offsets. */
static void survey(struct mapping *mapping, struct reach *reaches)
{
    struct plot_job *job = mapping->job;
    const struct plot_window *window = mapping->window;
    int wanted = job->layer;
    int lowest = wanted == PLOT_COUNTED ? PARSE_POSIX : wanted;
    int highest = wanted == PLOT_COUNTED ? PARSE_DFS : wanted;
    for (bool found = false; !found && highest < PARSE_LAYERS; lowest = ++highest) {
        mapping->offsets->layer = lowest == highest ? lowest : PLOT_COUNTED;
        for (const struct plot_log *log = job->logs; log < job->logs + job->log_count; log++) {
            if (log->trace == PARSE_NONE)
                continue;
            sqlite3_stmt *chunk = store_query(
                job->store,
                "SELECT path, layer, low_offset, high_offset, read_bytes, written_bytes FROM chunk "
                "WHERE id " STORE_OWNED " AND layer BETWEEN ?2 AND ?3 AND low_offset NOTNULL"
                " AND start_s NOTNULL AND (NOT ?4 OR end_s >= ?5 AND start_s <= ?6)",
                "iiiirr", log->trace, (int64_t)lowest, (int64_t)highest, (int64_t)window->zoomed,
                window->from_s - log->shift_s, window->to_s - log->shift_s);
            while (store_step(job->store, chunk)) {
                int32_t file = file_of_path(job, sqlite3_column_int64(chunk, 0));
                if (file >= 0 && file_shown(job, file)) {
                    add_reach(&reaches[file], chunk);
                    found = true;
                }
            }
        }
        found |= wanted != PLOT_COUNTED;
    }
}

static void list_ranks(struct mapping *mapping)
{
    struct plot_job *job = mapping->job;
    struct plot_offsets *offsets = mapping->offsets;
    for (size_t i = 0; i < job->log_count; i++) {
        sqlite3_stmt *row = store_query(job->store,
                                        "SELECT id, rank FROM process WHERE id " STORE_OWNED
                                        " AND rank BETWEEN 0 AND ?2",
                                        "ii", job->logs[i].id, PARSE_MAX_RANKS);
        while (store_step(job->store, row)) {
            int64_t id = sqlite3_column_int64(row, 0), rank = sqlite3_column_int64(row, 1);
            int32_t number = parse_index_add(&mapping->ranks, &id, sizeof id);
            if (number < 0)
                store_out_of_memory(job->store);
            else
                *(int64_t *)parse_index_value(&mapping->ranks, number) = rank;
            keep_largest(&offsets->ranks, rank + 1);
        }
    }
    offsets->band = (int64_t)band_for((size_t)offsets->ranks, mapping->window->bins);
}

static void choose_files(struct mapping *mapping, struct reach *reaches, size_t most, size_t rows)
{
    struct plot_job *job = mapping->job;
    struct plot_offsets *offsets = mapping->offsets;
    int64_t busiest = 0;
    size_t worthy = 0;
    for (size_t file = 0; file < job->file_count; file++) {
        mapping->maps[file] = -1;
        offsets->traced_files += reaches[file].bytes > 0;
        keep_largest(&busiest, reaches[file].bytes);
    }
    for (size_t file = 0; file < job->file_count; file++)
        worthy += reaches[file].bytes > (job->selection->glob ? 0 : busiest / MINOR_FILE);
    most = most < PLOT_MAX_MAPS ? most : PLOT_MAX_MAPS;
    most = most < worthy ? most : worthy;
    size_t columns = mapping->by_rank ? (size_t)((offsets->ranks - 1) / offsets->band + 1)
                                      : mapping->window->bins;
    while (offsets->map_count < most) {
        int32_t best = -1;
        for (int32_t file = 0; (size_t)file < job->file_count; file++)
            if (mapping->maps[file] < 0 && (best < 0 || reaches[file].bytes > reaches[best].bytes))
                best = file;
        struct reach reach = reaches[best];
        struct plot_file_map *map = &offsets->maps[offsets->map_count];
        mapping->maps[best] = (int32_t)offsets->map_count++;
        map->path = file_name(job, best);
        map->from = reach.low > reach.high / 4 ? reach.low : 0;
        map->row_bytes = (reach.high - map->from - 1) / (int64_t)(rows / most) + 1;
        cells_allocate(job, &map->cells,
                       (size_t)((reach.high - map->from - 1) / map->row_bytes + 1), columns);
    }
}

static int64_t take(void *context, const struct interval *interval)
{
    const struct mapping *mapping = context;
    struct plot_file_map *map = &mapping->offsets->maps[mapping->maps[interval->file]];
    int32_t ranked = mapping->by_rank ? parse_index_find(&mapping->ranks, &interval->process,
                                                         sizeof interval->process)
                                      : 0;
    if (interval->offset < map->from || interval->offset >= LARGEST_COUNT || ranked < 0) {
        add_count(&mapping->offsets->unplaced, bytes_within(mapping->window, interval));
        return 0;
    }
    struct interval piece = *interval;
    int64_t at = interval->offset - map->from, end = at + interval->bytes, within = 0;
    for (size_t row = (size_t)(at / map->row_bytes); at < end; row++, at += piece.bytes) {
        bool last = row + 1 >= map->cells.rows;
        int64_t room = last ? end - at : (int64_t)(row + 1) * map->row_bytes - at;
        row = last ? map->cells.rows - 1 : row;
        piece.bytes = end - at < room ? end - at : room;
        if (!mapping->by_rank) {
            within += cells_add(&map->cells, mapping->window, row, &piece);
            continue;
        }
        int64_t bytes = bytes_within(mapping->window, &piece);
        int64_t column =
            *(int64_t *)parse_index_value(&mapping->ranks, ranked) / mapping->offsets->band;
        add_count(&map->cells.bytes[piece.op][row * map->cells.columns + (size_t)column], bytes);
        within += bytes;
    }
    add_count(&map->bytes, within);
    return within;
}

bool plot_offsets(struct plot_job *job, const struct plot_window *window, bool by_rank, size_t maps,
                  size_t rows, struct plot_offsets *offsets)
{
    *offsets = (struct plot_offsets){.band = 1};
    for (size_t i = 0; i < job->log_count; i++)
        offsets->has_trace |= job->logs[i].trace != PARSE_NONE;
    if (!offsets->has_trace || !list_files(job))
        return store_ok(job->store);
    struct reach *reaches = plot_allocate(job, job->file_count, sizeof *reaches);
    struct mapping mapping = {.job = job,
                              .window = window,
                              .offsets = offsets,
                              .maps = plot_allocate(job, job->file_count, sizeof *mapping.maps),
                              .ranks = {.value_size = sizeof(int64_t)},
                              .by_rank = by_rank};
    if (by_rank)
        list_ranks(&mapping);
    if (reaches && mapping.maps && (!by_rank || offsets->ranks)) {
        survey(&mapping, reaches);
        choose_files(&mapping, reaches, maps, rows);
    }
    if (offsets->map_count)
        place_bytes(&(struct placing){.job = job,
                                      .window = window,
                                      .layer = offsets->layer,
                                      .groups = mapping.maps,
                                      .by_offset = true,
                                      .traces_first = true,
                                      .take = take,
                                      .context = &mapping});
    parse_index_clear(&mapping.ranks);
    free(mapping.maps);
    free(reaches);
    return store_ok(job->store);
}

void plot_offsets_free(struct plot_offsets *offsets)
{
    for (size_t i = 0; i < offsets->map_count; i++) {
        free(offsets->maps[i].path);
        cells_free(&offsets->maps[i].cells);
    }
}
