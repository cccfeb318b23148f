/* A packed record is its authority, the mask of its fields, the mask of those with an error, and
 * then their values: text up to a NUL, and numbers as put_number() writes them. */
#include "sql/jobs/claim.h"

#include "sql/varint.h"

#include <string.h>

#define TEXT_FIELDS (FIELD_BIT(PARSE_TEXT_FIELDS) - 1)
#define ALL_FIELDS (FIELD_BIT(PARSE_FIELDS) - 1)

/* A whole number is doubled; 1 announces the bits of any other. */
static uint8_t *put_number(uint8_t *at, double number)
{
    if (number >= 0 && number < 0x1p62 && number == (double)(uint64_t)number)
        return varint_put(at, (uint64_t)number << 1);
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return varint_put(varint_put(at, 1), __builtin_bswap64(bits));
}

static double take_number(const uint8_t **at, const uint8_t *end)
{
    uint64_t code = varint_take(at, end);
    if (code != 1)
        return (double)(code >> 1);
    uint64_t bits = __builtin_bswap64(varint_take(at, end));
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

size_t record_packed_size(const struct parse_job *job)
{
    size_t size = (3 + (size_t)__builtin_popcountll(job->known) * 4) * VARINT_BYTES;
    for (uint64_t left = job->known & TEXT_FIELDS; left; left &= left - 1)
        size += strlen(job->value[__builtin_ctzll(left)].text);
    return size;
}

uint8_t *record_pack(uint8_t *at, const struct parse_job *job)
{
    uint64_t inexact = 0;
    for (uint64_t left = job->known; left; left &= left - 1)
        inexact |= job->error[__builtin_ctzll(left)] > 0 ? left & -left : 0;
    at = varint_put(at, (uint64_t)job->authority << 1 | job->zone_assumed);
    at = varint_put(varint_put(at, job->known), inexact);
    for (uint64_t left = job->known; left; left &= left - 1) {
        int field = __builtin_ctzll(left);
        if (field < PARSE_TEXT_FIELDS)
            at = (uint8_t *)stpcpy((char *)at, job->value[field].text) + 1;
        else
            at = put_number(at, job->value[field].real);
        if (inexact & FIELD_BIT(field))
            at = put_number(at, job->error[field]);
    }
    return at;
}

void record_unpack(const uint8_t **at, const uint8_t *end, struct parse_job *job)
{
    uint64_t source = varint_take(at, end);
    job->authority = (enum parse_authority)(source >> 1 & 15);
    job->zone_assumed = source & 1;
    job->known = varint_take(at, end) & ALL_FIELDS;
    uint64_t inexact = varint_take(at, end);
    for (uint64_t left = job->known; left; left &= left - 1) {
        int field = __builtin_ctzll(left);
        if (field < PARSE_TEXT_FIELDS) {
            const uint8_t *nul = memchr(*at, '\0', (size_t)(end - *at));
            job->value[field].text = nul ? (const char *)*at : "";
            *at = nul ? nul + 1 : end;
        } else {
            job->value[field].real = take_number(at, end);
        }
        job->error[field] = inexact & FIELD_BIT(field) ? take_number(at, end) : 0;
    }
}
