/* A job or step while it is being read. Every form fills the same slots with what it prints, and
 * draft_finish() derives the record's fields from them. */
#ifndef IOLOG_SLURM_DRAFT_H
#define IOLOG_SLURM_DRAFT_H

#include "libparse/slurm/values.h"

enum resource {
    RESOURCE_CPUS,
    RESOURCE_NODES,
    RESOURCE_MEM,
    RESOURCE_GPUS,
    RESOURCE_TYPED_GPUS, /* gres/gpu:a100 and the like, added up */
    RESOURCE_ENERGY,
    RESOURCES,
};

enum usage {
    USAGE_CPU,
    USAGE_MEM,
    USAGE_VMEM,
    USAGE_PAGES,
    USAGE_READ,
    USAGE_WRITTEN,
    USAGE_GPU_PERCENT,
    USAGE_GPU_MEM,
    USAGES,
};

/* These follow enum parse_field, whose entries are slots too. */
enum slot {
    SLOT_USER_CPU_S = PARSE_FIELDS,
    SLOT_SYSTEM_CPU_S,
    SLOT_RESERVED_CPU_S,
    SLOT_MEM_PER_CPU,
    SLOT_MEM_PER_NODE,
    SLOT_REQUEST, /* plus an enum resource */
    SLOT_ALLOCATION = SLOT_REQUEST + RESOURCES,
    SLOT_MAX = SLOT_ALLOCATION + RESOURCES, /* plus an enum usage: the largest task's */
    SLOT_MEAN = SLOT_MAX + USAGES,
    SLOT_TOTAL = SLOT_MEAN + USAGES,
    NO_SLOT = SLOT_TOTAL + USAGES,
};

/* Start from zero, and call draft_start() for each record. */
struct draft {
    struct reading *reading;
    enum parse_authority authority;
    bool local_times;
    bool no_nodes; /* the source says that none were assigned */
    uint64_t known[2];
    struct amount slot[NO_SLOT];
    struct {
        char *at;
        size_t capacity;
    } text[PARSE_TEXT_FIELDS];
};

static inline bool draft_has(const struct draft *draft, int slot)
{
    return draft->known[slot / 64] >> slot % 64 & 1;
}

static inline void draft_forget(struct draft *draft, int slot)
{
    draft->known[slot / 64] &= ~(UINT64_C(1) << slot % 64);
}

/* Of two values for a slot, the one with the smaller error stays, else the first. Slurm's marks for
 * no value, which lie near 2^64, are passed over. */
static inline void draft_set(struct draft *draft, int slot, struct amount amount)
{
    if (!(amount.value >= 0 && amount.value < 0x1p62) ||
        (draft_has(draft, slot) && draft->slot[slot].error <= amount.error))
        return;
    draft->known[slot / 64] |= UINT64_C(1) << slot % 64;
    draft->slot[slot] = amount;
}

static inline void draft_set_exact(struct draft *draft, int slot, double value)
{
    draft_set(draft, slot, (struct amount){value, 0});
}

void draft_start(struct draft *draft, enum parse_authority authority, struct reading *reading);
/* Copies the text, unless the field has a better one. */
void draft_set_text(struct draft *draft, enum parse_field field, struct span text, bool cut);
bool draft_text_is(const struct draft *draft, enum parse_field field, const char *text);
/* An id as users write it. Set PARSE_JOB_ID first if the raw id is printed too. */
void draft_set_id(struct draft *draft, const struct job_id *id);
/* A use added up over the tasks, from the best figure that the source has for it. */
bool draft_total(const struct draft *draft, enum usage usage, struct amount *total);
/* The record's texts last until the draft starts again. */
void draft_finish(struct draft *draft, struct parse_job *job);
bool draft_send(struct draft *draft);
void draft_free(struct draft *draft);

#endif
