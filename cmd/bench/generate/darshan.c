/* Writes Darshan 3.41 logs of any size for the benchmark, with POSIX and DXT_POSIX records:
 *
 *     darshan FOLDER JOBS LOGS_PER_JOB FILES_PER_LOG EVENTS_PER_FILE
 *
 * Half of a log's files are its own outputs and half come from a data set that all jobs read. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>
#include <zlib.h>

enum {
    POSIX_SLOT = 1,
    DXT_SLOT = 10,
    SLOTS = 64
};
/* Places in a POSIX record of version 4, in words. */
enum {
    OPENS = 2,
    CALLS = 5,
    BYTES = 16,
    MAX_BYTE = 18,
    SIZES_1K_10K = 33,
    TRANSFER_START = 72,
    TRANSFER_END = 76,
    TRANSFER_TIME = 79,
    META_TIME = 81,
    POSIX_WORDS = 88,
};

struct header {
    char version[8];
    int64_t magic, compression;
    uint64_t partial, names[2], modules[SLOTS][2];
    uint32_t versions[SLOTS];
};

union word {
    int64_t integer;
    double real;
};

struct log {
    FILE *out;
    z_stream zlib;
    int64_t job, process, files, events;
};

static void put(struct log *log, const void *data, size_t size, int flush)
{
    unsigned char packed[1 << 14];
    log->zlib.next_in = (Bytef *)data;
    log->zlib.avail_in = (uInt)size;
    do {
        log->zlib.next_out = packed;
        log->zlib.avail_out = sizeof packed;
        deflate(&log->zlib, flush);
        fwrite(packed, 1, sizeof packed - log->zlib.avail_out, log->out);
    } while (!log->zlib.avail_out);
}

static uint64_t file_id(const struct log *log, int64_t file, char name[128])
{
    if (file % 2)
        snprintf(name, 128, "/scratch/results/run%" PRId64 "/task%" PRId64 "-%06" PRId64 ".out",
                 log->job, log->process, file);
    else
        snprintf(name, 128, "/scratch/sets/set-%" PRId64 "/block-%07" PRId64, log->job % 40,
                 file + log->process % 7 * 2);
    return XXH64(name, strlen(name), 0);
}

static void put_name(struct log *log, int64_t file)
{
    char name[128];
    uint64_t id = file_id(log, file, name);
    put(log, &id, sizeof id, Z_NO_FLUSH);
    put(log, name, strlen(name) + 1, Z_NO_FLUSH);
}

static double start_of(const struct log *log, int64_t file, int64_t event)
{
    return 0.5 +
           59 * ((double)file + (double)event / (double)(log->events + 1)) / (double)log->files;
}

static void put_counters(struct log *log, int64_t file)
{
    char name[128];
    union word words[POSIX_WORDS] = {{.integer = (int64_t)file_id(log, file, name)}};
    int64_t op = file % 2, calls = log->events ? log->events : 3;
    int64_t size = 2000 + (int64_t)((uint64_t)words[0].integer % 6000);
    words[OPENS].integer = 1;
    words[CALLS + op].integer = words[SIZES_1K_10K + 10 * op].integer = calls;
    words[BYTES + op].integer = calls * size;
    words[MAX_BYTE + op].integer = calls * size - 1;
    words[TRANSFER_START + op].real = start_of(log, file, 0);
    words[TRANSFER_END + op].real = start_of(log, file + 1, 0);
    words[TRANSFER_TIME + op].real = (double)(calls * size) * 2e-10;
    words[META_TIME].real = (double)size * 1e-9;
    put(log, words, sizeof words, Z_NO_FLUSH);
}

static void put_trace(struct log *log, int64_t file)
{
    enum {
        HOST = 3,
        WRITE_COUNT = 11,
        READ_COUNT = 12
    };
    char name[128];
    union word words[READ_COUNT + 1] = {{.integer = (int64_t)file_id(log, file, name)}};
    int64_t size = 2000 + (int64_t)((uint64_t)words[0].integer % 6000);
    memcpy(&words[HOST], "node001", sizeof "node001");
    words[file % 2 ? WRITE_COUNT : READ_COUNT].integer = log->events;
    put(log, words, sizeof words, Z_NO_FLUSH);
    for (int64_t event = 0; event < log->events; event++) {
        double start = start_of(log, file, event);
        union word segment[] = {{.integer = event * size},
                                {.integer = size},
                                {.real = start},
                                {.real = start + (double)size * 2e-10}};
        put(log, segment, sizeof segment, Z_NO_FLUSH);
    }
}

static void put_region(struct log *log, void (*put_record)(struct log *, int64_t),
                       uint64_t place[2])
{
    place[0] = (uint64_t)ftell(log->out);
    deflateReset(&log->zlib);
    for (int64_t file = 0; file < log->files; file++)
        put_record(log, file);
    put(log, NULL, 0, Z_FINISH);
    place[1] = (uint64_t)ftell(log->out) - place[0];
}

static void put_log(struct log *log)
{
    struct header header = {.version = "3.41", .magic = 6567223};
    int64_t start = 1790000000 + log->job * 100, fraction = log->process * 1000;
    int64_t job[] = {1000 + log->job % 25, start, fraction, start + 60, fraction, 1,
                     600000 + log->job};
    char metadata[1024] = "lib_ver=3.5.0\n", text[128];
    snprintf(text, sizeof text, "/apps/solver%" PRId64 " %" PRId64 "\nlustre\t/scratch",
             log->job % 8, log->process);
    fwrite(&header, sizeof header, 1, log->out);
    deflateReset(&log->zlib);
    put(log, job, sizeof job, Z_NO_FLUSH);
    put(log, metadata, sizeof metadata, Z_NO_FLUSH);
    put(log, text, strlen(text) + 1, Z_FINISH);
    put_region(log, put_name, header.names);
    put_region(log, put_counters, header.modules[POSIX_SLOT]);
    if (log->events)
        put_region(log, put_trace, header.modules[DXT_SLOT]);
    header.versions[POSIX_SLOT] = 4;
    header.versions[DXT_SLOT] = 1;
    fseek(log->out, 0, SEEK_SET);
    fwrite(&header, sizeof header, 1, log->out);
}

int main(int argc, char **argv)
{
    if (argc != 6) {
        fputs("usage: darshan FOLDER JOBS LOGS_PER_JOB FILES_PER_LOG EVENTS_PER_FILE\n", stderr);
        return 2;
    }
    int64_t jobs = strtoll(argv[2], NULL, 10), processes = strtoll(argv[3], NULL, 10);
    struct log log = {.files = strtoll(argv[4], NULL, 10), .events = strtoll(argv[5], NULL, 10)};
    deflateInit(&log.zlib, Z_BEST_SPEED);
    for (log.job = 0; log.job < jobs; log.job++) {
        for (log.process = 0; log.process < processes; log.process++) {
            char path[4096];
            int length = snprintf(path, sizeof path - 128, "%s/%03" PRId64, argv[1], log.job / 50);
            mkdir(path, 0777);
            snprintf(path + length, 128,
                     "/user%" PRId64 "_solver%" PRId64 "_id%" PRId64 "-%" PRId64
                     "_9-21-1-1_1.darshan",
                     log.job % 25, log.job % 8, 600000 + log.job, 100 + log.process);
            if (!(log.out = fopen(path, "wb"))) {
                perror(path);
                return 1;
            }
            put_log(&log);
            if (fclose(log.out) != 0)
                return 1;
        }
    }
    return deflateEnd(&log.zlib) != Z_OK;
}
