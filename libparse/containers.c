/* A growing array, and a hash index that numbers its keys. The index costs about 24 bytes a key
 * beyond the key and value, which is what lets a log of 200,000 names fit in memory twice over. */
#include "libparse/parse.h"

#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#define SMALLEST_BYTES 512
#define LARGE_BYTES ((size_t)2 << 20)

struct parse_index_slot {
    uint32_t hash;
    uint32_t number; /* plus one; 0 marks a free slot */
};

static bool grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (needed <= *capacity)
        return true;
    /* A large array moves by remapping, which is cheap, so it need not keep much spare room. */
    size_t larger = *capacity + *capacity / (*capacity * item_size < LARGE_BYTES ? 2 : 8) + 8;
    if (larger * item_size < SMALLEST_BYTES)
        larger = SMALLEST_BYTES / item_size;
    if (larger < needed)
        larger = needed;
    void *array;
    memcpy(&array, items, sizeof array);
    array = reallocarray(array, larger, item_size);
    if (!array)
        return false;
    memcpy(items, &array, sizeof array);
    *capacity = larger;
    return true;
}

bool parse_reserve(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    size_t before = *capacity;
    if (needed <= before)
        return true;
    if (!grow(items, capacity, needed, item_size))
        return false;
    char *array;
    memcpy(&array, items, sizeof array);
    memset(array + before * item_size, 0, (*capacity - before) * item_size);
    return true;
}

static size_t key_start(const struct parse_index *index, size_t number)
{
    return number ? index->key_ends[number - 1] + 1 : 0;
}

/* The slot that holds the key, or the free one where it belongs. */
static struct parse_index_slot *locate(const struct parse_index *index, const void *key,
                                       size_t size, uint32_t hash)
{
    size_t mask = index->slot_count - 1;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        struct parse_index_slot *slot = &index->slots[at];
        if (!slot->number)
            return slot;
        if (slot->hash != hash)
            continue;
        size_t start = key_start(index, slot->number - 1);
        if (index->key_ends[slot->number - 1] - start == size &&
            memcmp(index->keys + start, key, size) == 0)
            return slot;
    }
}

static bool rehash(struct parse_index *index)
{
    size_t count = index->slot_count ? index->slot_count * 2 : 64;
    struct parse_index_slot *slots = reallocarray(NULL, count, sizeof *slots);
    if (!slots)
        return false;
    explicit_bzero(
        slots, count * sizeof *slots); /* calloc's pages fault when read, and again when written */
    for (size_t old = 0; old < index->slot_count; old++) {
        if (!index->slots[old].number)
            continue;
        size_t at = index->slots[old].hash & (count - 1);
        while (slots[at].number)
            at = (at + 1) & (count - 1);
        slots[at] = index->slots[old];
    }
    free(index->slots);
    index->slots = slots;
    index->slot_count = count;
    return true;
}

int32_t parse_index_add(struct parse_index *index, const void *key, size_t size)
{
    if (index->count * 2 >= index->slot_count && (index->count >= INT32_MAX || !rehash(index)))
        return -1;
    uint32_t hash = (uint32_t)XXH3_64bits(key, size);
    struct parse_index_slot *slot = locate(index, key, size, hash);
    if (slot->number)
        return (int32_t)(slot->number - 1);

    size_t number = index->count;
    size_t start = key_start(index, number);
    if (!grow(&index->keys, &index->key_capacity, start + size + 1, 1) ||
        !grow(&index->key_ends, &index->end_capacity, number + 1, sizeof *index->key_ends))
        return -1;
    if (index->value_size) {
        if (!grow(&index->values, &index->value_capacity, number + 1, index->value_size))
            return -1;
        memset(parse_index_value(index, (int32_t)number), 0, index->value_size);
    }
    memcpy(index->keys + start, key, size);
    index->keys[start + size] = '\0';
    index->key_ends[number] = start + size;
    *slot = (struct parse_index_slot){hash, (uint32_t)++index->count};
    return (int32_t)number;
}

int32_t parse_index_find(const struct parse_index *index, const void *key, size_t size)
{
    if (!index->count)
        return -1;
    return (int32_t)locate(index, key, size, (uint32_t)XXH3_64bits(key, size))->number - 1;
}

const char *parse_index_key(const struct parse_index *index, int32_t number)
{
    return index->keys + key_start(index, (size_t)number);
}

void parse_index_clear(struct parse_index *index)
{
    free(index->slots);
    free(index->keys);
    free(index->values);
    free(index->key_ends);
    *index = (struct parse_index){.value_size = index->value_size};
}
