/* A result written to a named file: whole, or not at all. */
#ifndef IOLOG_OUTPUT_H
#define IOLOG_OUTPUT_H

#include "cmd/common/cli.h"

#include <stdio.h>

struct output {
    FILE *file;
    const char *name;
    char *target, *temporary; /* NULL when writing straight to a pipe, a device or "-" */
};

/* Refuses the store, any file that iolog can read, and `inputs`. Reports its own failure. */
bool output_open(struct output *output, const char *name, const struct text_list *inputs);
/* Puts the file in place if `keep` and all of it was written. Reports its own failure. */
bool output_close(struct output *output, bool keep);

#endif
