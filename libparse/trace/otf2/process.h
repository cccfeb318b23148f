/* Turns the I/O records of one OTF2 process into events. */
#ifndef IOLOG_OTF2_PROCESS_H
#define IOLOG_OTF2_PROCESS_H

#include "libparse/trace/otf2/archive.h"

#define MAX_INSTANTS 8

/* A completion whose start is on another thread. */
struct stray {
    OTF2_IoHandleRef handle;
    uint64_t id, result;
};

struct process_reader {
    struct otf2_archive *archive;
    int64_t rank;
    struct thread thread;
    double time_s;
    int64_t next_offset; /* from a seek inside pread() or the like */
    /* Opens, closes and seeks are instants; they get their function's time when it returns. */
    struct instant {
        struct parse_event event;
        size_t depth;
    } instants[MAX_INSTANTS];
    size_t instant_count;
    struct thread leftovers; /* the calls that the process's threads left unfinished */
    struct stray *strays;
    size_t stray_count, stray_capacity;
};

void take_instant(struct process_reader *reader, enum parse_op op, OTF2_IoHandleRef handle,
                  int64_t offset);
void take_deletion(struct process_reader *reader, OTF2_IoParadigmRef paradigm,
                   OTF2_IoFileRef reference);
/* Sends the instants of the functions at `depth` and below, which return now. */
void send_instants(struct process_reader *reader, size_t depth);
void take_completion(struct process_reader *reader, const struct begun_call *call, uint64_t result,
                     bool on_own_thread);

#endif
