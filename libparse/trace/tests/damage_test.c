/* Traces that are cut, damaged, packed, or named by any of their files. */
#include "libparse/trace/tests/sums.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>
#include <sys/stat.h>

#define CUTS 120
#define MUTATIONS 150

static struct parse_file files_of(const char *sample)
{
    struct parse_walk *walk = parse_walk_open(text_of(SAMPLES "%s", sample));
    struct parse_file file;
    cr_assert(parse_walk_next(walk, &file));
    parse_walk_close(walk);
    keep(file.path);
    if (!file.part_count) {
        file.parts = calloc(++file.part_count, sizeof *file.parts);
        keep(file.parts);
        file.parts[0] = file.path;
        return file;
    }
    keep(file.parts);
    for (size_t i = 0; i < file.part_count; i++)
        keep(file.parts[i]);
    return file;
}

static const char *below_samples(const char *path)
{
    return path + strlen(SAMPLES);
}

static void copy_sample(const char *sample)
{
    struct parse_file file = files_of(sample);
    for (size_t i = 0; i < file.part_count; i++) {
        char *path = scratch(below_samples(file.parts[i]));
        for (char *slash = path; (slash = strchr(slash + 1, '/'));)
            mkdir(text_of("%.*s", (int)(slash - path), path), 0700);
        size_t size;
        const char *data = read_whole(file.parts[i], &size);
        write_scratch(below_samples(file.parts[i]), data, size);
    }
}

static int64_t bytes_moved(const struct parsed *p)
{
    int64_t bytes = 0;
    for (enum parse_layer layer = 0; layer < PARSE_LAYERS; layer++)
        bytes +=
            sum_file(p, layer, "*").bytes[PARSE_READ] + sum_file(p, layer, "*").bytes[PARSE_WRITE];
    return bytes;
}

/* Whatever is lost must be marked as lost. */
static void cut_everywhere(const char *sample, const char *victim)
{
    size_t size;
    const char *data = read_whole(text_of(SAMPLES "%s", victim), &size);
    int64_t whole = bytes_moved(parse_one(text_of(SAMPLES "%s", sample), NULL)), most = 0;
    copy_sample(sample);
    for (size_t length = 1; length < size; length += size / CUTS + 1) {
        write_scratch(victim, data, length);
        const struct parsed *p = parse_all(scratch(sample), NULL);
        if (p->end.status != PARSE_OK)
            continue;
        int64_t bytes = bytes_moved(p);
        check_consistent(p);
        if (bytes > whole || (bytes < whole && !p->run.short_totals))
            cr_assert_fail("%s cut at %zu has %lld bytes", victim, length, (long long)bytes);
        most = bytes > most ? bytes : most;
    }
    cr_expect(most > whole / 2 || strstr(victim, ".def"), "%s: nothing was kept", victim);
}

static void mutate(const char *sample, const char *victim)
{
    static const char likely[] = "0123456789-\n \"\\<>()[],;=.*ELF";
    size_t size;
    const char *data = read_whole(text_of(SAMPLES "%s", victim), &size);
    char *changed = keep(malloc(size));
    uint64_t seed = size;
    copy_sample(sample);
    for (int round = 0; round < MUTATIONS; round++) {
        memcpy(changed, data, size);
        for (uint64_t edits = 1 + next_random(&seed) % (2 + size / 200); edits > 0; edits--) {
            size_t at = next_random(&seed) % size, from = next_random(&seed) % size;
            size_t run = next_random(&seed) % 24, room = size - (at > from ? at : from);
            if (run < 12)
                changed[at] = likely[from % (sizeof likely - 1)];
            else if (run < 16)
                changed[at] = (char)from;
            else if (run < 19)
                memset(changed + at, '9', run < room ? run : room);
            else
                memmove(changed + at, data + from, run < room ? run : room);
        }
        write_scratch(victim, changed, size);
        for (const struct parsed *p = parse_all(scratch(sample), NULL); p; p = p->next)
            if (p->end.status == PARSE_OK)
                check_consistent(p);
    }
}

static void abuse(const char *sample, const char *victim)
{
    victim = victim ? text_of("%s/%s", sample, victim) : sample;
    cut_everywhere(sample, victim);
    mutate(sample, victim);
}

Test(trace_damage, strace)
{
    abuse("tour-stderr.strace", NULL);
    abuse("tour-ff", "tour.14800");
}

Test(trace_damage, systemtap)
{
    abuse("constructed-iolog.log", NULL);
    mutate("constructed-iotime.log", "constructed-iotime.log");
    mutate("constructed-remote-prefix.log", "constructed-remote-prefix.log");
}

Test(trace_damage, otf)
{
    abuse("otf-threads", "threads.100001.events.z");
    abuse("otf-threads", "threads.0.def.z");
    abuse("otf-plain", "plain.1.events");
    mutate("otf-plain", "otf-plain/plain.0.def");
    abuse("otf-threads", "threads.otf");
}

static void expect_same(const struct parsed *whole, const char *path)
{
    const struct parsed *p = parse_one(path, NULL);
    cr_expect(p->event_count == whole->event_count && bytes_moved(p) == bytes_moved(whole) &&
                  p->run.origin == whole->run.origin &&
                  memcmp(p->begin.hash, whole->begin.hash, sizeof p->begin.hash) == 0,
              "%s differs", path);
}

static const char *pack(const struct parse_file *file, const char *name)
{
    struct archive *archive = archive_write_new();
    archive_write_set_format_filter_by_ext(archive, name);
    cr_assert_eq(archive_write_open_filename(archive, scratch(name)), ARCHIVE_OK);
    for (size_t i = file->part_count; i-- > 0;) {
        size_t size;
        const char *data = read_whole(file->parts[i], &size);
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, below_samples(file->parts[i]));
        archive_entry_set_mode(entry, AE_IFREG | 0600);
        archive_entry_set_size(entry, (la_int64_t)size);
        archive_write_header(archive, entry);
        archive_write_data(archive, data, size);
        archive_entry_free(entry);
    }
    archive_write_free(archive);
    return scratch(name);
}

static void import_every_way(const char *sample, size_t parts)
{
    struct parse_file file = files_of(sample);
    const struct parsed *whole = parse_one(text_of(SAMPLES "%s", sample), NULL);
    cr_assert_eq(file.part_count, parts);
    for (size_t i = 0; i < file.part_count; i++)
        expect_same(whole, file.parts[i]);
    expect_same(whole, pack(&file, "all.tar.gz"));
    expect_same(whole, pack(&file, "all.zip"));
}

Test(trace_files, strace_and_otf)
{
    import_every_way("tour-ff", 6);
    import_every_way("otf-threads", 6);
}

#ifdef IOLOG_OTF2
Test(trace_files, otf2)
{
    import_every_way("otf2-handles", 8);
    expect_same(parse_one(SAMPLES "otf2-handles", NULL), SAMPLES "otf2-handles/traces/");
}

/* Only cuts: libotf2 trusts the counts inside records, so changed bytes are not safe with it. */
Test(trace_damage, otf2)
{
    cut_everywhere("otf2-handles", "otf2-handles/traces/4294967296.evt");
    cut_everywhere("otf2-handles", "otf2-handles/traces/0.def");
    cut_everywhere("otf2-handles", "otf2-handles/traces.def");
}
#endif
