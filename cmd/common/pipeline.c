/* The writing thread: lists the files, skips the known ones, stores batches and commits. */
#include "cmd/common/pipeline.h"

#include "cmd/common/text.h"
#include "cmd/common/workers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#define COMMIT_S 1.0
#define REBUILD_COST 4   /* the next rebuild of jobs waits this many times as long as one took */
#define EARLY_INPUTS 200 /* between rebuilds ahead of a commit */
#define MOST_REDONE 10
#define PROGRESS_S 0.2
#define TURN_S 2.0 /* after this long, another command that waits for the lock gets its turn */

struct pipeline {
    struct store *store;
    struct writer *writer;
    struct workers *workers;
    struct pipeline_counts *counts;
    const struct text_list *paths;
    size_t next_path;
    struct parse_walk *walk;
    struct stat store_file;
    struct import_memory memory; /* of the current task */
    struct task *stores;         /* met in a row, and not merged yet */
    size_t store_count, store_capacity;
    bool mid_input, progress_shown;
    double commit_at, rebuild_at, progress_at, turn_ends_at;
    int64_t early_at; /* the count of stored inputs */
};

static const struct import_memory fresh_memory = {.outcome = IMPORT_STORED, .all_read = true};

static void clear_progress(struct pipeline *p)
{
    if (p->progress_shown)
        fputs("\r\033[K", stderr);
    p->progress_shown = false;
}

static void show_progress(struct pipeline *p, double time)
{
    if (pipeline_options.progress && time > p->progress_at) {
        int64_t inputs = p->counts->reported_before;
        for (int outcome = IMPORT_STORED; outcome < IMPORT_OUTCOMES; outcome++)
            inputs += p->counts->outcomes[outcome];
        fprintf(stderr, "\r\033[KImporting: %s done, %s of rows stored",
                human_things(inputs, "input").text, human_bytes((double)p->counts->bytes).text);
        p->progress_shown = true;
        p->progress_at = time + PROGRESS_S;
    }
}

/* Rebuilding a few jobs at a time overlaps parsing, which one long rebuild would stall. It is given
 * up if the logs of many jobs are mixed, since each job would be rebuilt over and over. */
static void rebuild_early(struct pipeline *p)
{
    int64_t stored = p->counts->outcomes[IMPORT_STORED];
    if (p->mid_input || stored < p->early_at)
        return;
    bool mixed = !writer_is_mid_job(p->writer) && writer_rebuild(p->writer) > MOST_REDONE;
    p->early_at = mixed ? INT64_MAX : stored + EARLY_INPUTS;
}

static void tick(struct pipeline *p)
{
    rebuild_early(p);
    double time = clock_s();
    show_progress(p, time);
    if (!p->mid_input && time > p->commit_at) {
        if (time < p->rebuild_at || writer_is_mid_job(p->writer)) {
            writer_save(p->writer);
        } else {
            writer_commit(p->writer);
            p->rebuild_at = time + REBUILD_COST * (clock_s() - time);
        }
        if (time > p->turn_ends_at) {
            sqlite3_sleep(2 * STORE_WAIT_MS);
            p->turn_ends_at = time + TURN_S;
        }
        p->commit_at = clock_s() + COMMIT_S;
    }
}

/* By the last part of the name, so that a share survives moving the tree. */
static bool in_shard(const void *context, const char *path)
{
    (void)context;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    return XXH3_64bits(name, strlen(name)) % (uint64_t)pipeline_options.settings.shards ==
           (uint64_t)pipeline_options.settings.shard;
}

/* Only the balance of the shards rests on this guess: every shard opens such a file and takes its
 * share of the members, while any other file goes to one shard whole. */
static bool is_named_archive(const struct parse_file *file)
{
    const char *suffix = strrchr(file->path, '.');
    return file->named && suffix &&
           (strstr(file->path, ".tar.") == suffix - strlen(".tar") || strcmp(suffix, ".tar") == 0 ||
            strcmp(suffix, ".tgz") == 0 || strcmp(suffix, ".zip") == 0);
}

/* Opening the store a second time would drop SQLite's locks on it. */
static bool is_own_store(struct pipeline *p, const struct parse_file *file)
{
    const char *suffix = strrchr(file->path, '-');
    if (!file->named && suffix && strcmp(suffix, "-journal") == 0)
        return true;
    if (!file->inode || file->inode != p->store_file.st_ino || file->device != p->store_file.st_dev)
        return false;
    if (file->named)
        p->counts->errors += cli_fail("%s: this is the store being written", file->path);
    return true;
}

/* Counts a file that need not be read again. */
static bool skip_known(struct pipeline *p, struct task *task)
{
    struct import_memory memory = {.split = task->options.wanted};
    bool known = writer_recall(p->writer, &task->file, &memory);
    task->options.earlier_bytes = memory.earlier_bytes;
    if (!known)
        return false;
    bool fine = memory.outcome <= IMPORT_TOO_OLD;
    /* Permissions can change unseen, so those failures are tried again, quietly. */
    task->failed_before = memory.outcome == IMPORT_REFUSED && !task->file.named;
    if (memory.outcome == IMPORT_REFUSED || (task->file.named && !fine))
        return false;
    if (memory.outcome == IMPORT_FAILED)
        p->counts->reported_before++;
    else
        p->counts->outcomes[memory.outcome < IMPORT_TOO_OLD ? IMPORT_REPEATED : memory.outcome] +=
            memory.outcome < IMPORT_TOO_OLD ? memory.inputs : 1;
    return true;
}

static bool next_file(struct pipeline *p, struct parse_file *file)
{
    while (!p->walk || !parse_walk_next(p->walk, file)) {
        parse_walk_close(p->walk);
        p->walk = NULL;
        if (p->next_path == p->paths->count)
            return false;
        p->walk = cli_need(parse_walk_open(p->paths->items[p->next_path++]));
    }
    return true;
}

static bool going_on(const struct pipeline *p)
{
    return store_ok(p->store) && !cli_interrupted();
}

static void fill_window(struct pipeline *p)
{
    const struct import_settings *settings = &pipeline_options.settings;
    struct task task;
    while (workers_room(p->workers) && going_on(p) && next_file(p, &task.file)) {
        bool sharded = settings->shards > 1, split = sharded && is_named_archive(&task.file);
        task.options = (struct parse_options){.fields = settings->fields,
                                              .zone_named = settings->timezone,
                                              .wanted = split ? in_shard : NULL};
        task.failed_before = false;
        const char *name = task.file.part_count ? task.file.parts[0] : task.file.path;
        if ((sharded && !split && !task.file.error && !in_shard(NULL, name)) ||
            is_own_store(p, &task.file) || skip_known(p, &task)) {
            parse_file_free(&task.file);
            tick(p);
        } else {
            workers_add(p->workers, &task);
        }
    }
    workers_publish(p->workers);
}

static void end_input(struct pipeline *p, const struct task *task, const struct import_batch *batch,
                      enum import_outcome outcome)
{
    struct pipeline_counts *counts = p->counts;
    bool own = strcmp(batch->path, task->file.path) == 0;
    if (own || outcome == IMPORT_REFUSED)
        p->memory.outcome = outcome > p->memory.outcome ? outcome : p->memory.outcome;
    p->memory.inputs += outcome <= IMPORT_REPEATED;
    p->memory.partly_too_old |= batch->partly_too_old;
    p->memory.all_read &= outcome == IMPORT_STORED || outcome == IMPORT_REPEATED;
    if (outcome == IMPORT_REFUSED && task->failed_before) {
        counts->reported_before++;
        return;
    }
    bool passed_over = outcome == IMPORT_UNKNOWN || outcome == IMPORT_UNFINISHED;
    if (passed_over && !batch->member)
        outcome = IMPORT_FAILED;
    counts->outcomes[outcome]++;
    counts->incomplete += outcome == IMPORT_STORED && batch->incomplete;
    if (outcome == IMPORT_SALVAGED || outcome >= IMPORT_FAILED) {
        clear_progress(p);
        counts->errors += cli_fail("%s: %s%s", batch->path, batch->message ? batch->message : "",
                                   outcome == IMPORT_SALVAGED ? " (the rest was read)" : "");
    }
}

static void merge_store(struct pipeline *p, const struct task *task)
{
    struct merge_result result;
    writer_merge(p->writer, &task->file, &result);
    for (int outcome = 0; outcome < IMPORT_OUTCOMES; outcome++)
        p->counts->outcomes[outcome] += result.outcomes[outcome];
    p->counts->incomplete += result.incomplete;
    if (result.failure && going_on(p)) {
        p->memory = fresh_memory;
        end_input(p, task,
                  &(struct import_batch){.path = task->file.path, .message = result.message},
                  result.failure);
        writer_remember(p->writer, &task->file, &p->memory);
    }
    show_progress(p, clock_s());
}

static int compare_names(const void *left, const void *right)
{
    return strverscmp(((const struct task *)left)->file.path,
                      ((const struct task *)right)->file.path);
}

/* A shell lists shard-10.db before shard-2.db, but shards merge fastest in their own order. */
static void merge_stores(struct pipeline *p)
{
    if (!p->store_count)
        return;
    qsort(p->stores, p->store_count, sizeof *p->stores, compare_names);
    for (size_t i = 0; i < p->store_count; i++) {
        if (going_on(p))
            merge_store(p, &p->stores[i]);
        parse_file_free(&p->stores[i].file);
    }
    p->store_count = 0;
    p->memory = fresh_memory;
}

static void hold_store(struct pipeline *p, struct task *task)
{
    if (!parse_reserve(&p->stores, &p->store_capacity, p->store_count + 1, sizeof *p->stores))
        cli_need(NULL);
    p->stores[p->store_count++] = *task;
    task->file = (struct parse_file){0};
}

static void write_task(struct pipeline *p, struct task *task)
{
    int64_t inputs = 0;
    bool is_store = false;
    p->memory = fresh_memory;
    for (bool done = false; !done && going_on(p);) {
        struct import_batch *batch = workers_collect(p->workers, &done);
        if (!batch)
            tick(p);
        for (struct import_batch *next; batch; batch = next) {
            next = batch->next;
            is_store = batch->is_store;
            if (!is_store)
                merge_stores(p);
            if (!is_store && going_on(p)) {
                inputs += batch->first;
                enum import_outcome outcome = writer_take(p->writer, batch);
                p->mid_input = !batch->last;
                p->counts->bytes += (int64_t)batch->size;
                if (outcome == IMPORT_REPEATED && !batch->last)
                    workers_cancel(p->workers, inputs);
                if (batch->last && store_ok(p->store))
                    end_input(p, task, batch, outcome);
                if (!done || next)
                    tick(p);
            }
            workers_discard(p->workers, batch);
        }
    }
    p->memory.split = task->options.wanted;
    if (going_on(p) && is_store)
        hold_store(p, task);
    else if (going_on(p) && !p->mid_input)
        writer_remember(p->writer, &task->file, &p->memory);
    else
        writer_abandon(p->writer);
    p->mid_input = false;
}

static void run(struct pipeline *p)
{
    p->workers = workers_start(&pipeline_options.settings, pipeline_options.threads);
    p->commit_at = clock_s() + COMMIT_S;
    p->progress_at = clock_s() + PROGRESS_S;
    p->turn_ends_at = clock_s() + TURN_S;
    p->early_at = EARLY_INPUTS;
    while (going_on(p)) {
        if (workers_room(p->workers) >= WORKERS_WINDOW / 2)
            fill_window(p);
        struct task *task = workers_current(p->workers);
        if (!task)
            break;
        write_task(p, task);
        if (going_on(p)) {
            workers_retire(p->workers);
            tick(p);
        }
    }
    workers_stop(p->workers);
    parse_walk_close(p->walk);
    merge_stores(p);
    free(p->stores);
    int64_t dropped = writer_finish(p->writer), *outcomes = p->counts->outcomes;
    dropped = dropped < outcomes[IMPORT_STORED] ? dropped : outcomes[IMPORT_STORED];
    outcomes[IMPORT_STORED] -= dropped;
    outcomes[IMPORT_TOO_OLD] += dropped;
    clear_progress(p);
}

/* Returns the zone before, to be freed. */
static char *set_zone(const char *zone)
{
    const char *before = getenv("TZ");
    char *kept = before ? cli_need(strdup(before)) : NULL;
    if (zone)
        setenv("TZ", zone, 1);
    else
        unsetenv("TZ");
    tzset();
    return kept;
}

void pipeline_run(struct store *store, const struct text_list *paths,
                  struct pipeline_counts *counts)
{
    struct import_settings *settings = &pipeline_options.settings;
    char *directory = getcwd(NULL, 0);
    char *local_zone = settings->timezone ? set_zone(settings->timezone) : NULL;
    settings->directory = directory ? directory : "";
    struct pipeline p = {.store = store, .counts = counts, .paths = paths};
    const char *file = store_ok(store) ? sqlite3_db_filename(store->db, "main") : NULL;
    if (file && *file)
        stat(file, &p.store_file);
    cli_defer_signals();
    if (store_ok(store) && (p.writer = writer_open(store, settings)))
        run(&p);
    writer_close(p.writer);
    if (settings->timezone)
        free(set_zone(local_zone));
    free(local_zone);
    free(directory);
}
