/* Opens an OTF2 archive with libotf2, and goes through its processes. */
#ifdef IOLOG_OTF2
#include "libparse/trace/otf2/archive.h"

#include "libparse/trace/otf2/otf2.h"

#include <endian.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define DOUBTFUL_EVENTS 4
#define ANCHOR_STRINGS_AT 46
#define LITTLE_ENDIAN_MARK 0x42

struct location {
    uint64_t reference;
    const struct otf2_entry *process;
};

static OTF2_ErrorCode keep_quiet(UNUSED void *context, UNUSED const char *file,
                                 UNUSED uint64_t line, UNUSED const char *function,
                                 OTF2_ErrorCode code, UNUSED const char *format,
                                 UNUSED va_list arguments)
{
    return code;
}

/* The library prints its errors unless this one setting for the whole process says otherwise. */
static void silence_library(void)
{
    OTF2_Error_RegisterCallback(keep_quiet, NULL);
}

/* libotf2 must not be asked for a missing file, for which it keeps a buffer of some MiB, nor be
 * left to read past a cut, where it goes round its buffer's old content for ever. */
struct otf2_file otf2_inspect(const struct otf2_archive *archive, const char *suffix)
{
    static const char end_of_file[] = {2, 1};
    char path[PATH_MAX], end[sizeof end_of_file];
    snprintf(path, sizeof path, "%.*s%s", (int)(strlen(archive->anchor) - strlen(".otf2")),
             archive->anchor, suffix);
    struct reading unreported = {0};
    struct source source;
    struct otf2_file file = {.exists = source_open(&source, path, &unreported)};
    file.size = (uint64_t)source.size;
    file.whole = source_read(&source, source.size - (int64_t)sizeof end, end, sizeof end,
                             &unreported) == sizeof end &&
                 memcmp(end, end_of_file, sizeof end) == 0;
    source_close(&source);
    return file;
}

static struct otf2_file inspect_own(const struct otf2_archive *archive, uint64_t location,
                                    const char *kind)
{
    char suffix[32];
    snprintf(suffix, sizeof suffix, "/%" PRIu64 ".%s", location, kind);
    return otf2_inspect(archive, suffix);
}

/* Without a location's own definitions, which map its references, bytes land on the wrong files. */
static bool read_mappings(const struct otf2_archive *archive, uint64_t location)
{
    struct otf2_file file = inspect_own(archive, location, "def");
    if (!file.exists)
        return !archive->needs_mappings;
    OTF2_DefReader *reader =
        file.whole ? OTF2_Reader_GetDefReader(archive->reader, location) : NULL;
    uint64_t count;
    if (!reader)
        return false;
    bool read = OTF2_Reader_ReadLocalDefinitions(archive->reader, reader, file.size, &count) ==
                    OTF2_SUCCESS &&
                count < file.size;
    OTF2_Reader_CloseDefReader(archive->reader, reader);
    return read;
}

/* Reads up to `*count` events and says how many it did. False if it could not go on. */
static bool read_events(const struct otf2_archive *archive, uint64_t location,
                        const OTF2_EvtReaderCallbacks *calls, void *context, uint64_t *count)
{
    OTF2_EvtReader *reader = OTF2_Reader_GetEvtReader(archive->reader, location);
    if (!reader)
        return false;
    bool read =
        OTF2_Reader_RegisterEvtCallbacks(archive->reader, reader, calls, context) == OTF2_SUCCESS &&
        OTF2_Reader_ReadLocalEvents(archive->reader, reader, *count, count) == OTF2_SUCCESS;
    OTF2_Reader_CloseEvtReader(archive->reader, reader);
    return read;
}

struct salvage {
    OTF2_TimeStamp tick, last_tick;
    uint64_t events;
};

static OTF2_CallbackCode check_time(UNUSED OTF2_LocationRef location, OTF2_TimeStamp tick,
                                    uint64_t position, void *context,
                                    UNUSED OTF2_AttributeList *attributes,
                                    UNUSED OTF2_RegionRef region)
{
    struct salvage *salvage = context;
    if (tick < salvage->tick || tick > salvage->last_tick)
        return OTF2_CALLBACK_INTERRUPT;
    /* Time that still advances vouches for the events before this one. */
    if (tick > salvage->tick)
        salvage->events = position > DOUBTFUL_EVENTS ? position - DOUBTFUL_EVENTS : 0;
    salvage->tick = tick;
    return OTF2_CALLBACK_SUCCESS;
}

/* How many events lie before the cut in a file of `size` bytes. */
static uint64_t count_sound_events(const struct otf2_archive *archive, uint64_t location,
                                   uint64_t size)
{
    struct salvage salvage = {.last_tick = archive->last_tick};
    OTF2_EvtReaderCallbacks *calls = OTF2_EvtReaderCallbacks_New();
    if (!calls)
        return 0;
    OTF2_EvtReaderCallbacks_SetEnterCallback(calls, check_time);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(calls, check_time);
    read_events(archive, location, calls, &salvage, &size);
    OTF2_EvtReaderCallbacks_Delete(calls);
    return salvage.events;
}

void otf2_read_location(struct otf2_archive *archive, uint64_t location,
                        const OTF2_EvtReaderCallbacks *calls, void *context)
{
    uint64_t expected = otf2_find(archive, LOCATIONS, location)->events;
    struct otf2_file file = inspect_own(archive, location, "evt");
    if (!file.exists && !expected)
        return;
    bool sound = file.exists && read_mappings(archive, location);
    uint64_t count =
        file.whole || !sound ? file.size : count_sound_events(archive, location, file.size);
    sound = sound && count && read_events(archive, location, calls, context, &count) &&
            file.whole && count >= expected && count < file.size;
    if (!sound && !archive->damaged_locations++)
        archive->first_damaged = location;
}

static int compare_locations(const void *left, const void *right)
{
    const struct location *a = left, *b = right;
    if (a->process->number != b->process->number)
        return a->process->number < b->process->number ? -1 : 1;
    return (a->reference > b->reference) - (a->reference < b->reference);
}

static void read_processes(struct otf2_archive *archive, struct location *list,
                           uint64_t *references)
{
    const struct parse_index *table = &archive->tables[LOCATIONS];
    size_t count = 0;
    for (int32_t i = 0; (size_t)i < table->count; i++) {
        const struct otf2_entry *location = parse_index_value(table, i);
        memcpy(&list[count].reference, parse_index_key(table, i), sizeof list->reference);
        list[count].process = otf2_find(archive, PROCESSES, location->parent);
        if (list[count].process)
            OTF2_Reader_SelectLocation(archive->reader, list[count++].reference);
    }
    qsort(list, count, sizeof *list, compare_locations);
    OTF2_Reader_OpenDefFiles(archive->reader);
    OTF2_Reader_OpenEvtFiles(archive->reader);
    for (size_t first = 0, next = 0; first < count; first = next) {
        for (; next < count && list[next].process == list[first].process; next++)
            references[next] = list[next].reference;
        otf2_read_process(archive, list[first].process, references + first, next - first);
        profile_relieve(&archive->profile);
    }
    OTF2_Reader_CloseDefFiles(archive->reader);
    OTF2_Reader_CloseEvtFiles(archive->reader);
}

static void warn(struct otf2_archive *archive)
{
    struct tally *tally = &archive->profile.tally;
    if (archive->damaged_locations || archive->unnamed_calls || archive->switched_off)
        tally_mark_short(tally, PROFILE_LAYERS);
    if (archive->damaged_locations)
        reading_warn(tally->reading, PARSE_DAMAGE, "damaged-stream",
                     "copy the whole folder again, and check the disk quota",
                     "the files of location %" PRIu64 " are missing, cut or damaged (%" PRId64
                     " of the locations in all)",
                     archive->first_damaged, archive->damaged_locations);
    if (archive->unnamed_calls)
        reading_warn(tally->reading, PARSE_INCOMPLETE, "inconsistent-archive",
                     "record with Score-P; EZTrace 2.0 writes such archives",
                     "the archive is inconsistent: %" PRId64 " I/O calls have no start, or use "
                     "handles that are undefined or another process's, so their files are unknown",
                     archive->unnamed_calls);
    if (archive->counts_items)
        reading_warn(tally->reading, PARSE_DOUBT, "items-for-bytes", "record with Score-P",
                     "this writer gives the results of fread and fwrite in items, not bytes");
    if (archive->switched_off)
        reading_warn(tally->reading, PARSE_INCOMPLETE, "recording-off", "leave recording on",
                     "recording was switched off for part of the run");
}

/* Some writers give no location any definitions of its own; others give them to all. */
static bool has_local_definitions(const struct source *source)
{
    size_t stem = strlen(source->file) - strlen(".otf2");
    for (size_t i = 0; i < source->part_count; i++) {
        struct span part = span_of(source->parts[i]);
        if (span_size(part) > stem && part.at[stem] == '/' && take_suffix(&part, ".def"))
            return true;
    }
    return false;
}

static void read_archive(struct otf2_archive *archive)
{
    struct tally *tally = &archive->profile.tally;
    char *creator = NULL;
    OTF2_Reader_GetTraceId(archive->reader, &tally->run.origin);
    OTF2_Reader_GetCreator(archive->reader, &creator);
    tally->run.version = creator && *creator ? creator : NULL;
    archive->needs_mappings |= creator && strstr(creator, "Score-P");
    if (otf2_read_definitions(archive)) {
        size_t count = archive->tables[LOCATIONS].count + 1;
        struct location *list = calloc(count, sizeof *list);
        uint64_t *references = calloc(count, sizeof *references);
        if (list && references)
            read_processes(archive, list, references);
        else
            reading_out_of_memory(tally->reading);
        free(list);
        free(references);
    }
    warn(archive);
    profile_finish(&archive->profile);
    free(creator);
}

/* The library would spend minutes on the billions of properties that a damaged anchor can claim.
 * Their count follows three strings, in the writer's byte order. */
static bool has_sane_anchor(const struct source *source)
{
    struct span rest = {source->head, source->head + source->head_size}, text;
    uint32_t count;
    if (source->head_size < ANCHOR_STRINGS_AT)
        return false;
    rest.at += ANCHOR_STRINGS_AT;
    for (int i = 0; i < 3; i++)
        if (!scan_until(&rest, '\0', &text))
            return false;
    if (span_size(rest) < sizeof count)
        return false;
    memcpy(&count, rest.at, sizeof count);
    return (source->head[1] == LITTLE_ENDIAN_MARK ? le32toh(count) : be32toh(count)) < source->size;
}

void otf2_read_archive(const struct source *source, struct reading *reading)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, silence_library);
    struct otf2_archive archive = {
        .profile = profile_open(reading),
        .anchor = source->file,
        .reader = has_sane_anchor(source) ? OTF2_Reader_Open(source->file) : NULL,
        .offset_attribute = OTF2_UNDEFINED_ATTRIBUTE,
        .needs_mappings = has_local_definitions(source)};
    if (archive.reader && OTF2_Reader_SetSerialCollectiveCallbacks(archive.reader) == OTF2_SUCCESS)
        read_archive(&archive);
    else
        reading_fail(reading, PARSE_CORRUPT,
                     "libotf2 " OTF2_VERSION
                     " cannot open it: it is damaged, or from a newer version");
    if (archive.reader)
        OTF2_Reader_Close(archive.reader);
    profile_close(&archive.profile);
    for (enum table table = 0; table < TABLES; table++)
        parse_index_clear(&archive.tables[table]);
    parse_index_clear(&archive.texts);
    free(archive.members);
    free(archive.world);
    free(archive.command.at);
}
#endif
