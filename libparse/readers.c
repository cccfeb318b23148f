/* The list of formats. Of equal bids, the earlier wins. */
#include "libparse/reader.h"

/* Darshan */
extern const struct reader darshan_reader, darshan2_reader, darshan_text_reader,
    darshan_dxt_text_reader;

/* Slurm */

/* Traces */
extern const struct reader strace_reader, systemtap_reader, otf_reader, otf2_reader;

const struct reader *const readers[] = {
    /* Darshan */
    &darshan_reader,
    &darshan2_reader,
    &darshan_text_reader,
    &darshan_dxt_text_reader,

    /* Slurm */

    /* Traces */
    &strace_reader,
    &systemtap_reader,
    &otf_reader, /* its NAME.0.def would pass for a file of OTF2 */
    &otf2_reader,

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
