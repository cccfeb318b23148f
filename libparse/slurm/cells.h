/* Splits a line at a delimiter, as Slurm writes it or as a spreadsheet saves it again. */
#ifndef IOLOG_SLURM_CELLS_H
#define IOLOG_SLURM_CELLS_H

#include "libparse/slurm/values.h"

#define MAX_CELLS 4096

struct delimiter {
    char text[16];
    size_t size;
};

struct cells {
    size_t count; /* 0 if there are more than MAX_CELLS */
    bool quoted;  /* some cell lost its quotes; those inside it are still doubled */
    struct span cell[MAX_CELLS];
};

/* The delimiter that `text` starts with, quotes and padding aside. False if there is none. */
bool delimiter_at(struct span text, struct delimiter *delimiter);
/* The delimiter of a header, which is whatever follows `name`, or else the first name. */
bool delimiter_of_header(struct span line, const char *name, struct delimiter *delimiter);

static inline bool delimiter_is(const struct delimiter *delimiter, char c)
{
    return delimiter->size == 1 && delimiter->text[0] == c;
}

void cells_split(struct cells *cells, struct span line, const struct delimiter *delimiter);
void cells_split_at_blanks(struct cells *cells, struct span line);

#endif
