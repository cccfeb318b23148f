/* What the readers of instrumented MPI programs, OTF and OTF2, sum up beside the tally: time per
 * function, messages, and whether the POSIX layer saw what MPI-IO moved. */
#ifndef IOLOG_TRACE_PROFILE_H
#define IOLOG_TRACE_PROFILE_H

#include "libparse/trace/names.h"
#include "libparse/trace/tally.h"

#define PROFILE_LAYERS (1U << PARSE_POSIX | 1U << PARSE_STDIO | 1U << PARSE_MPIIO)

enum function_trait {
    FUNCTION_MPI = 1,
    FUNCTION_IO = 2,
    FUNCTION_STDIO = 4,
    FUNCTION_POSITIONED = 8, /* it transfers at an offset of its own, as pread() does */
};

struct function_time {
    int64_t calls;
    int64_t running; /* calls that have not returned */
    double total_s, self_s;
};

struct profile {
    struct tally tally;
    struct parse_index functions;    /* of their traits, by name */
    struct parse_index times;        /* by process and function */
    struct parse_index messages;     /* by sender and receiver */
    struct layer_bytes *layer_bytes; /* by name */
    size_t layer_bytes_capacity;
    int64_t unfinished_calls;
};

struct profile profile_open(struct reading *reading);
void profile_close(struct profile *profile);

/* The function's number; -1 after a failure. Its name adds to the `traits` that the trace gives. */
int32_t profile_function(struct profile *profile, struct span name, unsigned traits);
void profile_message(struct profile *profile, int64_t sender, int64_t receiver, uint64_t bytes);
void profile_event(struct profile *profile, const struct parse_event *event, bool collective,
                   bool nonblocking);

/* Sends the sums so far if they have grown large. No function may be running. */
void profile_relieve(struct profile *profile);
/* Sends all that is left, and finishes the tally. */
void profile_finish(struct profile *profile);

#endif
