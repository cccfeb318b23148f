/* Bytes that can be read in any order: a small input in memory, a large one through its file.
 * Nothing is mapped, so a file that shrinks while it is read cannot crash the program. */
#include "libparse/input/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOMENT_MS 50

int64_t expansion_limit(int64_t packed_bytes)
{
    if (packed_bytes > INT64_MAX / PARSE_MAX_RATIO)
        return INT64_MAX;
    int64_t limit = packed_bytes * PARSE_MAX_RATIO;
    return limit > PARSE_FREE_EXPANSION ? limit : PARSE_FREE_EXPANSION;
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *temporary_template(void)
{
    const char *folder = getenv("TMPDIR");
    char *template;
    return asprintf(&template, "%s/iolog-XXXXXX", folder && *folder ? folder : "/tmp") < 0
               ? NULL
               : template;
}

struct source source_empty(const char *path)
{
    return (struct source){.path = path, .fd = -1};
}

bool reading_goes_on(struct reading *reading)
{
    const struct parse_options *options = reading->options;
    if (options && options->stopped && options->stopped(options->context))
        reading_fail(reading, PARSE_STOPPED, "stopped");
    return reading->status == PARSE_OK;
}

bool is_all_zero(const char *data, size_t size)
{
    return size && !*data && memcmp(data, data + 1, size - 1) == 0;
}

bool write_all(int fd, const void *data, size_t size, struct reading *reading)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(fd, (const char *)data + done, size - done);
        if (count < 0)
            return reading_fail(reading, PARSE_SYSTEM,
                                "cannot unpack it: %m; set TMPDIR to a folder with more room");
        done += (size_t)count;
    }
    return true;
}

static bool move_to_disk(struct source *source, struct reading *reading)
{
    char *name = temporary_template();
    if (!name)
        return reading_out_of_memory(reading);
    source->fd = mkostemp(name, O_CLOEXEC);
    if (source->fd < 0)
        reading_fail(reading, PARSE_SYSTEM, "cannot create %s: %m; set TMPDIR", name);
    else
        unlink(name);
    free(name);
    if (source->fd < 0 || !write_all(source->fd, source->memory, (size_t)source->size, reading))
        return false;
    free(source->memory);
    source->memory = NULL;
    return true;
}

static bool append_to(char **buffer, size_t used, const void *data, size_t size)
{
    char *larger = realloc(*buffer, used + size + 1);
    if (!larger)
        return false;
    memcpy(larger + used, data, size);
    larger[used + size] = '\0';
    *buffer = larger;
    return true;
}

bool source_append(struct source *source, const void *data, size_t size, struct reading *reading)
{
    if (source->head_size < SOURCE_HEAD_BYTES) {
        size_t room = SOURCE_HEAD_BYTES - source->head_size;
        size_t part = size < room ? size : room;
        if (!append_to(&source->head, source->head_size, data, part))
            return reading_out_of_memory(reading);
        source->head_size += part;
    }
    if (source->fd < 0 && (size_t)source->size + size > SOURCE_MEMORY_BYTES &&
        !move_to_disk(source, reading))
        return false;
    if (source->fd >= 0) {
        bool hole = is_all_zero(data, size) &&
                    ftruncate(source->fd, source->size + (off_t)size) == 0 &&
                    lseek(source->fd, 0, SEEK_END) >= 0;
        if (!hole && !write_all(source->fd, data, size, reading))
            return false;
    } else if (!append_to(&source->memory, (size_t)source->size, data, size)) {
        return reading_out_of_memory(reading);
    }
    source->size += (int64_t)size;
    return true;
}

static bool append_from(struct source *source, int fd, int64_t size, bool waits,
                        struct reading *reading)
{
    char buffer[SOURCE_HEAD_BYTES];
    for (ssize_t count = -1; count && source->size < size && reading_goes_on(reading);) {
        if (waits && poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, MOMENT_MS) <= 0)
            continue;
        count = read(fd, buffer, sizeof buffer);
        if (count >= 0)
            source_append(source, buffer, (size_t)count, reading);
        else if (errno != EINTR && errno != EAGAIN)
            reading_fail(reading, PARSE_SYSTEM, "cannot read it: %m");
    }
    return reading->status == PARSE_OK;
}

bool source_drain(struct source *source, int fd, int64_t size, struct reading *reading)
{
    return append_from(source, fd, size, true, reading);
}

bool source_open(struct source *source, const char *file, struct reading *reading)
{
    *source = source_empty(file);
    struct stat facts;
    int fd = open(file, O_RDONLY | O_NONBLOCK | O_CLOEXEC); /* a pipe would wait for a writer */
    if (fd < 0)
        return reading_fail(reading, PARSE_SYSTEM, "cannot open %s: %m", base_name(file));
    bool regular = fstat(fd, &facts) == 0 && S_ISREG(facts.st_mode);
    if (!regular || facts.st_size < (off_t)SOURCE_HEAD_BYTES) {
        if (regular)
            append_from(source, fd, INT64_MAX, false, reading);
        else
            reading_fail(reading, PARSE_SYSTEM, "%s is not a regular file", base_name(file));
        close(fd);
        return reading->status == PARSE_OK;
    }
    source->fd = fd;
    source->size = facts.st_size;
    source->head = malloc(SOURCE_HEAD_BYTES + 1);
    if (!source->head)
        return reading_out_of_memory(reading);
    source->head_size = source_read(source, 0, source->head, SOURCE_HEAD_BYTES, reading);
    source->head[source->head_size] = '\0';
    return reading->status == PARSE_OK;
}

void source_close(struct source *source)
{
    if (source->fd >= 0)
        close(source->fd);
    free(source->head);
    free(source->memory);
    *source = source_empty(source->path);
}

size_t source_read(const struct source *source, int64_t offset, void *buffer, size_t size,
                   struct reading *reading)
{
    if (offset < 0 || offset >= source->size)
        return 0;
    if (size > (uint64_t)(source->size - offset))
        size = (size_t)(source->size - offset);
    if (source->memory) {
        memcpy(buffer, source->memory + offset, size);
        return size;
    }
    size_t done = 0;
    while (done < size && reading_goes_on(reading)) {
        ssize_t count = pread(source->fd, (char *)buffer + done, size - done, offset + (off_t)done);
        if (count < 0)
            reading_fail(reading, PARSE_SYSTEM, "cannot read it: %m");
        if (count == 0)
            reading_fail(reading, PARSE_SYSTEM, "it shrank while it was being read");
        if (count <= 0)
            break;
        done += (size_t)count;
    }
    return done;
}
