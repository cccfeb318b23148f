#include "libparse/darshan/log.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

static const struct parse_name nowhere = {0};

struct log log_open(const struct job *job, const struct source *source, enum parse_form form,
                    struct reading *reading)
{
    return (struct log){.job = job,
                        .path = source->path,
                        .form = form,
                        .reading = reading,
                        .names = names_open(job, reading),
                        .over_daos = over_daos_open(),
                        .ranks.value_size = sizeof(bool)};
}

void log_close(struct log *log)
{
    names_close(&log->names);
    over_daos_close(&log->over_daos);
    parse_index_clear(&log->ranks);
    for (size_t i = 0; i < COUNT_OF(log->lists); i++)
        free(log->lists[i].items);
}

bool log_begin(struct log *log)
{
    log->name = read_log_name(log->path, log->job->command);
    log->run = job_run(log->job, &log->name, log->form);
    return reading_send(log->reading, PARSE_RUN, &log->run);
}

bool log_restart(struct log *log)
{
    log_close(log);
    *log = log_open(log->job, &(struct source){.path = log->path}, log->form, log->reading);
    return reading_send(log->reading, PARSE_RESTART, NULL);
}

/* Sibling processes may differ in nothing but their run time. Only its fraction counts, because
 * darshan-convert takes a second off that of an older log. */
static uint64_t content_of(const struct log *log)
{
    const struct job *job = log->job;
    int64_t facts[] = {job->uid,    job->id,          job->start,
                       job->nprocs, job->fork_parent, round_as_printed(job->run_s, 1e4) % 10000};
    return XXH3_64bits_withSeed(facts, sizeof facts, log->content) | 1;
}

/* A process's own log may be read while it still changes, and only its start and rank stay. */
static uint64_t identity_of_live_log(const struct log *log)
{
    const struct job *job = log->job;
    int64_t facts[] = {job->uid, job->id, job->start, job->start_ns, log->last_rank};
    return XXH3_64bits(facts, sizeof facts) | 1;
}

bool log_finish(struct log *log, bool whole)
{
    struct parse_run *run = &log->run;
    job_warn(log->job, log->form, log->reading);
    if (log->impossible.count)
        reading_warn(log->reading, PARSE_DOUBT, "impossible-values", NULL,
                     "%" PRId64 " impossible %s, such as a negative time, left out of totals; the "
                     "first is a %s",
                     log->impossible.count, log->impossible.count == 1 ? "value" : "values",
                     log->impossible.first);
    if (log->has_nonblocking)
        reading_warn(log->reading, PARSE_DOUBT, "nonblocking-io", NULL,
                     "Darshan times only the start of a non-blocking MPI-IO call, so the program "
                     "may have waited longer");
    for (size_t module = 0; module < MODULES; module++)
        whole &= !log->job->modules[module].lost;
    if (job_killed(log->job) && log->ranks.count && !log->has_shared)
        run->processes = (int64_t)log->ranks.count;
    run->content = content_of(log);
    run->complete_copy = whole;
    if (job_killed(log->job) && run->exact_start && !run->merged && log->ranks.count == 1)
        run->snapshot_of = identity_of_live_log(log);
    return reading_send(log->reading, PARSE_RUN, run);
}

bool append_number(struct numbers *list, int64_t number, struct reading *reading)
{
    if (list->count == list->capacity &&
        !parse_reserve(&list->items, &list->capacity, list->count + 64, sizeof *list->items))
        return reading_out_of_memory(reading);
    list->items[list->count++] = number;
    return true;
}

static int32_t send_process(struct log *log, int64_t rank, const char *host)
{
    bool alone = log->job->nprocs == 1;
    if (rank == SHARED_RANK && !alone) {
        log->has_shared = true;
        return PARSE_ALL_PROCESSES;
    }
    rank = alone ? 0 : rank;
    size_t count = log->ranks.count;
    int32_t index = count && rank == log->last_rank
                        ? log->last_process
                        : parse_index_add(&log->ranks, &rank, sizeof rank);
    if (index < 0) {
        reading_out_of_memory(log->reading);
        return PARSE_ALL_PROCESSES;
    }
    log->last_rank = rank;
    log->last_process = index;
    bool *has_host = parse_index_value(&log->ranks, index);
    if ((size_t)index == count || (host && !*has_host)) {
        *has_host = host;
        int64_t pid = alone && !log->run.merged ? log->name.pid : PARSE_NONE;
        reading_send(log->reading, PARSE_PROCESS, &(struct parse_process){index, rank, pid, host});
    }
    return index;
}

/* The marker is -1, which some releases sum over the ranks. */
static void clear_markers(const struct log *log, struct row *row)
{
    const struct parse_module *kind = parse_module(row->kind);
    int64_t summed = row->rank == SHARED_RANK ? -log->job->nprocs : -1;
    for (size_t i = 0; i < kind->counter_count; i++) {
        union parse_cell *cell = &row->cells[i];
        if (cell->integer >= 0)
            continue;
        if (row->kind == ROW_LUSTRE && i == LUSTRE_COMP_EXT_END)
            continue; /* there it means the end of the file */
        if (kind->counters[i].type == PARSE_INTEGER &&
            (cell->integer == -1 || cell->integer == summed))
            cell->integer = PARSE_NONE;
        else if (kind->counters[i].type == PARSE_REAL && cell->real == -1)
            cell->real = NAN;
    }
}

static void clear_sync_times(struct log *log, struct row *row)
{
    if (row->kind == ROW_APMPI_HEADER)
        log->sync_timed = row->cells[APMPI_SYNC_FLAG].integer > 0;
    if (log->sync_timed)
        return;
    if (row->kind == ROW_APMPI_HEADER) {
        row->cells[MPI_TOTAL_COMM_SYNC_TIME_VARIANCE].real = NAN;
        return;
    }
    for (size_t i = MPI_BARRIER_TOTAL_SYNC_TIME; i <= MPI_TOTAL_COMM_SYNC_TIME; i++)
        if (i != MPI_TOTAL_COMM_TIME)
            row->cells[i].real = NAN;
}

/* A DFS file and its DAOS object share an id, and so a name: the file's if it has one. */
static int32_t send_object_name(struct log *log, const struct row *row,
                                const struct parse_totals *totals)
{
    char text[96];
    if (row->kind == ROW_DAOS && !names_has(&log->names, row->id)) {
        snprintf(text, sizeof text, "%" PRIu64 ".%" PRIu64,
                 (uint64_t)row->cells[DAOS_OID_HI].integer,
                 (uint64_t)row->cells[DAOS_OID_LO].integer);
        names_add(&log->names, row->id, span_of(text));
    }
    int32_t name = names_text_of(&log->names, row->id);
    if (name < 0)
        return -1;
    const union parse_cell *pool =
        &row->cells[row->kind == ROW_DAOS ? (size_t)DAOS_POOL_UUID : (size_t)DFS_POOL_UUID];
    struct parse_name place = {.fs_type = "daos"};
    if (pool[0].text && pool[1].text) {
        snprintf(text, sizeof text, "%s:%s", pool[0].text, pool[1].text);
        place.mount = text;
    }
    name = over_daos_find(&log->over_daos, &log->names, name, row, totals);
    return names_send(&log->names, name, &place);
}

/* Sets the name of the row, and that of the file whose totals it adds to. */
static void send_names(struct log *log, const struct row *row, const struct parse_name *place,
                       int32_t *name, struct parse_totals *totals)
{
    struct names *names = &log->names;
    int32_t *file = &totals->name;
    if (row->kind == ROW_BGQ || (row->kind >= ROW_APMPI && row->kind <= ROW_APXC_HEADER)) {
        *name = *file = PARSE_NO_NAME;
        return;
    }
    if (row->kind == ROW_DFS || row->kind == ROW_DAOS) {
        *name = *file = send_object_name(log, row, totals);
        return;
    }
    int32_t text = names_text_of(names, row->id);
    if (text >= 0 && (row->kind == ROW_H5D || row->kind == ROW_PNETCDF_VAR)) {
        uint64_t file_id = (uint64_t)row->cells[H5D_FILE_REC_ID].integer; /* first in both */
        *file = names_send(names, names_file_of(names, text, file_id), NULL);
        *name = names_send(names, text, &nowhere);
        return;
    }
    if (text >= 0 && row->kind == ROW_MPIIO &&
        (log->job->modules[MODULE_DFS].bytes || log->job->modules[MODULE_DAOS].bytes))
        over_daos_note(&log->over_daos, names, text, row->rank, totals);
    *name = *file = names_send(names, text, place);
}

static const char *host_of(const struct row *row)
{
    if (row->kind == ROW_DXT_POSIX || row->kind == ROW_DXT_MPIIO)
        return row->cells[DXT_HOSTNAME].text;
    return row->kind == ROW_APMPI ? row->cells[MPI_PROCESSOR_NAME].text : NULL;
}

bool log_row(struct log *log, struct row *row, const struct parse_name *place, struct sent *sent)
{
    clear_markers(log, row);
    if (row->kind == ROW_APMPI || row->kind == ROW_APMPI_HEADER)
        clear_sync_times(log, row);
    log->has_nonblocking |= row->kind == ROW_MPIIO && (row->cells[MPIIO_NB_READS].integer > 0 ||
                                                       row->cells[MPIIO_NB_WRITES].integer > 0);
    struct parse_counters counters = {row->kind, PARSE_NO_NAME, row->rank, row->id, row->cells};
    struct parse_totals totals;
    bool has_totals = totals_of(row, log->job, &totals, &log->impossible);
    send_names(log, row, place, &counters.name, &totals);
    int32_t process = send_process(log, row->rank, host_of(row));
    if (sent)
        *sent = (struct sent){counters.name, process};
    if (!reading_send(log->reading, PARSE_COUNTERS, &counters))
        return false;
    if (!has_totals)
        return true;
    totals.process = process;
    log->content += totals_hash(row);
    return reading_send(log->reading, PARSE_TOTALS, &totals);
}

static bool send_part(struct log *log, const struct row *whole, enum row_kind kind,
                      const union parse_cell *cells)
{
    int32_t name = names_send(&log->names, names_text_of(&log->names, whole->id), NULL);
    return reading_send(log->reading, PARSE_COUNTERS,
                        &(struct parse_counters){kind, name, whole->rank, whole->id, cells});
}

bool log_mdhim_server(struct log *log, const struct row *store, int64_t position, int64_t calls)
{
    union parse_cell cells[MDHIM_SERVER_CELLS] = {{position}, {calls == -1 ? PARSE_NONE : calls}};
    return send_part(log, store, ROW_MDHIM_SERVER, cells);
}

void complete_old_lustre(struct row *row)
{
    row->cells[LUSTRE_NUM_COMPONENTS].integer = row->cells[LUSTRE_COMPONENT].integer = 1;
    row->cells[LUSTRE_NUM_STRIPES] = row->cells[LUSTRE_COMP_STRIPE_COUNT];
    row->cells[LUSTRE_COMP_EXT_START].integer = 0;
    row->cells[LUSTRE_COMP_EXT_END].integer = -1;
}

static int64_t known_size(int64_t value)
{
    return value < 0 ? PARSE_NONE : value;
}

bool log_component(struct log *log, struct row *component)
{
    const union parse_cell *cells = component->cells;
    struct numbers *targets = &log->lists[0];
    struct sent sent;
    int32_t text = names_text_of(&log->names, component->id);
    names_note_lustre(&log->names, text);
    if (!log_row(log, component, NULL, &sent))
        return false;
    for (size_t i = 0; i < targets->count; i++) {
        int64_t *target = &targets->items[i];
        union parse_cell part[LUSTRE_OST_CELLS] = {
            cells[LUSTRE_COMPONENT], {(int64_t)i}, {*target == -1 ? PARSE_NONE : *target}};
        send_part(log, component, ROW_LUSTRE_OST, part);
        *target = known_size(*target);
    }
    if (cells[LUSTRE_COMPONENT].integer == 1)
        log->sending_stripes = names_claim_stripes(&log->names, text);
    struct parse_stripes stripes = {sent.name,
                                    known_size(cells[LUSTRE_COMP_STRIPE_SIZE].integer),
                                    known_size(cells[LUSTRE_COMP_EXT_START].integer),
                                    known_size(cells[LUSTRE_COMP_EXT_END].integer),
                                    targets->count,
                                    targets->items};
    if (log->sending_stripes)
        reading_send(log->reading, PARSE_STRIPES, &stripes);
    return log->reading->status == PARSE_OK;
}

bool log_heatmap(struct log *log, uint64_t id, int64_t rank, double width_s)
{
    static const char *const names[] = {[PARSE_POSIX] = "heatmap:POSIX",
                                        [PARSE_STDIO] = "heatmap:STDIO",
                                        [PARSE_DFS] = "heatmap:DFS",
                                        [PARSE_DAOS] = "heatmap:DAOS",
                                        [PARSE_MPIIO] = "heatmap:MPIIO"};
    struct parse_heatmap heatmap = {
        .record_id = id, .width_s = width_s, .bins = log->lists[PARSE_READ].count};
    int32_t text = names_text_of(&log->names, id);
    if (text < 0)
        return false;
    while (heatmap.layer < COUNT_OF(names) &&
           strcmp(names[heatmap.layer], names_text(&log->names, text)) != 0)
        heatmap.layer++;
    if (heatmap.layer == COUNT_OF(names) || !heatmap.bins)
        return true;
    if (!(width_s > 0 && width_s < LONGEST_S)) {
        note_impossible(&log->impossible, "HEATMAP_F_BIN_WIDTH_SECONDS");
        return true;
    }
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        int64_t *bytes = log->lists[op].items;
        heatmap.bytes[op] = bytes;
        for (size_t bin = 0; bin < heatmap.bins; bin++) {
            if (bytes[bin] < 0) {
                note_impossible(&log->impossible, "HEATMAP bin");
                bytes[bin] = 0;
            }
        }
    }
    heatmap.name = names_send(&log->names, text, &nowhere);
    heatmap.process = send_process(log, rank, NULL);
    return reading_send(log->reading, PARSE_HEATMAP, &heatmap);
}
