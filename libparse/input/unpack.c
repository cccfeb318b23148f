/* The members of a compressed file or an archive. Each is judged by its first bytes: a foreign one
 * is passed over, one of a trace waits in a private folder, and any other becomes a source. */
#include "libparse/input/holding.h"
#include "libparse/input/packed.h"
#include "libparse/input/walk.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PADDED_BYTES (INT64_C(64) << 20) /* zeros further into a log count in full */
#define FILE_BYTES (INT64_C(16) << 10)   /* what making a file or folder counts for */

struct unpacking {
    const struct source *source;
    struct visit visit; /* for the members */
    struct reading reading;
    char *folder;
    /* Long text is searched for markers without being kept. The rare member that has one is
     * unpacked in a second pass. */
    int64_t entry, *marked;
    size_t marked_count, marked_capacity;
    bool second_pass;
    char overlapped[LONGEST_MARKER + PACKED_BLOCK];
    struct packed packed;
};

static char *block_of(struct unpacking *u)
{
    return u->overlapped + LONGEST_MARKER;
}

/* Appends to `member` until it has at least `size` bytes. False if it ended first. */
static bool read_up_to(struct unpacking *u, struct source *member, int64_t size, bool binary_log)
{
    while (member->size < size) {
        size_t added = packed_read(&u->packed, block_of(u), PACKED_KEPT,
                                   binary_log && member->size < PADDED_BYTES);
        if (!source_append(member, block_of(u), added, &u->reading) || !added)
            return false;
    }
    return true;
}

static void pass_over(struct unpacking *u, bool binary_log)
{
    for (int64_t done = 0;
         !packed_can_seek(&u->packed) &&
         packed_read(&u->packed, block_of(u), PACKED_SKIPPED, binary_log && done < PADDED_BYTES);)
        done += (int64_t)PACKED_BLOCK;
}

static void pass_over_unwanted(struct unpacking *u)
{
    struct source head = source_empty("");
    if (!packed_can_seek(&u->packed) && read_up_to(u, &head, SOURCE_HEAD_BYTES, false))
        pass_over(u, judge_head(&head, u->visit.options) == HEAD_BINARY_LOG);
    source_close(&head);
}

/* Reads the rest of a member whose start is in memory. */
static bool holds_marker(struct unpacking *u, const struct source *start)
{
    bool found = marked_reader(start->memory, (size_t)start->size);
    memcpy(u->overlapped, start->memory + start->size - LONGEST_MARKER, LONGEST_MARKER);
    for (size_t size; (size = packed_read(&u->packed, block_of(u), PACKED_SKIPPED, false));) {
        found = found || marked_reader(u->overlapped, LONGEST_MARKER + size);
        memmove(u->overlapped, u->overlapped + size, LONGEST_MARKER);
    }
    return found && u->reading.status == PARSE_OK;
}

/* `member` holds the head, or all there is. */
static bool visit_member(struct unpacking *u, struct source *member)
{
    bool whole = member->size < (int64_t)SOURCE_HEAD_BYTES;
    enum head_kind kind = whole ? HEAD_WANTED : judge_head(member, u->visit.options);
    if (kind == HEAD_TEXT && !u->second_pass &&
        read_up_to(u, member, (int64_t)(SOURCE_MEMORY_BYTES - PACKED_BLOCK), false)) {
        if (!holds_marker(u, member))
            return u->reading.status != PARSE_OK || visit_unknown(&u->visit, member);
        if (parse_reserve(&u->marked, &u->marked_capacity, u->marked_count + 1, sizeof *u->marked))
            u->marked[u->marked_count++] = u->entry;
        else
            reading_out_of_memory(&u->reading);
        return true;
    }
    if (kind == HEAD_FOREIGN) {
        if (member->path != u->source->path)
            pass_over(u, false);
        return u->reading.status != PARSE_OK || visit_unknown(&u->visit, member);
    }
    read_up_to(u, member, INT64_MAX, kind == HEAD_BINARY_LOG);
    return u->reading.status != PARSE_OK || visit_source(&u->visit, member);
}

/* False, with no more than the head read, if the member is not to be read as part of a trace. */
static bool set_aside(struct unpacking *u, const struct reader *family, const char *name,
                      struct source *member)
{
    if (!family || u->second_pass || strlen(name) > PATH_MAX / 2)
        return false;
    /* A number is all that makes a name like strace's, and output.0001 is as common. */
    if (family->is_part && member->head_size == SOURCE_HEAD_BYTES &&
        (!looks_like_text(member) || judge_head(member, u->visit.options) == HEAD_TEXT))
        return false;
    for (const char *part = name; part; part = strchr(part + 1, '/'))
        if (!packed_charge(&u->packed, part == name ? FILE_BYTES : FILE_BYTES / 8, PACKED_KEPT))
            return true;
    char *path;
    int fd = holding_create(&u->folder, name, &path);
    if (fd < 0 && errno != ENAMETOOLONG && errno != ENOTDIR && errno != EISDIR)
        reading_fail(&u->reading, PARSE_SYSTEM, "cannot unpack %s: %m; set TMPDIR", name);
    if (fd >= 0) {
        size_t size = (size_t)member->size;
        for (const char *data = member->memory; size && write_all(fd, data, size, &u->reading);
             data = block_of(u))
            size = packed_read(&u->packed, block_of(u), PACKED_KEPT, false);
        close(fd);
        if (u->reading.status != PARSE_OK)
            unlink(path);
    }
    free(path);
    return fd >= 0 || u->reading.status != PARSE_OK;
}

/* ARCHIVE/NAME, with a name that stays below the archive. */
static char *member_path(const char *archive, const char *name)
{
    char *kept = strndup(name, PARSE_MAX_NAME);
    char *path = kept ? malloc(strlen(archive) + strlen(kept) + sizeof "/(unnamed)") : NULL;
    if (path) {
        char *start = stpcpy(path, archive), *end = start;
        for (char *rest = kept, *part; (part = strsep(&rest, "/"));)
            if (*part && strcmp(part, ".") != 0)
                end = stpcpy(stpcpy(end, "/"), strcmp(part, "..") == 0 ? "__" : part);
        stpcpy(end, end == start ? "/(unnamed)" : "");
    }
    free(kept);
    return path;
}

static bool is_wanted(struct unpacking *u, char *name, size_t stem)
{
    const struct parse_options *options = u->visit.options;
    if (u->visit.nesting > 1 || !options->wanted)
        return true;
    char after = name[stem];
    name[stem] = '\0';
    bool wanted = options->wanted(options->context, name);
    name[stem] = after;
    return wanted;
}

static bool visit_entry(struct unpacking *u, bool due)
{
    const char *stored_name = packed_name(&u->packed);
    char *path = member_path(u->source->path, stored_name ? stored_name : "");
    if (!path)
        return !reading_out_of_memory(&u->reading);
    char *name = path + strlen(u->source->path) + 1;
    size_t stem;
    const struct reader *family = trace_family(name, &stem);
    struct source member = source_empty(path);
    bool more = true, wanted = due && stored_name && is_wanted(u, name, stem);
    if (!wanted) {
        pass_over_unwanted(u);
    } else {
        read_up_to(u, &member, SOURCE_HEAD_BYTES, false);
        if (u->reading.status == PARSE_OK && !set_aside(u, family, name, &member))
            more = visit_member(u, &member);
    }
    if (u->packed.entry_failed) {
        more = !wanted || visit_end(&u->visit, path, &u->reading);
        u->reading.status = PARSE_OK;
        u->packed.entry_failed = false;
    }
    source_close(&member);
    free(path);
    return more;
}

static bool visit_entries(struct unpacking *u, enum packing packing)
{
    bool more = true;
    u->entry = 0;
    if (packing == PACKING_STREAM) {
        struct source member = source_empty(u->source->path);
        read_up_to(u, &member, SOURCE_HEAD_BYTES, false);
        more = u->reading.status != PARSE_OK || visit_member(u, &member);
        source_close(&member);
    }
    for (size_t next = 0; packing == PACKING_ARCHIVE; u->entry++) {
        bool due = !u->second_pass || u->marked[next] == u->entry;
        next += u->second_pass && due;
        more = visit_entry(u, due);
        if (!more || (u->second_pass && next == u->marked_count) || !packed_next(&u->packed))
            break;
    }
    return more;
}

/* What came before a cut or a limit is still read. */
static bool visit_what_waited(struct unpacking *u, struct packed *outer)
{
    if (u->reading.status == PARSE_SYSTEM || u->reading.status == PARSE_STOPPED)
        return true;
    if (u->folder && !holding_visit(u->folder, u->source->path, u->visit, &u->reading))
        return false;
    if (!u->marked_count)
        return true;
    struct reading first = u->reading;
    u->reading.status = PARSE_OK;
    u->second_pass = true;
    packed_close(&u->packed);
    bool more = visit_entries(u, packed_open(&u->packed, u->source, outer, &u->reading));
    if (u->reading.status == PARSE_OK)
        u->reading = first;
    return more;
}

enum unpacked unpack(const struct visit *visit, const struct source *source)
{
    struct unpacking *u = malloc(sizeof *u);
    if (!u) {
        struct reading reading = visit_reading(visit);
        reading_out_of_memory(&reading);
        return visit_end(visit, source->path, &reading) ? UNPACKED : UNPACKING_STOPPED;
    }
    memset(u, 0, offsetof(struct unpacking, overlapped));
    u->source = source;
    u->reading = visit_reading(visit);
    enum packing packing = packed_open(&u->packed, source, visit->packed, &u->reading);
    u->visit = (struct visit){.options = visit->options,
                              .sink = visit->sink,
                              .member = visit->member || packing == PACKING_ARCHIVE,
                              .nesting = visit->nesting + 1,
                              .packed = &u->packed};
    bool more = true;
    if (packing != PACKING_NONE && visit->nesting >= PARSE_MAX_NESTING)
        reading_fail(&u->reading, PARSE_LIMIT, "archives are nested more than %d deep",
                     PARSE_MAX_NESTING);
    else
        more = visit_entries(u, packing) && visit_what_waited(u, visit->packed);
    if (more && packing != PACKING_NONE && u->reading.status != PARSE_OK)
        more = visit_end(visit, source->path, &u->reading);
    packed_close(&u->packed);
    holding_remove(u->folder);
    free(u->marked);
    free(u);
    return packing == PACKING_NONE ? NOT_PACKED : more ? UNPACKED : UNPACKING_STOPPED;
}

bool looks_packed(const struct source *head)
{
    struct reading unreported = {0};
    struct packed *packed = malloc(sizeof *packed);
    if (!packed)
        return true;
    bool is_packed = packed_open(packed, head, NULL, &unreported) != PACKING_NONE;
    packed_close(packed);
    free(packed);
    return is_packed;
}
