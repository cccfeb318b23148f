/* The import pipeline: worker threads parse files ahead into queues of bounded size, while the
 * calling thread writes one input at a time, in the order of the paths. */
#ifndef IOLOG_PIPELINE_H
#define IOLOG_PIPELINE_H

#include "cmd/common/cli.h"
#include "sql/import.h"

struct pipeline_options {
    struct import_settings settings;
    int64_t threads; /* 0 to choose */
    bool progress;
};

/* What every command that reads paths takes: --as-job, --cluster, --timezone and --fields. */
extern const struct cli_option reading_options[];
/* The target of those options, with the defaults. */
extern struct pipeline_options pipeline_options;
bool reading_options_given(void);

struct pipeline_counts {
    int64_t outcomes[IMPORT_OUTCOMES];
    int64_t incomplete;      /* of those stored */
    int64_t reported_before; /* failures, skipped this time */
    int64_t errors;          /* reported now */
    int64_t bytes;
};

/* Reports each input that fails. A failure of the store is left in it for the caller. */
void pipeline_run(struct store *store, const struct text_list *paths,
                  struct pipeline_counts *counts);

#endif
