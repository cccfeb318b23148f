/* Every dump in the corpus gives the records of its binary log, to the precision printed. */
#include "libparse/darshan/tests/samples.h"

struct pair {
    const char *path;
    const struct parsed *log, *dump;
};

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            cr_assert_fail("%s: %s", pair->path, #condition);                                      \
    } while (0)

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool near(double a, double b, double step)
{
    return isnan(a) ? isnan(b) : fabs(a - b) <= step + fabs(a) * 1e-15;
}

static void check_name(const struct pair *pair, int32_t in_log, int32_t in_dump)
{
    REQUIRE((in_log == PARSE_NO_NAME) == (in_dump == PARSE_NO_NAME));
    if (in_log == PARSE_NO_NAME)
        return;
    const struct parse_name *a = &pair->log->name[in_log], *b = &pair->dump->name[in_dump];
    /* A dump has the name of a DAOS object only if that has a DFS record too. */
    REQUIRE(same_text(a->text, b->text) ||
            (same_text(a->fs_type, "daos") && same_text(a->text, "/")));
    REQUIRE(same_text(a->mount, b->mount) && same_text(a->fs_type, b->fs_type));
}

static int64_t rank_of(const struct parsed *parsed, int32_t process)
{
    return process == PARSE_ALL_PROCESSES ? -1 : parsed->process[process].rank;
}

static void check_run(const struct pair *pair)
{
    const struct parse_run *a = &pair->log->run, *b = &pair->dump->run;
    REQUIRE(a->origin == b->origin && a->job_id == b->job_id && a->uid == b->uid);
    REQUIRE(same_text(a->user, b->user) && a->job_id_is_pid == b->job_id_is_pid);
    REQUIRE(same_text(a->command, b->command) || strstr(a->command, "<TRUNCATED>"));
    REQUIRE(floor(a->origin_time) == b->origin_time && near(a->elapsed_s, b->elapsed_s, 1e-4));
    REQUIRE(a->processes == b->processes && a->merged == b->merged);
    if (b->form == PARSE_EVENT_DUMP)
        REQUIRE(a->short_events == b->short_events && !b->complete_copy);
    else
        REQUIRE(a->short_totals == b->short_totals && a->content == b->content && b->complete_copy);
}

/* Whether the dump may lack a figure that the tool loses in an old POSIX record. */
static bool is_lost_figure(size_t kind, size_t cell)
{
    return kind == ROW_POSIX && cell >= POSIX_F_META_TIME && cell <= POSIX_F_VARIANCE_RANK_BYTES;
}

static void check_row(const struct pair *pair, const struct parse_counters *a,
                      const struct parse_counters *b)
{
    const struct parse_module *kind = parse_module(a->module);
    REQUIRE(a->record_id == b->record_id && a->rank == b->rank);
    check_name(pair, a->name, b->name);
    for (size_t i = 0; i < kind->counter_count; i++) {
        union parse_cell x = a->values[i], y = b->values[i];
        enum parse_counter_type type = kind->counters[i].type;
        bool same = type == PARSE_TEXT   ? same_text(x.text, y.text)
                    : type == PARSE_REAL ? near(x.real, y.real, 1e-6)
                                         : x.integer == y.integer;
        bool unprinted = (a->module == ROW_LUSTRE && i >= LUSTRE_OSTS) ||
                         (a->module == ROW_POSIX && i >= POSIX_FOPENS);
        if (!same && !(unprinted && y.integer == PARSE_NONE) &&
            !(is_lost_figure(a->module, i) && (isnan(y.real) || (a->rank >= 0 && y.real == 0))))
            cr_assert_fail("%s: %s", pair->path, kind->counters[i].name);
    }
}

static void check_rows(const struct pair *pair, size_t kind)
{
    const struct parse_counters *b = pair->dump->counters, *end = b + pair->dump->counters_count;
    for (size_t i = 0; i < pair->log->counters_count; i++) {
        if (pair->log->counters[i].module != kind)
            continue;
        while (b < end && b->module != kind)
            b++;
        REQUIRE(b < end);
        check_row(pair, &pair->log->counters[i], b++);
    }
    for (; b < end; b++)
        REQUIRE(b->module != kind);
}

static void check_totals(const struct pair *pair, enum parse_layer layer)
{
    const struct parse_totals *b = pair->dump->totals, *end = b + pair->dump->totals_count;
    for (size_t i = 0; i < pair->log->totals_count; i++) {
        const struct parse_totals *a = &pair->log->totals[i];
        if (a->layer != layer)
            continue;
        while (b < end && b->layer != layer)
            b++;
        REQUIRE(b < end);
        check_name(pair, a->name, b->name);
        REQUIRE(rank_of(pair->log, a->process) == rank_of(pair->dump, b->process));
        for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
            REQUIRE(a->transfer[op].bytes == b->transfer[op].bytes &&
                    near(a->transfer[op].last_s, b->transfer[op].last_s, 2e-6));
        b++;
    }
}

static void check_heatmaps(const struct pair *pair)
{
    REQUIRE(pair->log->heatmap_count == pair->dump->heatmap_count);
    for (size_t i = 0; i < pair->log->heatmap_count; i++) {
        const struct parse_heatmap *a = &pair->log->heatmap[i], *b = &pair->dump->heatmap[i];
        REQUIRE(a->layer == b->layer && a->bins == b->bins && near(a->width_s, b->width_s, 1e-6));
        for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
            REQUIRE(memcmp(a->bytes[op], b->bytes[op], a->bins * sizeof(int64_t)) == 0);
    }
    REQUIRE(pair->log->stripes_count == pair->dump->stripes_count);
}

static void check_events(const struct pair *pair)
{
    int64_t bytes[PARSE_LAYERS][2] = {{0}};
    REQUIRE(pair->log->event_count == pair->dump->event_count);
    for (size_t i = 0; i < pair->log->event_count; i++) {
        const struct parse_event *a = &pair->log->event[i], *b = &pair->dump->event[i];
        check_name(pair, a->name, b->name);
        REQUIRE(rank_of(pair->log, a->process) == rank_of(pair->dump, b->process));
        REQUIRE(
            same_text(pair->log->process[a->process].host, pair->dump->process[b->process].host));
        REQUIRE(a->layer == b->layer && a->op == b->op && a->thread == b->thread);
        REQUIRE(a->offset == b->offset && a->bytes == b->bytes);
        REQUIRE(near(a->start_s, b->start_s, 1e-4) && near(a->duration_s, b->duration_s, 2e-4));
        bytes[a->layer][a->op] += a->bytes;
    }
    for (enum parse_layer layer = 0; layer < PARSE_LAYERS; layer++)
        for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
            REQUIRE(layer_bytes(pair->dump, layer, op) == bytes[layer][op]);
}

/* The tool's faults change whole records in two assembled logs, and most dumps have no APXC. */
static void check_counters(const struct pair *pair)
{
    bool drops_posix = strstr(pair->path, "synthetic-layouts-3.00");
    bool moves_lists = strstr(pair->path, "synthetic-lustre-heatmap");
    for (size_t kind = 0; kind < ROW_KINDS; kind++)
        if (kind != ROW_DXT_POSIX && kind != ROW_DXT_MPIIO && !(drops_posix && kind == ROW_POSIX) &&
            !(moves_lists && kind == ROW_LUSTRE_OST) &&
            ((kind != ROW_APXC && kind != ROW_APXC_HEADER) || strstr(pair->path, ".all-")))
            check_rows(pair, kind);
    for (enum parse_layer layer = drops_posix; layer < PARSE_LAYERS; layer++)
        check_totals(pair, layer);
    if (!moves_lists)
        check_heatmaps(pair);
}

static size_t check_dumps(const char *endings)
{
    size_t count = 0;
    for (char **path = matching(corpus(text_of("darshan/*.%s.txt.xz", endings))); *path; path++) {
        if (strstr(*path, "-ppc32-1."))
            continue;
        const char *end = strstr(*path, ".parser.");
        end = end ? end : strstr(*path, ".all-") ? strstr(*path, ".all-") : strstr(*path, ".dxt");
        char *log = matching(text_of("%.*s.darshan*", (int)(end - *path), *path))[0];
        struct pair pair = {*path, parse_one(log, NULL), parse_one(*path, NULL)};
        check_run(&pair);
        if (pair.dump->run.form == PARSE_EVENT_DUMP) {
            check_events(&pair);
            check_rows(&pair, ROW_DXT_POSIX);
            check_rows(&pair, ROW_DXT_MPIIO);
        } else {
            check_counters(&pair);
        }
        count++;
    }
    return count;
}

Test(darshan_dumps, of_counters_match_their_logs)
{
    cr_assert_gt(check_dumps("{parser,all-*}"), 120);
}

Test(darshan_dumps, of_traces_match_their_logs)
{
    cr_assert_gt(check_dumps("dxt*"), 20);
}
