/* Events. They are gathered, sorted by file, process, layer and thread, and cut into chunks, so
 * that an event's row holds only what differs from call to call. */
#include "sql/import/digest.h"

#include <stdlib.h>
#include <string.h>

#define HELD_EVENTS 16384
#define SMALLEST_CHUNK 16
#define CHUNKS_PER_RUN 1024

struct chunk_key {
    int64_t thread;
    int32_t name, process;
    int64_t layer;
};

struct chunk {
    int64_t first_event, events, bytes[2], calls[2];
    int64_t low_offset, high_offset; /* the latter is 0 until an offset is known */
    double start_s, end_s;
};

static bool same_key(const struct parse_event *a, const struct parse_event *b)
{
    return a->name == b->name && a->process == b->process && a->layer == b->layer &&
           a->thread == b->thread;
}

static void close_chunk(struct digest *digest, const struct parse_event *key,
                        const struct chunk *chunk)
{
    digest_note_time(digest, chunk->start_s);
    digest_note_time(digest, chunk->end_s);
    if (name_facts(digest, key->name)->shared)
        processes_note_traced(digest, key, chunk->bytes);
    if (!digest->settings->keep_events)
        return;
    int32_t name = name_number(digest, key->name);
    struct rows *rows = digest_row(digest, TABLE_CHUNK, 15);
    if (!rows)
        return;
    put_named(rows, CELL_NAME, name);
    put_integer(rows, key->layer);
    put_owned(rows, key->process);
    put_real(rows, chunk->start_s);
    put_real(rows, chunk->end_s);
    put_integer(rows, chunk->bytes[PARSE_READ]);
    put_integer(rows, chunk->bytes[PARSE_WRITE]);
    put_integer(rows, chunk->calls[PARSE_READ]);
    put_integer(rows, chunk->calls[PARSE_WRITE]);
    put_integer(rows, chunk->first_event);
    put_integer(rows, chunk->events);
    put_integer(rows, key->thread);
    put_integer(rows, chunk->high_offset ? chunk->low_offset : PARSE_NONE);
    put_integer(rows, chunk->high_offset ? chunk->high_offset : PARSE_NONE);
}

static void put_row(struct digest *digest, int64_t filled)
{
    struct rows *rows = digest_row(digest, TABLE_EVENT, 1 + EVENT_SLOTS * EVENT_COLUMNS);
    for (int slot = 0; rows && slot < EVENT_SLOTS; slot++)
        for (int column = 0; column < EVENT_COLUMNS; column++)
            put_integer(rows, slot < filled ? digest->input.events.row[slot][column] : PARSE_NONE);
}

static void store_event(struct digest *digest, const struct parse_event *event)
{
    struct held_events *held = &digest->input.events;
    int64_t *slot = held->row[held->stored++ % EVENT_SLOTS];
    slot[EVENT_OP] = event->op + (event->failed ? STORE_FAILED_OP : 0);
    slot[EVENT_BYTES] = event->bytes;
    slot[EVENT_START_NS] = to_count(event->start_s * 1e9);
    slot[EVENT_DURATION_NS] = to_count(event->duration_s * 1e9);
    slot[EVENT_OFFSET] = event->offset;
    if (held->stored % EVENT_SLOTS == 0)
        put_row(digest, EVENT_SLOTS);
}

static void add_event(struct digest *digest, struct chunk *chunk, const struct parse_event *event)
{
    double end_s = event->start_s + (event->duration_s > 0 ? event->duration_s : 0);
    if (event->start_s < chunk->start_s || isnan(chunk->start_s))
        chunk->start_s = event->start_s;
    if (end_s > chunk->end_s || isnan(chunk->end_s))
        chunk->end_s = end_s;
    if (event->op <= PARSE_WRITE && !event->failed) {
        chunk->calls[event->op]++;
        if (event->bytes > 0)
            add_count(&chunk->bytes[event->op], event->bytes);
        if (event->bytes > 0 && event->offset >= 0 &&
            event->offset < LARGEST_COUNT - event->bytes) {
            if (!chunk->high_offset || event->offset < chunk->low_offset)
                chunk->low_offset = event->offset;
            keep_largest(&chunk->high_offset, event->offset + event->bytes);
        }
    }
    chunk->events++;
    if (digest->settings->keep_events)
        store_event(digest, event);
}

/* A trace's length is not known while it is read, so the time seen so far stands in for it. */
static double chunk_width(const struct digest_input *input)
{
    const struct held_events *held = &input->events;
    double first_s = fmin(input->earliest_s, held->events[0].start_s);
    double last_s = fmax(input->latest_s, held->events[held->count - 1].start_s);
    return fmax(input->has_run ? input->run.elapsed_s : NAN, last_s - first_s) / CHUNKS_PER_RUN;
}

/* The events' numbers, by key and otherwise as they came. */
static uint32_t *sorted_order(const struct held_events *held)
{
    uint32_t *order = calloc(held->count + held->chunk_keys.count + 1, sizeof *order);
    if (!order)
        return NULL;
    uint32_t *starts = order + held->count;
    for (size_t i = 0; i < held->count; i++)
        starts[held->keys[i] + 1]++;
    for (size_t key = 1; key < held->chunk_keys.count; key++)
        starts[key] += starts[key - 1];
    for (uint32_t i = 0; i < held->count; i++)
        order[starts[held->keys[i]]++] = i;
    return order;
}

static void flush_events(struct digest *digest)
{
    struct held_events *held = &digest->input.events;
    if (!held->count)
        return;
    uint32_t *order = sorted_order(held);
    double width_s = chunk_width(&digest->input);
    for (size_t next = 0; digest_require(digest, order) && next < held->count;) {
        uint32_t first = order[next];
        struct chunk chunk = {.first_event = held->stored, .start_s = NAN, .end_s = NAN};
        for (; next < held->count && held->keys[order[next]] == held->keys[first]; next++) {
            const struct parse_event *event = &held->events[order[next]];
            if (chunk.events >= SMALLEST_CHUNK && fabs(event->start_s - chunk.start_s) > width_s)
                break;
            add_event(digest, &chunk, event);
        }
        close_chunk(digest, &held->events[first], &chunk);
    }
    free(order);
    held->count = 0;
    parse_index_clear(&held->chunk_keys);
}

void digest_event(struct digest *digest, const struct parse_event *event)
{
    struct held_events *held = &digest->input.events;
    if (!digest->settings->keep_events && !name_facts(digest, event->name)->shared)
        return;
    if (held->count == held->capacity &&
        !digest_require(digest, parse_reserve(&held->events, &held->capacity, held->count + 1,
                                              sizeof *held->events) &&
                                    parse_reserve(&held->keys, &held->key_capacity, held->capacity,
                                                  sizeof *held->keys)))
        return;
    int32_t number;
    if (held->count && same_key(event, &held->events[held->count - 1])) {
        number = held->keys[held->count - 1];
    } else {
        struct chunk_key key = {event->thread, event->name, event->process, event->layer};
        number = parse_index_add(&held->chunk_keys, &key, sizeof key);
        if (!digest_require(digest, number >= 0))
            return;
    }
    held->keys[held->count] = number;
    held->events[held->count++] = *event;
    if (held->count == HELD_EVENTS)
        flush_events(digest);
}

void digest_finish_events(struct digest *digest)
{
    flush_events(digest);
    int64_t filled = digest->input.events.stored % EVENT_SLOTS;
    if (filled)
        put_row(digest, filled);
}
