/* Darshan logs of formats 3.00, 3.10, 3.20, 3.21 and 3.41, in either byte order.
 *
 * A header that is never compressed says where the regions are: the job, the names, and one for
 * each module. Times are seconds since Darshan started in the process; sizes are bytes. A damaged
 * module is left out, which takes a second reading if some of its records have already gone. */
#include "libparse/darshan/layout.h"
#include "libparse/darshan/records.h"

#include <inttypes.h>
#include <stdio.h>

#define MOST_SLOTS 64
#define METADATA_BYTES 1024
#define COMPRESSION_AT 16
#define ALL_MODULES ((1U << MODULES) - 1)
#define WITHOUT(module) &~(1U << MODULE_##module)
#define BEFORE(module) ((1U << MODULE_##module) - 1)

static const struct format {
    const char *version;
    bool wide;        /* 64 slots for 16, and nanoseconds */
    bool sized_names; /* a name follows its length rather than ending in a NUL */
    unsigned modules; /* those that have slots, which they take in order */
} formats[] = {
    {"3.41", true, false, ALL_MODULES},
    {"3.21", false, false, BEFORE(DFS) WITHOUT(PNETCDF_VAR)},
    {"3.20", false, false, BEFORE(DFS) WITHOUT(PNETCDF_VAR)},
    {"3.10", false, false, BEFORE(APXC) WITHOUT(PNETCDF_VAR) WITHOUT(H5D)},
    {"3.00", false, true, BEFORE(LUSTRE) WITHOUT(PNETCDF_VAR) WITHOUT(H5D)},
};

/* A name's Lustre layout tells its file system, and a DAOS object may give a DFS file its name. */
static const enum darshan_module reading_order[] = {
    MODULE_LUSTRE,       MODULE_POSIX,       MODULE_STDIO, MODULE_MPIIO, MODULE_H5F,
    MODULE_H5D,          MODULE_DAOS,        MODULE_DFS,   MODULE_BGQ,   MODULE_MDHIM,
    MODULE_PNETCDF_FILE, MODULE_PNETCDF_VAR, MODULE_APXC,  MODULE_APMPI, MODULE_HEATMAP,
    MODULE_DXT_POSIX,    MODULE_DXT_MPIIO,
};

struct binary {
    const struct source *source;
    struct reading *reading;
    const struct format *format;
    bool swap;
    enum compression compression;
    struct place job_place, name_place, places[MODULES];
    uint64_t claimed_bytes; /* by the header and all its regions */
    int unknown_slot;       /* the first that has data; 0 if none */
    char name_damage[160], damage[MODULES][160];
    struct job job;
};

static int bid(const struct source *source, const struct parse_options *options)
{
    (void)options;
    bool swap;
    if (has_darshan_magic(source, &swap))
        return source->head[0] == '2' ? 0 : 100;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (source->head_size > 4 && memcmp(source->head, formats[i].version, 5) == 0)
            return 50;
    return 0;
}

static struct place place_at(const struct binary *binary, const uint8_t *at)
{
    return (struct place){stored_u64(at, binary->swap), stored_u64(at + WORD_BYTES, binary->swap)};
}

static bool choose_format(struct binary *binary)
{
    const char *head = binary->source->head;
    if (binary->source->head_size <= COMPRESSION_AT)
        return reading_fail(binary->reading, PARSE_TRUNCATED, "the file ends within its header");
    if (!has_darshan_magic(binary->source, &binary->swap))
        return reading_fail(binary->reading, PARSE_CORRUPT, "the header's magic number is wrong");
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (memcmp(head, formats[i].version, 5) == 0)
            binary->format = &formats[i];
    if (!binary->format)
        return reading_fail(binary->reading, PARSE_UNSUPPORTED,
                            "Darshan log format \"%.*s\" is not known; iolog reads 2.00 to 3.41. "
                            "Import what darshan-parser prints from it instead",
                            (int)strspn(head, "0123456789."), head);
    memcpy(binary->job.version, head, 5);
    binary->compression = (uint8_t)head[COMPRESSION_AT];
    binary->job.uncompressed = binary->compression == REGION_PLAIN;
    return binary->compression <= REGION_PLAIN ||
           reading_fail(binary->reading, PARSE_CORRUPT, "the header names no known compression");
}

static bool read_header(struct binary *binary)
{
    const uint8_t *head = (const uint8_t *)binary->source->head;
    const bool wide = binary->format->wide, swap = binary->swap;
    const size_t slots = wide ? MOST_SLOTS : 16, names_at = wide ? 32 : 24;
    const size_t places_at = names_at + sizeof(struct place);
    const size_t versions_at = places_at + slots * sizeof(struct place);
    const size_t size = versions_at + slots * sizeof(uint32_t);
    if (binary->source->head_size < size)
        return reading_fail(binary->reading, PARSE_TRUNCATED, "the file ends within its header");
    uint64_t partial = wide ? stored_u64(head + 24, swap) : stored_u32(head + 20, swap);
    binary->name_place = place_at(binary, head + names_at);
    uint64_t job_end = binary->name_place.offset;
    unsigned left = binary->format->modules;
    for (size_t slot = 0; slot < slots; slot++, left &= left - 1) {
        struct place place = place_at(binary, head + places_at + slot * sizeof place);
        job_end = job_end ? job_end : place.offset;
        binary->claimed_bytes += place.bytes;
        if (!left) {
            if (place.bytes && !binary->unknown_slot)
                binary->unknown_slot = (int)slot;
            continue;
        }
        int module = __builtin_ctz(left);
        binary->places[module] = place;
        binary->job.modules[module] = (struct module_state){
            .bytes = place.bytes,
            .version = stored_u32(head + versions_at + slot * sizeof(uint32_t), swap),
            .partial = partial >> slot & 1};
    }
    job_end = job_end ? job_end : (uint64_t)binary->source->size;
    if (job_end <= size)
        return reading_fail(binary->reading, PARSE_CORRUPT,
                            "the header leaves no room for the job");
    binary->job_place = (struct place){size, job_end - size};
    binary->job.job_bytes = binary->job_place.bytes;
    binary->job.name_bytes = binary->name_place.bytes;
    binary->claimed_bytes += job_end + binary->name_place.bytes;
    return true;
}

static bool fail_in(struct binary *binary, const char *what, struct place place, const char *damage)
{
    uint64_t size = (uint64_t)binary->source->size;
    bool cut = place.offset > size || place.bytes > size - place.offset;
    return reading_fail(binary->reading, cut ? PARSE_TRUNCATED : PARSE_CORRUPT,
                        "the %s region is damaged: %s", what, damage);
}

static bool read_job(struct binary *binary, struct region *region)
{
    struct job *job = &binary->job;
    const bool wide = binary->format->wide;
    int64_t *const wide_fields[] = {&job->uid,    &job->start,  &job->start_ns, &job->end,
                                    &job->end_ns, &job->nprocs, &job->id,       NULL};
    int64_t *const fields[] = {&job->uid, &job->start, &job->end, &job->nprocs, &job->id, NULL};
    region_seek(region, binary->job_place);
    size_t size = region_fill(region), at = 0;
    if (size < (wide ? 7 : 5) * WORD_BYTES + METADATA_BYTES || size == REGION_WINDOW) {
        region_damaged(region, "it holds %zu bytes", size);
        return fail_in(binary, "job", binary->job_place, region->damage);
    }
    const uint8_t *data = region_take(region, size);
    for (int64_t *const *field = wide ? wide_fields : fields; *field; field++, at += WORD_BYTES)
        **field = stored_i64(data + at, binary->swap);
    job_read_text(job, (const char *)data + at, METADATA_BYTES, size - at - METADATA_BYTES);
    job->run_s = ((double)job->end + (double)job->end_ns / 1e9) -
                 ((double)job->start + (double)job->start_ns / 1e9) + !wide;
    return job_check(job, binary->reading);
}

static bool take_name(const struct binary *binary, struct region *region, struct span *text)
{
    size_t size, ending = !binary->format->sized_names;
    if (binary->format->sized_names) {
        const uint8_t *length = region_take(region, sizeof(uint32_t));
        if (!length)
            return false;
        size = stored_u32(length, binary->swap);
    } else {
        size_t held = region->size - region->start;
        size = strnlen((const char *)region->data + region->start, held);
        if (size == held)
            size = strnlen((const char *)region->data, region_fill(region));
    }
    if (size > PARSE_MAX_NAME)
        return region_damaged(region, "a name is longer than %zu KiB", PARSE_MAX_NAME >> 10);
    text->at = (const char *)region_take(region, size + ending);
    if (!text->at)
        return false;
    text->end = text->at + strnlen(text->at, size);
    return true;
}

/* Without the names, the standard streams are still known by their ids. */
static void salvage_names(struct names *names)
{
    names_close(names);
    names_add(names, UINT64_C(14734109647742566553), span_of("<STDIN>"));
    names_add(names, UINT64_C(15920181672442173319), span_of("<STDOUT>"));
    names_add(names, UINT64_C(7238257241479193519), span_of("<STDERR>"));
}

static bool read_names(struct binary *binary, struct region *region, struct names *names)
{
    region_seek(region, binary->name_place);
    if (region->damage[0])
        return fail_in(binary, "name", binary->name_place, region->damage);
    const uint8_t *key;
    while (region_has(region, 1) && (key = region_take(region, WORD_BYTES))) {
        uint64_t id = stored_u64(key, binary->swap);
        struct span text = {0};
        if (!take_name(binary, region, &text) || !names_add(names, id, text))
            break;
    }
    if (region->damage[0]) {
        memcpy(binary->name_damage, region->damage, sizeof binary->name_damage);
        salvage_names(names);
    }
    return binary->reading->status == PARSE_OK;
}

/* False if a module turned out to be damaged. */
static bool read_modules(struct binary *binary, struct region *region, struct log *log)
{
    bool sound = true;
    for (size_t i = 0; i < COUNT_OF(reading_order) && binary->reading->status == PARSE_OK; i++) {
        enum darshan_module module = reading_order[i];
        struct module_state *state = &binary->job.modules[module];
        if (!state->bytes || state->lost)
            continue;
        region_seek(region, binary->places[module]);
        if (state->version < 1 || state->version > darshan_modules[module].newest)
            region_damaged(region, "its version, %" PRIu32 ", is not one that iolog knows",
                           state->version);
        else
            read_records(log, region, module, binary->swap, !binary->name_damage[0]);
        if (region->damage[0]) {
            memcpy(binary->damage[module], region->damage, sizeof binary->damage[module]);
            state->lost = true;
            sound = false;
        }
    }
    return sound;
}

/* Returns whether the file is whole, lost modules aside. */
static bool warn_of_damage(const struct binary *binary)
{
    static const char *const advice = "copy the log again from where Darshan wrote it";
    struct reading *reading = binary->reading;
    uint64_t size = (uint64_t)binary->source->size;
    bool stray = !binary->job.uncompressed && binary->claimed_bytes < size;
    if (binary->name_damage[0])
        reading_warn(reading, PARSE_DAMAGE, "damaged-names", advice,
                     "files are named by their ids, since the name region is damaged: %s",
                     binary->name_damage);
    for (size_t module = 0; module < MODULES; module++) {
        if (!binary->job.modules[module].lost)
            continue;
        stray = false;
        reading_warn(reading, PARSE_DAMAGE, "damaged-module", advice,
                     "the %s module is left out: %s", darshan_modules[module].name,
                     binary->damage[module]);
    }
    if (stray)
        reading_warn(reading, PARSE_DAMAGE, "stray-bytes", advice,
                     "%" PRIu64 " bytes of the file are in no region that its header lists",
                     size - binary->claimed_bytes);
    if (binary->unknown_slot)
        reading_warn(reading, PARSE_DOUBT, "unknown-module", NULL,
                     "the module in slot %d is not one that iolog knows, and is left out",
                     binary->unknown_slot);
    return !binary->name_damage[0] && !stray;
}

static void read_log(const struct source *source, struct reading *reading)
{
    struct binary binary = {.source = source, .reading = reading};
    if (!choose_format(&binary) || !binary.format || !read_header(&binary))
        return;
    struct region region;
    region_open(&region, source, binary.compression, reading);
    struct log log = log_open(&binary.job, source, PARSE_ORIGINAL, reading);
    bool going = read_job(&binary, &region);
    while (going && read_names(&binary, &region, &log.names) && log_begin(&log)) {
        if (read_modules(&binary, &region, &log)) {
            log_finish(&log, warn_of_damage(&binary));
            break;
        }
        going = log_restart(&log);
        region.taken = region.expanded = 0;
    }
    log_close(&log);
    region_close(&region);
}

const struct reader darshan_reader = {
    .name = "darshan",
    .summary = "Darshan 3.x logs",
    .bid = bid,
    .read = read_log,
};
