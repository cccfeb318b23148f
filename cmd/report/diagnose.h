/* The diagnosis: every check in sql/checks/, joined by sql/reports/diagnose.sql. Its rows are the
 * findings, costliest first: finding, cost_s, path, evidence, advice, and then cost_share (of the
 * run) and incomplete. The request's `name` and `extra` are ignored. */
#ifndef IOLOG_DIAGNOSE_H
#define IOLOG_DIAGNOSE_H

#include "cmd/report/list.h"

/* The very query that runs, for sqlite3_free(); NULL after a failure. */
char *diagnose_sql(const struct selection *selection, const struct list_request *request);

/* Prints the findings in the request's format; for people, under the share of the run that went to
 * I/O. */
void diagnose_print(const struct selection *selection, const struct list_request *request);

#endif
