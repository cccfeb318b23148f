/* The claims that must be grouped together: a bucket's, and those of buckets that aliases link. */
#ifndef IOLOG_BUCKET_H
#define IOLOG_BUCKET_H

#include "sql/jobs/group.h"

/* Start from zeros. Each load replaces the last. */
struct linked_claims {
    int64_t *buckets;
    size_t bucket_count, bucket_capacity;
    struct parse_index listed; /* the buckets after the first */
    struct claim *claims;
    size_t count, capacity;
    uint8_t *bytes;
    size_t byte_count, byte_capacity;
    int32_t groups;
};

/* Loads the claims and groups them. */
bool linked_claims_load(struct store *store, struct linked_claims *linked, int64_t bucket);
void linked_claims_free(struct linked_claims *linked);

#endif
