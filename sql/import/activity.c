/* What a trace adds to the rule of the slowest process: threads that waited at once count once, and
 * processes that lived one after another add up. */
#include "sql/import/digest.h"

#include <stdlib.h>

#define ROUNDING 1e-6

void digest_activity(struct digest *digest, const struct parse_activity *record)
{
    struct digest_input *input = &digest->input;
    input->processes[record->process].busy_s = record->busy_s;
    if (record->end_s > record->start_s &&
        digest_require(digest, parse_reserve(&input->turns, &input->turn_capacity,
                                             input->turn_count + 1, sizeof *input->turns)))
        input->turns[input->turn_count++] =
            (struct turn){.start = record->start_s, .end = record->end_s, .owner = record->process};
}

static int compare_ends(const void *left, const void *right)
{
    const struct turn *a = left, *b = right;
    return a->end != b->end ? COMPARE(a->end, b->end) : COMPARE(a->owner, b->owner);
}

void activity_settle(struct digest *digest)
{
    struct digest_input *input = &digest->input;
    for (int32_t i = 0; (size_t)i < input->process_count; i++) {
        struct digest_process *process = &input->processes[i];
        struct wait own = waits_own(&input->waits, i);
        if (process->busy_s < wait_s(&own) * (1 - ROUNDING))
            process->thread_share = process->busy_s / wait_s(&own);
    }
    if (input->turn_count)
        qsort(input->turns, input->turn_count, sizeof *input->turns, compare_ends);
    input->io_s = activity_apply(digest, &input->waits);
    struct wait slowest = waits_slowest(&input->waits);
    for (size_t i = 0; input->io_s > wait_s(&slowest) && i < input->turn_count; i++)
        input->processes[input->turns[i].owner].in_turn = input->turns[i].chosen;
}

double activity_apply(struct digest *digest, struct waits *waits)
{
    struct digest_input *input = &digest->input;
    for (int32_t i = 0; (size_t)i < input->process_count; i++)
        waits_scale(waits, i, input->processes[i].thread_share);
    for (struct turn *turn = input->turns; turn && turn < input->turns + input->turn_count;
         turn++) {
        struct wait own = waits_own(waits, turn->owner);
        turn->io_s = wait_s(&own);
    }
    struct wait slowest = waits_slowest(waits);
    return fmax(wait_s(&slowest), longest_chain(input->turns, input->turn_count));
}
