/* Deleting jobs or inputs, and rebuilding what depended on them. */
#ifndef IOLOG_REMOVE_H
#define IOLOG_REMOVE_H

#include "sql/select.h"

struct removal {
    /* Either the selected jobs, with all that says anything of them, */
    const struct selection *jobs;
    /* or the inputs at or below these full paths. */
    const struct text_list *paths;
    /* Called for each input, before it goes; `whole` is false for a dump that keeps other jobs.
     * May be NULL. */
    void (*announce)(void *context, const char *path, bool whole);
    void *context;
    bool dry_run;
    double before;                  /* known if the jobs are all those before then */
    double since;                   /* see removal_forget_files() */
    const char *unknown_path;       /* set to one that nothing came from, and then nothing goes */
    int64_t inputs, trimmed_inputs; /* set by store_remove() */
};

/* Takes the lock, and makes the jobs of a merge that was killed, so that they can be selected. */
bool removal_begin(struct store *store);
/* Call it inside a transaction. */
bool store_remove(struct store *store, struct removal *removal);

/* Notes an input that is deleted or trimmed. */
bool removal_note(struct store *store, int64_t input);
/* Has the files of the inputs noted read again: by any import, or if `since` is known by one that
 * asks for earlier jobs. */
bool removal_forget_files(struct store *store, double since);

#endif
