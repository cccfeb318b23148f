/* Which Lustre targets hold a range of a file. Within a component of a layout, block n of the file
 * lies on stripe n modulo the stripe count. */
#include "sql/plot/parts.h"

#include <stdlib.h>

struct stripe {
    int64_t from, to; /* the component's range of the file */
    int64_t size, count, position, target;
};

struct layout {
    size_t first, count; /* of its stripes */
    int64_t file_bytes;  /* a guess at its size */
};

static void load(struct plot_job *job, struct layouts *layouts, const struct plot_log *log)
{
    parse_index_clear(&layouts->files);
    layouts->files.value_size = sizeof(struct layout);
    layouts->count = 0;
    layouts->log = log;
    sqlite3_stmt *row = store_query(
        job->store,
        "SELECT s.path, max(coalesce(s.extent_start, 0), 0), s.extent_end, s.stripe_bytes,"
        "       s.stripe_count, s.position, s.target,"
        "       max(coalesce(f.read_extent, f.read_bytes, 0), coalesce(f.written_bytes, 0), 1) "
        "FROM stripe s CROSS JOIN job_file f ON f.id = (?2 << 32) + s.path "
        "WHERE s.id " STORE_OWNED " AND s.stripe_bytes > 0 AND s.stripe_count > 0 ORDER BY s.path",
        "ii", log->id, log->job);
    while (store_step(job->store, row)) {
        int32_t file = file_of_path(job, sqlite3_column_int64(row, 0));
        int32_t number = parse_index_add(&layouts->files, &file, sizeof file);
        if (number < 0 || !parse_reserve(&layouts->stripes, &layouts->capacity, layouts->count + 1,
                                         sizeof *layouts->stripes)) {
            store_out_of_memory(job->store);
            return;
        }
        struct layout *layout = parse_index_value(&layouts->files, number);
        if (!layout->count++)
            layout->first = layouts->count;
        layout->file_bytes = sqlite3_column_int64(row, 7);
        int64_t to = store_integer(row, 2);
        layouts->stripes[layouts->count++] =
            (struct stripe){sqlite3_column_int64(row, 1), to < 0 ? INT64_MAX : to,
                            sqlite3_column_int64(row, 3), sqlite3_column_int64(row, 4),
                            sqlite3_column_int64(row, 5), store_integer(row, 6)};
    }
}

/* How many of the bytes before `offset` would lie on the stripe, were its component the whole file.
 */
static int64_t held_before(const struct stripe *stripe, int64_t offset)
{
    int64_t block = offset / stripe->size, position = block % stripe->count;
    return (block / stripe->count + (position > stripe->position)) * stripe->size +
           (position == stripe->position ? offset % stripe->size : 0);
}

static int64_t held(const struct stripe *stripe, int64_t from, int64_t to)
{
    from = from > stripe->from ? from : stripe->from;
    to = to < stripe->to ? to : stripe->to;
    return from < to ? held_before(stripe, to) - held_before(stripe, from) : 0;
}

int64_t divide_by_target(struct plot_job *job, struct layouts *layouts,
                         const struct interval *interval,
                         int64_t (*take)(void *context, int64_t target, const struct interval *),
                         void *context)
{
    if (layouts->log != interval->log)
        load(job, layouts, interval->log);
    int32_t number = parse_index_find(&layouts->files, &interval->file, sizeof interval->file);
    if (number < 0 || !store_ok(job->store))
        return take(context, PARSE_NONE, interval);
    const struct layout *layout = parse_index_value(&layouts->files, number);
    /* With no offset, bytes are taken to be spread evenly over the file. */
    bool exact = interval->offset >= 0 && interval->offset < LARGEST_COUNT;
    int64_t from = exact ? interval->offset : 0,
            length = exact ? interval->bytes : layout->file_bytes;
    int64_t seen = 0, given = 0, within = 0;
    struct interval share = *interval;
    share.estimated |= !exact && layout->count > 1;
    for (size_t i = 0; i < layout->count && given < interval->bytes; i++) {
        const struct stripe *stripe = &layouts->stripes[layout->first + i];
        add_count(&seen, held(stripe, from, from + length));
        share.bytes = share_of(interval->bytes, (double)seen, (double)length) - given;
        given += share.bytes;
        if (share.bytes)
            within += take(context, stripe->target, &share);
    }
    share.bytes = interval->bytes - given;
    return within + (share.bytes ? take(context, PARSE_NONE, &share) : 0);
}

void layouts_free(struct layouts *layouts)
{
    parse_index_clear(&layouts->files);
    free(layouts->stripes);
}
