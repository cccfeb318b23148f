#include "libparse/trace/thread.h"

#include <math.h>
#include <stdlib.h>

#define MAX_DEPTH 65536
#define MAX_BEGUN 16384
#define MAX_POSITIONS 4096
#define RECURSION_REACH 256

static bool make_room(struct thread *thread, void *items, size_t *capacity, size_t count,
                      size_t item_size)
{
    return count < *capacity || parse_reserve(items, capacity, count + 1, item_size) ||
           reading_out_of_memory(thread->profile->tally.reading);
}

void thread_enter(struct thread *thread, int32_t function, double time_s)
{
    struct profile *profile = thread->profile;
    const int32_t key[] = {thread->process, function};
    if (thread->depth == MAX_DEPTH) {
        thread->frames_too_deep++;
        return;
    }
    if (function < 0 || !make_room(thread, &thread->frames, &thread->frame_capacity, thread->depth,
                                   sizeof *thread->frames))
        return;
    int32_t number = parse_index_add(&profile->times, key, sizeof key);
    if (number < 0) {
        reading_out_of_memory(profile->tally.reading);
        return;
    }
    struct function_time *time = parse_index_value(&profile->times, number);
    time->calls++;
    time->running++;
    thread->frames[thread->depth++] = (struct frame){
        number, *(unsigned *)parse_index_value(&profile->functions, function), time_s, 0};
}

static bool is_running(const struct thread *thread, int32_t time)
{
    for (size_t i = 1; i <= thread->depth && i <= RECURSION_REACH; i++)
        if (thread->frames[thread->depth - i].time == time)
            return true;
    return false;
}

void thread_leave(struct thread *thread, double time_s)
{
    if (thread->frames_too_deep || !thread->depth) {
        thread->frames_too_deep -= thread->frames_too_deep > 0;
        return;
    }
    for (size_t i = thread->begun_count; i-- > 0;) {
        struct begun_call *call = &thread->begun[i];
        if (call->depth < thread->depth || !isnan(call->issuing_s))
            break;
        call->issuing_s = fmax(time_s - call->start_s, 0);
    }
    const struct frame *frame = &thread->frames[--thread->depth];
    struct function_time *time = parse_index_value(&thread->profile->times, frame->time);
    double spent_s = time_s > frame->start_s ? time_s - frame->start_s : 0;
    if (spent_s > frame->children_s)
        time->self_s += spent_s - frame->children_s;
    /* The outermost call of a recursion covers the others. */
    if (--time->running == 0 || !is_running(thread, frame->time))
        time->total_s += spent_s;
    if (thread->depth)
        thread->frames[thread->depth - 1].children_s += spent_s;
}

void thread_close(struct thread *thread, double time_s)
{
    thread->frames_too_deep = 0;
    while (thread->depth)
        thread_leave(thread, time_s);
    thread->profile->unfinished_calls += (int64_t)thread->begun_count;
    free(thread->frames);
    free(thread->begun);
    free(thread->positions);
    *thread = (struct thread){.profile = thread->profile};
}

struct begun_call *thread_begin(struct thread *thread, uint64_t handle, uint64_t id, double time_s)
{
    if (thread->begun_count == MAX_BEGUN) {
        thread->begun_count = MAX_BEGUN / 2;
        thread->profile->unfinished_calls += MAX_BEGUN / 2;
        memcpy(thread->begun, thread->begun + MAX_BEGUN / 2, MAX_BEGUN / 2 * sizeof *thread->begun);
    }
    if (!make_room(thread, &thread->begun, &thread->begun_capacity, thread->begun_count,
                   sizeof *thread->begun))
        return NULL;
    struct begun_call *call = &thread->begun[thread->begun_count++];
    *call = (struct begun_call){
        .handle = handle, .id = id, .start_s = time_s, .issuing_s = NAN, .depth = thread->depth};
    return call;
}

bool thread_end(struct thread *thread, uint64_t handle, uint64_t id, struct begun_call *call)
{
    for (size_t i = thread->begun_count; i-- > 0;) {
        if (thread->begun[i].id != id || thread->begun[i].handle != handle)
            continue;
        *call = thread->begun[i];
        if (i < --thread->begun_count)
            memmove(thread->begun + i, thread->begun + i + 1,
                    (thread->begun_count - i) * sizeof *call);
        return true;
    }
    return false;
}

double thread_wait(struct thread *thread, const struct begun_call *call, enum parse_layer layer,
                   double time_s)
{
    double from_s = call->start_s, issuing_s = 0;
    if (!isnan(call->issuing_s)) {
        const struct frame *frame = thread->depth ? &thread->frames[thread->depth - 1] : NULL;
        issuing_s = call->issuing_s;
        from_s = frame && frame->traits ? fmax(frame->start_s, from_s + issuing_s) : time_s;
    }
    if (thread->charged[layer] && thread->charged_s[layer] > from_s)
        from_s = thread->charged_s[layer];
    thread->charged[layer] = true;
    thread->charged_s[layer] = time_s;
    return issuing_s + (time_s > from_s ? time_s - from_s : 0);
}

struct position *thread_position(struct thread *thread, uint64_t handle)
{
    for (size_t i = thread->position_count; i-- > 0;)
        if (thread->positions[i].handle == handle)
            return &thread->positions[i];
    return NULL;
}

void thread_close_handle(struct thread *thread, uint64_t handle)
{
    struct position *position = thread_position(thread, handle);
    if (position)
        *position = thread->positions[--thread->position_count];
}

static void add_position(struct thread *thread, struct position position)
{
    thread_close_handle(thread, position.handle);
    if (thread->position_count == MAX_POSITIONS)
        thread_close_handle(thread, thread->positions[position.handle % MAX_POSITIONS].handle);
    if (make_room(thread, &thread->positions, &thread->position_capacity, thread->position_count,
                  sizeof position))
        thread->positions[thread->position_count++] = position;
}

void thread_open_handle(struct thread *thread, uint64_t handle, bool append)
{
    add_position(thread,
                 (struct position){.handle = handle, .shared_as = handle, .append = append});
}

void thread_duplicate_handle(struct thread *thread, uint64_t handle, uint64_t copy)
{
    struct position *original = thread_position(thread, handle);
    if (!original)
        return;
    original->duplicated = true;
    struct position position = *original;
    position.handle = copy;
    add_position(thread, position);
}

static void move_to(struct thread *thread, struct position *position, int64_t offset)
{
    position->offset = offset;
    for (size_t i = 0; position->duplicated && i < thread->position_count; i++)
        if (thread->positions[i].shared_as == position->shared_as)
            thread->positions[i].offset = offset;
}

void thread_seek(struct thread *thread, uint64_t handle, int64_t offset)
{
    struct position *position = thread_position(thread, handle);
    if (position)
        move_to(thread, position, offset < 0 ? PARSE_NONE : offset);
}

int64_t thread_advance(struct thread *thread, uint64_t handle, enum parse_op op, int64_t bytes)
{
    struct position *position = thread_position(thread, handle);
    if (!position)
        return PARSE_NONE;
    int64_t start = position->append && op == PARSE_WRITE ? PARSE_NONE : position->offset, end;
    if (start < 0 || bytes < 0 || __builtin_add_overflow(start, bytes, &end))
        end = PARSE_NONE;
    move_to(thread, position, end);
    return start;
}
