/* An input's names and places. Each goes to the writer once, when a row first needs it. */
#include "sql/import/digest.h"
#include "sql/import/paths.h"

#include <stdlib.h>
#include <string.h>

#define PLACE_PARTS 4

/* The number of `parts`, joined with NULs, in `index`. */
static int32_t add_joined(struct digest *digest, struct parse_index *index,
                          const char *const *parts, const size_t *sizes, size_t count)
{
    char small[1024];
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += sizes[i] + 1;
    char *key = total <= sizeof small ? small : malloc(total), *end = key;
    if (!digest_require(digest, key))
        return -1;
    for (size_t i = 0; i < count; i++) {
        end = mempcpy(end, parts[i], sizes[i]);
        *end++ = '\0';
    }
    int32_t number = parse_index_add(index, key, total);
    if (key != small)
        free(key);
    digest_require(digest, number >= 0);
    return number;
}

void digest_name(struct digest *digest, const struct parse_name *name)
{
    struct digest_input *input = &digest->input;
    const char *mount[] = {name->mount ? name->mount : "", name->fs_type ? name->fs_type : ""};
    size_t mount_sizes[] = {strlen(mount[0]), strlen(mount[1])};
    int32_t mount_number = add_joined(digest, &input->mounts, mount, mount_sizes, 2);

    size_t size = strnlen(name->text, PARSE_MAX_NAME);
    if (!digest_require(digest, parse_reserve(&input->names, &input->name_capacity,
                                              input->name_count + 1, sizeof *input->names) &&
                                    parse_reserve(&input->name_texts, &input->text_capacity,
                                                  input->text_size + size + 1, 1)))
        return;
    input->names[input->name_count++] =
        (struct digest_name){.text = input->text_size, .mount = mount_number};
    memcpy(input->name_texts + input->text_size, name->text, size);
    input->text_size += size + 1;
}

const char *name_text(const struct digest *digest, int32_t name)
{
    return digest->input.name_texts + digest->input.names[name].text;
}

struct digest_name *name_facts(const struct digest *digest, int32_t name)
{
    return &digest->input.names[name];
}

int32_t name_number(struct digest *digest, int32_t name)
{
    if (name == PARSE_NO_NAME)
        return -1;
    struct digest_input *input = &digest->input;
    struct digest_name *facts = name_facts(digest, name);
    if (!facts->sent) {
        struct rows *rows = rows_begin(&input->batch->names, 1);
        if (!digest_require(digest, rows))
            return -1;
        put_text(rows, name_text(digest, name));
        facts->sent = ++input->names_sent;
    }
    return facts->sent - 1;
}

/* `pattern` has room for PARSE_MAX_NAME bytes and a NUL, and gets the place's pattern. */
int32_t place_number(struct digest *digest, int32_t name, enum store_kind kind, char *pattern)
{
    struct digest_input *input = &digest->input;
    const char *path = name_text(digest, name);
    const char *slash = *path == '<' ? NULL : strrchr(path, '/');
    size_t dir_size = !slash ? 0 : slash == path ? 1 : (size_t)(slash - path);
    if (kind == STORE_SOFTWARE && slash && slash[1]) /* modules are not numbered, and are many */
        memcpy(mempcpy(pattern, path, (size_t)(slash - path)), "/*", sizeof "/*");
    else
        path_pattern(path, pattern);
    const char *mount = parse_index_key(&input->mounts, name_facts(digest, name)->mount);
    const char *fs_type = mount + strlen(mount) + 1;

    const char *parts[PLACE_PARTS] = {path, pattern, mount, fs_type};
    size_t sizes[PLACE_PARTS] = {dir_size, strlen(pattern), strlen(mount), strlen(fs_type)};
    size_t before = input->places.count;
    int32_t number = add_joined(digest, &input->places, parts, sizes, PLACE_PARTS);
    if (input->places.count > before) {
        struct rows *rows = rows_begin(&input->batch->places, PLACE_PARTS);
        if (!digest_require(digest, rows))
            return -1;
        const char *part = parse_index_key(&input->places, number);
        for (size_t i = 0; i < PLACE_PARTS; part += sizes[i++] + 1)
            put_text(rows, part);
    }
    return number;
}
