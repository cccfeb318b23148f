/* Replays system calls on a model of the kernel's state, to learn each one's file and offset. */
#ifndef IOLOG_STRACE_REPLAY_H
#define IOLOG_STRACE_REPLAY_H

#include "libparse/trace/strace/line.h"
#include "libparse/trace/strace/tasks.h"
#include "libparse/trace/tally.h"

/* What is known of the file under a name. */
struct inode {
    bool sized;
    bool rename_target;
    bool renamed;
    bool is_pipe;
    int64_t size;
};

struct replay {
    struct tally tally;
    struct tasks tasks;
    struct parse_index call_names; /* numbered as call_types */
    struct inode *inodes;          /* by name */
    size_t inode_capacity;
    struct text path, command;
    unsigned seen_ops;
    bool saw_other_calls; /* so the trace was not narrowed to a few */
    bool saw_paths;       /* -y */
    bool saw_queued_io;
    int64_t children;
};

struct call {
    const struct call_type *type;
    struct task *task;
    struct span arguments; /* handlers take them off as they go */
    struct strace_result result;
    double start_s;
    struct open_file *held; /* the file of the first argument, if the call was split */
};

enum call_trait {
    ON_DESCRIPTOR = 1,  /* the first argument is a descriptor that the call works on */
    FROM_DIRECTORY = 2, /* each path follows a directory's descriptor */
    OFFSET_LAST = 4,
    OFFSET_BEFORE_LAST = 8,
    MAKES_TASK = 16,
    CLOSES = 32,
};

struct call_type {
    const char *name;
    void (*replay)(struct replay *replay, struct call *call);
    enum parse_op op;
    unsigned traits;
    const char *makes; /* the name of the descriptors that it returns */
};

extern const struct call_type call_types[];
extern const size_t call_type_count;

/* Whether `flags` hold `name`, or `bits` in a trace made with -X raw. */
bool has_flag(struct span flags, const char *name, uint64_t bits);

/* The calls in processes.c. */
struct sharing clone_sharing(struct span arguments);
void on_chdir(struct replay *replay, struct call *call);
void on_fchdir(struct replay *replay, struct call *call);
void on_clone(struct replay *replay, struct call *call);
void on_exec(struct replay *replay, struct call *call);

/* From descriptors and paths to names (files.c). Each returns NULL or -1 after a failure, or if the
 * argument makes no sense. */

/* `number` may be NULL. A descriptor not seen before is taken to be inherited. */
struct open_file *file_of(struct replay *replay, struct call *call, struct span argument,
                          int64_t *number);
/* Takes the first argument. */
struct open_file *first_file(struct replay *replay, struct call *call, int64_t *number);
struct open_file *file_create(struct replay *replay, struct task *task, int64_t number,
                              int32_t name, bool close_on_exec);
/* Takes a path, with its directory if the call has one, and leaves it in replay->path. */
bool take_path(struct replay *replay, struct call *call);
int32_t take_name(struct replay *replay, struct call *call);
int32_t annotated_name(struct replay *replay, struct span escaped);
struct inode *inode_of(struct replay *replay, int32_t name);
void set_directory(struct replay *replay, struct task *task, struct span path);

#endif
