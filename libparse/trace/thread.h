/* One thread of an instrumented program: its call stack, the I/O calls that it has begun, and its
 * positions in the files that it opened. Each list has a limit, so that a trace whose records do
 * not pair up takes no more memory than one whose records do. */
#ifndef IOLOG_TRACE_THREAD_H
#define IOLOG_TRACE_THREAD_H

#include "libparse/trace/profile.h"

struct frame {
    int32_t time; /* its number in the profile's times */
    unsigned traits;
    double start_s, children_s;
};

struct begun_call {
    uint64_t handle, id; /* these two find it again */
    double start_s;
    double issuing_s; /* until its function returned; NAN while that runs */
    size_t depth;
    /* For formats that say these at the start. */
    enum parse_op op;
    bool collective, nonblocking, positioned;
    int64_t offset;
};

struct position {
    uint64_t handle;
    uint64_t shared_as; /* the same in duplicates */
    int64_t offset;
    bool duplicated, append;
};

struct thread {
    struct profile *profile;
    int32_t process;
    int64_t id;
    struct frame *frames;
    size_t depth, frame_capacity, frames_too_deep;
    struct begun_call *begun;
    size_t begun_count, begun_capacity;
    struct position *positions;
    size_t position_count, position_capacity;
    double charged_s[PARSE_LAYERS]; /* waiting up to then is part of some call's duration */
    bool charged[PARSE_LAYERS];
};

/* Leaves any running functions at `time_s`, counts the unfinished calls and frees the lists. */
void thread_close(struct thread *thread, double time_s);

void thread_enter(struct thread *thread, int32_t function, double time_s);
void thread_leave(struct thread *thread, double time_s);

/* Of the running function if `outward` is 0, of its caller if 1; 0 if there is none. */
static inline unsigned thread_traits(const struct thread *thread, size_t outward)
{
    return thread->depth > outward ? thread->frames[thread->depth - 1 - outward].traits : 0;
}

/* The caller may fill in more of the result. NULL after a failure. */
struct begun_call *thread_begin(struct thread *thread, uint64_t handle, uint64_t id, double time_s);
/* Takes the call out of the list. False if it is not there. */
bool thread_end(struct thread *thread, uint64_t handle, uint64_t id, struct begun_call *call);
/* How long the thread waited for a call that ends now: for a non-blocking one, the time to issue it
 * and the time in the function that completes it. Calls that overlap share their time. */
double thread_wait(struct thread *thread, const struct begun_call *call, enum parse_layer layer,
                   double time_s);

/* NULL if the thread did not open the handle. */
struct position *thread_position(struct thread *thread, uint64_t handle);
void thread_open_handle(struct thread *thread, uint64_t handle, bool append);
void thread_duplicate_handle(struct thread *thread, uint64_t handle, uint64_t copy);
void thread_close_handle(struct thread *thread, uint64_t handle);
void thread_seek(struct thread *thread, uint64_t handle, int64_t offset);
/* Moves past a transfer at the handle's position, and returns where it began. */
int64_t thread_advance(struct thread *thread, uint64_t handle, enum parse_op op, int64_t bytes);

#endif
