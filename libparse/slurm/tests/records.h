/* Finding and checking Slurm's records in tests. */
#ifndef IOLOG_SLURM_TEST_RECORDS_H
#define IOLOG_SLURM_TEST_RECORDS_H

#include "libparse/reader.h"
#include "libparse/tests/support.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define KIB 1024.0
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)
#define UNKNOWN NAN
#define ANY_JOB 0

/* The zone of the 22.05 samples. */
static inline void in_recorded_zone(void)
{
    setenv("TZ", "NZDT-13", 1);
}

static inline char *recorded(const char *name)
{
    return corpus(text_of("slurm/recorded/22.05/%s", name));
}

static inline struct parsed *read_text(const char *text, const char *fields)
{
    return parse_one(write_text("input.txt", text), &(struct parse_options){.fields = fields});
}

static inline double number_in(const struct parse_job *job, enum parse_field field)
{
    return job->known >> field & 1 ? job->value[field].real : NAN;
}

static inline const char *text_in(const struct parse_job *job, enum parse_field field)
{
    return job->known >> field & 1 ? job->value[field].text : "";
}

/* The last record of that job and step, where the step "" is the job itself; NULL if none. */
static inline const struct parse_job *find_record(const struct parsed *parsed, double id,
                                                  const char *step)
{
    for (size_t i = parsed->job_count; i-- > 0;)
        if ((id == ANY_JOB || number_in(&parsed->job[i], PARSE_JOB_ID) == id) &&
            strcmp(text_in(&parsed->job[i], PARSE_STEP), step) == 0)
            return &parsed->job[i];
    return NULL;
}

static inline const struct parse_job *record(const struct parsed *parsed, double id,
                                             const char *step)
{
    const struct parse_job *job = find_record(parsed, id, step);
    if (!job) {
        cr_assert_fail("%s: no record of %.0f.%s", parsed->begin.path, id, step);
        abort();
    }
    return job;
}

static inline bool near(double actual, double expected, double tolerance)
{
    return isnan(expected) ? isnan(actual) : fabs(actual - expected) <= tolerance + 1e-9;
}

#define EXPECT_NEAR(actual, expected, tolerance)                                                   \
    cr_expect(near((double)(actual), expected, tolerance), "%s is %.15g, not %.15g", #actual,      \
              (double)(actual), (double)(expected))
#define EXPECT_NUMBER(job, field, expected) EXPECT_NEAR(number_in(job, field), expected, 0)
#define EXPECT_TEXT(job, field, expected) cr_expect_str_eq(text_in(job, field), expected)

/* Over the samples of one step, or of all if that is NULL. */
static inline double sample_sum(const struct parsed *parsed, const char *step,
                                enum parse_metric metric, size_t *count)
{
    double sum = 0;
    size_t found = 0;
    for (const struct parse_sample *s = parsed->sample;
         s && s < parsed->sample + parsed->sample_count; s++) {
        if ((!step || strcmp(s->step, step) == 0) && !isnan(s->value[metric])) {
            sum += s->value[metric];
            found++;
        }
    }
    if (count)
        *count = found;
    return sum;
}

static inline char *replaced(const char *text, const char *old, const char *new)
{
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, old)); at += strlen(old))
        count++;
    char *result = keep(malloc(strlen(text) + count * strlen(new) + 1)), *to = result;
    for (const char *at; (at = strstr(text, old)); text = at + strlen(old))
        to = stpcpy(mempcpy(to, text, (size_t)(at - text)), new);
    stpcpy(to, text);
    return result;
}

#endif
