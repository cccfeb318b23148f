/* Compares a store that holds one Darshan log with what Darshan's own tools print from it. */
#ifndef IOLOG_CONFORMANCE_H
#define IOLOG_CONFORMANCE_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>

/* The faults of darshan-parser that change a counter. docs/darshan.md describes them. */
enum tool_fault {
    Q1_ZEROED_SPREAD,    /* of the ranks, in old POSIX records */
    Q2_DROPPED_FOPENS,   /* POSIX 1 records of files opened as streams */
    Q6_RESIZED_HEATMAP,  /* to the length of the first */
    Q7_SHIFTED_TARGETS,  /* after unused Lustre components */
    Q15_SKIPPED_APXC,    /* in a build without it */
    Q16_UNSWAPPED_TIMES, /* in old big-endian POSIX records */
    TOOL_FAULTS,
};

struct conformance {
    const char *log;
    sqlite3 *db;
    size_t counters, segments, faults[TOOL_FAULTS]; /* met so far */
};

/* Each fails the test at the first difference. `second_opinion` may be NULL: it is the output of a
 * release that prints correctly what `expected` does not, under partly other names. */
void compare_counters(struct conformance *check, const char *expected, const char *second_opinion);
void compare_segments(struct conformance *check, const char *expected);

sqlite3_stmt *conformance_query(const struct conformance *check, const char *sql);
/* Calls `take` for each line of a compressed file, without its ending. */
void for_each_line(const char *path, void (*take)(void *context, char *line), void *context);

#endif
