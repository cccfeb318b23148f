#include "libparse/trace/strace/tasks.h"

#include <stdlib.h>

void file_release(struct open_file *file)
{
    if (file && --file->users == 0)
        free(file);
}

static void descriptors_release(struct descriptors *table)
{
    if (!table || --table->users)
        return;
    for (size_t i = 0; i < table->count; i++)
        file_release(table->list[i].file);
    free(table->list);
    free(table);
}

static struct descriptors *descriptors_copy(const struct descriptors *from)
{
    struct descriptors *table = calloc(1, sizeof *table);
    size_t count = from ? from->count : 0;
    if (!table || !parse_reserve(&table->list, &table->capacity, count, sizeof *table->list)) {
        free(table);
        return NULL;
    }
    for (; table->count < count; table->count++) {
        table->list[table->count] = from->list[table->count];
        table->list[table->count].file->users++;
    }
    table->users = 1;
    return table;
}

static struct directory *directory_copy(const struct directory *from)
{
    struct directory *directory = calloc(1, sizeof *directory);
    struct reading unreported = {0};
    if (!directory ||
        (from && !text_append(&directory->path, text_span(&from->path), &unreported))) {
        free(directory);
        return NULL;
    }
    directory->users = 1;
    return directory;
}

struct task *task_find(const struct tasks *tasks, int64_t id)
{
    int32_t number = parse_index_find(&tasks->by_id, &id, sizeof id);
    return number < 0 ? NULL : *(struct task **)parse_index_value(&tasks->by_id, number);
}

static bool file_under(struct tasks *tasks, int64_t id, struct task *task)
{
    tasks->by_id.value_size = sizeof(struct task *);
    int32_t number = parse_index_add(&tasks->by_id, &id, sizeof id);
    if (number >= 0)
        *(struct task **)parse_index_value(&tasks->by_id, number) = task;
    return number >= 0;
}

bool task_set_id(struct tasks *tasks, struct task *task, int64_t id)
{
    if (!file_under(tasks, task->id, NULL))
        return false;
    task->id = task->pid = id;
    return file_under(tasks, id, task);
}

struct task *task_start(struct tasks *tasks, int64_t id, const struct task *parent,
                        struct sharing sharing)
{
    struct task *task = calloc(1, sizeof *task), *former = task_find(tasks, id);
    if (!task)
        return NULL;
    *task = (struct task){
        .id = id, .pid = id, .process = -1, .older = tasks->newest, .adopted = PARSE_NONE};
    if (tasks->newest)
        tasks->newest->newer = task;
    tasks->newest = task;
    if (parent && sharing.process) {
        task->pid = parent->pid;
        task->process = parent->process;
    }
    if (parent && sharing.descriptors)
        (task->descriptors = parent->descriptors)->users++;
    else
        task->descriptors = descriptors_copy(parent ? parent->descriptors : NULL);
    if (parent && sharing.directory)
        (task->directory = parent->directory)->users++;
    else
        task->directory = directory_copy(parent ? parent->directory : NULL);
    if (task->descriptors && !sharing.descriptors)
        tasks->inherited += task->inherited = task->descriptors->count;
    if (former)
        task_end(tasks, former);
    return task->descriptors && task->directory && file_under(tasks, id, task) ? task : NULL;
}

void task_end(struct tasks *tasks, struct task *task)
{
    if (task_find(tasks, task->id) == task)
        file_under(tasks, task->id, NULL);
    if (task->older)
        task->older->newer = task->newer;
    if (task->newer)
        task->newer->older = task->older;
    if (tasks->newest == task)
        tasks->newest = task->older;
    tasks->inherited -= task->inherited;
    descriptors_release(task->descriptors);
    if (task->directory && --task->directory->users == 0) {
        free(task->directory->path.at);
        free(task->directory);
    }
    file_release(task->held);
    free(task->arguments.at);
    free(task);
}

void tasks_clear(struct tasks *tasks)
{
    for (struct task *task = tasks->newest, *older; task; task = older) {
        older = task->older;
        task_end(tasks, task);
    }
    parse_index_clear(&tasks->by_id);
}

bool task_unshare(struct task *task)
{
    if (task->descriptors->users == 1)
        return true;
    struct descriptors *own = descriptors_copy(task->descriptors);
    if (!own)
        return false;
    descriptors_release(task->descriptors);
    task->descriptors = own;
    return true;
}

/* The place of the first descriptor that is not below `number`. */
static size_t place_of(const struct descriptors *table, int64_t number)
{
    if ((uint64_t)number < table->count && table->list[number].number == number)
        return (size_t)number;
    size_t low = 0, high = table->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (table->list[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct descriptor *descriptor_find(const struct task *task, int64_t number)
{
    const struct descriptors *table = task->descriptors;
    size_t place = place_of(table, number);
    return place < table->count && table->list[place].number == number ? &table->list[place] : NULL;
}

bool descriptor_set(struct task *task, int64_t number, struct open_file *file, bool close_on_exec)
{
    struct descriptors *table = task->descriptors;
    size_t place = place_of(table, number);
    if (!parse_reserve(&table->list, &table->capacity, table->count + 1, sizeof *table->list))
        return false;
    struct descriptor *slot = &table->list[place];
    file->users++;
    if (place < table->count && slot->number == number)
        file_release(slot->file);
    else
        memmove(slot + 1, slot, (table->count++ - place) * sizeof *slot);
    *slot = (struct descriptor){number, close_on_exec, file};
    return true;
}

void descriptors_close(struct task *task, int64_t first, int64_t last, enum closing how)
{
    struct descriptors *table = task->descriptors;
    size_t kept = place_of(table, first), next = kept;
    for (; next < table->count && table->list[next].number <= last; next++) {
        struct descriptor slot = table->list[next];
        slot.close_on_exec |= how == CLOSE_AT_EXEC;
        if (how == CLOSE_NOW || (how == CLOSE_MARKED && slot.close_on_exec))
            file_release(slot.file);
        else
            table->list[kept++] = slot;
    }
    if (kept < next)
        memmove(table->list + kept, table->list + next,
                (table->count - next) * sizeof *table->list);
    table->count -= next - kept;
}
