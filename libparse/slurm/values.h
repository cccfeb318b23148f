/* Slurm's spellings of numbers, durations, sizes, states and ids. A scan_ function takes its value
 * off the front of a span; a read_ function needs the whole span to be that value. */
#ifndef IOLOG_SLURM_VALUES_H
#define IOLOG_SLURM_VALUES_H

#include "libparse/text/scan.h"

#include <strings.h>

#define KIB 1024.0
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)
/* Slurm marks a missing count or time with 2^32 - 2, and an endless one with 2^32 - 1. */
#define SLURM_NO_VALUE 4294967294.0

struct amount {
    double value, error;
};

static inline bool span_is_like(struct span text, const char *word)
{
    return span_size(text) == strlen(word) && strncasecmp(text.at, word, span_size(text)) == 0;
}

static inline bool span_ends_with(struct span text, char c)
{
    return text.at < text.end && text.end[-1] == c;
}

/* The first match in any letter case, or NULL. `word` starts with a letter. */
const char *span_find_like(struct span text, const char *word);

/* Whether the text is empty or one of Slurm's words for no value. */
bool means_none(struct span text);

/* Digits with an optional fraction. The error is half of the last digit. */
bool scan_decimal(struct span *text, struct amount *number);

/* What is known of a number's spelling before it is read. */
enum number_form {
    WHOLE_NUMBER,  /* so 1,234 and 1.234 are both above a thousand */
    ANY_NUMBER,    /* so 1,234 cannot be decided */
    COMMA_DECIMAL, /* so 1,234 is below two */
};
/* A number that a spreadsheet may have given thousands separators, a decimal comma or an
 * exponent. Only an exponent gives it an error. */
bool read_number(struct span text, enum number_form form, struct amount *number);

/* In seconds: [D-]H:MM:SS[.fff], MM:SS.fff or "2 days, 3:04:05". */
bool scan_duration(struct span *text, struct amount *seconds);

/* A number and its suffix, K to E, in powers of `base`: 183584K, 0.18G, 717.12 MB. Slurm prints
 * decimals whenever it rounds, so a size without them is exact. */
bool scan_size(struct span *text, double base, struct amount *size);
/* The same, or a number with no suffix, which counts `bare_unit`s. */
bool read_size(struct span text, double base, double bare_unit, struct amount *size);

/* The state that the text starts with, as Slurm spells it; NULL if there is none. A word that ends
 * in + is completed if only one state fits. */
const char *find_state(struct span text);

/* The number of names in a list such as a[01-03,07],b2; 0 if it is malformed. */
double count_nodes(struct span list);

/* 4103, 4107_1, 4120_[1-99:2%5] or 4123+1, each with an optional .STEP. */
struct job_id {
    int64_t number, task, offset; /* PARSE_NONE if absent */
    struct span pending, step;    /* empty if absent */
    bool pending_cut;
};
bool read_job_id(struct span text, struct job_id *id);

bool is_step(struct span step);
/* "batch" for any of the numbers that have stood for it, and so on; otherwise `step` itself. */
struct span step_name(struct span step);

#endif
