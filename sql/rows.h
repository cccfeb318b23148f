/* Rows on their way into a table. Any thread can fill a block; the writer then inserts many blocks
 * with one INSERT ... SELECT from a virtual table, at twice the rate of an INSERT per row.
 *
 * Call rows_begin() with the table's width, then one put per column, in the schema's order. */
#ifndef IOLOG_ROWS_H
#define IOLOG_ROWS_H

#include "sql/store.h"

#include <math.h>

enum cell_type {
    CELL_NULL,
    CELL_INTEGER,
    CELL_REAL,
    CELL_TEXT,
    CELL_BLOB,
    /* Numbers that mean something only within an input, until the writer knows their ids. */
    CELL_OWNER, /* the input itself */
    CELL_OWNED,
    CELL_NAME,
    CELL_PLACE,
};

struct cell {
    union {
        int64_t integer; /* for text and blobs, the offset in `bytes` */
        double real;
    };
    uint32_t size;
    uint8_t type;
};

struct rows {
    struct rows *next;
    size_t table; /* for whoever routes the block */
    size_t width, cell_count, cell_capacity;
    struct cell *cells;
    char *bytes;
    size_t byte_count, byte_capacity;
    int64_t base; /* added to CELL_OWNED */
    bool appends; /* its ids count up by one from beyond the table's last */
    bool has_names, out_of_memory;
};

/* Makes room for more cells, and the block itself if `*block` is NULL. NULL if out of memory. */
struct rows *rows_expect(struct rows **block, size_t width, size_t cells_to_come);

static inline struct rows *rows_begin(struct rows **block, size_t width)
{
    struct rows *rows = *block;
    return rows && rows->cell_count + width <= rows->cell_capacity
               ? rows
               : rows_expect(block, width, width);
}

/* Frees the blocks that follow, too. */
void rows_free(struct rows *rows);

static inline size_t rows_size(const struct rows *rows)
{
    return rows->cell_count * sizeof(struct cell) + rows->byte_count;
}

static inline void put_cell(struct rows *rows, enum cell_type type, int64_t value)
{
    rows->cells[rows->cell_count++] = (struct cell){.integer = value, .type = (uint8_t)type};
}

static inline void put_integer(struct rows *rows, int64_t value)
{
    put_cell(rows, value == PARSE_NONE ? CELL_NULL : CELL_INTEGER, value);
}

static inline void put_real(struct rows *rows, double value)
{
    rows->cells[rows->cell_count++] =
        (struct cell){.real = value, .type = isnan(value) ? CELL_NULL : CELL_REAL};
}

/* A negative number is NULL in these two. */
static inline void put_owned(struct rows *rows, int64_t number)
{
    put_cell(rows, number < 0 ? CELL_NULL : CELL_OWNED, number);
}

static inline void put_named(struct rows *rows, enum cell_type type, int32_t number)
{
    put_cell(rows, number < 0 ? CELL_NULL : type, number);
    rows->has_names = true;
}

/* Bytes that are not UTF-8 are spelled \xNN, or Python and R could not read the store. */
void put_text(struct rows *rows, const char *text);
void put_blob(struct rows *rows, const void *data, size_t size);
/* Text that is known to be valid, or a blob. */
void put_bytes(struct rows *rows, enum cell_type type, const void *data, size_t size);

/* The same spelling, as a string to free. */
char *valid_text(const char *text);

/* Ends with a NUL. */
static inline const char *cell_text(const struct rows *rows, const struct cell *cell)
{
    return rows->bytes + cell->integer;
}

/* Inserts a list of blocks of one width and frees them. `into` is as in "path (text)". Rows that
 * break a constraint are passed over; returns how many went in. */
int64_t rows_insert(struct store *store, const char *into, struct rows *rows);

#endif
