/* One record of a darshan-parser dump, put together from its lines. */
#ifndef IOLOG_DARSHAN_DUMP_RECORD_H
#define IOLOG_DARSHAN_DUMP_RECORD_H

#include "libparse/darshan/version2.h"

struct dump_record {
    struct log *log;
    enum darshan_module module; /* MODULES in a 2.x dump */
    bool old_module_name;
    bool reached_end;  /* its last counter has come */
    bool broken;       /* a list in it is not as long as it says */
    size_t next_cell;  /* whose counter normally comes next */
    size_t line_count; /* of the counters that every record of its kind has */
    double width_s;
    const struct parse_module *columns; /* NULL for a heatmap */
    struct row row;
};

/* `counter` is the first that it lists. The caller sets the module, and the row's id and rank. */
void record_start(struct dump_record *record, struct span counter);
/* Takes the value of the counter, or fails if either makes no sense. */
bool record_take(struct dump_record *record, struct span counter, struct span *value);
/* The same for the counter in `next_cell`. */
bool record_take_next(struct dump_record *record, struct span *value);
/* DFS and DAOS records show their container as the mount, and a DAOS object its id as the name. */
void record_take_object(struct dump_record *record, struct span name, struct span mount);
/* Sends a record of a 3.x dump. */
bool record_send(struct dump_record *record);

#endif
