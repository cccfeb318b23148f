#include "libparse/darshan/names.h"

#include <inttypes.h>
#include <stdio.h>

#define MOST_COLONS 8 /* tried as the end of a file's name */

struct text_facts {
    int32_t sent, file; /* each plus one; 0 for not yet */
    bool on_lustre, has_stripes;
};

struct names names_open(const struct job *job, struct reading *reading)
{
    return (struct names){.job = job,
                          .reading = reading,
                          .ids.value_size = sizeof(int32_t),
                          .texts.value_size = sizeof(struct text_facts)};
}

void names_close(struct names *names)
{
    parse_index_clear(&names->ids);
    parse_index_clear(&names->texts);
    names->last_id = names->sent_count = 0;
}

static struct text_facts *facts_of(const struct names *names, int32_t text)
{
    return parse_index_value(&names->texts, text);
}

static int32_t add_text(struct names *names, struct span text)
{
    if (span_size(text) > PARSE_MAX_NAME) {
        reading_fail(names->reading, PARSE_LIMIT, "a name is longer than %zu KiB",
                     PARSE_MAX_NAME >> 10);
        return -1;
    }
    int32_t number = parse_index_add(&names->texts, text.at, span_size(text));
    if (number < 0)
        reading_out_of_memory(names->reading);
    return number;
}

bool names_add(struct names *names, uint64_t id, struct span text)
{
    if (!span_size(text))
        return true;
    size_t count = names->ids.count;
    int32_t entry = parse_index_add(&names->ids, &id, sizeof id);
    if (entry < 0)
        return reading_out_of_memory(names->reading);
    names->last_id = entry;
    if ((size_t)entry < count)
        return true;
    int32_t number = add_text(names, text);
    *(int32_t *)parse_index_value(&names->ids, entry) = number;
    return number >= 0;
}

/* Records mostly come in the order of their names, which spares a look-up that misses the cache. */
static int32_t find_id(struct names *names, uint64_t id)
{
    for (int32_t near = names->last_id; near <= names->last_id + 1; near++)
        if ((size_t)near < names->ids.count &&
            memcmp(parse_index_key(&names->ids, near), &id, sizeof id) == 0)
            return names->last_id = near;
    int32_t entry = parse_index_find(&names->ids, &id, sizeof id);
    if (entry >= 0)
        names->last_id = entry;
    return entry;
}

bool names_has(struct names *names, uint64_t id)
{
    return find_id(names, id) >= 0;
}

int32_t names_text_of(struct names *names, uint64_t id)
{
    int32_t entry = find_id(names, id);
    if (entry >= 0)
        return *(int32_t *)parse_index_value(&names->ids, entry);
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, id);
    return add_text(names, span_of(digits));
}

int32_t names_find(const struct names *names, struct span text)
{
    return parse_index_find(&names->texts, text.at, span_size(text));
}

const char *names_text(const struct names *names, int32_t text)
{
    return parse_index_key(&names->texts, text);
}

/* Either part may hold a colon, so a part that is a known name is the best guess. */
static int32_t file_from_name(struct names *names, int32_t object)
{
    const char *text = names_text(names, object), *colon = strchr(text, ':');
    for (int tried = 0; colon && tried < MOST_COLONS; tried++, colon = strchr(colon + 1, ':')) {
        int32_t known = names_find(names, (struct span){text, colon});
        if (known >= 0)
            return known;
    }
    if (!(colon = strstr(text, ":/")) && !(colon = strrchr(text, ':')))
        return object;
    if (colon == text)
        return object;
    /* Adding a text may move the others. */
    char file[PARSE_MAX_NAME];
    size_t size = (size_t)(colon - text);
    memcpy(file, text, size);
    return add_text(names, (struct span){file, file + size});
}

int32_t names_file_of(struct names *names, int32_t object, uint64_t file_id)
{
    if (file_id && names_has(names, file_id))
        return names_text_of(names, file_id);
    if (!facts_of(names, object)->file) {
        int32_t file = file_from_name(names, object);
        facts_of(names, object)->file = file + 1;
    }
    return facts_of(names, object)->file - 1;
}

void names_note_lustre(struct names *names, int32_t text)
{
    if (text >= 0)
        facts_of(names, text)->on_lustre = true;
}

bool names_claim_stripes(struct names *names, int32_t text)
{
    bool first = !facts_of(names, text)->has_stripes;
    facts_of(names, text)->has_stripes = true;
    return first;
}

struct parse_name place_of(const struct job *job, const char *path, bool on_lustre)
{
    const struct mount *mount = path[0] == '/' ? job_mount_of(job, path) : NULL;
    struct parse_name name = {path, mount ? mount->path : NULL, mount ? mount->type : NULL};
    if (!on_lustre)
        return name;
    /* The path leads through a link, so its mount is not known. */
    if (mount && strcmp(mount->type, "lustre") != 0 && strcmp(mount->type, "autofs") != 0)
        name.mount = NULL;
    name.fs_type = "lustre";
    return name;
}

int32_t names_send(struct names *names, int32_t text, const struct parse_name *place)
{
    if (text < 0)
        return -1;
    struct text_facts *facts = facts_of(names, text);
    if (facts->sent)
        return facts->sent - 1;
    const char *path = names_text(names, text);
    struct parse_name name = place ? *place : place_of(names->job, path, facts->on_lustre);
    name.text = path;
    if (!reading_send(names->reading, PARSE_NAME, &name))
        return -1;
    facts->sent = ++names->sent_count;
    return facts->sent - 1;
}
