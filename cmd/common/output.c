#include "cmd/common/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_file(const char *path, const struct stat *file)
{
    struct stat facts;
    return stat(path, &facts) == 0 && facts.st_dev == file->st_dev && facts.st_ino == file->st_ino;
}

static bool note_input(void *context, enum parse_kind kind, const void *record)
{
    (void)record;
    *(bool *)context |= kind == PARSE_BEGIN;
    return !*(bool *)context;
}

static bool is_readable_log(const char *path)
{
    bool found = false;
    struct parse_file file = {.path = (char *)path, .named = true};
    parse_file(&file, &(struct parse_options){0}, &(struct parse_sink){note_input, &found});
    return found;
}

static const char *reason_to_spare(const char *name, const struct stat *facts,
                                   const struct text_list *inputs)
{
    /* The open store is told by its name, since opening it again would drop SQLite's locks. */
    if (is_file(cli_store_path(), facts) || store_is_store(name))
        return "an iolog store";
    for (size_t i = 0; i < inputs->count; i++)
        if (is_file(inputs->items[i], facts))
            return "an input";
    return is_readable_log(name) ? "a log or dump that iolog reads" : NULL;
}

static FILE *open_beside(struct output *output, const struct stat *existing)
{
    output->target = cli_need(existing ? realpath(output->name, NULL) : strdup(output->name));
    const char *slash = strrchr(output->target, '/');
    int folder = slash ? (int)(slash + 1 - output->target) : 0;
    if (asprintf(&output->temporary, "%.*s.iolog-XXXXXX", folder, output->target) < 0)
        cli_need(NULL);
    cli_defer_signals();
    int fd = mkstemp(output->temporary);
    mode_t mask = umask(0);
    umask(mask);
    if (fd >= 0)
        fchmod(fd, existing ? existing->st_mode & 0777 : 0666 & ~mask);
    return fd < 0 ? NULL : fdopen(fd, "w");
}

bool output_open(struct output *output, const char *name, const struct text_list *inputs)
{
    *output = (struct output){.name = name};
    struct stat facts;
    bool exists = stat(name, &facts) == 0, regular = exists && S_ISREG(facts.st_mode);
    const char *reason = regular ? reason_to_spare(name, &facts, inputs) : NULL;
    if (reason)
        return !cli_fail("%s is %s, so it was left alone; name another file", name, reason);
    if (strcmp(name, "-") == 0 || (exists && is_file("/dev/stdout", &facts)))
        output->file = stdout;
    else if (exists && !regular)
        output->file = fopen(name, "w");
    else if (!exists || access(name, W_OK) == 0)
        output->file = open_beside(output, exists ? &facts : NULL);
    if (output->file)
        return true;
    cli_fail("cannot write %s: %m", name);
    free(output->target);
    free(output->temporary);
    return false;
}

bool output_close(struct output *output, bool keep)
{
    if (output->file == stdout)
        return keep; /* cli_finish() checks it */
    keep &= !cli_interrupted();
    int earlier = errno;
    bool written = !ferror(output->file);
    if (fclose(output->file) != 0)
        written = false;
    else if (!written)
        errno = earlier;
    if (written && keep && output->temporary)
        written = rename(output->temporary, output->target) == 0;
    if (!written)
        cli_fail("cannot write %s: %m", output->name);
    if (output->temporary && !(written && keep))
        unlink(output->temporary);
    free(output->target);
    free(output->temporary);
    cli_restore_signals();
    return written && keep;
}
