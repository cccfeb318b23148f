/* The summary and the efficiency report: which cards and tables they show, and in what order. */
#include "cmd/report/diagnose.h"
#include "cmd/report/report.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SUMMARY_ROWS 5
#define SUMMARY_FINDINGS 3
#define SUMMARY_WARNINGS "3"

char *report_title(const struct selection *selection)
{
    char *title = selection_title(selection);
    title = title ? title : cli_need(strdup("job"));
    *title = (char)toupper((unsigned char)*title);
    return title;
}

static void show_title(struct sheet *sheet, const struct selection *selection)
{
    char *title = report_title(selection);
    sheet_title(sheet, title);
    free(title);
}

static void show_part(struct sheet *sheet, const struct selection *selection, const char *name,
                      int64_t limit)
{
    sheet_section(sheet, "");
    list_show(sheet, selection, &(struct list_request){.name = name, .limit = limit});
}

int64_t findings_card(struct sheet *sheet, const struct selection *selection, const char *card,
                      int64_t limit)
{
    char *sql = diagnose_sql(selection, &(struct list_request){.limit = limit});
    if (!sql)
        return 0;
    *strrchr(sql, ';') = '\0';
    int64_t rows =
        sheet_cards(sheet, selection, card, (struct placeholder[]){{"findings", sql}, {0}});
    sqlite3_free(sql);
    return rows;
}

void summary_facts(struct sheet *sheet, const struct selection *selection, int64_t members)
{
    sheet_cards(sheet, selection,
                "run, data, slurm-bytes, profile, waiting, categories, functions, message-total,"
                " calls, common-sizes, metadata, mounts",
                (struct placeholder[]){{"longest", sheet->html ? "4096" : "136"}, {0}});
    if (!sheet->html)
        sheet_cards(sheet, selection, "used", NULL);
    if (!selection->one_job)
        show_part(sheet, selection, "reports/parts/members", members);
    show_part(sheet, selection, "reports/parts/layers", 0);
}

bool has_logs(const struct selection *selection)
{
    const char *query = "SELECT max(logs) FROM job j WHERE {jobs}";
    return store_scalar(selection->store, selection_query(selection, query, NULL)) > 0;
}

void summary_show(struct sheet *sheet, const struct selection *selection,
                  const struct list_request *request)
{
    int64_t rows = request->limit == PARSE_NONE ? SUMMARY_ROWS : request->limit;
    if (request->sort)
        sqlite3_free(list_sql(selection, request)); /* a wrong column is wrong in any format */
    show_title(sheet, selection);
    summary_facts(sheet, selection, rows);
    if (has_logs(selection)) {
        show_part(sheet, selection, "reports/parts/busiest-files", rows);
        sheet_section(sheet, "");
        if (!findings_card(sheet, selection, "findings", SUMMARY_FINDINGS))
            sheet_cards(sheet, selection, "no-findings", NULL);
        sheet_cards(sheet, selection, "uncounted", NULL);
    }
    sheet_cards(sheet, selection, "warnings",
                (struct placeholder[]){{"most", SUMMARY_WARNINGS}, {"brief", ""}, {0}});
    sheet_incomplete(sheet, selection, "Warning");
}

void efficiency_show(struct sheet *sheet, const struct selection *selection,
                     const struct list_request *request)
{
    const struct placeholder every_job[] = {{"leaders", NULL}, {0}};
    if (!selection->one_job) {
        if (!list_show(sheet, selection, request).rows)
            return;
        sheet_section(sheet, "");
        sheet_cards(sheet, selection, "idle", NULL);
        if (store_scalar(selection->store,
                         selection_query(selection, "{reports/parts/one-array}", NULL)) > 0)
            sheet_cards(sheet, selection, "request", every_job);
        return;
    }
    if (request->sort)
        sqlite3_free(list_sql(selection, request));
    if (!sheet->html) {
        show_title(sheet, selection);
        sheet_cards(sheet, selection, "run", NULL);
    }
    sheet_cards(sheet, selection, "efficiency", every_job);
    if (!sheet->html)
        sheet_cards(sheet, selection, "slurm-bytes, profile", NULL);
    show_part(sheet, selection, "reports/parts/steps", request->limit);
    show_part(sheet, selection, "reports/parts/nodes", request->limit);
    sheet_section(sheet, "");
    sheet_cards(sheet, selection, "request", every_job);
}
