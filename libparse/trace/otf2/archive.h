/* The state of reading one OTF2 archive through libotf2. Writers may leave definitions out, repeat
 * them or give them in any order, so all are looked up by reference, and the first one holds. */
#ifndef IOLOG_OTF2_ARCHIVE_H
#define IOLOG_OTF2_ARCHIVE_H

#include "libparse/trace/thread.h"

#include <otf2/otf2.h>

#define UNUSED __attribute__((unused))

enum table {
    STRINGS,
    NODES,
    PROCESSES, /* OTF2's location groups */
    LOCATIONS,
    REGIONS,
    GROUPS,
    COMMUNICATORS,
    PARADIGMS,
    FILES,
    HANDLES,
    TABLES,
};

/* What the fields hold depends on the table. */
struct otf2_entry {
    uint32_t name;   /* a string's reference; in STRINGS, its number among the texts */
    uint32_t parent; /* a node, process, group or file, as befits it */
    uint32_t kind;   /* a node's class, a region's traits, a group's type, a handle's paradigm */
    int32_t number;  /* in the tally or the profile; -1 until it is used */
    union {
        int64_t rank;    /* of a process */
        uint64_t events; /* of a location */
        struct {
            uint32_t mount, fs_type;
        } file;
        struct {
            uint32_t first, count; /* among the members */
        } group;
        struct {
            int32_t creator; /* the process that opened it first, or -1 */
            enum parse_layer layer;
        } handle;
    };
};

struct otf2_archive {
    struct profile profile;
    const char *anchor;
    OTF2_Reader *reader;
    struct parse_index tables[TABLES], texts;
    uint32_t *members; /* of all groups, as ranks in MPI_COMM_WORLD */
    size_t member_count, member_capacity;
    uint64_t *world; /* the location of each rank */
    size_t world_size;
    OTF2_AttributeRef offset_attribute;
    double tick_s;
    uint64_t zero_tick, last_tick;
    struct text command;
    int64_t unnamed_calls, damaged_locations;
    uint64_t first_damaged;
    bool needs_mappings, switched_off, counts_items;
};

struct otf2_file {
    bool exists, whole;
    uint64_t size; /* which is more than it can have records */
};

/* Of the file whose path is the anchor's, with `suffix` for ".otf2". */
struct otf2_file otf2_inspect(const struct otf2_archive *archive, const char *suffix);

bool otf2_read_definitions(struct otf2_archive *archive);
/* NULL if it is not defined. */
struct otf2_entry *otf2_find(const struct otf2_archive *archive, enum table table,
                             uint64_t reference);
/* Empty if it is not defined. */
const char *otf2_string(const struct otf2_archive *archive, OTF2_StringRef reference);
/* The rank in MPI_COMM_WORLD of a communicator's member; unknown if the definitions fail. */
int64_t otf2_world_rank(const struct otf2_archive *archive, OTF2_CommRef communicator,
                        uint32_t member, int64_t own_rank);
/* PARSE_LAYERS for a library that has no layer here. */
enum parse_layer otf2_layer(const struct otf2_archive *archive, OTF2_IoParadigmRef reference);

void otf2_read_location(struct otf2_archive *archive, uint64_t location,
                        const OTF2_EvtReaderCallbacks *calls, void *context);
/* Reads the threads of one process, in order. */
void otf2_read_process(struct otf2_archive *archive, const struct otf2_entry *process,
                       const uint64_t *locations, size_t count);

#endif
