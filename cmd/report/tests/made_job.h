/* Made-up jobs for testing the diagnosis, written as darshan-parser prints them. */
#ifndef IOLOG_TEST_MADE_JOB_H
#define IOLOG_TEST_MADE_JOB_H

#include "cmd/tests/run.h"

#define KIB 1024LL
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)
#define ALL_RANKS (-1)

/* A record of calls of one size that go through a file in order, after one open a rank. */
struct made_record {
    const char *module; /* "posix" (the default), "mpiio" or "stdio" */
    const char *path;   /* the default is /scratch/run/data */
    int rank;
    long long reads, writes, size;
    bool collective;
    double io_s, meta_s;  /* of each rank */
    const char *counters; /* "FSYNCS=3 OPENS=2": others, or other values, without the prefix */
};

/* Starts a log of job 7, `start_s` after the job began. */
void made_log(int ranks, double start_s, double run_s);
void made_record(const struct made_record *record);
#define RECORD(...) made_record(&(struct made_record){__VA_ARGS__})
void made_stripes(const char *path, int first_target, int count);

/* Ends the job and runs iolog-report --diagnose on it. The next log starts another job. */
char *made_diagnosis(const char *options);

/* The findings of a diagnosis in CSV, joined by blanks. */
char *findings_in(const char *csv);
/* The cost of one of them. */
double cost_in(const char *csv, const char *finding);

#define assert_findings_in(csv, expected)                                                          \
    cr_assert_str_eq(findings_in(csv), expected, "expected \"%s\":\n%s", expected, csv)

#endif
