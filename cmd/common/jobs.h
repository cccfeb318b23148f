/* Naming a job on the command line. */
#ifndef IOLOG_CLI_JOBS_H
#define IOLOG_CLI_JOBS_H

#include "cmd/common/cli.h"

const char *cli_job(const struct cli_option *option, const char *argument); /* const char * */
/* Lists on standard error the unrelated jobs that --job fits. */
void cli_list_candidates(const struct selection *selection);

#endif
