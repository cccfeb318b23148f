#include "libparse/darshan/over_daos.h"

#include <math.h>
#include <stdlib.h>
#include <xxhash.h>

#define NO_FILE (-1)
#define MOST_TRIED 4096 /* of the records with equal bytes; Darshan keeps 1024 by default */

struct mpiio_record {
    int32_t text, previous; /* the latter as in `amounts` */
    double first_s, last_s;
};

struct amount {
    int64_t rank, read_bytes, written_bytes;
};

struct over_daos over_daos_open(void)
{
    return (struct over_daos){.ends.value_size = sizeof(int32_t),
                              .amounts.value_size = sizeof(int32_t),
                              .matched.value_size = sizeof(int32_t)};
}

void over_daos_close(struct over_daos *files)
{
    parse_index_clear(&files->noted);
    parse_index_clear(&files->ends);
    parse_index_clear(&files->amounts);
    parse_index_clear(&files->matched);
    free(files->records);
    *files = over_daos_open();
}

static int32_t *find(const struct parse_index *index, const void *key, size_t size)
{
    int32_t entry = parse_index_find(index, key, size);
    return entry < 0 ? NULL : parse_index_value(index, entry);
}

static int32_t *add(struct parse_index *index, const void *key, size_t size)
{
    int32_t entry = parse_index_add(index, key, size);
    return entry < 0 ? NULL : parse_index_value(index, entry);
}

/* Takes the last component off `path` and folds it into the hash of those taken before. */
static uint64_t hash_next_end(struct span *path, uint64_t hash)
{
    const char *slash = memrchr(path->at, '/', span_size(*path));
    const char *start = slash ? slash + 1 : path->at;
    hash = XXH3_64bits_withSeed(start, (size_t)(path->end - start), hash);
    path->end = slash ? slash : path->at;
    return hash;
}

static bool note_ends(struct over_daos *files, struct span path, int32_t text)
{
    size_t noted = files->noted.count;
    if (parse_index_add(&files->noted, &text, sizeof text) < 0)
        return false;
    for (uint64_t hash = 0; files->noted.count > noted && span_size(path);) {
        hash = hash_next_end(&path, hash);
        size_t ends = files->ends.count;
        int32_t *file = add(&files->ends, &hash, sizeof hash);
        if (!file)
            return false;
        *file = files->ends.count > ends ? text : NO_FILE;
    }
    return true;
}

/* DFS names a file from the root of its container, and MPI-IO from where that is mounted. */
static int32_t only_file_ending_in(const struct over_daos *files, struct span path)
{
    uint64_t hash = 0;
    while (span_size(path))
        hash = hash_next_end(&path, hash);
    const int32_t *file = find(&files->ends, &hash, sizeof hash);
    return file ? *file : NO_FILE;
}

static struct amount amount_of(int64_t rank, const struct parse_totals *totals)
{
    int64_t read = totals->transfer[PARSE_READ].bytes;
    int64_t written = totals->transfer[PARSE_WRITE].bytes;
    return (struct amount){rank, read > 0 ? read : 0, written > 0 ? written : 0};
}

static struct mpiio_record span_of_transfers(const struct parse_totals *totals)
{
    const struct parse_transfer_totals *both = totals->transfer;
    return (struct mpiio_record){.first_s = fmin(both[0].first_s, both[1].first_s),
                                 .last_s = fmax(both[0].last_s, both[1].last_s)};
}

bool over_daos_note(struct over_daos *files, const struct names *names, int32_t text, int64_t rank,
                    const struct parse_totals *totals)
{
    struct amount amount = amount_of(rank, totals);
    int32_t *last = add(&files->amounts, &amount, sizeof amount);
    if (!last || !note_ends(files, span_of(names_text(names, text)), text) ||
        !parse_reserve(&files->records, &files->capacity, files->count + 1, sizeof *files->records))
        return reading_out_of_memory(names->reading);
    struct mpiio_record *record = &files->records[files->count++];
    *record = span_of_transfers(totals);
    record->text = text;
    record->previous = *last;
    *last = (int32_t)files->count;
    return true;
}

/* The file to which the same rank moved the same bytes, in calls that enclose the object's. Each
 * record is taken once. */
static int32_t take_file_with_same_bytes(struct over_daos *files, int64_t rank,
                                         const struct parse_totals *totals)
{
    struct amount amount = amount_of(rank, totals);
    struct mpiio_record object = span_of_transfers(totals);
    int32_t *link = find(&files->amounts, &amount, sizeof amount);
    for (int tried = 0; link && *link && tried < MOST_TRIED; tried++) {
        struct mpiio_record *record = &files->records[*link - 1];
        if (record->first_s <= object.first_s && object.last_s <= record->last_s) {
            *link = record->previous;
            return record->text;
        }
        link = &record->previous;
    }
    return NO_FILE;
}

int32_t over_daos_find(struct over_daos *files, const struct names *names, int32_t text,
                       const struct row *row, const struct parse_totals *totals)
{
    if (!files->count)
        return text;
    const int32_t *known = find(&files->matched, &row->id, sizeof row->id);
    if (known)
        return *known;
    const char *path = names_text(names, text);
    int32_t file = only_file_ending_in(files, span_of(path));
    /* An object whose handle came from another rank has no name. */
    if (file == NO_FILE && *path != '/')
        file = take_file_with_same_bytes(files, row->rank, totals);
    if (file == NO_FILE)
        return text;
    int32_t *kept = add(&files->matched, &row->id, sizeof row->id);
    if (kept)
        *kept = file;
    else
        reading_out_of_memory(names->reading);
    return file;
}
