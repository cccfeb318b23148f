/* The calls that start processes and programs, or change their directories. */
#include "libparse/trace/strace/replay.h"

enum {
    RAW_CLONE_FS = 0x200,
    RAW_CLONE_FILES = 0x400,
    RAW_CLONE_THREAD = 0x10000,
};

struct sharing clone_sharing(struct span arguments)
{
    const char *flags = span_find(arguments, "flags=");
    arguments.at = flags ? flags + strlen("flags=") : arguments.end;
    return (struct sharing){.process = has_flag(arguments, "CLONE_THREAD", RAW_CLONE_THREAD),
                            .descriptors = has_flag(arguments, "CLONE_FILES", RAW_CLONE_FILES),
                            .directory = has_flag(arguments, "CLONE_FS", RAW_CLONE_FS)};
}

/* getcwd() tells as much as chdir() does. */
void on_chdir(struct replay *replay, struct call *call)
{
    if (!call->result.failed && take_path(replay, call))
        set_directory(replay, call->task, text_span(&replay->path));
}

void on_fchdir(struct replay *replay, struct call *call)
{
    const struct open_file *file = first_file(replay, call, NULL);
    if (file && !call->result.failed)
        set_directory(replay, call->task, span_of(tally_name_text(&replay->tally, file->name)));
}

void on_clone(struct replay *replay, struct call *call)
{
    int64_t child = call->result.value;
    if (call->result.failed || child == 0 || child == call->task->id)
        return;
    replay->children++;
    if (child != call->task->adopted &&
        !task_start(&replay->tasks, child, call->task, clone_sharing(call->arguments)))
        reading_out_of_memory(replay->tally.reading);
    call->task->adopted = PARSE_NONE;
}

static void keep_command(struct replay *replay, struct span arguments)
{
    struct reading *reading = replay->tally.reading;
    /* The path stands for the first word, which strace may have cut short. */
    struct span path = quoted(next_argument(&arguments)), words = next_argument(&arguments);
    if (!path.at || !append_unescaped(&replay->command, path, reading))
        return;
    scan_char(&words, '[');
    next_argument(&words);
    for (struct span word; (word = quoted(next_argument(&words))).at;) {
        text_append(&replay->command, span_of(" "), reading);
        append_unescaped(&replay->command, word, reading);
        if (words.end - word.end > 1 && word.end[1] == '.')
            text_append(&replay->command, span_of("..."), reading);
    }
    replay->tally.run.command = replay->command.at;
}

void on_exec(struct replay *replay, struct call *call)
{
    if (call->result.failed)
        return;
    if (call->type->traits & FROM_DIRECTORY)
        next_argument(&call->arguments);
    if (!replay->command.at && !replay->children)
        keep_command(replay, call->arguments);
    if (!task_unshare(call->task))
        reading_out_of_memory(replay->tally.reading);
    descriptors_close(call->task, 0, INT64_MAX, CLOSE_MARKED);
}
