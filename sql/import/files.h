/* The steps that turn one file's totals into rows. */
#ifndef IOLOG_FILES_H
#define IOLOG_FILES_H

#include "sql/import/digest.h"

/* One row of file_io. */
struct file_row {
    const struct parse_totals *totals;
    int32_t path, place;
    const char *pattern;
    enum store_kind kind;
    unsigned counts;
    unsigned layers; /* a bit for each that saw the file */
    bool alone;      /* the file has rows of its own in io_group */
};

/* Sets, for each layer, the bits of enum store_counts: which of a file's figures it supplies. */
void weigh_layers(const struct parse_totals *totals, size_t count, unsigned short_layers,
                  unsigned counts[PARSE_LAYERS]);

#define PACKED_SIZES_BYTES (2 * (3 + PARSE_SIZE_BINS * 20))
/* Writes the value of file_io.sizes and returns its length. */
size_t pack_sizes(const struct parse_totals *totals, uint8_t packed[PACKED_SIZES_BYTES]);

void common_sizes_add(struct digest *digest, struct parse_index *calls_by_size,
                      const struct parse_totals *totals);
/* Puts the leading sizes, each with its calls, and takes those out of the counts. */
void common_sizes_put(struct rows *rows, struct parse_index *calls_by_size);

/* The sums behind log_layer and io_group. Start from zeros. */
struct file_sums {
    struct parse_index layers, patterns, groups;
};
/* Whether any of one file's records took long enough for the file to stand alone. */
bool stands_alone(const struct parse_run *run, const struct parse_totals *totals, size_t count);
void sums_add(struct digest *digest, struct file_sums *sums, const struct file_row *row);
/* Sends the rows and frees the sums. */
void sums_finish(struct digest *digest, struct file_sums *sums);

#endif
