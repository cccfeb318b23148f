/* Turns the one record of Darshan 2.x into the rows of today's modules, for logs and dumps alike.
 */
#ifndef IOLOG_DARSHAN_VERSION2_H
#define IOLOG_DARSHAN_VERSION2_H

#include "libparse/darshan/log.h"

#define SUFFIX_BYTES 16

/* The span of a log's timestamps. Starts zeroed. */
struct old_clock {
    double first_s, last_s;
};

/* Whether timestamps have no fixed origin. Then every row must be noted before any is sent. */
bool old_clock_floats(const struct job *job);
void old_clock_note(struct old_clock *clock, const struct row *row);

/* `suffix` is what the record keeps of the file's name, and `place` its mount and type. */
bool send_old_row(struct log *log, const struct old_clock *clock, struct row *row,
                  struct span suffix, const struct parse_name *place);
bool warn_of_old_log(struct log *log, const struct old_clock *clock);

bool refuse_version1(struct reading *reading, struct span version);

#endif
