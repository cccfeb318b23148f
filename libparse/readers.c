/* The list of formats. Of equal bids, the earlier wins. */
#include "libparse/reader.h"

/* Darshan */
extern const struct reader darshan_reader, darshan2_reader, darshan_text_reader,
    darshan_dxt_text_reader;

/* Slurm */
extern const struct reader sacct_reader, sacct_json_reader, sstat_reader, scontrol_reader,
    jobcomp_reader, seff_reader, sprofile_reader, sh5util_reader, h5dump_reader, influxdb_reader;

/* Traces */
extern const struct reader strace_reader, systemtap_reader, otf_reader, otf2_reader;

const struct reader *const readers[] = {
    /* Darshan */
    &darshan_reader,
    &darshan2_reader,
    &darshan_text_reader,
    &darshan_dxt_text_reader,

    /* Slurm */
    &sacct_reader,
    &sacct_json_reader,
    &sstat_reader,
    &scontrol_reader,
    &jobcomp_reader,
    &seff_reader,
    &sprofile_reader,
    &sh5util_reader,
    &h5dump_reader,
    &influxdb_reader,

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
