/* iolog-remove: deletes jobs or inputs from the store. */
#include "cmd/common/jobs.h"
#include "cmd/common/text.h"
#include "sql/import.h"
#include "sql/remove.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define LISTED 20

static struct store_filters filters = {
    .since = NAN, .until = NAN, .layer = PARSE_LAYERS, .dates_unstarted = true};
static struct text_list inputs;
static struct removal removal = {.since = NAN};

static const struct cli_option options[] = {
    {"job", 0, "ID", "this job, as Slurm spells it or as @KEY", cli_job, &filters.job, 0},
    {"before", 0, "DATE", "jobs that started before then", cli_date, &filters.until, 0},
    {"input", 0, "PATH", "what was imported from this file, folder or archive", cli_list, &inputs,
     0},
    {"dry-run", 'n', NULL, "only say what would go", cli_flag, &removal.dry_run, 0},
    CLI_DB_OPTION,
    {0},
};

static const struct cli_command command = {
    .name = "iolog-remove",
    .operands = "",
    .summary = "Deletes jobs or inputs from the store. Their files are not touched.",
    .groups = (const struct cli_group[]){{"Options", options}, {0}},
    .examples = "iolog-remove --job 4103\n"
                "iolog-remove --before 2026-01-01 --dry-run\n"
                "iolog-remove --input old/sacct.txt\n",
};

static void announce(void *context, const char *path, bool whole)
{
    int64_t *listed = context;
    if (++*listed > LISTED && !removal.dry_run)
        return;
    char *safe = safe_text(path);
    printf("%s %s\n", whole ? "input" : "part of input", safe);
    free(safe);
}

static void announce_jobs(const struct selection *selection, int64_t *count)
{
    sqlite3_stmt *job = selection_query(
        selection,
        "SELECT {job_label}, id, start_time, coalesce(name, program, '') FROM job j WHERE {jobs}",
        NULL);
    while (store_step(selection->store, job)) {
        if (++*count > LISTED && !removal.dry_run)
            continue;
        char *label = safe_text(store_text(job, 0)), *name = safe_text(store_text(job, 3));
        printf("job %s (@%lld) %s %s\n", label, (long long)store_integer(job, 1),
               human_date(store_real(job, 2)).text, name);
        free(label);
        free(name);
    }
}

static int remove_selected(struct store *store, struct selection *selection)
{
    int64_t jobs = 0, listed = 0;
    enum job_choice choice = filters.job ? select_one_job(selection) : JOB_NAMED;
    if (choice == JOB_NONE)
        return store_ok(store) ? cli_fail("no job %s in %s", filters.job, store->path)
                               : EXIT_FAILED;
    if (choice == JOB_AMBIGUOUS) {
        cli_list_candidates(selection);
        return EXIT_USAGE;
    }
    if (!inputs.count)
        announce_jobs(selection, &jobs);
    removal.jobs = inputs.count ? NULL : selection;
    removal.paths = inputs.count ? &inputs : NULL;
    removal.before = filters.job ? NAN : filters.until;
    removal.announce = announce;
    removal.context = &listed;
    if (!store_remove(store, &removal) || cli_interrupted() || !store_exec(store, "COMMIT"))
        return EXIT_FAILED;
    if (removal.unknown_path)
        return cli_fail(
            "nothing was removed: no input in %s came from %s (the view inputs has their paths)",
            store->path, removal.unknown_path);
    printf("%s ", removal.dry_run ? "Would remove" : "Removed");
    if (!inputs.count)
        printf("%s and ", human_things(jobs, "job").text);
    printf("%s", human_things(removal.inputs, "input").text);
    if (removal.trimmed_inputs)
        printf(", with their rows in %s", human_things(removal.trimmed_inputs, "other").text);
    puts(".");
    return EXIT_DONE;
}

int main(int argc, char **argv)
{
    struct text_list operands = cli_parse(&command, argc, argv);
    bool by_job = filters.job || !isnan(filters.until);
    if (operands.count || by_job == (inputs.count > 0))
        cli_misuse("say what to remove with either --input, or --job or --before");
    char *directory = getcwd(NULL, 0);
    for (size_t i = 0; i < inputs.count; i++)
        inputs.items[i] = cli_need(import_full_path(directory ? directory : "", inputs.items[i]));
    free(directory);

    struct store store;
    struct selection selection = {0};
    int status = EXIT_FAILED;
    cli_defer_signals();
    signal(SIGPIPE, SIG_IGN); /* `| head` must not stop the work half done */
    if (cli_open_store(&store, removal.dry_run ? STORE_READ : STORE_CHANGE) &&
        (removal.dry_run || removal_begin(&store)) && select_jobs(&selection, &store, &filters))
        status = remove_selected(&store, &selection);
    selection_free(&selection);
    return cli_finish(cli_close_store(&store, status));
}
