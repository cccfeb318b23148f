/* Shortening paths to what tells them apart. */
#include "cmd/plot/making.h"

#include <string.h>

static size_t shared_length(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

/* How many paths lie below the first `length` bytes of `dir`. */
static size_t count_below(const char **paths, size_t count, const char *dir, size_t length)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++)
        below += strncmp(paths[i], dir, length) == 0 && paths[i][length];
    return below;
}

/* The directory, above at least `least` of the paths, that saves most. */
static const char *common_directory(struct figure *figure, const char **paths, size_t count,
                                    size_t least)
{
    const char *best = NULL;
    size_t best_length = 0, best_saving = 0;
    for (size_t i = 0; i < count; i++) {
        const char *path = paths[i], *range = strchr(path, '{');
        for (const char *slash = path; *path == '/' && (slash = strchr(slash + 1, '/'));) {
            size_t length = (size_t)(slash + 1 - path),
                   below = count_below(paths, count, path, length);
            if (below < least || (range && range < slash))
                break;
            if (below * length > best_saving && strspn(path, "/") < length) {
                best = path;
                best_length = length;
                best_saving = below * length;
            }
        }
    }
    return best ? figure_text(figure, "%.*s", (int)best_length, best) : NULL;
}

/* A long path starts at the last part of it that is needed to tell it from the others. Drawing then
 * shortens it in the middle, which keeps both that part and the end. */
static const char *distinguishing(struct figure *figure, const char **paths, size_t count,
                                  size_t which, size_t room)
{
    const char *path = paths[which];
    size_t length = strlen(path), differs = 0;
    for (size_t i = 0; i < count; i++) {
        size_t shared = i == which ? 0 : shared_length(path, paths[i]);
        differs = shared > differs ? shared : differs;
    }
    if (length <= room || differs < room / 4 || length - differs < room / 2)
        return path;
    size_t start = differs;
    while (differs - start < room / 6 && path[start - 1] != '/')
        start--;
    while ((path[start] & 0xc0) == 0x80)
        start++;
    return figure_text(figure, "…%s", path + start);
}

const char *shorten_paths(struct figure *figure, const char **paths, size_t count, size_t room)
{
    /* Paths outside a directory of most stay whole, and their leading slash shows it. */
    const char *of_all = common_directory(figure, paths, count, count);
    const char *dir = of_all ? of_all : common_directory(figure, paths, count, (count * 2 + 2) / 3);
    const char **relative = figure_array(figure, count, sizeof *relative);
    if (!relative)
        return "";
    for (size_t i = 0; i < count; i++)
        relative[i] =
            paths[i] + (dir && count_below(paths + i, 1, dir, strlen(dir)) ? strlen(dir) : 0);
    for (size_t i = 0; i < count; i++)
        paths[i] = distinguishing(figure, relative, count, i, room);
    return dir ? figure_text(figure, of_all ? ", under %s" : ", relative to %s", dir) : "";
}
