#ifndef IOLOG_WALK_H
#define IOLOG_WALK_H

#include "libparse/reader.h"

/* The reader whose traces have files named like `path`, or NULL. `stem` gets the length of the part
 * that the trace's names share, or of the whole path. */
const struct reader *trace_family(const char *path, size_t *stem);

#endif
