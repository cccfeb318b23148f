/* The user and the pid, from a name of one of these forms, whatever follows it:
 *
 *     USER_PROGRAM_idJOB-PID_MONTH-DAY-SECONDS    from release 3.3.1
 *     USER_PROGRAM_idJOB_MONTH-DAY-SECONDS
 *     USER_PROGRAM_idJOB_mmap-log-                left by a killed process */
#include "libparse/darshan/job.h"

static bool scan_ids_and_date(struct span text, int64_t *pid)
{
    int64_t number;
    uint64_t part;
    *pid = PARSE_NONE;
    if (!scan_word(&text, "_id") || !scan_integer(&text, &number) ||
        (scan_char(&text, '-') && !scan_integer(&text, pid)) || !scan_char(&text, '_'))
        return false;
    return scan_word(&text, "mmap-log-") ||
           (scan_unsigned(&text, &part) && scan_char(&text, '-') && scan_unsigned(&text, &part) &&
            scan_char(&text, '-') && scan_unsigned(&text, &part));
}

static struct span program_of(const char *command)
{
    struct span program = {command, command + strcspn(command, " ")};
    const char *slash = memrchr(program.at, '/', span_size(program));
    return (struct span){slash ? slash + 1 : program.at, program.end};
}

/* The underscore between the user and the program; NULL if it could be any of several. */
static const char *end_of_user(struct span both, const char *command)
{
    struct span program = program_of(command ? command : "");
    size_t size = span_size(program);
    const char *first = memchr(both.at, '_', span_size(both)), *found = NULL;
    for (const char *at = first; at && size && (size_t)(both.end - at) > size; at++)
        if (*at == '_' && memcmp(at + 1, program.at, size) == 0 &&
            (!found || at + 1 + size == both.end))
            found = at;
    if (found)
        return found;
    return first == memrchr(both.at, '_', span_size(both)) ? first : NULL;
}

struct log_name read_log_name(const char *path, const char *command)
{
    struct log_name name = {.pid = PARSE_NONE};
    struct span whole = span_of(base_name(path));
    for (const char *at = whole.end; at > whole.at; at--) {
        int64_t pid;
        if (*at != '_' || !scan_ids_and_date((struct span){at, whole.end}, &pid))
            continue;
        const char *end = end_of_user((struct span){whole.at, at}, command);
        if (end && (size_t)(end - whole.at) < sizeof name.user)
            memcpy(name.user, whole.at, (size_t)(end - whole.at));
        name.pid = pid > 0 ? pid : PARSE_NONE;
        break;
    }
    return name;
}
