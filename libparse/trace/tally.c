/* A full set of sums takes 600 bytes, so only a ring of them is kept. When it is full the oldest
 * is sent, and that file starts a new record if it is used again; such records add up. What must
 * outlive that, the place of the last access, costs about 70 bytes a file. */
#include "libparse/trace/tally.h"

#include "libparse/text/scan.h"
#include "libparse/trace/busy.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define RING_SUMS 16384

struct file_key {
    int32_t name, process, layer;
};

struct file_state {
    int64_t last_byte[2]; /* of the previous access in each direction */
    uint32_t sums;        /* place in the ring, plus one; 0 if it has none */
};

struct process_state {
    double first_s, last_s;
    struct busy busy;
};

enum manner {
    PLAIN,
    COLLECTIVE,
    SYNCED,
};

struct tally_sums {
    struct parse_totals totals;
    int32_t file;
    unsigned seen_ops;
    bool is_file;
    bool timed;       /* some call had a duration */
    bool unplaced[2]; /* some transfer had no offset */
    bool sized[2];    /* some transfer had a size */
};

struct tally tally_open(struct reading *reading, unsigned recorded_ops)
{
    return (struct tally){
        .reading = reading,
        .run = {.job_id = PARSE_NONE,
                .uid = PARSE_NONE,
                .origin_time = NAN,
                .elapsed_s = NAN,
                .end_time = NAN,
                .processes = PARSE_NONE,
                .form = PARSE_ORIGINAL},
        .recorded_ops = recorded_ops,
        .first_s = INFINITY,
        .last_s = -INFINITY,
        .processes = {.value_size = sizeof(struct process_state)},
        .files = {.value_size = sizeof(struct file_state)},
    };
}

static struct process_state *process_state(const struct tally *tally, int32_t process)
{
    return parse_index_value(&tally->processes, process);
}

void tally_close(struct tally *tally)
{
    for (int32_t i = 0; (size_t)i < tally->processes.count; i++)
        free(process_state(tally, i)->busy.blocks);
    parse_index_clear(&tally->names);
    parse_index_clear(&tally->processes);
    parse_index_clear(&tally->files);
    free(tally->sums);
    tally->sums = NULL;
}

static bool send_after_run(struct tally *tally, enum parse_kind kind, const void *record)
{
    if (!tally->run_sent)
        reading_send(tally->reading, PARSE_RUN, &tally->run);
    tally->run_sent = true;
    return reading_send(tally->reading, kind, record);
}

int32_t tally_mounted_name(struct tally *tally, struct span text, const char *mount,
                           const char *fs_type)
{
    size_t size = strnlen(text.at, (size_t)(text.end - text.at)), before = tally->names.count;
    if (size > PARSE_MAX_NAME) {
        reading_fail(tally->reading, PARSE_LIMIT, "a file's name is longer than %zu KiB: %.60s",
                     PARSE_MAX_NAME >> 10, text.at);
        return -1;
    }
    int32_t number = parse_index_add(&tally->names, text.at, size);
    if (number < 0)
        reading_out_of_memory(tally->reading);
    if (tally->names.count == before)
        return number;
    struct parse_name name = {tally_name_text(tally, number), mount, fs_type};
    return send_after_run(tally, PARSE_NAME, &name) ? number : -1;
}

int32_t tally_name(struct tally *tally, struct span text)
{
    return tally_mounted_name(tally, text, NULL, NULL);
}

const char *tally_name_text(const struct tally *tally, int32_t name)
{
    return parse_index_key(&tally->names, name);
}

int32_t tally_process(struct tally *tally, int64_t rank, int64_t pid, const char *host)
{
    struct {
        int64_t rank, pid;
        char host[256];
    } key;
    size_t host_size = host ? strnlen(host, sizeof key.host) : 0, before = tally->processes.count;
    key.rank = rank;
    key.pid = pid;
    memcpy(key.host, host ? host : "", host_size);
    int32_t number = parse_index_add(&tally->processes, &key, 2 * sizeof(int64_t) + host_size);
    if (number < 0)
        reading_out_of_memory(tally->reading);
    if (tally->processes.count == before)
        return number;
    *process_state(tally, number) = (struct process_state){.first_s = NAN, .last_s = NAN};
    struct parse_process process = {number, rank, pid, host_size ? host : NULL};
    return send_after_run(tally, PARSE_PROCESS, &process) ? number : -1;
}

void tally_alive(struct tally *tally, int32_t process, double time_s)
{
    if (process < 0)
        return;
    struct process_state *state = process_state(tally, process);
    if (time_s < state->first_s || isnan(state->first_s))
        state->first_s = time_s;
    if (time_s > state->last_s || isnan(state->last_s))
        state->last_s = time_s;
}

static void settle_transfer(const struct tally *tally, struct tally_sums *sums, enum parse_op op)
{
    struct parse_transfer_totals *transfer = &sums->totals.transfer[op];
    bool recorded = (tally->recorded_ops | sums->seen_ops) >> op & 1;
    if (!recorded || !tally->marks_collectives || sums->totals.layer < PARSE_MPIIO)
        transfer->collective = PARSE_NONE;
    if (!recorded || sums->unplaced[op])
        transfer->extent = transfer->sequential = transfer->consecutive = PARSE_NONE;
    if (!recorded || (transfer->calls && !sums->sized[op]))
        transfer->bytes = PARSE_NONE;
    if (!recorded || !sums->timed)
        transfer->busy_s = NAN;
    if (!recorded)
        transfer->calls = PARSE_NONE;
    if (transfer->first_s > transfer->last_s)
        transfer->first_s = transfer->last_s = NAN;
}

/* Turns the zeros that the trace does not vouch for into unknowns. */
static bool send_sums(struct tally *tally, struct tally_sums *sums)
{
    struct parse_totals *totals = &sums->totals;
    unsigned recorded = tally->recorded_ops | sums->seen_ops;
    settle_transfer(tally, sums, PARSE_READ);
    settle_transfer(tally, sums, PARSE_WRITE);
    if (!(recorded >> PARSE_OPEN & 1))
        totals->opens = PARSE_NONE;
    if (!(recorded >> PARSE_STAT & 1))
        totals->stats = PARSE_NONE;
    if (!(recorded >> PARSE_SEEK & 1))
        totals->seeks = PARSE_NONE;
    if (!(recorded >> PARSE_SYNC & 1))
        totals->syncs = PARSE_NONE;
    if (!sums->timed || totals->syncs == PARSE_NONE)
        totals->sync_s = NAN;
    if (!sums->timed || !(recorded & ~(TALLY_TRANSFERS | 1U << PARSE_SYNC)))
        totals->meta_s = NAN;
    return reading_send(tally->reading, PARSE_TOTALS, totals);
}

/* As opposed to a pipe or a terminal, on which a thread may wait throughout. */
static bool names_file(const char *text)
{
    struct span name = span_of(text);
    return *text != '<' && (!scan_word(&name, "/dev/") || scan_word(&name, "shm/"));
}

static bool start_sums(struct tally *tally, int32_t file, const struct parse_event *event)
{
    size_t place = tally->sum_count % RING_SUMS;
    /* Only the pages that come into use are paid for. */
    if (!tally->sums)
        tally->sums = calloc(RING_SUMS, sizeof *tally->sums);
    if (!tally->sums)
        return reading_out_of_memory(tally->reading);
    struct tally_sums *sums = &tally->sums[place];
    if (tally->sum_count++ >= RING_SUMS) {
        ((struct file_state *)parse_index_value(&tally->files, sums->file))->sums = 0;
        if (!send_sums(tally, sums))
            return false;
    }
    ((struct file_state *)parse_index_value(&tally->files, file))->sums = (uint32_t)place + 1;
    *sums = (struct tally_sums){.file = file,
                                .is_file = names_file(tally_name_text(tally, event->name))};
    struct parse_totals *totals = &sums->totals;
    parse_totals_clear(totals);
    totals->name = event->name;
    totals->process = event->process;
    totals->layer = event->layer;
    totals->transfer[PARSE_READ] = totals->transfer[PARSE_WRITE] =
        (struct parse_transfer_totals){.first_s = INFINITY, .last_s = -INFINITY};
    totals->opens = totals->stats = totals->seeks = totals->syncs = 0;
    totals->meta_s = totals->sync_s = 0;
    return true;
}

/* Of two numbers that are not negative. */
static int64_t capped_sum(int64_t a, int64_t b)
{
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

static void count_transfer(struct tally_sums *sums, struct file_state *file,
                           const struct parse_event *event, double end_s)
{
    struct parse_transfer_totals *transfer = &sums->totals.transfer[event->op];
    transfer->calls++;
    if (event->start_s < transfer->first_s)
        transfer->first_s = event->start_s;
    if (end_s > transfer->last_s)
        transfer->last_s = end_s;
    if (event->bytes == PARSE_NONE || event->offset == PARSE_NONE)
        sums->unplaced[event->op] = true;
    if (event->bytes == PARSE_NONE)
        return;
    int bin = 0;
    while (event->bytes > parse_size_bounds[bin])
        bin++;
    sums->sized[event->op] = true;
    transfer->bytes = capped_sum(transfer->bytes, event->bytes);
    transfer->size_calls[bin]++;
    transfer->size_bytes[bin] = capped_sum(transfer->size_bytes[bin], event->bytes);
    if (event->offset == PARSE_NONE)
        return;
    int64_t end = capped_sum(event->offset, event->bytes);
    transfer->sequential += event->offset > file->last_byte[event->op];
    transfer->consecutive += event->offset == file->last_byte[event->op] + 1;
    file->last_byte[event->op] = end - 1;
    if (event->bytes && end > transfer->extent)
        transfer->extent = end;
}

static void count_time(struct tally_sums *sums, enum parse_op op, double duration_s)
{
    struct parse_totals *totals = &sums->totals;
    sums->timed = true;
    if (op <= PARSE_WRITE) {
        totals->transfer[op].busy_s += duration_s;
    } else if (op == PARSE_SYNC) {
        totals->transfer[PARSE_WRITE].busy_s += duration_s;
        totals->sync_s += duration_s;
    } else {
        totals->meta_s += duration_s;
    }
}

static bool count_event(struct tally *tally, struct parse_event event, enum manner manner)
{
    if (tally->reading->status != PARSE_OK)
        return false;
    if (event.offset < 0)
        event.offset = PARSE_NONE;
    if (event.bytes < 0)
        event.bytes = PARSE_NONE;
    if (event.failed && event.op <= PARSE_WRITE)
        event.bytes = 0;
    if (event.duration_s < 0)
        event.duration_s = NAN;
    struct file_key key = {event.name, event.process, event.layer};
    int32_t number = parse_index_add(&tally->files, &key, sizeof key);
    if (number < 0)
        return reading_out_of_memory(tally->reading);
    struct file_state *file = parse_index_value(&tally->files, number);
    if (!file->sums && !start_sums(tally, number, &event))
        return false;
    struct tally_sums *sums = &tally->sums[file->sums - 1];
    double end_s = event.start_s;
    if (!isnan(event.duration_s)) {
        end_s += event.duration_s;
        count_time(sums, event.op, event.duration_s);
        if (sums->is_file && !tally->coarse_clock && event.process >= 0 &&
            !busy_add(&process_state(tally, event.process)->busy, event.thread, event.start_s,
                      event.duration_s))
            return reading_out_of_memory(tally->reading);
    }
    tally_moment(tally, event.start_s);
    tally_moment(tally, end_s);
    sums->seen_ops |= 1U << event.op;
    if (event.failed) {
        /* Polling and search paths are made of these. */
        bool lookup = event.op == PARSE_OPEN || event.op == PARSE_STAT;
        sums->totals.stats += lookup;
        sums->seen_ops |= (unsigned)lookup << PARSE_STAT;
    } else if (event.op <= PARSE_WRITE) {
        count_transfer(sums, file, &event, end_s);
        sums->totals.transfer[event.op].collective += manner == COLLECTIVE;
        sums->totals.syncs += manner == SYNCED;
        sums->seen_ops |= (unsigned)(manner == SYNCED) << PARSE_SYNC;
    } else {
        /* As in Darshan, each open starts again as if byte 0 had been the last. */
        if (event.op == PARSE_OPEN)
            file->last_byte[PARSE_READ] = file->last_byte[PARSE_WRITE] = 0;
        sums->totals.opens += event.op == PARSE_OPEN;
        sums->totals.stats += event.op == PARSE_STAT;
        sums->totals.seeks += event.op == PARSE_SEEK;
        sums->totals.syncs += event.op == PARSE_SYNC;
    }
    return reading_send(tally->reading, PARSE_EVENT, &event);
}

bool tally_event(struct tally *tally, const struct parse_event *event)
{
    return count_event(tally, *event, PLAIN);
}

bool tally_collective(struct tally *tally, const struct parse_event *event)
{
    return count_event(tally, *event, COLLECTIVE);
}

bool tally_synced_write(struct tally *tally, const struct parse_event *event)
{
    return count_event(tally, *event, SYNCED);
}

void tally_mark_short(struct tally *tally, unsigned layers)
{
    tally->run.short_totals |= layers;
    tally->run.short_events |= layers;
}

bool tally_finish(struct tally *tally)
{
    for (size_t i = 0; i < tally->sum_count && i < RING_SUMS; i++)
        if (!send_sums(tally, &tally->sums[i]))
            return false;
    for (int32_t i = 0; (size_t)i < tally->processes.count; i++) {
        const struct process_state *state = process_state(tally, i);
        struct parse_activity activity = {i, state->first_s, state->last_s,
                                          busy_time(&state->busy)};
        if (!isnan(activity.start_s) || !isnan(activity.busy_s))
            reading_send(tally->reading, PARSE_ACTIVITY, &activity);
    }
    struct parse_run *run = &tally->run;
    if (run->processes == PARSE_NONE)
        run->processes = (int64_t)tally->processes.count;
    if (isnan(run->elapsed_s) && tally->first_s <= tally->last_s) {
        run->start_s = tally->first_s;
        run->elapsed_s = tally->last_s - tally->first_s;
    }
    return reading_send(tally->reading, PARSE_RUN, run);
}
