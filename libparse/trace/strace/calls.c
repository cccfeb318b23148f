/* What each system call does to descriptors and positions, and the events that it makes. */
#include "libparse/trace/strace/replay.h"

#include <math.h>

/* Linux's values on x86 and Arm, whatever machine reads the trace. */
enum {
    RAW_O_EXCL = 0200,
    RAW_O_TRUNC = 01000,
    RAW_O_APPEND = 02000,
    RAW_O_DSYNC = 010000, /* part of O_SYNC */
    RAW_O_CLOEXEC = 02000000,
    RAW_O_TMPFILE = 020000000,
    RAW_RWF_APPEND = 0x10,
    RAW_F_DUPFD = 0,
    RAW_F_SETFD = 2,
    RAW_F_SETFL = 4,
    RAW_F_DUPFD_CLOEXEC = 0x406,
    RAW_CLOSE_RANGE_UNSHARE = 2,
    RAW_CLOSE_RANGE_CLOEXEC = 4,
};

bool has_flag(struct span flags, const char *name, uint64_t bits)
{
    struct span rest = span_trim(flags);
    uint64_t raw;
    return scan_word(&rest, "0x") && scan_hex(&rest, &raw) ? (raw & bits) != 0
                                                           : span_find(flags, name) != NULL;
}

static int64_t number_in(struct span argument)
{
    int64_t number;
    scan_char(&argument, '[');
    return scan_number(&argument, &number) ? number : PARSE_NONE;
}

static void emit_at(struct replay *replay, const struct call *call, enum parse_op op, int32_t name,
                    int64_t offset, bool synced)
{
    if ((size_t)name < replay->inode_capacity && replay->inodes[name].is_pipe) {
        name = tally_name(&replay->tally, span_of(NAME_PIPE));
        offset = PARSE_NONE;
    }
    struct parse_event event = {
        .name = name,
        .process = call->task->process,
        .layer = PARSE_POSIX,
        .op = op,
        .failed = call->result.failed,
        .thread = call->task->id,
        .offset = offset,
        .bytes = op <= PARSE_WRITE ? call->result.value : PARSE_NONE,
        .start_s = call->start_s,
        .duration_s = call->result.duration_s,
    };
    if (name < 0)
        return;
    replay->seen_ops |= 1U << op;
    /* Only calls that are of no use here show that no filter hides a kind of call. */
    bool unfiltered = replay->saw_other_calls && replay->seen_ops & TALLY_TRANSFERS;
    replay->tally.recorded_ops = unfiltered ? TALLY_ALL_OPS : replay->seen_ops;
    (synced ? tally_synced_write : tally_event)(&replay->tally, &event);
}

static void emit(struct replay *replay, const struct call *call, int32_t name)
{
    emit_at(replay, call, call->type->op, name, PARSE_NONE, false);
}

static void set_size(struct replay *replay, int32_t name, int64_t size)
{
    struct inode *inode = inode_of(replay, name);
    if (inode) {
        inode->sized = size >= 0;
        inode->size = size;
    }
}

static void open_with(struct replay *replay, struct call *call, struct span flags)
{
    struct strace_result *result = &call->result;
    if (result->failed) {
        emit(replay, call, tally_name(&replay->tally, text_span(&replay->path)));
        return;
    }
    if (has_flag(flags, "O_TMPFILE", RAW_O_TMPFILE))
        text_append(&replay->path, span_of("/#unnamed"), replay->tally.reading);
    struct span shown = annotation(result->rest);
    int32_t name = span_size(shown) ? annotated_name(replay, shown)
                                    : tally_name(&replay->tally, text_span(&replay->path));
    struct open_file *file = file_create(replay, call->task, result->value, name,
                                         has_flag(flags, "O_CLOEXEC", RAW_O_CLOEXEC));
    if (!file)
        return;
    file->position = 0;
    file->append = has_flag(flags, "O_APPEND", RAW_O_APPEND);
    file->synced = has_flag(flags, "O_SYNC", RAW_O_DSYNC) || has_flag(flags, "O_DSYNC", 0);
    file->opened_s = call->start_s + result->duration_s;
    if (has_flag(flags, "O_TRUNC", RAW_O_TRUNC) || has_flag(flags, "O_EXCL", RAW_O_EXCL))
        set_size(replay, name, 0);
    emit(replay, call, name);
}

static void on_open(struct replay *replay, struct call *call)
{
    if (take_path(replay, call))
        open_with(replay, call, call->arguments);
}

static void on_creat(struct replay *replay, struct call *call)
{
    if (take_path(replay, call))
        open_with(replay, call, span_of("O_TRUNC"));
}

static void on_close(struct replay *replay, struct call *call)
{
    int64_t number = number_in(call->arguments);
    /* Some programs close every number there is. */
    if (call->result.failed && !call->held && !descriptor_find(call->task, number))
        return;
    const struct open_file *file = first_file(replay, call, NULL);
    if (!file)
        return;
    emit(replay, call, file->name);
    /* A split call gave up the number when it began. Files of -ff are merged by the calls' starts,
     * so a slow open can come before the close that freed its number. */
    if (!call->held && !(file->opened_s > call->start_s + call->result.duration_s))
        descriptors_close(call->task, number, number, CLOSE_NOW);
}

static void on_close_range(struct replay *replay, struct call *call)
{
    int64_t first = number_in(next_argument(&call->arguments));
    int64_t last = number_in(next_argument(&call->arguments));
    if (call->result.failed || first < 0)
        return;
    if (has_flag(call->arguments, "UNSHARE", RAW_CLOSE_RANGE_UNSHARE) && !task_unshare(call->task))
        reading_out_of_memory(replay->tally.reading);
    bool later = has_flag(call->arguments, "CLOEXEC", RAW_CLOSE_RANGE_CLOEXEC);
    descriptors_close(call->task, first, last < 0 ? INT64_MAX : last,
                      later ? CLOSE_AT_EXEC : CLOSE_NOW);
}

/* A negative `offset` means the file's position, which then moves. */
static void transfer(struct replay *replay, const struct call *call, enum parse_op op,
                     struct open_file *file, int64_t offset, bool append)
{
    struct inode *inode = &replay->inodes[file->name];
    bool at_position = offset < 0;
    if (op == PARSE_WRITE && (append || file->append))
        offset = inode->sized ? inode->size : PARSE_NONE;
    else if (at_position)
        offset = file->position;
    if (file->stream)
        offset = PARSE_NONE;
    emit_at(replay, call, op, file->name, offset, op == PARSE_WRITE && file->synced);
    int64_t end;
    if (call->result.failed)
        return;
    if (offset < 0 || __builtin_add_overflow(offset, call->result.value, &end))
        end = PARSE_NONE;
    if (at_position)
        file->position = end;
    if (op == PARSE_WRITE && inode->sized && (end < 0 || end > inode->size))
        set_size(replay, file->name, end);
}

static void on_transfer(struct replay *replay, struct call *call)
{
    struct open_file *file = first_file(replay, call, NULL);
    unsigned traits = call->type->traits;
    bool append = traits & OFFSET_BEFORE_LAST &&
                  has_flag(last_argument(&call->arguments), "RWF_APPEND", RAW_RWF_APPEND);
    int64_t offset = traits & (OFFSET_LAST | OFFSET_BEFORE_LAST)
                         ? number_in(last_argument(&call->arguments))
                         : PARSE_NONE;
    if (file)
        transfer(replay, call, call->type->op, file, offset, append);
}

/* One read and one write, which share the call's time. */
static void copy(struct replay *replay, struct call *call, const struct span ends[2],
                 const struct span offsets[2])
{
    call->result.duration_s /= 2;
    for (enum parse_op op = PARSE_READ; op <= PARSE_WRITE; op++) {
        struct open_file *file = file_of(replay, call, ends[op], NULL);
        if (file)
            transfer(replay, call, op, file, number_in(offsets[op]), false);
        if (!isnan(call->result.duration_s))
            call->start_s += call->result.duration_s;
    }
}

static void on_sendfile(struct replay *replay, struct call *call)
{
    struct span ends[2], offsets[2];
    ends[PARSE_WRITE] = next_argument(&call->arguments);
    ends[PARSE_READ] = next_argument(&call->arguments);
    offsets[PARSE_READ] = next_argument(&call->arguments);
    offsets[PARSE_WRITE] = span_of("NULL");
    copy(replay, call, ends, offsets);
}

static void on_splice(struct replay *replay, struct call *call)
{
    struct span ends[2], offsets[2];
    for (enum parse_op op = PARSE_READ; op <= PARSE_WRITE; op++) {
        ends[op] = next_argument(&call->arguments);
        offsets[op] = next_argument(&call->arguments);
    }
    copy(replay, call, ends, offsets);
}

static void on_seek(struct replay *replay, struct call *call)
{
    struct open_file *file = first_file(replay, call, NULL);
    if (!file)
        return;
    int64_t distance = number_in(next_argument(&call->arguments));
    if (!call->result.failed) {
        /* _llseek returns the position in its third argument. */
        struct span third = next_argument(&call->arguments);
        file->position = span_size(call->arguments) ? number_in(third) : call->result.value;
        if (distance == 0 && (span_is(third, "SEEK_END") || span_find(call->arguments, "SEEK_END")))
            set_size(replay, file->name, file->position);
    }
    emit_at(replay, call, PARSE_SEEK, file->name, call->result.failed ? PARSE_NONE : file->position,
            false);
}

static void on_descriptor(struct replay *replay, struct call *call)
{
    const struct open_file *file = first_file(replay, call, NULL);
    if (file)
        emit(replay, call, file->name);
}

static void on_path(struct replay *replay, struct call *call)
{
    emit(replay, call, take_name(replay, call));
}

static int32_t take_subject(struct replay *replay, struct call *call)
{
    if (!(call->type->traits & ON_DESCRIPTOR))
        return take_name(replay, call);
    const struct open_file *file = first_file(replay, call, NULL);
    return file ? file->name : -1;
}

/* Waiting on a named pipe is not I/O. */
static void note_type(struct replay *replay, const struct call *call, int32_t name)
{
    const char *type = call->result.failed ? NULL : span_find(call->arguments, "S_IF");
    struct inode *inode = type ? inode_of(replay, name) : NULL;
    if (inode)
        inode->is_pipe = scan_word(&(struct span){type, call->arguments.end}, "S_IFIFO");
}

static void on_mknod(struct replay *replay, struct call *call)
{
    int32_t name = take_name(replay, call);
    note_type(replay, call, name);
    emit(replay, call, name);
}

static void on_stat(struct replay *replay, struct call *call)
{
    int32_t name = take_subject(replay, call);
    note_type(replay, call, name);
    const char *size = span_find(call->arguments, "_size=");
    if (size && !span_find(call->arguments, "S_IFLNK"))
        set_size(replay, name,
                 number_in((struct span){size + strlen("_size="), call->arguments.end}));
    emit(replay, call, name);
}

/* truncate() states the new size; after fallocate() and unlink() it is unknown. */
static void on_resize(struct replay *replay, struct call *call)
{
    int32_t name = take_subject(replay, call);
    if (!call->result.failed)
        set_size(replay, name,
                 call->type->traits & OFFSET_LAST ? number_in(last_argument(&call->arguments))
                                                  : PARSE_NONE);
    emit(replay, call, name);
    if (!call->result.failed && inode_of(replay, name))
        replay->inodes[name].is_pipe = false;
}

static void on_rename(struct replay *replay, struct call *call)
{
    int32_t from = take_name(replay, call);
    emit(replay, call, from);
    int32_t to = call->result.failed ? -1 : take_name(replay, call);
    if (!inode_of(replay, from) || !inode_of(replay, to))
        return;
    struct inode *old = &replay->inodes[from];
    set_size(replay, to, old->sized ? old->size : PARSE_NONE);
    replay->inodes[to].rename_target = old->renamed = true;
}

static void duplicate(struct replay *replay, struct call *call, struct open_file *file,
                      bool close_on_exec)
{
    emit_at(replay, call, PARSE_DUP, file->name, PARSE_NONE, false);
    if (!call->result.failed &&
        !descriptor_set(call->task, call->result.value, file, close_on_exec))
        reading_out_of_memory(replay->tally.reading);
}

static void on_dup(struct replay *replay, struct call *call)
{
    int64_t number;
    struct open_file *file = first_file(replay, call, &number);
    next_argument(&call->arguments);
    if (file && number != call->result.value)
        duplicate(replay, call, file, has_flag(call->arguments, "O_CLOEXEC", RAW_O_CLOEXEC));
}

static bool is_command(struct span command, const char *name, uint64_t raw)
{
    uint64_t number = 0;
    struct span rest = command;
    scan_word(&rest, "0x");
    return span_is(command, name) || (scan_hex(&rest, &number) && number == raw);
}

/* fcntl() and ioctl(). */
static void on_control(struct replay *replay, struct call *call)
{
    int64_t number;
    struct open_file *file = call->result.failed ? NULL : first_file(replay, call, &number);
    if (!file)
        return;
    struct span command = next_argument(&call->arguments);
    struct descriptor *slot = descriptor_find(call->task, number);
    if (is_command(command, "F_DUPFD", RAW_F_DUPFD))
        duplicate(replay, call, file, false);
    else if (is_command(command, "F_DUPFD_CLOEXEC", RAW_F_DUPFD_CLOEXEC))
        duplicate(replay, call, file, true);
    else if (is_command(command, "F_SETFL", RAW_F_SETFL))
        file->append = has_flag(call->arguments, "O_APPEND", RAW_O_APPEND);
    else if (slot && is_command(command, "F_SETFD", RAW_F_SETFD))
        slot->close_on_exec = has_flag(call->arguments, "FD_CLOEXEC", 1);
    else if (slot && (span_is(command, "FIOCLEX") || span_is(command, "FIONCLEX")))
        slot->close_on_exec = span_is(command, "FIOCLEX");
    else if (scan_word(&command, "F_SETLK") || scan_word(&command, "F_OFD_SETLK"))
        emit(replay, call, file->name);
}

static void make_descriptor(struct replay *replay, struct call *call, int64_t number)
{
    if (!call->result.failed && number >= 0)
        file_create(replay, call->task, number,
                    tally_name(&replay->tally, span_of(call->type->makes)),
                    span_find(call->arguments, "CLOEXEC") != NULL);
}

static void on_create(struct replay *replay, struct call *call)
{
    make_descriptor(replay, call, call->result.value);
}

static void on_create_pair(struct replay *replay, struct call *call)
{
    struct span pair = call->arguments, before;
    if (scan_until(&pair, '[', &before))
        for (int end = 0; end < 2; end++)
            make_descriptor(replay, call, number_in(next_argument(&pair)));
}

static void on_queued_io(struct replay *replay, struct call *call)
{
    replay->saw_queued_io |= !call->result.failed;
}

const struct call_type call_types[] = {
    {"read", on_transfer, PARSE_READ, ON_DESCRIPTOR, NULL},
    {"readv", on_transfer, PARSE_READ, ON_DESCRIPTOR, NULL},
    {"pread", on_transfer, PARSE_READ, ON_DESCRIPTOR | OFFSET_LAST, NULL},
    {"pread64", on_transfer, PARSE_READ, ON_DESCRIPTOR | OFFSET_LAST, NULL},
    {"preadv", on_transfer, PARSE_READ, ON_DESCRIPTOR | OFFSET_LAST, NULL},
    {"preadv2", on_transfer, PARSE_READ, ON_DESCRIPTOR | OFFSET_BEFORE_LAST, NULL},
    {"write", on_transfer, PARSE_WRITE, ON_DESCRIPTOR, NULL},
    {"writev", on_transfer, PARSE_WRITE, ON_DESCRIPTOR, NULL},
    {"pwrite", on_transfer, PARSE_WRITE, ON_DESCRIPTOR | OFFSET_LAST, NULL},
    {"pwrite64", on_transfer, PARSE_WRITE, ON_DESCRIPTOR | OFFSET_LAST, NULL},
    {"pwritev", on_transfer, PARSE_WRITE, ON_DESCRIPTOR | OFFSET_LAST, NULL},
    {"pwritev2", on_transfer, PARSE_WRITE, ON_DESCRIPTOR | OFFSET_BEFORE_LAST, NULL},
    {"sendfile", on_sendfile, PARSE_OTHER_OP, 0, NULL},
    {"sendfile64", on_sendfile, PARSE_OTHER_OP, 0, NULL},
    {"copy_file_range", on_splice, PARSE_OTHER_OP, 0, NULL},
    {"splice", on_splice, PARSE_OTHER_OP, 0, NULL},
    {"open", on_open, PARSE_OPEN, 0, NULL},
    {"openat", on_open, PARSE_OPEN, FROM_DIRECTORY, NULL},
    {"openat2", on_open, PARSE_OPEN, FROM_DIRECTORY, NULL},
    {"creat", on_creat, PARSE_OPEN, 0, NULL},
    {"close", on_close, PARSE_CLOSE, ON_DESCRIPTOR | CLOSES, NULL},
    {"close_range", on_close_range, PARSE_OTHER_OP, 0, NULL},
    {"lseek", on_seek, PARSE_SEEK, ON_DESCRIPTOR, NULL},
    {"_llseek", on_seek, PARSE_SEEK, ON_DESCRIPTOR, NULL},
    {"fsync", on_descriptor, PARSE_SYNC, ON_DESCRIPTOR, NULL},
    {"fdatasync", on_descriptor, PARSE_SYNC, ON_DESCRIPTOR, NULL},
    {"sync_file_range", on_descriptor, PARSE_SYNC, ON_DESCRIPTOR, NULL},
    {"syncfs", on_descriptor, PARSE_SYNC, ON_DESCRIPTOR, NULL},
    {"stat", on_stat, PARSE_STAT, 0, NULL},
    {"stat64", on_stat, PARSE_STAT, 0, NULL},
    {"lstat", on_stat, PARSE_STAT, 0, NULL},
    {"lstat64", on_stat, PARSE_STAT, 0, NULL},
    {"fstat", on_stat, PARSE_STAT, ON_DESCRIPTOR, NULL},
    {"fstat64", on_stat, PARSE_STAT, ON_DESCRIPTOR, NULL},
    {"newfstatat", on_stat, PARSE_STAT, FROM_DIRECTORY, NULL},
    {"fstatat64", on_stat, PARSE_STAT, FROM_DIRECTORY, NULL},
    {"statx", on_stat, PARSE_STAT, FROM_DIRECTORY, NULL},
    {"access", on_path, PARSE_STAT, 0, NULL},
    {"faccessat", on_path, PARSE_STAT, FROM_DIRECTORY, NULL},
    {"faccessat2", on_path, PARSE_STAT, FROM_DIRECTORY, NULL},
    {"rename", on_rename, PARSE_RENAME, 0, NULL},
    {"renameat", on_rename, PARSE_RENAME, FROM_DIRECTORY, NULL},
    {"renameat2", on_rename, PARSE_RENAME, FROM_DIRECTORY, NULL},
    {"unlink", on_resize, PARSE_UNLINK, 0, NULL},
    {"unlinkat", on_resize, PARSE_UNLINK, FROM_DIRECTORY, NULL},
    {"rmdir", on_path, PARSE_UNLINK, 0, NULL},
    {"truncate", on_resize, PARSE_OTHER_OP, OFFSET_LAST, NULL},
    {"truncate64", on_resize, PARSE_OTHER_OP, OFFSET_LAST, NULL},
    {"ftruncate", on_resize, PARSE_OTHER_OP, ON_DESCRIPTOR | OFFSET_LAST, NULL},
    {"ftruncate64", on_resize, PARSE_OTHER_OP, ON_DESCRIPTOR | OFFSET_LAST, NULL},
    {"fallocate", on_resize, PARSE_OTHER_OP, ON_DESCRIPTOR, NULL},
    {"mknod", on_mknod, PARSE_OTHER_OP, 0, NULL},
    {"mknodat", on_mknod, PARSE_OTHER_OP, FROM_DIRECTORY, NULL},
    {"mkdir", on_path, PARSE_OTHER_OP, 0, NULL},
    {"readlink", on_path, PARSE_OTHER_OP, 0, NULL},
    {"mkdirat", on_path, PARSE_OTHER_OP, FROM_DIRECTORY, NULL},
    {"readlinkat", on_path, PARSE_OTHER_OP, FROM_DIRECTORY, NULL},
    {"getdents", on_descriptor, PARSE_OTHER_OP, ON_DESCRIPTOR, NULL},
    {"getdents64", on_descriptor, PARSE_OTHER_OP, ON_DESCRIPTOR, NULL},
    {"flock", on_descriptor, PARSE_OTHER_OP, ON_DESCRIPTOR, NULL},
    {"dup", on_dup, PARSE_DUP, ON_DESCRIPTOR, NULL},
    {"dup2", on_dup, PARSE_DUP, ON_DESCRIPTOR, NULL},
    {"dup3", on_dup, PARSE_DUP, ON_DESCRIPTOR, NULL},
    {"fcntl", on_control, PARSE_OTHER_OP, ON_DESCRIPTOR, NULL},
    {"fcntl64", on_control, PARSE_OTHER_OP, ON_DESCRIPTOR, NULL},
    {"ioctl", on_control, PARSE_OTHER_OP, ON_DESCRIPTOR, NULL},
    {"pipe", on_create_pair, PARSE_OTHER_OP, 0, NAME_PIPE},
    {"pipe2", on_create_pair, PARSE_OTHER_OP, 0, NAME_PIPE},
    {"socketpair", on_create_pair, PARSE_OTHER_OP, 0, NAME_SOCKET},
    {"socket", on_create, PARSE_OTHER_OP, 0, NAME_SOCKET},
    {"accept", on_create, PARSE_OTHER_OP, 0, NAME_SOCKET},
    {"accept4", on_create, PARSE_OTHER_OP, 0, NAME_SOCKET},
    {"eventfd", on_create, PARSE_OTHER_OP, 0, NAME_ANONYMOUS},
    {"eventfd2", on_create, PARSE_OTHER_OP, 0, NAME_ANONYMOUS},
    {"epoll_create", on_create, PARSE_OTHER_OP, 0, NAME_ANONYMOUS},
    {"epoll_create1", on_create, PARSE_OTHER_OP, 0, NAME_ANONYMOUS},
    {"timerfd_create", on_create, PARSE_OTHER_OP, 0, NAME_ANONYMOUS},
    {"signalfd", on_create, PARSE_OTHER_OP, 0, NAME_ANONYMOUS},
    {"signalfd4", on_create, PARSE_OTHER_OP, 0, NAME_ANONYMOUS},
    {"inotify_init", on_create, PARSE_OTHER_OP, 0, NAME_ANONYMOUS},
    {"inotify_init1", on_create, PARSE_OTHER_OP, 0, NAME_ANONYMOUS},
    {"memfd_create", on_create, PARSE_OTHER_OP, 0, NAME_ANONYMOUS},
    {"perf_event_open", on_create, PARSE_OTHER_OP, 0, NAME_ANONYMOUS},
    {"chdir", on_chdir, PARSE_OTHER_OP, 0, NULL},
    {"getcwd", on_chdir, PARSE_OTHER_OP, 0, NULL},
    {"fchdir", on_fchdir, PARSE_OTHER_OP, ON_DESCRIPTOR, NULL},
    {"clone", on_clone, PARSE_OTHER_OP, MAKES_TASK, NULL},
    {"clone3", on_clone, PARSE_OTHER_OP, MAKES_TASK, NULL},
    {"fork", on_clone, PARSE_OTHER_OP, MAKES_TASK, NULL},
    {"vfork", on_clone, PARSE_OTHER_OP, MAKES_TASK, NULL},
    {"execve", on_exec, PARSE_OTHER_OP, 0, NULL},
    {"execveat", on_exec, PARSE_OTHER_OP, FROM_DIRECTORY, NULL},
    {"io_submit", on_queued_io, PARSE_OTHER_OP, 0, NULL},
    {"io_uring_enter", on_queued_io, PARSE_OTHER_OP, 0, NULL},
};
const size_t call_type_count = COUNT_OF(call_types);
