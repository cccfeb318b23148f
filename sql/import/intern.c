/* Gives paths and places their dense ids. */
#include "sql/import/writer.h"

#include <string.h>

#define KNOWN_BYTES ((size_t)16 << 20)

static int64_t *extend(struct writer *writer, struct id_map *map, const struct rows *rows)
{
    size_t count = rows->cell_count / rows->width;
    if (map->known.key_capacity > KNOWN_BYTES)
        parse_index_clear(&map->known);
    if (rows->out_of_memory ||
        !parse_reserve(&map->ids, &map->capacity, map->count + count, sizeof *map->ids)) {
        store_out_of_memory(writer->store);
        return NULL;
    }
    map->count += count;
    return map->ids + map->count - count;
}

static int64_t recall(const struct id_map *map, const char *key, size_t size)
{
    int32_t number = parse_index_find(&map->known, key, size);
    return number < 0 ? PARSE_NONE : *(int64_t *)parse_index_value(&map->known, number);
}

static void remember(struct id_map *map, const char *key, size_t size, int64_t id)
{
    map->known.value_size = sizeof id;
    int32_t number = parse_index_add(&map->known, key, size);
    if (number >= 0)
        *(int64_t *)parse_index_value(&map->known, number) = id;
}

/* Most names not met lately are new to the store, so they are inserted first and looked up only if
 * some turn out to be there. */
void intern_names(struct writer *writer, const struct rows *names)
{
    struct store *store = writer->store;
    int64_t *ids = names ? extend(writer, &writer->names, names) : NULL;
    struct rows *unknown = NULL;
    for (size_t i = 0; ids && i < names->cell_count; i++) {
        int64_t cell = names->cells[i];
        ids[i] = recall(&writer->names, cell_text(names, cell), cell_size(cell));
        if (ids[i] == PARSE_NONE && rows_begin(&unknown, 1))
            put_bytes(unknown, CELL_TEXT, cell_text(names, cell), cell_size(cell));
    }
    int64_t count = unknown ? (int64_t)unknown->cell_count : 0;
    bool all_new = rows_insert(store, "path (text)", unknown) == count;
    rows_free(unknown);
    int64_t next = sqlite3_last_insert_rowid(store->db) - count + 1;
    for (size_t i = 0; ids && i < names->cell_count; i++) {
        const char *text = cell_text(names, names->cells[i]);
        if (ids[i] != PARSE_NONE)
            continue;
        ids[i] =
            all_new && count-- > 0
                ? next++
                : store_scalar(store,
                               store_query(store, "SELECT id FROM path WHERE text = ? AND twin = 0",
                                           "t", text));
        if (ids[i] == PARSE_NONE)
            store_out_of_memory(store);
        if (ids[i] > UINT32_MAX)
            store_fail_full(store);
        if (!writer->in_savepoint)
            remember(&writer->names, text, cell_size(names->cells[i]), ids[i]);
    }
}

void intern_places(struct writer *writer, const struct rows *places)
{
    struct store *store = writer->store;
    int64_t *ids = places ? extend(writer, &writer->places, places) : NULL;
    for (size_t at = 0; ids && at < places->cell_count; at += places->width, ids++) {
        /* The parts lie one after another, so together they make a key. */
        const sqlite3_int64 *cells = &places->cells[at], last = cells[places->width - 1];
        const char *key = cell_text(places, cells[0]);
        size_t size = (size_t)(cell_text(places, last) - key) + cell_size(last);
        if ((*ids = recall(&writer->places, key, size)) != PARSE_NONE)
            continue;
        const char *pattern = cell_text(places, cells[1]), *mount = cell_text(places, cells[2]);
        *ids = store_scalar(
            store, store_query(store,
                               "SELECT id FROM place"
                               " WHERE dir = ? AND pattern = ? AND mount = ? AND fs_type = ?",
                               "tttt", key, pattern, mount, cell_text(places, last)));
        if (*ids == PARSE_NONE) {
            store_run(store, store_query(store, "INSERT INTO place VALUES (NULL, ?, ?, ?, ?)",
                                         "tttt", key, pattern, mount, cell_text(places, last)));
            *ids = sqlite3_last_insert_rowid(store->db);
        }
        remember(&writer->places, key, size, *ids);
    }
}
