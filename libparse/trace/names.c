#include "libparse/trace/names.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>
#include <xxhash.h>

bool text_append(struct text *text, struct span more, struct reading *reading)
{
    size_t size = span_size(more);
    if (!parse_reserve(&text->at, &text->capacity, text->size + size + 1, 1))
        return reading_out_of_memory(reading);
    memcpy(text->at + text->size, more.at, size);
    text->size += size;
    text->at[text->size] = '\0';
    return true;
}

bool take_suffix(struct span *name, const char *suffix)
{
    size_t size = strlen(suffix);
    if (span_size(*name) <= size || memcmp(name->end - size, suffix, size) != 0)
        return false;
    name->end -= size;
    return true;
}

void lines_reject_in(struct lines *all, const char *path, int64_t number, struct span line)
{
    char named[sizeof all->first_bad];
    if (path && !all->bad_count) {
        snprintf(named, sizeof named, "(in %s) %.*s", base_name(path), (int)span_size(line),
                 line.at);
        line = span_of(named);
    }
    all->number = number;
    lines_reject(all, line);
}

void text_tidy_path(struct text *path)
{
    if (!path->size)
        return;
    bool absolute = path->at[0] == '/';
    char *root = path->at + absolute, *out = root, *floor = root;
    for (struct span rest = {root, path->at + path->size}, part; span_size(rest);) {
        if (!scan_until(&rest, '/', &part)) {
            part = rest;
            rest.at = rest.end;
        }
        bool up = span_is(part, "..");
        if (up && out > floor) {
            while (out > floor && *--out != '/')
                continue;
        } else if (span_size(part) && !span_is(part, ".") && !(up && absolute)) {
            if (out > root)
                *out++ = '/';
            memmove(out, part.at, span_size(part));
            out += span_size(part);
            if (up)
                floor = out;
        }
    }
    if (out == path->at)
        *out++ = '.';
    *out = '\0';
    path->size = (size_t)(out - path->at);
}

static bool begins_with_word(struct span text, const char *const *words, size_t count)
{
    size_t letters = 0;
    while (letters < span_size(text) && isalpha((unsigned char)text.at[letters]))
        letters++;
    for (size_t i = 0; i < count; i++)
        if (strlen(words[i]) == letters && strncasecmp(text.at, words[i], letters) == 0)
            return true;
    return false;
}

/* A stray word taken for a host would be a wrong fact, so it must have a digit, as nodes do. */
static bool names_host(struct span word, bool expected)
{
    static const char *const hosts[] = {"node", "nid", "host", "cn", "compute"};
    static const char *const others[] = {
        "run",  "trace", "strace", "stap", "systemtap", "iotime", "iolog", "io",     "out", "log",
        "job",  "slurm", "test",   "try",  "step",      "part",   "pid",   "output", "vfs", "rank",
        "task", "bz",    "lz",     "v",    "file",      "sample", "case",  "exp",    "app"};
    bool digit = false;
    for (const char *at = word.at; at < word.end; at++) {
        if (!isalnum((unsigned char)*at) && *at != '-')
            return false;
        digit |= is_digit(*at);
    }
    if (!digit || !isalpha((unsigned char)*word.at))
        return false;
    return begins_with_word(word, hosts, COUNT_OF(hosts)) ||
           (expected && is_digit(word.end[-1]) &&
            !begins_with_word(word, others, COUNT_OF(others)));
}

static int64_t rank_in(const char *name)
{
    for (const char *at = name; (at = strcasestr(at, "rank")); at++) {
        struct span rest = span_of(at + strlen("rank"));
        uint64_t rank;
        rest.at += *rest.at && strchr("-_.", *rest.at);
        if ((at == name || !isalpha((unsigned char)at[-1])) && scan_unsigned(&rest, &rank) &&
            rank < PARSE_MAX_RANKS)
            return (int64_t)rank;
    }
    return PARSE_NONE;
}

struct trace_place place_in_name(const char *path, bool per_node)
{
    const char *name = base_name(path);
    struct trace_place place = {.rank = rank_in(name)};
    for (const char *at = name; *at && !place.host[0]; at += *at != '\0') {
        struct span word = {at, at + strcspn(at, "._")};
        const char *rank = span_find(word, "-rank");
        at = word.end;
        word.end = rank ? rank : word.end;
        bool before_rank = *word.end && strncasecmp(word.end + 1, "rank", strlen("rank")) == 0;
        for (const char *start = word.at; start; start = memchr(word.at, '-', span_size(word))) {
            /* After a dash, as in trace-node01, only the plainest names count. */
            bool whole = *start != '-';
            word.at = start + !whole;
            if (span_size(word) < sizeof place.host &&
                names_host(word, whole && (per_node || before_rank))) {
                memcpy(place.host, word.at, span_size(word));
                break;
            }
        }
    }
    return place;
}

size_t parse_unpacked_size(const char *path, size_t size)
{
    struct span name = {path, path + size};
    static const char *const packings[] = {".gz", ".bz2", ".xz", ".zst", ".lz4", ".lz", ".Z"};
    for (size_t i = 0; i < COUNT_OF(packings); i++)
        take_suffix(&name, packings[i]);
    return span_size(name);
}

uint64_t trace_origin(struct span name, struct span unique)
{
    uint64_t seed = XXH3_64bits(name.at, parse_unpacked_size(name.at, span_size(name)));
    return XXH3_64bits_withSeed(unique.at, span_size(unique), seed) | 1;
}
