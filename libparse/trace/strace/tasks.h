/* The kernel's state that a replay needs: threads, their descriptors and working directories. Who
 * shares what follows clone(2). */
#ifndef IOLOG_STRACE_TASKS_H
#define IOLOG_STRACE_TASKS_H

#include "libparse/trace/names.h"

/* An open file description, which duplicates and children share. */
struct open_file {
    size_t users;
    int32_t name;
    bool append;
    bool synced;      /* O_SYNC or O_DSYNC */
    bool stream;      /* it has no position */
    int64_t position; /* may be unknown */
    double opened_s;  /* when the call that made it returned */
};

struct descriptor {
    int64_t number;
    bool close_on_exec;
    struct open_file *file;
};

struct descriptors {
    size_t users;
    struct descriptor *list; /* in rising order */
    size_t count, capacity;
};

struct directory {
    size_t users;
    struct text path; /* relative to where the trace began until an absolute one is seen */
};

struct task {
    int64_t id, pid; /* unknown for the first task of a trace that does not show them */
    int32_t process; /* the tally's number; -1 until the task is heard from */
    struct descriptors *descriptors;
    struct directory *directory;
    struct task *older, *newer; /* among the living */
    size_t inherited;           /* descriptors that it began with */

    /* The first half of a split call. */
    const struct call_type *pending;
    struct text arguments;
    double start_s;
    struct open_file *held; /* what its first argument meant then */
    int64_t adopted;        /* the child that it made, if that spoke before the call returned */
};

struct sharing {
    bool process, descriptors, directory;
};

struct tasks {
    struct parse_index by_id; /* of struct task *, NULL once ended */
    struct task *newest;
    size_t inherited; /* over the living that have a table of their own */
};

/* NULL if there is none. */
struct task *task_find(const struct tasks *tasks, int64_t id);
/* `parent` may be NULL. A task that has the id already is ended. NULL if out of memory. */
struct task *task_start(struct tasks *tasks, int64_t id, const struct task *parent,
                        struct sharing sharing);
bool task_set_id(struct tasks *tasks, struct task *task, int64_t id);
void task_end(struct tasks *tasks, struct task *task);
void tasks_clear(struct tasks *tasks);
/* Gives the task a table of its own. */
bool task_unshare(struct task *task);

void file_release(struct open_file *file);
struct descriptor *descriptor_find(const struct task *task, int64_t number);
/* Closes what had the number, and becomes one more user of `file`. */
bool descriptor_set(struct task *task, int64_t number, struct open_file *file, bool close_on_exec);

enum closing {
    CLOSE_NOW,
    CLOSE_AT_EXEC,
    CLOSE_MARKED,
};
void descriptors_close(struct task *task, int64_t first, int64_t last, enum closing how);

#endif
