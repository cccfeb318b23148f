/* The sums that spare reports and checks from reading every file: log_layer and io_group. */
#include "sql/import/files.h"

#include <stdlib.h>
#include <string.h>

/* A file stands alone, in all its layers and processes, if one of them took this share of the run.
 */
#define ALONE_SHARE 0.01
#define ALONE_SMALLEST_S 0.01
/* Patterns after this many in one log share a group. */
#define MAX_PATTERNS 256

struct layer_key {
    int32_t layer, kind;
};

struct layer_sum {
    int64_t bytes[2], counted_bytes[2], calls[2], opens;
    bool timed;
    struct waits waits;
    struct parse_index calls_by_size;
};

struct group_key {
    int32_t pattern, process, layer, kind, counts, layers;
};

struct group {
    struct parse_totals totals;
    int32_t path, place;
    int64_t files, extents[2], slowest_bytes;
    double wall_s, longest_s;
    bool alone;
};

static void add_to_layer(struct digest *digest, struct file_sums *sums, const struct file_row *row,
                         double wall_s)
{
    const struct parse_totals *totals = row->totals;
    struct layer_key key = {(int32_t)totals->layer, (int32_t)row->kind};
    bool added;
    sums->layers.value_size = sizeof(struct layer_sum);
    struct layer_sum *sum = digest_entry(digest, &sums->layers, &key, sizeof key, &added);
    if (!sum)
        return;
    if (added)
        *sum = (struct layer_sum){.bytes = {PARSE_NONE, PARSE_NONE},
                                  .calls = {PARSE_NONE, PARSE_NONE},
                                  .opens = PARSE_NONE};
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        add_count(&sum->bytes[op], totals->transfer[op].bytes);
        add_count(&sum->calls[op], totals->transfer[op].calls);
        if (row->counts & 1U << op)
            add_count(&sum->counted_bytes[op], totals->transfer[op].bytes);
    }
    add_count(&sum->opens, totals->opens);
    sum->timed |= !isnan(wall_s);
    totals_add_wait(digest, &sum->waits, totals);
    common_sizes_add(digest, &sum->calls_by_size, totals);
}

static void put_group(struct digest *digest, const struct group_key *key, const struct group *group)
{
    const struct parse_totals *totals = &group->totals;
    struct rows *rows = digest_row(digest, TABLE_IO_GROUP, 22 + 2 * (7 + PARSE_SIZE_BINS));
    if (!rows)
        return;
    put_named(rows, CELL_NAME, group->path);
    put_named(rows, CELL_PLACE, group->place);
    put_integer(rows, totals->slowest.rank);
    put_real(rows, totals->fastest.io_s);
    put_integer(rows, key->kind);
    put_integer(rows, key->layer);
    put_owned(rows, key->process);
    put_integer(rows, key->counts);
    put_integer(rows, key->layers);
    put_integer(rows, group->alone);
    put_integer(rows, group->files);
    put_real(rows, group->wall_s);
    put_integer(rows, group->slowest_bytes);
    put_integer(rows, totals->opens);
    put_integer(rows, totals->stats);
    put_integer(rows, totals->seeks);
    put_integer(rows, totals->syncs);
    put_real(rows, totals->meta_s);
    put_real(rows, totals->sync_s);
    put_integer(rows, totals->misaligned);
    put_integer(rows, totals->alignment);
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        const struct parse_transfer_totals *transfer = &totals->transfer[op];
        put_integer(rows, transfer->calls);
        put_integer(rows, transfer->bytes);
        put_real(rows, transfer->busy_s);
        put_integer(rows, group->extents[op]);
        put_integer(rows, transfer->sequential);
        put_integer(rows, transfer->consecutive);
        put_integer(rows, transfer->collective);
        int64_t sized = 0;
        for (int bin = 0; bin < PARSE_SIZE_BINS; bin++)
            sized |= transfer->size_calls[bin];
        for (int bin = 0; bin < PARSE_SIZE_BINS; bin++)
            put_integer(rows, sized || !transfer->calls ? transfer->size_calls[bin] : PARSE_NONE);
    }
}

static void add_to_group(struct group *group, const struct file_row *row, double wall_s)
{
    const struct parse_totals *totals = row->totals;
    if (group->files++)
        totals_add(&group->totals, totals);
    else
        *group = (struct group){.totals = *totals,
                                .alone = row->alone,
                                .files = 1,
                                .extents = {PARSE_NONE, PARSE_NONE},
                                .slowest_bytes = PARSE_NONE,
                                .wall_s = NAN,
                                .longest_s = -1};
    add_count(&group->extents[PARSE_READ], totals->transfer[PARSE_READ].extent);
    add_count(&group->extents[PARSE_WRITE], totals->transfer[PARSE_WRITE].extent);
    add_count(&group->slowest_bytes, totals->slowest.bytes);
    add_time(&group->wall_s, wall_s);
    if (time_or_zero(wall_s) > group->longest_s || group->files == 1) {
        group->longest_s = time_or_zero(wall_s);
        group->path = row->path;
        group->place = row->place;
        group->totals.slowest = totals->slowest;
        group->totals.fastest = totals->fastest;
    }
}

static int32_t pattern_number(struct digest *digest, struct file_sums *sums,
                              const struct file_row *row)
{
    if (row->kind != STORE_DATA)
        return -1;
    if (sums->patterns.count >= MAX_PATTERNS)
        return parse_index_find(&sums->patterns, row->pattern, strlen(row->pattern));
    int32_t number = parse_index_add(&sums->patterns, row->pattern, strlen(row->pattern));
    digest_require(digest, number >= 0);
    return number;
}

bool stands_alone(const struct parse_run *run, const struct parse_totals *totals, size_t count)
{
    double least_s = fmax(run->elapsed_s * ALONE_SHARE, ALONE_SMALLEST_S);
    for (size_t i = 0; i < count; i++)
        if (totals_wall_time(&totals[i], run->processes) >= least_s)
            return true;
    return false;
}

void sums_add(struct digest *digest, struct file_sums *sums, const struct file_row *row)
{
    const struct parse_run *run = &digest->input.run;
    const struct parse_totals *totals = row->totals;
    double wall_s = totals_wall_time(totals, run->processes);
    add_to_layer(digest, sums, row, wall_s);

    struct group_key key = {-1,
                            totals->process,
                            (int32_t)totals->layer,
                            (int32_t)row->kind,
                            (int32_t)row->counts,
                            (int32_t)row->layers};
    if (row->alone) {
        struct group alone = {.files = 0};
        add_to_group(&alone, row, wall_s);
        put_group(digest, &key, &alone);
        return;
    }
    key.pattern = pattern_number(digest, sums, row);
    sums->groups.value_size = sizeof(struct group);
    struct group *group = digest_entry(digest, &sums->groups, &key, sizeof key, NULL);
    if (group)
        add_to_group(group, row, wall_s);
}

static void put_layer(struct digest *digest, const struct layer_key *key, struct layer_sum *sum)
{
    struct rows *rows = digest_row(digest, TABLE_LOG_LAYER, 11 + 2 * PARSE_COMMON_SIZES);
    if (!rows)
        return;
    put_integer(rows, key->layer);
    put_integer(rows, key->kind);
    const int64_t *pairs[] = {sum->bytes, sum->counted_bytes, sum->calls};
    for (size_t i = 0; i < sizeof pairs / sizeof pairs[0]; i++) {
        put_integer(rows, pairs[i][PARSE_READ]);
        put_integer(rows, pairs[i][PARSE_WRITE]);
    }
    put_integer(rows, sum->opens);
    put_real(rows, sum->timed ? activity_apply(digest, &sum->waits) : NAN);
    common_sizes_put(rows, &sum->calls_by_size);
}

void sums_finish(struct digest *digest, struct file_sums *sums)
{
    for (int32_t i = 0; (size_t)i < sums->layers.count; i++) {
        struct layer_key key;
        memcpy(&key, parse_index_key(&sums->layers, i), sizeof key);
        struct layer_sum *sum = parse_index_value(&sums->layers, i);
        put_layer(digest, &key, sum);
        free(sum->waits.own);
        parse_index_clear(&sum->calls_by_size);
    }
    for (int32_t i = 0; (size_t)i < sums->groups.count; i++) {
        struct group_key key;
        memcpy(&key, parse_index_key(&sums->groups, i), sizeof key);
        put_group(digest, &key, parse_index_value(&sums->groups, i));
    }
    parse_index_clear(&sums->layers);
    parse_index_clear(&sums->patterns);
    parse_index_clear(&sums->groups);
}
