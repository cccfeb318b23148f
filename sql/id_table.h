/* A number for each of some path or place ids. Ids come in dense runs, so a table in pages finds
 * them faster than a hash would, in four bytes each. */
#ifndef IOLOG_ID_TABLE_H
#define IOLOG_ID_TABLE_H

#include <stdbool.h>
#include <stdint.h>

#define ID_PAGE 1024
#define ID_BOOK 2048 /* pages */
#define ID_BOOKS ((UINT32_MAX / ID_PAGE + 1) / ID_BOOK)

/* Start from zeros. */
struct id_table {
    uint32_t **books[ID_BOOKS];
};

/* 0 if the id has none. */
static inline uint32_t id_table_get(const struct id_table *table, uint32_t id)
{
    uint32_t *const *book = table->books[id / ID_PAGE / ID_BOOK];
    const uint32_t *page = book ? book[id / ID_PAGE % ID_BOOK] : 0;
    return page ? page[id % ID_PAGE] : 0;
}

/* False if out of memory. */
bool id_table_set(struct id_table *table, uint32_t id, uint32_t number);
void id_table_free(struct id_table *table);

#endif
