/* Lists the files below a path, one folder in memory at a time per level, and keeps together the
 * files whose names make them one trace. */
#include "libparse/input/walk.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct entry {
    char *path;
    size_t stem; /* of its trace, or the whole path */
    const struct reader *family;
};

struct folder {
    struct entry *entries;
    size_t count, capacity, next;
};

struct parse_walk {
    char *root; /* NULL once visited */
    struct folder *folders;
    size_t depth, capacity;
    struct parse_index met; /* folders listed, and those above the root */
};

const struct reader *trace_family(const char *path, size_t *stem)
{
    for (const struct reader *const *reader = readers; *reader; reader++)
        if ((*reader)->trace_stem && (*stem = (*reader)->trace_stem(path)) > 0)
            return *reader;
    *stem = strlen(path);
    return NULL;
}

static int compare_traces(const struct entry *a, const struct entry *b)
{
    int order = memcmp(a->path, b->path, a->stem < b->stem ? a->stem : b->stem);
    if (!order)
        order = (a->stem > b->stem) - (a->stem < b->stem);
    return order ? order
                 : strcmp(a->family ? a->family->name : "", b->family ? b->family->name : "");
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    int order = compare_traces(a, b);
    return order ? order : strcmp(a->path, b->path);
}

static void folder_free(struct folder *folder)
{
    for (size_t i = 0; i < folder->count; i++)
        free(folder->entries[i].path);
    free(folder->entries);
}

/* Lists the folder that the first `length` bytes of `path` name. Returns an errno. */
static int folder_list(struct folder *folder, const char *path, size_t length)
{
    char *name = length ? strndup(path, length) : strdup(".");
    DIR *stream = name ? opendir(name) : NULL;
    int error = stream ? 0 : errno;
    free(name);
    const char *separator = length && path[length - 1] != '/' ? "/" : "";
    for (struct dirent *found; stream && !error && (found = readdir(stream));) {
        if (strcmp(found->d_name, ".") == 0 || strcmp(found->d_name, "..") == 0)
            continue;
        struct entry entry;
        if (!parse_reserve(&folder->entries, &folder->capacity, folder->count + 1, sizeof entry) ||
            asprintf(&entry.path, "%.*s%s%s", (int)length, path, separator, found->d_name) < 0) {
            error = ENOMEM;
            break;
        }
        entry.family = trace_family(entry.path, &entry.stem);
        folder->entries[folder->count++] = entry;
    }
    if (stream)
        closedir(stream);
    if (folder->count)
        qsort(folder->entries, folder->count, sizeof *folder->entries, compare_entries);
    return error;
}

/* Returns whether it is new. */
static bool meet(struct parse_walk *walk, const struct stat *folder)
{
    uint64_t key[] = {folder->st_dev, folder->st_ino};
    size_t before = walk->met.count;
    return parse_index_add(&walk->met, key, sizeof key) < 0 || walk->met.count > before;
}

static void meet_folders_above(struct parse_walk *walk, const char *root)
{
    char *path = realpath(root, NULL);
    struct stat facts;
    for (char *slash; path && (slash = strrchr(path, '/'));) {
        *slash = '\0';
        if (stat(*path ? path : "/", &facts) == 0)
            meet(walk, &facts);
    }
    free(path);
}

static int descend(struct parse_walk *walk, const char *path, const struct stat *facts)
{
    /* A folder met through a link is still listed under its own name, which may hold a job id. */
    struct stat link;
    if (!meet(walk, facts) && walk->depth && lstat(path, &link) == 0 && S_ISLNK(link.st_mode))
        return 0;
    if (!parse_reserve(&walk->folders, &walk->capacity, walk->depth + 1, sizeof *walk->folders))
        return ENOMEM;
    struct folder *folder = &walk->folders[walk->depth++];
    *folder = (struct folder){0};
    return folder_list(folder, path, strlen(path));
}

static void count_in(struct parse_file *file, const struct stat *facts)
{
    int64_t modified_ns =
        (int64_t)((uint64_t)facts->st_mtim.tv_sec * 1000000000 + (uint64_t)facts->st_mtim.tv_nsec);
    file->bytes += facts->st_size;
    file->device = facts->st_dev;
    file->inode = facts->st_ino;
    if (modified_ns > file->modified_ns)
        file->modified_ns = modified_ns;
}

/* Moves the regular files of `trace` from the folder's remaining entries to `file`. */
static void gather_from(struct parse_file *file, struct folder *folder, const struct entry *trace)
{
    size_t capacity = file->part_count;
    for (size_t i = folder->next; i < folder->count && !file->error; i++) {
        struct entry *entry = &folder->entries[i];
        struct stat facts;
        if (!entry->path)
            continue;
        int order = compare_traces(entry, trace);
        if (order > 0)
            break;
        if (order < 0 || stat(entry->path, &facts) != 0 || !S_ISREG(facts.st_mode))
            continue;
        if (!parse_reserve(&file->parts, &capacity, file->part_count + 1, sizeof *file->parts)) {
            file->error = ENOMEM;
            break;
        }
        file->parts[file->part_count++] = entry->path;
        entry->path = NULL;
        count_in(file, &facts);
    }
}

/* Whether the file lies in a trace's own folder, as OTF2's NAME/0.evt does. */
static bool is_inner(const struct entry *entry)
{
    return entry->family && entry->path + entry->stem < base_name(entry->path);
}

/* Collects the files of `trace` in `beside`, and those in its own folder if it has one. */
static void gather(struct parse_file *file, struct folder *beside, const struct entry *trace)
{
    struct folder inner = {0};
    file->bytes = 0;
    gather_from(file, beside, trace);
    if (file->part_count && !folder_list(&inner, trace->path, trace->stem))
        gather_from(file, &inner, trace);
    folder_free(&inner);
}

/* Collects the trace that any one of its files belongs to. */
static void gather_around(struct parse_file *file, const struct entry *trace)
{
    struct folder beside = {0};
    const char *slash = memrchr(trace->path, '/', trace->stem);
    if (!folder_list(&beside, trace->path, slash ? (size_t)(slash + 1 - trace->path) : 0))
        gather(file, &beside, trace);
    folder_free(&beside);
}

/* If the folder just entered is a trace's own, `file` becomes that trace. */
static bool take_own_folder(struct parse_walk *walk, struct parse_file *file)
{
    struct folder *folder = &walk->folders[0];
    if (!folder->count || !is_inner(folder->entries))
        return false;
    gather_around(file, folder->entries);
    if (!file->part_count)
        return false;
    free(file->path);
    file->path = folder->entries[folder->next++].path;
    folder->entries[0].path = NULL;
    return true;
}

static bool visit_root(struct parse_walk *walk, struct parse_file *file)
{
    *file = (struct parse_file){
        .path = walk->root, .named = true, .bytes = PARSE_NONE, .modified_ns = PARSE_NONE};
    walk->root = NULL;
    struct stat facts;
    if (strcmp(file->path, "-") == 0)
        return true;
    if (stat(file->path, &facts) != 0) {
        file->error = errno;
    } else if (S_ISDIR(facts.st_mode)) {
        meet_folders_above(walk, file->path);
        file->error = descend(walk, file->path, &facts);
        if (!file->error && !take_own_folder(walk, file))
            parse_file_free(file);
    } else if (S_ISREG(facts.st_mode)) {
        struct entry trace = {.path = file->path};
        trace.family = trace_family(file->path, &trace.stem);
        if (trace.family)
            gather_around(file, &trace);
        if (!file->part_count) {
            file->bytes = 0;
            count_in(file, &facts);
        }
    }
    return file->path != NULL;
}

/* False if the entry is nothing to read. */
static bool visit_entry(struct parse_walk *walk, struct folder *folder, struct parse_file *file)
{
    struct entry entry = folder->entries[folder->next];
    struct stat facts;
    *file = (struct parse_file){.modified_ns = PARSE_NONE};
    bool wanted = false;
    if (!entry.path) {
        folder->next++;
    } else if (stat(entry.path, &facts) != 0) {
        folder->next++;
        file->error = errno;
        wanted = errno != ENOENT && errno != ELOOP; /* a dead link holds nothing to lose */
    } else if (S_ISDIR(facts.st_mode)) {
        folder->next++;
        file->error = descend(walk, entry.path, &facts);
        wanted = file->error != 0;
    } else {
        /* A trace's own folder is read through the files beside it. */
        wanted = S_ISREG(facts.st_mode) && !is_inner(&entry);
        if (wanted && entry.family)
            gather(file, folder, &entry);
        else
            count_in(file, &facts);
        folder->next++;
    }
    if (wanted && !(file->path = strdup(entry.path)))
        parse_file_free(file);
    return file->path != NULL;
}

struct parse_walk *parse_walk_open(const char *path)
{
    struct parse_walk *walk = calloc(1, sizeof *walk);
    if (walk && !(walk->root = strdup(path))) {
        free(walk);
        return NULL;
    }
    return walk;
}

bool parse_walk_next(struct parse_walk *walk, struct parse_file *file)
{
    if (walk->root && visit_root(walk, file))
        return true;
    while (walk->depth) {
        struct folder *folder = &walk->folders[walk->depth - 1];
        if (folder->next == folder->count) {
            folder_free(folder);
            walk->depth--;
        } else if (visit_entry(walk, folder, file)) {
            return true;
        }
    }
    return false;
}

void parse_walk_close(struct parse_walk *walk)
{
    if (!walk)
        return;
    while (walk->depth)
        folder_free(&walk->folders[--walk->depth]);
    parse_index_clear(&walk->met);
    free(walk->folders);
    free(walk->root);
    free(walk);
}

void parse_file_free(struct parse_file *file)
{
    for (size_t i = 0; i < file->part_count; i++)
        free(file->parts[i]);
    free(file->parts);
    free(file->path);
    *file = (struct parse_file){0};
}
