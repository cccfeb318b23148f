/* Only plain files and folders are ever made here, so no name can lead outside. */
#include "libparse/input/holding.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

int holding_create(char **folder, const char *name, char **path)
{
    *path = NULL;
    if (!*folder && (!(*folder = temporary_template()) || !mkdtemp(*folder))) {
        free(*folder);
        *folder = NULL;
        return -1;
    }
    if (asprintf(path, "%s/%s", *folder, name) < 0) {
        *path = NULL;
        return -1;
    }
    for (char *slash = *path + strlen(*folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(*path, 0700);
        *slash = '/';
    }
    return open(*path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
}

bool holding_visit(const char *folder, const char *archive, struct visit visit,
                   struct reading *reading)
{
    visit.unpacked_in = folder;
    visit.archive = archive;
    struct parse_walk *walk = parse_walk_open(folder);
    if (!walk)
        reading_out_of_memory(reading);
    bool more = true;
    for (struct parse_file file; walk && more && parse_walk_next(walk, &file);) {
        more = visit_file(&visit, &file);
        parse_file_free(&file);
    }
    parse_walk_close(walk);
    return more;
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place)
{
    (void)facts, (void)type, (void)place;
    remove(path);
    return 0;
}

void holding_remove(char *folder)
{
    if (folder)
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(folder);
}
