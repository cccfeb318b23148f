/* The syntax of one line of strace's output:
 *
 *     [PID] [TIME] [(+ DELTA)] [[NR]] [[IP]] name(arguments) = RESULT [<seconds>]
 *
 * Results are read from the right, so that the data in a read or write is never scanned. */
#ifndef IOLOG_STRACE_LINE_H
#define IOLOG_STRACE_LINE_H

#include "libparse/trace/escapes.h"

#define NS_PER_S INT64_C(1000000000)

enum strace_clock {
    CLOCK_ABSENT,
    CLOCK_DELTA, /* -r */
    CLOCK_OF_DAY,
    CLOCK_EPOCH,
};

enum line_kind {
    LINE_FOREIGN, /* not strace's */
    LINE_CALL,    /* the body follows "name(" */
    LINE_RESUMED, /* the body follows "<... name resumed>" */
    LINE_EXIT,    /* the body follows "+++ " */
    LINE_REMARK,  /* a signal, a stack frame, a dump of data, or nothing */
};

struct strace_line {
    enum line_kind kind;
    int64_t thread;  /* unknown if the line does not say */
    bool pid_column; /* as -f -o writes it, rather than "[pid N]" */
    enum strace_clock clock;
    int64_t time_ns;
    bool fine_time; /* to the microsecond */
    struct span text, name, body;
};

struct strace_line line_split(struct span text);

enum ending {
    ENDING_MISSING, /* other output broke into the line */
    ENDING_RESULT,
    ENDING_UNFINISHED,
    ENDING_DETACHED,
};

struct strace_result {
    bool known;  /* false for a call that never returned */
    bool failed; /* or interrupted, to be printed again */
    int64_t value;
    struct span rest; /* what follows the value, such as -y's <path> */
    double duration_s;
};

/* Takes the ending off `body`, which leaves the arguments. */
enum ending line_ending(struct span *body, struct strace_result *result);

/* Takes "strace: Process N attached" or the like off the end of `text`. False if there is none. */
bool line_notice(struct span *text, int64_t *thread, bool *attached);

/* These take one argument off the front or the back; it is empty if none is left. The second is
 * only for numbers and flags. */
struct span next_argument(struct span *arguments);
struct span last_argument(struct span *arguments);

/* What -y put between angle brackets at the start of `text`, still escaped; empty if nothing. */
struct span annotation(struct span text);

/* Decimal, or hexadecimal as -e raw= prints it. */
bool scan_number(struct span *text, int64_t *number);

#endif
