/* The events view against darshan-dxt-parser. The view has no order, so both sides are sorted. */
#include "cmd/tests/conformance.h"

#include "libparse/tests/support.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HALF_LAST_DECIMAL 5.001e-5

/* `call` numbers all that must be equal, as text. A record's header is a segment with no times. */
struct segment {
    int32_t call;
    double start_s, end_s;
};

struct segments {
    struct parse_index *calls;
    struct segment *items;
    size_t count, capacity;
    char layer[16], path[4096], host[64], rank[24]; /* of the record being printed */
};

static void add(struct segments *list, const char *call, double start_s, double end_s)
{
    if (!parse_reserve(&list->items, &list->capacity, list->count + 1, sizeof *list->items))
        abort();
    list->items[list->count++] =
        (struct segment){parse_index_add(list->calls, call, strlen(call)), start_s, end_s};
}

static void take_printed(void *context, char *line)
{
    struct segments *list = context;
    char call[sizeof list->path + 256], op[8], offset[24], bytes[24], start[24], end[24];
    if (*line == ' ' &&
        sscanf(line, "%*s %*s %7s %*s %23s %23s %23s %23s", op, offset, bytes, start, end) == 5) {
        snprintf(call, sizeof call, "%s %s %s %s %s %s %s %s", list->layer, list->path, list->rank,
                 list->host, op, offset, bytes, strrchr(line, ' ') + 1);
        add(list, call, strtod(start, NULL), strtod(end, NULL));
    } else if (sscanf(line, "# DXT, write_count: %23[0-9], read_count: %23s", start, end) == 2) {
        snprintf(call, sizeof call, "%s %s %s %s %s %s", list->layer, list->path, list->rank,
                 list->host, start, end);
        add(list, call, 0, 0);
    } else if (strstr(line, " module data")) {
        snprintf(list->layer, sizeof list->layer, strstr(line, "MPIIO") ? "MPI-IO" : "POSIX");
    } else if (sscanf(line, "# DXT, file_id: %*s file_name: %4095[^\n]", list->path) != 1) {
        sscanf(line, "# DXT, rank: %23[0-9], hostname: %63s", list->rank, list->host);
    }
}

static void load_stored(const struct conformance *check, struct segments *list)
{
    sqlite3_stmt *query = conformance_query(
        check, "SELECT printf('%s %s %d %s %s %d %d %s', layer, path, rank, host, op,"
               "  coalesce(file_offset, -1), bytes, coalesce(thread, 'N/A')),"
               "  start_s, start_s + duration_s FROM events "
               "UNION ALL SELECT printf('POSIX %s %d %s %d %d', path, rank, hostname, write_count,"
               "  read_count), 0, 0 FROM darshan_dxt_posix "
               "UNION ALL SELECT printf('MPI-IO %s %d %s %d %d', path, rank, hostname, write_count,"
               "  read_count), 0, 0 FROM darshan_dxt_mpiio");
    while (sqlite3_step(query) == SQLITE_ROW)
        add(list, (const char *)sqlite3_column_text(query, 0), sqlite3_column_double(query, 1),
            sqlite3_column_double(query, 2));
    cr_assert_eq(sqlite3_finalize(query), SQLITE_OK);
}

static int by_call_and_time(const void *left, const void *right)
{
    const struct segment *a = left, *b = right;
    if (a->call != b->call)
        return a->call < b->call ? -1 : 1;
    if (a->start_s != b->start_s)
        return a->start_s < b->start_s ? -1 : 1;
    return (a->end_s > b->end_s) - (a->end_s < b->end_s);
}

void compare_segments(struct conformance *check, const char *expected)
{
    struct parse_index calls = {0};
    struct segments printed = {.calls = &calls}, stored = {.calls = &calls};
    if (expected)
        for_each_line(expected, take_printed, &printed);
    load_stored(check, &stored);
    cr_assert_eq(stored.count, printed.count, "%s: %zu, not %zu", check->log, stored.count,
                 printed.count);
    if (stored.count && printed.count) {
        qsort(stored.items, stored.count, sizeof *stored.items, by_call_and_time);
        qsort(printed.items, printed.count, sizeof *printed.items, by_call_and_time);
    }
    for (size_t i = 0; i < stored.count && i < printed.count; i++) {
        const struct segment *a = &stored.items[i], *b = &printed.items[i];
        if (a->call != b->call || !(fabs(a->start_s - b->start_s) <= HALF_LAST_DECIMAL) ||
            !(fabs(a->end_s - b->end_s) <= HALF_LAST_DECIMAL))
            cr_assert_fail("%s: stored %s from %f to %f, not %s from %f to %f", check->log,
                           parse_index_key(&calls, a->call), a->start_s, a->end_s,
                           parse_index_key(&calls, b->call), b->start_s, b->end_s);
    }
    check->segments += stored.count;
    free(stored.items);
    free(printed.items);
    parse_index_clear(&calls);
}
