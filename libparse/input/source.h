/* Making sources from streams. Readers need only reader.h. */
#ifndef IOLOG_SOURCE_H
#define IOLOG_SOURCE_H

#include "libparse/reader.h"

/* An empty source that source_append() fills: in memory while small, then in a file with no name.
 */
struct source source_empty(const char *path);
bool source_append(struct source *source, const void *data, size_t size, struct reading *reading);
/* Appends all that `fd` yields. */
bool source_drain(struct source *source, int fd, struct reading *reading);

bool write_all(int fd, const void *data, size_t size, struct reading *reading);

/* A template for mkstemp() or mkdtemp() in $TMPDIR, to be freed. */
char *temporary_template(void);

#endif
