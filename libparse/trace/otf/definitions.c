/* The records of NAME.0.def, and the processes, ranks and hosts that follow from them. */
#include "libparse/trace/otf/trace.h"

#include <ctype.h>

#define COMMUNICATOR 1

struct definition *otf_find(const struct otf_trace *trace, enum token_kind kind, uint64_t token)
{
    const struct parse_index *index = &trace->local_definitions[kind];
    int32_t number = index->count ? parse_index_find(index, &token, sizeof token) : -1;
    if (number < 0) {
        index = &trace->definitions[kind];
        number = parse_index_find(index, &token, sizeof token);
    }
    return number < 0 ? NULL : parse_index_value(index, number);
}

struct span otf_name(const struct otf_trace *trace, enum token_kind kind, uint64_t token)
{
    const struct definition *definition = otf_find(trace, kind, token);
    return span_of(definition ? parse_index_key(&trace->strings, definition->text) : "");
}

/* Takes the text up to the end of the first quoted string, and gives the inside of that. */
static struct span take_string(struct span *line)
{
    struct span rest = *line, before, inside;
    if (!scan_until(&rest, '"', &before) || !scan_until(&rest, '"', &inside))
        return span_of("");
    *line = rest;
    return inside;
}

/* A record that has a token, a name, and maybe a parent before or after the name. */
static bool define(struct otf_trace *trace, struct parse_index *index, struct span line)
{
    uint64_t token, parent = 0;
    if (!scan_numbers(&line, &token, 1))
        return false;
    bool has_parent = scan_numbers(&line, &parent, 1);
    struct span name = take_string(&line);
    if (!has_parent)
        scan_numbers(&line, &parent, 1);
    index->value_size = sizeof(struct definition);
    int32_t text = parse_index_add(&trace->strings, name.at, span_size(name));
    int32_t number = text < 0 ? -1 : parse_index_add(index, &token, sizeof token);
    if (number < 0)
        return reading_out_of_memory(trace->profile.tally.reading);
    *(struct definition *)parse_index_value(index, number) =
        (struct definition){.text = text, .number = -1, .parent = parent, .host = -1};
    return true;
}

static bool could_be_host(struct span name)
{
    for (const char *at = name.at; at < name.end; at++)
        if (!isalnum((unsigned char)*at) && *at != '-' && *at != '.')
            return false;
    return span_size(name) && !span_is(name, "All");
}

static void note_members(struct otf_trace *trace, struct span line)
{
    struct membership member;
    if (!scan_numbers(&line, &member.group, 1) ||
        !could_be_host(otf_name(trace, TOKEN_PROCESS_GROUP, member.group)))
        return;
    for (; scan_numbers(&line, &member.process, 1); scan_char(&line, ',')) {
        if (!parse_reserve(&trace->memberships, &trace->membership_capacity,
                           trace->membership_count + 1, sizeof member)) {
            reading_out_of_memory(trace->profile.tally.reading);
            return;
        }
        trace->memberships[trace->membership_count++] = member;
    }
}

static void take_comment(struct otf_trace *trace, struct span comment)
{
    struct span date;
    trace->buffer_filled |= span_find(comment, "This trace is incomplete") != NULL;
    if (scan_word(&comment, " Start: ") && scan_until(&comment, '(', &date))
        scan_unsigned(&comment, &trace->start_us);
}

static bool is_either(struct span keyword, const char *brief, const char *spelled)
{
    return span_is(keyword, brief) || span_is(keyword, spelled);
}

static bool take_definition(struct otf_trace *trace, struct parse_index *indexes, struct span line)
{
    static const char *const keywords[TOKEN_KINDS][2] = {
        [TOKEN_PROCESS] = {"DP", "DEFPROCESS"},
        [TOKEN_PROCESS_GROUP] = {"DPG", "DEFPROCESSGROUP"},
        [TOKEN_FUNCTION] = {"DF", "DEFFUNCTION"},
        [TOKEN_FUNCTION_GROUP] = {"DFG", "DEFFUNCTIONGROUP"},
        [TOKEN_FILE] = {"DFL", "DEFFILE"},
        [TOKEN_FILE_GROUP] = {"DFLG", "DEFFILEGROUP"},
        [TOKEN_KEY] = {"DK", "DEFKEYVALUE"},
    };
    struct span keyword = scan_keyword(&line);
    uint64_t number;
    for (enum token_kind kind = 0; kind < TOKEN_KINDS; kind++) {
        if (!is_either(keyword, keywords[kind][0], keywords[kind][1]))
            continue;
        bool defined = define(trace, &indexes[kind], line);
        if (kind == TOKEN_PROCESS_GROUP)
            note_members(trace, line);
        return defined;
    }
    if (is_either(keyword, "DTR", "DEFTIMERRESOLUTION")) {
        if (!scan_numbers(&line, &number, 1) || !number)
            return false;
        trace->tick_s = 1 / (double)number;
    } else if (is_either(keyword, "DTRG", "DEFTIMERANGE")) {
        return scan_numbers(&line, &trace->zero_tick, 1);
    } else if (is_either(keyword, "DUI", "DEFUNIQUEID")) {
        return scan_numbers(&line, &trace->unique_id, 1);
    } else if (is_either(keyword, "DCMT", "DEFCOMMENT")) {
        take_comment(trace, take_string(&line));
    } else if (is_either(keyword, "DCR", "DEFCREATOR") && !trace->creator.at) {
        text_append(&trace->creator, take_string(&line), trace->profile.tally.reading);
    } else if (is_either(keyword, "DPGA", "DEFPROCESSORGROUPATTR") &&
               scan_numbers(&line, &number, 1)) {
        struct definition *group = otf_find(trace, TOKEN_PROCESS_GROUP, number);
        if (group)
            group->traits = COMMUNICATOR;
    }
    return span_size(keyword) || !span_size(line) || *line.at == '#';
}

bool otf_read_definitions(struct otf_trace *trace, uint64_t stream)
{
    struct otf_file file;
    for (enum token_kind kind = 0; kind < TOKEN_KINDS; kind++)
        parse_index_clear(&trace->local_definitions[kind]);
    if (!otf_file_open(&file, trace, stream, "def"))
        return false;
    for (struct span line; lines_next(&file.lines, &line) && !file.lines.cut;)
        if (!take_definition(trace, stream ? trace->local_definitions : trace->definitions,
                             span_trim(line)))
            otf_file_reject(&file, line);
    otf_file_close(&file, false);
    return true;
}

static uint64_t main_thread(const struct otf_trace *trace, uint64_t process)
{
    const struct definition *definition = otf_find(trace, TOKEN_PROCESS, process);
    return (definition && definition->parent ? definition->parent : process) &
           ((1U << RANK_BITS) - 1);
}

int64_t otf_rank(const struct otf_trace *trace, uint64_t process)
{
    uint64_t id = main_thread(trace, process);
    return id ? (int64_t)id - 1 : PARSE_NONE;
}

int32_t otf_process(struct otf_trace *trace, uint64_t process)
{
    const struct definition *leader = otf_find(trace, TOKEN_PROCESS, main_thread(trace, process));
    return tally_process(
        &trace->profile.tally, otf_rank(trace, process), PARSE_NONE,
        leader && leader->host >= 0 ? parse_index_key(&trace->strings, leader->host) : NULL);
}

void otf_send_processes(struct otf_trace *trace)
{
    for (size_t i = 0; i < trace->membership_count; i++) {
        const struct membership *member = &trace->memberships[i];
        const struct definition *group = otf_find(trace, TOKEN_PROCESS_GROUP, member->group);
        struct definition *process = otf_find(trace, TOKEN_PROCESS, member->process);
        if (process && process->host < 0 && group && group->traits != COMMUNICATOR)
            process->host = group->text;
    }
    const struct parse_index *processes = &trace->definitions[TOKEN_PROCESS];
    for (int32_t i = 0; (size_t)i < processes->count; i++) {
        uint64_t id;
        memcpy(&id, parse_index_key(processes, i), sizeof id);
        otf_process(trace, id);
    }
}
