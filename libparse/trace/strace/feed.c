#include "libparse/trace/strace/feed.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define DAY_NS (86400 * NS_PER_S)
/* A time of day that falls back further than summer time does belongs to the next day. */
#define SLACK_NS (7200 * NS_PER_S)
#define ALL_BUFFERS_BYTES ((size_t)16 << 20)
#define SMALLEST_BUFFER ((size_t)4 << 10)
#define LARGEST_BUFFER ((size_t)128 << 10)
#define LOOK_AHEAD_LINES 20000

int64_t pid_in_name(const char *path)
{
    const char *name = base_name(path), *dot = strrchr(name, '.');
    struct span digits = span_of(dot && dot > name ? dot + 1 : "");
    uint64_t pid;
    return span_size(digits) <= 7 && scan_unsigned(&digits, &pid) && !span_size(digits)
               ? (int64_t)pid
               : PARSE_NONE;
}

static size_t fill_from_file(struct lines *lines, char *buffer, size_t size)
{
    int fd = open(lines->input, O_RDONLY | O_CLOEXEC);
    ssize_t count = fd < 0 ? -1 : pread(fd, buffer, size, lines->offset);
    if (count < 0)
        reading_fail(lines->reading, PARSE_SYSTEM, "cannot read %s: %m", base_name(lines->input));
    if (fd >= 0)
        close(fd);
    return count < 0 ? 0 : (size_t)count;
}

/* Starts with a buffer of `size` bytes, which only a long line makes larger. */
static void give_buffer(struct lines *lines, size_t size)
{
    lines->buffer = malloc(size + 1);
    lines->capacity = lines->buffer ? size : 0;
}

static void open_stream(struct feed *feed, struct stream *stream, size_t buffer_size)
{
    stream->lines = lines_open(feed->source, feed->reading);
    if (stream->file) {
        stream->lines.fill = fill_from_file;
        stream->lines.input = stream->file;
        give_buffer(&stream->lines, buffer_size);
    }
}

static int64_t on_or_after(int64_t time_of_day_ns, int64_t reference_ns)
{
    int64_t behind_ns = reference_ns - SLACK_NS - time_of_day_ns;
    if (behind_ns <= 0 || behind_ns > INT64_MAX / 2)
        return time_of_day_ns;
    return time_of_day_ns + (behind_ns + DAY_NS - 1) / DAY_NS * DAY_NS;
}

static bool advance(struct feed *feed, struct stream *stream)
{
    struct span text;
    if (!lines_next(&stream->lines, &text))
        return false;
    struct strace_line *line = &stream->next;
    *line = line_split(lines_plain(&stream->lines, text));
    /* Under -ff, the line that -r counts from may be in any file. */
    if (line->clock == CLOCK_DELTA && feed->count > 1)
        line->clock = CLOCK_ABSENT;
    if (feed->clock == CLOCK_ABSENT && line->clock != CLOCK_ABSENT && line->kind != LINE_REMARK) {
        feed->clock = line->clock;
        feed->zero_ns = line->clock == CLOCK_DELTA ? 0 : line->time_ns;
    }
    if (line->clock != feed->clock)
        line->clock = CLOCK_ABSENT;
    if (line->clock == CLOCK_EPOCH)
        stream->time_ns = line->time_ns;
    else if (line->clock == CLOCK_OF_DAY)
        stream->time_ns = on_or_after(line->time_ns, stream->time_ns);
    else if (line->clock == CLOCK_DELTA && stream->time_ns < INT64_MAX / 2)
        stream->time_ns += line->time_ns;
    if (stream->file)
        line->thread = stream->thread;
    return true;
}

static int compare_first_lines(const void *left, const void *right)
{
    const struct stream *a = left, *b = right;
    if (a->time_ns != b->time_ns)
        return a->time_ns < b->time_ns ? -1 : 1;
    if (a->begins_with_exec != b->begins_with_exec)
        return a->begins_with_exec ? -1 : 1;
    return (a->thread > b->thread) - (a->thread < b->thread);
}

static void order_files(struct feed *feed)
{
    const struct stream *eldest = feed->streams;
    for (size_t i = 0; i < feed->count; i++) {
        struct stream *stream = &feed->streams[i];
        stream->file = feed->source->parts[i];
        stream->thread = pid_in_name(stream->file);
        open_stream(feed, stream, SMALLEST_BUFFER);
        if (advance(feed, stream))
            stream->begins_with_exec = span_is(stream->next.name, "execve");
        else
            stream->time_ns = INT64_MAX;
        lines_close(&stream->lines);
        if (stream->begins_with_exec != eldest->begins_with_exec ? stream->begins_with_exec
                                                                 : stream->thread < eldest->thread)
            eldest = stream;
    }
    int64_t eldest_ns = eldest->time_ns;
    for (size_t i = 0; feed->clock == CLOCK_OF_DAY && i < feed->count; i++)
        feed->streams[i].time_ns = on_or_after(feed->streams[i].time_ns, eldest_ns);
    qsort(feed->streams, feed->count, sizeof *feed->streams, compare_first_lines);
    feed->zero_ns = feed->streams[0].time_ns;
    for (size_t i = 0; i < feed->count; i++)
        if (parse_index_add(&feed->by_thread, &feed->streams[i].thread, sizeof(int64_t)) < 0)
            reading_out_of_memory(feed->reading);
}

bool feed_open(struct feed *feed, const struct source *source, struct reading *reading)
{
    size_t count = source->part_count ? source->part_count : 1;
    *feed = (struct feed){.source = source,
                          .reading = reading,
                          .streams = calloc(count, sizeof *feed->streams),
                          .heap = calloc(count, sizeof(struct stream *)),
                          .look_ahead_bytes = source->size * 4 + (1 << 24),
                          .rejected = {.reading = reading}};
    if (!feed->streams || !feed->heap)
        return reading_out_of_memory(reading);
    feed->count = count;
    if (source->part_count)
        order_files(feed);
    return reading->status == PARSE_OK;
}

/* Where times do not tell, a child runs before its parent goes on, as if that waited for it. */
static bool goes_before(const struct stream *a, const struct stream *b)
{
    return a->time_ns != b->time_ns ? a->time_ns < b->time_ns : a->turn > b->turn;
}

static void heap_push(struct feed *feed, struct stream *stream)
{
    size_t at = feed->heap_size++;
    for (; at && goes_before(stream, feed->heap[(at - 1) / 2]); at = (at - 1) / 2)
        feed->heap[at] = feed->heap[(at - 1) / 2];
    feed->heap[at] = stream;
}

static struct stream *heap_pop(struct feed *feed)
{
    struct stream *first = feed->heap[0], *last = feed->heap[--feed->heap_size];
    size_t at = 0;
    for (size_t child = 1; child < feed->heap_size; at = child, child = 2 * at + 1) {
        child +=
            child + 1 < feed->heap_size && goes_before(feed->heap[child + 1], feed->heap[child]);
        if (!goes_before(feed->heap[child], last))
            break;
        feed->heap[at] = feed->heap[child];
    }
    feed->heap[at] = last;
    return first;
}

static void queue_next_line(struct feed *feed, struct stream *stream)
{
    if (advance(feed, stream))
        heap_push(feed, stream);
    else
        lines_close(&stream->lines);
}

static void start_stream(struct feed *feed, struct stream *stream)
{
    size_t share = ALL_BUFFERS_BYTES / feed->count;
    if (stream->turn)
        return;
    stream->turn = ++feed->turns;
    if (stream->time_ns < feed->now_ns)
        stream->time_ns = feed->now_ns;
    open_stream(feed, stream,
                share < SMALLEST_BUFFER  ? SMALLEST_BUFFER
                : share > LARGEST_BUFFER ? LARGEST_BUFFER
                                         : share);
    queue_next_line(feed, stream);
}

bool feed_start_thread(struct feed *feed, int64_t thread)
{
    int32_t number = parse_index_find(&feed->by_thread, &thread, sizeof thread);
    if (number >= 0)
        start_stream(feed, &feed->streams[number]);
    return number >= 0;
}

bool feed_next(struct feed *feed, struct strace_line *line)
{
    if (feed->current)
        queue_next_line(feed, feed->current);
    while (feed->unstarted < feed->count &&
           (!feed->heap_size || feed->streams[feed->unstarted].time_ns < feed->heap[0]->time_ns))
        start_stream(feed, &feed->streams[feed->unstarted++]);
    feed->current = feed->heap_size ? heap_pop(feed) : NULL;
    if (!feed->current || feed->reading->status != PARSE_OK)
        return false;
    *line = feed->current->next;
    feed->now_ns = feed->current->time_ns;
    feed->time_s =
        line->clock == CLOCK_ABSENT ? NAN : (double)(feed->now_ns - feed->zero_ns) / NS_PER_S;
    feed->cut = feed->current->lines.cut;
    return true;
}

int64_t feed_find_parent(struct feed *feed, int64_t child)
{
    const struct lines *own = &feed->current->lines;
    if (feed->current->file || feed->look_ahead_bytes <= 0)
        return PARSE_NONE;
    struct lines ahead = lines_open(feed->source, feed->reading);
    int64_t start = own->offset - (int64_t)(own->size - own->start), parent = PARSE_NONE;
    ahead.offset = start;
    ahead.ending = own->ending;
    give_buffer(&ahead, SMALLEST_BUFFER);
    for (struct span text;
         parent == PARSE_NONE && ahead.number < LOOK_AHEAD_LINES && lines_next(&ahead, &text);) {
        struct strace_line line = line_split(lines_plain(&ahead, text));
        struct strace_result result;
        if (line.kind == LINE_RESUMED &&
            (span_find(line.name, "clone") || span_find(line.name, "fork")) &&
            line_ending(&line.body, &result) == ENDING_RESULT && result.value == child)
            parent = line.thread;
    }
    feed->look_ahead_bytes -= ahead.offset - start;
    lines_close(&ahead);
    return parent;
}

void feed_reject(struct feed *feed, struct span text)
{
    lines_reject_in(&feed->rejected, feed->current->file, feed->current->lines.number, text);
}

void feed_close(struct feed *feed)
{
    for (size_t i = 0; i < feed->count; i++)
        lines_close(&feed->streams[i].lines);
    parse_index_clear(&feed->by_thread);
    free(feed->streams);
    free(feed->heap);
}
