/* The Open Trace Format, version 1, as VampirTrace writes it: NAME.otf lists the streams,
 * NAME.0.def[.z] has the definitions and NAME.STREAM.events[.z] the events. Records are lines of
 * upper-case keywords, short or long, and lower-case hexadecimal numbers. Times are in ticks.
 * libotf is not used: with zlib 1.2.13 and later it reads no compressed events. */
#include "libparse/trace/otf/trace.h"

#include <inttypes.h>
#include <stdlib.h>

#define DEFAULT_TICK_S 1e-6
#define ZLIB_FIRST_BYTE 0x78
#define COPY_AGAIN "copy all of the trace's files again, and check the disk quota"

static size_t otf_stem(const char *path)
{
    static const char *const of_streams[] = {".events", ".def", ".snaps", ".stats", ".marker"};
    struct span name = span_of(base_name(path));
    if (take_suffix(&name, ".otf") || take_suffix(&name, ".uctl") || take_suffix(&name, ".thumb"))
        return (size_t)(name.end - path);
    take_suffix(&name, ".z");
    for (size_t i = 0; i < COUNT_OF(of_streams); i++) {
        if (!take_suffix(&name, of_streams[i]))
            continue;
        const char *dot = memrchr(name.at, '.', span_size(name));
        struct span stream = {dot ? dot + 1 : name.end, name.end};
        uint64_t number;
        return scan_hex(&stream, &number) && !span_size(stream) && dot > name.at
                   ? (size_t)(dot - path)
                   : 0;
    }
    return 0;
}

static bool has_suffix(const struct source *source, const char *suffix)
{
    struct span path = span_of(source->path);
    return take_suffix(&path, suffix);
}

/* STREAM:PROCESS,PROCESS,... Gives the number of processes, which is 0 for any other line. */
static size_t scan_stream(struct span line, uint64_t *stream)
{
    size_t count = 0;
    uint64_t process;
    line = span_trim(line);
    if (!scan_hex(&line, stream) || !scan_char(&line, ':'))
        return 0;
    for (; scan_hex(&line, &process); scan_char(&line, ','))
        count++;
    return span_size(line) ? 0 : count;
}

static bool is_control_file(const struct source *source)
{
    return strncmp(source->head, "<VTUCTL ", strlen("<VTUCTL ")) == 0;
}

static int otf_bid(const struct source *source, const struct parse_options *options)
{
    (void)options;
    struct span head = head_text(source), line;
    uint64_t number;
    if (is_control_file(source))
        return 80;
    if (!otf_stem(source->path))
        return 0;
    head.at += strspn(head.at, " \r\n");
    if (has_suffix(source, ".otf"))
        return head_next_line(&head, &line) && scan_stream(line, &number) ? 100 : 0;
    /* Only to say what is missing. */
    if (has_suffix(source, ".events.z"))
        return source->head[0] == ZLIB_FIRST_BYTE ? 20 : 0;
    return has_suffix(source, ".events") && scan_hex(&head, &number) && span_find(head, "\n*") ? 20
                                                                                               : 0;
}

static void start_run(struct otf_trace *trace)
{
    struct parse_run *run = &trace->profile.tally.run;
    const uint64_t ids[] = {trace->unique_id, trace->start_us};
    run->version = trace->creator.at;
    if (trace->unique_id || trace->start_us)
        run->origin = trace_origin(
            span_of(""), (struct span){(const char *)ids, (const char *)ids + sizeof ids});
    if (!trace->start_us)
        return;
    trace->zero_tick = 0;
    run->origin_time = (double)trace->start_us / 1e6;
    run->exact_start = true;
    tally_moment(&trace->profile.tally, 0);
}

static void read_streams(struct otf_trace *trace)
{
    struct reading *reading = trace->profile.tally.reading;
    struct lines lines = lines_open(trace->source, reading);
    struct parse_index done = {0};
    size_t listed = 0;
    for (struct span line; lines_next(&lines, &line);) {
        uint64_t stream;
        size_t before = done.count, processes = scan_stream(line, &stream);
        if (!processes) {
            if (span_size(span_trim(line)))
                lines_reject_in(&trace->rejected, trace->source->path, lines.number, line);
        } else if (parse_index_add(&done, &stream, sizeof stream) < 0) {
            reading_out_of_memory(reading);
        } else if (done.count > before && stream) {
            listed += processes;
            otf_read_definitions(trace, stream);
            otf_read_events(trace, stream);
            profile_relieve(&trace->profile);
        }
    }
    /* An anchor that was cut leaves out processes that the definitions have. */
    if (listed < trace->definitions[TOKEN_PROCESS].count)
        otf_note_loss(&trace->cut, trace->source->path);
    parse_index_clear(&done);
    lines_close(&lines);
}

static void warn_of_losses(struct otf_trace *trace)
{
    struct reading *reading = trace->profile.tally.reading;
    if (trace->buffer_filled || trace->missing.files || trace->damaged.files || trace->cut.files ||
        trace->rejected.bad_count || trace->undefined_files)
        tally_mark_short(&trace->profile.tally, PROFILE_LAYERS);
    if (trace->buffer_filled)
        reading_warn(
            reading, PARSE_INCOMPLETE, "buffer-full",
            "run with VT_MAX_FLUSHES=0, or a larger VT_BUFFER_SIZE",
            "the trace is incomplete: VampirTrace stopped recording when its buffer filled");
    if (trace->missing.files)
        reading_warn(reading, PARSE_INCOMPLETE, "missing-files", COPY_AGAIN,
                     "the events of %" PRId64 " %s missing; the first is stream %s",
                     trace->missing.files, trace->missing.files == 1 ? "stream are" : "streams are",
                     trace->missing.first);
    if (trace->damaged.files)
        reading_warn(reading, PARSE_DAMAGE, "damaged-stream", COPY_AGAIN,
                     "%s is cut or damaged (%" PRId64 " of the trace's files in all)",
                     trace->damaged.first, trace->damaged.files);
    if (trace->cut.files)
        reading_warn(reading, PARSE_INCOMPLETE, "cut-trace", COPY_AGAIN,
                     "%s stops early (%" PRId64 " of the trace's files in all)", trace->cut.first,
                     trace->cut.files);
    if (trace->undefined_files)
        reading_warn(reading, PARSE_DAMAGE, "undefined-files", COPY_AGAIN,
                     "%" PRId64 " calls are on files that the definitions do not name",
                     trace->undefined_files);
    lines_warn_rejected(&trace->rejected, PARSE_DAMAGE);
}

static bool is_readable(const struct source *source, struct reading *reading)
{
    const char *name = base_name(source->path);
    int stem = (int)otf_stem(name);
    if (is_control_file(source))
        return reading_fail(reading, PARSE_UNSUPPORTED,
                            "a VampirTrace trace that was not unified; in its folder, run: "
                            "vtunify %.*s",
                            stem ? stem : (int)strlen("NAME"), stem ? name : "NAME");
    if (!has_suffix(source, ".otf"))
        return reading_fail(
            reading, PARSE_UNSUPPORTED,
            "part of an OTF trace whose %.*s.otf is missing or unreadable; keep the "
            "files together, or if the run made none, run: vtunify %.*s",
            stem, name, stem, name);
    return source->file ||
           reading_fail(reading, PARSE_UNSUPPORTED,
                        "only the index of an OTF trace; import the folder that has all its files");
}

static void otf_read(const struct source *source, struct reading *reading)
{
    if (!is_readable(source, reading))
        return;
    struct otf_trace trace = {.profile = profile_open(reading),
                              .source = source,
                              .tick_s = DEFAULT_TICK_S,
                              .rejected = {.reading = reading}};
    const char *name = base_name(source->path);
    if (!otf_read_definitions(&trace, 0))
        reading_fail(reading, PARSE_TRUNCATED,
                     "the definitions, %.*s.0.def or .def.z, are missing; " COPY_AGAIN,
                     (int)otf_stem(name), name);
    else if (!trace.definitions[TOKEN_PROCESS].count)
        reading_fail(reading, PARSE_CORRUPT,
                     "the definitions in %.*s.0.def name no process; " COPY_AGAIN,
                     (int)otf_stem(name), name);
    start_run(&trace);
    otf_send_processes(&trace);
    read_streams(&trace);
    warn_of_losses(&trace);
    profile_finish(&trace.profile);

    profile_close(&trace.profile);
    parse_index_clear(&trace.strings);
    for (enum token_kind kind = 0; kind < TOKEN_KINDS; kind++) {
        parse_index_clear(&trace.definitions[kind]);
        parse_index_clear(&trace.local_definitions[kind]);
    }
    free(trace.memberships);
    free(trace.scratch.at);
    free(trace.creator.at);
}

const struct reader otf_reader = {
    .name = "otf",
    .summary = "VampirTrace's Open Trace Format: NAME.otf and the files beside it",
    .bid = otf_bid,
    .trace_stem = otf_stem,
    .read = otf_read,
};
