/* Rows of ranks, processes, hosts or Lustre targets: members in a fixed order, idle ones included.
 * Too many for a row each are folded into bands, and each band's busiest member is binned apart so
 * that it still shows. */
#include "sql/plot/parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PROCESSES OF_LOGS("process", "p") "WHERE NOT p.rest"

struct members {
    struct plot_job *job;
    const struct plot_window *window;
    struct plot_heatmap *map;
    size_t count;
    struct parse_index numbers; /* from a process's id, or a target, to its member */
    char **names;               /* NULL for ranks */
    size_t name_capacity;
    int64_t *busiest;           /* of each row, by number */
    struct parse_index weights; /* the bytes of each member that has any */
    struct layouts layouts;
    bool weighing;
};

static void set_member(struct members *members, int64_t key, int64_t member)
{
    int32_t number = parse_index_add(&members->numbers, &key, sizeof key);
    if (number < 0)
        store_out_of_memory(members->job->store);
    else
        *(int64_t *)parse_index_value(&members->numbers, number) = member;
}

/* False if ranks would not tell processes apart, as in a log per process of a Python run. */
static bool list_ranks(struct members *members)
{
    struct plot_job *job = members->job;
    int64_t count = 0, most_in_log = 0;
    bool unranked = false;
    sqlite3_stmt *row = job_query(job, "SELECT p.id, p.rank" PROCESSES);
    while (store_step(job->store, row)) {
        int64_t rank = store_integer(row, 1);
        unranked |= rank < 0;
        if (rank >= 0 && rank < PARSE_MAX_RANKS) {
            set_member(members, sqlite3_column_int64(row, 0), rank);
            keep_largest(&count, rank + 1);
        }
    }
    for (size_t i = 0; i < job->log_count; i++)
        if (job->logs[i].darshan && job->logs[i].processes <= PARSE_MAX_RANKS)
            keep_largest(&most_in_log, job->logs[i].processes);
    keep_largest(&count, most_in_log);
    members->count = (size_t)count;
    return count > 1 || (count == 1 && job->log_count == 1 && !unranked);
}

/* The rows of `sql` are a key and its member's name; rows with one name are adjacent. */
static void list_named(struct members *members, const char *sql, bool distinct)
{
    struct store *store = members->job->store;
    sqlite3_stmt *row = job_query(members->job, sql);
    parse_index_clear(&members->numbers);
    members->count = 0;
    while (store_step(store, row)) {
        const char *name = store_text(row, 1);
        size_t count = members->count;
        if (!distinct || !count || strcmp(name, members->names[count - 1]) != 0) {
            if (!parse_reserve(&members->names, &members->name_capacity, count + 1,
                               sizeof(char *)) ||
                !(members->names[count] = strdup(name))) {
                store_out_of_memory(store);
                return;
            }
            members->count++;
        }
        set_member(members, sqlite3_column_int64(row, 0), (int64_t)members->count - 1);
    }
}

/* A process's name has its program and host only where those differ within the job. */
static const char process_names[] =
    "WITH members AS ("
    "  SELECT p.*, l.program, l.origin_time + l.start_s AS start, l.processes > 1 AS parallel"
    "  FROM (SELECT p.*, jl.log " PROCESSES ") p CROSS JOIN log l ON l.id = p.log),"
    "differ AS (SELECT count(DISTINCT program) > 1 AS programs, count(DISTINCT host) > 1 AS hosts"
    "           FROM members) "
    "SELECT id, coalesce(CASE WHEN programs THEN program || ' ' END, '') ||"
    "       coalesce(CASE WHEN hosts THEN host || ' ' END, '') ||"
    "       coalesce(CASE WHEN parallel THEN 'rank ' || rank END, 'pid ' || pid, 'rank ' || rank,"
    "                'process') "
    "FROM members, differ ORDER BY start, CASE WHEN start ISNULL THEN host END, log, rank, pid";

static void list_members(struct members *members)
{
    struct plot_heatmap *map = members->map;
    if (map->by == PLOT_BY_RANK && !list_ranks(members))
        map->by = PLOT_BY_PROCESS;
    if (map->by == PLOT_BY_PROCESS)
        list_named(members, process_names, false);
    else if (map->by == PLOT_BY_HOST)
        list_named(members,
                   "SELECT p.id, p.host " PROCESSES
                   " AND p.host NOTNULL ORDER BY length(host), host",
                   true);
    else if (map->by == PLOT_BY_TARGET)
        list_named(members,
                   "SELECT DISTINCT s.target, 'OST ' || s.target" OF_LOGS(
                       "stripe", "s") "WHERE s.target >= 0 ORDER BY 1",
                   true);
}

static int64_t take_for(void *context, int64_t key, const struct interval *interval)
{
    struct members *members = context;
    struct plot_heatmap *map = members->map;
    int32_t number = parse_index_find(&members->numbers, &key, sizeof key);
    int64_t member = number < 0 ? -1 : *(int64_t *)parse_index_value(&members->numbers, number);
    size_t row = member < 0 ? map->cells.rows - 1 : (size_t)member / map->band;
    if (members->weighing) {
        if ((number = parse_index_add(&members->weights, &member, sizeof member)) < 0)
            return store_out_of_memory(members->job->store);
        add_count(parse_index_value(&members->weights, number),
                  bytes_within(members->window, interval));
        return 0;
    }
    if (map->band > 1 && member >= 0 && member == members->busiest[row])
        cells_add(&map->busiest, members->window, row, interval);
    int64_t bytes = cells_add(&map->cells, members->window, row, interval);
    map->has_rest |= member < 0 && bytes;
    return bytes;
}

static int64_t take(void *context, const struct interval *interval)
{
    struct members *members = context;
    if (members->map->by == PLOT_BY_TARGET)
        return divide_by_target(members->job, &members->layouts, interval, take_for, members);
    return take_for(members, interval->process, interval);
}

static bool find_busiest(struct members *members, struct placing placing)
{
    struct plot_heatmap *map = members->map;
    struct plot_window whole = *members->window;
    int64_t *most = plot_allocate(members->job, map->cells.rows, sizeof *most);
    members->busiest = plot_allocate(members->job, map->cells.rows, sizeof *members->busiest);
    whole.bins = 1;
    placing.window = &whole;
    members->weighing = true;
    bool ok = most && members->busiest && place_bytes(&placing);
    members->weighing = false;
    int64_t top = -1;
    for (int32_t i = 0; ok && (size_t)i < members->weights.count; i++) {
        int64_t member, bytes = *(int64_t *)parse_index_value(&members->weights, i);
        memcpy(&member, parse_index_key(&members->weights, i), sizeof member);
        size_t row = (size_t)member / map->band;
        if (member >= 0 && bytes > most[row]) {
            most[row] = bytes;
            members->busiest[row] = member;
        }
        if (member >= 0 && bytes > map->top_bytes) {
            map->top_bytes = bytes;
            top = member;
        }
    }
    if (top >= 0 && (members->names ? asprintf(&map->top_name, "%s", members->names[top])
                                    : asprintf(&map->top_name, "rank %lld", (long long)top)) < 0)
        map->top_name = NULL;
    free(most);
    return ok && cells_allocate(members->job, &map->busiest, map->cells.rows, map->cells.columns);
}

static bool name_rows(struct members *members)
{
    struct plot_heatmap *map = members->map;
    for (size_t row = 0; row + 1 < map->cells.rows; row++) {
        size_t first = row * map->band;
        size_t last = (first + map->band < members->count ? first + map->band : members->count) - 1;
        char **name = &map->rows[row].name, **names = members->names;
        int length =
            names ? asprintf(name, first == last ? "%s" : "%s … %s", names[first], names[last])
                  : asprintf(name, first == last ? "%zu" : "%zu-%zu", first, last);
        map->rows[row].members = (int64_t)(last - first + 1);
        if (length < 0) {
            *name = NULL;
            return store_out_of_memory(members->job->store);
        }
    }
    return true;
}

static void fill(struct members *members, size_t most)
{
    struct plot_job *job = members->job;
    struct plot_heatmap *map = members->map;
    map->members = (int64_t)members->count;
    map->band = band_for(members->count, most);
    size_t rows = (members->count + map->band - 1) / map->band + 1;
    bool by_target = map->by == PLOT_BY_TARGET;
    int32_t *files = by_target ? plot_allocate(job, job->file_count, sizeof *files) : NULL;
    for (int32_t file = 0; files && (size_t)file < job->file_count; file++)
        files[file] = file;
    struct placing placing = {.job = job,
                              .window = members->window,
                              .layer = job->layer,
                              .groups = files,
                              .by_process = !by_target,
                              .by_offset = by_target,
                              .take = take,
                              .context = members};
    if ((map->rows = plot_allocate(job, rows, sizeof *map->rows)) &&
        cells_allocate(job, &map->cells, rows, members->window->bins) && name_rows(members) &&
        (map->band == 1 || find_busiest(members, placing)) && place_bytes(&placing))
        map->cells.rows -= !map->has_rest;
    map->sources = placing.sources;
    free(files);
}

bool map_members(struct plot_job *job, const struct plot_window *window, size_t most,
                 struct plot_heatmap *map)
{
    struct members members = {.job = job,
                              .window = window,
                              .map = map,
                              .numbers = {.value_size = sizeof(int64_t)},
                              .weights = {.value_size = sizeof(int64_t)}};
    list_members(&members);
    if (members.count && store_ok(job->store))
        fill(&members, most);
    for (size_t i = 0; members.names && i < members.count; i++)
        free(members.names[i]);
    free(members.names);
    free(members.busiest);
    parse_index_clear(&members.numbers);
    parse_index_clear(&members.weights);
    layouts_free(&members.layouts);
    return store_ok(job->store);
}
