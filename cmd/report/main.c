/* iolog-report: reports on one job, and lists over many. */
#include "cmd/common/pipeline.h"
#include "cmd/report/diagnose.h"
#include "cmd/report/report.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TOP_ROWS 20
#define TABLE_ROWS 50

enum report_trait {
    ONE_JOB = 1,
    TOP = 2,      /* only the leaders, in every format */
    OF_FILES = 4, /* data files, with a line for the rest */
    OF_LOGS = 8,  /* its figures are lower bounds if a log is incomplete */
    FILE_LIST = TOP | OF_FILES | OF_LOGS,
};

static const struct cli_option *report;
static char **arguments;
static const char *report_argument, *next_argument;
static struct list_request request = {.limit = PARSE_NONE};
static bool show_sql, fold;

static const char *take_report(const struct cli_option *option, const char *argument)
{
    if (report_argument && report == option)
        cli_misuse("--%s can be given only once", option->name);
    report_argument = argument;
    next_argument = arguments[optind];
    cli_choice(option, argument);
    return !argument || *argument ? NULL : "a value that is not empty";
}

/* A report's name is that of its file in sql/reports/. */
#define REPORT(name, argument, traits, help)                                                       \
    {                                                                                              \
        name, 0, argument, help, take_report, &report, traits                                      \
    }
static const struct cli_option reports[] = {
    REPORT("summary", NULL, ONE_JOB, "one job on one screen (the default)"),
    REPORT("diagnose", NULL, ONE_JOB, "why I/O was slow, and what to change"),
    REPORT("processes", NULL, ONE_JOB | OF_LOGS, "a job's processes, slowest first"),
    REPORT("messages", NULL, ONE_JOB | OF_LOGS, "which rank sent how much to which"),
    REPORT("history", NULL, ONE_JOB | OF_LOGS, "a run against earlier runs of its program"),
    REPORT("compare", "A B", 0, "what changed between two jobs, or two logs"),
    REPORT("html", "FILE", ONE_JOB, "write one page with findings, figures and tables"),
    REPORT("jobs", NULL, OF_LOGS, "jobs, latest first"),
    REPORT("efficiency", NULL, 0, "time, CPUs, memory and GPUs used against requested"),
    REPORT("top-files", NULL, FILE_LIST, "files by bytes read plus written"),
    REPORT("top-dirs", NULL, FILE_LIST, "directories, likewise"),
    REPORT("top-mounts", NULL, FILE_LIST, "file systems, likewise"),
    REPORT("top-users", NULL, TOP | OF_LOGS, "users, likewise"),
    REPORT("top-programs", NULL, TOP | OF_LOGS, "programs, likewise"),
    REPORT("file", "PATH", 0, "the jobs that wrote or read this file"),
    {0},
};

static const struct cli_option options[] = {
    CLI_DB_OPTION,
    {"format", 0, "FORMAT", "table (the default), csv or json", cli_format, &request.format, 0},
    {"limit", 0, "N", "rows to show; 0 for all", cli_count, &request.limit, 0},
    {"sort", 0, "COLUMN", "order by this column, largest first", cli_text, &request.sort, 0},
    {"reverse", 0, NULL, "with --sort, smallest first", cli_flag, &request.reverse, 0},
    {"fold", 0, NULL, "with --top-files, one row for numbered names", cli_flag, &fold, 0},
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
                "iolog-report --top-files --fold --job 4103\n"
                "iolog-report --efficiency sacct.txt\n"
                "iolog-report --compare before.darshan after.darshan\n"
                "iolog-report --html report.html --job 4103\n"
                "iolog-report --jobs --user alice --since 2027-01-01 --format csv\n",
};

static bool is_report(const char *name)
{
    return strcmp(report->name, name) == 0;
}

static void print_list(struct sheet *sheet, const struct selection *selection)
{
    list_show(sheet, selection, &request);
    if (report->constant & OF_FILES)
        sheet_remark(sheet, selection_rest_line(selection));
    if (report->constant & OF_LOGS)
        sheet_incomplete(sheet, selection, NULL);
}

static void print_report(const struct selection *selection)
{
    struct sheet sheet = {.out = stdout};
    if (show_sql) {
        char *sql = (is_report("diagnose") ? diagnose_sql : list_sql)(selection, &request);
        fputs(sql ? sql : "", stdout);
        sqlite3_free(sql);
    } else if (is_report("diagnose")) {
        diagnose_print(selection, &request);
    } else if (request.format != FORMAT_TABLE) {
        list_print(selection, &request);
    } else if (is_report("summary")) {
        summary_show(&sheet, selection, &request);
    } else if (is_report("efficiency")) {
        efficiency_show(&sheet, selection, &request);
    } else {
        print_list(&sheet, selection);
    }
}

/* The job is chosen first; the other filters then apply to its earlier runs. */
static void print_history(const struct selection *job)
{
    struct store_filters filters = job->filters;
    struct selection runs;
    filters.job = NULL;
    bool dated =
        store_scalar(job->store,
                     selection_query(job,
                                     "SELECT count(start_time) = count(*) FROM job j WHERE {jobs}",
                                     NULL)) == 1;
    request.extra = (const struct placeholder[]){
        {"this", job->jobs}, {"dated", dated ? "" : NULL}, {NULL, NULL}};
    char *condition = select_jobs(&runs, job->store, &filters)
                          ? selection_sql(&runs, "{reports/parts/earlier-runs}", request.extra)
                          : NULL;
    if (condition) {
        sqlite3_free(runs.jobs);
        runs.jobs = condition;
        print_report(&runs);
    }
    request.extra = NULL;
    selection_free(&runs);
}

/* The path as it is spelled or from here, if the store has it; else whatever --include would fit.
 */
static char *path_condition(struct store *store, const char *path)
{
    char *full = realpath(path, NULL), *condition = NULL;
    const char *spellings[] = {path, full};
    for (size_t i = 0; i < (full ? 2 : 1) && !condition; i++) {
        sqlite3_stmt *known =
            store_query(store, "SELECT 1 FROM path WHERE text = ?", "t", spellings[i]);
        if (store_scalar(store, known) == 1)
            condition = sqlite3_mprintf("p.text = %z", sql_literal(spellings[i]));
    }
    if (!condition) {
        struct store_filters filters = cli_filters;
        struct selection fitting;
        path += strncmp(path, "./", 2) == 0 && path[2] ? 2 : 0;
        filters.include = (struct text_list){&path, 1, 0};
        select_jobs(&fitting, store, &filters);
        condition = sqlite3_mprintf("%s", fitting.glob);
        selection_free(&fitting);
    }
    free(full);
    return cli_need(condition);
}

static void print_file(const struct selection *selection)
{
    char *condition = path_condition(selection->store, report_argument);
    request.extra = (const struct placeholder[]){{"named", condition}, {NULL, NULL}};
    print_report(selection);
    request.extra = NULL;
    sqlite3_free(condition);
}

/* B is the operand that follows A, or the first if an option stands between them. */
static int compare(struct text_list operands)
{
    if (!operands.count)
        cli_misuse("--compare needs two jobs or two paths");
    const char *second = operands.items[0];
    for (size_t i = 1; i < operands.count; i++) {
        if (operands.items[i] == next_argument) {
            operands.items[i] = second;
            second = next_argument;
        }
    }
    struct text_list paths = {operands.items + 1, operands.count - 1, 0};
    return compare_run(report_argument, second, paths, &request, show_sql);
}

static void check_call(void)
{
    if (request.reverse && !request.sort)
        cli_misuse("--reverse needs --sort");
    if (fold && !is_report("top-files"))
        cli_misuse("--fold needs --top-files");
    if (is_report("html") && (show_sql || request.sort || request.format != FORMAT_TABLE))
        cli_misuse("--html cannot be used with --format, --sort or --show-sql");
}

int main(int argc, char **argv)
{
    arguments = argv;
    struct text_list paths = cli_parse(&command, argc, argv);
    report = report ? report : &reports[0];
    check_call();
    bool is_page = is_report("html");
    static char name[64];
    snprintf(name, sizeof name, "reports/%s", fold ? "top-patterns" : report->name);
    request.name = name;
    if (request.limit == PARSE_NONE && !is_page &&
        !(is_report("summary") && request.format == FORMAT_TABLE && !show_sql))
        request.limit = report->constant & TOP           ? TOP_ROWS
                        : request.format == FORMAT_TABLE ? TABLE_ROWS
                                                         : 0;
    if (is_report("compare"))
        return cli_finish(compare(paths));

    struct subject subject;
    if (subject_open(&subject, paths, is_page) &&
        (report->constant & ONE_JOB ? subject_choose_job(&subject) : subject_need_jobs(&subject))) {
        if (is_page)
            subject.status |= page_write(&subject, report_argument, request.limit);
        else if (is_report("history"))
            print_history(&subject.selection);
        else if (is_report("file"))
            print_file(&subject.selection);
        else
            print_report(&subject.selection);
    }
    return cli_finish(subject_close(&subject));
}
