#include "libparse/darshan/job.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <xxhash.h>

#define NANOSECONDS 1000000000
#define LATEST_TIME INT64_C(100000000000)
/* How far the pid of a process's parent may lie above that of an older ancestor. */
#define NEARBY_PIDS 1024

const char *job_keep(struct job *job, struct span text)
{
    size_t size = span_size(text);
    if (!size || size >= sizeof job->text - job->text_size)
        return NULL;
    char *copy = memcpy(job->text + job->text_size, text.at, size);
    copy[size] = '\0';
    job->text_size += size + 1;
    return copy;
}

void job_add_mount(struct job *job, struct span path, struct span type, int64_t device)
{
    struct mount mount = {job_keep(job, path), job_keep(job, type), span_size(path), device};
    if (mount.path && mount.type && job->mount_count < MOST_MOUNTS)
        job->mounts[job->mount_count++] = mount;
}

void job_add_metadata(struct job *job, struct span key, struct span value)
{
    if (span_is(key, "fork_parent"))
        scan_integer(&value, &job->fork_parent);
    else if (span_is(key, "prev_ver") && span_size(value) < sizeof job->first_version)
        memcpy(job->first_version, value.at, span_size(value));
}

static struct span next_line(struct span *text)
{
    struct span line = *text;
    if (!scan_until(text, '\n', &line))
        text->at = text->end;
    return line;
}

void job_read_text(struct job *job, const char *metadata, size_t metadata_size, size_t text_size)
{
    struct span rest = {metadata, metadata + strnlen(metadata, metadata_size)}, field;
    while (span_size(rest)) {
        struct span line = next_line(&rest);
        if (scan_until(&line, '=', &field))
            job_add_metadata(job, field, line);
    }
    const char *text = metadata + metadata_size;
    rest = (struct span){text, text + strnlen(text, text_size)};
    job->command = job_keep(job, span_trim(next_line(&rest)));
    while (span_size(rest)) {
        struct span line = next_line(&rest);
        int64_t device = PARSE_NONE;
        if (job->version[0] == '2' && !(scan_integer(&line, &device) && scan_char(&line, '\t')))
            continue;
        if (scan_until(&line, '\t', &field))
            job_add_mount(job, line, field, device);
    }
}

bool job_check(const struct job *job, struct reading *reading)
{
    if (job->nprocs > PARSE_MAX_RANKS)
        return reading_fail(reading, PARSE_LIMIT,
                            "the job claims %" PRId64 " processes; the limit is %" PRId64,
                            job->nprocs, PARSE_MAX_RANKS);
    if (job->nprocs < 1)
        return reading_fail(reading, PARSE_CORRUPT, "the job claims %" PRId64 " processes",
                            job->nprocs);
    if (job->start < 0 || job->start > LATEST_TIME || job->end < 0 || job->end > LATEST_TIME ||
        job->start_ns < 0 || job->start_ns > NANOSECONDS || job->end_ns < 0 ||
        job->end_ns > NANOSECONDS)
        return reading_fail(reading, PARSE_CORRUPT, "the job's start or end is not a time");
    return true;
}

/* These stand beneath the real file system at the same place. */
static bool is_placeholder(const struct mount *mount)
{
    return strcmp(mount->type, "rootfs") == 0 || strcmp(mount->type, "autofs") == 0;
}

const struct mount *job_mount_of(const struct job *job, const char *path)
{
    const struct mount *best = NULL;
    size_t path_size = strlen(path);
    for (const struct mount *mount = job->mounts; mount < job->mounts + job->mount_count; mount++) {
        size_t size = mount->path_size;
        if (size > path_size || (best && size < best->path_size))
            continue;
        if (path[size] != '/' && path[size] && mount->path[size - 1] != '/')
            continue;
        if (memcmp(path, mount->path, size) != 0)
            continue;
        if (!best || size > best->path_size || !is_placeholder(mount))
            best = mount;
    }
    return best;
}

/* Without a scheduler, the id is the pid of the first process, which its descendants inherit. A
 * log names only its direct parent, so an earlier ancestor is known by a pid a little below. */
static bool id_is_pid(const struct job *job, int64_t pid)
{
    if (job->id <= 0)
        return false;
    return job->id == pid ||
           (job->fork_parent >= job->id && job->fork_parent - job->id < NEARBY_PIDS);
}

static uint64_t origin_of(const struct job *job)
{
    uint64_t facts[7 + MODULES] = {(uint64_t)job->uid, (uint64_t)job->id,     (uint64_t)job->start,
                                   (uint64_t)job->end, (uint64_t)job->nprocs, job->job_bytes,
                                   job->name_bytes};
    for (size_t module = 0; module < MODULES; module++)
        facts[7 + module] = job->modules[module].bytes;
    return XXH3_64bits(facts, sizeof facts) | 1;
}

/* Without $LOGNAME, Darshan puts the uid there, which would not fit the name that Slurm gives. */
static bool names_user(const struct job *job, const struct log_name *name)
{
    struct span user = span_of(name->user);
    int64_t number;
    return span_size(user) &&
           !(scan_integer(&user, &number) && !span_size(user) && number == job->uid);
}

struct parse_run job_run(const struct job *job, const struct log_name *name, enum parse_form form)
{
    bool killed = job_killed(job), merged = job->modules[MODULE_NULL].partial;
    struct parse_run run = {
        .job_id = job->id ? job->id : PARSE_NONE,
        .uid = job->uid,
        .user = names_user(job, name) ? name->user : NULL,
        .command = job->command,
        .origin_time = (double)job->start + (double)job->start_ns / NANOSECONDS,
        .elapsed_s = killed || !(job->run_s >= 0 && job->run_s < LATEST_TIME) ? NAN : job->run_s,
        .end_time = killed ? NAN : (double)job->end + (double)job->end_ns / NANOSECONDS,
        .exact_start = job->start_ns != 0,
        .job_id_is_pid = id_is_pid(job, name->pid),
        .merged = merged,
        .processes = killed && job->uncompressed && !merged ? 1 : job->nprocs,
        .short_totals = killed ? PARSE_ALL_LAYERS : 0,
        .form = form,
        .origin = origin_of(job),
        .version = job->version,
    };
    for (size_t module = 0; module < MODULES; module++) {
        if (job->modules[module].partial || job->modules[module].lost) {
            run.short_totals |= darshan_modules[module].totals;
            run.short_events |= darshan_modules[module].events;
        }
    }
    return run;
}

bool job_outgrew(const struct job *job, const struct parse_run *sent)
{
    struct parse_run run = job_run(job, &(struct log_name){.pid = PARSE_NONE}, sent->form);
    return run.short_totals & ~sent->short_totals || run.short_events & ~sent->short_events;
}

static void warn_partial(const struct module_facts *module, struct reading *reading)
{
    char advice[256];
    snprintf(advice, sizeof advice,
             "in the file that DARSHAN_CONFIG_PATH names, raise MAX_RECORDS for %s, and MODMEM%s "
             "(in MiB); or leave files out with NAME_EXCLUDE",
             module->name, module->events ? "" : " and NAMEMEM");
    if (module->events)
        reading_warn(reading, PARSE_INCOMPLETE, "partial-trace", advice,
                     "Darshan ran out of room for %s: the trace stops early", module->name);
    else
        reading_warn(reading, PARSE_INCOMPLETE, "partial-module", advice,
                     "Darshan ran out of room for %s records: some are missing", module->name);
}

bool job_warn(const struct job *job, enum parse_form form, struct reading *reading)
{
    if (job_killed(job))
        reading_warn(reading, PARSE_INCOMPLETE, "killed-process",
                     "import the logs of the run's other processes too, and give the job time to "
                     "finish",
                     "the run was killed, or is still going: its end is unknown");
    for (size_t module = MODULE_NULL + 1; module < MODULES; module++)
        if (job->modules[module].partial)
            warn_partial(&darshan_modules[module], reading);
    if (form != PARSE_EVENT_DUMP && strcmp(job->version, "3.20") == 0)
        reading_warn(reading, PARSE_DOUBT, "corrupt-counters", "use Darshan 3.2.1 or later",
                     "Darshan 3.2.0 corrupts the ACCESS counters, and may corrupt others");
    return reading->status == PARSE_OK;
}
