/* Filling blocks of rows. */
#include "sql/rows.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

#define ESCAPE_BYTES 4
#define SMALLEST_BYTES 1000
#define SMALL_BYTES ((size_t)32 << 10)

/* Unlike parse_reserve(), it leaves the new room untouched. */
static void *enlarged(void *array, size_t *capacity, size_t needed, size_t item_size)
{
    size_t larger = *capacity ? needed * (needed * item_size < SMALL_BYTES ? 4 : 2) : needed;
    if (larger * item_size < SMALLEST_BYTES)
        larger = SMALLEST_BYTES / item_size;
    void *room = reallocarray(array, larger, item_size);
    if (room)
        *capacity = larger;
    return room;
}

struct rows *rows_expect(struct rows **block, size_t width, size_t cells_to_come)
{
    if (!*block && !(*block = calloc(1, sizeof **block + width * sizeof(struct rows_column))))
        return NULL;
    struct rows *rows = *block;
    rows->width = width;
    rows->column = 0;
    if (rows->cell_count + cells_to_come > rows->cell_capacity) {
        sqlite3_int64 *cells = enlarged(rows->cells, &rows->cell_capacity,
                                        rows->cell_count + cells_to_come, sizeof *cells);
        if (!cells) {
            rows->out_of_memory = true;
            return NULL;
        }
        rows->cells = cells;
    }
    return rows;
}

void rows_survey(struct rows *rows)
{
    size_t count = rows->cell_count / rows->width;
    for (size_t i = 0; !rows->surveyed && i < rows->width; i++) {
        struct rows_column *column = &rows->columns[i];
        const sqlite3_int64 *cell = &rows->cells[i], first = count ? *cell : 0;
        bool is_null = first == NULL_CELL && column->type != CELL_BITS;
        bool constant =
            count && (is_null || (column->type == CELL_REAL && !first) ||
                      (column->type == CELL_INTEGER && first >= 0 && first <= INT32_MAX));
        for (size_t left = count; constant && --left;)
            constant = *(cell += rows->width) == first;
        column->constant = !constant ? VARIES : is_null ? ALWAYS_NULL : (int32_t)first;
    }
    rows->surveyed = true;
}

void rows_free(struct rows *rows)
{
    while (rows) {
        struct rows *next = rows->next;
        free(rows->cells);
        free(rows->bytes);
        free(rows);
        rows = next;
    }
}

void put_bytes(struct rows *rows, enum cell_type type, const void *data, size_t size)
{
    rows->out_of_memory |= rows->byte_count + size > INT32_MAX;
    if (data && rows->byte_count + size + 1 > rows->byte_capacity) {
        char *bytes = enlarged(rows->bytes, &rows->byte_capacity, rows->byte_count + size + 1, 1);
        if (bytes)
            rows->bytes = bytes;
        else
            rows->out_of_memory = true;
    }
    if (!data || rows->out_of_memory) {
        put_null(rows);
        return;
    }
    put_cell(rows, type, (int64_t)(rows->byte_count << 32 | size));
    memcpy(rows->bytes + rows->byte_count, data, size);
    rows->byte_count += size;
    rows->bytes[rows->byte_count++] = '\0';
}

char *valid_text(const char *text)
{
    const uint8_t *at = (const uint8_t *)text, *end = at + strlen(text);
    char *valid = malloc((size_t)(end - at) * ESCAPE_BYTES + 1), *out = valid;
    if (!valid)
        return NULL;
    for (const uint8_t *bad; (bad = u8_check(at, (size_t)(end - at))); at = bad + 1) {
        out = mempcpy(out, at, (size_t)(bad - at));
        out += snprintf(out, ESCAPE_BYTES + 1, "\\x%02x", *bad);
    }
    memcpy(out, at, (size_t)(end - at) + 1);
    return valid;
}

void put_text(struct rows *rows, const char *text)
{
    size_t size = text ? strlen(text) : 0;
    if (!text || !u8_check((const uint8_t *)text, size)) {
        put_bytes(rows, CELL_TEXT, text, size);
        return;
    }
    char *valid = valid_text(text);
    rows->out_of_memory |= !valid;
    put_bytes(rows, CELL_TEXT, valid, valid ? strlen(valid) : 0);
    free(valid);
}

void put_blob(struct rows *rows, const void *data, size_t size)
{
    put_bytes(rows, CELL_BLOB, size ? data : NULL, size);
}
