#include "libparse/trace/tests/sums.h"

#include <inttypes.h>
#include <stdlib.h>

static bool is_named(const struct parsed *p, int32_t number, const char *name)
{
    size_t size = strlen(name);
    return strncmp(p->name[number].text, name, name[size - 1] == '*' ? size - 1 : size + 1) == 0;
}

static void add_known(int64_t *sum, int64_t value)
{
    if (value != PARSE_NONE && __builtin_add_overflow(*sum, value, sum))
        *sum = INT64_MAX;
}

struct file_sums sum_file(const struct parsed *p, enum parse_layer layer, const char *name)
{
    struct file_sums sums = {0};
    for (size_t i = 0; i < p->totals_count; i++) {
        const struct parse_totals *totals = &p->totals[i];
        if (totals->layer != layer || !is_named(p, totals->name, name))
            continue;
        for (int op = PARSE_READ; op <= PARSE_WRITE; op++) {
            add_known(&sums.calls[op], totals->transfer[op].calls);
            add_known(&sums.bytes[op], totals->transfer[op].bytes);
            add_known(&sums.collective[op], totals->transfer[op].collective);
            sums.busy_s[op] += totals->transfer[op].busy_s;
        }
        add_known(&sums.opens, totals->opens);
        add_known(&sums.seeks, totals->seeks);
        add_known(&sums.syncs, totals->syncs);
        sums.meta_s += totals->meta_s;
        sums.sync_s += totals->sync_s;
    }
    return sums;
}

static bool is_like(const struct parsed *p, size_t event, const char *name, enum parse_op op)
{
    return p->event[event].op == op && is_named(p, p->event[event].name, name);
}

int64_t count_events(const struct parsed *p, const char *name, enum parse_op op, bool failed)
{
    int64_t count = 0;
    for (size_t i = 0; i < p->event_count; i++)
        count += is_like(p, i, name, op) && p->event[i].failed == failed;
    return count;
}

const char *offsets_of(const struct parsed *p, const char *name, enum parse_op op)
{
    const char *list = "";
    for (size_t i = 0; i < p->event_count; i++)
        if (is_like(p, i, name, op) && !p->event[i].failed)
            list = p->event[i].offset == PARSE_NONE
                       ? text_of("%s ?", list)
                       : text_of("%s %" PRId64, list, p->event[i].offset);
    return list + (*list != '\0');
}

const struct parse_event *first_event(const struct parsed *p, const char *name, enum parse_op op)
{
    for (size_t i = 0; i < p->event_count; i++)
        if (is_like(p, i, name, op))
            return &p->event[i];
    cr_assert_fail("%s has no %s of %s", p->end.path, parse_op_names[op], name);
    abort();
}

void check_consistent(const struct parsed *p)
{
    int64_t bytes[PARSE_LAYERS][2] = {0};
    for (size_t i = 0; i < p->event_count; i++) {
        const struct parse_event *event = &p->event[i];
        if (event->duration_s < 0 || isinf(event->start_s) || event->process < 0 ||
            (event->offset < 0 && event->offset != PARSE_NONE) ||
            (event->failed && event->bytes > 0))
            cr_assert_fail("%s: event %zu is impossible", p->end.path, i);
        if (event->op <= PARSE_WRITE)
            add_known(&bytes[event->layer][event->op], event->bytes);
    }
    for (size_t i = 0; i < p->totals_count; i++)
        if (p->totals[i].transfer[0].calls == PARSE_NONE && p->totals[i].transfer[0].bytes >= 0)
            return; /* iotime.stp has bytes without calls */
    for (enum parse_layer layer = 0; layer < PARSE_LAYERS; layer++)
        if (memcmp(sum_file(p, layer, "*").bytes, bytes[layer], sizeof bytes[layer]) != 0)
            cr_assert_fail("%s: totals and events differ", p->end.path);
}

void expect_moved(const struct parsed *p, enum parse_layer layer, const char *name, int64_t reads,
                  int64_t read_bytes, int64_t writes, int64_t written_bytes)
{
    struct file_sums sums = sum_file(p, layer, name);
    cr_expect(sums.calls[PARSE_READ] == reads && sums.bytes[PARSE_READ] == read_bytes &&
                  sums.calls[PARSE_WRITE] == writes && sums.bytes[PARSE_WRITE] == written_bytes,
              "%s: %s %s has reads %" PRId64 " / %" PRId64 ", writes %" PRId64 " / %" PRId64,
              p->end.path, parse_layer_names[layer], name, sums.calls[PARSE_READ],
              sums.bytes[PARSE_READ], sums.calls[PARSE_WRITE], sums.bytes[PARSE_WRITE]);
}

void expect_checkpoint(const struct parsed *p, const char *folder, int rank)
{
    const char *name = text_of("%sckpt.%d", folder, rank);
    int64_t blocks = INT64_C(4) * (rank + 1);
    expect_moved(p, PARSE_POSIX, name, 3, 11000, blocks + 1, blocks * 65536 + 1000);
    cr_expect_eq(count_events(p, name, PARSE_WRITE, true), 1);
    if (!*folder)
        return; /* SystemTap, which has neither folders nor these calls */
    struct file_sums sums = sum_file(p, PARSE_POSIX, name);
    const struct parse_process *process = &p->process[first_event(p, name, PARSE_WRITE)->process];
    cr_expect(sums.opens == 2 && sums.seeks == 2 && sums.syncs == 1, "%s: %s", p->end.path, name);
    cr_expect(sums.sync_s > 0 && sums.sync_s < sums.busy_s[PARSE_WRITE] && sums.meta_s > 0);
    cr_expect_eq(process->rank, rank);
    cr_expect_str_eq(process->host, rank < 2 ? "node01" : "node02");
}

void expect_messages(const struct parsed *p, int64_t messages, int64_t bytes)
{
    for (size_t i = 0; i < p->message_count; i++) {
        messages -= p->message[i].messages;
        bytes -= p->message[i].bytes;
    }
    cr_expect(messages == 0 && bytes == 0, "%s: messages differ", p->end.path);
}

void expect_warning(const struct parsed *p, const char *code, enum parse_severity severity)
{
    const struct parse_warning *warning = find_warning(p, code);
    cr_expect(warning && warning->severity == severity, "%s: no %s", p->end.path, code);
}
