/* What every trace reader shares: it numbers names and processes, forwards events, and turns them
 * into totals and the run's span.
 *
 *     struct tally tally = tally_open(reading, TALLY_TRANSFERS);
 *     tally.run.origin = ...;
 *     for each call: tally_name(), tally_process(), tally_event()
 *     tally_finish(&tally);
 *     tally_close(&tally);
 *
 * A failure sticks in the reading, and a name or process of -1 is safe to pass on, so one check of
 * tally_event() covers a call. */
#ifndef IOLOG_TALLY_H
#define IOLOG_TALLY_H

#include "libparse/text/lines.h"

#define TALLY_TRANSFERS (1U << PARSE_READ | 1U << PARSE_WRITE)
#define TALLY_ALL_OPS ((1U << PARSE_OPS) - 1)

struct tally {
    struct reading *reading;
    /* The reader's to fill in. It starts unknown, with form PARSE_ORIGINAL, and is sent before the
     * first name or process, and again at the end. */
    struct parse_run run;
    /* Bit per kind of call that the trace would show. Others are unknown, not 0, unless seen. */
    unsigned recorded_ops;
    bool coarse_clock;      /* too much so to tell which calls overlap */
    bool marks_collectives; /* the reader uses tally_collective() */

    bool run_sent;
    double first_s, last_s;
    struct parse_index names, processes, files;
    struct tally_sums *sums; /* a ring, of the files met most recently */
    size_t sum_count;
};

struct tally tally_open(struct reading *reading, unsigned recorded_ops);
void tally_close(struct tally *tally);

/* These return the number of the name or process, sending it if it is new; -1 after a failure. */
int32_t tally_name(struct tally *tally, struct span text);
int32_t tally_mounted_name(struct tally *tally, struct span text, const char *mount,
                           const char *fs_type);
/* Any of the three may be unknown; together they tell processes apart. */
int32_t tally_process(struct tally *tally, int64_t rank, int64_t pid, const char *host);

/* Lasts until the next name is added. */
const char *tally_name_text(const struct tally *tally, int32_t name);

/* Sends the event and counts it. A failed call is sent with no bytes; a failed open or stat counts
 * as a stat, and any other only in time. Negative offsets, sizes and durations become unknown. */
bool tally_event(struct tally *tally, const struct parse_event *event);
bool tally_collective(struct tally *tally, const struct parse_event *event);
/* A write that waits for the disk, and so counts as a sync too. */
bool tally_synced_write(struct tally *tally, const struct parse_event *event);

/* Stretches a process's life to a moment. NAN does nothing. */
void tally_alive(struct tally *tally, int32_t process, double time_s);

/* Stretches the run to a moment at which it did something else than I/O. NAN does nothing. */
static inline void tally_moment(struct tally *tally, double time_s)
{
    if (time_s < tally->first_s)
        tally->first_s = time_s;
    if (time_s > tally->last_s)
        tally->last_s = time_s;
}

/* Marks both the totals and the events of `layers`, a bit for each, as lacking data. */
void tally_mark_short(struct tally *tally, unsigned layers);

/* Sends the totals, then the run. Unless the reader has set them, `processes` becomes the number
 * of processes met, and `start_s` and `elapsed_s` the span of the events and moments. */
bool tally_finish(struct tally *tally);

#endif
