/* What the tests of the Darshan readers share. */
#ifndef IOLOG_DARSHAN_SAMPLES_H
#define IOLOG_DARSHAN_SAMPLES_H

#include "libparse/darshan/modules.h"
#include "libparse/tests/support.h"

#include <archive.h>
#include <criterion/criterion.h>
#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HEAT3D "testdata/heat3d/alice_heat3d_id4103-699_1-2-72988-9767258917274784293_1.darshan"
#define MIB INT64_C(1048576)

/* The paths that match, ending in NULL; there must be at least one. */
static inline char **matching(const char *pattern)
{
    glob_t found;
    cr_assert_eq(glob(pattern, GLOB_BRACE, NULL, &found), 0, "nothing matches %s", pattern);
    char **paths = keep(calloc(found.gl_pathc + 1, sizeof *paths));
    for (size_t i = 0; i < found.gl_pathc; i++)
        paths[i] = keep(strdup(found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

static inline struct parsed *sample(const char *pattern)
{
    return parse_one(matching(text_of("testdata/darshan/%s", pattern))[0], NULL);
}

static inline struct parsed *public_sample(const char *pattern)
{
    return parse_one(matching(corpus(text_of("darshan/%s", pattern)))[0], NULL);
}

static inline int64_t layer_bytes(const struct parsed *log, enum parse_layer layer,
                                  enum parse_op op)
{
    int64_t sum = 0;
    for (size_t i = 0; i < log->totals_count; i++)
        if (log->totals[i].layer == layer && log->totals[i].transfer[op].bytes != PARSE_NONE)
            sum += log->totals[i].transfer[op].bytes;
    return sum;
}

/* The first totals of a layer, and of the file whose name ends in `ending`. */
static inline const struct parse_totals *totals_in(const struct parsed *log, enum parse_layer layer,
                                                   const char *ending)
{
    for (size_t i = 0; i < log->totals_count; i++) {
        const char *name = log->name[log->totals[i].name].text;
        if (log->totals[i].layer == layer && strlen(name) >= strlen(ending) &&
            strcmp(name + strlen(name) - strlen(ending), ending) == 0)
            return &log->totals[i];
    }
    cr_assert_fail("no %s totals for %s", parse_layer_names[layer], ending);
    abort();
}

static inline const union parse_cell *first_row(const struct parsed *log, enum row_kind kind)
{
    for (size_t i = 0; i < log->counters_count; i++)
        if (log->counters[i].module == kind)
            return log->counters[i].values;
    cr_assert_fail("no %s row", parse_module(kind)->name);
    abort();
}

/* The content of a compressed file of up to 4 MiB, followed by a NUL. */
static inline char *unpacked(const char *path, size_t *size)
{
    const size_t room = 4 << 20;
    char *data = keep(calloc(room, 1));
    struct archive *archive = archive_read_new();
    struct archive_entry *entry;
    archive_read_support_filter_all(archive);
    archive_read_support_format_raw(archive);
    cr_assert_eq(archive_read_open_filename(archive, path, 1 << 16), ARCHIVE_OK);
    cr_assert_eq(archive_read_next_header(archive, &entry), ARCHIVE_OK);
    *size = (size_t)archive_read_data(archive, data, room);
    archive_read_free(archive);
    cr_assert_lt(*size, room);
    return data;
}

static inline bool reports_damage(const struct parsed *log)
{
    bool warned = false;
    for (size_t i = 0; i < log->warning_count; i++)
        warned |= log->warning[i].severity == PARSE_DAMAGE;
    return log->end.status != PARSE_OK || (warned && !log->run.complete_copy);
}

#endif
