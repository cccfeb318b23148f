/* Where the columns of a sacct or sstat table lie in its lines. */
#ifndef IOLOG_SLURM_LAYOUT_H
#define IOLOG_SLURM_LAYOUT_H

#include "libparse/slurm/cells.h"
#include "libparse/slurm/fields.h"

#define MAX_COLUMNS 256
#define NO_COLUMN SIZE_MAX

enum layout_kind {
    LAYOUT_DELIMITED,
    LAYOUT_FIXED,
    LAYOUT_BLANKS,  /* fixed, but with widths that nothing states */
    LAYOUT_ALIGNED, /* each value starts under its name, as column -t has it */
};

struct layout {
    enum layout_kind kind;
    struct delimiter delimiter;
    size_t count;
    const struct field *field[MAX_COLUMNS];
    size_t start[MAX_COLUMNS], width[MAX_COLUMNS];
    size_t id, raw_id, name, state; /* columns, or NO_COLUMN */
    bool fits_sstat;                /* it has no column that only sacct prints */
    bool realigned;                 /* by a program that may have dropped the empty cells */
};

/* These are false unless most of the names are Slurm's. `cells` is scratch space. */
bool layout_from_header(struct layout *layout, struct span line, struct cells *cells);
bool layout_from_dashes(struct layout *layout, struct span names, struct span dashes);
bool layout_from_names(struct layout *layout, struct span names);
/* From a list such as "JobID%20,State", with sacct's widths. The first name that is not Slurm's
 * goes in `unknown`. */
bool layout_from_list(struct layout *layout, const char *list, struct span *unknown);

static inline bool layout_has_id(const struct layout *layout)
{
    return layout->id != NO_COLUMN || layout->raw_id != NO_COLUMN;
}

static inline size_t layout_id_column(const struct layout *layout)
{
    return layout->id != NO_COLUMN ? layout->id : layout->raw_id;
}

/* The length of a fixed-width line, without its last blank. */
static inline size_t layout_width(const struct layout *layout)
{
    return layout->start[layout->count - 1] + layout->width[layout->count - 1];
}

enum fit {
    FITS,
    TOO_FEW_CELLS,
    MISFIT,
};

/* If the line fits, leaves one cell for each column, padding included. */
enum fit layout_split(const struct layout *layout, struct span line, struct cells *cells);

#endif
