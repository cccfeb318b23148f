/* Strings quoted and escaped as in C, which is how strace and SystemTap print paths. */
#ifndef IOLOG_TRACE_ESCAPES_H
#define IOLOG_TRACE_ESCAPES_H

#include "libparse/trace/names.h"

/* Past the closing quote of the string that opens at `at`. */
const char *skip_string(const char *at, const char *end);
/* The inside of the quoted string at the start of `text`, still escaped; `at` is NULL if none. */
struct span quoted(struct span text);
bool append_unescaped(struct text *text, struct span escaped, struct reading *reading);

#endif
