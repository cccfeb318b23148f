/* strace's output, from version 4 on: one file, standard error, or the NAME.PID files of -ff, with
 * any of -f, -t, -tt, -ttt, -r, -T, -y, -yy, -Y, -n, -i, -k, -x and -C. A line's time is the start
 * of its call, in seconds. All calls are of the POSIX layer. */
#include "libparse/trace/strace/session.h"

#include <inttypes.h>
#include <stdlib.h>

#define BID_LINES 200
#define GOOD_OPTIONS "strace -f -ttt -T -y -o FILE"

static bool is_system_call(struct span name)
{
    static const char *const common[] = {"brk",  "mmap",   "futex",           "set_robust_list",
                                         "poll", "select", "restart_syscall", "clock_nanosleep",
                                         "rseq", "wait4",  "epoll_wait",      "exit_group"};
    for (size_t i = 0; i < call_type_count; i++)
        if (span_is(name, call_types[i].name))
            return true;
    for (size_t i = 0; i < COUNT_OF(common); i++)
        if (span_is(name, common[i]))
            return true;
    return false;
}

struct survey {
    int own, foreign, foreign_before; /* lines; the last are those before the first of strace's */
    bool convincing, summary, names_threads;
    int64_t thread; /* as the first call that returns it says */
};

static struct survey survey_head(const struct source *source)
{
    struct survey survey = {.thread = PARSE_NONE};
    struct span head = head_text(source), text;
    char room[SOURCE_HEAD_BYTES + 1];
    for (int count = 0; count < BID_LINES && head_next_line(&head, &text); count++) {
        text = plain_line(text, room);
        struct strace_line line = line_split(text);
        struct strace_result result = {0};
        bool call = (line.kind == LINE_CALL || line.kind == LINE_RESUMED) &&
                    line_ending(&line.body, &result) != ENDING_MISSING;
        if (is_summary_heading(text)) {
            survey.summary = !survey.foreign;
            break;
        }
        if (call || (line.kind == LINE_EXIT && (scan_word(&line.body, "exited with ") ||
                                                scan_word(&line.body, "killed by SIG")))) {
            if (!survey.own++)
                survey.foreign_before = survey.foreign;
            survey.convincing = survey.convincing || !call || is_system_call(line.name);
            survey.names_threads |= line.thread != PARSE_NONE;
            if (survey.thread == PARSE_NONE && span_is(line.name, "set_tid_address") &&
                result.known)
                survey.thread = result.value;
        } else if (line.kind != LINE_REMARK && !span_find(text, "strace: ")) {
            survey.foreign++;
        }
    }
    return survey;
}

static int strace_bid(const struct source *source, const struct parse_options *options)
{
    (void)options;
    struct survey survey = survey_head(source);
    if (!survey.convincing)
        return survey.summary ? 50 : 0;
    if (survey.own >= survey.foreign)
        return 70;
    /* A job's output with a trace in it, as opposed to a text that quotes a few lines. */
    return survey.own >= 20 && survey.own * 2 >= survey.foreign - survey.foreign_before ? 30 : 0;
}

static size_t strace_stem(const char *path)
{
    return pid_in_name(path) == PARSE_NONE ? 0 : (size_t)(strrchr(path, '.') - path);
}

/* The number may be a rank's or a rotated log's instead, and the file anything at all. */
static bool strace_is_part(const struct source *source)
{
    struct survey survey = survey_head(source);
    if (survey.names_threads || survey.foreign > survey.own || (source->size && !survey.own) ||
        strrchr(source->path, '.')[1] == '0')
        return false;
    if (survey.thread != PARSE_NONE)
        return survey.thread == pid_in_name(source->path);
    return pid_in_name(source->parts[0]) > 1 && strrchr(source->parts[0], '.')[1] != '0';
}

static void warn_of_losses(struct session *session)
{
    struct tally *tally = &session->replay.tally;
    struct reading *reading = tally->reading;
    /* A file that strace wrote with -o holds nothing else. */
    bool own_file = session->has_pid_column || session->feed.source->part_count;
    bool stops_early = session->cut || (session->began_with_exec && !session->ended);
    bool one_stream = session->has_several_threads && !session->feed.source->part_count;
    int64_t unfollowed = one_stream ? 0 : session->children_without_file;
    if (stops_early || unfollowed || session->lost_calls || session->replay.saw_queued_io ||
        (own_file && session->feed.rejected.bad_count))
        tally_mark_short(tally, 1U << PARSE_POSIX);
    if (stops_early)
        reading_warn(reading, PARSE_INCOMPLETE, "cut-trace",
                     "let strace run to the program's end, without -qq, and check the disk quota",
                     "the trace stops %s",
                     session->cut ? "in the middle of a line" : "before the program ends");
    if (unfollowed)
        reading_warn(reading, PARSE_INCOMPLETE, "untraced-children",
                     "trace with -f, or keep all the files of -ff together",
                     "the program started %" PRId64
                     " processes or threads that are not in the trace",
                     unfollowed);
    if (session->lost_calls)
        reading_warn(reading, PARSE_INCOMPLETE, "lost-calls",
                     "write the trace to a file of its own: " GOOD_OPTIONS,
                     "the start or the result of %" PRId64 " calls is missing",
                     session->lost_calls);
    if (session->replay.saw_queued_io)
        reading_warn(reading, PARSE_INCOMPLETE, "queued-io",
                     "for the trace, make the program use plain reads and writes if it can",
                     "the program uses io_uring or kernel AIO, whose transfers are not counted");
    lines_warn_rejected(&session->feed.rejected, own_file ? PARSE_DAMAGE : PARSE_DOUBT);
}

static void warn_of_doubts(struct session *session)
{
    const struct replay *replay = &session->replay;
    struct reading *reading = replay->tally.reading;
    enum strace_clock clock = session->feed.clock;
    if (clock == CLOCK_ABSENT)
        reading_warn(reading, PARSE_DOUBT, "no-times", "trace with -ttt -T",
                     "the trace does not say when calls were made%s",
                     session->feed.count > 1 ? ", so its files cannot be merged in order, and "
                                               "descriptors that threads share may be misread"
                                             : "");
    else if (clock != CLOCK_EPOCH)
        reading_warn(reading, PARSE_DOUBT, "no-common-clock", "trace with -ttt",
                     "times have no date and count from the first line, so they do not line up "
                     "with those of other traces");
    if (clock != CLOCK_ABSENT && !session->has_durations)
        reading_warn(reading, PARSE_DOUBT, "no-durations", "trace with -T",
                     "the trace does not say how long calls took");
    if (session->orphans && session->feed.count > 1)
        reading_warn(reading, PARSE_DOUBT, "unrelated-threads",
                     "give each run a name of its own, and add %process to any -e trace=",
                     "no call in the trace starts %" PRId64 " of its files' threads: they count as "
                     "processes, and may be from another run",
                     session->orphans);
    else if (session->orphans)
        reading_warn(reading, PARSE_DOUBT, "unrelated-threads",
                     "trace with -y, and add %process to any -e trace=",
                     "no call in the trace starts %" PRId64 " of its threads: they count as "
                     "processes%s",
                     session->orphans,
                     replay->saw_paths ? "" : ", and descriptors that they inherit have no names");
    if (!(replay->seen_ops & TALLY_TRANSFERS))
        reading_warn(reading, PARSE_DOUBT, "no-transfers",
                     "add %desc to any -e trace=", "the trace has no reads or writes");
}

static void strace_read(const struct source *source, struct reading *reading)
{
    struct session session = {.replay = {.tally = tally_open(reading, 0)},
                              .place = place_in_name(source->path, false),
                              .announced = PARSE_NONE};
    struct replay *replay = &session.replay;
    for (size_t i = 0; i < call_type_count; i++)
        if (parse_index_add(&replay->call_names, call_types[i].name, strlen(call_types[i].name)) <
            0)
            reading_out_of_memory(reading);
    if (feed_open(&session.feed, source, reading))
        for (struct strace_line line; feed_next(&session.feed, &line);)
            session_take_line(&session, &line);
    if (session.has_summary && !session.calls)
        reading_fail(reading, PARSE_UNSUPPORTED,
                     "only the summary of strace -c, which names no files; trace with: %s",
                     GOOD_OPTIONS);
    warn_of_losses(&session);
    warn_of_doubts(&session);
    tally_finish(&replay->tally);

    feed_close(&session.feed);
    tasks_clear(&replay->tasks);
    tally_close(&replay->tally);
    parse_index_clear(&replay->call_names);
    free(replay->inodes);
    free(replay->path.at);
    free(replay->command.at);
}

const struct reader strace_reader = {
    .name = "strace",
    .summary = "system calls from strace, in one file or the many of -ff",
    .bid = strace_bid,
    .trace_stem = strace_stem,
    .is_part = strace_is_part,
    .read = strace_read,
};
