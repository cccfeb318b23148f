/* A log's names, by record id. Each distinct text is sent once, when a record first uses it. */
#ifndef IOLOG_DARSHAN_NAMES_H
#define IOLOG_DARSHAN_NAMES_H

#include "libparse/darshan/job.h"

struct names {
    const struct job *job;
    struct reading *reading;
    struct parse_index ids;   /* the number of each id's text */
    struct parse_index texts; /* what is known of each */
    int32_t last_id, sent_count;
};

struct names names_open(const struct job *job, struct reading *reading);
void names_close(struct names *names);

/* Keeps the first name of an id that is not empty. */
bool names_add(struct names *names, uint64_t id, struct span text);
bool names_has(struct names *names, uint64_t id);

/* The functions below take and return the numbers of texts. Those that return one give -1 after a
 * failure, which names_send() passes on. */

/* An id with no name is named by its digits. */
int32_t names_text_of(struct names *names, uint64_t id);
int32_t names_find(const struct names *names, struct span text);
const char *names_text(const struct names *names, int32_t text);

/* The file that holds a dataset or variable named FILE:OBJECT. `file_id` is 0 if unknown. */
int32_t names_file_of(struct names *names, int32_t object, uint64_t file_id);

/* To be called before the name is sent. */
void names_note_lustre(struct names *names, int32_t text);
/* True the first time only. */
bool names_claim_stripes(struct names *names, int32_t text);

/* The name's number in records. `place` gives its mount and type; NULL finds them by its path. */
int32_t names_send(struct names *names, int32_t text, const struct parse_name *place);

/* Where a path lies, given whether it has a Lustre layout. */
struct parse_name place_of(const struct job *job, const char *path, bool on_lustre);

#endif
