/* The global definitions of an OTF2 archive, and the ranks, hosts and layers that they give. */
#ifdef IOLOG_OTF2
#include "libparse/trace/otf2/archive.h"

#include <stdlib.h>
#include <strings.h>

#define MAX_TREE_DEPTH 16

/* Version 3 added a last parameter to three of the callbacks. */
#if OTF2_VERSION_MAJOR >= 3
#define SINCE_3(parameter) , parameter
#else
#define SINCE_3(parameter)
#endif

struct otf2_entry *otf2_find(const struct otf2_archive *archive, enum table table,
                             uint64_t reference)
{
    int32_t number = parse_index_find(&archive->tables[table], &reference, sizeof reference);
    return number < 0 ? NULL : parse_index_value(&archive->tables[table], number);
}

const char *otf2_string(const struct otf2_archive *archive, OTF2_StringRef reference)
{
    const struct otf2_entry *string = otf2_find(archive, STRINGS, reference);
    return string ? parse_index_key(&archive->texts, (int32_t)string->name) : "";
}

static OTF2_CallbackCode out_of_memory(struct otf2_archive *archive)
{
    reading_out_of_memory(archive->profile.tally.reading);
    return OTF2_CALLBACK_INTERRUPT;
}

static OTF2_CallbackCode define(struct otf2_archive *archive, enum table table, uint64_t reference,
                                struct otf2_entry entry)
{
    struct parse_index *index = &archive->tables[table];
    size_t before = index->count;
    index->value_size = sizeof entry;
    int32_t number = parse_index_add(index, &reference, sizeof reference);
    if (number < 0)
        return out_of_memory(archive);
    entry.number = -1;
    if (index->count > before)
        *(struct otf2_entry *)parse_index_value(index, number) = entry;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_clock(void *context, uint64_t resolution, uint64_t offset,
                                  uint64_t length SINCE_3(uint64_t epoch_ns))
{
    struct otf2_archive *archive = context;
    archive->tick_s = resolution ? 1 / (double)resolution : 0;
    archive->zero_tick = offset;
    archive->last_tick = offset + length;
#if OTF2_VERSION_MAJOR >= 3
    if (epoch_ns && epoch_ns != OTF2_UNDEFINED_TIMESTAMP) {
        archive->profile.tally.run.origin_time = (double)epoch_ns / 1e9;
        archive->profile.tally.run.exact_start = true;
    }
#endif
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *context, OTF2_StringRef self, const char *text)
{
    struct otf2_archive *archive = context;
    int32_t number = parse_index_add(&archive->texts, text, strlen(text));
    return number < 0
               ? out_of_memory(archive)
               : define(archive, STRINGS, self, (struct otf2_entry){.name = (uint32_t)number});
}

static OTF2_CallbackCode on_attribute(void *context, OTF2_AttributeRef self, OTF2_StringRef name,
                                      UNUSED OTF2_StringRef description, OTF2_Type type)
{
    struct otf2_archive *archive = context;
    if (type == OTF2_TYPE_UINT64 && strcmp(otf2_string(archive, name), "Offset") == 0)
        archive->offset_attribute = self;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_node(void *context, OTF2_SystemTreeNodeRef self, OTF2_StringRef name,
                                 OTF2_StringRef class_name, OTF2_SystemTreeNodeRef parent)
{
    return define(context, NODES, self,
                  (struct otf2_entry){.name = name, .parent = parent, .kind = class_name});
}

static OTF2_CallbackCode
on_process(void *context, OTF2_LocationGroupRef self, OTF2_StringRef name,
           OTF2_LocationGroupType type,
           OTF2_SystemTreeNodeRef node SINCE_3(UNUSED OTF2_LocationGroupRef creator))
{
    if (type != OTF2_LOCATION_GROUP_TYPE_PROCESS && type != OTF2_LOCATION_GROUP_TYPE_UNKNOWN)
        return OTF2_CALLBACK_SUCCESS;
    return define(context, PROCESSES, self,
                  (struct otf2_entry){.name = name, .parent = node, .rank = PARSE_NONE});
}

static OTF2_CallbackCode on_location(void *context, OTF2_LocationRef self, OTF2_StringRef name,
                                     OTF2_LocationType type, uint64_t events,
                                     OTF2_LocationGroupRef process)
{
    if (type != OTF2_LOCATION_TYPE_CPU_THREAD && type != OTF2_LOCATION_TYPE_UNKNOWN)
        return OTF2_CALLBACK_SUCCESS;
    return define(context, LOCATIONS, self,
                  (struct otf2_entry){.name = name, .parent = process, .events = events});
}

static OTF2_CallbackCode on_region(void *context, OTF2_RegionRef self, OTF2_StringRef name,
                                   UNUSED OTF2_StringRef canonical,
                                   UNUSED OTF2_StringRef description, OTF2_RegionRole role,
                                   OTF2_Paradigm paradigm, UNUSED OTF2_RegionFlag flags,
                                   UNUSED OTF2_StringRef file, UNUSED uint32_t first_line,
                                   UNUSED uint32_t last_line)
{
    bool io = role == OTF2_REGION_ROLE_FILE_IO || role == OTF2_REGION_ROLE_FILE_IO_METADATA;
    unsigned traits = paradigm == OTF2_PARADIGM_MPI ? FUNCTION_MPI : io ? FUNCTION_IO : 0;
    return define(context, REGIONS, self, (struct otf2_entry){.name = name, .kind = traits});
}

static OTF2_CallbackCode on_group(void *context, OTF2_GroupRef self, UNUSED OTF2_StringRef name,
                                  OTF2_GroupType type, OTF2_Paradigm paradigm, OTF2_GroupFlag flags,
                                  uint32_t count, const uint64_t *members)
{
    struct otf2_archive *archive = context;
    if (paradigm != OTF2_PARADIGM_MPI || count > PARSE_MAX_RANKS)
        return OTF2_CALLBACK_SUCCESS;
    if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS) {
        if (archive->world || !count)
            return OTF2_CALLBACK_SUCCESS;
        archive->world = calloc(count, sizeof *members);
        if (!archive->world)
            return out_of_memory(archive);
        memcpy(archive->world, members, count * sizeof *members);
        archive->world_size = count;
        return OTF2_CALLBACK_SUCCESS;
    }
    /* With this flag, events name their peers by their ranks in the world. */
    if (flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS && type == OTF2_GROUP_TYPE_COMM_GROUP)
        return define(archive, GROUPS, self,
                      (struct otf2_entry){.kind = OTF2_GROUP_TYPE_COMM_LOCATIONS});
    struct otf2_entry group = {.kind = type, .group = {(uint32_t)archive->member_count, count}};
    if (archive->member_count > INT32_MAX ||
        !parse_reserve(&archive->members, &archive->member_capacity, archive->member_count + count,
                       sizeof *archive->members))
        return out_of_memory(archive);
    for (uint32_t i = 0; i < count; i++)
        archive->members[archive->member_count++] = (uint32_t)members[i];
    return define(archive, GROUPS, self, group);
}

static OTF2_CallbackCode
on_communicator(void *context, OTF2_CommRef self, UNUSED OTF2_StringRef name, OTF2_GroupRef group,
                UNUSED OTF2_CommRef parent SINCE_3(UNUSED OTF2_CommFlag flags))
{
    return define(context, COMMUNICATORS, self, (struct otf2_entry){.parent = group});
}

static OTF2_CallbackCode on_paradigm(void *context, OTF2_IoParadigmRef self, OTF2_StringRef id,
                                     UNUSED OTF2_StringRef name, UNUSED OTF2_IoParadigmClass kind,
                                     OTF2_IoParadigmFlag flags, UNUSED uint8_t count,
                                     UNUSED const OTF2_IoParadigmProperty *properties,
                                     UNUSED const OTF2_Type *types,
                                     UNUSED const OTF2_AttributeValue *values)
{
    return define(context, PARADIGMS, self, (struct otf2_entry){.name = id, .kind = flags});
}

static OTF2_CallbackCode on_file(void *context, OTF2_IoFileRef self, OTF2_StringRef name,
                                 UNUSED OTF2_SystemTreeNodeRef scope)
{
    return define(
        context, FILES, self,
        (struct otf2_entry){.name = name, .file = {OTF2_UNDEFINED_STRING, OTF2_UNDEFINED_STRING}});
}

static OTF2_CallbackCode on_file_property(void *context, OTF2_IoFileRef self, OTF2_StringRef name,
                                          OTF2_Type type, OTF2_AttributeValue value)
{
    struct otf2_entry *file = type == OTF2_TYPE_STRING ? otf2_find(context, FILES, self) : NULL;
    if (file && strcmp(otf2_string(context, name), "Mount Point") == 0)
        file->file.mount = value.stringRef;
    if (file && strcmp(otf2_string(context, name), "File system") == 0)
        file->file.fs_type = value.stringRef;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_handle(void *context, OTF2_IoHandleRef self, OTF2_StringRef name,
                                   OTF2_IoFileRef file, OTF2_IoParadigmRef paradigm,
                                   UNUSED OTF2_IoHandleFlag flags, UNUSED OTF2_CommRef communicator,
                                   UNUSED OTF2_IoHandleRef parent)
{
    return define(context, HANDLES, self,
                  (struct otf2_entry){
                      .name = name, .parent = file, .kind = paradigm, .handle = {.creator = -1}});
}

int64_t otf2_world_rank(const struct otf2_archive *archive, OTF2_CommRef communicator,
                        uint32_t member, int64_t own_rank)
{
    const struct otf2_entry *found = otf2_find(archive, COMMUNICATORS, communicator);
    const struct otf2_entry *group = found ? otf2_find(archive, GROUPS, found->parent) : NULL;
    if (!group)
        return PARSE_NONE;
    if (group->kind == OTF2_GROUP_TYPE_COMM_SELF)
        return own_rank;
    if (group->kind != OTF2_GROUP_TYPE_COMM_LOCATIONS)
        member = member < group->group.count ? archive->members[group->group.first + member]
                                             : UINT32_MAX;
    return member < archive->world_size ? (int64_t)member : PARSE_NONE;
}

enum parse_layer otf2_layer(const struct otf2_archive *archive, OTF2_IoParadigmRef reference)
{
    const struct otf2_entry *paradigm = otf2_find(archive, PARADIGMS, reference);
    const char *id = paradigm ? otf2_string(archive, paradigm->name) : "POSIX";
    if (strcasecmp(id, "ISOC") == 0)
        return PARSE_STDIO;
    for (enum parse_layer layer = 0; layer < PARSE_LAYERS; layer++)
        if (strcasecmp(id, parse_layer_names[layer]) == 0)
            return layer;
    return !paradigm || paradigm->kind & OTF2_IO_PARADIGM_FLAG_OS ? PARSE_POSIX : PARSE_LAYERS;
}

static const char *host_of(const struct otf2_archive *archive, const struct otf2_entry *process)
{
    const struct otf2_entry *node = otf2_find(archive, NODES, process->parent);
    for (int depth = 0; node && depth < MAX_TREE_DEPTH; depth++) {
        const char *kind = otf2_string(archive, node->kind);
        if (strcasecmp(kind, "node") == 0 || strcasecmp(kind, "host") == 0)
            return otf2_string(archive, node->name);
        node = otf2_find(archive, NODES, node->parent);
    }
    return NULL;
}

static void link_definitions(struct otf2_archive *archive)
{
    for (size_t rank = 0; rank < archive->world_size; rank++) {
        const struct otf2_entry *location = otf2_find(archive, LOCATIONS, archive->world[rank]);
        struct otf2_entry *process =
            location ? otf2_find(archive, PROCESSES, location->parent) : NULL;
        if (process && process->rank == PARSE_NONE)
            process->rank = (int64_t)rank;
    }
    const struct parse_index *handles = &archive->tables[HANDLES];
    for (int32_t i = 0; (size_t)i < handles->count; i++) {
        struct otf2_entry *handle = parse_index_value(handles, i);
        handle->handle.layer = otf2_layer(archive, handle->kind);
    }
    const struct parse_index *locations = &archive->tables[LOCATIONS];
    for (int32_t i = 0; (size_t)i < locations->count; i++) {
        const struct otf2_entry *location = parse_index_value(locations, i);
        struct otf2_entry *process = otf2_find(archive, PROCESSES, location->parent);
        if (!process || process->number >= 0)
            continue;
        /* Without MPI, nothing but their order tells processes apart. */
        if (!archive->world && archive->tables[PROCESSES].count > 1)
            process->rank = (int64_t)archive->profile.tally.processes.count;
        process->number = tally_process(&archive->profile.tally, process->rank, PARSE_NONE,
                                        host_of(archive, process));
    }
}

bool otf2_read_definitions(struct otf2_archive *archive)
{
    struct reading *reading = archive->profile.tally.reading;
    OTF2_GlobalDefReaderCallbacks *calls = OTF2_GlobalDefReaderCallbacks_New();
    if (!calls)
        return reading_out_of_memory(reading);
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(calls, on_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(calls, on_string);
    OTF2_GlobalDefReaderCallbacks_SetAttributeCallback(calls, on_attribute);
    OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(calls, on_node);
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(calls, on_process);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(calls, on_location);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(calls, on_region);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(calls, on_group);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(calls, on_communicator);
    OTF2_GlobalDefReaderCallbacks_SetIoParadigmCallback(calls, on_paradigm);
    OTF2_GlobalDefReaderCallbacks_SetIoRegularFileCallback(calls, on_file);
    OTF2_GlobalDefReaderCallbacks_SetIoDirectoryCallback(calls, on_file);
    OTF2_GlobalDefReaderCallbacks_SetIoFilePropertyCallback(calls, on_file_property);
    OTF2_GlobalDefReaderCallbacks_SetIoHandleCallback(calls, on_handle);
    struct otf2_file file = otf2_inspect(archive, ".def");
    OTF2_GlobalDefReader *reader =
        file.whole ? OTF2_Reader_GetGlobalDefReader(archive->reader) : NULL;
    uint64_t count = 0, expected = 0;
    OTF2_Reader_GetNumberOfGlobalDefinitions(archive->reader, &expected);
    bool read = reader &&
                OTF2_Reader_RegisterGlobalDefCallbacks(archive->reader, reader, calls, archive) ==
                    OTF2_SUCCESS &&
                OTF2_Reader_ReadGlobalDefinitions(archive->reader, reader, file.size, &count) ==
                    OTF2_SUCCESS;
    OTF2_GlobalDefReaderCallbacks_Delete(calls);
    if (reader)
        OTF2_Reader_CloseGlobalDefReader(archive->reader, reader);
    if (!read || count < expected || count >= file.size || archive->tick_s == 0)
        return reading_fail(reading, PARSE_CORRUPT,
                            "its definitions, the .def file beside it, are missing or damaged");
    link_definitions(archive);
    return reading->status == PARSE_OK;
}
#endif
