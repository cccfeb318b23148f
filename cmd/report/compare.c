/* --compare A B. A side that is a path gets a temporary store of its own, since two logs can hold
 * one job id. Its measures then enter the query as literals. */
#include "cmd/report/report.h"

#include <stdlib.h>
#include <string.h>

struct side {
    const char *operand;
    bool is_path;
    struct subject own;
    struct selection selection;
    char *measures; /* a query of position, metric, value and incomplete */
};

static char *as_literals(struct store *store, const char *query)
{
    char *quoted = cli_need(sqlite3_mprintf(
        "SELECT position, quote(metric), quote(value), quote(incomplete) FROM (%s)", query));
    sqlite3_stmt *row = store_query(store, quoted, "");
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendall(sql, "WITH measure (position, metric, value, incomplete) AS (VALUES");
    for (const char *comma = ""; store_step(store, row); comma = ",")
        sqlite3_str_appendf(sql, "%s\n  (%s, %s, %s, %s)", comma, store_text(row, 0),
                            store_text(row, 1), store_text(row, 2), store_text(row, 3));
    sqlite3_str_appendall(sql, ")\nSELECT * FROM measure");
    sqlite3_free(quoted);
    return cli_need(sqlite3_str_finish(sql));
}

/* Finds the side's job in `subject`, whose selection it takes over. */
static bool measure(struct side *side, struct subject *subject)
{
    cli_filters.job = side->is_path ? NULL : side->operand;
    selection_free(&subject->selection);
    if (!select_jobs(&subject->selection, &subject->store, &cli_filters) ||
        !subject_choose_job(subject))
        return false;
    side->selection = subject->selection;
    subject->selection = (struct selection){0};
    char *query = selection_sql(&side->selection, "{reports/parts/measures}", NULL);
    side->measures = query;
    if (query && side->is_path) {
        side->measures = as_literals(&subject->store, query);
        sqlite3_free(query);
    }
    return query && store_ok(&subject->store);
}

/* Each row has its own unit, so its cells are spelled out here for the printer. */
static void print_for_people(struct store *store, sqlite3_stmt *row)
{
    enum {
        METRIC,
        A,
        B,
        CHANGE,
        RATIO,
        A_SHORT,
        B_SHORT
    };
    static const char *const names[] = {"metric", "A", "B", "change", "ratio"};
    struct table *table = table_open(stdout, &(struct table_style){FORMAT_TABLE, NULL}, names, 5);
    while (store_step(store, row)) {
        const char *metric = store_text(row, METRIC);
        double change = store_real(row, CHANGE);
        if (change == 0 && store_real(row, A) == 0)
            continue;
        char *a = table_cell(metric, column_value(row, A), store_integer(row, A_SHORT) == 1);
        char *b = table_cell(metric, column_value(row, B), store_integer(row, B_SHORT) == 1);
        char *size = table_cell(metric, real_value(change < 0 ? -change : change), false);
        char *signed_size = cli_need(sqlite3_mprintf("%s%s",
                                                     change < 0   ? "-"
                                                     : change > 0 ? "+"
                                                                  : "",
                                                     change == 0 ? "same" : size));
        struct short_text heading = table_heading(metric);
        table_add(table, (struct table_value[]){text_value(heading.text),
                                                {VALUE_FIGURE, .text = a},
                                                {VALUE_FIGURE, .text = b},
                                                {VALUE_FIGURE, .text = signed_size},
                                                column_value(row, RATIO),
                                                {0}});
        sqlite3_free(signed_size);
        free(size);
        free(b);
        free(a);
    }
    table_close(table);
}

static void describe(struct sheet *sheet, const struct side *side, const char *letter)
{
    char *title = selection_title(&side->selection);
    char *text = cli_need(sqlite3_mprintf("%s%s%s", title, side->is_path ? " in " : "",
                                          side->is_path ? side->operand : ""));
    sheet_fact(sheet, letter, text);
    sqlite3_free(text);
    free(title);
    findings_card(sheet, &side->selection, "finding-names", 0);
}

static void print_comparison(const struct side sides[2], struct list_request request, bool show_sql)
{
    const struct selection *selection = &sides[sides[0].is_path].selection;
    request.extra =
        (const struct placeholder[]){{"a", sides[0].measures}, {"b", sides[1].measures}, {0}};
    char *sql = list_sql(selection, &request);
    struct sheet sheet = {.out = stdout};
    if (sql && show_sql) {
        fputs(sql, stdout);
    } else if (request.format != FORMAT_TABLE) {
        list_print(selection, &request);
    } else if (sql) {
        describe(&sheet, &sides[0], "A");
        describe(&sheet, &sides[1], "B");
        putchar('\n');
        print_for_people(selection->store, store_query(selection->store, sql, ""));
        for (int i = 0; i < 2; i++) {
            char *line = selection_incomplete_line(&sides[i].selection);
            if (line)
                sheet_fact(&sheet, i ? "In B" : "In A", line);
            free(line);
        }
    }
    sqlite3_free(sql);
}

int compare_run(const char *a, const char *b, struct text_list paths,
                const struct list_request *request, bool show_sql)
{
    if (cli_filters.job)
        cli_misuse("--compare names its own jobs, and takes no --job");
    struct side sides[2] = {{.operand = a}, {.operand = b}};
    for (int i = 0; i < 2; i++)
        sides[i].is_path = !is_job_spelling(sides[i].operand);
    bool needs_store = !sides[0].is_path || !sides[1].is_path;
    if (!needs_store && paths.count)
        cli_misuse("--compare takes two paths; put each run's logs in a folder or archive");

    struct subject shared;
    bool ready = !needs_store || subject_open(&shared, paths, false);
    int opened = 0, status = EXIT_DONE;
    for (; ready && opened < 2; opened++) {
        struct side *side = &sides[opened];
        cli_filters.job = NULL;
        ready = !side->is_path ||
                subject_open(&side->own, (struct text_list){&side->operand, 1, 0}, false);
        ready = ready && measure(side, side->is_path ? &side->own : &shared);
    }
    if (ready)
        print_comparison(sides, *request, show_sql);
    for (int i = 0; i < opened; i++) {
        sqlite3_free(sides[i].measures);
        selection_free(&sides[i].selection);
        int own_status = sides[i].is_path ? subject_close(&sides[i].own) : EXIT_DONE;
        status = own_status > status ? own_status : status;
    }
    int shared_status = needs_store ? subject_close(&shared) : EXIT_DONE;
    return shared_status > status ? shared_status : status;
}
