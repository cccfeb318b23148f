/* Compressed files and archives, through libarchive. A member becomes a source of its own. Members
 * of a trace wait in a private folder until the archive ends, because they are read together. */
#include "libparse/input/input.h"
#include "libparse/input/walk.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLOCK_BYTES ((size_t)64 << 10)

struct unpacking {
    const struct source *source;
    struct visit visit; /* for the members */
    struct reading reading;
    struct archive *archive;
    int64_t position;
    char *folder;
    char packed[BLOCK_BYTES], plain[BLOCK_BYTES];
};

static la_ssize_t read_packed(struct archive *archive, void *context, const void **buffer)
{
    (void)archive;
    struct unpacking *u = context;
    size_t size = source_read(u->source, u->position, u->packed, sizeof u->packed, &u->reading);
    u->position += (int64_t)size;
    *buffer = u->packed;
    return u->reading.status == PARSE_OK ? (la_ssize_t)size : -1;
}

static la_int64_t seek_packed(struct archive *archive, void *context, la_int64_t offset, int whence)
{
    (void)archive;
    struct unpacking *u = context;
    int64_t base = whence == SEEK_CUR ? u->position : whence == SEEK_END ? u->source->size : 0;
    int64_t target;
    if (__builtin_add_overflow(base, offset, &target) || target < 0)
        return ARCHIVE_FATAL;
    return u->position = target;
}

static bool fail_damaged(struct unpacking *u)
{
    const char *cause = archive_error_string(u->archive);
    return reading_fail(&u->reading, PARSE_CORRUPT, "cut or damaged near byte %lld: %s",
                        (long long)archive_filter_bytes(u->archive, -1),
                        cause ? cause : "it cannot be unpacked");
}

/* The size of the member's next block, in u->plain; 0 at its end or after a failure. */
static size_t next_block(struct unpacking *u)
{
    la_ssize_t size = archive_read_data(u->archive, u->plain, sizeof u->plain);
    if (size < 0)
        return fail_damaged(u);
    *u->visit.budget -= size;
    if (*u->visit.budget < 0)
        return reading_fail(&u->reading, PARSE_LIMIT,
                            "it expands to more than %d times its size; if that is right, unpack "
                            "it first",
                            PARSE_MAX_RATIO);
    return (size_t)size;
}

/* Names that could lead out of the folder are never used on disk. */
static bool stays_inside(const char *member)
{
    size_t length = strlen(member);
    return length < 2048 && strncmp(member, "../", 3) != 0 && !strstr(member, "/../");
}

static int create_in_folder(struct unpacking *u, const char *member)
{
    if (!u->folder && (!(u->folder = temporary_template()) || !mkdtemp(u->folder))) {
        free(u->folder);
        u->folder = NULL;
        return -1;
    }
    char *path;
    if (asprintf(&path, "%s/%s", u->folder, member) < 0)
        return -1;
    for (char *slash = path + strlen(u->folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    free(path);
    return fd;
}

static void set_aside(struct unpacking *u, const char *member)
{
    int fd = create_in_folder(u, member);
    if (fd < 0) {
        reading_fail(&u->reading, PARSE_SYSTEM, "cannot unpack %s: %m", member);
        return;
    }
    for (size_t size; (size = next_block(u)) > 0 && write_all(fd, u->plain, size, &u->reading);)
        continue;
    close(fd);
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place)
{
    (void)facts, (void)type, (void)place;
    remove(path);
    return 0;
}

static bool visit_set_aside(struct unpacking *u)
{
    struct visit visit = u->visit;
    visit.unpacked_in = u->folder;
    visit.archive = u->source->path;
    struct parse_walk *walk = parse_walk_open(u->folder);
    if (!walk)
        reading_out_of_memory(&u->reading);
    bool more = true;
    for (struct parse_file file; walk && more && parse_walk_next(walk, &file);) {
        more = visit_file(&visit, &file);
        parse_file_free(&file);
    }
    parse_walk_close(walk);
    return more;
}

static struct archive *open_archive(struct unpacking *u)
{
    struct archive *archive = archive_read_new();
    if (!archive)
        return NULL;
    /* Not support_filter_all(), which runs outside programs for some formats. */
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_lzma(archive);
    archive_read_support_filter_lzip(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_lz4(archive);
    archive_read_support_filter_compress(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_cpio(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_7zip(archive);
    archive_read_support_format_rar(archive);
    archive_read_support_format_rar5(archive);
    u->position = 0;
    archive_read_set_read_callback(archive, read_packed);
    archive_read_set_seek_callback(archive, seek_packed);
    archive_read_set_callback_data(archive, u);
    return archive;
}

static bool visit_member(struct unpacking *u, const struct visit *visit, const char *path)
{
    struct source member = source_empty(path);
    source_append(&member, "", 0, &u->reading);
    for (size_t size; (size = next_block(u)) > 0;)
        if (!source_append(&member, u->plain, size, &u->reading))
            break;
    bool more = u->reading.status != PARSE_OK || visit_source(visit, &member);
    source_close(&member);
    return more;
}

static bool visit_entry(struct unpacking *u, struct archive_entry *entry)
{
    const char *name = archive_entry_pathname(entry);
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry))
        return true;
    name = name ? name : "(unnamed)";
    while (name[0] == '/' || strncmp(name, "./", 2) == 0)
        name += name[0] == '/' ? 1 : 2;

    size_t stem;
    bool in_trace = trace_family(name, &stem) && stays_inside(name);
    const struct parse_options *options = u->visit.options;
    char *key = strndup(name, stem);
    char *path = NULL;
    bool more = true;
    if (!key || asprintf(&path, "%s/%s", u->source->path, name) < 0) {
        path = NULL;
        reading_out_of_memory(&u->reading);
    } else if (u->visit.nesting > 1 || !options->wanted || options->wanted(options->context, key)) {
        if (in_trace)
            set_aside(u, name);
        else
            more = visit_member(u, &u->visit, path);
    }
    free(key);
    free(path);
    return more;
}

static bool visit_entries(struct unpacking *u, struct archive_entry *entry)
{
    bool more = true;
    for (int found = ARCHIVE_OK; more && found != ARCHIVE_EOF && u->reading.status == PARSE_OK;) {
        more = visit_entry(u, entry);
        if (more && u->reading.status == PARSE_OK &&
            (found = archive_read_next_header(u->archive, &entry)) < ARCHIVE_WARN)
            fail_damaged(u);
        if (found == ARCHIVE_RETRY)
            fail_damaged(u);
    }
    return more && (!u->folder || u->reading.status != PARSE_OK || visit_set_aside(u));
}

static enum unpacked unpack_source(struct unpacking *u, const struct visit *outer)
{
    struct archive_entry *entry;
    if (!(u->archive = open_archive(u))) {
        reading_out_of_memory(&u->reading);
        return UNPACKED;
    }
    int found = archive_read_open1(u->archive);
    if (found >= ARCHIVE_WARN)
        found = archive_read_next_header(u->archive, &entry);
    int format = archive_format(u->archive);
    bool bare = format == ARCHIVE_FORMAT_RAW;
    /* A run of zeros passes for an empty tar file. */
    if ((bare || found == ARCHIVE_EOF) && archive_filter_count(u->archive) == 1)
        return NOT_PACKED;
    bool more = true;
    if (found == ARCHIVE_EOF)
        reading_fail(&u->reading, PARSE_UNKNOWN, "it holds nothing");
    else if (found < ARCHIVE_WARN || found == ARCHIVE_RETRY)
        fail_damaged(u);
    else if (outer->nesting >= PARSE_MAX_NESTING)
        reading_fail(&u->reading, PARSE_LIMIT, "archives are nested more than %d deep",
                     PARSE_MAX_NESTING);
    else if (bare) {
        u->visit.member = outer->member;
        more = visit_member(u, &u->visit, u->source->path);
    } else
        more = visit_entries(u, entry);
    return more ? UNPACKED : UNPACKING_STOPPED;
}

enum unpacked unpack(const struct visit *visit, const struct source *source)
{
    struct reading reading = visit_reading(visit);
    struct unpacking *u = malloc(sizeof *u);
    enum unpacked outcome = UNPACKED;
    int64_t budget = expansion_limit(source->size);
    if (u) {
        u->source = source;
        u->reading = reading;
        u->folder = NULL;
        u->visit = (struct visit){.options = visit->options,
                                  .sink = visit->sink,
                                  .member = true,
                                  .nesting = visit->nesting + 1,
                                  .budget = visit->budget ? visit->budget : &budget};
        outcome = unpack_source(u, visit);
        reading = u->reading;
        archive_read_free(u->archive);
        if (u->folder)
            nftw(u->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
        free(u->folder);
        free(u);
    } else {
        reading_out_of_memory(&reading);
    }
    if (outcome == UNPACKED && reading.status != PARSE_OK &&
        !visit_end(visit, source->path, &reading))
        return UNPACKING_STOPPED;
    return outcome;
}
