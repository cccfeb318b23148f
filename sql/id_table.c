#include "sql/id_table.h"

#include <stdlib.h>

bool id_table_set(struct id_table *table, uint32_t id, uint32_t number)
{
    uint32_t ***book = &table->books[id / ID_PAGE / ID_BOOK];
    if (!*book && !(*book = calloc(ID_BOOK, sizeof **book)))
        return false;
    uint32_t **page = &(*book)[id / ID_PAGE % ID_BOOK];
    if (!*page && !(*page = calloc(ID_PAGE, sizeof **page)))
        return false;
    (*page)[id % ID_PAGE] = number;
    return true;
}

void id_table_free(struct id_table *table)
{
    for (size_t book = 0; book < ID_BOOKS; book++) {
        for (size_t page = 0; table->books[book] && page < ID_BOOK; page++)
            free(table->books[book][page]);
        free(table->books[book]);
    }
}
