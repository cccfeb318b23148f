/* The scanners that the text readers share. Each takes what it reads off the front of a span, and
 * leaves the span alone if it fails. None depends on the locale. They are inline because they run
 * several times for every line. */
#ifndef IOLOG_SCAN_H
#define IOLOG_SCAN_H

#include "libparse/text/lines.h"

#include <string.h>

static inline struct span span_of(const char *text)
{
    return (struct span){text, text + strlen(text)};
}

static inline size_t span_size(struct span text)
{
    return (size_t)(text.end - text.at);
}

static inline bool span_is(struct span text, const char *word)
{
    return span_size(text) == strlen(word) && memcmp(text.at, word, strlen(word)) == 0;
}

static inline const char *span_find(struct span text, const char *word)
{
    return memmem(text.at, span_size(text), word, strlen(word));
}

static inline bool is_letter(char c)
{
    return (unsigned char)((c | 0x20) - 'a') < 26;
}

static inline bool is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

static inline void scan_blanks(struct span *text)
{
    while (text->at < text->end && (*text->at == ' ' || *text->at == '\t'))
        text->at++;
}

static inline struct span span_trim(struct span text)
{
    scan_blanks(&text);
    while (text.end > text.at && (text.end[-1] == ' ' || text.end[-1] == '\t'))
        text.end--;
    return text;
}

static inline bool scan_char(struct span *text, char c)
{
    if (text->at == text->end || *text->at != c)
        return false;
    text->at++;
    return true;
}

static inline bool scan_word(struct span *text, const char *word)
{
    size_t size = strlen(word);
    if (span_size(*text) < size || memcmp(text->at, word, size) != 0)
        return false;
    text->at += size;
    return true;
}

/* Takes the text before the next `separator`, and the separator. */
static inline bool scan_until(struct span *text, char separator, struct span *field)
{
    const char *found = memchr(text->at, separator, span_size(*text));
    if (!found)
        return false;
    *field = (struct span){text->at, found};
    text->at = found + 1;
    return true;
}

/* Fails on overflow, as do the next two. */
static inline bool scan_unsigned(struct span *text, uint64_t *value)
{
    enum {
        SAFE_DIGITS = 19
    };
    const char *at = text->at;
    const char *safe = span_size(*text) > SAFE_DIGITS ? at + SAFE_DIGITS : text->end;
    uint64_t sum = 0;
    for (; at < safe && is_digit(*at); at++)
        sum = sum * 10 + (uint64_t)(*at - '0');
    for (; at < text->end && is_digit(*at); at++)
        if (__builtin_mul_overflow(sum, 10, &sum) || __builtin_add_overflow(sum, *at - '0', &sum))
            return false;
    if (at == text->at)
        return false;
    text->at = at;
    *value = sum;
    return true;
}

static inline bool scan_integer(struct span *text, int64_t *value)
{
    struct span rest = *text;
    bool negative = scan_char(&rest, '-');
    uint64_t size;
    if (!scan_unsigned(&rest, &size) || size > INT64_MAX)
        return false;
    *value = negative ? -(int64_t)size : (int64_t)size;
    *text = rest;
    return true;
}

/* Lower-case digits only: OTF's keywords, which touch its numbers, are upper case. */
static inline bool scan_hex(struct span *text, uint64_t *value)
{
    const char *at = text->at;
    uint64_t sum = 0;
    for (; at < text->end && (is_digit(*at) || (*at >= 'a' && *at <= 'f')); at++) {
        if (sum >> 60)
            return false;
        sum = sum << 4 | (uint64_t)(is_digit(*at) ? *at - '0' : *at - 'a' + 10);
    }
    if (at == text->at)
        return false;
    text->at = at;
    *value = sum;
    return true;
}

/* A finite decimal number, with or without a fraction or exponent. */
bool scan_real(struct span *text, double *value);

#endif
