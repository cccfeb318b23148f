#include "cmd/common/backlog.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define TICK_MS 10
#define PATIENT_TICKS 50
#define MOST_BYTES (INT64_C(1) << 30) /* past this, or with no room on disk, the command waits */

static FILE *file;
static int64_t sent, kept; /* places in the file */
static int ticks_waited;

static bool write_out(const char *data, size_t size)
{
    while (size) {
        ssize_t count = write(STDOUT_FILENO, data, size);
        if (count < 0 && errno != EAGAIN)
            return false;
        if (count < 0)
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        data += count < 0 ? 0 : count;
        size -= count < 0 ? 0 : (size_t)count;
    }
    return true;
}

/* Whether PIPE_BUF bytes can be written, or will fail, without waiting. */
static bool has_room(void)
{
    for (;; ticks_waited++) {
        bool patient = ticks_waited < PATIENT_TICKS;
        struct pollfd out = {.fd = STDOUT_FILENO, .events = POLLOUT};
        if (poll(&out, 1, patient ? TICK_MS : 0) != 0)
            return true;
        if (!patient)
            return false;
    }
}

static bool send_kept(bool all)
{
    char block[PIPE_BUF];
    while (sent < kept && (all || has_room())) {
        size_t size = kept - sent < PIPE_BUF ? (size_t)(kept - sent) : PIPE_BUF;
        ssize_t count = pread(fileno(file), block, size, sent);
        if (count <= 0 || !write_out(block, (size_t)count))
            return false;
        sent += count;
    }
    if (sent == kept)
        sent = kept = 0;
    return true;
}

static bool keep_for_later(const char *data, size_t size)
{
    if (kept > MOST_BYTES || (!file && !(file = tmpfile())) ||
        pwrite(fileno(file), data, size, kept) != (ssize_t)size)
        return false;
    kept += (int64_t)size;
    return true;
}

static ssize_t take(void *cookie, const char *data, size_t size)
{
    (void)cookie;
    for (size_t done = 0, part; done < size; done += part) {
        part = size - done < PIPE_BUF ? size - done : PIPE_BUF;
        if (!send_kept(false))
            return 0;
        if ((kept || !has_room()) && keep_for_later(data + done, part))
            continue;
        if (!send_kept(true) || !write_out(data + done, part))
            return 0;
    }
    return (ssize_t)size;
}

void backlog_start(void)
{
    struct stat facts;
    if (fstat(fileno(stdout), &facts) != 0 || !(S_ISFIFO(facts.st_mode) || S_ISSOCK(facts.st_mode)))
        return;
    FILE *out = fopencookie(NULL, "w", (cookie_io_functions_t){.write = take});
    if (out && fflush(stdout) == 0)
        stdout = out;
}

bool backlog_finish(void)
{
    return send_kept(true);
}
