/* The .sql files of this folder, embedded by embed.awk. */
#ifndef IOLOG_TEXTS_H
#define IOLOG_TEXTS_H

struct sql_text {
    const char *name; /* "reports/jobs" for sql/reports/jobs.sql */
    const char *text;
};

/* In name order; the last has no name. */
extern const struct sql_text sql_texts[];

/* NULL if there is none. */
const char *sql_text(const char *name);

#endif
