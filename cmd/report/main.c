/* iolog-report: reports on one job, and lists over many. */
#include "cmd/common/pipeline.h"
#include "cmd/report/diagnose.h"

#include <stdlib.h>
#include <string.h>

#define TOP_ROWS 20
#define TABLE_ROWS 50

enum report_trait {
    ONE_JOB = 1,
    TOP = 2,      /* only the leaders, in every format */
    OF_FILES = 4, /* data files, with a line for the rest */
    DIAGNOSIS = 8,
};

static const struct cli_option *report;
static struct list_request request = {.limit = PARSE_NONE};
static bool show_sql;

/* A report's name is that of its file in sql/reports/. */
static const struct cli_option reports[] = {
    {"summary", 0, NULL, "one job on one screen (the default)", cli_choice, &report, ONE_JOB},
    {"diagnose", 0, NULL, "why I/O was slow, and what to change", cli_choice, &report,
     ONE_JOB | DIAGNOSIS},
    {"top-files", 0, NULL, "files by bytes read plus written", cli_choice, &report, TOP | OF_FILES},
    {"jobs", 0, NULL, "jobs, latest first", cli_choice, &report, 0},
    {0},
};

static const struct cli_option options[] = {
    CLI_DB_OPTION,
    {"format", 0, "FORMAT", "table (the default), csv or json", cli_format, &request.format, 0},
    {"limit", 0, "N", "rows to show; 0 for all", cli_count, &request.limit, 0},
    {"sort", 0, "COLUMN", "order by this column, largest first", cli_text, &request.sort, 0},
    {"reverse", 0, NULL, "with --sort, smallest first", cli_flag, &request.reverse, 0},
    {"show-sql", 0, NULL, "print the query instead of running it", cli_flag, &show_sql, 0},
    {0},
};

static const struct cli_command command = {
    .name = "iolog-report",
    .operands = "[PATH...]",
    .summary = "Reports on the store or, given paths, on those alone.",
    .groups = (const struct cli_group[]){{"Reports", reports},
                                         {"Options", options},
                                         {"Filters", filter_options},
                                         {"What a path leaves out", reading_options},
                                         {0}},
    .examples = "iolog-report job.darshan\n"
                "iolog-report --top-files --job 4103\n"
                "iolog-report --jobs --user alice --since 2027-01-01 --format csv\n",
};

static void print_list(const struct selection *selection)
{
    struct table_outcome outcome = list_print(selection, &request);
    if (request.format != FORMAT_TABLE || !store_ok(selection->store))
        return;
    if (!outcome.rows)
        puts("Nothing to list.");
    else
        print_remark(sql_header(request.name, "note"));
    if (request.limit && outcome.rows == request.limit)
        printf("The first %s; --limit 0 shows all.\n", human_things(outcome.rows, "row").text);
    if (report->constant & OF_FILES)
        print_remark(selection_rest_line(selection));
    print_remark(selection_incomplete_line(selection));
}

int main(int argc, char **argv)
{
    struct text_list paths = cli_parse(&command, argc, argv);
    report = report ? report : &reports[0];
    if (request.reverse && !request.sort)
        cli_misuse("--reverse needs --sort");
    char name[64];
    snprintf(name, sizeof name, "reports/%s", report->name);
    request.name = name;
    if (request.limit == PARSE_NONE)
        request.limit = report->constant & TOP           ? TOP_ROWS
                        : request.format == FORMAT_TABLE ? TABLE_ROWS
                                                         : 0;

    struct subject subject;
    if (subject_open(&subject, paths, false) &&
        (report->constant & ONE_JOB ? subject_choose_job(&subject) : subject_need_jobs(&subject))) {
        bool diagnosis = report->constant & DIAGNOSIS;
        char *sql =
            show_sql ? (diagnosis ? diagnose_sql : list_sql)(&subject.selection, &request) : NULL;
        if (show_sql)
            fputs(sql ? sql : "", stdout);
        else if (diagnosis)
            diagnose_print(&subject.selection, &request);
        else
            print_list(&subject.selection);
        sqlite3_free(sql);
    }
    return cli_finish(subject_close(&subject));
}
