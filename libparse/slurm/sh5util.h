/* The parts of the reader of sh5util's CSV files. */
#ifndef IOLOG_SLURM_SH5UTIL_H
#define IOLOG_SLURM_SH5UTIL_H

#include "libparse/slurm/cells.h"
#include "libparse/slurm/doubts.h"
#include "libparse/slurm/series.h"

#define MAX_CSV_COLUMNS 128
#define NO_CSV_COLUMN SIZE_MAX

enum csv_kind {
    CSV_NONE,
    CSV_SERIES, /* -E -l Node:TimeSeries */
    CSV_TOTALS, /* -E -l Node:Totals */
    CSV_ITEMS,  /* -I */
    CSV_OLD,
};

enum statistic {
    STATISTIC_PLAIN,
    STATISTIC_MIN,
    STATISTIC_MAX,
    STATISTIC_SUM,
    STATISTIC_MEAN,
    STATISTICS,
};

struct csv_header {
    enum csv_kind kind;
    struct delimiter delimiter;
    size_t count;
    size_t step, node, task, task_count; /* columns, or NO_CSV_COLUMN */
    bool filesystem;
    struct {
        enum series_field field;
        enum statistic statistic;
    } column[MAX_CSV_COLUMNS];
};

struct csv {
    struct profile *profile;
    struct lines lines;
    struct doubts doubts;
    struct csv_header header;
    struct series_row row;
    struct parse_index steps, step_nodes; /* of the totals */
    struct cells cells;
};

/* NAN if the cell is empty or, with a doubt noted, unreadable. */
double csv_number(struct csv *csv, size_t column, enum series_field field);

/* These take the row in csv->cells, whose step and node are in csv->row. */
void totals_take(struct csv *csv);
bool items_take(struct csv *csv);

void totals_close(struct csv *csv);
void items_warn(struct csv *csv);

#endif
