/* What a report or figure is about: the store, or the paths on the command line, and the jobs and
 * files that the shared filters select in it. */
#ifndef IOLOG_SUBJECT_H
#define IOLOG_SUBJECT_H

#include "cmd/common/cli.h"
#include "cmd/common/text.h"

extern const struct cli_option filter_options[];
/* The target of those options. */
extern struct store_filters cli_filters;

struct subject {
    struct store store;
    struct selection selection;
    struct text_list paths;
    int status; /* to exit with; an unreadable path makes it EXIT_FAILED, and the rest go on */
};

/* Opens the store, or with paths imports them into a temporary one; `events` says whether that will
 * need their events. These report their own failures. Close the subject whatever they return. */
bool subject_open(struct subject *subject, struct text_list paths, bool events);
/* Narrows the selection to one job, or one array or heterogeneous job, and says which if it chose.
 */
bool subject_choose_job(struct subject *subject);
/* Fails if the selection is empty because --job names nothing or the paths held no job. */
bool subject_need_jobs(struct subject *subject);
/* Returns the exit status. */
int subject_close(struct subject *subject);

/* These give text to free, or NULL if there is nothing to say. It is not yet made safe. */
/* "job 4103 (heat3d)" or "array 4107 (filter, 4 jobs)" */
char *selection_title(const struct selection *selection);
/* "Not shown: 1,647 software files (274.6 MiB read) and 3 other ..." */
char *selection_rest_line(const struct selection *selection);
/* "Figures are at least this much: POSIX ran out of records. Raise MAX_RECORDS ..." */
char *selection_incomplete_line(const struct selection *selection);

#endif
