/* Preloaded into a command to spoil its nth write. FAULT is "ACTION CALLS N":
 *   ACTION  kill, interrupt, fail (that call alone) or fill (it and every later write)
 *   CALLS   write, or sync, which also counts the deletion of a journal; or behind, a sync by
 *           any thread but the first
 * The file $FAULT_MARK is made when the fault is reached. The clock runs fast, so that even a small
 * import commits several times. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static bool is_spoiled(const char *calls)
{
    static atomic_long count;
    const char *fault = getenv("FAULT"), *mark = getenv("FAULT_MARK");
    if (!fault || !mark || !strstr(fault, calls))
        return false;
    long left = strtol(strrchr(fault, ' '), NULL, 10) - ++count;
    bool fill = strstr(fault, "fill");
    if (left > 0 || (left < 0 && !fill))
        return false;
    close(creat(mark, 0600));
    if (strstr(fault, "kill") || strstr(fault, "interrupt")) {
        kill(getpid(), strstr(fault, "kill") ? SIGKILL : SIGINT);
        return false;
    }
    errno = fill ? ENOSPC : EIO;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
ssize_t write(int fd, const void *data, size_t size)
{
    return fd > STDERR_FILENO && lseek(fd, 0, SEEK_CUR) >= 0 && is_spoiled("write")
               ? -1
               : REAL(write)(fd, data, size);
}

ssize_t pwrite64(int fd, const void *data, size_t size, off64_t offset)
{
    return is_spoiled("write") ? -1 : REAL(pwrite64)(fd, data, size, offset);
}

/* The page cache outlives a process, so the tests need not wait for the disk. */
int fsync(int fd)
{
    (void)fd;
    return is_spoiled("sync") || (gettid() != getpid() && is_spoiled("behind")) ? -1 : 0;
}

int fdatasync(int fd)
{
    return fsync(fd);
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    static atomic_long calls;
    int result = REAL(clock_gettime)(clock, time);
    if (clock == CLOCK_MONOTONIC)
        *time = (struct timespec){.tv_sec = ++calls / 3};
    return result;
}

int unlink(const char *path)
{
    return strstr(path, "-journal") && is_spoiled("sync") ? -1 : REAL(unlink)(path);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
