#include "libparse/slurm/series.h"

#include <math.h>
#include <stdio.h>

/* With no GPU, Slurm scales its mark for no value like a measurement. */
#define JUNK_GPU_VALUE 1e9
#define JUNK_VALUE 0x1p53
#define FILESYSTEM_METRICS 4
#define SYSFS_PACKETS_PER_MB 65536

const struct series_spelling series_spellings[SERIES_FIELDS] = {
    {"ElapsedTime", true, PARSE_METRICS, 1},
    {"EpochTime", true, PARSE_METRICS, 1},
    {"CPUFrequency", true, PARSE_METRICS, 1},
    {"CPUTime", false, PARSE_SAMPLE_CPU_S, 1},
    {"CPUUtilization", false, PARSE_SAMPLE_CPU_LOAD, 0.01},
    {"GPUMemMB", true, PARSE_SAMPLE_GPU_MEM_BYTES, MIB},
    {"GPUUtilization", false, PARSE_SAMPLE_GPU_LOAD, 0.01},
    {"RSS", true, PARSE_SAMPLE_RSS_BYTES, KIB},
    {"VMSize", true, PARSE_SAMPLE_VM_BYTES, KIB},
    {"Pages", true, PARSE_SAMPLE_PAGE_FAULTS, 1},
    {"ReadMB", false, PARSE_SAMPLE_READ_BYTES, MIB},
    {"WriteMB", false, PARSE_SAMPLE_WRITTEN_BYTES, MIB},
    {"Reads", true, PARSE_SAMPLE_FS_READS, 1},
    {"Writes", true, PARSE_SAMPLE_FS_WRITES, 1},
    {"Power", true, PARSE_SAMPLE_POWER_W, 1},
    {"PacketsIn", true, PARSE_SAMPLE_NET_IN_PACKETS, 1},
    {"PacketsOut", true, PARSE_SAMPLE_NET_OUT_PACKETS, 1},
    {"InMB", false, PARSE_SAMPLE_NET_IN_BYTES, MIB},
    {"OutMB", false, PARSE_SAMPLE_NET_OUT_BYTES, MIB},
};

struct parse_sample sample_empty(enum precision precision)
{
    struct parse_sample sample = {.job_id = PARSE_NONE,
                                  .task = PARSE_NONE,
                                  .sample_time = NAN,
                                  .step_s = NAN,
                                  .precision = (int)precision};
    for (int metric = 0; metric < PARSE_METRICS; metric++)
        sample.value[metric] = NAN;
    return sample;
}

bool sample_send(const struct parse_sample *sample, struct reading *reading)
{
    for (int metric = 0; metric < PARSE_METRICS; metric++)
        if (!isnan(sample->value[metric]))
            return reading_send(reading, PARSE_SAMPLE, sample);
    return true;
}

enum series_field find_series_field(struct span name)
{
    int field = 0;
    while (field < SERIES_FIELDS &&
           !(span_size(name) && (*name.at & ~0x20) == *series_spellings[field].name &&
             span_is_like(name, series_spellings[field].name)))
        field++;
    return (enum series_field)field;
}

double series_value(enum series_field field, double printed)
{
    bool gpu = field == SERIES_GPU_MEM_MB || field == SERIES_GPU_PERCENT;
    if (!(printed >= 0 && printed < (gpu ? JUNK_GPU_VALUE : JUNK_VALUE)))
        return NAN;
    double unit = series_spellings[field].unit;
    return unit < 1 ? printed / 100 : unit == MIB ? rint(printed * MIB) : printed * unit;
}

bool label_set(char label[MAX_LABEL_BYTES], struct span text)
{
    if (span_size(text) >= MAX_LABEL_BYTES)
        return false;
    *(char *)mempcpy(label, text.at, span_size(text)) = '\0';
    return true;
}

/* The sysfs plugin swaps bytes and packets, which shows as less than a byte to a packet. */
static void unswap(double *packets, double *bytes)
{
    if (!(*bytes < *packets))
        return;
    double count = rint(*bytes / MIB * SYSFS_PACKETS_PER_MB);
    *bytes = *packets;
    *packets = count > 0 ? count : NAN;
}

/* Before 25.11 the first row is 0 and the rest are the client's totals, earlier jobs included. So
 * the second row's share is unknown. */
static bool take_differences(struct profile *profile, const struct series_row *row, double *values)
{
    struct counter {
        int64_t rows;
        double last;
    };
    char key[sizeof row->step + sizeof row->host + 32];
    int size =
        snprintf(key, sizeof key, "%lld %s %s", (long long)row->job_id, row->step, row->host);
    profile->counters.value_size = FILESYSTEM_METRICS * sizeof(struct counter);
    int32_t number = parse_index_add(&profile->counters, key, (size_t)size);
    if (number < 0)
        return reading_out_of_memory(profile->reading);
    struct counter *counter = parse_index_value(&profile->counters, number);
    for (int i = 0; i < FILESYSTEM_METRICS; i++, counter++) {
        double value = values[i], growth = value - counter->last;
        if (isnan(value))
            continue;
        bool based = counter->rows > 1 || (counter->rows == 1 && counter->last > 0);
        profile->rises += based && growth > 0;
        profile->falls += based && growth < 0;
        values[i] = value == 0 && counter->last == 0 ? 0 : based && growth >= 0 ? growth : NAN;
        *counter = (struct counter){counter->rows + 1, value};
    }
    return true;
}

bool profile_send(struct profile *profile, const struct series_row *row)
{
    struct parse_sample sample = sample_empty(profile->precision);
    double *value = sample.value;
    sample.job_id = row->job_id;
    sample.task = row->task;
    sample.step = *row->step ? row->step : NULL;
    sample.host = *row->host ? row->host : NULL;
    for (uint32_t left = row->known; left; left &= left - 1) {
        enum series_field field = (enum series_field)__builtin_ctz(left);
        double number = series_value(field, row->value[field]);
        if (series_spellings[field].metric != PARSE_METRICS)
            value[series_spellings[field].metric] = number;
        else if (field == SERIES_ELAPSED)
            sample.step_s = number;
        else if (field == SERIES_EPOCH && number > 0 && number < SLURM_NO_VALUE)
            sample.sample_time = number;
    }
    if (isnan(sample.sample_time) && isnan(sample.step_s))
        return true;
    /* A task's first row has 0 for the use of a GPU that is not there. */
    if (row->known >> SERIES_GPU_MEM_MB & 1 && isnan(value[PARSE_SAMPLE_GPU_MEM_BYTES]))
        value[PARSE_SAMPLE_GPU_LOAD] = NAN;
    unswap(&value[PARSE_SAMPLE_NET_IN_PACKETS], &value[PARSE_SAMPLE_NET_IN_BYTES]);
    unswap(&value[PARSE_SAMPLE_NET_OUT_PACKETS], &value[PARSE_SAMPLE_NET_OUT_BYTES]);
    if (!row->filesystem)
        return sample_send(&sample, profile->reading);
    value[PARSE_SAMPLE_FS_READ_BYTES] = value[PARSE_SAMPLE_READ_BYTES];
    value[PARSE_SAMPLE_FS_WRITTEN_BYTES] = value[PARSE_SAMPLE_WRITTEN_BYTES];
    value[PARSE_SAMPLE_READ_BYTES] = value[PARSE_SAMPLE_WRITTEN_BYTES] = NAN;
    if (profile->running_totals && !take_differences(profile, row, &value[PARSE_SAMPLE_FS_READS]))
        return false;
    return sample_send(&sample, profile->reading);
}

void profile_read(const struct source *source, struct reading *reading, enum precision precision,
                  void (*pass)(struct profile *profile))
{
    struct profile profile = {
        .source = source, .reading = reading, .precision = precision, .running_totals = true};
    pass(&profile);
    parse_index_clear(&profile.counters);
    /* A total falls only when the file system is mounted again; a rate falls as often as it rises.
     */
    if (profile.falls * 4 > profile.rises && reading_send(reading, PARSE_RESTART, NULL)) {
        profile.running_totals = false;
        pass(&profile);
    }
}
