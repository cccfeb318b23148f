/* The private folder in which an archive's traces wait until all their files have come. */
#ifndef IOLOG_HOLDING_H
#define IOLOG_HOLDING_H

#include "libparse/input/input.h"

/* Creates `name`, which has no . or .. among its parts, in `*folder`, which is made if NULL. Gives
 * the descriptor, or -1 with errno set. `*path` is to be freed. */
int holding_create(char **folder, const char *name, char **path);
/* Visits what the folder holds as members of `archive`. False if the sink wants no more. */
bool holding_visit(const char *folder, const char *archive, struct visit visit,
                   struct reading *reading);
/* Deletes the folder, if there is one, and frees its name. */
void holding_remove(char *folder);

#endif
