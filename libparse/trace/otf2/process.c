#ifdef IOLOG_OTF2
#include "libparse/trace/otf2/process.h"

#include <math.h>
#include <strings.h>

static int32_t file_name(struct otf2_archive *archive, const struct otf2_entry *file)
{
    const char *mount = otf2_string(archive, file->file.mount);
    const char *fs_type = otf2_string(archive, file->file.fs_type);
    const char *path = otf2_string(archive, file->name);
    return tally_mounted_name(&archive->profile.tally, span_of(*path ? path : NAME_UNKNOWN),
                              *mount ? mount : NULL, *fs_type ? fs_type : NULL);
}

/* EZTrace refers to files that it never defines, and has the path in the handle's name. */
static bool has_undefined_file(const struct otf2_archive *archive, const struct otf2_entry *handle)
{
    return handle->parent != OTF2_UNDEFINED_IO_FILE && !otf2_find(archive, FILES, handle->parent);
}

static int32_t handle_name(struct otf2_archive *archive, const struct otf2_entry *handle)
{
    static const char *const standard[][2] = {
        {"stdin", "<STDIN>"}, {"stdout", "<STDOUT>"}, {"stderr", "<STDERR>"}};
    const struct otf2_entry *file = otf2_find(archive, FILES, handle->parent);
    const char *own = otf2_string(archive, handle->name);
    const char *name = *own && has_undefined_file(archive, handle) ? own : NAME_UNKNOWN;
    if (file)
        return file_name(archive, file);
    for (size_t i = 0; name != own && i < COUNT_OF(standard); i++)
        if (strncasecmp(own, standard[i][0], strlen(standard[i][0])) == 0)
            name = standard[i][1];
    return tally_name(&archive->profile.tally, span_of(name));
}

static struct parse_event event_now(const struct process_reader *reader, enum parse_op op)
{
    return (struct parse_event){.process = reader->thread.process,
                                .op = op,
                                .thread = reader->thread.id,
                                .offset = PARSE_NONE,
                                .bytes = PARSE_NONE,
                                .start_s = reader->time_s,
                                .duration_s = NAN};
}

/* Gives the event its name and layer. False if it is not to be sent. */
static bool place_event(struct process_reader *reader, OTF2_IoHandleRef reference,
                        struct parse_event *event)
{
    struct otf2_archive *archive = reader->archive;
    struct otf2_entry *handle = otf2_find(archive, HANDLES, reference);
    event->layer = handle ? handle->handle.layer : PARSE_POSIX;
    if (event->layer == PARSE_LAYERS ||
        (event->layer == PARSE_POSIX && thread_traits(&reader->thread, 1) & FUNCTION_STDIO))
        return false;
    if (event->layer == PARSE_POSIX && thread_traits(&reader->thread, 0) & FUNCTION_STDIO) {
        /* fopen() makes a handle in each layer, unless the writer knows only one. */
        if (handle && !has_undefined_file(archive, handle))
            return false;
        event->layer = PARSE_STDIO;
        archive->counts_items |= event->op <= PARSE_WRITE;
    }
    if (handle && handle->handle.creator < 0 && event->op == PARSE_OPEN)
        handle->handle.creator = event->process;
    /* Only in archives that lack their files do processes reuse each other's handles. */
    if (!handle || (handle->handle.creator >= 0 && handle->handle.creator != event->process &&
                    has_undefined_file(archive, handle))) {
        archive->unnamed_calls++;
        event->name = tally_name(&archive->profile.tally, span_of(NAME_UNKNOWN));
        return true;
    }
    if (handle->number < 0)
        handle->number = handle_name(archive, handle);
    event->name = handle->number;
    return true;
}

static void hold_instant(struct process_reader *reader, struct parse_event event)
{
    const struct thread *thread = &reader->thread;
    size_t count = reader->instant_count;
    bool in_io = thread_traits(thread, 0) & FUNCTION_IO;
    if (in_io && count < MAX_INSTANTS &&
        (!count || reader->instants[count - 1].depth < thread->depth)) {
        event.start_s = thread->frames[thread->depth - 1].start_s;
        reader->instants[reader->instant_count++] = (struct instant){event, thread->depth};
        return;
    }
    /* Another instant in this function has its time, as in dup2(), which closes too. */
    event.duration_s = in_io ? 0 : NAN;
    profile_event(&reader->archive->profile, &event, false, false);
}

void send_instants(struct process_reader *reader, size_t depth)
{
    while (reader->instant_count && reader->instants[reader->instant_count - 1].depth >= depth) {
        struct parse_event *event = &reader->instants[--reader->instant_count].event;
        event->duration_s = reader->time_s - event->start_s;
        profile_event(&reader->archive->profile, event, false, false);
    }
}

void take_instant(struct process_reader *reader, enum parse_op op, OTF2_IoHandleRef handle,
                  int64_t offset)
{
    struct parse_event event = event_now(reader, op);
    event.offset = offset;
    if (place_event(reader, handle, &event))
        hold_instant(reader, event);
}

void take_deletion(struct process_reader *reader, OTF2_IoParadigmRef paradigm,
                   OTF2_IoFileRef reference)
{
    const struct otf2_entry *file = otf2_find(reader->archive, FILES, reference);
    struct parse_event event = event_now(reader, PARSE_UNLINK);
    event.layer = otf2_layer(reader->archive, paradigm);
    if (file && event.layer != PARSE_LAYERS) {
        event.name = file_name(reader->archive, file);
        hold_instant(reader, event);
    }
}

void take_completion(struct process_reader *reader, const struct begun_call *call, uint64_t result,
                     bool on_own_thread)
{
    struct parse_event event = event_now(reader, call->op);
    if (!place_event(reader, (OTF2_IoHandleRef)call->handle, &event))
        return;
    event.start_s = call->start_s;
    event.duration_s = on_own_thread
                           ? thread_wait(&reader->thread, call, event.layer, reader->time_s)
                           : call->issuing_s;
    if (call->op <= PARSE_WRITE) {
        event.failed = result > INT64_MAX;
        event.bytes = event.failed ? 0 : (int64_t)result;
        /* MPI-IO's offsets count elements of a view, not bytes. */
        if (event.layer <= PARSE_STDIO)
            event.offset = call->positioned ? call->offset
                                            : thread_advance(&reader->thread, call->handle,
                                                             event.op, event.bytes);
    }
    profile_event(&reader->archive->profile, &event, call->collective, call->nonblocking);
}
#endif
