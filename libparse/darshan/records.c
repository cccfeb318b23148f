/* Every record is an id, a rank and the fields of its layout. Some modules have more:
 *
 *     LUSTRE 1     a storage target for each stripe
 *     LUSTRE 2     components, then the targets of them all
 *     DXT          write segments, then read segments
 *     HEATMAP      bins of bytes written, then of bytes read
 *     MDHIM        a count for each server, and at least one
 *     APMPI, APXC  a first record of another layout
 *
 * Lists grow as their items are read, so a count in the file never sizes an allocation. */
#include "libparse/darshan/records.h"

#include "libparse/darshan/layout.h"

#include <inttypes.h>

#define MOST_COMPONENTS 1024 /* as many as fit in the region's window, and more than Lustre has */

struct records {
    struct log *log;
    struct region *region;
    enum darshan_module module;
    uint32_t version;
    bool swap;
    uint64_t start; /* of the current record, in the region's content */
    struct row row;
};

static bool wrong_record(struct records *records, const char *what, int64_t value)
{
    return region_damaged(records->region,
                          "the record at byte %" PRIu64 " of its content claims %s %" PRId64,
                          records->start, what, value);
}

static bool read_list(struct records *records, int64_t count, struct numbers *list)
{
    list->count = 0;
    for (int64_t i = 0; i < count; i++) {
        const uint8_t *word = region_take(records->region, WORD_BYTES);
        if (!word || !append_number(list, stored_i64(word, records->swap), records->log->reading))
            return false;
    }
    return true;
}

static bool read_targets(struct records *records, int64_t most)
{
    int64_t count = records->row.cells[LUSTRE_COMP_STRIPE_COUNT].integer;
    if (count < 0 || count > most)
        return wrong_record(records, "a stripe count of", count);
    return read_list(records, count, &records->log->lists[0]) &&
           log_component(records->log, &records->row);
}

/* The first component with a stripe size of -1, and all after it, are unused. */
static bool read_components(struct records *records)
{
    struct row *row = &records->row;
    const struct layout *layout = layout_find(ROW_LUSTRE, records->version, true);
    const size_t size = layout_bytes(layout);
    int64_t components = row->cells[LUSTRE_NUM_COMPONENTS].integer, used = 0;
    int64_t stripes = row->cells[LUSTRE_NUM_STRIPES].integer, used_stripes = 0;
    if (components < 0 || components > MOST_COMPONENTS)
        return wrong_record(records, "a component count of", components);
    if (stripes < 0 || stripes > MOST_STRIPES)
        return wrong_record(records, "a stripe count of", stripes);
    uint8_t stored[REGION_WINDOW];
    const uint8_t *data = region_take(records->region, (size_t)components * size);
    if (!data)
        return false;
    memcpy(stored, data, (size_t)components * size);
    for (; used < components; used++) {
        layout_decode(layout, stored + (size_t)used * size, records->swap, row);
        int64_t count = row->cells[LUSTRE_COMP_STRIPE_COUNT].integer;
        if (row->cells[LUSTRE_COMP_STRIPE_SIZE].integer == -1)
            break;
        if (count < 0 || count > stripes - used_stripes)
            return wrong_record(records, "a stripe count of", count);
        used_stripes += count;
    }
    row->cells[LUSTRE_NUM_COMPONENTS].integer = used;
    row->cells[LUSTRE_NUM_STRIPES].integer = used_stripes;
    for (int64_t i = 0; i < used; i++) {
        layout_decode(layout, stored + (size_t)i * size, records->swap, row);
        row->cells[LUSTRE_COMPONENT].integer = i + 1;
        if (!read_targets(records, used_stripes))
            return false;
    }
    return read_list(records, stripes - used_stripes, &records->log->lists[0]);
}

static bool read_segments(struct records *records)
{
    struct log *log = records->log;
    const bool swap = records->swap, mpiio = records->module == MODULE_DXT_MPIIO;
    const bool has_thread = records->version >= (mpiio ? 3 : 2);
    const bool has_offset = !mpiio || records->version >= 2;
    const int64_t counts[] = {[PARSE_READ] = records->row.cells[DXT_READ_COUNT].integer,
                              [PARSE_WRITE] = records->row.cells[DXT_WRITE_COUNT].integer};
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
        if (counts[op] < 0)
            return wrong_record(records, "a segment count of", counts[op]);
    if (records->row.rank == SHARED_RANK)
        return wrong_record(records, "rank", SHARED_RANK);
    struct sent sent;
    if (!log_row(log, &records->row, NULL, &sent))
        return false;
    struct parse_event event = {.name = sent.name,
                                .process = sent.process,
                                .layer = mpiio ? PARSE_MPIIO : PARSE_POSIX,
                                .thread = PARSE_NONE};
    for (int op = PARSE_WRITE; op >= PARSE_READ; op--) {
        event.op = op;
        for (int64_t i = 0; i < counts[op]; i++) {
            const uint8_t *data = region_take(records->region, (4 + has_thread) * WORD_BYTES);
            if (!data)
                return false;
            set_segment(&event, has_offset ? stored_i64(data, swap) : -1,
                        stored_i64(data + WORD_BYTES, swap),
                        stored_f64(data + 2 * WORD_BYTES, swap),
                        stored_f64(data + 3 * WORD_BYTES, swap));
            if (has_thread)
                event.thread = stored_i64(data + 4 * WORD_BYTES, swap);
            if (event.bytes == PARSE_NONE || isnan(event.duration_s))
                note_impossible(&log->impossible, "DXT segment");
            if (!reading_send(log->reading, PARSE_EVENT, &event))
                return false;
        }
    }
    return true;
}

static bool read_heatmap(struct records *records)
{
    struct log *log = records->log;
    const uint8_t *data = region_take(records->region, 4 * WORD_BYTES);
    if (!data)
        return false;
    double width_s = stored_f64(data, records->swap);
    int64_t bins = stored_i64(data + WORD_BYTES, records->swap);
    if (bins < 0 || bins > PARSE_MAX_BINS)
        return wrong_record(records, "a bin count of", bins);
    return read_list(records, bins, &log->lists[PARSE_WRITE]) &&
           read_list(records, bins, &log->lists[PARSE_READ]) &&
           log_heatmap(log, records->row.id, records->row.rank, width_s);
}

static bool read_servers(struct records *records)
{
    int64_t servers = records->row.cells[MDHIM_SERVERS].integer;
    if (servers < 0)
        return wrong_record(records, "a server count of", servers);
    if (!log_row(records->log, &records->row, NULL, NULL))
        return false;
    for (int64_t i = 0; i < servers; i++) {
        const uint8_t *calls = region_take(records->region, WORD_BYTES);
        if (!calls ||
            !log_mdhim_server(records->log, &records->row, i, stored_i64(calls, records->swap)))
            return false;
    }
    return servers || region_take(records->region, WORD_BYTES);
}

static bool read_fields(struct records *records, const struct layout *layout, size_t size)
{
    const uint8_t *data = region_take(records->region, size);
    if (!data)
        return false;
    layout_decode(layout, data, records->swap, &records->row);
    switch (records->module) {
    case MODULE_LUSTRE:
        if (records->version > 1)
            return read_components(records);
        complete_old_lustre(&records->row);
        return read_targets(records, MOST_STRIPES);
    case MODULE_DXT_POSIX:
    case MODULE_DXT_MPIIO:
        return read_segments(records);
    case MODULE_MDHIM:
        return read_servers(records);
    default:
        return log_row(records->log, &records->row, NULL, NULL);
    }
}

static bool read_key(struct records *records)
{
    records->start = records->region->position;
    const uint8_t *key = region_take(records->region, RECORD_KEY_BYTES);
    if (!key)
        return false;
    records->row.id = stored_u64(key, records->swap);
    records->row.rank = stored_i64(key + WORD_BYTES, records->swap);
    if (!records->row.id)
        return wrong_record(records, "id", 0);
    return log_has_rank(records->log, records->row.rank) ||
           wrong_record(records, "rank", records->row.rank);
}

static const struct layout *use_layout(struct records *records, enum row_kind kind)
{
    row_clear(&records->row, kind);
    return layout_find(kind, records->version, false);
}

void read_records(struct log *log, struct region *region, enum darshan_module module, bool swap,
                  bool names_whole)
{
    const struct module_facts *facts = &darshan_modules[module];
    struct records records;
    records.log = log;
    records.region = region;
    records.module = module;
    records.version = log->job->modules[module].version;
    records.swap = swap;
    if (module == MODULE_APMPI || module == MODULE_APXC) {
        const struct layout *header =
            use_layout(&records, module == MODULE_APMPI ? ROW_APMPI_HEADER : ROW_APXC_HEADER);
        if (!read_key(&records) || !read_fields(&records, header, layout_bytes(header)))
            return;
    }
    const struct layout *layout =
        module == MODULE_HEATMAP ? NULL : use_layout(&records, facts->row);
    size_t size = layout ? layout_bytes(layout) : 0, named = 0, nameless = 0;
    while (region_has(region, 1) && read_key(&records)) {
        *(names_has(&log->names, records.row.id) ? &named : &nameless) += 1;
        if (!(layout ? read_fields(&records, layout, size) : read_heatmap(&records)))
            return;
    }
    /* With records of another size, what is taken for an id is right only now and then. */
    if (names_whole && !facts->nameless && module != MODULE_DFS && module != MODULE_DAOS && named &&
        nameless >= named && nameless > 1)
        region_damaged(region,
                       "%zu of its %zu records have no name, so they are not of the known size",
                       nameless, named + nameless);
}
