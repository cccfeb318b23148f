/* The records of NAME.STREAM.events. A time and a process hold until the next ones. */
#include "libparse/trace/otf/trace.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    OPERATION_BITS = 0x1f,
    FLAG_FAILED = 0x20,
    FLAG_ASYNCHRONOUS = 0x40,
    FLAG_COLLECTIVE = 0x80,
};

enum record {
    RECORD_OTHER,
    RECORD_ENTER,
    RECORD_LEAVE,
    RECORD_BEGIN,
    RECORD_END,
    RECORD_OLD_END,
    RECORD_WHOLE,
    RECORD_KEY,
    RECORD_SEND,
    RECORD_PROCESS_BEGIN,
    RECORD_PROCESS_END,
};

struct otf_thread {
    struct thread thread;
    int64_t rank;
    bool has_records;
    bool begun, ended; /* old traces have neither record */
};

struct event_stream {
    struct otf_trace *trace;
    struct parse_index threads;
    struct otf_thread *current;
    uint64_t current_id;
    double time_s;
    int64_t offset, whence; /* keys for the next record */
};

struct operation {
    uint64_t file, handle, code, bytes;
};

static enum record record_of(struct span keyword)
{
    static const struct {
        const char *keyword;
        enum record record;
    } spelled[] = {
        {"ENTER", RECORD_ENTER},
        {"LEAVE", RECORD_LEAVE},
        {"FILEOPBEGINNEW", RECORD_BEGIN},
        {"FILEOPENDNEW", RECORD_END},
        {"FILEOPBEGIN", RECORD_BEGIN},
        {"FILEOPEND", RECORD_OLD_END},
        {"FILEOP", RECORD_WHOLE},
        {"KEY", RECORD_KEY},
        {"SEND", RECORD_SEND},
        {"PROCESSBEGIN", RECORD_PROCESS_BEGIN},
        {"PROCESSEND", RECORD_PROCESS_END},
    };
    static const unsigned char alone['Z' + 1] = {['E'] = RECORD_ENTER,
                                                 ['L'] = RECORD_LEAVE,
                                                 ['F'] = RECORD_WHOLE,
                                                 ['K'] = RECORD_KEY,
                                                 ['S'] = RECORD_SEND};
    static const unsigned char after_f['Z' + 1] = {
        ['A'] = RECORD_BEGIN, ['B'] = RECORD_BEGIN, ['E'] = RECORD_OLD_END, ['F'] = RECORD_END};
    static const unsigned char after_p['Z' + 1] = {
        ['B'] = RECORD_PROCESS_BEGIN, ['E'] = RECORD_PROCESS_END};
    const unsigned char *letters = (const unsigned char *)keyword.at;
    if (span_size(keyword) == 1)
        return alone[letters[0]];
    if (span_size(keyword) == 2)
        return letters[0] == 'F'   ? after_f[letters[1]]
               : letters[0] == 'P' ? after_p[letters[1]]
                                   : RECORD_OTHER;
    for (size_t i = 0; i < COUNT_OF(spelled); i++)
        if (*keyword.at == *spelled[i].keyword && span_is(keyword, spelled[i].keyword))
            return spelled[i].record;
    return RECORD_OTHER;
}

static void switch_process(struct event_stream *stream, uint64_t id)
{
    struct otf_trace *trace = stream->trace;
    int32_t number = parse_index_add(&stream->threads, &id, sizeof id);
    stream->current_id = id;
    stream->current = number < 0 ? NULL : parse_index_value(&stream->threads, number);
    if (!stream->current)
        reading_out_of_memory(trace->profile.tally.reading);
    else if (!stream->current->thread.profile)
        *stream->current = (struct otf_thread){
            .thread = {.profile = &trace->profile,
                       .process = otf_process(trace, id),
                       .id = (int64_t)(id >> RANK_BITS)},
            .rank = otf_rank(trace, id),
        };
}

static int32_t function_of(struct otf_trace *trace, uint64_t token)
{
    struct definition *function = otf_find(trace, TOKEN_FUNCTION, token);
    if (!function)
        return profile_function(&trace->profile, span_of("<unknown>"), 0);
    if (function->number >= 0)
        return function->number;
    struct span group = otf_name(trace, TOKEN_FUNCTION_GROUP, function->parent);
    unsigned traits = span_find(group, "I/O") ? FUNCTION_IO
                      : span_is(group, "MPI") ? FUNCTION_MPI
                                              : 0;
    return function->number =
               profile_function(&trace->profile, otf_name(trace, TOKEN_FUNCTION, token), traits);
}

/* ROMIO takes a file system's type before a path, which the calls beneath it do not have. */
static struct span without_driver(struct span path)
{
    struct span rest = path;
    while (rest.at < rest.end && ((*rest.at >= 'a' && *rest.at <= 'z') || is_digit(*rest.at)))
        rest.at++;
    return rest.at - path.at > 1 && scan_char(&rest, ':') ? rest : path;
}

static void find_file(struct otf_trace *trace, uint64_t token, struct parse_event *event)
{
    struct tally *tally = &trace->profile.tally;
    struct definition *file = otf_find(trace, TOKEN_FILE, token);
    if (file && file->number < 0) {
        struct span path = otf_name(trace, TOKEN_FILE, token);
        bool mpi = span_find(otf_name(trace, TOKEN_FILE_GROUP, file->parent), "MPI");
        trace->scratch.size = 0;
        text_append(&trace->scratch, mpi ? without_driver(path) : path, tally->reading);
        text_tidy_path(&trace->scratch);
        file->traits = mpi ? PARSE_MPIIO : PARSE_POSIX;
        file->number = tally_name(tally, trace->scratch.size ? text_span(&trace->scratch)
                                                             : span_of(NAME_UNKNOWN));
    }
    trace->undefined_files += !file && token;
    event->name = file ? file->number : tally_name(tally, span_of(NAME_UNKNOWN));
    event->layer = file ? file->traits : PARSE_POSIX;
}

static int64_t seek_target(struct event_stream *stream, uint64_t handle)
{
    const struct position *position = thread_position(&stream->current->thread, handle);
    int64_t target;
    if (stream->whence == SEEK_SET)
        return stream->offset;
    if (stream->whence != SEEK_CUR || stream->offset == PARSE_NONE || !position ||
        position->offset < 0 || __builtin_add_overflow(position->offset, stream->offset, &target))
        return PARSE_NONE;
    return target;
}

/* Follows the handle's position, and gives the event's offset. */
static int64_t replay(struct event_stream *stream, const struct operation *operation,
                      const struct parse_event *event)
{
    struct thread *thread = &stream->current->thread;
    /* Threads number their handles alike, and so the file must tell them apart. */
    uint64_t handle = operation->file << 32 ^ operation->handle;
    if (event->op <= PARSE_WRITE && thread_traits(thread, 0) & FUNCTION_POSITIONED)
        return stream->offset;
    if (event->failed || !operation->handle)
        return PARSE_NONE;
    if (event->op <= PARSE_WRITE)
        return thread_advance(thread, handle, event->op, event->bytes);
    if (event->op == PARSE_OPEN)
        thread_open_handle(thread, handle, false);
    if (event->op == PARSE_CLOSE)
        thread_close_handle(thread, handle);
    if (event->op != PARSE_SEEK)
        return PARSE_NONE;
    int64_t target = seek_target(stream, handle);
    thread_seek(thread, handle, target);
    return target;
}

/* `begun` is NULL if the start is not in the trace, or is now and `duration_s` is known. */
static void take_operation(struct event_stream *stream, const struct operation *operation,
                           const struct begun_call *begun, double duration_s)
{
    static const enum parse_op ops[] = {PARSE_OPEN,   PARSE_CLOSE, PARSE_READ,
                                        PARSE_WRITE,  PARSE_SEEK,  PARSE_UNLINK,
                                        PARSE_RENAME, PARSE_DUP,   PARSE_SYNC};
    struct thread *thread = &stream->current->thread;
    uint64_t code = operation->code & OPERATION_BITS;
    struct parse_event event = {
        .process = thread->process,
        .op = code < COUNT_OF(ops) ? ops[code] : PARSE_OTHER_OP,
        .failed = operation->code & FLAG_FAILED,
        .thread = thread->id,
        .offset = PARSE_NONE,
        .bytes = PARSE_NONE,
        .start_s = begun ? begun->start_s : stream->time_s,
    };
    if (event.op <= PARSE_WRITE && operation->bytes <= INT64_MAX)
        event.bytes = (int64_t)operation->bytes;
    find_file(stream->trace, operation->file, &event);
    if (event.layer == PARSE_POSIX) {
        /* The stdio call around it has the same bytes. */
        if (thread_traits(thread, 1) & FUNCTION_STDIO)
            return;
        if (thread_traits(thread, 0) & FUNCTION_STDIO)
            event.layer = PARSE_STDIO;
        event.offset = replay(stream, operation, &event);
    }
    event.duration_s = begun ? thread_wait(thread, begun, event.layer, stream->time_s) : duration_s;
    profile_event(thread->profile, &event, operation->code & FLAG_COLLECTIVE,
                  operation->code & FLAG_ASYNCHRONOUS);
}

static void take_end(struct event_stream *stream, uint64_t id, const struct operation *operation)
{
    struct begun_call begun;
    bool found = thread_end(&stream->current->thread, 0, id, &begun);
    take_operation(stream, operation, found ? &begun : NULL, NAN);
}

static void take_key(struct event_stream *stream, struct span line)
{
    uint64_t fields[3];
    if (!scan_numbers(&line, fields, 3))
        return; /* an array of bytes */
    struct span name = otf_name(stream->trace, TOKEN_KEY, fields[0]);
    if (span_is(name, "file offset"))
        stream->offset = (int64_t)fields[2];
    else if (span_is(name, "seek whence"))
        stream->whence = (int64_t)fields[2];
}

static bool take_record(struct event_stream *stream, enum record record, struct span line)
{
    static const int field_counts[RECORD_PROCESS_END + 1] = {
        [RECORD_ENTER] = 1,   [RECORD_BEGIN] = 1, [RECORD_END] = 5,
        [RECORD_OLD_END] = 4, [RECORD_WHOLE] = 5, [RECORD_SEND] = 2};
    struct otf_trace *trace = stream->trace;
    uint64_t field[5] = {0};
    if (!stream->current || !scan_numbers(&line, field, field_counts[record]))
        return false;
    struct thread *thread = &stream->current->thread;
    stream->current->has_records = true;
    switch (record) {
    case RECORD_ENTER:
        thread_enter(thread, function_of(trace, field[0]), stream->time_s);
        break;
    case RECORD_LEAVE:
        thread_leave(thread, stream->time_s);
        break;
    case RECORD_BEGIN:
        thread_begin(thread, 0, field[0], stream->time_s);
        break;
    case RECORD_END:
        take_end(stream, field[1], &(struct operation){field[0], field[2], field[3], field[4]});
        break;
    case RECORD_OLD_END:
        /* It names no handle, so those of the file no longer tell where they are. */
        for (size_t i = 0; i < thread->position_count; i++)
            if (thread->positions[i].handle >> 32 == field[0])
                thread->positions[i].offset = PARSE_NONE;
        take_end(stream, field[1], &(struct operation){field[0], 0, field[2], field[3]});
        break;
    case RECORD_WHOLE:
        take_operation(stream, &(struct operation){field[0], field[1], field[2], field[3]}, NULL,
                       (double)field[4] * trace->tick_s);
        break;
    case RECORD_SEND:
        profile_message(&trace->profile, stream->current->rank, otf_rank(trace, field[0]),
                        field[1]);
        break;
    default:
        stream->current->begun = true;
        stream->current->ended = record == RECORD_PROCESS_END;
    }
    return true;
}

static bool take_line(struct event_stream *stream, struct span line)
{
    struct otf_trace *trace = stream->trace;
    uint64_t number;
    scan_blanks(&line);
    if (scan_char(&line, '*')) {
        if (!scan_numbers(&line, &number, 1))
            return false;
        if (!stream->current || number != stream->current_id)
            switch_process(stream, number);
        return true;
    }
    if (scan_hex(&line, &number)) {
        if (span_size(span_trim(line)))
            return false;
        stream->time_s = (double)(int64_t)(number - trace->zero_tick) * trace->tick_s;
        tally_moment(&trace->profile.tally, stream->time_s);
        return true;
    }
    struct span keyword = scan_keyword(&line);
    if (!span_size(keyword))
        return !span_size(line) || *line.at == '#';
    enum record record = record_of(keyword);
    if (record == RECORD_KEY) {
        take_key(stream, line);
        return true;
    }
    bool readable = record == RECORD_OTHER || take_record(stream, record, line);
    stream->offset = stream->whence = PARSE_NONE;
    return readable;
}

void otf_read_events(struct otf_trace *trace, uint64_t stream_id)
{
    struct otf_file file;
    if (!otf_file_open(&file, trace, stream_id, "events")) {
        char name[32];
        snprintf(name, sizeof name, "%" PRIx64, stream_id);
        otf_note_loss(&trace->missing, name);
        return;
    }
    struct event_stream stream = {.trace = trace,
                                  .threads = {.value_size = sizeof(struct otf_thread)},
                                  .time_s = NAN,
                                  .offset = PARSE_NONE,
                                  .whence = PARSE_NONE};
    for (struct span line; lines_next(&file.lines, &line) && !file.lines.cut;)
        if (!take_line(&stream, line))
            otf_file_reject(&file, line);
    bool unended = !stream.threads.count;
    for (int32_t i = 0; (size_t)i < stream.threads.count; i++) {
        struct otf_thread *thread = parse_index_value(&stream.threads, i);
        unended |=
            !thread->ended && (thread->begun || thread->thread.depth || !thread->has_records);
        thread_close(&thread->thread, stream.time_s);
    }
    parse_index_clear(&stream.threads);
    otf_file_close(&file, unended);
}
