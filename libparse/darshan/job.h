/* What a log, or the header of its dump, says of the whole run. */
#ifndef IOLOG_DARSHAN_JOB_H
#define IOLOG_DARSHAN_JOB_H

#include "libparse/darshan/modules.h"
#include "libparse/text/scan.h"

#define MOST_MOUNTS 256 /* Darshan records 64 */

struct mount {
    const char *path, *type;
    size_t path_size;
    int64_t device; /* 2.x only */
};

struct module_state {
    uint64_t bytes; /* as stored */
    uint32_t version;
    bool partial; /* Darshan ran out of room */
    bool lost;    /* all or part of it could not be read from this file */
};

/* Starts zeroed. Its strings point into it, so it is never copied. */
struct job {
    char version[9];
    int64_t uid, id, start, start_ns, end, end_ns, nprocs;
    double run_s;
    int64_t fork_parent;
    char first_version[9]; /* of a converted 2.x log */
    const char *command;
    bool uncompressed;
    uint64_t job_bytes, name_bytes; /* as stored */
    struct module_state modules[MODULES];
    size_t mount_count, text_size;
    struct mount mounts[MOST_MOUNTS];
    char text[16 << 10];
};

/* A copy that lasts as long as the job; NULL if the text is empty or there is no room. */
const char *job_keep(struct job *job, struct span text);
void job_add_mount(struct job *job, struct span path, struct span type, int64_t device);
void job_add_metadata(struct job *job, struct span key, struct span value);
/* Takes the metadata, then the command line and mounts, as a binary log stores them. */
void job_read_text(struct job *job, const char *metadata, size_t metadata_size, size_t text_size);
/* Fails the reading if the numbers make no sense. */
bool job_check(const struct job *job, struct reading *reading);

/* The mount that holds `path`, or NULL. */
const struct mount *job_mount_of(const struct job *job, const char *path);

static inline bool job_killed(const struct job *job)
{
    return job->end == 0;
}

/* What only the log's file name tells. */
struct log_name {
    char user[64]; /* empty if unknown */
    int64_t pid;
};

struct log_name read_log_name(const char *path, const char *command);

/* Fills in what the header tells of the run; `name` must last as long as the result. */
struct parse_run job_run(const struct job *job, const struct log_name *name, enum parse_form form);
/* Whether a layer has turned out short since `sent` went, so that the reading must start again. */
bool job_outgrew(const struct job *job, const struct parse_run *sent);
/* Sends the warnings that the header calls for. */
bool job_warn(const struct job *job, enum parse_form form, struct reading *reading);

#endif
