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

bool place_heat(struct placing *placing, const struct plot_log *log, int layer, int op,
                const struct heat_load *load)
{
    struct store *store = placing->job->store;
    /* Bins outside the files' own times hold other files' bytes. */
    double first_s = load->has_company && load->first_s <= load->last_s ? load->first_s : NAN;
    sqlite3_stmt *row =
        store_query(store, "SELECT total(bytes), count(*) FROM (SELECT " BYTES " " BINS ")",
                    "iiirr", log->id, (int64_t)layer, (int64_t)op, first_s, load->last_s);
    if (!store_step(store, row))
        return false;
    double total = sqlite3_column_double(row, 0), seen = 0;
    int64_t left = sqlite3_column_int64(row, 1), given = 0;
    sqlite3_reset(row);
    if (total < AGREEMENT * (double)load->bytes || (double)load->bytes < AGREEMENT * total)
        return false;

    row = store_query(store, "SELECT h.process, h.width_s, b.id - h.first_bin, " BYTES " " BINS,
                      "iiirr", log->id, (int64_t)layer, (int64_t)op, first_s, load->last_s);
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
        /* The counters know when the first and last calls were, more finely than a bin. */
        if (load->first_s <= load->last_s && load->first_s < bin.to_s &&
            load->last_s > bin.from_s) {
            bin.from_s = fmax(bin.from_s, load->first_s);
            bin.to_s = fmin(bin.to_s, load->last_s);
        }
        seen += sqlite3_column_double(row, 3);
        bin.bytes = (--left ? share_of(load->bytes, seen, total) : load->bytes) - given;
        bin.calls = (double)load->calls * (double)bin.bytes / (double)load->bytes;
        given += bin.bytes;
        placing->sources.heat_width_s = fmax(placing->sources.heat_width_s, width_s);
        place_interval(placing, bin);
    }
    return true;
}
