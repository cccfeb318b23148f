/* End-to-end tests: running the built commands, and reading their stores. */
#ifndef IOLOG_TEST_RUN_H
#define IOLOG_TEST_RUN_H

#include "libparse/tests/support.h"

struct result {
    int status; /* 128 + N for signal N */
    char *out, *err;
};

/* Runs a shell command from the project's root, with the built programs first on PATH, TZ=UTC, and
 * $T naming the test's scratch folder, in which iolog.db is $IOLOG_DB. */
struct result run(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The same, and requires status 0. Returns the output. */
char *run_ok(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The rows of a query on a store in the scratch folder, through plain SQLite: columns joined by |,
 * rows by newlines, NULL as NULL. */
char *query_in(const char *store, const char *sql);
#define query(sql) query_in("iolog.db", sql)
#define assert_query(sql, expected)                                                                \
    cr_assert_str_eq(query(sql), expected, "%s\ngave: %s", sql, query(sql))
#define assert_holds(text, part) cr_assert(strstr(text, part), "no \"%s\" in:\n%s", part, text)

/* Every public view of a store, with keys and input names left out and rows sorted, so that two
 * stores can be compared. */
char *all_views(const char *store);

/* Fails the test with the lines that differ. */
void assert_same(const char *actual, const char *expected, const char *subject);

#define HEAT3D "testdata/heat3d/alice_heat3d_id4103-699_1-2-72988-9767258917274784293_1.darshan"

#endif
