/* Bytes and time per process, and the log's own totals.
 *
 * A shared record has only sums over the ranks, and its slowest and fastest rank. Its bytes go to
 * ranks by the trace if that is whole, else by the heatmap, else to those two ranks and a row for
 * the rest. Its time goes to those two, and the mean of the others to every other rank. */
#include "sql/import/digest.h"

#include <stdlib.h>
#include <string.h>

struct traced_key {
    int32_t name, layer, process;
};

struct traced {
    int64_t bytes[2];
    bool whole[2]; /* in the entry for all processes: the trace has every byte that counts */
};

struct heat_key {
    int32_t process, layer;
};

static const struct digest_process blank_process = {
    .rank = PARSE_NONE, .pid = PARSE_NONE, .busy_s = NAN, .thread_share = 1};

static struct digest_process *process_at(struct digest *digest, size_t index)
{
    struct digest_input *input = &digest->input;
    if (!digest_require(digest, parse_reserve(&input->processes, &input->process_capacity,
                                              index + 1, sizeof *input->processes)))
        return NULL;
    for (; input->process_count <= index; input->process_count++)
        input->processes[input->process_count] = blank_process;
    return &input->processes[index];
}

void digest_process(struct digest *digest, const struct parse_process *record)
{
    struct digest_process *process = process_at(digest, (size_t)record->index);
    if (!process)
        return;
    if (record->rank != PARSE_NONE)
        process->rank = record->rank;
    if (record->pid != PARSE_NONE)
        process->pid = record->pid;
    if (record->host && !process->host)
        digest_require(digest, (process->host = strdup(record->host)) != NULL);
}

/* A shared record can name a rank that the log has no other trace of. */
static struct digest_process *process_of_rank(struct digest *digest, int64_t rank)
{
    struct digest_input *input = &digest->input;
    struct parse_index *by_rank = &input->shared.by_rank;
    if (rank < 0 || rank >= input->run.processes)
        return NULL;
    by_rank->value_size = sizeof(size_t);
    size_t *index;
    for (size_t i = by_rank->count ? input->process_count : 0; i < input->process_count; i++)
        if ((index = digest_entry(digest, by_rank, &input->processes[i].rank, sizeof rank, NULL)))
            *index = i;
    bool added;
    if (!(index = digest_entry(digest, by_rank, &rank, sizeof rank, &added)))
        return NULL;
    if (added)
        *index = input->process_count;
    struct digest_process *process = process_at(digest, *index);
    if (process)
        process->rank = rank;
    return process;
}

void processes_note_traced(struct digest *digest, const struct parse_event *event,
                           const int64_t bytes[2])
{
    struct parse_index *index = &digest->input.shared.traced;
    index->value_size = sizeof(struct traced);
    const int32_t processes[] = {event->process, PARSE_ALL_PROCESSES};
    for (size_t i = 0; i < 2 && event->process != PARSE_ALL_PROCESSES; i++) {
        struct traced_key key = {event->name, (int32_t)event->layer, processes[i]};
        struct traced *traced = digest_entry(digest, index, &key, sizeof key, NULL);
        for (int op = PARSE_READ; traced && op <= PARSE_WRITE; op++)
            add_count(&traced->bytes[op], bytes[op]);
    }
}

void processes_note_heat(struct digest *digest, int32_t process, enum parse_layer layer,
                         const int64_t bytes[2])
{
    struct shared_figures *shared = &digest->input.shared;
    struct heat_key key = {process, (int32_t)layer};
    shared->heat.value_size = 2 * sizeof(int64_t);
    int64_t *heat =
        process < 0 ? NULL : digest_entry(digest, &shared->heat, &key, sizeof key, NULL);
    for (int op = PARSE_READ; heat && op <= PARSE_WRITE; op++)
        add_count(&heat[op], bytes[op]);
    shared->heat_layers |= heat ? 1U << layer : 0;
}

/* Takes bytes whose owner is known out of the heatmap. */
static void explain_heat(struct digest *digest, int32_t process, int32_t layer, int op,
                         int64_t bytes)
{
    struct heat_key key = {process, layer};
    int32_t number = parse_index_find(&digest->input.shared.heat, &key, sizeof key);
    int64_t *heat = number < 0 ? NULL : parse_index_value(&digest->input.shared.heat, number);
    if (heat && bytes > 0)
        heat[op] = heat[op] > bytes ? heat[op] - bytes : 0;
}

static struct traced *whole_trace(const struct digest *digest, int32_t name, int32_t layer)
{
    struct traced_key key = {name, layer, PARSE_ALL_PROCESSES};
    int32_t number = parse_index_find(&digest->input.shared.traced, &key, sizeof key);
    return number < 0 ? NULL : parse_index_value(&digest->input.shared.traced, number);
}

static void share_bytes(struct digest *digest, const struct parse_totals *totals, int op)
{
    struct shared_figures *shared = &digest->input.shared;
    int64_t bytes = totals->transfer[op].bytes, left = bytes;
    struct traced *trace = whole_trace(digest, totals->name, (int32_t)totals->layer);
    if (trace && trace->bytes[op] == bytes) {
        trace->whole[op] = true;
        return;
    }
    if (shared->heat_layers >> totals->layer & 1) {
        add_count(&shared->by_heatmap[totals->layer][op], bytes);
        return;
    }
    double both = (double)bytes + (double)count_or_zero(totals->transfer[!op].bytes);
    const struct parse_rank_share *named[] = {&totals->slowest, &totals->fastest};
    for (size_t i = 0; i < 2 && (!i || named[1]->rank != named[0]->rank); i++) {
        struct digest_process *process = process_of_rank(digest, named[i]->rank);
        int64_t share = share_of(bytes, (double)count_or_zero(named[i]->bytes), both);
        if (!process)
            continue;
        share = share < left ? share : left;
        add_count(&process->bytes[op], share);
        process->estimated |= both > (double)bytes;
        left -= share;
    }
    add_count(&shared->rest[op], left);
}

static void share_time(struct digest *digest, const struct parse_totals *totals)
{
    struct digest_input *input = &digest->input;
    double sum_s = totals_time(totals);
    if (!(sum_s > 0))
        return;
    struct wait wait = totals_wait(totals);
    int64_t ranks[] = {totals->slowest.rank, totals->fastest.rank};
    double named_s[] = {totals_wall_time(totals, input->run.processes), totals->fastest.io_s};
    size_t named = ranks[0] < 0                                                ? 0
                   : ranks[1] < 0 || ranks[1] == ranks[0] || isnan(named_s[1]) ? 1
                                                                               : 2;
    double others = (double)count_or_zero(input->run.processes) - (double)named;
    double others_s = sum_s - (named > 0 ? named_s[0] : 0) - (named > 1 ? named_s[1] : 0);
    double mean_s = others > 0 ? fmax(others_s / others, 0) : 0;
    input->shared.any |= others > 1;
    for (int part = 0; part < TIME_PARTS; part++) {
        double fraction = wait.parts_s[part] / sum_s;
        input->shared.every_rank_s[part] += mean_s * fraction;
        for (size_t i = 0; i < named; i++) {
            struct digest_process *process = process_of_rank(digest, ranks[i]);
            if (process)
                process->shared_s[part] += (named_s[i] - mean_s) * fraction;
        }
    }
}

void processes_add(struct digest *digest, const struct parse_totals *totals, unsigned counts,
                   enum store_kind kind)
{
    struct digest_input *input = &digest->input;
    bool shared = totals->process == PARSE_ALL_PROCESSES;
    if (kind == STORE_OTHER)
        counts = 0;
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        int64_t bytes = totals->transfer[op].bytes;
        input->sized[op] |= bytes != PARSE_NONE;
        if (!shared && input->shared.heat_layers && input->run.processes > 1)
            explain_heat(digest, totals->process, (int32_t)totals->layer, op, bytes);
        if (!(counts & 1U << op) || bytes <= 0)
            continue;
        add_count(&input->bytes[op], bytes);
        if (shared)
            share_bytes(digest, totals, op);
        else
            add_count(&input->processes[totals->process].bytes[op], bytes);
    }
    input->timed |= !isnan(totals_time(totals));
    if (!(counts & STORE_COUNTS_TIME))
        return;
    totals_add_wait(digest, &input->waits, totals);
    if (shared)
        share_time(digest, totals);
}

static void share_by_trace(struct digest *digest)
{
    const struct parse_index *index = &digest->input.shared.traced;
    for (int32_t i = 0; (size_t)i < index->count; i++) {
        struct traced_key key;
        memcpy(&key, parse_index_key(index, i), sizeof key);
        const struct traced *own = parse_index_value(index, i);
        const struct traced *all = whole_trace(digest, key.name, key.layer);
        for (int op = PARSE_READ; all && key.process >= 0 && op <= PARSE_WRITE; op++) {
            if (!all->whole[op])
                continue;
            add_count(&digest->input.processes[key.process].bytes[op], own->bytes[op]);
            explain_heat(digest, key.process, key.layer, op, own->bytes[op]);
        }
    }
}

static void share_by_heatmap(struct digest *digest, int32_t layer, int op)
{
    struct shared_figures *shared = &digest->input.shared;
    int64_t left = shared->by_heatmap[layer][op];
    double weight_left = 0;
    for (int sharing = 0; sharing < 2 && left; sharing++) {
        for (int32_t i = 0; (size_t)i < shared->heat.count; i++) {
            struct heat_key key;
            memcpy(&key, parse_index_key(&shared->heat, i), sizeof key);
            double weight = (double)((int64_t *)parse_index_value(&shared->heat, i))[op];
            if (key.layer != layer)
                continue;
            struct digest_process *process = &digest->input.processes[key.process];
            int64_t share = sharing ? share_of(left, weight, weight_left) : 0;
            add_count(&process->bytes[op], share);
            process->estimated |= share > 0;
            left -= share;
            weight_left += sharing ? -weight : weight;
        }
    }
    add_count(&shared->rest[op], left);
}

/* `wait` is what it spent in its own records. */
static void put_process(struct digest *digest, const struct digest_process *process,
                        struct wait wait, bool rest)
{
    const struct digest_input *input = &digest->input;
    const struct shared_figures *shared = &input->shared;
    struct rows *rows = digest_row(digest, TABLE_PROCESS, 14);
    if (!rows)
        return;
    put_integer(rows, process->rank);
    put_integer(rows, process->pid);
    put_text(rows, process->host);
    put_integer(rows, rest);
    put_integer(rows, process->estimated || shared->any || shared->rest[0] || shared->rest[1]);
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
        put_integer(rows, digest_knows_bytes(digest, op) ? process->bytes[op] : PARSE_NONE);
    for (int part = 0; part < TIME_PARTS; part++) {
        double seconds = wait.parts_s[part] + process->shared_s[part] + shared->every_rank_s[part];
        wait.parts_s[part] = digest_knows_time(digest) ? fmax(seconds, 0) : NAN;
        put_real(rows, wait.parts_s[part]);
    }
    put_real(rows, wait_s(&wait));
    put_real(rows, process->thread_share < 1 ? process->thread_share : NAN);
    put_integer(rows, process->in_turn);
}

void digest_finish_processes(struct digest *digest)
{
    struct digest_input *input = &digest->input;
    struct shared_figures *shared = &input->shared;
    share_by_trace(digest);
    for (int32_t layer = 0; layer < PARSE_LAYERS; layer++)
        for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
            share_by_heatmap(digest, layer, op);

    for (int32_t i = 0; (size_t)i < input->process_count; i++)
        put_process(digest, &input->processes[i], waits_own(&input->waits, i), false);
    struct digest_process rest = blank_process;
    memcpy(rest.bytes, shared->rest, sizeof rest.bytes);
    if (rest.bytes[PARSE_READ] || rest.bytes[PARSE_WRITE])
        put_process(digest, &rest, (struct wait){0}, true);
}
