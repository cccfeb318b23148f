/* sacct --json: {"meta": ..., "jobs": [{..., "steps": [...], ...}]}, or the array alone. A dump can
 * be gigabytes, and one job most of it, so this finds where each job and step ends, and has Jansson
 * decode them one at a time. */
#include "libparse/slurm/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define JSON_BID 80
#define MAX_PROMPT_LINES 30
#define WINDOW_BYTES ((size_t)64 << 10)
/* Of one job or step, without its blanks. Decoded, it takes up to fifty times as much. */
#define MAX_OBJECT_BYTES ((size_t)1 << 20)
#define END (-1)

struct walk {
    const struct source *source;
    struct reading *reading;
    int64_t window_offset;
    size_t at, size; /* within the window */
    size_t kept;     /* more than MAX_OBJECT_BYTES once the object has overflowed */
    int64_t jobs, bad_count, first_bad_offset;
    char first_bad[JSON_ERROR_TEXT_LENGTH];
    struct draft draft;
    char window[WINDOW_BYTES];
    char object[MAX_OBJECT_BYTES + 1];
};

static int64_t position(const struct walk *walk)
{
    return walk->window_offset + (int64_t)walk->at;
}

static void seek(struct walk *walk, int64_t offset)
{
    if (offset >= walk->window_offset && offset - walk->window_offset < (int64_t)walk->size) {
        walk->at = (size_t)(offset - walk->window_offset);
        return;
    }
    walk->window_offset = offset;
    walk->at = 0;
    walk->size = source_read(walk->source, offset, walk->window, WINDOW_BYTES, walk->reading);
}

static inline int peek(struct walk *walk)
{
    if (walk->at == walk->size)
        seek(walk, position(walk));
    return walk->at < walk->size ? (unsigned char)walk->window[walk->at] : END;
}

static inline int peek_token(struct walk *walk)
{
    for (int c;; walk->at++) {
        while (walk->size - walk->at > 8 && memcmp(walk->window + walk->at, "        ", 8) == 0)
            walk->at += 8;
        if ((c = peek(walk)) == END || c > ' ')
            return c;
    }
}

static bool skip_token(struct walk *walk, char token)
{
    bool found = peek_token(walk) == token;
    walk->at += found;
    return found;
}

static inline void keep(struct walk *walk, int c)
{
    if (walk->kept <= MAX_OBJECT_BYTES)
        walk->object[walk->kept++] = (char)c;
}

static inline void keep_next(struct walk *walk, int c)
{
    keep(walk, c);
    walk->at++;
}

static bool keep_string(struct walk *walk)
{
    keep_next(walk, '"');
    for (int c; (c = peek(walk)) != END;) {
        keep_next(walk, c);
        if (c == '"')
            return true;
        if (c == '\\' && (c = peek(walk)) != END)
            keep_next(walk, c);
    }
    return false;
}

/* Adds the next value to the object, without its blanks. False if the file ends first. */
static bool keep_value(struct walk *walk)
{
    int64_t depth = 0, start = position(walk);
    for (int c; (c = peek_token(walk)) != END;) {
        if (!depth && (c == ',' || c == '}' || c == ']'))
            return position(walk) > start;
        if (c != '"')
            keep_next(walk, c);
        else if (!keep_string(walk))
            return false;
        depth += (c == '{' || c == '[') - (c == '}' || c == ']');
        if (!depth && (c == '"' || c == '}' || c == ']'))
            return true;
    }
    return false;
}

static bool skip_value(struct walk *walk)
{
    size_t kept = walk->kept;
    walk->kept = MAX_OBJECT_BYTES + 1;
    bool whole = keep_value(walk);
    walk->kept = kept;
    return whole;
}

/* Keeps a member's name and colon, and tells whether the name is `quoted`. */
static bool keep_name(struct walk *walk, const char *quoted, bool *matches)
{
    size_t start = walk->kept;
    if (peek_token(walk) != '"' || !keep_string(walk) || !skip_token(walk, ':'))
        return false;
    *matches = span_is((struct span){walk->object + start, walk->object + walk->kept}, quoted);
    keep(walk, ':');
    return true;
}

static void count_bad(struct walk *walk, int64_t offset, const char *cause)
{
    if (walk->bad_count++)
        return;
    walk->first_bad_offset = offset;
    snprintf(walk->first_bad, sizeof walk->first_bad, "%s", cause);
}

static json_t *decode(struct walk *walk, int64_t offset)
{
    json_error_t error;
    if (walk->kept > MAX_OBJECT_BYTES) {
        count_bad(walk, offset, "larger than 1 MiB, its steps aside");
        return NULL;
    }
    json_t *value = json_loadb(walk->object, walk->kept, JSON_DECODE_INT_AS_REAL, &error);
    if (!value)
        count_bad(walk, offset, error.text);
    return value;
}

static void read_steps(struct walk *walk, const json_t *job)
{
    if (!skip_token(walk, '[') || skip_token(walk, ']'))
        return;
    do {
        int64_t offset = position(walk);
        walk->kept = 0;
        json_t *step = keep_value(walk) ? decode(walk, offset) : NULL;
        draft_start(&walk->draft, PARSE_FROM_SACCT, walk->reading);
        if (step && json_read_step(step, job, &walk->draft))
            draft_send(&walk->draft);
        else if (step)
            count_bad(walk, offset, "a step with no id");
        json_decref(step);
    } while (walk->reading->status == PARSE_OK && skip_token(walk, ','));
}

/* The steps lie among the job's own members, so they are passed over and then returned to. */
static bool read_job(struct walk *walk)
{
    int64_t offset = position(walk), steps = PARSE_NONE;
    if (!skip_token(walk, '{'))
        return false;
    walk->kept = 0;
    for (int mark = '{'; mark == '{' || skip_token(walk, ','); mark = ',') {
        bool is_steps;
        keep(walk, mark);
        if (!keep_name(walk, "\"steps\"", &is_steps))
            return false;
        if (is_steps) {
            steps = position(walk);
            keep(walk, '0');
        }
        if (!(is_steps ? skip_value(walk) : keep_value(walk)))
            return false;
    }
    if (!skip_token(walk, '}'))
        return false;
    keep(walk, '}');
    json_t *job = decode(walk, offset);
    draft_start(&walk->draft, PARSE_FROM_SACCT, walk->reading);
    if (json_object_get(job, "job_state")) {
        reading_fail(walk->reading, PARSE_UNSUPPORTED,
                     "the JSON of squeue or scontrol; import sacct --json, or scontrol show job "
                     "without --json");
    } else if (job && !json_read_job(job, &walk->draft)) {
        count_bad(walk, offset, "a job with no id");
    } else if (job && draft_send(&walk->draft)) {
        walk->jobs++;
        int64_t end = position(walk);
        if (steps != PARSE_NONE) {
            seek(walk, steps);
            read_steps(walk, job);
            seek(walk, end);
        }
    }
    json_decref(job);
    return walk->reading->status == PARSE_OK;
}

static bool read_jobs(struct walk *walk)
{
    if (!skip_token(walk, '['))
        return skip_value(walk);
    if (skip_token(walk, ']'))
        return true;
    do {
        if (!read_job(walk))
            return false;
    } while (skip_token(walk, ','));
    return skip_token(walk, ']');
}

static bool read_document(struct walk *walk)
{
    if (peek_token(walk) == '[')
        return read_jobs(walk);
    int64_t start = position(walk);
    skip_token(walk, '{');
    do {
        bool is_jobs;
        walk->kept = 0;
        if (!keep_name(walk, "\"jobs\"", &is_jobs))
            return false;
        /* jq '.jobs[]' leaves one job after another. */
        if (span_is((struct span){walk->object, walk->object + walk->kept}, "\"job_id\":")) {
            seek(walk, start);
            return read_job(walk);
        }
        if (!(is_jobs ? read_jobs(walk) : skip_value(walk)))
            return false;
    } while (skip_token(walk, ','));
    return skip_token(walk, '}');
}

/* Whether the line opens a document; a prompt such as [alice@login01 ~]$ does not. */
static bool opens_document(struct span line)
{
    scan_blanks(&line);
    if (!scan_char(&line, '{') && !scan_char(&line, '['))
        return false;
    scan_blanks(&line);
    return !span_size(line) || *line.at == '"' || *line.at == '{';
}

/* Moves past any other lines. False at the end of the file. */
static bool find_document(struct walk *walk)
{
    for (int c; (c = peek_token(walk)) != END;) {
        int64_t start = position(walk);
        walk->at++;
        int next = peek_token(walk);
        seek(walk, start);
        if ((c == '{' && next == '"') || (c == '[' && next == '{'))
            return true;
        while ((c = peek(walk)) != END && c != '\n' && c != '\r')
            walk->at++;
    }
    return false;
}

static void report_losses(struct walk *walk, bool whole)
{
    struct reading *reading = walk->reading;
    bool ended = peek_token(walk) == END;
    const char *fault = ended ? "ends early" : "is not well formed";
    if (!whole && !walk->jobs)
        reading_fail(reading, ended ? PARSE_TRUNCATED : PARSE_CORRUPT,
                     "the JSON %s at byte %" PRId64 ", before any job is complete", fault,
                     position(walk));
    else if (!whole)
        reading_warn(reading, PARSE_DAMAGE, "truncated", "Run sacct again.",
                     "the JSON %s at byte %" PRId64 "; only the jobs before it were read", fault,
                     position(walk));
    if (walk->bad_count)
        reading_warn(reading, PARSE_DAMAGE, "unreadable-jobs", NULL,
                     "%" PRId64 " of the jobs and steps could not be read; the first is at byte "
                     "%" PRId64 ": %s",
                     walk->bad_count, walk->first_bad_offset, walk->first_bad);
    else if (!walk->jobs)
        reading_warn(reading, PARSE_DOUBT, "no-rows", "Check the job id, and sacct's --starttime.",
                     "the dump lists no jobs");
}

static void json_read(const struct source *source, struct reading *reading)
{
    struct walk *walk = calloc(1, sizeof *walk);
    if (!walk) {
        reading_out_of_memory(reading);
        return;
    }
    walk->source = source;
    walk->reading = reading;
    seek(walk, head_text(source).at - source->head);
    bool whole = true;
    while (whole && find_document(walk))
        whole = read_document(walk);
    report_losses(walk, whole);
    draft_free(&walk->draft);
    free(walk);
}

static int json_bid(const struct source *source, const struct parse_options *options)
{
    (void)options;
    struct span text = head_text(source), line;
    for (int i = 0; i < MAX_PROMPT_LINES && head_next_line(&text, &line); i++) {
        if (!opens_document(line))
            continue;
        text.at = line.at;
        bool from_slurm = span_find(text, "\"jobs\"") && span_find(text, "\"plugin\"") &&
                          span_find_like(text, "slurm\"");
        return from_slurm || (span_find(text, "\"allocation_nodes\"") &&
                              span_find(text, "\"derived_exit_code\""))
                   ? JSON_BID
                   : 0;
    }
    return 0;
}

const struct reader sacct_json_reader = {
    .name = "sacct-json",
    .summary = "Slurm accounting, as printed by sacct --json or slurmrestd",
    .bid = json_bid,
    .read = json_read,
};
