#include "libparse/darshan/dump_record.h"

#include "libparse/darshan/dump.h"

#include <stdio.h>

/* What tools before 3.4.6 call the counters that have since been renamed. */
static const struct alias {
    const char *name;
    enum row_kind kind;
    uint16_t cell;
} aliases[] = {
    {"POSIX_F_OPEN_TIMESTAMP", ROW_POSIX, POSIX_F_OPEN_START_TIMESTAMP},
    {"POSIX_F_CLOSE_TIMESTAMP", ROW_POSIX, POSIX_F_CLOSE_END_TIMESTAMP},
    {"MPIIO_F_OPEN_TIMESTAMP", ROW_MPIIO, MPIIO_F_OPEN_START_TIMESTAMP},
    {"MPIIO_F_CLOSE_TIMESTAMP", ROW_MPIIO, MPIIO_F_CLOSE_END_TIMESTAMP},
    {"HDF5_OPENS", ROW_H5F, H5F_OPENS},
    {"HDF5_F_OPEN_TIMESTAMP", ROW_H5F, H5F_F_OPEN_START_TIMESTAMP},
    {"HDF5_F_CLOSE_TIMESTAMP", ROW_H5F, H5F_F_CLOSE_END_TIMESTAMP},
    {"HDF5_F_OPEN_START_TIMESTAMP", ROW_H5F, H5F_F_OPEN_START_TIMESTAMP},
    {"HDF5_F_CLOSE_START_TIMESTAMP", ROW_H5F, H5F_F_CLOSE_START_TIMESTAMP},
    {"HDF5_F_OPEN_END_TIMESTAMP", ROW_H5F, H5F_F_OPEN_END_TIMESTAMP},
    {"HDF5_F_CLOSE_END_TIMESTAMP", ROW_H5F, H5F_F_CLOSE_END_TIMESTAMP},
    {"PNETCDF_INDEP_OPENS", ROW_PNETCDF_FILE, PNETCDF_FILE_OPENS},
    {"PNETCDF_COLL_OPENS", ROW_PNETCDF_FILE, PNETCDF_FILE_OPENS},
    {"PNETCDF_F_OPEN_TIMESTAMP", ROW_PNETCDF_FILE, PNETCDF_FILE_F_OPEN_START_TIMESTAMP},
    {"PNETCDF_F_CLOSE_TIMESTAMP", ROW_PNETCDF_FILE, PNETCDF_FILE_F_CLOSE_END_TIMESTAMP},
    {"PNETCDF_F_OPEN_START_TIMESTAMP", ROW_PNETCDF_FILE, PNETCDF_FILE_F_OPEN_START_TIMESTAMP},
    {"PNETCDF_F_CLOSE_START_TIMESTAMP", ROW_PNETCDF_FILE, PNETCDF_FILE_F_CLOSE_START_TIMESTAMP},
    {"PNETCDF_F_OPEN_END_TIMESTAMP", ROW_PNETCDF_FILE, PNETCDF_FILE_F_OPEN_END_TIMESTAMP},
    {"PNETCDF_F_CLOSE_END_TIMESTAMP", ROW_PNETCDF_FILE, PNETCDF_FILE_F_CLOSE_END_TIMESTAMP},
    {"LUSTRE_STRIPE_SIZE", ROW_LUSTRE, LUSTRE_COMP_STRIPE_SIZE},
    {"LUSTRE_STRIPE_WIDTH", ROW_LUSTRE, LUSTRE_COMP_STRIPE_COUNT},
};

/* The last counter that every release prints. */
static const uint16_t final_cells[ROW_KINDS] = {
    [ROW_POSIX] = POSIX_F_VARIANCE_RANK_BYTES,
    [ROW_MPIIO] = MPIIO_F_VARIANCE_RANK_BYTES,
    [ROW_STDIO] = STDIO_F_VARIANCE_RANK_BYTES,
    [ROW_H5F] = H5F_F_META_TIME,
    [ROW_H5D] = H5D_F_VARIANCE_RANK_BYTES,
    [ROW_PNETCDF_FILE] = PNETCDF_FILE_F_WAIT_TIME,
    [ROW_PNETCDF_VAR] = PNETCDF_VAR_F_VARIANCE_RANK_BYTES,
    [ROW_DFS] = DFS_F_SLOWEST_RANK_TIME,
    [ROW_DAOS] = DAOS_F_SLOWEST_RANK_TIME,
    [ROW_BGQ] = BGQ_F_TIMESTAMP,
    [ROW_MDHIM] = MDHIM_F_GET_MAX_DURATION,
    [ROW_LUSTRE] = LUSTRE_COMP_STRIPE_COUNT,
    [ROW_APMPI] = MPI_TOTAL_COMM_TIME,
    [ROW_APMPI_HEADER] = MPI_TOTAL_COMM_TIME_VARIANCE,
    [ROW_APXC] = APXC_CELLS - 1,
    [ROW_APXC_HEADER] = APXC_APPLICATION_ID,
    [ROW_CP] = CP_F_VARIANCE_RANK_BYTES,
};

static size_t final_cell(const struct dump_record *record)
{
    if (!record->old_module_name)
        return final_cells[record->row.kind];
    return record->module == MODULE_H5F ? (size_t)H5F_F_CLOSE_END_TIMESTAMP
                                        : (size_t)PNETCDF_FILE_F_CLOSE_END_TIMESTAMP;
}

void record_start(struct dump_record *record, struct span counter)
{
    enum row_kind kind = record->module == MODULES ? ROW_CP : darshan_modules[record->module].row;
    if (kind == ROW_APXC && span_is(counter, "APXC_GROUPS"))
        kind = ROW_APXC_HEADER;
    if (kind == ROW_APMPI && span_is(counter, "MPI_TOTAL_COMM_TIME_VARIANCE"))
        kind = ROW_APMPI_HEADER;
    record->columns = parse_module(kind);
    record->row.kind = kind;
    if (record->columns)
        row_clear(&record->row, kind);
    record->reached_end = record->broken = false;
    record->next_cell = record->line_count = 0;
    record->width_s = NAN;
    record->log->lists[PARSE_READ].count = record->log->lists[PARSE_WRITE].count = 0;
}

static bool ends_field(struct span text)
{
    return text.at == text.end || *text.at == '\t' || *text.at == ' ';
}

/* An integer, or the bits of an unsigned one. Old tools print some ids as signed. */
static bool scan_bits(struct span *text, int64_t *value)
{
    bool negative = scan_char(text, '-');
    uint64_t bits;
    if (!scan_unsigned(text, &bits) || !ends_field(*text))
        return false;
    *value = (int64_t)(negative ? 0 - bits : bits);
    return true;
}

static bool take_cell(struct dump_record *record, size_t index, struct span *value)
{
    union parse_cell *cell = &record->row.cells[index];
    enum parse_counter_type type = record->columns->counters[index].type;
    record->next_cell = index + 1;
    if (type == PARSE_TEXT) {
        struct span text = {value->at, value->at};
        for (; !ends_field(*value); value->at++)
            text.end++;
        row_set_text(&record->row, index, text.at, span_is(text, "N/A") ? 0 : span_size(text));
    } else if (type == PARSE_REAL) {
        double real;
        if (!scan_printed_real(value, &real) || !ends_field(*value))
            return false;
        cell->real = real;
    } else if (!scan_bits(value, &cell->integer)) {
        return false;
    }
    record->reached_end |= index == final_cell(record);
    record->line_count++;
    return true;
}

bool record_take_next(struct dump_record *record, struct span *value)
{
    return take_cell(record, record->next_cell, value);
}

static bool take_by_name(struct dump_record *record, struct span counter, struct span *value)
{
    size_t count = record->columns->counter_count;
    for (size_t step = 0; step < count; step++) {
        size_t index = (record->next_cell + step) % count;
        if (span_is(counter, record->columns->counters[index].name))
            return take_cell(record, index, value);
    }
    for (const struct alias *alias = aliases; alias < aliases + COUNT_OF(aliases); alias++) {
        if (alias->kind != record->row.kind || !span_is(counter, alias->name))
            continue;
        int64_t *cell = &record->row.cells[alias->cell].integer, before = *cell;
        if (!take_cell(record, alias->cell, value))
            return false;
        if (span_is(counter, "PNETCDF_COLL_OPENS") && before >= 0)
            *cell = (int64_t)((uint64_t)*cell + (uint64_t)before);
        return true;
    }
    return false;
}

/* `position` is the end of the counter's name, which must give the item's place in the list. */
static bool take_item(struct dump_record *record, struct numbers *list, size_t most,
                      struct span position, struct span *value)
{
    uint64_t index;
    int64_t number;
    return scan_unsigned(&position, &index) && index == list->count && index < most &&
           scan_bits(value, &number) && append_number(list, number, record->log->reading);
}

static bool send_component(struct dump_record *record)
{
    struct numbers *targets = &record->log->lists[0];
    bool whole = record->row.cells[LUSTRE_COMP_STRIPE_COUNT].integer == (int64_t)targets->count;
    record->broken |= !whole;
    bool sent = !whole || log_component(record->log, &record->row);
    targets->count = record->row.text_size = 0;
    for (size_t i = LUSTRE_COMP_STRIPE_SIZE; i <= LUSTRE_COMP_POOL_NAME; i++)
        record->row.cells[i] = record->columns->counters[i].type == PARSE_TEXT
                                   ? (union parse_cell){.text = NULL}
                                   : (union parse_cell){.integer = PARSE_NONE};
    return sent;
}

static bool take_lustre(struct dump_record *record, struct span counter, struct span *value)
{
    int64_t *current = &record->row.cells[LUSTRE_COMPONENT].integer, component;
    struct numbers *targets = &record->log->lists[0];
    struct span rest = counter;
    if (scan_word(&rest, "LUSTRE_OST_ID_"))
        return take_item(record, targets, MOST_STRIPES, rest, value);
    if (!scan_word(&rest, "LUSTRE_COMP") || !scan_integer(&rest, &component))
        return take_by_name(record, counter, value);
    if (component != *current && *current != PARSE_NONE && !send_component(record))
        return false;
    *current = component;
    if (scan_word(&rest, "_OST_ID_"))
        return take_item(record, targets, MOST_STRIPES, rest, value);
    char name[64];
    snprintf(name, sizeof name, "LUSTRE_COMP%.*s", (int)span_size(rest), rest.at);
    return take_by_name(record, span_of(name), value);
}

bool record_take(struct dump_record *record, struct span counter, struct span *value)
{
    struct numbers *lists = record->log->lists;
    switch (record->module) {
    case MODULE_HEATMAP:
        if (scan_word(&counter, "HEATMAP_READ_BIN_"))
            return take_item(record, &lists[PARSE_READ], PARSE_MAX_BINS, counter, value);
        if (scan_word(&counter, "HEATMAP_WRITE_BIN_"))
            return take_item(record, &lists[PARSE_WRITE], PARSE_MAX_BINS, counter, value);
        return span_is(counter, "HEATMAP_F_BIN_WIDTH_SECONDS") &&
               scan_printed_real(value, &record->width_s);
    case MODULE_LUSTRE:
        return take_lustre(record, counter, value);
    case MODULE_MDHIM:
        if (scan_word(&counter, "MDHIM_SERVER_"))
            return take_item(record, &lists[0], MOST_STRIPES, counter, value);
        return take_by_name(record, counter, value);
    default:
        return record->columns && take_by_name(record, counter, value);
    }
}

void record_take_object(struct dump_record *record, struct span name, struct span mount)
{
    struct row *row = &record->row;
    size_t cell = row->kind == ROW_DFS ? (size_t)DFS_POOL_UUID : (size_t)DAOS_POOL_UUID;
    struct span pool;
    uint64_t high, low;
    if (scan_until(&mount, ':', &pool) && !span_is(pool, "N/A")) {
        row_set_text(row, cell, pool.at, span_size(pool));
        row_set_text(row, cell + 1, mount.at, span_size(mount));
    }
    if (row->kind == ROW_DAOS && scan_unsigned(&name, &high) && scan_char(&name, '.') &&
        scan_unsigned(&name, &low)) {
        row->cells[DAOS_OID_HI].integer = (int64_t)high;
        row->cells[DAOS_OID_LO].integer = (int64_t)low;
    }
}

/* Swapped bytes give a number that is next to nothing, or out of all proportion. */
static bool has_garbled_times(const struct row *row, const struct job *job)
{
    bool garbled = row->cells[POSIX_F_META_TIME].real == 0 && row->cells[POSIX_OPENS].integer > 0;
    for (size_t i = POSIX_F_META_TIME; i <= POSIX_F_MAX_WRITE_TIME; i++)
        garbled |= fabs(row->cells[i].real) > 1e3 * job->run_s * (double)job->nprocs;
    return garbled || job->modules[MODULE_BGQ].bytes;
}

/* In raising an old POSIX record to its own layout, the tool prints 0 for some of the stored
 * figures, and garbles three times in a big-endian log, such as Blue Gene's. */
static void forget_lost_figures(struct row *row, const struct job *job)
{
    uint32_t version = job->modules[MODULE_POSIX].version;
    if (row->cells[POSIX_FILENOS].integer == PARSE_NONE || version > 3)
        return;
    size_t first = version == 3 ? POSIX_F_VARIANCE_RANK_TIME : POSIX_F_FASTEST_RANK_TIME;
    for (size_t i = first; i <= POSIX_F_VARIANCE_RANK_BYTES; i++)
        if (version > 1 && row->rank == SHARED_RANK && row->cells[i].real == 0)
            row->cells[i].real = NAN;
    if (has_garbled_times(row, job))
        for (size_t i = POSIX_F_META_TIME; i <= POSIX_F_MAX_WRITE_TIME; i++)
            row->cells[i].real = NAN;
}

static bool send_lustre(struct dump_record *record)
{
    const union parse_cell *cells = record->row.cells;
    if (cells[LUSTRE_NUM_COMPONENTS].integer == 0)
        return true;
    if (cells[LUSTRE_COMPONENT].integer == PARSE_NONE && record->reached_end)
        complete_old_lustre(&record->row);
    record->broken |= cells[LUSTRE_COMPONENT].integer != cells[LUSTRE_NUM_COMPONENTS].integer;
    return send_component(record);
}

bool record_send(struct dump_record *record)
{
    struct log *log = record->log;
    struct row *row = &record->row;
    if (record->module == MODULE_HEATMAP) {
        record->broken =
            log->lists[PARSE_READ].count != log->lists[PARSE_WRITE].count || isnan(record->width_s);
        return record->broken || log_heatmap(log, row->id, row->rank, record->width_s);
    }
    if (row->kind == ROW_LUSTRE)
        return send_lustre(record);
    record->broken = !record->reached_end;
    if (row->kind == ROW_POSIX)
        forget_lost_figures(row, log->job);
    if (row->kind == ROW_APMPI_HEADER)
        row->cells[APMPI_SYNC_FLAG].integer =
            !isnan(row->cells[MPI_TOTAL_COMM_SYNC_TIME_VARIANCE].real);
    log_row(log, row, NULL, NULL);
    if (row->kind == ROW_MDHIM) {
        record->broken |= row->cells[MDHIM_SERVERS].integer != (int64_t)log->lists[0].count;
        for (size_t i = 0; i < log->lists[0].count; i++)
            log_mdhim_server(log, row, (int64_t)i, log->lists[0].items[i]);
    }
    return log->reading->status == PARSE_OK;
}
