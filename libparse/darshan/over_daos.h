/* Finds the MPI-IO file that a DFS file or DAOS object lies under, so that its bytes count once.
 * The records have different ids, and different names or none. */
#ifndef IOLOG_DARSHAN_OVER_DAOS_H
#define IOLOG_DARSHAN_OVER_DAOS_H

#include "libparse/darshan/names.h"

struct over_daos {
    struct parse_index noted;   /* texts */
    struct parse_index ends;    /* the file whose path ends in a given way */
    struct parse_index amounts; /* the last of the records with a given rank and bytes, plus one */
    struct parse_index matched; /* the file of each object's id */
    struct mpiio_record *records;
    size_t count, capacity;
};

struct over_daos over_daos_open(void);
void over_daos_close(struct over_daos *files);

/* Takes an MPI-IO record, with the number of its name's text. */
bool over_daos_note(struct over_daos *files, const struct names *names, int32_t text, int64_t rank,
                    const struct parse_totals *totals);
/* The text of the MPI-IO file over an object whose own is `text`; without one, `text`. */
int32_t over_daos_find(struct over_daos *files, const struct names *names, int32_t text,
                       const struct row *row, const struct parse_totals *totals);

#endif
