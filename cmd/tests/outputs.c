#include "cmd/tests/outputs.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#define MOST_OUTPUTS 64

static const char *argument_for(const char *name)
{
    if (strncmp(name, " FILE", strlen(" FILE")) == 0)
        return " \"$T/page.html\"";
    if (strncmp(name, " PATH", strlen(" PATH")) == 0)
        return " \"$FILE\"";
    return strncmp(name, " A ", strlen(" A ")) == 0 ? " @1 \"$JOB\"" : "";
}

static char **listed_under(const char *program, const char *title)
{
    char **commands = keep(calloc(MOST_OUTPUTS, sizeof *commands));
    char *rest = strstr(run_ok("%s --help", program), title);
    size_t count = 0;
    strsep(&rest, "\n");
    for (char *line; (line = strsep(&rest, "\n")) && *line && count + 1 < MOST_OUTPUTS;) {
        if (strncmp(line, "  --", strlen("  --")) != 0)
            continue;
        line += strspn(line, " ");
        int size = (int)strcspn(line, " ");
        commands[count++] = text_of("%s %.*s%s", program, size, line, argument_for(line + size));
    }
    cr_assert_geq(count, 4, "%s --help lists too little under %s", program, title);
    return commands;
}

char **all_reports(void)
{
    static char **reports;
    return reports ? reports : (reports = listed_under("iolog-report", "Reports:"));
}

char **all_figures(void)
{
    static char **figures;
    return figures ? figures : (figures = listed_under("iolog-plot", "Figures:"));
}

void choose_job(const char *key)
{
    const char *file = query(text_of("SELECT min(path) FROM files WHERE job = %s", key));
    setenv("JOB", text_of("@%s", key), 1);
    setenv("FILE", file, 1);
}

const char *job_option(const char *command)
{
    return strstr(command, "$JOB") || strstr(command, "$FILE") ? "" : "--job \"$JOB\"";
}

static void assert_survives(const char *command, const char *options)
{
    static const char *const errors[] = {"overflow",       "out of memory", "too big", "malformed",
                                         "no such column", "syntax",        "invalid", "too long"};
    struct result result = run("timeout 60 %s %s >/dev/null", command, options);
    bool fine = result.status == 0 || (result.status == 1 && *result.err);
    for (size_t i = 0; i < sizeof errors / sizeof errors[0]; i++)
        fine &= !result.status || !strstr(result.err, errors[i]);
    if (!fine)
        cr_assert_fail("%s %s, with JOB=%s, gave %d:\n%s", command, options, getenv("JOB"),
                       result.status, result.err);
}

void assert_job_can_be_shown(const char *key)
{
    choose_job(key);
    for (char **report = all_reports(); *report; report++)
        assert_survives(*report, job_option(*report));
    for (char **figure = all_figures(); *figure; figure++)
        assert_survives(*figure, "--job \"$JOB\" -o \"$T/figure.png\"");
}

void assert_store_can_be_shown(void)
{
    choose_job("1");
    for (char **report = all_reports(); *report; report++)
        assert_survives(*report, "");
    run_ok("iolog-sql --format csv \"%s\" >/dev/null",
           query("SELECT 'SELECT * FROM ' || name || ';' FROM sqlite_master WHERE type = 'view'"));
}
