/* Which file a descriptor or a path means. */
#include "libparse/trace/strace/replay.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define RAW_AT_FDCWD "-100"

struct inode *inode_of(struct replay *replay, int32_t name)
{
    if (name < 0)
        return NULL;
    if (parse_reserve(&replay->inodes, &replay->inode_capacity, (size_t)name + 1,
                      sizeof *replay->inodes))
        return &replay->inodes[name];
    reading_out_of_memory(replay->tally.reading);
    return NULL;
}

int32_t annotated_name(struct replay *replay, struct span escaped)
{
    struct span name = escaped;
    replay->saw_paths = true;
    if (memchr(escaped.at, '\\', span_size(escaped))) {
        replay->path.size = 0;
        append_unescaped(&replay->path, escaped, replay->tally.reading);
        name = text_span(&replay->path);
    }
    struct span rest = name;
    if (scan_word(&rest, "pipe:"))
        name = span_of(NAME_PIPE);
    else if (scan_word(&rest, "socket:") || (span_size(rest) && *rest.at >= 'A' && *rest.at <= 'Z'))
        name = span_of(NAME_SOCKET);
    else if (!scan_char(&rest, '/') || scan_word(&rest, "memfd:"))
        name = span_of(NAME_ANONYMOUS);
    return tally_name(&replay->tally, name);
}

static int32_t inherited_name(struct replay *replay, int64_t number)
{
    static const char *const standard[] = {"<STDIN>", "<STDOUT>", "<STDERR>"};
    char name[32];
    if ((uint64_t)number < COUNT_OF(standard))
        return tally_name(&replay->tally, span_of(standard[number]));
    snprintf(name, sizeof name, "<fd %" PRId64 ">", number);
    return tally_name(&replay->tally, span_of(name));
}

struct open_file *file_create(struct replay *replay, struct task *task, int64_t number,
                              int32_t name, bool close_on_exec)
{
    if (!inode_of(replay, name))
        return NULL;
    const char *text = tally_name_text(&replay->tally, name);
    struct open_file *file = malloc(sizeof *file);
    if (file)
        *file = (struct open_file){
            .name = name,
            .stream = strcmp(text, NAME_PIPE) == 0 || strcmp(text, NAME_SOCKET) == 0 ||
                      strcmp(text, NAME_ANONYMOUS) == 0,
            .position = PARSE_NONE,
            .opened_s = NAN,
        };
    if (file && descriptor_set(task, number, file, close_on_exec))
        return file;
    free(file);
    reading_out_of_memory(replay->tally.reading);
    return NULL;
}

struct open_file *file_of(struct replay *replay, struct call *call, struct span argument,
                          int64_t *number)
{
    int64_t own;
    number = number ? number : &own;
    if (!scan_number(&argument, number))
        return NULL;
    struct descriptor *slot = descriptor_find(call->task, *number);
    struct span shown = annotation(argument);
    if (!span_size(shown))
        return slot ? slot->file
                    : file_create(replay, call->task, *number, inherited_name(replay, *number),
                                  false);
    if (slot && span_is(shown, tally_name_text(&replay->tally, slot->file->name)))
        return slot->file;
    int32_t name = annotated_name(replay, shown);
    if (!inode_of(replay, name))
        return NULL;
    /* A file keeps the name that it was opened by, as it must without -y. Any other difference
     * means that a filter hid a close and an open. */
    if (slot && (slot->file->name == name ||
                 (replay->inodes[slot->file->name].renamed && replay->inodes[name].rename_target)))
        return slot->file;
    return file_create(replay, call->task, *number, name, false);
}

struct open_file *first_file(struct replay *replay, struct call *call, int64_t *number)
{
    struct span argument = next_argument(&call->arguments);
    if (!call->held)
        return file_of(replay, call, argument, number);
    return !number || scan_number(&argument, number) ? call->held : NULL;
}

void set_directory(struct replay *replay, struct task *task, struct span path)
{
    /* A path that only grows, as when a filter hides the way back, is as good as unknown. */
    task->directory->path.size = 0;
    if (span_size(path) < PATH_MAX)
        text_append(&task->directory->path, path, replay->tally.reading);
}

static struct span take_base(struct replay *replay, struct call *call)
{
    struct text *working = &call->task->directory->path;
    if (!(call->type->traits & FROM_DIRECTORY))
        return text_span(working);
    struct span argument = next_argument(&call->arguments);
    if (!scan_word(&argument, "AT_FDCWD") && !scan_word(&argument, RAW_AT_FDCWD)) {
        const struct open_file *file = file_of(replay, call, argument, NULL);
        return span_of(file ? tally_name_text(&replay->tally, file->name) : "");
    }
    struct span shown = annotation(argument);
    if (span_size(shown)) {
        working->size = 0;
        append_unescaped(working, shown, replay->tally.reading);
    }
    return text_span(working);
}

bool take_path(struct replay *replay, struct call *call)
{
    struct reading *reading = replay->tally.reading;
    struct text *path = &replay->path;
    struct span base = take_base(replay, call), argument = next_argument(&call->arguments);
    struct span given = quoted(argument), start = given;
    path->size = 0;
    if (!given.at || !span_size(given))
        return (given.at || span_is(argument, "NULL")) && call->type->traits & FROM_DIRECTORY &&
               span_size(base) && text_append(path, base, reading);
    /* Below a directory of unknown name, the relative path is all there is. */
    if (span_size(base) && *base.at != '<' && !scan_char(&start, '/') &&
        !scan_word(&start, "\\x2f")) {
        text_append(path, base, reading);
        text_append(path, span_of("/"), reading);
    }
    if (!append_unescaped(path, given, reading))
        return false;
    text_tidy_path(path);
    return true;
}

int32_t take_name(struct replay *replay, struct call *call)
{
    return take_path(replay, call) ? tally_name(&replay->tally, text_span(&replay->path)) : -1;
}
