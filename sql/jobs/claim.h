/* Claims: what one input says about one job. Logs and series speak in Slurm's fields too, so that
 * one routine groups them all. */
#ifndef IOLOG_CLAIM_H
#define IOLOG_CLAIM_H

#include "sql/figures.h"

enum claim_type {
    CLAIM_SLURM,
    CLAIM_LOG,
    CLAIM_SERIES,
};

enum claim_flag {
    CLAIM_FORCED = 1, /* by --as-job */
    CLAIM_WEAK = 2,   /* it has a process id or a file's name for an id */
};

/* A trace with no id and no clock has for PARSE_JOB_NAME a hash of its path, then one of its start,
 * each in this many hexadecimal digits. */
#define TRACE_NAME_DIGITS 16

#define FIELD_BIT(field) (UINT64_C(1) << (field))

static inline bool has_field(const struct parse_job *job, enum parse_field field)
{
    return job->known & FIELD_BIT(field);
}

static inline double number_of(const struct parse_job *job, enum parse_field field)
{
    return has_field(job, field) ? job->value[field].real : NAN;
}

static inline const char *text_field(const struct parse_job *job, enum parse_field field)
{
    return has_field(job, field) ? job->value[field].text : NULL;
}

/* These two leave the field alone if the value is unknown. */
static inline void set_number(struct parse_job *job, enum parse_field field, double value)
{
    if (isnan(value))
        return;
    job->known |= FIELD_BIT(field);
    job->value[field].real = value;
    job->error[field] = 0;
}

static inline void set_text(struct parse_job *job, enum parse_field field, const char *text)
{
    if (!text)
        return;
    job->known |= FIELD_BIT(field);
    job->value[field].text = text;
    job->error[field] = 0;
}

/* The value of claim.facts is a byte of type and flags, then packed records: the job's and its
 * steps'. */
#define CLAIM_HEADER(type, flags) ((uint8_t)((type) | (flags) << 2))
#define CLAIM_TYPE(header) ((enum claim_type)((header)&3))
#define CLAIM_FLAGS(header) ((unsigned)(header) >> 2)

/* The most that record_pack() writes. */
size_t record_packed_size(const struct parse_job *job);
uint8_t *record_pack(uint8_t *at, const struct parse_job *job);
/* The texts point into the packed bytes. */
void record_unpack(const uint8_t **at, const uint8_t *end, struct parse_job *job);

#endif
