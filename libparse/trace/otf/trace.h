/* The state of reading one OTF trace, and the syntax of its records. */
#ifndef IOLOG_OTF_TRACE_H
#define IOLOG_OTF_TRACE_H

#include "libparse/trace/thread.h"

#define RANK_BITS 20 /* VampirTrace's process id is (thread << 20) + rank + 1 */

/* Tokens of each kind are numbered apart. */
enum token_kind {
    TOKEN_PROCESS,
    TOKEN_PROCESS_GROUP,
    TOKEN_FUNCTION,
    TOKEN_FUNCTION_GROUP,
    TOKEN_FILE,
    TOKEN_FILE_GROUP,
    TOKEN_KEY,
    TOKEN_KINDS,
};

struct definition {
    int32_t text;    /* its name among the trace's strings */
    int32_t number;  /* in the tally or the profile, or -1 until it is used */
    uint64_t parent; /* its group, or a thread's process */
    int32_t host;    /* of a process, among the strings; -1 if unknown */
    unsigned traits; /* a file's layer; whether a process group is a communicator */
};

struct membership {
    uint64_t group, process;
};

/* How many files something was lost in, and the first. */
struct otf_loss {
    int64_t files;
    char first[128];
};

struct otf_trace {
    struct profile profile;
    const struct source *source;
    struct parse_index strings;
    /* The global ones, and those that the current stream has for itself. */
    struct parse_index definitions[TOKEN_KINDS], local_definitions[TOKEN_KINDS];
    struct membership *memberships; /* of the groups that are named as hosts could be */
    size_t membership_count, membership_capacity;
    struct text scratch, creator;
    double tick_s;
    uint64_t zero_tick, unique_id, start_us;

    bool buffer_filled;
    struct otf_loss missing, damaged, cut;
    struct lines rejected; /* only its counts are used */
    int64_t undefined_files;
};

/* The lines of one of the trace's files, compressed or not. */
struct otf_file {
    struct otf_trace *trace;
    struct source source;
    struct lines lines;
    char *path;
    struct inflater *inflater;
};

/* Opens NAME.STREAM.KIND or NAME.STREAM.KIND.z. False, with nothing to close, if there is none. */
bool otf_file_open(struct otf_file *file, struct otf_trace *trace, uint64_t stream,
                   const char *kind);
void otf_file_reject(struct otf_file *file, struct span line);
/* With `unended`, the records show that more should have followed. */
void otf_file_close(struct otf_file *file, bool unended);
void otf_note_loss(struct otf_loss *loss, const char *path);

static inline struct span scan_keyword(struct span *line)
{
    struct span keyword = {line->at, line->at};
    while (keyword.end < line->end && *keyword.end >= 'A' && *keyword.end <= 'Z')
        keyword.end++;
    line->at = keyword.end;
    return keyword;
}

/* The next `count` numbers, whatever their labels. */
static inline bool scan_numbers(struct span *line, uint64_t *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        while (line->at < line->end && ((*line->at >= 'A' && *line->at <= 'Z') || *line->at == ' '))
            line->at++;
        if (!scan_hex(line, &numbers[i]))
            return false;
    }
    return true;
}

/* False if the stream has no definitions. Stream 0 has the global ones. */
bool otf_read_definitions(struct otf_trace *trace, uint64_t stream);
/* NULL if the token is not defined. */
struct definition *otf_find(const struct otf_trace *trace, enum token_kind kind, uint64_t token);
/* Empty if the token is not defined. */
struct span otf_name(const struct otf_trace *trace, enum token_kind kind, uint64_t token);
int64_t otf_rank(const struct otf_trace *trace, uint64_t process);
/* The tally's number for the process that a process or thread id belongs to. */
int32_t otf_process(struct otf_trace *trace, uint64_t process);
void otf_send_processes(struct otf_trace *trace);

void otf_read_events(struct otf_trace *trace, uint64_t stream_id);

#endif
