/* Messages, signals, the exit status and the store's name. */
#include "cmd/common/cli.h"

#include "cmd/common/backlog.h"
#include "cmd/common/text.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define QUIET_TRIES 20 /* a commit holds the lock for a moment, which is not worth a message */

const char *cli_db;
static atomic_int deferred_signal;
static const int deferrable[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
#define DEFERRED (sizeof deferrable / sizeof deferrable[0])

static void say(const char *format, va_list arguments)
{
    char *message;
    if (vasprintf(&message, format, arguments) < 0)
        return;
    char *safe = safe_text(message);
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, safe);
    free(safe);
    free(message);
}

#define SAY(format)                                                                                \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        say(format, arguments);                                                                    \
        va_end(arguments);                                                                         \
    } while (0)

void cli_note(const char *format, ...)
{
    SAY(format);
}

int cli_fail(const char *format, ...)
{
    SAY(format);
    return EXIT_FAILED;
}

void cli_misuse(const char *format, ...)
{
    SAY(format);
    fprintf(stderr, "Try '%s --help'.\n", program_invocation_short_name);
    exit(EXIT_USAGE);
}

void *cli_need(void *memory)
{
    if (memory)
        return memory;
    fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
    exit(EXIT_FAILED);
}

static void note_signal(int number)
{
    deferred_signal = number;
}

void cli_defer_signals(void)
{
    /* No SA_RESTART, so that a write that waits gives up. */
    struct sigaction action = {.sa_handler = note_signal}, before;
    for (size_t i = 0; i < DEFERRED; i++)
        if (sigaction(deferrable[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(deferrable[i], &action, NULL);
    signal(SIGXFSZ, SIG_IGN); /* a size limit is then a failed write like any other */
}

void cli_restore_signals(void)
{
    struct sigaction now;
    for (size_t i = 0; i < DEFERRED; i++)
        if (sigaction(deferrable[i], NULL, &now) == 0 && now.sa_handler == note_signal)
            signal(deferrable[i], SIG_DFL);
    if (deferred_signal)
        raise(deferred_signal);
}

int cli_interrupted(void)
{
    return deferred_signal;
}

int cli_finish(int status)
{
    cli_restore_signals();
    errno = 0;
    if (fflush(stdout) == 0 && !ferror(stdout) && backlog_finish())
        return status;
    if (errno == EPIPE)
        return EXIT_FAILED;
    return errno ? cli_fail("cannot write the output: %m") : cli_fail("cannot write the output");
}

const char *cli_store_path(void)
{
    const char *named = getenv("IOLOG_DB");
    return cli_db ? cli_db : named && *named ? named : "iolog.db";
}

static bool keep_waiting(const struct store *store, int tries)
{
    if (tries == QUIET_TRIES)
        cli_note("waiting for another command to unlock %s", store->path);
    return !cli_interrupted();
}

bool cli_open_store(struct store *store, enum store_mode mode)
{
    if (mode != STORE_GLANCE)
        backlog_start();
    return store_open(store, cli_store_path(), mode, keep_waiting);
}

int cli_close_store(struct store *store, int status)
{
    if (!store_ok(store))
        status = cli_interrupted() ? EXIT_FAILED : cli_fail("%s", store->error);
    store_close(store);
    return status;
}

double clock_s(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}
