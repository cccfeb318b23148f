#include "libparse/trace/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#define MANY_SUMS 100000

struct layer_bytes {
    double posix[2], mpiio[2];
    bool seen_by_posix, nonblocking[2];
};

struct message_sums {
    int64_t messages, bytes;
};

struct profile profile_open(struct reading *reading)
{
    struct profile profile = {
        .tally = tally_open(reading, TALLY_ALL_OPS & ~(1U << PARSE_STAT)),
        .functions = {.value_size = sizeof(unsigned)},
        .times = {.value_size = sizeof(struct function_time)},
        .messages = {.value_size = sizeof(struct message_sums)},
    };
    profile.tally.marks_collectives = true;
    return profile;
}

void profile_close(struct profile *profile)
{
    tally_close(&profile->tally);
    parse_index_clear(&profile->functions);
    parse_index_clear(&profile->times);
    parse_index_clear(&profile->messages);
    free(profile->layer_bytes);
}

static unsigned traits_of_name(struct span name)
{
    static const struct {
        const char *names; /* each between blanks */
        unsigned traits;
    } kinds[] = {
        {" fopen freopen fdopen fclose fflush fread fwrite fseek fseeko fsetpos ftell ftello "
         "rewind fgetc fgets fputc fputs getc gets putc puts getchar putchar ungetc fprintf "
         "fscanf printf scanf vfprintf vfscanf vprintf vscanf flockfile ftrylockfile funlockfile ",
         FUNCTION_IO | FUNCTION_STDIO},
        {" pread pwrite preadv pwritev preadv2 pwritev2 aio_read aio_write lio_listio ",
         FUNCTION_IO | FUNCTION_POSITIONED},
        {" open openat creat close read write readv writev lseek fsync fdatasync dup dup2 unlink ",
         FUNCTION_IO},
    };
    char word[24] = " ";
    if (span_size(name) > strlen("MPI_") && strncasecmp(name.at, "MPI_", strlen("MPI_")) == 0)
        return span_size(name) > strlen("MPI_File_") &&
                       strncasecmp(name.at, "MPI_File_", strlen("MPI_File_")) == 0
                   ? FUNCTION_IO
                   : FUNCTION_MPI;
    if (span_size(name) > 2 && memcmp(name.end - 2, "64", 2) == 0)
        name.end -= 2;
    if (span_size(name) > sizeof word - 3 || memchr(name.at, ' ', span_size(name)))
        return 0;
    *(char *)mempcpy(word + 1, name.at, span_size(name)) = ' ';
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_size(name) && strstr(kinds[i].names, word))
            return kinds[i].traits;
    return 0;
}

int32_t profile_function(struct profile *profile, struct span name, unsigned traits)
{
    int32_t number = parse_index_add(&profile->functions, name.at, span_size(name));
    if (number < 0)
        reading_out_of_memory(profile->tally.reading);
    else
        *(unsigned *)parse_index_value(&profile->functions, number) |=
            traits | traits_of_name(name);
    return number;
}

void profile_message(struct profile *profile, int64_t sender, int64_t receiver, uint64_t bytes)
{
    const int64_t key[] = {sender, receiver};
    if (sender < 0 || receiver < 0)
        return;
    int32_t number = parse_index_add(&profile->messages, key, sizeof key);
    if (number < 0) {
        reading_out_of_memory(profile->tally.reading);
        return;
    }
    struct message_sums *sums = parse_index_value(&profile->messages, number);
    sums->messages++;
    if (__builtin_add_overflow(sums->bytes, bytes, &sums->bytes))
        sums->bytes = INT64_MAX;
}

void profile_event(struct profile *profile, const struct parse_event *event, bool collective,
                   bool nonblocking)
{
    if (!(collective ? tally_collective : tally_event)(&profile->tally, event) || event->failed)
        return;
    if (!parse_reserve(&profile->layer_bytes, &profile->layer_bytes_capacity,
                       (size_t)event->name + 1, sizeof *profile->layer_bytes)) {
        reading_out_of_memory(profile->tally.reading);
        return;
    }
    struct layer_bytes *file = &profile->layer_bytes[event->name];
    file->seen_by_posix |= event->layer <= PARSE_STDIO;
    if (event->op > PARSE_WRITE || event->bytes < 0)
        return;
    if (event->layer <= PARSE_STDIO) {
        file->posix[event->op] += (double)event->bytes;
    } else if (event->layer == PARSE_MPIIO) {
        file->mpiio[event->op] += (double)event->bytes;
        file->nonblocking[event->op] |= nonblocking;
    }
}

static void send_sums(struct profile *profile)
{
    for (int32_t i = 0; (size_t)i < profile->times.count; i++) {
        const struct function_time *time = parse_index_value(&profile->times, i);
        int32_t key[2];
        memcpy(key, parse_index_key(&profile->times, i), sizeof key);
        unsigned traits = *(unsigned *)parse_index_value(&profile->functions, key[1]);
        struct parse_function function = {
            .process = key[0],
            .name = parse_index_key(&profile->functions, key[1]),
            .category = traits & FUNCTION_IO    ? "I/O"
                        : traits & FUNCTION_MPI ? "MPI"
                                                : "other",
            .calls = time->calls,
            .total_s = time->total_s,
            .self_s = time->self_s,
        };
        reading_send(profile->tally.reading, PARSE_FUNCTION, &function);
    }
    for (int32_t i = 0; (size_t)i < profile->messages.count; i++) {
        const struct message_sums *sums = parse_index_value(&profile->messages, i);
        int64_t key[2];
        memcpy(key, parse_index_key(&profile->messages, i), sizeof key);
        struct parse_message message = {key[0], key[1], sums->messages, sums->bytes};
        reading_send(profile->tally.reading, PARSE_MESSAGE, &message);
    }
    parse_index_clear(&profile->times);
    parse_index_clear(&profile->messages);
}

void profile_relieve(struct profile *profile)
{
    if (profile->times.count + profile->messages.count > MANY_SUMS)
        send_sums(profile);
}

/* Collective calls that overlap can rightly move less through POSIX than they were given. It takes
 * non-blocking calls, which become aio_*(), or no POSIX bytes at all, to show a gap. */
static void check_posix_layer(struct profile *profile)
{
    int64_t files = 0;
    int32_t first = 0;
    for (size_t name = profile->layer_bytes_capacity; name-- > 0;) {
        const struct layer_bytes *file = &profile->layer_bytes[name];
        bool missed = false;
        for (int op = PARSE_READ; op <= PARSE_WRITE; op++)
            missed |= file->seen_by_posix && file->mpiio[op] > file->posix[op] &&
                      (file->nonblocking[op] || file->posix[op] == 0);
        files += missed;
        first = missed ? (int32_t)name : first;
    }
    if (!files)
        return;
    profile->tally.run.bypassed |= 1U << PARSE_POSIX;
    reading_warn(
        profile->tally.reading, PARSE_DOUBT, "unrecorded-posix",
        "the MPI-IO figures are whole; strace -f shows every call beneath them",
        "the tracer missed POSIX calls, such as aio_write, beneath the MPI-IO of %" PRId64 " %s %s",
        files, files == 1 ? "file:" : "files, first", tally_name_text(&profile->tally, first));
}

void profile_finish(struct profile *profile)
{
    send_sums(profile);
    check_posix_layer(profile);
    if (profile->unfinished_calls && !profile->tally.run.short_totals)
        reading_warn(profile->tally.reading, PARSE_DOUBT, "unfinished-calls", NULL,
                     "%" PRId64 " I/O %s began and never completed, and moved no bytes that count",
                     profile->unfinished_calls, profile->unfinished_calls == 1 ? "call" : "calls");
    tally_finish(&profile->tally);
}
