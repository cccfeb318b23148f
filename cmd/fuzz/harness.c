/* The libFuzzer harness: one input goes through its reader, the digest, the writer and the job
 * builder. Besides a sanitizer's report, it is a fault if the input makes the store fail.
 *
 * Four form feeds divide an input into the files of a trace, which $IOLOG_FUZZ_FILES names. */
#include "sql/import.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DIVIDER "\f\f\f\f"
#define MOST_FILES 8

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct import_settings settings = {.as_job = PARSE_NONE,
                                                .since = NAN,
                                                .keep_events = true,
                                                .keep_counters = true,
                                                .directory = "/"};
static struct store store;
static char *files[MOST_FILES];
static size_t file_count;

static void require(bool ok, const char *what)
{
    if (ok)
        return;
    fprintf(stderr, "fault: %s\n", what);
    abort();
}

/* Turns each commit into a rollback, so that a run does not depend on those before it. */
static int refuse_commit(void *context)
{
    *(bool *)context = true;
    return 1;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) /* NOLINT(readability-non-const-parameter) */
{
    (void)argc, (void)argv;
    char *names = getenv("IOLOG_FUZZ_FILES");
    require(names, "IOLOG_FUZZ_FILES is not set; use make fuzz");
    while (names && file_count < MOST_FILES)
        files[file_count++] = strsep(&names, " ");
    require(store_open(&store, NULL, STORE_TEMPORARY, NULL), store.error);
    return 0;
}

static void write_files(const uint8_t *data, size_t size)
{
    for (size_t i = 0; i < file_count; i++) {
        unlink(files[i]);
        if (!data)
            continue;
        const uint8_t *end =
            i + 1 < file_count ? memmem(data, size, DIVIDER, strlen(DIVIDER)) : NULL;
        size_t part = end ? (size_t)(end - data) : size;
        FILE *file = fopen(files[i], "wb");
        require(file && fwrite(data, 1, part, file) == part && fclose(file) == 0, files[i]);
        data = end ? end + strlen(DIVIDER) : NULL;
        size -= end ? part + strlen(DIVIDER) : part;
    }
}

static bool deliver(void *writer, struct import_batch *batch)
{
    writer_take(writer, batch);
    import_batch_free(batch);
    return store_ok(&store);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    write_files(data, size);
    struct writer *writer = writer_open(&store, &settings);
    struct digest *digest = digest_new(&settings, deliver, writer);
    struct parse_sink sink = digest_sink(digest);
    struct parse_walk *walk = parse_walk_open(files[0]);
    for (struct parse_file file; parse_walk_next(walk, &file); parse_file_free(&file))
        parse_file(&file, &(struct parse_options){0}, &sink);
    parse_walk_close(walk);
    digest_free(digest);

    bool refused = false;
    sqlite3_commit_hook(store.db, refuse_commit, &refused);
    require(writer_commit(writer) || refused, store.error);
    sqlite3_commit_hook(store.db, NULL, NULL);
    store.failed = false;
    writer_close(writer);
    return 0;
}
