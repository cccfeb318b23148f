#include "libparse/trace/strace/session.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Stands in for the calls that the replay has no use for. */
#define MOST_INHERITED 4000000

static const struct call_type other_call = {.name = ""};

bool is_summary_heading(struct span text)
{
    text = span_trim(text);
    return scan_word(&text, "% time ") && span_find(text, " syscall");
}

static struct reading *reading_of(struct session *session)
{
    return session->replay.tally.reading;
}

static struct task *start_task(struct session *session, int64_t id, struct task *parent)
{
    struct sharing sharing = {0};
    if (parent) {
        sharing = clone_sharing(text_span(&parent->arguments));
        parent->adopted = id;
    }
    struct task *task = task_start(&session->replay.tasks, id, parent, sharing);
    if (!task)
        reading_out_of_memory(reading_of(session));
    return task;
}

static bool is_forking(const struct task *task)
{
    return task && task->pending && task->pending->traits & MAKES_TASK;
}

/* A child can speak before the call that made it returns. */
static struct task *find_parent(struct session *session, int64_t child)
{
    struct task *parent = NULL;
    if (session->forking > 1)
        parent = task_find(&session->replay.tasks, feed_find_parent(&session->feed, child));
    if (is_forking(parent) || !session->forking)
        return parent;
    for (parent = session->replay.tasks.newest; parent; parent = parent->older)
        if (is_forking(parent) && parent->adopted == PARSE_NONE)
            break;
    return parent;
}

static void name_first_task(struct session *session, int64_t id)
{
    struct task *first = session->first;
    if (!task_set_id(&session->replay.tasks, first, id))
        reading_out_of_memory(reading_of(session));
    struct parse_process process = {first->process, session->place.rank, id,
                                    session->place.host[0] ? session->place.host : NULL};
    reading_send(reading_of(session), PARSE_PROCESS, &process);
}

static struct task *meet_task(struct session *session, const struct strace_line *line)
{
    struct task *first = session->first;
    if (!session->has_threads) {
        int64_t id = line->thread == PARSE_NONE ? session->announced : line->thread;
        return session->first = start_task(session, id, NULL);
    }
    /* On standard error, lines name their thread only while there are several. */
    if (line->thread == PARSE_NONE)
        return first ? first : session->replay.tasks.newest;
    struct task *parent = line->kind == LINE_RESUMED ? NULL : find_parent(session, line->thread);
    if (!parent && first && first->id == PARSE_NONE && line->thread != session->announced) {
        name_first_task(session, line->thread);
        return first;
    }
    if (line->kind == LINE_EXIT && !parent)
        return NULL;
    session->orphans += !parent;
    return start_task(session, line->thread, parent);
}

static struct task *task_of(struct session *session, const struct strace_line *line)
{
    struct task *task = task_find(&session->replay.tasks, line->thread);
    if (!task && !(task = meet_task(session, line)))
        return NULL;
    if (task->process < 0)
        task->process = tally_process(&session->replay.tally, session->place.rank, task->pid,
                                      session->place.host);
    tally_alive(&session->replay.tally, task->process, session->feed.time_s);
    session->has_threads = true;
    session->has_several_threads |= task != session->first;
    return task;
}

static void drop_pending(struct session *session, struct task *task)
{
    session->forking -= is_forking(task);
    task->pending = NULL;
    file_release(task->held);
    task->held = NULL;
}

static void end_task(struct session *session, struct task *task)
{
    drop_pending(session, task);
    if (task == session->first) {
        session->first = NULL;
        session->ended = true;
    }
    task_end(&session->replay.tasks, task);
}

static void finish_call(struct session *session, struct call *call)
{
    struct replay *replay = &session->replay;
    tally_moment(&replay->tally, call->start_s + call->result.duration_s);
    session->has_durations |= !isnan(call->result.duration_s);
    if (!call->result.known || !call->type->replay)
        return;
    bool forks = call->type->traits & MAKES_TASK && !call->result.failed;
    struct task *former = forks ? task_find(&replay->tasks, call->result.value) : NULL;
    if (former && former != call->task && former->id != call->task->adopted)
        end_task(session, former);
    call->type->replay(replay, call);
    if (forks && !feed_start_thread(&session->feed, call->result.value))
        session->children_without_file++;
}

/* What a program writes to the trace's own stream follows the count, and may end like a result:
 * write(2, "f(1) = 70\n", 10f(1) = 70. The true result repeats the count. */
static bool is_echo(const struct session *session, const struct call *call)
{
    if (session->has_pid_column || strcmp(call->type->name, "write") != 0 || !call->result.known)
        return false;
    struct span rest = call->arguments;
    char digits[24];
    uint64_t count;
    next_argument(&rest);
    next_argument(&rest);
    scan_blanks(&rest);
    struct span after = rest;
    if (scan_unsigned(&after, &count) && !span_size(span_trim(after)))
        return false;
    snprintf(digits, sizeof digits, "%" PRId64, call->result.value);
    return span_size(rest) && !scan_word(&rest, digits);
}

/* Takes more of the task's pending call. False if the text does not end as a call does. */
static bool continue_call(struct session *session, struct task *task, struct span body)
{
    struct call call = {.type = task->pending, .task = task, .start_s = task->start_s};
    enum ending ending = line_ending(&body, &call.result);
    if (call.type->replay && task->arguments.size < PARSE_MAX_LINE)
        text_append(&task->arguments, body, reading_of(session));
    call.arguments = text_span(&task->arguments);
    if (ending == ENDING_RESULT && is_echo(session, &call))
        ending = ENDING_MISSING;
    session->broken = ending == ENDING_MISSING;
    session->interrupted = task->id;
    session->ended |= ending == ENDING_DETACHED;
    if (ending == ENDING_RESULT) {
        call.held = task->held;
        finish_call(session, &call);
        drop_pending(session, task);
    }
    return ending != ENDING_MISSING;
}

/* The kernel looks a descriptor up as the call begins, and other threads may then reuse it. */
static void suspend_call(struct session *session, struct call *call)
{
    struct task *task = call->task;
    struct span arguments = call->arguments, first = next_argument(&arguments);
    int64_t number;
    task->pending = call->type;
    task->start_s = call->start_s;
    task->arguments.size = 0;
    task->adopted = PARSE_NONE;
    session->forking += is_forking(task);
    if (call->type->traits & ON_DESCRIPTOR &&
        (task->held = file_of(&session->replay, call, first, &number))) {
        task->held->users++;
        if (call->type->traits & CLOSES)
            descriptors_close(task, number, number, CLOSE_NOW);
    }
    continue_call(session, task, call->arguments);
}

static void begin_trace(struct session *session, const struct strace_line *line)
{
    struct parse_run *run = &session->replay.tally.run;
    const struct feed *feed = &session->feed;
    struct span name = span_of(base_name(feed->source->path));
    if (feed->source->part_count)
        name.end = strrchr(name.at, '.');
    /* Without a time, a process id or an address, two runs may well begin alike. */
    if (line->clock >= CLOCK_OF_DAY || line->thread != PARSE_NONE || span_find(line->text, ", 0x"))
        run->origin = trace_origin(name, span_trim(line->text));
    if (feed->clock == CLOCK_EPOCH) {
        run->origin_time = (double)feed->zero_ns / NS_PER_S;
        run->exact_start = feed->zero_ns % NS_PER_S != 0;
    }
    if (feed->clock == CLOCK_OF_DAY)
        run->day_s = (double)feed->zero_ns / NS_PER_S;
    session->replay.tally.coarse_clock = !line->fine_time;
    session->began_with_exec = span_is(line->name, "execve");
}

static void note_other_call(struct session *session, const struct call *call, struct span name)
{
    struct task *task = call->task;
    if (span_is(name, "exit_group") || span_is(name, "exit")) {
        session->ended |=
            task == session->first || (session->first && span_is(name, "exit_group") &&
                                       task->process == session->first->process);
        return;
    }
    session->replay.saw_other_calls = true;
    if (task->id == PARSE_NONE && task == session->first && call->result.value > 0 &&
        (span_is(name, "set_tid_address") || span_is(name, "gettid")) &&
        !task_find(&session->replay.tasks, call->result.value))
        name_first_task(session, call->result.value);
}

static bool is_bare(const struct strace_line *line)
{
    return line->thread == PARSE_NONE && line->clock == CLOCK_ABSENT;
}

/* The task whose line waits for its end, if there is one. */
static struct task *interrupted_task(const struct session *session)
{
    struct task *task =
        session->broken ? task_find(&session->replay.tasks, session->interrupted) : NULL;
    return task && task->pending ? task : NULL;
}

static bool is_writing(const struct session *session)
{
    const struct task *task = interrupted_task(session);
    return task && task->pending->op == PARSE_WRITE;
}

/* On standard error, notices and the program's own output land inside lines, which go on later. */
static void take_foreign(struct session *session, const struct strace_line *line)
{
    struct span text = line->text;
    struct task *task = interrupted_task(session);
    if (task) {
        if (!continue_call(session, task, text) && session->has_pid_column)
            feed_reject(&session->feed, text);
    } else if (is_summary_heading(text) || scan_word(&text, "System call usage summary")) {
        session->has_summary = session->in_summary = true;
    } else if (!session->in_summary && !span_find(text, "strace: ")) {
        feed_reject(&session->feed, text);
    }
}

static void take_call(struct session *session, const struct strace_line *line)
{
    struct replay *replay = &session->replay;
    int32_t number = parse_index_find(&replay->call_names, line->name.at, span_size(line->name));
    struct call call = {.type = number < 0 ? &other_call : &call_types[number],
                        .arguments = line->body,
                        .start_s = session->feed.time_s};
    enum ending ending = line_ending(&call.arguments, &call.result);
    /* The program's own output may have a "word(" too. */
    if (number < 0 && is_bare(line) &&
        (is_writing(session) || (ending == ENDING_MISSING && line->body.end == line->text.end))) {
        take_foreign(session, line);
        return;
    }
    if (!session->calls++)
        begin_trace(session, line);
    if (!(call.task = task_of(session, line)))
        return;
    if (call.task->pending && call.task->pending->replay)
        session->lost_calls++;
    drop_pending(session, call.task);
    session->broken = false;
    if (ending == ENDING_RESULT && !is_echo(session, &call)) {
        call.task->adopted = PARSE_NONE;
        finish_call(session, &call);
    } else {
        call.arguments = line->body;
        suspend_call(session, &call);
    }
    if (number < 0)
        note_other_call(session, &call, line->name);
}

static void take_resumed(struct session *session, const struct strace_line *line)
{
    struct task *task = task_of(session, line);
    session->broken = false;
    if (task && task->pending &&
        (!task->pending->replay || span_is(line->name, task->pending->name)))
        continue_call(session, task, line->body);
    else if (parse_index_find(&session->replay.call_names, line->name.at, span_size(line->name)) >=
             0)
        session->lost_calls += !span_is(line->name, "execve");
}

static void take_exit(struct session *session, const struct strace_line *line)
{
    if (!session->has_threads)
        begin_trace(session, line);
    struct task *task = task_of(session, line);
    struct span rest = line->body;
    int64_t id;
    session->broken = false;
    if (!task)
        return;
    if (!scan_word(&rest, "superseded by execve in pid ") || !scan_integer(&rest, &id)) {
        end_task(session, task);
        return;
    }
    /* Another thread's execve() succeeded, and it goes on under this one's id. */
    struct task *caller = task_find(&session->replay.tasks, id);
    if (caller && caller != task)
        end_task(session, caller);
    drop_pending(session, task);
    descriptors_close(task, 0, INT64_MAX, CLOSE_MARKED);
}

/* Whether a last line without a line ending is whole all the same. */
static bool is_whole(const struct session *session, struct strace_line line)
{
    struct strace_result result;
    if (line.kind == LINE_EXIT || session->in_summary || (session->ended && line.kind != LINE_CALL))
        return true;
    enum ending ending = line_ending(&line.body, &result);
    return ending == ENDING_DETACHED ||
           (ending == ENDING_RESULT && (!isnan(result.duration_s) || !result.known));
}

void session_take_line(struct session *session, struct strace_line *line)
{
    int64_t thread;
    bool attached;
    struct span text = line->text;
    if (line_notice(&text, &thread, &attached)) {
        if (attached)
            session->announced = thread;
        session->ended |= !attached;
        if (line->kind == LINE_FOREIGN || text.end < line->body.at)
            return;
        line->body.end = text.end;
    } else if (session->feed.cut && !is_whole(session, *line)) {
        session->cut = true;
        return;
    }
    tally_moment(&session->replay.tally, session->feed.time_s);
    if (line->kind == LINE_CALL || line->kind == LINE_RESUMED) {
        session->has_pid_column |= line->pid_column;
        session->in_summary = false;
    }
    if (line->kind == LINE_CALL)
        take_call(session, line);
    else if (line->kind == LINE_RESUMED)
        take_resumed(session, line);
    else if (line->kind == LINE_EXIT)
        take_exit(session, line);
    else if (line->kind == LINE_FOREIGN || (session->broken && is_bare(line)))
        take_foreign(session, line);
    if (session->replay.tasks.inherited > MOST_INHERITED)
        reading_fail(reading_of(session), PARSE_LIMIT,
                     "processes that have not exited inherit more than %d descriptors between "
                     "them; record it without -qq, so that exits show",
                     MOST_INHERITED);
}
