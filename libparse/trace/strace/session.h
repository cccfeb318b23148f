/* Follows one run of strace: gives each line to its thread, and joins the calls that were split. */
#ifndef IOLOG_STRACE_SESSION_H
#define IOLOG_STRACE_SESSION_H

#include "libparse/trace/strace/feed.h"
#include "libparse/trace/strace/replay.h"

struct session {
    struct replay replay;
    struct feed feed;
    struct trace_place place;
    struct task *first;  /* NULL once it has ended */
    int64_t forking;     /* tasks with an unfinished clone */
    int64_t announced;   /* the thread of the latest "attached" notice */
    int64_t interrupted; /* the thread whose line other output broke into, if `broken` */
    bool broken, in_summary;

    /* What the warnings are made from. */
    int64_t calls, orphans, lost_calls, children_without_file;
    bool has_threads, has_several_threads;
    bool began_with_exec, ended, cut, has_summary, has_pid_column, has_durations;
};

void session_take_line(struct session *session, struct strace_line *line);
bool is_summary_heading(struct span text);

#endif
