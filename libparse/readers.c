/* The list of formats. Of equal bids, the earlier wins. */
#include "libparse/reader.h"

/* Darshan */
extern const struct reader darshan_reader, darshan2_reader, darshan_text_reader,
    darshan_dxt_text_reader;

/* Slurm */

/* Traces */

const struct reader *const readers[] = {
    /* Darshan */
    &darshan_reader,
    &darshan2_reader,
    &darshan_text_reader,
    &darshan_dxt_text_reader,

    /* Slurm */

    /* Traces */

    NULL,
};

bool parse_format(size_t index, const char **name, const char **summary)
{
    if (index >= COUNT_OF(readers) || !readers[index])
        return false;
    *name = readers[index]->name;
    *summary = readers[index]->summary;
    return true;
}
