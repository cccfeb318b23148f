/* Standard output for a command that holds a lock on the store. Once the reader of a pipe has kept
 * it waiting for a while, the rest goes to a file with no name until the store is closed. A pager
 * then holds up no import, and `iolog-sql ... | xargs iolog-remove` cannot deadlock. */
#ifndef IOLOG_BACKLOG_H
#define IOLOG_BACKLOG_H

#include <stdbool.h>

/* Replaces stdout if it is a pipe or a socket. */
void backlog_start(void);
/* After stdout is flushed: waits until the reader has taken everything. False with errno set. */
bool backlog_finish(void);

#endif
