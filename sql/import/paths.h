/* What a path's spelling tells: its kind of file, its pattern, and the program in a command. */
#ifndef IOLOG_PATHS_H
#define IOLOG_PATHS_H

#include "sql/store.h"

/* If `path` shows that a folder above it is a software environment or installation, the length of
 * that folder's name; otherwise 0. */
size_t environment_root(const char *path);
/* `environments` holds the folders that environment_root() found in the same log. */
enum store_kind path_kind(const char *path, bool moved_data,
                          const struct parse_index *environments);

/* Writes `path` with # for each number or hexadecimal id, which is never longer. */
void path_pattern(const char *path, char *pattern);

/* The program that a command line runs, to be freed; for an interpreter, its script or module.
 * `vague` is set if there is only the interpreter's name. */
char *command_program(const char *command, bool *vague);

#endif
