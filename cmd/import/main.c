/* iolog-import: reads logs, dumps and traces into the store. */
#include "cmd/common/pipeline.h"
#include "cmd/common/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool quiet, totals_only;

static const char *take_threads(const struct cli_option *option, const char *argument)
{
    return cli_count(option, argument) || !pipeline_options.threads ? "a number from 1" : NULL;
}

static const char *take_shard(const struct cli_option *option, const char *argument)
{
    struct import_settings *settings = option->target;
    char *end;
    settings->shard = strtoll(argument, &end, 10);
    bool divided = end > argument && *end == '/';
    settings->shards = divided ? strtoll(end + 1, &end, 10) : 0;
    return !*end && settings->shard >= 0 && settings->shard < settings->shards
               ? NULL
               : "K/N, with K from 0 to N-1";
}

static void list_formats(void)
{
    const char *name, *summary;
    puts("\nFormats, told by content, in folders and archives or compressed:");
    for (size_t i = 0; parse_format(i, &name, &summary); i++)
        printf("  %-22s%s\n", name, summary);
    printf("  %-22s%s\n", "iolog", "another store, which is merged in");
}

static const struct cli_option options[] = {
    CLI_DB_OPTION,
    {"quiet", 'q', NULL, "print only failures", cli_flag, &quiet, 0},
    {"threads", 'j', "N", "parsing threads (default: as needed, up to 4)", take_threads,
     &pipeline_options.threads, 0},
    {"since", 0, "DATE", "leave out jobs that started before then", cli_date,
     &pipeline_options.settings.since, 0},
    {"totals-only", 0, NULL, "leave out events and raw counters", cli_flag, &totals_only, 0},
    {"shard", 0, "K/N", "take share K of N, counting from 0", take_shard,
     &pipeline_options.settings, 0},
    {0},
};

static const struct cli_command command = {
    .name = "iolog-import",
    .operands = "PATH...",
    .summary = "Reads files, folders, archives and standard input (-) into the store.",
    .groups = (const struct cli_group[]){{"Options", options},
                                         {"What an input leaves out", reading_options},
                                         {0}},
    .examples = "iolog-import job.darshan sacct.txt\n"
                "iolog-import --quiet --totals-only --db site.db /var/log/darshan\n"
                "iolog-import --as-job 1 logs/*.darshan\n"
                "iolog-import --db all.db shard-*.db\n",
    .more_help = list_formats,
};

/* Prints "; Skipped 3 known, 1 unfinished", leaving out what is 0. */
static void print_counts(const char *lead, const int64_t *counts, const char *const *labels,
                         size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (counts[i]) {
            fprintf(stderr, "%s%s %s", lead, human_count(counts[i]).text, labels[i]);
            lead = ", ";
        }
    }
}

static void print_outcome(const struct pipeline_counts *counts, const char *store)
{
    const int64_t *outcomes = counts->outcomes;
    char *name = safe_text(store);
    fprintf(stderr, "Stored %s in %s",
            human_things(outcomes[IMPORT_STORED] + outcomes[IMPORT_SALVAGED], "input").text, name);
    free(name);
    print_counts("; of those, ", (int64_t[]){counts->incomplete, outcomes[IMPORT_SALVAGED]},
                 (const char *[]){"incomplete", "damaged"}, 2);
    print_counts("; skipped ",
                 (int64_t[]){outcomes[IMPORT_REPEATED], outcomes[IMPORT_TOO_OLD],
                             outcomes[IMPORT_UNKNOWN], outcomes[IMPORT_UNFINISHED],
                             counts->reported_before},
                 (const char *[]){"already stored", "too old", "of no known format", "unfinished",
                                  "that failed before"},
                 5);
    print_counts("; ", (int64_t[]){outcomes[IMPORT_FAILED] + outcomes[IMPORT_REFUSED]},
                 (const char *[]){"failed"}, 1);
    fputs(cli_interrupted() ? "; interrupted, so run it again to finish.\n" : ".\n", stderr);
}

int main(int argc, char **argv)
{
    struct text_list paths = cli_parse(&command, argc, argv);
    if (!paths.count)
        cli_misuse("name a file, a folder or - to import");
    pipeline_options.settings.keep_events = pipeline_options.settings.keep_counters = !totals_only;
    pipeline_options.progress = !quiet && isatty(STDERR_FILENO);
    struct store store;
    struct pipeline_counts counts = {0};
    cli_defer_signals();
    if (cli_open_store(&store, STORE_CREATE))
        pipeline_run(&store, &paths, &counts);
    if (!quiet && store_ok(&store))
        print_outcome(&counts, store.path);
    return cli_finish(cli_close_store(&store, counts.errors ? EXIT_FAILED : EXIT_DONE));
}
