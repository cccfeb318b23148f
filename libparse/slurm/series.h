/* The series of a Slurm profile, whichever text they come in: their fields, units and faults. */
#ifndef IOLOG_SLURM_SERIES_H
#define IOLOG_SLURM_SERIES_H

#include "libparse/slurm/values.h"

/* Coarsest first. */
enum precision {
    PRECISION_ITEMS,
    PRECISION_MEAN_TASK,
    PRECISION_SSTAT,
    PRECISION_INFLUXDB,
    PRECISION_H5DUMP,
    PRECISION_CSV,
};

#define EXTRACT_COMMAND "sh5util -j JOB -E -i job_JOB.h5 -l Node:TimeSeries -s Tasks"

struct parse_sample sample_empty(enum precision precision);
/* Unless it has no value at all. */
bool sample_send(const struct parse_sample *sample, struct reading *reading);

enum series_field {
    SERIES_ELAPSED,
    SERIES_EPOCH,
    SERIES_CPU_FREQUENCY,
    SERIES_CPU_TIME,
    SERIES_CPU_PERCENT,
    SERIES_GPU_MEM_MB,
    SERIES_GPU_PERCENT,
    SERIES_RSS,
    SERIES_VM_SIZE,
    SERIES_PAGES,
    SERIES_READ_MB,
    SERIES_WRITE_MB,
    SERIES_READS,
    SERIES_WRITES,
    SERIES_POWER,
    SERIES_PACKETS_IN,
    SERIES_PACKETS_OUT,
    SERIES_IN_MB,
    SERIES_OUT_MB,
    SERIES_FIELDS,
};

struct series_spelling {
    const char *name;
    bool whole;
    enum parse_metric metric; /* PARSE_METRICS if it has none */
    double unit;
};
extern const struct series_spelling series_spellings[SERIES_FIELDS];

/* In any letter case; SERIES_FIELDS if unknown. */
enum series_field find_series_field(struct span name);
/* A printed value in base units; NAN if it is junk. */
double series_value(enum series_field field, double printed);

#define MAX_LABEL_BYTES 256
/* How far down a bid looks for the start of a profile. */
#define MAX_TITLE_LINES 30

/* One reading as it was printed. */
struct series_row {
    int64_t job_id, task;
    char step[MAX_LABEL_BYTES], host[MAX_LABEL_BYTES]; /* empty if unknown */
    bool filesystem;                                   /* ReadMB and WriteMB are the node's */
    uint32_t known;                                    /* bit per field */
    double value[SERIES_FIELDS];
};

static inline void series_row_set(struct series_row *row, enum series_field field, double value)
{
    row->known |= UINT32_C(1) << field;
    row->value[field] = value;
}

/* False if the text is too long for a label. */
bool label_set(char label[MAX_LABEL_BYTES], struct span text);

/* One pass over a profile. */
struct profile {
    const struct source *source;
    struct reading *reading;
    enum precision precision;
    bool running_totals;         /* the Filesystem series is taken to hold them */
    int64_t rises, falls;        /* from one of its rows to the next */
    struct parse_index counters; /* its last row, for each job, step and node */
};

bool profile_send(struct profile *profile, const struct series_row *row);
/* Runs `pass`, and runs it again if the Filesystem series turned out not to hold running totals. */
void profile_read(const struct source *source, struct reading *reading, enum precision precision,
                  void (*pass)(struct profile *profile));

#endif
