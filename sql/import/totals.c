/* Holding totals until an input ends, and arithmetic on them. A record is packed word by word to
 * about a fifth of its size, since most words are zero, small or unknown. */
#include "sql/import/digest.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#define WORDS (sizeof(struct parse_totals) / sizeof(uint64_t))
#define MASK_WORDS ((WORDS + 63) / 64)
#define SMALL_CODES 248
#define CODE_BYTES 9
#define NAN_BITS UINT64_C(0x7ff8000000000000)
_Static_assert(sizeof(struct parse_totals) % sizeof(uint64_t) == 0, "totals are whole words");

/* Zero words are left out, which frees the code 0 for NAN. Rotation makes PARSE_NONE 1. */
static uint64_t code_of(uint64_t word)
{
    return word == NAN_BITS ? 0 : word << 1 | word >> 63;
}

static uint64_t word_of(uint64_t code)
{
    return code ? code >> 1 | code << 63 : NAN_BITS;
}

/* A small code is one byte, and another is its length and then its bytes. Unlike a varint, that
 * takes no loop, but both functions touch CODE_BYTES. */
static uint8_t *put_code(uint8_t *at, uint64_t code)
{
    if (code < SMALL_CODES) {
        *at = (uint8_t)code;
        return at + 1;
    }
    int unused_bytes = __builtin_clzll(code) / 8;
    uint64_t bytes = htole64(code);
    *at = (uint8_t)(SMALL_CODES + unused_bytes);
    memcpy(at + 1, &bytes, sizeof bytes);
    return at + CODE_BYTES - unused_bytes;
}

static uint64_t take_code(const uint8_t **at)
{
    uint64_t first = *(*at)++, bytes;
    if (first < SMALL_CODES)
        return first;
    memcpy(&bytes, *at, sizeof bytes);
    *at += sizeof bytes - (first - SMALL_CODES);
    return le64toh(bytes) & UINT64_MAX >> 8 * (first - SMALL_CODES);
}

void digest_totals(struct digest *digest, const struct parse_totals *totals)
{
    struct held_totals *held = &digest->input.totals;
    uint64_t present[MASK_WORDS] = {0};
    if (!digest_require(digest,
                        held->count < INT32_MAX &&
                            parse_reserve(&held->bytes, &held->capacity,
                                          held->size + sizeof present + WORDS * CODE_BYTES, 1) &&
                            parse_reserve(&held->entries, &held->entry_capacity, held->count + 1,
                                          sizeof *held->entries)))
        return;
    uint8_t *start = held->bytes + held->size, *at = start + sizeof present;
    for (size_t i = 0; i < WORDS; i++) {
        uint64_t word;
        memcpy(&word, (const char *)totals + i * sizeof word, sizeof word);
        if (word) {
            present[i / 64] |= UINT64_C(1) << i % 64;
            at = put_code(at, code_of(word));
        }
    }
    memcpy(start, present, sizeof present);

    struct digest_name *name = name_facts(digest, totals->name);
    held->entries[held->count++] = (struct held_entry){held->size, name->totals};
    held->size += (size_t)(at - start);
    name->totals = (int32_t)held->count;
    name->shared |= totals->process == PARSE_ALL_PROCESSES;
}

void totals_unpack(const struct held_totals *held, int32_t entry, struct parse_totals *totals)
{
    uint64_t present[MASK_WORDS];
    const uint8_t *at = held->bytes + held->entries[entry].at;
    memcpy(present, at, sizeof present);
    at += sizeof present;
    memset(totals, 0, sizeof *totals);
    for (size_t i = 0; i < MASK_WORDS; i++) {
        for (uint64_t left = present[i]; left; left &= left - 1) {
            uint64_t word = word_of(take_code(&at));
            memcpy((char *)totals + (i * 64 + (size_t)__builtin_ctzll(left)) * sizeof word, &word,
                   sizeof word);
        }
    }
}

static void add_transfer(struct parse_transfer_totals *sum,
                         const struct parse_transfer_totals *more)
{
    add_count(&sum->calls, more->calls);
    add_count(&sum->bytes, more->bytes);
    add_time(&sum->busy_s, more->busy_s);
    sum->first_s = fmin(sum->first_s, more->first_s);
    sum->last_s = fmax(sum->last_s, more->last_s);
    keep_largest(&sum->extent, more->extent);
    add_count(&sum->sequential, more->sequential);
    add_count(&sum->consecutive, more->consecutive);
    add_count(&sum->collective, more->collective);
    for (int bin = 0; more->calls && bin < PARSE_SIZE_BINS; bin++) {
        add_count(&sum->size_calls[bin], more->size_calls[bin]);
        add_count(&sum->size_bytes[bin], more->size_bytes[bin]);
    }
}

/* Leaves alone what cannot be added: the commonest sizes, and the slowest and fastest ranks. */
void totals_add(struct parse_totals *sum, const struct parse_totals *totals)
{
    add_transfer(&sum->transfer[PARSE_READ], &totals->transfer[PARSE_READ]);
    add_transfer(&sum->transfer[PARSE_WRITE], &totals->transfer[PARSE_WRITE]);
    add_count(&sum->opens, totals->opens);
    add_count(&sum->stats, totals->stats);
    add_count(&sum->seeks, totals->seeks);
    add_count(&sum->syncs, totals->syncs);
    add_time(&sum->meta_s, totals->meta_s);
    add_time(&sum->sync_s, totals->sync_s);
    add_count(&sum->misaligned, totals->misaligned);
    keep_largest(&sum->alignment, totals->alignment);
}

struct wait totals_wait(const struct parse_totals *totals)
{
    return (struct wait){.parts_s = {time_or_zero(totals->transfer[PARSE_READ].busy_s),
                                     time_or_zero(totals->transfer[PARSE_WRITE].busy_s),
                                     time_or_zero(totals->meta_s)}};
}

void totals_add_wait(struct digest *digest, struct waits *waits, const struct parse_totals *totals)
{
    struct wait wait = totals_wait(totals);
    if (totals->process == PARSE_ALL_PROCESSES)
        waits_add_shared(waits, &wait, totals_wall_time(totals, digest->input.run.processes), 0);
    else
        digest_require(digest, waits_add_own(waits, totals->process, &wait));
}

double totals_time(const struct parse_totals *totals)
{
    double sum = totals->meta_s;
    add_time(&sum, totals->transfer[PARSE_READ].busy_s);
    add_time(&sum, totals->transfer[PARSE_WRITE].busy_s);
    return sum;
}

/* The slowest rank lies between the mean and the sum, which also covers a record that lacks it. */
double totals_wall_time(const struct parse_totals *totals, int64_t processes)
{
    double sum = totals_time(totals);
    if (totals->process != PARSE_ALL_PROCESSES || isnan(sum))
        return sum;
    return fmin(sum, fmax(totals->slowest.io_s, sum / (double)(processes > 0 ? processes : 1)));
}
