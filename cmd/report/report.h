/* The reports that are more than one list. Each prints for people; scripts get its list's rows. */
#ifndef IOLOG_REPORT_H
#define IOLOG_REPORT_H

#include "cmd/report/list.h"

/* "Job 4103 (heat3d)", to be freed. */
char *report_title(const struct selection *selection);
bool has_logs(const struct selection *selection);

/* What the summary says of the job and its I/O, without the findings, top files and warnings. */
void summary_facts(struct sheet *sheet, const struct selection *selection, int64_t members);
void summary_show(struct sheet *sheet, const struct selection *selection,
                  const struct list_request *request);
/* The card of that name, with the first `limit` findings as {findings}. Returns its rows. */
int64_t findings_card(struct sheet *sheet, const struct selection *selection, const char *card,
                      int64_t limit);

/* A card for one job, or a table with totals. */
void efficiency_show(struct sheet *sheet, const struct selection *selection,
                     const struct list_request *request);

/* These return the exit status. */
/* Each side is a job or a path; jobs are looked for in `paths`, if there are any. */
int compare_run(const char *a, const char *b, struct text_list paths,
                const struct list_request *request, bool show_sql);
/* `limit` is that of the page's tables, or PARSE_NONE. */
int page_write(const struct subject *subject, const char *file, int64_t limit);

#endif
