#include "libparse/darshan/modules.h"

#include <math.h>
#include <string.h>

#define LAYER(name) (1U << PARSE_##name)

const struct module_facts darshan_modules[MODULES] = {
    [MODULE_NULL] = {"NULL", .row = ROW_KINDS, .nameless = true},
    [MODULE_POSIX] = {"POSIX", .row = ROW_POSIX, .newest = 4, .totals = LAYER(POSIX)},
    [MODULE_MPIIO] = {"MPI-IO", .row = ROW_MPIIO, .newest = 3, .totals = LAYER(MPIIO)},
    [MODULE_H5F] = {"H5F", "HDF5", ROW_H5F, .newest = 3, .totals = LAYER(HDF5)},
    [MODULE_H5D] = {"H5D", .row = ROW_H5D, .newest = 2, .totals = LAYER(HDF5)},
    [MODULE_PNETCDF_FILE] = {"PNETCDF_FILE", "PNETCDF", ROW_PNETCDF_FILE, .newest = 3,
                             .totals = LAYER(PNETCDF)},
    [MODULE_PNETCDF_VAR] = {"PNETCDF_VAR", .row = ROW_PNETCDF_VAR, .newest = 1,
                            .totals = LAYER(PNETCDF)},
    [MODULE_BGQ] = {"BG/Q", .row = ROW_BGQ, .newest = 2, .nameless = true},
    [MODULE_LUSTRE] = {"LUSTRE", .row = ROW_LUSTRE, .newest = 2},
    [MODULE_STDIO] = {"STDIO", .row = ROW_STDIO, .newest = 2, .totals = LAYER(STDIO)},
    [MODULE_DXT_POSIX] = {"DXT_POSIX", .row = ROW_DXT_POSIX, .newest = 2, .events = LAYER(POSIX)},
    [MODULE_DXT_MPIIO] = {"DXT_MPIIO", .row = ROW_DXT_MPIIO, .newest = 3, .events = LAYER(MPIIO)},
    [MODULE_MDHIM] = {"MDHIM", .row = ROW_MDHIM, .newest = 1},
    [MODULE_APXC] = {"APXC", .row = ROW_APXC, .newest = 1, .nameless = true},
    [MODULE_APMPI] = {"APMPI", .row = ROW_APMPI, .newest = 1, .nameless = true},
    [MODULE_HEATMAP] = {"HEATMAP", .row = ROW_KINDS, .newest = 1},
    [MODULE_DFS] = {"DFS", .row = ROW_DFS, .newest = 1, .totals = LAYER(DFS)},
    [MODULE_DAOS] = {"DAOS", .row = ROW_DAOS, .newest = 1, .totals = LAYER(DAOS)},
};

#define COLUMN(type, name) {#name, PARSE_##type},
#define COLUMN_AS(type, name, column) {column, PARSE_##type},
#define COLUMNS(list) ((const struct parse_counter[]){list##_COUNTERS(COLUMN)})
#define KIND(name, list, summary)                                                                  \
    {                                                                                              \
        name, summary, COLUMNS(list), COUNT_OF(COLUMNS(list))                                      \
    }

static const struct parse_module kinds[ROW_KINDS] = {
    [ROW_POSIX] = KIND("posix", POSIX, "a file's POSIX calls"),
    [ROW_MPIIO] = KIND("mpiio", MPIIO, "a file's MPI-IO calls"),
    [ROW_STDIO] = KIND("stdio", STDIO, "a file's C stream calls"),
    [ROW_H5F] = KIND("h5f", H5F, "an HDF5 file"),
    [ROW_H5D] = KIND("h5d", H5D, "an HDF5 dataset"),
    [ROW_PNETCDF_FILE] = KIND("pnetcdf_file", PNETCDF_FILE, "a PnetCDF file"),
    [ROW_PNETCDF_VAR] = KIND("pnetcdf_var", PNETCDF_VAR, "a PnetCDF variable"),
    [ROW_DFS] = KIND("dfs", DFS, "a file in a DAOS file system"),
    [ROW_DAOS] = KIND("daos", DAOS, "a DAOS object"),
    [ROW_BGQ] = KIND("bgq", BGQ, "the job's Blue Gene/Q partition"),
    [ROW_MDHIM] = KIND("mdhim", MDHIM, "an MDHIM key-value store"),
    [ROW_MDHIM_SERVER] = KIND("mdhim_server", MDHIM_SERVER, "the calls to one MDHIM server"),
    [ROW_LUSTRE] = KIND("lustre", LUSTRE, "a component of a file's Lustre layout"),
    [ROW_LUSTRE_OST] = KIND("lustre_ost", LUSTRE_OST, "a storage target of a Lustre component"),
    [ROW_DXT_POSIX] = KIND("dxt_posix", DXT, "a rank's trace of one file's POSIX calls"),
    [ROW_DXT_MPIIO] = KIND("dxt_mpiio", DXT, "a rank's trace of one file's MPI-IO calls"),
    [ROW_APMPI] = KIND("apmpi", APMPI, "a rank's MPI calls"),
    [ROW_APMPI_HEADER] = KIND("apmpi_header", APMPI_HEADER, "the job's spread of MPI time"),
    [ROW_APXC] = KIND("apxc", APXC, "a Cray Aries router"),
    [ROW_APXC_HEADER] = KIND("apxc_header", APXC_HEADER, "the job's Cray XC allocation"),
    [ROW_CP] = KIND("cp", CP, "a file in a Darshan 2.x log, over all layers"),
};

size_t parse_module_count(void)
{
    return ROW_KINDS;
}

const struct parse_module *parse_module(size_t index)
{
    return index < ROW_KINDS ? &kinds[index] : NULL;
}

void row_clear(struct row *row, enum row_kind kind)
{
    static const union parse_cell unknown[] = {[PARSE_INTEGER] = {.integer = PARSE_NONE},
                                               [PARSE_UNSIGNED] = {.integer = 0},
                                               [PARSE_REAL] = {.real = NAN},
                                               [PARSE_TEXT] = {.text = NULL}};
    row->kind = kind;
    row->text_size = 0;
    for (size_t i = 0; i < kinds[kind].counter_count; i++)
        row->cells[i] = unknown[kinds[kind].counters[i].type];
}

void row_set_text(struct row *row, size_t cell, const char *text, size_t size)
{
    size = strnlen(text, size);
    row->cells[cell].text = NULL;
    if (!size || size >= sizeof row->text - row->text_size)
        return;
    char *copy = memcpy(row->text + row->text_size, text, size);
    copy[size] = '\0';
    row->text_size += size + 1;
    row->cells[cell].text = copy;
}
