#include "sql/waits.h"

static void add_whole(struct wait *sum, const struct wait *wait)
{
    for (int part = 0; part < TIME_PARTS; part++)
        sum->parts_s[part] += wait->parts_s[part];
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
        add_count(&sum->bytes[op], wait->bytes[op]);
}

void wait_add_share(struct wait *sum, const struct wait *wait, double time_share, double byte_share)
{
    struct wait share = {.bytes = {share_of(wait->bytes[PARSE_READ], byte_share, 1),
                                   share_of(wait->bytes[PARSE_WRITE], byte_share, 1)}};
    for (int part = 0; part < TIME_PARTS; part++)
        share.parts_s[part] = wait->parts_s[part] * time_share;
    add_whole(sum, &share);
}

bool waits_add_own(struct waits *waits, int32_t process, const struct wait *wait)
{
    if (!parse_reserve(&waits->own, &waits->capacity, (size_t)process + 1, sizeof *waits->own))
        return false;
    add_whole(&waits->own[process], wait);
    add_whole(&waits->summed, wait);
    return true;
}

void waits_add_shared(struct waits *waits, const struct wait *wait, double slowest_s,
                      int64_t slowest_bytes)
{
    add_whole(&waits->summed, wait);
    if (!(wait_s(wait) > 0))
        return;
    double bytes = (double)wait->bytes[PARSE_READ] + (double)wait->bytes[PARSE_WRITE];
    wait_add_share(&waits->shared, wait, slowest_s / wait_s(wait), (double)slowest_bytes / bytes);
    waits->estimated |= slowest_s < wait_s(wait);
}

struct wait waits_own(const struct waits *waits, int32_t process)
{
    return (size_t)process < waits->capacity ? waits->own[process] : (struct wait){0};
}

void waits_scale(struct waits *waits, int32_t process, double share)
{
    for (int part = 0; share < 1 && (size_t)process < waits->capacity && part < TIME_PARTS;
         part++) {
        double *own_s = &waits->own[process].parts_s[part];
        waits->summed.parts_s[part] -= *own_s * (1 - share);
        *own_s *= share;
    }
}

struct wait waits_slowest(const struct waits *waits)
{
    struct wait slowest = {0};
    for (size_t process = 0; process < waits->capacity; process++)
        if (wait_s(&waits->own[process]) > wait_s(&slowest))
            slowest = waits->own[process];
    add_whole(&slowest, &waits->shared);
    return slowest;
}

/* How many of the turns before the one at `place` had ended when it began. */
static size_t ended_before(const struct turn *turns, size_t place)
{
    size_t low = 0, high = isnan(turns[place].start) ? 0 : place;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (turns[middle].end <= turns[place].start)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double longest_chain(struct turn *turns, size_t count)
{
    double most_s = NAN;
    for (size_t i = 0; i < count; i++) {
        size_t before = ended_before(turns, i);
        double chain_s = turns[i].io_s;
        add_time(&chain_s, before ? turns[before - 1].best_s : NAN);
        turns[i].best_s = most_s = fmax(most_s, chain_s);
        turns[i].chosen = false;
    }
    for (size_t left = count; left--;)
        if (turns[left].best_s > (left ? time_or_zero(turns[left - 1].best_s) : 0)) {
            turns[left].chosen = true;
            left = ended_before(turns, left);
        }
    return most_s;
}
