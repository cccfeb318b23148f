/* The records of one module's region in a 3.x log. */
#ifndef IOLOG_DARSHAN_RECORDS_H
#define IOLOG_DARSHAN_RECORDS_H

#include "libparse/darshan/log.h"
#include "libparse/darshan/region.h"

/* Sends the records of the region, which must be at its start and of a known version, until it ends
 * or proves damaged. `names_whole` says that an id with no name is a sign of damage. */
void read_records(struct log *log, struct region *region, enum darshan_module module, bool swap,
                  bool names_whole);

#endif
