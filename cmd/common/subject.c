#include "cmd/common/subject.h"

#include "cmd/common/jobs.h"
#include "cmd/common/pipeline.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct store_filters cli_filters = {.since = NAN, .until = NAN, .layer = PARSE_LAYERS};

/* "mpiio" is MPI-IO too. */
static bool is_spelled(const char *name, const char *spelling)
{
    for (;; name++, spelling++) {
        name += strspn(name, "-");
        spelling += strspn(spelling, "-_");
        if (!*name || tolower((unsigned char)*name) != tolower((unsigned char)*spelling))
            return !*name && !*spelling;
    }
}

static const char *take_layer(const struct cli_option *option, const char *argument)
{
    for (int layer = 0; layer < PARSE_LAYERS; layer++) {
        if (is_spelled(parse_layer_names[layer], argument)) {
            *(enum parse_layer *)option->target = (enum parse_layer)layer;
            return NULL;
        }
    }
    return "POSIX, STDIO, DFS, DAOS, MPI-IO, HDF5 or PnetCDF";
}

const struct cli_option filter_options[] = {
    {"job", 0, "ID", "a job as Slurm spells it, or @KEY", cli_job, &cli_filters.job, 0},
    {"user", 0, "NAME", "jobs of this user or uid", cli_text, &cli_filters.user, 0},
    {"program", 0, "NAME", "jobs that ran this program", cli_text, &cli_filters.program, 0},
    {"since", 0, "DATE", "jobs that started then or later", cli_date, &cli_filters.since, 0},
    {"until", 0, "DATE", "jobs that started before then", cli_date, &cli_filters.until, 0},
    {"include", 0, "GLOB", "only files that match; may be repeated", cli_list, &cli_filters.include,
     0},
    {"exclude", 0, "GLOB", "not files that match; may be repeated", cli_list, &cli_filters.exclude,
     0},
    {"layer", 0, "LAYER", "figures as one layer saw them: POSIX, MPI-IO, ...", take_layer,
     &cli_filters.layer, 0},
    {"all-files", 0, NULL, "software, pipes and standard streams too", cli_flag,
     &cli_filters.all_files, 0},
    {0},
};

bool subject_open(struct subject *subject, struct text_list paths, bool events)
{
    *subject = (struct subject){.paths = paths};
    if (!paths.count && reading_options_given())
        cli_misuse(
            "--as-job, --cluster, --timezone and --fields apply to paths, and none is given");
    if (cli_open_store(&subject->store, paths.count ? STORE_GLANCE : STORE_READ) && paths.count) {
        struct pipeline_counts counts = {0};
        pipeline_options.settings.keep_events = events;
        pipeline_options.settings.keep_counters = false;
        pipeline_options.progress = isatty(STDERR_FILENO);
        pipeline_run(&subject->store, &paths, &counts);
        cli_restore_signals();
        subject->status = counts.errors ? EXIT_FAILED : EXIT_DONE;
    }
    return store_ok(&subject->store) &&
           select_jobs(&subject->selection, &subject->store, &cli_filters);
}

static bool fail_for_no_job(struct subject *subject)
{
    struct store *store = &subject->store;
    bool any = store_scalar(store, store_query(store, "SELECT 1 FROM job LIMIT 1", "")) == 1;
    const char *where = subject->paths.count ? "these paths" : store->path;
    if (!store_ok(store) || (!any && subject->status))
        return false; /* the cause has its own message */
    if (any && cli_filters.job)
        subject->status = cli_fail("no job %s in %s passes the filters; --jobs lists them",
                                   cli_filters.job, where);
    else
        subject->status = cli_fail(any ? "no job in %s passes the filters" : "no job in %s", where);
    return false;
}

bool subject_need_jobs(struct subject *subject)
{
    const struct selection *selection = &subject->selection;
    if (!cli_filters.job && !subject->paths.count)
        return true;
    const char *query =
        cli_filters.job ? "SELECT 1 FROM job j WHERE {jobs} LIMIT 1" : "SELECT 1 FROM job LIMIT 1";
    return store_scalar(&subject->store, selection_query(selection, query, NULL)) == 1 ||
           fail_for_no_job(subject);
}

bool subject_choose_job(struct subject *subject)
{
    struct selection *selection = &subject->selection;
    enum job_choice choice = select_one_job(selection);
    if (choice == JOB_NONE)
        return fail_for_no_job(subject);
    if (choice == JOB_LATEST) {
        char *title = selection_title(selection);
        cli_note("showing %s, the last imported; --job picks another", title ? title : "a job");
        free(title);
    }
    if (choice != JOB_AMBIGUOUS)
        return true;
    cli_list_candidates(selection);
    subject->status = EXIT_USAGE;
    return false;
}

int subject_close(struct subject *subject)
{
    selection_free(&subject->selection);
    return cli_close_store(&subject->store, subject->status);
}

static char *first_text(const struct selection *selection, const char *query)
{
    sqlite3_stmt *row = selection_query(selection, query, NULL);
    if (!store_step(selection->store, row))
        return NULL;
    const char *text = store_text(row, 0);
    char *copy = text ? cli_need(strdup(text)) : NULL;
    sqlite3_reset(row);
    return copy;
}

char *selection_title(const struct selection *selection)
{
    return first_text(selection, "{title}");
}

char *selection_incomplete_line(const struct selection *selection)
{
    return first_text(selection, "{incomplete}");
}

char *selection_rest_line(const struct selection *selection)
{
    static const char *const things[STORE_KINDS] = {NULL, "software file", "stream or system file"};
    struct kind_totals rest[STORE_KINDS];
    char *line = NULL;
    size_t size = 0;
    if (!selection_rest(selection, rest))
        return NULL;
    FILE *out = cli_need(open_memstream(&line, &size));
    for (int kind = STORE_SOFTWARE; kind < STORE_KINDS; kind++) {
        double read = (double)rest[kind].read_bytes, written = (double)rest[kind].written_bytes;
        if (!rest[kind].files || (kind == STORE_OTHER && !read && !written))
            continue;
        fprintf(out, "%s%s (", ftell(out) ? " and " : "Not shown: ",
                human_things(rest[kind].files, things[kind]).text);
        if (read || !written)
            fprintf(out, "%s read%s", human_bytes(read).text, written ? ", " : ")");
        if (written)
            fprintf(out, "%s written)", human_bytes(written).text);
    }
    bool any = ftell(out) > 0;
    fputs("; --all-files shows them.", out);
    fclose(out);
    if (any)
        return line;
    free(line);
    return NULL;
}
