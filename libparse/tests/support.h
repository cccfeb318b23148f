/* Shared by the tests of every folder: sample files, scratch folders and a sink that keeps all. */
#ifndef IOLOG_TEST_SUPPORT_H
#define IOLOG_TEST_SUPPORT_H

#include "libparse/parse.h"

/* Strings and arrays from these functions last until the test's process ends. */
char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *keep(void *memory);

/* A path below ../shared/corpus. Without it the test is skipped, or fails if IOLOG_NEED_CORPUS is
 * set. */
char *corpus(const char *path);
/* A path in this test's own folder, which is removed when the test ends. */
char *scratch(const char *name);
char *write_scratch(const char *name, const void *data, size_t size);
char *write_text(const char *name, const char *text);
/* Followed by a NUL; `size` may be NULL. */
char *read_whole(const char *path, size_t *size);
/* A seeded generator, the same on every machine. */
uint64_t next_random(uint64_t *state);

#define KEPT(name)                                                                                 \
    struct parse_##name *name;                                                                     \
    size_t name##_count, name##_capacity

/* One input's records, with everything that they point to. */
struct parsed {
    struct parse_begin begin;
    struct parse_end end;
    bool has_run;
    struct parse_run run;
    KEPT(name);
    KEPT(process);
    KEPT(totals);
    KEPT(event);
    KEPT(heatmap);
    KEPT(stripes);
    KEPT(message);
    KEPT(function);
    KEPT(counters);
    KEPT(job);
    KEPT(sample);
    KEPT(warning);
    struct parsed *next; /* the next input */
};

/* Reads a file or folder, and fails the test if a record breaks parse.h's contract. `options` may
 * be NULL. */
struct parsed *parse_all(const char *path, const struct parse_options *options);
/* The same, and requires exactly one input, read without failure. */
struct parsed *parse_one(const char *path, const struct parse_options *options);
/* NULL if there is none. */
const struct parse_warning *find_warning(const struct parsed *parsed, const char *code);

#endif
