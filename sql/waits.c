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

struct wait waits_slowest(const struct waits *waits)
{
    struct wait slowest = {0};
    for (size_t process = 0; process < waits->capacity; process++)
        if (wait_s(&waits->own[process]) > wait_s(&slowest))
            slowest = waits->own[process];
    add_whole(&slowest, &waits->shared);
    return slowest;
}
