/* The sink behind parse_all(). */
#include "libparse/tests/support.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

struct collector {
    struct parsed *first, **last, *current;
};

/* cr_assert() reports every success to the runner, which is too slow to do per record. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            cr_assert_fail("%s: contract broken: %s", p->begin.path, #condition);                  \
    } while (0)

#define APPEND(name)                                                                               \
    append(&p->name, &p->name##_count, &p->name##_capacity, record, sizeof *p->name)

static void *copy(const void *data, size_t size)
{
    void *room = keep(malloc(size + 1));
    return size ? memcpy(room, data, size) : room;
}

static void own(const char **text)
{
    if (*text)
        *text = keep(strdup(*text));
}

static void *append(void *items, size_t *count, size_t *capacity, const void *record, size_t size)
{
    char **array = items;
    if (*count == *capacity) {
        *capacity = *capacity * 2 + 16;
        char *larger = keep(malloc(*capacity * size));
        *array = *count ? memcpy(larger, *array, *count * size) : larger;
    }
    return memcpy(*array + (*count)++ * size, record, size);
}

static void check_use(const struct parsed *p, int32_t name, int32_t process)
{
    REQUIRE(name >= 0 && (size_t)name < p->name_count);
    REQUIRE(process >= PARSE_ALL_PROCESSES && process < (int64_t)p->process_count);
}

static void take_counters(struct parsed *p, const void *record)
{
    struct parse_counters *counters = APPEND(counters);
    const struct parse_module *module = parse_module(counters->module);
    REQUIRE(counters->name >= PARSE_NO_NAME && counters->name < (int64_t)p->name_count);
    union parse_cell *values = copy(counters->values, module->counter_count * sizeof *values);
    for (size_t i = 0; i < module->counter_count; i++)
        if (module->counters[i].type == PARSE_TEXT)
            own(&values[i].text);
    counters->values = values;
}

static void take_log_record(struct parsed *p, enum parse_kind kind, const void *record)
{
    if (kind == PARSE_RUN) {
        p->run = *(const struct parse_run *)record;
        p->has_run = true;
        own(&p->run.user), own(&p->run.command), own(&p->run.version);
    } else if (kind == PARSE_NAME) {
        struct parse_name *name = APPEND(name);
        REQUIRE(name->text);
        own(&name->text), own(&name->mount), own(&name->fs_type);
    } else if (kind == PARSE_PROCESS) {
        struct parse_process process = *(const struct parse_process *)record;
        REQUIRE(process.index >= 0 && (size_t)process.index <= p->process_count);
        if ((size_t)process.index == p->process_count)
            APPEND(process);
        own(&process.host);
        p->process[process.index] = process;
    } else if (kind == PARSE_ACTIVITY) {
        REQUIRE((size_t)((const struct parse_activity *)record)->process < p->process_count);
    } else if (kind == PARSE_TOTALS) {
        const struct parse_totals *totals = APPEND(totals);
        check_use(p, totals->name, totals->process);
    } else if (kind == PARSE_EVENT) {
        const struct parse_event *event = APPEND(event);
        check_use(p, event->name, event->process);
    } else if (kind == PARSE_HEATMAP) {
        struct parse_heatmap *heatmap = APPEND(heatmap);
        check_use(p, heatmap->name, heatmap->process);
        for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
            heatmap->bytes[op] = copy(heatmap->bytes[op], heatmap->bins * sizeof(int64_t));
    } else if (kind == PARSE_STRIPES) {
        struct parse_stripes *stripes = APPEND(stripes);
        check_use(p, stripes->name, PARSE_ALL_PROCESSES);
        stripes->targets = copy(stripes->targets, stripes->count * sizeof(int64_t));
    } else if (kind == PARSE_MESSAGE) {
        APPEND(message);
    } else if (kind == PARSE_FUNCTION) {
        struct parse_function *function = APPEND(function);
        REQUIRE(function->process >= 0 && (size_t)function->process < p->process_count);
        own(&function->name), own(&function->category);
    } else {
        take_counters(p, record);
    }
}

static bool take(void *context, enum parse_kind kind, const void *record)
{
    struct collector *collector = context;
    if (!collector->current) {
        *collector->last = collector->current = keep(calloc(1, sizeof(struct parsed)));
        collector->last = &collector->current->next;
    }
    struct parsed *p = collector->current;
    if (kind == PARSE_BEGIN) {
        p->begin = *(const struct parse_begin *)record;
        own(&p->begin.path);
    } else if (kind == PARSE_RESTART) {
        *p = (struct parsed){.begin = p->begin};
    } else if (kind == PARSE_END) {
        p->end = *(const struct parse_end *)record;
        own(&p->end.path), own(&p->end.message);
        collector->current = NULL;
    } else if (kind == PARSE_JOB) {
        struct parse_job *job = APPEND(job);
        for (int field = 0; field < PARSE_TEXT_FIELDS; field++)
            if (job->known >> field & 1)
                own(&job->value[field].text);
    } else if (kind == PARSE_SAMPLE) {
        struct parse_sample *sample = APPEND(sample);
        own(&sample->step), own(&sample->host);
    } else if (kind == PARSE_WARNING) {
        struct parse_warning *warning = APPEND(warning);
        own(&warning->code), own(&warning->message), own(&warning->advice);
    } else {
        take_log_record(p, kind, record);
    }
    return true;
}

struct parsed *parse_all(const char *path, const struct parse_options *options)
{
    static const struct parse_options defaults = {0};
    struct collector collector = {.last = &collector.first};
    struct parse_sink sink = {take, &collector};
    struct parse_walk *walk = parse_walk_open(path);
    for (struct parse_file file; parse_walk_next(walk, &file); parse_file_free(&file))
        parse_file(&file, options ? options : &defaults, &sink);
    parse_walk_close(walk);
    return collector.first;
}

struct parsed *parse_one(const char *path, const struct parse_options *options)
{
    struct parsed *parsed = parse_all(path, options);
    if (!parsed || parsed->next) {
        cr_assert_fail("%s: not exactly one input", path);
        abort();
    }
    cr_assert_eq(parsed->end.status, PARSE_OK, "%s: %s", path, parsed->end.message);
    return parsed;
}

const struct parse_warning *find_warning(const struct parsed *parsed, const char *code)
{
    for (size_t i = 0; i < parsed->warning_count; i++)
        if (strcmp(parsed->warning[i].code, code) == 0)
            return &parsed->warning[i];
    return NULL;
}
