/* Every report and figure, as the commands' help lists them, so that new ones are tested too. */
#ifndef IOLOG_TEST_OUTPUTS_H
#define IOLOG_TEST_OUTPUTS_H

#include "cmd/tests/run.h"

/* Shell commands such as "iolog-report --top-files", ending in NULL. Those that take a job's key or
 * a path find them in $JOB and $FILE, and a page goes to $T/page.html. */
char **all_reports(void);
char **all_figures(void);

/* Sets $JOB to the key, and $FILE to one of that job's files. */
void choose_job(const char *key);
/* "--job $JOB", unless the command names its jobs or files itself. */
const char *job_option(const char *command);

/* Runs each report and figure on the job. One may find nothing to show, but none may crash, hang
 * or meet an error in SQL. */
void assert_job_can_be_shown(const char *key);
/* The same for the reports over the whole store, and reads every view. */
void assert_store_can_be_shown(void);

#endif
