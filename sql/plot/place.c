/* Choosing what places a log's bytes in time. For each layer and direction: the trace; else
 * Darshan's heatmap, which cannot tell files apart; else each file's span. */
#include "sql/plot/parts.h"

/* A heatmap stands for files that hold this share of all that it saw. */
#define HEAT_SHARE 0.99
/* A trace that holds less than this gives way to a heatmap. */
#define TRACE_SHARE 0.9
/* Darshan's older logs know their length only to the second. */
#define END_SLACK_S 2

/* One layer and direction of a log. */
struct stream {
    int64_t all_bytes; /* selected or not */
    int32_t group;     /* the only one that may hold most bytes */
    int64_t lead;      /* by how much it leads the others so far */
    int64_t traced;    /* of the group's bytes */
    struct heat_load load;
    bool by_heat;
};

/* Nearly all times are within, and fmin() and fmax() are calls. */
static double clamped(double time_s, double from_s, double to_s)
{
    return time_s >= from_s && time_s <= to_s ? time_s : fmin(fmax(time_s, from_s), to_s);
}

void place_interval(struct placing *placing, struct interval interval)
{
    const struct plot_job *job = placing->job;
    double shift_s = interval.log->shift_s;
    interval.from_s = clamped(interval.from_s + shift_s, job->from_s, job->to_s);
    interval.to_s = clamped(interval.to_s + shift_s, interval.from_s, job->to_s);
    add_count(&placing->sources.bytes[interval.source], placing->take(placing->context, &interval));
}

int32_t group_of(const struct placing *placing, const struct part *part)
{
    if (!part_in_layer(part, placing->layer) || !file_shown(placing->job, part->file))
        return -1;
    return placing->groups ? placing->groups[part->file] : 0;
}

/* Boyer and Moore's vote finds a majority, if there is one, with no table of groups. */
static void vote(struct stream *stream, int32_t group, int64_t bytes)
{
    if (group == stream->group) {
        add_count(&stream->lead, bytes);
    } else if (bytes > stream->lead) {
        stream->group = group;
        stream->lead = bytes - stream->lead;
    } else {
        stream->lead -= bytes;
    }
}

static void survey(const struct placing *placing, const struct plot_parts *parts,
                   const struct coverage *coverage, struct stream streams[PARSE_LAYERS][2])
{
    for (const struct part *part = parts->items; part < parts->items + parts->count; part++) {
        int32_t group = group_of(placing, part);
        if (group >= 0)
            vote(&streams[part->layer][part->op], group, part->bytes);
    }
    for (const struct part *part = parts->items; part < parts->items + parts->count; part++) {
        struct stream *stream = &streams[part->layer][part->op];
        if (group_of(placing, part) != stream->group)
            continue;
        const struct covered *covered = coverage_of(coverage, part);
        if (covered)
            add_count(&stream->traced,
                      covered->traced < part->bytes ? covered->traced : part->bytes);
        struct heat_load *load = &stream->load;
        if (!load->bytes || part->first_s < load->first_s)
            load->first_s = part->first_s;
        if (!load->bytes || part->last_s > load->last_s)
            load->last_s = part->last_s;
        add_count(&load->bytes, part->bytes);
        load->parts = parts;
        load->group = stream->group;
        load->file = part->file;
    }
}

static void place_heatmaps(struct placing *placing, const struct plot_log *log,
                           const struct plot_parts *parts, const struct coverage *coverage,
                           struct stream streams[PARSE_LAYERS][2])
{
    struct store *store = placing->job->store;
    sqlite3_stmt *row = store_query(store,
                                    "SELECT layer, read_bytes, written_bytes FROM log_layer "
                                    "WHERE id " STORE_OWNED
                                    " AND EXISTS (SELECT 1 FROM heat h WHERE h.id " STORE_OWNED ")",
                                    "i", log->id);
    bool has_heat = false;
    while (store_step(store, row)) {
        unsigned layer = (unsigned)sqlite3_column_int(row, 0);
        for (int op = PARSE_READ; layer < PARSE_LAYERS && op <= PARSE_WRITE; op++)
            add_count(&streams[layer][op].all_bytes, store_integer(row, 1 + op));
        has_heat = true;
    }
    if (!has_heat)
        return;
    survey(placing, parts, coverage, streams);
    for (int layer = 0; layer < PARSE_LAYERS; layer++)
        for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
            struct stream *stream = &streams[layer][op];
            double bytes = (double)stream->load.bytes;
            stream->load.has_company = stream->load.bytes < stream->all_bytes;
            stream->by_heat = bytes > 0 && bytes >= HEAT_SHARE * (double)stream->all_bytes &&
                              (double)stream->traced < TRACE_SHARE * bytes &&
                              place_heat(placing, log, layer, op, &stream->load);
        }
}

/* A shared record says how much its slowest rank moved, though not in which direction. */
static void place_slowest_rank(struct placing *placing, const struct part *part,
                               struct interval *rest)
{
    struct store *store = placing->job->store;
    sqlite3_stmt *row = store_query(
        store,
        "SELECT slowest_rank, slowest_bytes, 1.0 * coalesce(read_bytes, 0) +"
        "       coalesce(written_bytes, 0) FROM file_io WHERE id = ?1 AND slowest_rank NOTNULL",
        "i", STORE_FIRST_ID(rest->log->id) + part->row);
    while (store_step(store, row)) {
        struct interval own = *rest;
        if (!placing->by_rank.count)
            load_ranks(placing->job, rest->log->id, &placing->by_rank);
        own.process =
            process_id(rest->log, process_of_rank(&placing->by_rank, store_integer(row, 0)));
        own.bytes = share_of(rest->bytes, sqlite3_column_double(row, 1), store_real(row, 2));
        own.estimated = true;
        rest->bytes -= own.bytes;
        place_interval(placing, own);
    }
}

static void place_span(struct placing *placing, const struct plot_log *log, const struct part *part,
                       const struct covered *covered)
{
    struct interval span = {
        .log = log,
        .file = part->file,
        .process = process_id(log, part->process),
        .op = part->op,
        .from_s = part->first_s,
        .to_s = part->last_s,
        .bytes = part->bytes,
        .offset = PARSE_NONE,
        .calls = (double)part->calls,
        .source = PLOT_SPANS,
    };
    bool one_process = part->process != SHARED || log->processes == 1;
    if (covered) {
        span.bytes -= covered->quota;
        span.calls = fmax(span.calls - (double)covered->calls, 0);
        if (!span.bytes)
            return;
        if (one_process && covered->end_s < span.to_s)
            span.from_s = fmax(span.from_s, covered->end_s);
        placing->sources.short_trace = true;
    }
    double end_s = (isnan(log->to_s) ? placing->job->to_s : log->to_s) - log->shift_s;
    if (!(span.from_s <= span.to_s && span.from_s <= end_s + END_SLACK_S)) {
        span.from_s = log->from_s - log->shift_s;
        span.to_s = end_s;
        span.source = PLOT_RUN;
    }
    /* The span of one call is that call, and one within a bin is as exact as the figure. */
    span.estimated = span.source == PLOT_RUN ||
                     (span.calls != 1 && span.to_s - span.from_s > plot_bin_width(placing->window));
    if (placing->by_process && part->process == SHARED && !covered)
        place_slowest_rank(placing, part, &span);
    place_interval(placing, span);
}

static void place_log(struct placing *placing, const struct plot_log *log,
                      const struct plot_parts *parts)
{
    struct stream streams[PARSE_LAYERS][2] = {0};
    struct coverage coverage;
    if (coverage_load(placing, log, &coverage)) {
        if (!placing->traces_first)
            place_heatmaps(placing, log, parts, &coverage, streams);
        for (const struct part *part = parts->items; part < parts->items + parts->count; part++) {
            const struct stream *stream = &streams[part->layer][part->op];
            int32_t group = group_of(placing, part);
            if (group < 0 || (stream->by_heat && group == stream->group))
                continue;
            struct covered *covered = coverage_of(&coverage, part);
            if (covered) {
                covered->wanted = true;
                covered->quota = covered->traced < part->bytes ? covered->traced : part->bytes;
            }
            place_span(placing, log, part, covered);
        }
        place_trace(placing, log, &coverage);
    }
    parse_index_clear(&coverage.index);
    parse_index_clear(&placing->by_rank);
}

bool place_bytes(struct placing *placing)
{
    struct plot_job *job = placing->job;
    placing->sources = (struct plot_sources){0};
    for (size_t i = 0; i < job->log_count && store_ok(job->store); i++) {
        const struct plot_parts *parts = parts_take(job, &job->logs[i]);
        if (parts && parts->count)
            place_log(placing, &job->logs[i], parts);
        parts_release(job, &job->logs[i]);
    }
    return store_ok(job->store);
}
