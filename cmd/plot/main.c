/* iolog-plot: draws one figure of one job, or prints the numbers behind it. */
#include "cmd/common/output.h"
#include "cmd/common/pipeline.h"
#include "cmd/common/subject.h"
#include "cmd/plot/figure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct cli_option *chosen;
static struct figure_request request = {.from_s = NAN, .to_s = NAN};
static const char *output_name;
static int by = -1;

static const char *const row_names[] = {"file", "dir", "rank", "process", "host", "target"};

static const char *take_by(const struct cli_option *option, const char *argument)
{
    for (int i = 0; i < (int)(sizeof row_names / sizeof *row_names); i++)
        if (strcmp(argument, row_names[i]) == 0) {
            *(int *)option->target = i;
            return NULL;
        }
    return "file, dir, rank, process, host or target";
}

static const char *take_size(const struct cli_option *option, const char *argument)
{
    struct figure_request *sized = option->target;
    char *end;
    long width = strtol(argument, &end, 10);
    long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < RENDER_MIN_WIDTH || width > RENDER_MAX_WIDTH ||
        height < RENDER_MIN_HEIGHT || height > RENDER_MAX_HEIGHT)
        return "WIDTHxHEIGHT, from 600x400 to 4000x4000";
    sized->width = (int)width;
    sized->height = (int)height;
    return NULL;
}

static const char *take_format(const struct cli_option *option, const char *argument)
{
    return cli_format(option, argument) || request.format == FORMAT_TABLE
               ? "csv or json (the suffix of -o picks PNG, SVG or PDF)"
               : NULL;
}

static const struct cli_option figures[] = {
    {"timeline", 0, NULL, "rates, and Slurm's samples, against time (the default)", cli_choice,
     &chosen, FIGURE_TIMELINE},
    {"heatmap", 0, NULL, "files against time", cli_choice, &chosen, FIGURE_HEATMAP},
    {"offsets", 0, NULL, "where in the busiest files the calls went", cli_choice, &chosen,
     FIGURE_OFFSETS},
    {"sizes", 0, NULL, "calls and bytes by access size", cli_choice, &chosen, FIGURE_SIZES},
    {"cost", 0, NULL, "time in I/O, of the slowest process and the mean", cli_choice, &chosen,
     FIGURE_COST},
    {"messages", 0, NULL, "MPI messages, sender against receiver", cli_choice, &chosen,
     FIGURE_MESSAGES},
    {0},
};

static const struct cli_option options[] = {
    CLI_DB_OPTION,
    {"output", 'o', "FILE", "PNG, or SVG or PDF by suffix (default: FIGURE-JOB.png)", cli_text,
     &output_name, 0},
    {"by", 0, "ROWS", "heatmap: dir, rank, process, host or target; offsets: rank", take_by, &by,
     0},
    {"size", 0, "WxH", "in pixels (default: 1280x800)", take_size, &request, 0},
    {"from", 0, "S", "start here, in seconds from the job's start", cli_number, &request.from_s, 0},
    {"to", 0, "S", "end here", cli_number, &request.to_s, 0},
    {"format", 0, "FORMAT", "print the plotted numbers instead, as csv or json", take_format,
     &request.format, 0},
    {0},
};

static const struct cli_command command = {
    .name = "iolog-plot",
    .operands = "[PATH...]",
    .summary = "Draws a figure of one job from the store or, given paths, from those alone, and "
               "prints the file's name.",
    .groups = (const struct cli_group[]){{"Figures", figures},
                                         {"Options", options},
                                         {"Filters", filter_options},
                                         {"What a path leaves out", reading_options},
                                         {0}},
    .examples = "iolog-plot job.darshan extract_4103.csv\n"
                "iolog-plot --heatmap --by rank --job 4103 -o ranks.pdf\n"
                "iolog-plot --offsets --include '*.h5' --from 10 --to 12\n"
                "iolog-plot --heatmap --format csv\n",
};

static enum render_format format_of(const char *name)
{
    const char *base = strrchr(name, '/'), *suffix = strrchr(base ? base : name, '.');
    if (!suffix || strcasecmp(suffix, ".png") == 0)
        return RENDER_PNG;
    if (strcasecmp(suffix, ".svg") == 0)
        return RENDER_SVG;
    if (strcasecmp(suffix, ".pdf") != 0)
        cli_misuse("-o takes a name that ends in .png, .svg or .pdf; --format prints numbers");
    return RENDER_PDF;
}

static void check_options(void)
{
    /* Rows make sense of no other figure, so they choose the heatmap. */
    request.kind = chosen ? chosen->constant : by >= 0 ? FIGURE_HEATMAP : FIGURE_TIMELINE;
    request.by = by >= 0 ? by : PLOT_BY_FILE;
    request.has_from = !isnan(request.from_s);
    request.has_to = !isnan(request.to_s);
    if (by >= 0 && request.kind != FIGURE_HEATMAP &&
        !(request.kind == FIGURE_OFFSETS && by == PLOT_BY_RANK))
        cli_misuse("--by goes with --heatmap, and --by rank also with --offsets");
    if (request.from_s >= request.to_s)
        cli_misuse("--from must be less than --to");
    if (output_name && request.format == FORMAT_TABLE)
        format_of(output_name);
}

/* "heatmap-rank-4103.png", so that figures of other kinds and jobs are not overwritten. */
static struct short_text default_name(const struct selection *selection)
{
    struct short_text name, job = {""};
    int64_t id = store_scalar(
        selection->store,
        selection_query(
            selection,
            "SELECT CASE count(*) WHEN 1 THEN job_id ELSE coalesce(array_job_id, het_job_id) END "
            "FROM job j WHERE {jobs}",
            NULL));
    if (id != PARSE_NONE)
        snprintf(job.text, sizeof job.text, "-%lld", (long long)id);
    snprintf(name.text, sizeof name.text, "%.8s%s%.7s%.21s.png", figure_names[request.kind],
             request.by ? "-" : "", request.by ? row_names[request.by] : "", job.text);
    return name;
}

static bool draw(const struct figure *figure, const struct subject *subject)
{
    struct short_text fallback = default_name(&subject->selection);
    const char *name = output_name ? output_name : fallback.text;
    struct output output;
    if (!output_open(&output, name, &subject->paths))
        return false;
    const char *failure = figure_write(figure, format_of(name), output.file);
    if (failure && !ferror(output.file))
        cli_fail("%s: %s", name, failure);
    bool to_stdout = output.file == stdout;
    /* A stream that failed reports its own cause when it is closed. */
    if (!output_close(&output, !failure || ferror(output.file)) || failure)
        return false;
    if (!to_stdout)
        puts(name);
    return true;
}

static bool plot(struct subject *subject, struct plot_job *job)
{
    struct output numbers = {0};
    struct figure figure;
    if (request.format != FORMAT_TABLE) {
        if (!output_open(&numbers, output_name ? output_name : "-", &subject->paths))
            return false;
        request.numbers = numbers.file;
    }
    bool ok = figure_make(&figure, job, &request);
    if (*figure.reason && store_ok(job->store)) {
        char *title = selection_title(&subject->selection);
        cli_note(ok ? "the %s figure of %s is blank: %s" : "no %s figure of %s: %s",
                 figure_names[request.kind], title ? title : "the job", figure.reason);
        free(title);
    }
    ok = request.numbers ? output_close(&numbers, ok) && ok : ok && draw(&figure, subject);
    figure_free(&figure);
    return ok;
}

int main(int argc, char **argv)
{
    struct text_list paths = cli_parse(&command, argc, argv);
    check_options();
    bool needs_events = request.kind < FIGURE_SIZES || request.has_from || request.has_to;
    struct subject subject;
    if (subject_open(&subject, paths, needs_events) && subject_choose_job(&subject)) {
        struct plot_job job;
        if (!plot_job_open(&job, &subject.selection) || !plot(&subject, &job))
            subject.status = EXIT_FAILED;
        plot_job_close(&job);
    }
    return cli_finish(subject_close(&subject));
}
