/* The names that Slurm gives its values, how each is spelled, and the slot that it fills. */
#ifndef IOLOG_SLURM_FIELDS_H
#define IOLOG_SLURM_FIELDS_H

#include "libparse/slurm/dates.h"
#include "libparse/slurm/doubts.h"
#include "libparse/slurm/draft.h"

enum field_kind {
    KIND_WORD,
    KIND_TEXT, /* users choose it, so it can hold anything */
    KIND_NODES,
    KIND_STATE,
    KIND_ID,
    KIND_RAW_ID,
    KIND_USER,  /* alice(2001) */
    KIND_TASKS, /* of an array: 7 or 1-99:2%5 */
    KIND_DATE,
    KIND_TRES,
    KIND_TRES_OUT,
    /* These start with a digit. */
    KIND_DURATION,
    KIND_CPU_TIME,
    KIND_LIMIT, /* a duration, or minutes */
    KIND_EXIT,
    KIND_COUNT,
    KIND_SIZE,
    KIND_DISK,
    KIND_MEM_REQUEST,
    KIND_ENERGY,
};

struct field {
    const char *name;
    enum field_kind kind;
    int slot;
    int width;  /* of sacct's column; 0 if it is not known */
    bool sstat; /* sstat has the column too */
};

/* Stands for any column that is not in the table. */
extern const struct field unknown_field;

/* A column of sacct or sstat, in any letter case. A `shortened` name may lack its end. */
const struct field *find_column(struct span name, bool shortened);
/* A key of scontrol or jobcomp; NULL if unknown. */
const struct field *find_key(struct span name);

/* Fills the field's slot from its text; ids are left to the caller. A `cut` text lacks its end. */
enum doubt field_read(const struct field *field, struct span text, bool cut, struct draft *draft,
                      struct clock *clock);

/* Fills the slot of one TRES, such as "fs/disk", from a plain number in the unit that a dump would
 * give it: MiB for memory that is requested or allocated, otherwise seconds and bytes. */
void tres_set(struct draft *draft, int first_slot, bool out, struct span key, double number);
/* The same for a whole list of key=value. */
enum doubt tres_read(struct draft *draft, int first_slot, bool out, struct span list, bool cut);

#endif
