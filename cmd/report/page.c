/* --html: one self-contained page, made of the reports and figures. */
#include "cmd/common/output.h"
#include "cmd/plot/figure.h"
#include "cmd/report/report.h"

#include <stdlib.h>
#include <string.h>

#define PAGE_ROWS 200
#define PAGE_WARNINGS "50"
#define PAGE_FIGURE_WIDTH 1200

/* The policy lets the page run its own script and load nothing. */
static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:;"
    " style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
    "<style>\n"
    "body { font: 15px/1.45 system-ui, sans-serif; color: #1d232a; background: #fff;"
    " max-width: 1200px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }\n"
    "h1 { font-size: 1.7em; margin: 0 }\n"
    "h2 { font-size: 1.25em; margin: 1.6em 0 .6em; border-bottom: 1px solid #ccd2d8 }\n"
    "dl { display: grid; grid-template-columns: 10em 1fr; gap: .2em 1em; margin: .8em 0 }\n"
    "dt { grid-column: 1; font-weight: 600 }\n"
    "dd { grid-column: 2; margin: 0 }\n"
    "p { margin: .4em 0 }\n"
    "pre { margin: 0; padding: .15em .6em; background: #f2f4f6; white-space: pre-wrap }\n"
    "img { display: block; max-width: 100%; height: auto; margin: 1em 0 }\n"
    ".rows { max-height: 32em; overflow: auto; margin: .8em 0 }\n"
    "table { border-collapse: collapse; font-size: 14px }\n"
    "th, td { padding: .2em .6em; text-align: left; white-space: nowrap }\n"
    "td:not(.n) { white-space: normal; overflow-wrap: break-word; max-width: 40em }\n"
    "th { position: sticky; top: 0; background: #e4e8ec; cursor: pointer; user-select: none }\n"
    "th[aria-sort=ascending]::after { content: ' \\25b2' }\n"
    "th[aria-sort=descending]::after { content: ' \\25bc' }\n"
    "tbody tr:nth-child(even) { background: #f5f7f8 }\n"
    ".n { text-align: right; font-variant-numeric: tabular-nums }\n"
    "footer { margin-top: 2em; color: #5b6670; font-size: 13px }\n"
    "@media print { .rows { max-height: none } }\n"
    "</style>\n";

/* A click on a heading sorts by its column: numbers from the largest, text from A, unknown last. */
static const char foot[] =
    "<footer>Made by iolog " IOLOG_VERSION ". Click a column's heading to sort by it.</footer>\n"
    "<script>\n"
    "for (const th of document.querySelectorAll('th')) {\n"
    "  th.tabIndex = 0;\n"
    "  th.onkeydown = event => event.key !== 'Enter' || th.click();\n"
    "  th.onclick = () => {\n"
    "    const body = th.closest('table').tBodies[0], numeric = th.className === 'n';\n"
    "    const was = th.getAttribute('aria-sort'), down = was ? was === 'ascending' : numeric;\n"
    "    for (const other of th.parentNode.cells) other.removeAttribute('aria-sort');\n"
    "    th.setAttribute('aria-sort', down ? 'descending' : 'ascending');\n"
    "    body.append(...[...body.rows].sort((first, second) => {\n"
    "      const a = first.cells[th.cellIndex], b = second.cells[th.cellIndex];\n"
    "      const order = numeric ? a.dataset.n - b.dataset.n\n"
    "        : a.textContent.localeCompare(b.textContent, 'en', {numeric: true});\n"
    "      return isNaN(order) ? !a.dataset.n - !b.dataset.n : down ? -order : order;\n"
    "    }));\n"
    "  };\n"
    "}\n"
    "</script>\n</body>\n</html>\n";

static void put_base64(FILE *out, const unsigned char *data, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (at + i < size ? data[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            putc_unlocked(at + i <= size ? digits[bits >> (18 - 6 * i) & 63] : '=', out);
    }
}

static void put_figures(struct sheet *sheet, const struct selection *selection)
{
    static const struct {
        enum figure_kind kind;
        enum plot_by by;
        int height;
        const char *description;
    } figures[] = {
        {FIGURE_TIMELINE, PLOT_BY_FILE, 860, "Rates against time"},
        {FIGURE_HEATMAP, PLOT_BY_FILE, 640, "Bytes by file and time"},
        {FIGURE_HEATMAP, PLOT_BY_PROCESS, 640, "Bytes by process and time"},
        {FIGURE_COST, PLOT_BY_FILE, 520, "Where the time went"},
        {FIGURE_SIZES, PLOT_BY_FILE, 600, "Access sizes"},
        {FIGURE_MESSAGES, PLOT_BY_FILE, 700, "Messages by sender and receiver"},
    };
    struct plot_job job;
    bool open = plot_job_open(&job, selection);
    bool one_process = job.log_count == 1 && job.logs[0].processes == 1;
    for (size_t i = 0; open && i < sizeof figures / sizeof figures[0]; i++) {
        struct figure_request request = {.kind = figures[i].kind,
                                         .by = figures[i].by,
                                         .width = PAGE_FIGURE_WIDTH,
                                         .height = figures[i].height};
        if (request.by == PLOT_BY_PROCESS && one_process)
            continue;
        if (request.by == PLOT_BY_PROCESS && job.log_count == 1 && job.logs[0].darshan)
            request.by = PLOT_BY_RANK;
        struct figure_png png;
        if (!figure_png(&job, &request, &png)) {
            if (request.kind == FIGURE_TIMELINE && store_ok(selection->store))
                sheet_fact(sheet, "No timeline", png.reason);
            continue;
        }
        sheet_make_way(sheet);
        fprintf(sheet->out, "<img alt=\"%s\" src=\"data:image/png;base64,", figures[i].description);
        put_base64(sheet->out, (const unsigned char *)png.data, png.size);
        fputs("\">\n", sheet->out);
        free(png.data);
    }
    plot_job_close(&job);
}

static int64_t put_list(struct sheet *sheet, const struct selection *selection, const char *heading,
                        const char *name, int64_t limit)
{
    sheet_section(sheet, heading);
    return list_show(sheet, selection, &(struct list_request){.name = name, .limit = limit}).rows;
}

static void put_body(struct sheet *sheet, const struct selection *selection, int64_t limit)
{
    bool logged = has_logs(selection);
    sheet_section(sheet, "Findings");
    sheet_cards(sheet, selection, "verdict, uncounted", NULL);
    if (logged && !findings_card(sheet, selection, "advice", 0))
        sheet_cards(sheet, selection, "no-findings", NULL);
    sheet_incomplete(sheet, selection, NULL);
    sheet_section(sheet, "Summary");
    summary_facts(sheet, selection, limit);
    sheet_section(sheet, "Efficiency");
    efficiency_show(sheet, selection,
                    &(struct list_request){.name = "reports/efficiency", .limit = limit});
    sheet_section(sheet, "Figures");
    put_figures(sheet, selection);
    if (logged) {
        int64_t files = put_list(sheet, selection, "Files", "reports/top-files", limit);
        sheet_remark(sheet, selection_rest_line(selection));
        if (files && files == limit)
            put_list(sheet, selection, "Files by name pattern", "reports/top-patterns", limit);
        put_list(sheet, selection, "Processes", "reports/processes", limit);
    }
    sheet_section(sheet, "Warnings");
    if (!sheet_cards(sheet, selection, "warnings",
                     (struct placeholder[]){{"most", PAGE_WARNINGS}, {"brief", NULL}, {0}}))
        sheet_remark(sheet, cli_need(strdup("None.")));
    sheet_make_way(sheet);
}

int page_write(const struct subject *subject, const char *file, int64_t limit)
{
    const struct selection *selection = &subject->selection;
    struct output output;
    if (!output_open(&output, file, &subject->paths))
        return EXIT_FAILED;
    struct sheet sheet = {.out = output.file, .html = true};
    char *title = report_title(selection), *safe = safe_text(title);
    fprintf(sheet.out, "%s<title>", head);
    put_html(sheet.out, safe);
    fputs("</title>\n</head>\n<body>\n", sheet.out);
    sheet_title(&sheet, title);
    put_body(&sheet, selection, limit == PARSE_NONE ? PAGE_ROWS : limit);
    fputs(foot, sheet.out);
    free(safe);
    free(title);
    return output_close(&output, store_ok(selection->store)) ? EXIT_DONE : EXIT_FAILED;
}
