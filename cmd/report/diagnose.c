#include "cmd/report/diagnose.h"

#include "sql/texts.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define CHECKS "checks/"
#define FINDING_SHARE 0.05 /* of the run */
#define MENTION_SHARE 0.01 /* where there is no finding */
#define WIDEST 100
#define INDENT 3

enum finding_column {
    FINDING,
    COST_S,
    PATH,
    EVIDENCE,
    ADVICE,
    COST_SHARE,
};

/* The columns of fragments/diagnosis_verdict.sql. */
enum verdict_column {
    LOGS,
    IO_S,
    RUN_S,
    BYTES,
    READ_S,
    WRITE_S,
    META_S,
    INCOMPLETE,
    LONGEST_PATH,
    IN_TURN,
};

static char *findings_sql(const struct selection *selection, const struct list_request *request,
                          double least_share)
{
    sqlite3_str *names = sqlite3_str_new(NULL), *cases = sqlite3_str_new(NULL);
    for (const struct sql_text *text = sql_texts; text->name; text++) {
        if (strncmp(text->name, CHECKS, strlen(CHECKS)) != 0)
            continue;
        const char *name = text->name + strlen(CHECKS);
        char *precedence = sql_header(text->name, "precedence");
        sqlite3_str_appendf(names, "%s\n  (%Q, %s)", sqlite3_str_length(names) ? "," : "", name,
                            precedence ? precedence : "0");
        sqlite3_str_appendf(cases, "WHEN %Q THEN (SELECT {diagnosis_pack}FROM (\n{%s}))\n", name,
                            text->name);
        free(precedence);
    }
    char *name_list = cli_need(sqlite3_str_finish(names));
    char *template = cli_need(sqlite3_str_finish(cases));
    char *case_list = selection_sql(selection, template, NULL), share[32];
    sqlite3_snprintf(sizeof share, share, "%g", least_share);

    struct list_request whole = *request;
    whole.name = "reports/diagnose";
    whole.extra = (const struct placeholder[]){
        {"check_names", name_list}, {"check_cases", case_list}, {"least_share", share}, {0}};
    char *sql = case_list ? list_sql(selection, &whole) : NULL;
    sqlite3_free(case_list);
    sqlite3_free(template);
    sqlite3_free(name_list);
    return sql;
}

char *diagnose_sql(const struct selection *selection, const struct list_request *request)
{
    return findings_sql(selection, request, FINDING_SHARE);
}

static sqlite3_stmt *findings(const struct selection *selection, const struct list_request *request,
                              double least_share)
{
    char *sql = findings_sql(selection, request, least_share);
    sqlite3_stmt *rows = sql ? store_query(selection->store, sql, "") : NULL;
    sqlite3_free(sql);
    return rows;
}

/* Prints a paragraph, made safe, and wrapped if the output is a terminal. */
__attribute__((format(printf, 2, 3))) static void say(int indent, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        text = NULL;
    va_end(arguments);
    char *safe = safe_text(cli_need(text)), *line = safe;
    int width = terminal_width(stdout), room = (width < WIDEST ? width : WIDEST) - indent;
    while (room > 0 && strlen(line) > (size_t)room) {
        char *gap = memrchr(line, ' ', (size_t)room + 1);
        if (!gap && !(gap = strchr(line, ' ')))
            break;
        printf("%*s%.*s\n", indent, "", (int)(gap - line), line);
        line = gap + 1;
    }
    printf("%*s%s\n", indent, "", line);
    free(safe);
    free(text);
}

/* False if there is nothing to diagnose. */
static bool print_verdict(sqlite3_stmt *verdict, const char *title)
{
    double io_s = store_real(verdict, IO_S), run_s = store_real(verdict, RUN_S);
    if (!store_integer(verdict, LOGS)) {
        say(0, "There is no Darshan log or trace of %s, so its I/O cannot be diagnosed.", title);
        return false;
    }
    if (isnan(io_s)) {
        say(0,
            "The logs of %s do not say how long any I/O took, so it cannot be diagnosed. A trace "
            "needs durations: strace -f -ttt -T -y",
            title);
        return false;
    }
    say(0, "I/O took %s%s of the run of %s: %s of %s, in %s.",
        store_integer(verdict, INCOMPLETE) ? "at least " : "",
        human_share(run_s > 0 ? fmin(io_s / run_s, 1) : 0).text, title, human_duration(io_s).text,
        human_duration(run_s).text,
        store_integer(verdict, IN_TURN) == 1 ? "processes that ran in turn"
                                             : "the slowest process");
    double read_s = store_real(verdict, READ_S), write_s = store_real(verdict, WRITE_S);
    double meta_s = store_real(verdict, META_S), all_s = read_s + write_s + meta_s;
    if (all_s > 0)
        say(0, "It moved %s. The time was %s reading, %s writing and %s metadata.",
            human_bytes(store_real(verdict, BYTES)).text, human_share(read_s / all_s).text,
            human_share(write_s / all_s).text, human_share(meta_s / all_s).text);
    return true;
}

static void print_finding(sqlite3_stmt *row, int number)
{
    putchar('\n');
    say(0, "%d. %s: about %s, %s of the run", number, store_text(row, FINDING),
        human_duration(store_real(row, COST_S)).text,
        human_share(store_real(row, COST_SHARE)).text);
    if (store_text(row, PATH))
        say(INDENT, "%s", store_text(row, PATH));
    say(INDENT, "%s", store_text(row, EVIDENCE));
    say(INDENT, "Change: %s", store_text(row, ADVICE));
}

static void print_no_findings(const struct selection *selection, sqlite3_stmt *verdict)
{
    double io_share = store_real(verdict, IO_S) / store_real(verdict, RUN_S);
    putchar('\n');
    say(0, "No findings%s: %s.",
        store_integer(verdict, INCOMPLETE) ? " in the part that was recorded" : "",
        io_share < FINDING_SHARE
            ? "the I/O that is counted is too small a share of the run to slow it"
            : "no known pattern of slow I/O costs a twentieth of the run");
    if (io_share >= FINDING_SHARE && store_text(verdict, LONGEST_PATH))
        say(0, "The file that took longest is %s", store_text(verdict, LONGEST_PATH));
    if (!(io_share >= MENTION_SHARE))
        return;
    sqlite3_stmt *row = findings(selection, &(struct list_request){.limit = 1}, MENTION_SHARE);
    while (store_step(selection->store, row))
        say(0, "The nearest is %s, at %s of the run. %s", store_text(row, FINDING),
            human_share(store_real(row, COST_SHARE)).text, store_text(row, EVIDENCE));
}

void diagnose_print(const struct selection *selection, const struct list_request *request)
{
    struct store *store = selection->store;
    sqlite3_stmt *rows = findings(selection, request, FINDING_SHARE);
    if (request->format != FORMAT_TABLE) {
        bool any =
            table_print(stdout, &(struct table_style){.format = request->format}, store, rows)
                .rows > 0;
        /* With no row to carry the mark, the job would pass for healthy. */
        char *incomplete = any ? NULL : selection_incomplete_line(selection);
        if (incomplete)
            cli_note("%s", incomplete);
        free(incomplete);
        return;
    }
    char *title = selection_title(selection);
    sqlite3_stmt *verdict = selection_query(selection, "{diagnosis_verdict}", NULL);
    if (store_step(store, verdict) && print_verdict(verdict, title ? title : "the job")) {
        int count = 0;
        sheet_cards(&(struct sheet){.out = stdout}, selection, "uncounted", NULL);
        while (store_step(store, rows))
            print_finding(rows, ++count);
        if (!count && store_ok(store))
            print_no_findings(selection, verdict);
    }
    sqlite3_reset(verdict);
    free(title);
    sheet_incomplete(&(struct sheet){.out = stdout, .section = "", .started = true}, selection,
                     NULL);
}
