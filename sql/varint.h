/* Unsigned numbers in one to ten bytes, seven bits at a time, for the store's few packed values. */
#ifndef IOLOG_VARINT_H
#define IOLOG_VARINT_H

#include <stddef.h>
#include <stdint.h>

#define VARINT_BYTES 10

static inline uint8_t *varint_put(uint8_t *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    return at;
}

/* Yields zeros at the end. */
static inline uint64_t varint_take(const uint8_t **at, const uint8_t *end)
{
    uint64_t value = 0;
    for (unsigned shift = 0; *at < end && shift < 64; shift += 7) {
        uint8_t byte = *(*at)++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

#endif
