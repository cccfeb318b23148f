/* Access sizes, packed. Per direction: a mask of the bins in use, with a bit for estimated bytes,
 * then calls and bytes for each of those bins. */
#include "sql/import/files.h"
#include "sql/varint.h"

#include <string.h>

#define ESTIMATED 1U
#define BIN_BIT(bin) (2U << (bin))

static int64_t smallest_size(int bin)
{
    return bin ? parse_size_bounds[bin - 1] + 1 : 0;
}

/* A common size of the bin, or else its geometric middle. */
static double typical_size(const struct parse_totals *totals, int bin)
{
    double calls = 0, bytes = 0;
    for (int i = 0; i < PARSE_COMMON_SIZES; i++) {
        int64_t size = totals->common_size[i];
        if (totals->common_calls[i] > 0 && size >= smallest_size(bin) &&
            size <= parse_size_bounds[bin]) {
            calls += (double)totals->common_calls[i];
            bytes += (double)totals->common_calls[i] * (double)size;
        }
    }
    if (bytes > 0)
        return bytes / calls;
    double low = bin ? (double)smallest_size(bin) : 10;
    return bin == PARSE_SIZE_BINS - 1 ? low * 1.5 : sqrt(low * (double)parse_size_bounds[bin]);
}

/* Shares out the direction's bytes, exactly, in proportion to calls times typical size. */
static void estimate_bytes(const struct parse_totals *totals, int op, int64_t *bytes)
{
    const struct parse_transfer_totals *transfer = &totals->transfer[op];
    double weights[PARSE_SIZE_BINS], weight_left = 0;
    for (int bin = 0; bin < PARSE_SIZE_BINS; bin++) {
        int64_t calls = transfer->size_calls[bin];
        weight_left += weights[bin] = calls > 0 ? (double)calls * typical_size(totals, bin) : 0;
    }
    int64_t left = count_or_zero(transfer->bytes);
    int last = 0;
    for (int bin = 0; bin < PARSE_SIZE_BINS; bin++) {
        if (weights[bin] <= 0)
            continue;
        bytes[bin] = share_of(left, weights[bin], weight_left);
        left -= bytes[bin];
        weight_left -= weights[bin];
        last = bin;
    }
    bytes[last] += left;
}

size_t pack_sizes(const struct parse_totals *totals, uint8_t packed[PACKED_SIZES_BYTES])
{
    uint8_t *at = packed;
    bool any = false;
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        const struct parse_transfer_totals *transfer = &totals->transfer[op];
        int64_t bytes[PARSE_SIZE_BINS];
        unsigned mask = 0;
        bool has_bytes = false;
        memcpy(bytes, transfer->size_bytes, sizeof bytes);
        for (int bin = 0; bin < PARSE_SIZE_BINS; bin++) {
            mask |= transfer->size_calls[bin] > 0 ? BIN_BIT(bin) : 0;
            has_bytes |= bytes[bin] > 0;
        }
        if (mask && !has_bytes && transfer->bytes > 0) {
            if (mask & (mask - 1)) {
                estimate_bytes(totals, op, bytes);
                mask |= ESTIMATED;
            } else {
                bytes[__builtin_ctz(mask >> 1)] = transfer->bytes;
            }
        }
        at = varint_put(at, mask);
        for (unsigned left = mask >> 1; left; left &= left - 1) {
            int bin = __builtin_ctz(left);
            at = varint_put(varint_put(at, (uint64_t)transfer->size_calls[bin]),
                            (uint64_t)bytes[bin]);
        }
        any |= mask != 0;
    }
    return any ? (size_t)(at - packed) : 0;
}

void store_add_sizes(struct store_sizes *sizes, const void *blob, size_t size, unsigned counts)
{
    const uint8_t *at = blob, *end = size ? at + size : at;
    for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
        uint64_t mask = varint_take(&at, end);
        bool wanted = counts & 1U << op;
        sizes->estimated |= wanted && (mask & ESTIMATED);
        for (int bin = 0; bin < PARSE_SIZE_BINS; bin++) {
            if (!(mask & BIN_BIT(bin)))
                continue;
            int64_t calls = (int64_t)varint_take(&at, end), bytes = (int64_t)varint_take(&at, end);
            if (wanted) {
                add_count(&sizes->calls[op][bin], calls);
                add_count(&sizes->bytes[op][bin], bytes);
            }
        }
    }
}
