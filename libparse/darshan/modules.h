/* Darshan's modules, and the kinds of raw row that their records become. */
#ifndef IOLOG_DARSHAN_MODULES_H
#define IOLOG_DARSHAN_MODULES_H

#include "libparse/darshan/counters.h"
#include "libparse/reader.h"

/* The slots of format 3.41. */
enum darshan_module {
    MODULE_NULL,
    MODULE_POSIX,
    MODULE_MPIIO,
    MODULE_H5F,
    MODULE_H5D,
    MODULE_PNETCDF_FILE,
    MODULE_PNETCDF_VAR,
    MODULE_BGQ,
    MODULE_LUSTRE,
    MODULE_STDIO,
    MODULE_DXT_POSIX,
    MODULE_DXT_MPIIO,
    MODULE_MDHIM,
    MODULE_APXC,
    MODULE_APMPI,
    MODULE_HEATMAP,
    MODULE_DFS,
    MODULE_DAOS,
    MODULES,
};

/* The indices of parse_module(). */
enum row_kind {
    ROW_POSIX,
    ROW_MPIIO,
    ROW_STDIO,
    ROW_H5F,
    ROW_H5D,
    ROW_PNETCDF_FILE,
    ROW_PNETCDF_VAR,
    ROW_DFS,
    ROW_DAOS,
    ROW_BGQ,
    ROW_MDHIM,
    ROW_MDHIM_SERVER,
    ROW_LUSTRE,
    ROW_LUSTRE_OST,
    ROW_DXT_POSIX,
    ROW_DXT_MPIIO,
    ROW_APMPI,
    ROW_APMPI_HEADER,
    ROW_APXC,
    ROW_APXC_HEADER,
    ROW_CP,
    ROW_KINDS,
};

struct module_facts {
    const char *name;
    const char *old_name; /* before it was split in two */
    enum row_kind row;    /* ROW_KINDS if it has none */
    uint32_t newest;      /* version */
    unsigned totals;      /* the bit of the layer whose totals it gives, if any */
    unsigned events;      /* likewise for a trace */
    bool nameless;        /* its records describe no file */
};
extern const struct module_facts darshan_modules[MODULES];

#define SHARED_RANK (-1)

/* One raw row. Its text cells point into `text`. */
struct row {
    enum row_kind kind;
    uint64_t id;
    int64_t rank;
    size_t text_size;
    char text[256];
    union parse_cell cells[MOST_CELLS];
};

/* Makes every cell unknown. */
void row_clear(struct row *row, enum row_kind kind);
/* Copies at most `size` bytes, up to a NUL. Empty text is unknown. */
void row_set_text(struct row *row, size_t cell, const char *text, size_t size);

#endif
