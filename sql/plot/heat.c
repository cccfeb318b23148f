/* Placing bytes by Darshan's heatmap, scaled to the counters. */
#include "sql/plot/parts.h"

/* If either of heatmap and counters has less than this share of the other, scaling would mislead.
 */
#define AGREEMENT 0.5

#define BINS                                                                                       \
    "FROM heat h CROSS JOIN heat_bin b NOT INDEXED ON b.id >= h.first_bin AND b.id < h.first_bin " \
    "+ h.bins "                                                                                    \
    "WHERE h.id " STORE_OWNED " AND h.layer = ?2 AND h.width_s > 0 AND bytes > 0 "                 \
    "AND (?4 ISNULL OR h.width_s * (b.id - h.first_bin) BETWEEN ?4 - h.width_s AND ?5)"
#define BYTES "CASE ?3 WHEN 0 THEN b.read_bytes ELSE b.written_bytes END AS bytes"

/* More than Darshan's heatmap has bins; any further ones share the last. */
#define SLOTS 512

/* By bin: first the heatmap's bytes before it, and from those the calls for each of its bytes. */
struct density {
    double width_s, bytes_before[SLOTS + 1], calls_per_byte[SLOTS + 1];
};

static size_t slot_at(const struct density *density, double time_s)
{
    return (size_t)fmin(fmax(time_s / density->width_s, 0), SLOTS - 1);
}

/* A file's calls follow the heatmap's bytes, but only within the file's own times. */
static void spread_calls(const struct placing *placing, const struct heat_load *load, int layer,
                         int op, struct density *density)
{
    double *before = density->bytes_before, *steps = density->calls_per_byte;
    for (size_t slot = 1; slot <= SLOTS; slot++)
        before[slot] += before[slot - 1];
    const struct plot_parts *parts = load->parts;
    for (const struct part *part = parts->items; part < parts->items + parts->count; part++) {
        if (part->layer != layer || part->op != op || part->calls <= 0 ||
            group_of(placing, part) != load->group)
            continue;
        size_t first = slot_at(density, part->first_s), end = slot_at(density, part->last_s) + 1;
        if (!(part->first_s <= part->last_s && before[end] > before[first]))
            first = 0, end = SLOTS;
        double each = (double)part->calls / (before[end] - before[first]);
        steps[first] += each;
        steps[end] -= each;
    }
    for (size_t slot = 1; slot < SLOTS; slot++)
        steps[slot] = fmax(steps[slot] + steps[slot - 1], 0);
}

bool place_heat(struct placing *placing, const struct plot_log *log, int layer, int op,
                const struct heat_load *load)
{
    struct store *store = placing->job->store;
    /* Bins outside the files' own times hold other files' bytes. */
    double first_s = load->has_company && load->first_s <= load->last_s ? load->first_s : NAN;
    struct density density = {0};
    double total = 0, seen = 0;
    int64_t left = 0, given = 0;
    sqlite3_stmt *row =
        store_query(store, "SELECT h.process, h.width_s, b.id - h.first_bin, " BYTES " " BINS,
                    "iiirr", log->id, (int64_t)layer, (int64_t)op, first_s, load->last_s);
    for (; store_step(store, row); left++) {
        double width_s = sqlite3_column_double(row, 1), bytes = sqlite3_column_double(row, 3);
        density.width_s = left ? density.width_s : width_s;
        density
            .bytes_before[slot_at(&density, width_s * (sqlite3_column_double(row, 2) + 0.5)) + 1] +=
            bytes;
        total += bytes;
    }
    if (total < AGREEMENT * (double)load->bytes || (double)load->bytes < AGREEMENT * total)
        return false;

    spread_calls(placing, load, layer, op, &density);
    while (store_step(store, row)) {
        double width_s = sqlite3_column_double(row, 1);
        struct interval bin = {.log = log,
                               .file = load->file,
                               .process = store_integer(row, 0),
                               .op = op,
                               .from_s = width_s * sqlite3_column_double(row, 2),
                               .offset = PARSE_NONE,
                               .source = PLOT_HEAT};
        bin.to_s = bin.from_s + width_s;
        bin.calls = sqlite3_column_double(row, 3) *
                    density.calls_per_byte[slot_at(&density, bin.from_s + width_s / 2)];
        /* The counters know when the first and last calls were, more finely than a bin. */
        if (load->first_s <= load->last_s && load->first_s < bin.to_s &&
            load->last_s > bin.from_s) {
            bin.from_s = fmax(bin.from_s, load->first_s);
            bin.to_s = fmin(bin.to_s, load->last_s);
        }
        seen += sqlite3_column_double(row, 3);
        bin.bytes = (--left ? share_of(load->bytes, seen, total) : load->bytes) - given;
        given += bin.bytes;
        placing->sources.heat_width_s = fmax(placing->sources.heat_width_s, width_s);
        place_interval(placing, bin);
    }
    return true;
}
