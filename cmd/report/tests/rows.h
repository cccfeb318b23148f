/* The rows of a report, read back from its JSON. */
#ifndef IOLOG_TEST_ROWS_H
#define IOLOG_TEST_ROWS_H

#include "cmd/tests/run.h"

#include <criterion/criterion.h>
#include <string.h>

#define RECORDED(path) corpus("slurm/recorded/22.05/" path)

/* Runs iolog-report with these arguments, and gives the columns, named with blanks between them, in
 * the form of query(). Reals have four significant digits. */
char *report_rows(const char *columns, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#define assert_rows(expected, columns, ...)                                                        \
    do {                                                                                           \
        const char *rows_given = report_rows(columns, __VA_ARGS__);                                \
        cr_assert_str_eq(rows_given, expected, "%s: expected\n%s\nbut got\n%s", columns, expected, \
                         rows_given);                                                              \
    } while (0)
#define assert_lacks(text, part) cr_assert(!strstr(text, part), "\"%s\" in:\n%s", part, text)

#endif
