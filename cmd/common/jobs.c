#include "cmd/common/jobs.h"

#include "cmd/common/table.h"

const char *cli_job(const struct cli_option *option, const char *argument)
{
    *(const char **)option->target = argument;
    return is_job_spelling(argument) ? NULL : "an id such as 4103, 4107_1 or 4123+1, or @KEY";
}

void cli_list_candidates(const struct selection *selection)
{
    cli_note("%s fits several jobs; pick one by its key, as in --job @1:", selection->filters.job);
    struct table_style style = {FORMAT_TABLE,
                                "key, id, cluster, user, program, name, state, start_time"};
    table_print(
        stderr, &style, selection->store,
        selection_query(selection, "SELECT * FROM ({reports/jobs}) ORDER BY start_time", NULL));
}
