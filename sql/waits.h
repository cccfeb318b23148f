/* The rule for how long a log's slowest process waited: the most that one process spent in its own
 * records, plus the slowest rank of each shared record. */
#ifndef IOLOG_WAITS_H
#define IOLOG_WAITS_H

#include "sql/figures.h"

enum time_part {
    READ_TIME = PARSE_READ,
    WRITE_TIME = PARSE_WRITE,
    META_TIME,
    TIME_PARTS,
};

/* Time in I/O, and the bytes moved in it. Nothing is unknown here: that counts as 0. */
struct wait {
    double parts_s[TIME_PARTS];
    int64_t bytes[2];
};

static inline double wait_s(const struct wait *wait)
{
    return wait->parts_s[READ_TIME] + wait->parts_s[WRITE_TIME] + wait->parts_s[META_TIME];
}

void wait_add_share(struct wait *sum, const struct wait *wait, double time_share,
                    double byte_share);

/* Start from zeros, and free `own`. */
struct waits {
    struct wait *own; /* by process */
    size_t capacity;
    struct wait shared, summed;
    bool estimated; /* a shared record has the slowest rank's time, but not its parts */
};

/* False if out of memory. */
bool waits_add_own(struct waits *waits, int32_t process, const struct wait *wait);
/* `wait` is the sum over all ranks. */
void waits_add_shared(struct waits *waits, const struct wait *wait, double slowest_s,
                      int64_t slowest_bytes);
struct wait waits_own(const struct waits *waits, int32_t process);
/* Leaves a process that share of its time. */
void waits_scale(struct waits *waits, int32_t process, double share);
struct wait waits_slowest(const struct waits *waits);

/* The life of a log or a process. */
struct turn {
    double start, end, io_s;
    int32_t owner; /* for the caller */
    bool chosen;
    double best_s; /* of the chains among the turns up to this one */
};

/* The most I/O time along any chain of turns that ran one after another; marks that chain as
 * chosen. The turns come in order of their ends, and those with no start last. NAN if no time is
 * known. */
double longest_chain(struct turn *turns, size_t count);

#endif
