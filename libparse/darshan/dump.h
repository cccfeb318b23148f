/* What the output of darshan-parser and of darshan-dxt-parser share: comments that give the job,
 * list the log's modules, and open a section for each. */
#ifndef IOLOG_DARSHAN_DUMP_H
#define IOLOG_DARSHAN_DUMP_H

#include "libparse/darshan/job.h"

#define TRACE_MODULES (1U << MODULE_DXT_POSIX | 1U << MODULE_DXT_MPIIO)

struct dump {
    const struct source *source;
    struct reading *reading;
    struct lines lines;
    unsigned facts; /* bit per header line met */
    bool started;   /* the header has begun, in this pass */
    bool settled;   /* and has ended, in any pass */
    bool padded;    /* every line has gained blanks at its end */
    bool cut;       /* the text ends where a whole dump cannot */
    bool empty;     /* the tool says that the log has no records */
    enum darshan_module section;
    unsigned sections, recorded; /* bit per module that has a title; and that has a record */
    struct job job;
};

/* Text that is gathered from several lines. */
struct gathered {
    char *text;
    size_t size, capacity;
};

/* 0 unless the source starts as a dump; `is_trace` then says which tool's. */
int dump_bid(const struct source *source, bool *is_trace);

/* Goes to the first line. The dump starts zeroed but for its source and reading. */
void dump_rewind(struct dump *dump);
/* The next line after the header's first, without its indent; blank lines are passed over. */
bool dump_next(struct dump *dump, struct span *line);
void dump_comment(struct dump *dump, struct span line);
/* Reads up to the first record, and checks what that says of the job. */
bool dump_read_header(struct dump *dump);

/* MODULES if there is none of that name. */
enum darshan_module module_named(struct span name);
/* Adds a line to a name that holds line breaks. */
bool dump_gather(struct dump *dump, struct gathered *gathered, struct span line, bool after_break);
/* A number as %f prints it. */
bool scan_printed_real(struct span *text, double *value);

/* Marks as lost the modules among `expected`, a bit for each, that have data in the log but not in
 * the dump. Fails the reading if that leaves nothing. `command` prints what is missing. */
bool dump_find_missing(struct dump *dump, unsigned expected, const char *command);
/* Sends the warnings for lost modules and for rejected lines. */
bool dump_warn(struct dump *dump, const char *command);

#endif
