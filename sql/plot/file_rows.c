/* Folding any number of files or directories into a few rows.
 *
 * Files with one name pattern are a family, and a file that moved much is a family of its own. The
 * busiest families get a row each and the others share the last. Rows left over split families into
 * ranges of leaves, in the order of their names, down to a row per leaf. A leaf is a file; or a
 * directory's part of a family too large to read all names of; or, by directory, a directory. */
#include "sql/plot/parts.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_NAMED_FILES 4096 /* in a family */
#define ALONE_SHARE 0.05      /* of all bytes */

struct family {
    char *pattern;
    int64_t bytes, files;
    double first_s;
    size_t leaves, rows; /* no rows if it is among the rest */
};

struct leaf {
    char *name;
    const struct family *family;
    int64_t members;
    int32_t number, row;
};

struct activity {
    int64_t bytes;
    double first_s;
    int32_t family, place, leaf;
};

struct place {
    char *leaf_name;
    int32_t family, leaf;
};

struct folding {
    struct plot_job *job;
    const struct plot_window *window;
    struct plot_heatmap *map;
    struct activity *files;
    int32_t *groups, *rows; /* of each file */
    struct parse_index families, places, leaves;
};

static struct family *family_at(const struct folding *folding, int32_t family)
{
    return parse_index_value(&folding->families, family);
}

static struct place *place_at(const struct folding *folding, int32_t place)
{
    return parse_index_value(&folding->places, place);
}

static struct leaf *leaf_at(const struct folding *folding, int32_t leaf)
{
    return parse_index_value(&folding->leaves, leaf);
}

static int64_t weigh(void *context, const struct interval *interval)
{
    const struct folding *folding = context;
    struct activity *file = &folding->files[interval->file];
    int64_t bytes = bytes_within(folding->window, interval);
    if (bytes && (!file->bytes || interval->from_s < file->first_s))
        file->first_s = interval->from_s;
    add_count(&file->bytes, bytes);
    return bytes;
}

/* These three return -1 if memory runs out. */
static int32_t add_family(struct folding *folding, const void *key, size_t size,
                          const char *pattern, size_t length)
{
    size_t known = folding->families.count;
    int32_t number = parse_index_add(&folding->families, key, size);
    if (folding->families.count == known)
        return number;
    *family_at(folding, number) = (struct family){strndup(pattern, length), .first_s = INFINITY};
    return family_at(folding, number)->pattern ? number : -1;
}

/* Takes over `name`. */
static int32_t add_leaf(struct folding *folding, char *name, int32_t family)
{
    size_t known = folding->leaves.count;
    int32_t number = name ? parse_index_add(&folding->leaves, name, strlen(name)) : -1;
    if (folding->leaves.count == known) {
        free(name);
        return number;
    }
    *leaf_at(folding, number) = (struct leaf){name, family_at(folding, family), .number = number};
    family_at(folding, family)->leaves++;
    return number;
}

static int32_t add_place(struct folding *folding, int32_t id)
{
    struct store *store = folding->job->store;
    size_t known = folding->places.count;
    int32_t number = parse_index_add(&folding->places, &id, sizeof id);
    if (folding->places.count == known)
        return number;
    sqlite3_stmt *row =
        store_query(store, "SELECT dir, pattern FROM place WHERE id = ?1", "i", (int64_t)id);
    if (!store_step(store, row))
        return -1;
    struct place *place = place_at(folding, number);
    const char *dir = store_text(row, 0), *pattern = store_text(row, 1);
    const char *base = *dir ? strrchr(pattern, '/') : NULL;
    size_t length = strlen(pattern);
    if (folding->map->by == PLOT_BY_DIR) {
        pattern = base ? pattern : "<no directory>";
        length = !base ? strlen(pattern) : base == pattern ? 1 : (size_t)(base - pattern);
        place->leaf_name = strdup(base ? dir : pattern);
    } else if (asprintf(&place->leaf_name, "%s%s", base && dir[1] ? dir : "",
                        base ? base : pattern) < 0) {
        place->leaf_name = NULL;
    }
    place->family = add_family(folding, pattern, length, pattern, length);
    place->leaf = -1;
    sqlite3_reset(row);
    return place->leaf_name && place->family >= 0 ? number : -1;
}

/* Sources are chosen for files or directories, not for rows, so that they are the same however the
 * figure is zoomed or folded. */
static bool weigh_files(struct folding *folding)
{
    struct plot_job *job = folding->job;
    struct parse_index dirs = {0};
    bool enough = true;
    for (int32_t file = 0; enough && (size_t)file < job->file_count; file++) {
        folding->groups[file] = file;
        folding->files[file].leaf = -1;
        if (folding->map->by != PLOT_BY_DIR || !file_shown(job, file))
            continue;
        int32_t place = add_place(folding, file_at(job, file)->place);
        const char *dir = place < 0 ? NULL : place_at(folding, place)->leaf_name;
        enough = dir && (folding->groups[file] = parse_index_add(&dirs, dir, strlen(dir))) >= 0;
    }
    parse_index_clear(&dirs);
    struct plot_window whole = *folding->window;
    whole.bins = 1;
    struct placing placing = {.job = job,
                              .window = &whole,
                              .layer = job->layer,
                              .groups = folding->groups,
                              .take = weigh,
                              .context = folding};
    return enough ? place_bytes(&placing) : store_out_of_memory(job->store);
}

static bool find_families(struct folding *folding, size_t most)
{
    struct plot_job *job = folding->job;
    double total = 0;
    size_t active = 0, alone = 0;
    for (size_t file = 0; file < job->file_count; file++) {
        total += (double)folding->files[file].bytes;
        active += folding->files[file].bytes > 0;
    }
    bool singles = folding->map->by == PLOT_BY_FILE && active > most;
    for (int32_t number = 0; (size_t)number < job->file_count; number++) {
        struct activity *file = &folding->files[number];
        if (!file->bytes)
            continue;
        if ((file->place = add_place(folding, file_at(job, number)->place)) < 0)
            return store_out_of_memory(job->store);
        file->family = place_at(folding, file->place)->family;
        if (singles && (double)file->bytes >= total * ALONE_SHARE && alone++ < most / 2) {
            int32_t key[] = {0, number}; /* no pattern starts with a NUL */
            if ((file->family = add_family(folding, key, sizeof key, "", 0)) < 0)
                return store_out_of_memory(job->store);
        }
        struct family *family = family_at(folding, file->family);
        add_count(&family->bytes, file->bytes);
        family->files++;
        family->first_s = fmin(family->first_s, file->first_s);
    }
    return true;
}

/* The busiest family that has no row yet or, with `splitting`, that has most bytes to a row. */
static struct family *most_deserving(const struct folding *folding, bool splitting)
{
    struct family *best = NULL;
    double best_bytes = 0;
    for (int32_t i = 0; (size_t)i < folding->families.count; i++) {
        struct family *family = family_at(folding, i);
        double bytes = (double)family->bytes / (double)(family->rows + 1);
        if (splitting ? family->rows >= family->leaves : family->rows > 0)
            continue;
        if (bytes > best_bytes ||
            (best && bytes == best_bytes && strverscmp(family->pattern, best->pattern) < 0)) {
            best = family;
            best_bytes = bytes;
        }
    }
    return best;
}

static bool find_leaves(struct folding *folding)
{
    struct plot_job *job = folding->job;
    for (int32_t number = 0; (size_t)number < job->file_count; number++) {
        struct activity *file = &folding->files[number];
        const struct family *family = file->bytes ? family_at(folding, file->family) : NULL;
        if (!family || !family->rows)
            continue;
        struct place *place = place_at(folding, file->place);
        if (folding->map->by == PLOT_BY_FILE && family->files <= MOST_NAMED_FILES)
            file->leaf = add_leaf(folding, file_name(job, number), file->family);
        else if (place->leaf >= 0)
            file->leaf = place->leaf;
        else
            file->leaf = place->leaf = add_leaf(folding, strdup(place->leaf_name), file->family);
        if (file->leaf < 0)
            return store_out_of_memory(job->store);
        leaf_at(folding, file->leaf)->members++;
    }
    return true;
}

static int compare_leaves(const void *left, const void *right)
{
    const struct leaf *a = left, *b = right;
    int order = COMPARE(a->family->first_s, b->family->first_s);
    order = order ? order : strverscmp(a->family->pattern, b->family->pattern);
    order = order || *a->family->pattern ? order : COMPARE(a->family, b->family);
    return order ? order : strverscmp(a->name, b->name);
}

/* "part-{000…011}.bin" for names from part-000.bin to part-011.bin. */
static char *range_name(const char *first, const char *last)
{
    int head = 0, first_end = (int)strlen(first), last_end = (int)strlen(last);
    while (first[head] && first[head] == last[head])
        head++;
    while (head > 0 && (isdigit((unsigned char)first[head - 1]) || (first[head] & 0xc0) == 0x80))
        head--;
    while (first_end > head && last_end > head && first[first_end - 1] == last[last_end - 1]) {
        first_end--;
        last_end--;
    }
    for (; isdigit((unsigned char)first[first_end]) || (first[first_end] & 0xc0) == 0x80;
         last_end++)
        first_end++;
    char *name;
    return asprintf(&name, "%.*s{%.*s…%.*s}%s", head, first, first_end - head, first + head,
                    last_end - head, last + head, first + first_end) < 0
               ? NULL
               : name;
}

/* Gives the next row of the map to the leaves from `first` to `last`. */
static bool add_row(struct folding *folding, const struct leaf *first, const struct leaf *last)
{
    struct plot_heatmap *map = folding->map;
    struct plot_row *row = &map->rows[map->cells.rows];
    for (const struct leaf *leaf = first; leaf <= last; leaf++) {
        row->members += map->by == PLOT_BY_DIR ? 1 : leaf->members;
        leaf_at(folding, leaf->number)->row = (int32_t)map->cells.rows;
    }
    map->cells.rows++;
    map->members += row->members;
    row->name = first == last              ? strdup(first->name)
                : first->family->rows == 1 ? strdup(first->family->pattern)
                                           : range_name(first->name, last->name);
    return row->name || store_out_of_memory(folding->job->store);
}

static bool make_rows(struct folding *folding)
{
    size_t count = folding->leaves.count;
    struct leaf *leaves = plot_allocate(folding->job, count, sizeof *leaves);
    if (!leaves)
        return false;
    if (count)
        memcpy(leaves, leaf_at(folding, 0), count * sizeof *leaves);
    qsort(leaves, count, sizeof *leaves, compare_leaves);
    for (size_t start = 0; start < count; start += leaves[start].family->leaves) {
        const struct family *family = leaves[start].family;
        size_t size = (family->leaves + family->rows - 1) / family->rows;
        for (size_t first = 0; first < family->leaves; first += size) {
            size_t end = first + size < family->leaves ? first + size : family->leaves;
            add_row(folding, &leaves[start + first], &leaves[start + end - 1]);
        }
    }
    free(leaves);
    return store_ok(folding->job->store);
}

/* What has no row goes to the one after the others. */
static bool assign_rows(struct folding *folding)
{
    struct plot_job *job = folding->job;
    struct plot_heatmap *map = folding->map;
    struct plot_row *rest = &map->rows[map->cells.rows];
    bool *counted = plot_allocate(job, job->file_count, sizeof *counted);
    for (size_t number = 0; counted && number < job->file_count; number++) {
        const struct activity *file = &folding->files[number];
        folding->rows[number] =
            file->leaf < 0 ? (int32_t)map->cells.rows : leaf_at(folding, file->leaf)->row;
        if (file->leaf < 0 && file->bytes && !counted[folding->groups[number]]) {
            counted[folding->groups[number]] = true;
            rest->members++;
        }
    }
    map->members += rest->members;
    free(counted);
    return store_ok(job->store);
}

static bool fold(struct folding *folding, size_t most)
{
    if (!weigh_files(folding) || !find_families(folding, most))
        return false;
    size_t left = folding->families.count > most ? most - 1 : most;
    for (struct family *family; left && (family = most_deserving(folding, false)); left--)
        family->rows = 1;
    if (!find_leaves(folding))
        return false;
    for (struct family *family; left && (family = most_deserving(folding, true)); left--)
        family->rows++;
    return make_rows(folding) && assign_rows(folding);
}

static int64_t take(void *context, const struct interval *interval)
{
    const struct folding *folding = context;
    size_t row = (size_t)folding->rows[interval->file];
    int64_t bytes = cells_add(&folding->map->cells, folding->window, row, interval);
    folding->map->has_rest |= bytes && row == folding->map->cells.rows - 1;
    return bytes;
}

bool map_files(struct plot_job *job, const struct plot_window *window, size_t most,
               struct plot_heatmap *map)
{
    struct folding folding = {
        .job = job,
        .window = window,
        .map = map,
        .files = plot_allocate(job, job->file_count, sizeof *folding.files),
        .groups = plot_allocate(job, job->file_count, sizeof *folding.groups),
        .rows = plot_allocate(job, job->file_count, sizeof *folding.rows),
        .families = {.value_size = sizeof(struct family)},
        .places = {.value_size = sizeof(struct place)},
        .leaves = {.value_size = sizeof(struct leaf)},
    };
    map->rows = plot_allocate(job, most + 1, sizeof *map->rows);
    if (folding.files && folding.groups && folding.rows && map->rows && fold(&folding, most) &&
        cells_allocate(job, &map->cells, map->cells.rows + 1, window->bins)) {
        struct placing placing = {.job = job,
                                  .window = window,
                                  .layer = job->layer,
                                  .groups = folding.groups,
                                  .take = take,
                                  .context = &folding};
        place_bytes(&placing);
        map->sources = placing.sources;
        map->cells.rows -= !map->has_rest;
    }
    for (int32_t i = 0; (size_t)i < folding.families.count; i++)
        free(family_at(&folding, i)->pattern);
    for (int32_t i = 0; (size_t)i < folding.places.count; i++)
        free(place_at(&folding, i)->leaf_name);
    for (int32_t i = 0; (size_t)i < folding.leaves.count; i++)
        free(leaf_at(&folding, i)->name);
    parse_index_clear(&folding.families);
    parse_index_clear(&folding.places);
    parse_index_clear(&folding.leaves);
    free(folding.files);
    free(folding.groups);
    free(folding.rows);
    return store_ok(job->store);
}
