/* A thread that syncs a file while it grows, so that a commit finds little left to wait for. Where
 * it cannot be started, the functions take NULL and commits wait longer. */
#ifndef IOLOG_WRITE_BEHIND_H
#define IOLOG_WRITE_BEHIND_H

struct write_behind;

/* It starts paused. */
struct write_behind *write_behind_start(const char *path);
void write_behind_resume(struct write_behind *behind);
/* Returns the errno of a sync that failed, or 0. Some file systems report a failure only once, so
 * pause before each commit, and do not commit after one. */
int write_behind_pause(struct write_behind *behind);
/* Closes a descriptor of the file, which drops the process's locks on it. */
void write_behind_stop(struct write_behind *behind);

#endif
