/* Making sources from streams. Readers need only reader.h. */
#ifndef IOLOG_SOURCE_H
#define IOLOG_SOURCE_H

#include "libparse/reader.h"

#define SOURCE_MEMORY_BYTES ((size_t)4 << 20)

/* An empty source that source_append() fills: in memory while small, then in a file with no name.
 */
struct source source_empty(const char *path);
bool source_append(struct source *source, const void *data, size_t size, struct reading *reading);
/* Appends what `fd` yields, until it ends or the source has at least `size` bytes. */
bool source_drain(struct source *source, int fd, int64_t size, struct reading *reading);

/* False after a failure, or once the caller wants to stop, which fails the reading. */
bool reading_goes_on(struct reading *reading);

bool is_all_zero(const char *data, size_t size);
bool write_all(int fd, const void *data, size_t size, struct reading *reading);

/* A template for mkstemp() or mkdtemp() in $TMPDIR, to be freed. */
char *temporary_template(void);

#endif
