/* Rows on their way into a table. Any thread can fill a block; the writer then inserts many blocks
 * with one INSERT ... SELECT from a virtual table, at twice the rate of an INSERT per row.
 *
 * Call rows_begin() with the table's width, then one put per column, in the schema's order. */
#ifndef IOLOG_ROWS_H
#define IOLOG_ROWS_H

#include "sql/store.h"

#include <math.h>

/* A cell is eight bytes, and NULL_CELL in any type. Within a block, a column has one type. */
#define NULL_CELL PARSE_NONE

enum cell_type {
    CELL_NULL,
    CELL_INTEGER,
    CELL_REAL,
    CELL_BITS, /* an integer that needs all 64, and so is never NULL */
    CELL_TEXT, /* the place in `bytes`, as is a blob */
    CELL_BLOB,
    /* Numbers that mean something only within an input, until the writer knows their ids. */
    CELL_OWNER, /* the input itself */
    CELL_OWNED,
    CELL_NAME,
    CELL_PLACE,
};

/* Half of all counters are the same in every row, and SQLite takes a literal at a fifth of the
 * cost. A column's constant is one of these, or a whole number from 0. */
enum {
    VARIES = -1,
    ALWAYS_NULL = -2,
};

struct rows {
    struct rows *next;
    size_t table; /* for whoever routes the block */
    size_t width, cell_count, cell_capacity;
    size_t column; /* of the next cell */
    sqlite3_int64 *cells;
    char *bytes;
    size_t byte_count, byte_capacity;
    int64_t base; /* added to CELL_OWNED */
    bool appends; /* its ids count up by one from beyond the table's last */
    bool surveyed, out_of_memory;
    struct rows_column {
        uint16_t type;
        int32_t constant;
    } columns[];
};

/* Starts a row, with room for more cells, and the block itself if `*block` is NULL. NULL if out of
 * memory. */
struct rows *rows_expect(struct rows **block, size_t width, size_t cells_to_come);

static inline struct rows *rows_begin(struct rows **block, size_t width)
{
    struct rows *rows = *block;
    if (!rows || rows->cell_count + width > rows->cell_capacity)
        return rows_expect(block, width, width);
    rows->column = 0;
    return rows;
}

/* Finds each column's constant. The thread that filled the block does it best, from its cache. */
void rows_survey(struct rows *rows);
/* Frees the blocks that follow, too. */
void rows_free(struct rows *rows);

static inline size_t rows_size(const struct rows *rows)
{
    return rows->cell_count * sizeof *rows->cells + rows->byte_count;
}

static inline void put_null(struct rows *rows)
{
    rows->cells[rows->cell_count++] = NULL_CELL;
    rows->column++;
}

static inline void put_cell(struct rows *rows, enum cell_type type, int64_t value)
{
    rows->cells[rows->cell_count++] = value;
    rows->columns[rows->column++].type = (uint16_t)type;
}

static inline void put_integer(struct rows *rows, int64_t value)
{
    put_cell(rows, CELL_INTEGER, value);
}

/* Adding 0 turns -0, whose bits are NULL_CELL's, into 0. */
static inline int64_t real_cell(double value)
{
    union parse_cell cell = {.real = value + 0.0};
    return isnan(value) ? NULL_CELL : cell.integer;
}

static inline void put_real(struct rows *rows, double value)
{
    put_cell(rows, CELL_REAL, real_cell(value));
}

/* A negative number is NULL in these two. */
static inline void put_owned(struct rows *rows, int64_t number)
{
    put_cell(rows, CELL_OWNED, number < 0 ? NULL_CELL : number);
}

static inline void put_named(struct rows *rows, enum cell_type type, int32_t number)
{
    put_cell(rows, type, number < 0 ? NULL_CELL : number);
}

/* Bytes that are not UTF-8 are spelled \xNN, or Python and R could not read the store. */
void put_text(struct rows *rows, const char *text);
void put_blob(struct rows *rows, const void *data, size_t size);
/* Text that is known to be valid, or a blob. */
void put_bytes(struct rows *rows, enum cell_type type, const void *data, size_t size);

/* The same spelling, as a string to free. */
char *valid_text(const char *text);

/* Ends with a NUL. */
static inline const char *cell_text(const struct rows *rows, int64_t cell)
{
    return rows->bytes + (cell >> 32);
}

static inline size_t cell_size(int64_t cell)
{
    return (size_t)(cell & UINT32_MAX);
}

/* Inserts a list of blocks of one width. `into` is as in "path (text)". Rows that
 * break a constraint are passed over; returns how many went in. */
int64_t rows_insert(struct store *store, const char *into, struct rows *rows);

#endif
