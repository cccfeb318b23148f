/* The events of an OTF2 archive, a location at a time, which takes one open file and one buffer. */
#ifdef IOLOG_OTF2
#include "libparse/trace/otf2/process.h"

#include <stdlib.h>

#define MAX_STRAYS 65536

/* What every event's callback begins with. */
#define EVENT                                                                                      \
    UNUSED OTF2_LocationRef location, OTF2_TimeStamp tick, UNUSED uint64_t position,               \
        void *context, UNUSED OTF2_AttributeList *attributes

static struct process_reader *at_tick(void *context, OTF2_TimeStamp tick)
{
    struct process_reader *reader = context;
    reader->time_s = (double)(int64_t)(tick - reader->archive->zero_tick) * reader->archive->tick_s;
    tally_moment(&reader->archive->profile.tally, reader->time_s);
    return reader;
}

static OTF2_CallbackCode go_on(const struct process_reader *reader)
{
    return reader->archive->profile.tally.reading->status == PARSE_OK ? OTF2_CALLBACK_SUCCESS
                                                                      : OTF2_CALLBACK_INTERRUPT;
}

static OTF2_CallbackCode on_enter(EVENT, OTF2_RegionRef reference)
{
    struct process_reader *reader = at_tick(context, tick);
    struct otf2_archive *archive = reader->archive;
    struct otf2_entry unknown = {.name = OTF2_UNDEFINED_STRING, .number = -1};
    struct otf2_entry *region = otf2_find(archive, REGIONS, reference);
    region = region ? region : &unknown;
    if (region->number < 0) {
        const char *name = otf2_string(archive, region->name);
        region->number =
            profile_function(&archive->profile, span_of(*name ? name : "<unknown>"), region->kind);
    }
    thread_enter(&reader->thread, region->number, reader->time_s);
    return go_on(reader);
}

static OTF2_CallbackCode on_leave(EVENT, UNUSED OTF2_RegionRef region)
{
    struct process_reader *reader = at_tick(context, tick);
    send_instants(reader, reader->thread.depth);
    thread_leave(&reader->thread, reader->time_s);
    reader->next_offset = PARSE_NONE;
    return go_on(reader);
}

static OTF2_CallbackCode on_create(EVENT, OTF2_IoHandleRef handle, UNUSED OTF2_IoAccessMode mode,
                                   UNUSED OTF2_IoCreationFlag creation, OTF2_IoStatusFlag status)
{
    struct process_reader *reader = at_tick(context, tick);
    thread_open_handle(&reader->thread, handle, status & OTF2_IO_STATUS_FLAG_APPEND);
    take_instant(reader, PARSE_OPEN, handle, PARSE_NONE);
    return go_on(reader);
}

static OTF2_CallbackCode on_destroy(EVENT, OTF2_IoHandleRef handle)
{
    struct process_reader *reader = at_tick(context, tick);
    thread_close_handle(&reader->thread, handle);
    take_instant(reader, PARSE_CLOSE, handle, PARSE_NONE);
    return go_on(reader);
}

static OTF2_CallbackCode on_duplicate(EVENT, OTF2_IoHandleRef handle, OTF2_IoHandleRef copy,
                                      UNUSED OTF2_IoStatusFlag status)
{
    struct process_reader *reader = at_tick(context, tick);
    thread_duplicate_handle(&reader->thread, handle, copy);
    take_instant(reader, PARSE_DUP, handle, PARSE_NONE);
    return go_on(reader);
}

static OTF2_CallbackCode on_status(EVENT, OTF2_IoHandleRef handle, OTF2_IoStatusFlag status)
{
    struct position *found = thread_position(&at_tick(context, tick)->thread, handle);
    if (found)
        found->append = status & OTF2_IO_STATUS_FLAG_APPEND;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_seek(EVENT, OTF2_IoHandleRef handle, UNUSED int64_t request,
                                 UNUSED OTF2_IoSeekOption whence, uint64_t result)
{
    struct process_reader *reader = at_tick(context, tick);
    int64_t offset = result > INT64_MAX ? PARSE_NONE : (int64_t)result;
    /* This is how EZTrace gives the offset of pread() and pwrite(). */
    if (thread_traits(&reader->thread, 0) & FUNCTION_POSITIONED) {
        reader->next_offset = offset;
        return OTF2_CALLBACK_SUCCESS;
    }
    thread_seek(&reader->thread, handle, offset);
    take_instant(reader, PARSE_SEEK, handle, offset);
    return go_on(reader);
}

static OTF2_CallbackCode on_delete(EVENT, OTF2_IoParadigmRef paradigm, OTF2_IoFileRef file)
{
    take_deletion(at_tick(context, tick), paradigm, file);
    return go_on(context);
}

static OTF2_CallbackCode on_begin(EVENT, OTF2_IoHandleRef handle, OTF2_IoOperationMode mode,
                                  OTF2_IoOperationFlag flags, UNUSED uint64_t requested,
                                  uint64_t id)
{
    struct process_reader *reader = at_tick(context, tick);
    struct begun_call *call = thread_begin(&reader->thread, handle, id, reader->time_s);
    OTF2_AttributeRef key = reader->archive->offset_attribute;
    uint64_t offset;
    if (!call)
        return OTF2_CALLBACK_INTERRUPT;
    call->op = mode == OTF2_IO_OPERATION_MODE_READ    ? PARSE_READ
               : mode == OTF2_IO_OPERATION_MODE_WRITE ? PARSE_WRITE
                                                      : PARSE_SYNC;
    call->collective = flags & OTF2_IO_OPERATION_FLAG_COLLECTIVE;
    call->nonblocking = flags & OTF2_IO_OPERATION_FLAG_NON_BLOCKING;
    call->positioned = thread_traits(&reader->thread, 0) & FUNCTION_POSITIONED;
    call->offset = reader->next_offset;
    if (key != OTF2_UNDEFINED_ATTRIBUTE && OTF2_AttributeList_TestAttributeByID(attributes, key) &&
        OTF2_AttributeList_GetUint64(attributes, key, &offset) == OTF2_SUCCESS &&
        offset <= INT64_MAX) {
        call->positioned = true;
        call->offset = (int64_t)offset;
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_complete(EVENT, OTF2_IoHandleRef handle, uint64_t result, uint64_t id)
{
    struct process_reader *reader = at_tick(context, tick);
    struct begun_call call;
    if (thread_end(&reader->thread, handle, id, &call))
        take_completion(reader, &call, result, true);
    else if (thread_end(&reader->leftovers, handle, id, &call))
        take_completion(reader, &call, result, false);
    else if (reader->stray_count < MAX_STRAYS &&
             parse_reserve(&reader->strays, &reader->stray_capacity, reader->stray_count + 1,
                           sizeof *reader->strays))
        reader->strays[reader->stray_count++] = (struct stray){handle, id, result};
    else
        reader->archive->unnamed_calls++;
    return go_on(reader);
}

static OTF2_CallbackCode on_cancel(EVENT, OTF2_IoHandleRef handle, uint64_t id)
{
    struct process_reader *reader = at_tick(context, tick);
    struct begun_call call;
    if (!thread_end(&reader->thread, handle, id, &call))
        thread_end(&reader->leftovers, handle, id, &call);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_send(EVENT, uint32_t receiver, OTF2_CommRef communicator,
                                 UNUSED uint32_t tag, uint64_t bytes)
{
    struct process_reader *reader = at_tick(context, tick);
    profile_message(&reader->archive->profile, reader->rank,
                    otf2_world_rank(reader->archive, communicator, receiver, reader->rank), bytes);
    return go_on(reader);
}

static OTF2_CallbackCode on_isend(EVENT, uint32_t receiver, OTF2_CommRef communicator, uint32_t tag,
                                  uint64_t bytes, UNUSED uint64_t request)
{
    return on_send(location, tick, position, context, attributes, receiver, communicator, tag,
                   bytes);
}

static OTF2_CallbackCode on_program_begin(EVENT, OTF2_StringRef program, uint32_t count,
                                          const OTF2_StringRef *arguments)
{
    struct otf2_archive *archive = at_tick(context, tick)->archive;
    struct tally *tally = &archive->profile.tally;
    if (tally->run.command || !*otf2_string(archive, program))
        return OTF2_CALLBACK_SUCCESS;
    text_append(&archive->command, span_of(otf2_string(archive, program)), tally->reading);
    for (uint32_t i = 0; i < count && archive->command.size < PARSE_MAX_NAME; i++) {
        text_append(&archive->command, span_of(" "), tally->reading);
        text_append(&archive->command, span_of(otf2_string(archive, arguments[i])), tally->reading);
    }
    tally->run.command = archive->command.at;
    return go_on(context);
}

static OTF2_CallbackCode on_program_end(EVENT, UNUSED int64_t status)
{
    return go_on(at_tick(context, tick));
}

static OTF2_CallbackCode on_switch(EVENT, OTF2_MeasurementMode mode)
{
    at_tick(context, tick)->archive->switched_off |= mode == OTF2_MEASUREMENT_OFF;
    return OTF2_CALLBACK_SUCCESS;
}

static void set_callbacks(OTF2_EvtReaderCallbacks *calls)
{
    OTF2_EvtReaderCallbacks_SetEnterCallback(calls, on_enter);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(calls, on_leave);
    OTF2_EvtReaderCallbacks_SetIoCreateHandleCallback(calls, on_create);
    OTF2_EvtReaderCallbacks_SetIoDestroyHandleCallback(calls, on_destroy);
    OTF2_EvtReaderCallbacks_SetIoDuplicateHandleCallback(calls, on_duplicate);
    OTF2_EvtReaderCallbacks_SetIoChangeStatusFlagsCallback(calls, on_status);
    OTF2_EvtReaderCallbacks_SetIoSeekCallback(calls, on_seek);
    OTF2_EvtReaderCallbacks_SetIoDeleteFileCallback(calls, on_delete);
    OTF2_EvtReaderCallbacks_SetIoOperationBeginCallback(calls, on_begin);
    OTF2_EvtReaderCallbacks_SetIoOperationCompleteCallback(calls, on_complete);
    OTF2_EvtReaderCallbacks_SetIoOperationCancelledCallback(calls, on_cancel);
    OTF2_EvtReaderCallbacks_SetMpiSendCallback(calls, on_send);
    OTF2_EvtReaderCallbacks_SetMpiIsendCallback(calls, on_isend);
    OTF2_EvtReaderCallbacks_SetProgramBeginCallback(calls, on_program_begin);
    OTF2_EvtReaderCallbacks_SetProgramEndCallback(calls, on_program_end);
    OTF2_EvtReaderCallbacks_SetMeasurementOnOffCallback(calls, on_switch);
}

static void end_thread(struct process_reader *reader)
{
    struct thread *thread = &reader->thread;
    send_instants(reader, 0);
    for (size_t i = 0; i < thread->begun_count; i++) {
        struct begun_call *kept = thread_begin(&reader->leftovers, 0, 0, 0);
        if (kept)
            *kept = thread->begun[i];
    }
    thread->begun_count = 0;
    thread_close(thread, reader->time_s);
}

void otf2_read_process(struct otf2_archive *archive, const struct otf2_entry *process,
                       const uint64_t *locations, size_t count)
{
    struct process_reader reader = {
        .archive = archive, .rank = process->rank, .leftovers = {.profile = &archive->profile}};
    OTF2_EvtReaderCallbacks *calls = OTF2_EvtReaderCallbacks_New();
    if (!calls) {
        reading_out_of_memory(archive->profile.tally.reading);
        return;
    }
    set_callbacks(calls);
    for (size_t i = 0; i < count && go_on(&reader) == OTF2_CALLBACK_SUCCESS; i++) {
        reader.thread = (struct thread){
            .profile = &archive->profile, .process = process->number, .id = (int64_t)i};
        reader.next_offset = PARSE_NONE;
        otf2_read_location(archive, locations[i], calls, &reader);
        end_thread(&reader);
    }
    reader.thread.process = process->number;
    reader.thread.id = PARSE_NONE;
    for (size_t i = 0; i < reader.stray_count; i++) {
        const struct stray *stray = &reader.strays[i];
        struct begun_call call;
        if (thread_end(&reader.leftovers, stray->handle, stray->id, &call))
            take_completion(&reader, &call, stray->result, false);
        else
            archive->unnamed_calls++;
    }
    thread_close(&reader.leftovers, reader.time_s);
    free(reader.strays);
    OTF2_EvtReaderCallbacks_Delete(calls);
}
#endif
