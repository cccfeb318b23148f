/* A layer's commonest access sizes, from those of its records. */
#include "sql/import/files.h"

#include <string.h>

/* Sizes first met after this many others are not counted. */
#define MOST_SIZES 65536

void common_sizes_add(struct digest *digest, struct parse_index *calls_by_size,
                      const struct parse_totals *totals)
{
    calls_by_size->value_size = sizeof(int64_t);
    for (int i = 0; i < PARSE_COMMON_SIZES; i++) {
        const int64_t *size = &totals->common_size[i];
        if (totals->common_calls[i] <= 0 ||
            (calls_by_size->count == MOST_SIZES &&
             parse_index_find(calls_by_size, size, sizeof *size) < 0))
            continue;
        int64_t *calls = digest_entry(digest, calls_by_size, size, sizeof *size, NULL);
        if (calls)
            add_count(calls, totals->common_calls[i]);
    }
}

void common_sizes_put(struct rows *rows, struct parse_index *calls_by_size)
{
    for (int place = 0; place < PARSE_COMMON_SIZES; place++) {
        int64_t best_size = PARSE_NONE, none = 0, *best_calls = &none;
        for (int32_t i = 0; (size_t)i < calls_by_size->count; i++) {
            int64_t size, *calls = parse_index_value(calls_by_size, i);
            if (!*calls || *calls < *best_calls)
                continue;
            memcpy(&size, parse_index_key(calls_by_size, i), sizeof size);
            if (*calls > *best_calls || size < best_size) {
                best_size = size;
                best_calls = calls;
            }
        }
        put_integer(rows, best_size);
        put_integer(rows, *best_calls ? *best_calls : PARSE_NONE);
        *best_calls = 0;
    }
}
