/* Sums over a parsed trace, to compare with what its program is known to have done. */
#ifndef IOLOG_TRACE_TEST_SUMS_H
#define IOLOG_TRACE_TEST_SUMS_H

#include "libparse/reader.h"
#include "libparse/tests/support.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#define RUN "/scratch/demo/run/"
#define SAMPLES "testdata/traces/"

struct file_sums {
    int64_t calls[2], bytes[2], collective[2], opens, seeks, syncs;
    double busy_s[2], meta_s, sync_s;
};

/* Over the processes that used the name in the layer. A name that ends in * is a prefix. */
struct file_sums sum_file(const struct parsed *p, enum parse_layer layer, const char *name);
int64_t count_events(const struct parsed *p, const char *name, enum parse_op op, bool failed);
/* The offsets of the successful calls, as "0 4096 ?". */
const char *offsets_of(const struct parsed *p, const char *name, enum parse_op op);
/* The first event of that kind; the test fails if there is none. */
const struct parse_event *first_event(const struct parsed *p, const char *name, enum parse_op op);
/* Totals must be the sums of the events, and no figure impossible. */
void check_consistent(const struct parsed *p);

void expect_moved(const struct parsed *p, enum parse_layer layer, const char *name, int64_t reads,
                  int64_t read_bytes, int64_t writes, int64_t written_bytes);
/* The file that a rank of the corpus's ckpt program has to itself. */
void expect_checkpoint(const struct parsed *p, const char *folder, int rank);
void expect_messages(const struct parsed *p, int64_t messages, int64_t bytes);
void expect_warning(const struct parsed *p, const char *code, enum parse_severity severity);

#define expect_near(value, expected, error)                                                        \
    cr_expect_float_eq(value, expected, error, "%.9f", value)

#endif
