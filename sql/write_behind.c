#include "sql/write_behind.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOOK_MS 50
#define SYNC_BYTES (8 << 20)

struct write_behind {
    int file, stop;
    pthread_t thread;
    pthread_mutex_t lock; /* held during a sync */
    bool active;
    int error;
};

static void *keep_syncing(void *context)
{
    struct write_behind *behind = context;
    struct stat synced = {0}, now;
    fstat(behind->file, &synced);
    while (poll(&(struct pollfd){behind->stop, POLLIN, 0}, 1, LOOK_MS) <= 0) {
        pthread_mutex_lock(&behind->lock);
        if (behind->active && fstat(behind->file, &now) == 0 &&
            now.st_size - synced.st_size >= SYNC_BYTES) {
            synced = now;
            if (fdatasync(behind->file) != 0 && errno != EINTR)
                behind->error = errno;
        }
        pthread_mutex_unlock(&behind->lock);
    }
    return NULL;
}

static void release(struct write_behind *behind)
{
    close(behind->file);
    close(behind->stop);
    free(behind);
}

struct write_behind *write_behind_start(const char *path)
{
    struct write_behind *behind = malloc(sizeof *behind);
    if (!behind)
        return NULL;
    *behind = (struct write_behind){.file = open(path, O_RDWR | O_CLOEXEC),
                                    .stop = eventfd(0, EFD_CLOEXEC),
                                    .lock = PTHREAD_MUTEX_INITIALIZER};
    if (behind->file >= 0 && behind->stop >= 0 &&
        pthread_create(&behind->thread, NULL, keep_syncing, behind) == 0)
        return behind;
    release(behind);
    return NULL;
}

static int set_active(struct write_behind *behind, bool active)
{
    if (!behind)
        return 0;
    pthread_mutex_lock(&behind->lock);
    behind->active = active;
    int error = behind->error;
    pthread_mutex_unlock(&behind->lock);
    return error;
}

void write_behind_resume(struct write_behind *behind)
{
    set_active(behind, true);
}

int write_behind_pause(struct write_behind *behind)
{
    return set_active(behind, false);
}

void write_behind_stop(struct write_behind *behind)
{
    if (!behind)
        return;
    eventfd_write(behind->stop, 1);
    pthread_join(behind->thread, NULL);
    release(behind);
}
