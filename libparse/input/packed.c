/* Through libarchive, but for gzip: its filter verifies no checksum, and drops the last 64 KiB
 * before a cut, which may be dozens of logs. */
#include "libparse/input/packed.h"

#include "libparse/input/source.h"

#include <archive_entry.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#define GZIP_MAGIC "\x1f\x8b\x08"
#define GZIP_WINDOW (16 + MAX_WBITS)
#define ENTRY_BYTES 2048 /* what an entry counts for, even an empty one */
#define SKIPPED_SHARE 4
#define PADDING_SHARE 64
#define INNER_SHARE 4 /* so that one bomb does not use up the archive that holds it */

static size_t read_stored(struct packed *p)
{
    size_t size = source_read(p->source, p->position, p->stored, sizeof p->stored, p->reading);
    p->position += (int64_t)size;
    return size;
}

/* As for gzip itself, anything after a stream but another stream is ignored. */
static bool has_gzip_at(const struct packed *p, int64_t offset)
{
    char magic[sizeof GZIP_MAGIC - 1];
    return source_read(p->source, offset, magic, sizeof magic, p->reading) == sizeof magic &&
           memcmp(magic, GZIP_MAGIC, sizeof magic) == 0;
}

/* A fault looks like the end, and is reported when the reading gets there. */
static size_t read_inflated(struct packed *p)
{
    z_stream *zlib = &p->zlib;
    zlib->next_out = p->inflated;
    zlib->avail_out = sizeof p->inflated;
    while (zlib->avail_out && !p->gzip_ended) {
        if (!zlib->avail_in) {
            zlib->next_in = p->stored;
            zlib->avail_in = (unsigned)read_stored(p);
        }
        int status = inflate(zlib, Z_NO_FLUSH);
        if (status == Z_STREAM_END && has_gzip_at(p, p->position - zlib->avail_in))
            status = inflateReset(zlib);
        p->gzip_ended = status != Z_OK;
        if (status != Z_OK && status != Z_STREAM_END)
            p->gzip_fault = zlib->msg ? zlib->msg : "the gzip data stops short";
    }
    return sizeof p->inflated - zlib->avail_out;
}

static la_ssize_t read_packed(struct archive *archive, void *context, const void **buffer)
{
    (void)archive;
    struct packed *p = context;
    size_t size = p->gzip ? read_inflated(p) : read_stored(p);
    *buffer = p->gzip ? p->inflated : p->stored;
    return p->reading->status == PARSE_OK ? (la_ssize_t)size : -1;
}

static la_int64_t seek_packed(struct archive *archive, void *context, la_int64_t offset, int whence)
{
    (void)archive;
    struct packed *p = context;
    int64_t base = whence == SEEK_CUR ? p->position : whence == SEEK_END ? p->source->size : 0;
    int64_t target;
    if (__builtin_add_overflow(base, offset, &target) || target < 0 || target > p->source->size)
        return ARCHIVE_FATAL;
    return p->position = target;
}

static int64_t bytes_taken(const struct packed *p)
{
    return p->gzip ? p->position - p->zlib.avail_in : archive_filter_bytes(p->archive, -1);
}

static bool is_compressed(const struct packed *p)
{
    return p->gzip || archive_filter_count(p->archive) > 1;
}

static bool fail_damaged(struct packed *p)
{
    const char *cause = p->gzip_fault ? p->gzip_fault : archive_error_string(p->archive);
    return reading_fail(p->reading, PARSE_CORRUPT, "cut or damaged near byte %lld: %s",
                        (long long)bytes_taken(p), cause ? cause : "it cannot be unpacked");
}

bool packed_charge(struct packed *packed, int64_t bytes, enum packed_use use)
{
    int64_t work = use == PACKED_KEPT ? bytes : bytes / SKIPPED_SHARE;
    int64_t weight = use == PACKED_PADDING ? bytes / PADDING_SHARE : work;
    for (struct packed *p = packed; p; p = p->outer) {
        p->work += p == packed ? work : work / INNER_SHARE;
        p->weight += weight;
        if (p->work > PARSE_FREE_EXPANSION && p->weight / PARSE_MAX_RATIO > bytes_taken(p))
            return reading_fail(packed->reading, PARSE_LIMIT,
                                "it expands to more than %d times its size; if that is right, "
                                "unpack it first",
                                PARSE_MAX_RATIO);
    }
    return reading_goes_on(packed->reading);
}

/* libarchive converts names to the locale's encoding, and loses those that do not fit it. */
static int read_header(struct packed *p)
{
    locale_t before = uselocale(p->utf8);
    int found = archive_read_next_header(p->archive, &p->entry);
    if (found == ARCHIVE_OK || found == ARCHIVE_WARN) {
        archive_entry_pathname(p->entry);
        found = ARCHIVE_OK;
    }
    uselocale(before);
    return found;
}

static void choose_formats(struct archive *archive)
{
    /* Not support_filter_all(), which runs outside programs for some formats. */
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
}

enum packing packed_open(struct packed *p, const struct source *source, struct packed *outer,
                         struct reading *reading)
{
    memset(p, 0, offsetof(struct packed, stored));
    p->source = source;
    p->reading = reading;
    p->outer = outer;
    p->gzip = has_gzip_at(p, 0);
    p->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    p->archive = archive_read_new();
    if (!p->archive || (p->gzip && inflateInit2(&p->zlib, GZIP_WINDOW) != Z_OK)) {
        reading_out_of_memory(reading);
        return PACKING_FAILED;
    }
    choose_formats(p->archive);
    archive_read_set_read_callback(p->archive, read_packed);
    if (!p->gzip)
        archive_read_set_seek_callback(p->archive, seek_packed);
    archive_read_set_callback_data(p->archive, p);
    int found = archive_read_open1(p->archive) < ARCHIVE_WARN ? ARCHIVE_FATAL : read_header(p);
    bool bare = archive_format(p->archive) == ARCHIVE_FORMAT_RAW;
    /* A run of zeros passes for an empty tar file. */
    if ((bare || found == ARCHIVE_EOF) && !is_compressed(p))
        return PACKING_NONE;
    if (found == ARCHIVE_OK)
        return bare ? PACKING_STREAM : PACKING_ARCHIVE;
    if (found == ARCHIVE_EOF && !p->gzip_fault)
        reading_fail(reading, PARSE_UNKNOWN, "it holds nothing");
    fail_damaged(p);
    return PACKING_FAILED;
}

void packed_close(struct packed *p)
{
    archive_read_free(p->archive);
    if (p->gzip)
        inflateEnd(&p->zlib);
    if (p->utf8)
        freelocale(p->utf8);
}

bool packed_next(struct packed *p)
{
    if (p->reading->status != PARSE_OK)
        return false;
    int64_t before = archive_filter_bytes(p->archive, 0);
    int found = read_header(p);
    int64_t header = is_compressed(p) ? archive_filter_bytes(p->archive, 0) - before : 0;
    if (found == ARCHIVE_OK)
        return packed_charge(p, header > ENTRY_BYTES ? header : ENTRY_BYTES, PACKED_KEPT);
    /* The checksum lies past a tar file's end. */
    while (found == ARCHIVE_EOF && p->gzip && !p->gzip_ended &&
           packed_charge(p, (int64_t)read_inflated(p), PACKED_SKIPPED))
        continue;
    return (found != ARCHIVE_EOF || p->gzip_fault) && fail_damaged(p);
}

const char *packed_name(const struct packed *p)
{
    if (archive_entry_filetype(p->entry) != AE_IFREG ||
        (archive_entry_hardlink(p->entry) && !archive_entry_size(p->entry)))
        return NULL;
    const char *name = archive_entry_pathname(p->entry);
    return name ? name : "";
}

size_t packed_read(struct packed *p, char block[PACKED_BLOCK], enum packed_use use, bool padded)
{
    if (p->reading->status != PARSE_OK)
        return 0;
    la_ssize_t size = archive_read_data(p->archive, block, PACKED_BLOCK);
    if (size < 0 || (!size && p->gzip_fault && archive_format(p->archive) == ARCHIVE_FORMAT_RAW)) {
        p->entry_failed = size == ARCHIVE_WARN || size == ARCHIVE_FAILED;
        return fail_damaged(p);
    }
    use = padded && is_all_zero(block, (size_t)size) ? PACKED_PADDING : use;
    return packed_charge(p, size, use) ? (size_t)size : 0;
}

bool packed_can_seek(const struct packed *p)
{
    int format = archive_format(p->archive) & ARCHIVE_FORMAT_BASE_MASK;
    return !is_compressed(p) && (format == ARCHIVE_FORMAT_TAR || format == ARCHIVE_FORMAT_ZIP ||
                                 format == ARCHIVE_FORMAT_CPIO);
}
