/* Cut, altered and patched logs. parse_all() checks that what is sent keeps to the contract. */
#include "libparse/darshan/tests/samples.h"

#include <zlib.h>

#define PLACES_AT 48 /* in format 3.41 */
#define VERSIONS_AT 1072
#define POSIX_RECORD_BYTES 704

struct file {
    char *data;
    size_t size;
};

struct stored_place {
    uint64_t offset, bytes;
};

static struct file load(const char *path)
{
    struct file file;
    file.data = read_whole(path, &file.size);
    return file;
}

static struct stored_place *place_of_module(struct file file, int module)
{
    return (struct stored_place *)(file.data + PLACES_AT) + module;
}

static struct parsed *parse_bytes(struct file file)
{
    return parse_all(write_scratch("log", file.data, file.size), NULL);
}

Test(darshan_damage, every_cut_is_noticed)
{
    for (char **path = matching("testdata/darshan/{synthetic,merged,user_demo_id13359}*"); *path;
         path++) {
        struct file file = load(*path);
        uint64_t origin = parse_bytes(file)->run.origin;
        for (size_t size = 0; size < file.size; size += 1 + size % 13) {
            struct parsed *log = parse_bytes((struct file){file.data, size});
            if (!reports_damage(log) || (log->end.status == PARSE_OK && log->run.origin != origin))
                cr_assert_fail("%s cut at %zu", *path, size);
        }
    }
}

Test(darshan_damage, a_change_to_compressed_data_is_noticed_or_harmless)
{
    struct file file = load(matching("testdata/darshan/user_demo_id13359*")[0]);
    uint64_t state = 1, content = parse_bytes(file)->run.content;
    for (int round = 0; round < 400; round++) {
        size_t at = 1328 + next_random(&state) % (file.size - 1328);
        char before = file.data[at];
        file.data[at] = (char)(before ^ 1 << next_random(&state) % 8);
        struct parsed *log = parse_bytes(file);
        if (!reports_damage(log) && log->run.content != content)
            cr_assert_fail("byte %zu changed", at);
        file.data[at] = before;
    }
}

/* Stores every region as it is, so that changes reach the decoders. */
static struct file uncompressed(struct file file)
{
    bool wide = strcmp(file.data, "3.41") == 0;
    size_t header = wide ? 1328 : 360, slots = wide ? 64 : 16, room = 1 << 20;
    struct file plain = {memcpy(keep(malloc(room)), file.data, header), header};
    struct stored_place *places = (struct stored_place *)(plain.data + (wide ? 32 : 24));
    struct stored_place job = {header, places[0].offset - header};
    plain.data[16] = 2;
    for (size_t i = 0; i < slots + 2; i++) {
        struct stored_place *place = i ? &places[i - 1] : &job, packed = *place;
        *place = (struct stored_place){plain.size, 0};
        while (packed.bytes) {
            uLong taken = packed.bytes, made = room - plain.size;
            if (uncompress2((Bytef *)plain.data + plain.size, &made,
                            (Bytef *)file.data + packed.offset, &taken) != Z_OK)
                cr_assert_fail("region %zu", i);
            packed = (struct stored_place){packed.offset + taken, packed.bytes - taken};
            place->bytes += made;
            plain.size += made;
        }
    }
    return plain;
}

Test(darshan_damage, any_change_keeps_to_the_contract)
{
    static const int64_t extremes[] = {0, -1, 1, 1 << 16, INT64_MAX, INT64_MIN, -2};
    uint64_t state = 2;
    for (char **path = matching("testdata/darshan/{synthetic-lu,user_demo_id13359,merged}*"); *path;
         path++) {
        struct file plain = uncompressed(load(*path));
        cr_assert_eq(parse_bytes(plain)->run.content, parse_one(*path, NULL)->run.content);
        struct file changed = {keep(malloc(plain.size)), plain.size};
        for (int round = 0; round < 500; round++) {
            memcpy(changed.data, plain.data, plain.size);
            for (int change = 0; change < 6; change++) {
                int64_t value = extremes[next_random(&state) % COUNT_OF(extremes)];
                size_t at = plain.size - 8 * (1 + next_random(&state) % (plain.size / 8));
                memcpy(changed.data + at, &value, sizeof value);
            }
            changed.data[next_random(&state) % plain.size] = (char)next_random(&state);
            parse_bytes(changed);
        }
    }
}

static void check_only_posix_is_lost(struct file file)
{
    struct parsed *log = parse_bytes(file), *whole = parse_one(HEAT3D, NULL);
    cr_assert_eq(log->end.status, PARSE_OK);
    cr_assert(strstr(find_warning(log, "damaged-module")->message, "POSIX"));
    cr_assert(log->run.short_totals == 1U << PARSE_POSIX && !log->run.complete_copy);
    for (size_t i = 0; i < log->totals_count; i++)
        cr_assert_neq(log->totals[i].layer, PARSE_POSIX);
    cr_assert(log->event_count == whole->event_count && log->heatmap_count == whole->heatmap_count);
}

Test(darshan_damage, a_bad_checksum_costs_one_module)
{
    struct file file = load(HEAT3D);
    struct stored_place *posix = place_of_module(file, MODULE_POSIX);
    file.data[posix->offset + posix->bytes - 1] ^= 1;
    check_only_posix_is_lost(file);
}

Test(darshan_damage, a_version_from_the_future_costs_one_module)
{
    struct file file = load(HEAT3D);
    file.data[VERSIONS_AT + 4 * MODULE_POSIX]++;
    check_only_posix_is_lost(file);
}

/* Even where the longer records add up to a whole number of ordinary ones. */
Test(darshan_damage, records_with_added_fields_are_dropped)
{
    for (size_t added = 8; added <= POSIX_RECORD_BYTES; added *= 88) {
        struct file file = uncompressed(load(HEAT3D));
        struct stored_place *posix = place_of_module(file, MODULE_POSIX);
        const char *record = file.data + posix->offset;
        *posix = (struct stored_place){file.size, 88 * (POSIX_RECORD_BYTES + added)};
        for (int i = 0; i < 88; i++, file.size += POSIX_RECORD_BYTES + added) {
            memcpy(file.data + file.size, record, POSIX_RECORD_BYTES);
            memset(file.data + file.size + POSIX_RECORD_BYTES, 0, added);
        }
        check_only_posix_is_lost(file);
    }
}

Test(darshan_damage, without_names_files_go_by_their_ids)
{
    struct file file = load(HEAT3D);
    struct stored_place *names = place_of_module(file, -1);
    file.data[names->offset + names->bytes - 1] ^= 1;
    struct parsed *log = parse_bytes(file);
    cr_assert(find_warning(log, "damaged-names") && !log->run.complete_copy);
    cr_assert_eq(layer_bytes(log, PARSE_POSIX, PARSE_WRITE) / MIB, 320);
    cr_assert(totals_in(log, PARSE_STDIO, "<STDOUT>"));
}

Test(darshan_damage, an_unknown_format_is_refused_by_name)
{
    struct file file = load(HEAT3D);
    file.data[2] = '5';
    struct parsed *log = parse_bytes(file);
    cr_assert(log->end.status == PARSE_UNSUPPORTED && strstr(log->end.message, "3.51"));
}

Test(darshan_damage, a_region_that_expands_without_end_is_refused)
{
    struct file file = load(HEAT3D);
    size_t start = place_of_module(file, -1)->offset, streams = PARSE_FREE_EXPANSION / MIB + 1;
    uLong size = 2000;
    char *data = memcpy(keep(malloc(start + streams * size)), file.data, start);
    cr_assert_eq(compress((Bytef *)data + start, &size, keep(calloc(MIB, 1)), MIB), Z_OK);
    for (size_t i = 1; i < streams; i++)
        memcpy(data + start + i * size, data + start, size);
    struct file bomb = {data, start + streams * size};
    place_of_module(bomb, -1)->bytes = streams * size;
    cr_assert_eq(parse_bytes(bomb)->end.status, PARSE_LIMIT);
}
