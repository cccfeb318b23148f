#include "libparse/trace/busy.h"

#include "libparse/parse.h"

#include <math.h>
#include <string.h>

#define MOST_BLOCKS 256

static struct busy_block joined(struct busy_block a, struct busy_block b)
{
    return (struct busy_block){a.start_s < b.start_s ? a.start_s : b.start_s,
                               a.end_s > b.end_s ? a.end_s : b.end_s, a.busy_s + b.busy_s};
}

static void coarsen_older_half(struct busy *busy)
{
    size_t pairs = busy->count / 4;
    for (size_t i = 0; i < pairs; i++)
        busy->blocks[i] = joined(busy->blocks[2 * i], busy->blocks[2 * i + 1]);
    busy->count -= pairs;
    memmove(busy->blocks + pairs, busy->blocks + 2 * pairs,
            (busy->count - pairs) * sizeof *busy->blocks);
}

/* One block takes the place of the call and of those that it overlaps. */
static void cover(struct busy *busy, struct busy_block call)
{
    struct busy_block *blocks = busy->blocks, sum = call;
    size_t end = busy->count;
    while (end && blocks[end - 1].start_s >= call.end_s)
        end--;
    size_t first = end;
    while (first && blocks[first - 1].end_s > call.start_s) {
        struct busy_block old = blocks[--first];
        double hidden_s = fmin(old.end_s, call.end_s) - fmax(old.start_s, call.start_s);
        old.busy_s *= 1 - hidden_s / (old.end_s - old.start_s);
        sum = joined(sum, old);
    }
    memmove(blocks + first + 1, blocks + end, (busy->count - end) * sizeof *blocks);
    blocks[first] = sum;
    busy->count = busy->count - (end - first) + 1;
}

bool busy_add(struct busy *busy, int64_t thread, double start_s, double duration_s)
{
    struct busy_block call = {start_s, start_s + duration_s, duration_s};
    if (!(call.end_s > call.start_s))
        return true;
    if (busy->alone.busy_s == 0) {
        busy->thread = thread;
        busy->alone = call;
        return true;
    }
    if (!busy->blocks && thread == busy->thread && thread != PARSE_NONE) {
        busy->alone = joined(busy->alone, call);
        return true;
    }
    if (!parse_reserve(&busy->blocks, &busy->capacity, busy->count + 2, sizeof *busy->blocks))
        return false;
    if (busy->count == MOST_BLOCKS)
        coarsen_older_half(busy);
    if (!busy->count) {
        /* Calls of one layer may enclose those of another. */
        busy->alone.busy_s = fmin(busy->alone.busy_s, busy->alone.end_s - busy->alone.start_s);
        busy->blocks[busy->count++] = busy->alone;
    }
    cover(busy, call);
    return true;
}

double busy_time(const struct busy *busy)
{
    double sum_s = busy->count ? 0 : NAN;
    for (size_t i = 0; i < busy->count; i++)
        sum_s += busy->blocks[i].busy_s;
    return sum_s;
}
