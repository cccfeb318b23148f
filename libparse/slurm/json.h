/* From the objects of sacct --json to records. */
#ifndef IOLOG_SLURM_JSON_H
#define IOLOG_SLURM_JSON_H

#include "libparse/slurm/draft.h"

#include <jansson.h>

/* These fill a started draft, and return false if the object has no id. */
bool json_read_job(const json_t *job, struct draft *draft);
bool json_read_step(const json_t *step, const json_t *job, struct draft *draft);

#endif
