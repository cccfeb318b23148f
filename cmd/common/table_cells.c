/* How a value looks to people, by its column's name. */
#include "cmd/common/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum unit {
    UNIT_NONE,
    UNIT_LABEL,
    UNIT_BYTES,
    UNIT_RATE,
    UNIT_SECONDS,
    UNIT_DATE,
    UNIT_SHARE,
    UNIT_JOULES
};

static bool ends_with(const char *name, const char *end)
{
    size_t size = strlen(name), end_size = strlen(end);
    return size >= end_size && strcmp(name + size - end_size, end) == 0;
}

static bool is_listed(const char *name, const char *list)
{
    size_t size = strlen(name);
    for (const char *at = list; size && (at = strstr(at, name)); at++)
        if (at[-1] == ' ' && at[size] == ' ')
            return true;
    return false;
}

static enum unit unit_of(const char *name)
{
    static const struct {
        const char *end;
        enum unit unit;
    } ends[] = {
        {"_bytes", UNIT_BYTES},      {"_per_s", UNIT_RATE},  {"_s", UNIT_SECONDS},
        {"_time", UNIT_DATE},        {"_share", UNIT_SHARE}, {"_j", UNIT_JOULES},
        {"_efficiency", UNIT_SHARE}, {"_id", UNIT_LABEL},
    };
    for (size_t i = 0; i < sizeof ends / sizeof ends[0]; i++)
        if (ends_with(name, ends[i].end))
            return ends[i].unit;
    if (strcmp(name, "bytes") == 0)
        return UNIT_BYTES;
    /* Only known counts get separators, since anything else may be an id to copy. */
    return is_listed(name,
                     " reads writes opens files calls messages processes jobs logs syncs stats "
                     "seeks users events nodes cpus gpus tasks samples passes ratio runs ") ||
                   ends_with(name, "_files") || ends_with(name, "_hours") ||
                   ends_with(name, "_load") || ends_with(name, "_ratio") ||
                   ends_with(name, "_processes") || ends_with(name, "_jobs")
               ? UNIT_NONE
               : UNIT_LABEL;
}

/* Whether missing records would make it larger. Slurm's figures do not rest on a log. */
static bool is_sum(const char *name)
{
    return is_listed(name,
                     " read_bytes written_bytes bytes reads writes opens files read_s write_s "
                     "meta_s io_s io_share calls messages ");
}

static struct short_text number_text(const char *name, struct table_value value)
{
    double number = value.type == VALUE_INTEGER ? (double)value.integer : value.real;
    struct short_text result;
    switch (unit_of(name)) {
    case UNIT_BYTES:
        return human_bytes(number);
    case UNIT_SECONDS:
        return human_duration(number);
    case UNIT_DATE:
        if (number > 1e8) /* a query may well call a duration "total_time" */
            return human_date(number);
        break;
    case UNIT_SHARE:
        return human_share(number);
    case UNIT_RATE:
        snprintf(result.text, sizeof result.text, "%.40s/s", human_bytes(number).text);
        return result;
    case UNIT_JOULES:
        snprintf(result.text, sizeof result.text, "%.40s %s",
                 human_number(number / (number < 3.6e6 ? 3.6e3 : 3.6e6)).text,
                 number < 3.6e6 ? "Wh" : "kWh");
        return result;
    case UNIT_NONE:
        return value.type == VALUE_INTEGER ? human_count(value.integer) : human_number(number);
    case UNIT_LABEL:
        break;
    }
    if (value.type == VALUE_INTEGER)
        snprintf(result.text, sizeof result.text, "%lld", (long long)value.integer);
    else
        snprintf(result.text, sizeof result.text,
                 fabs(number) >= 1e6 && fabs(number) < 1e18 ? "%.0f" : "%.6g", number);
    return result;
}

char *table_cell(const char *name, struct table_value value, bool at_least)
{
    if (value.type == VALUE_TEXT || value.type == VALUE_FIGURE)
        return safe_text(value.text);
    if (value.type == VALUE_NULL)
        return cli_need(strdup("-"));
    char *cell;
    if (asprintf(&cell, "%s%s", at_least && is_sum(name) ? AT_LEAST : "",
                 number_text(name, value).text) < 0)
        cell = NULL;
    return cli_need(cell);
}

struct short_text table_heading(const char *name)
{
    static const char *const renamed[][2] = {
        {"io_s", "I/O time"},
        {"io_share", "I/O share"},
        {"read_s", "read time"},
        {"write_s", "write time"},
        {"meta_s", "meta time"},
        {"cpu_s", "CPU time"},
        {"cpu_efficiency", "CPU used"},
        {"mem_efficiency", "mem used"},
        {"gpu_efficiency", "GPU used"},
        {"job_id", "job id"},
        {"time_efficiency", "time used"},
        {"unused_core_hours", "idle CPU h"},
        {"unused_gpu_hours", "idle GPU h"},
        {"cpus", "CPUs"},
        {"gpus", "GPUs"},
        {"cpu_load", "CPU load"},
        {"gpu_load", "GPU load"},
        {"gpu_mem_peak_bytes", "GPU mem peak"},
        {"gpu_mem_limit_bytes", "GPU mem limit"},
        {"max_rss_bytes", "largest task"},
        {"slurm_read_bytes", "Slurm read"},
        {"slurm_written_bytes", "Slurm written"},
        {"suggested_time_s", "next time"},
        {"suggested_mem_bytes", "next mem"},
        {"suggested_cpus", "next CPUs"},
        {"io_bytes_per_s", "rate"},
        {"cost_share", "of the run"},
        {"fs_type", "type"},
        {"mean_io_s", "mean I/O time"},
        {"mean_bytes", "mean size"},
    };
    static const char *const units[] = {"_bytes", "_s", "_time", "_j"};
    struct short_text heading;
    snprintf(heading.text, sizeof heading.text, "%s", name);
    for (size_t i = 0; i < sizeof renamed / sizeof renamed[0]; i++) {
        if (strcmp(name, renamed[i][0]) == 0) {
            snprintf(heading.text, sizeof heading.text, "%s", renamed[i][1]);
            return heading;
        }
    }
    if (ends_with(heading.text, "_per_s"))
        memcpy(heading.text + strlen(heading.text) - strlen("_per_s"), "_rate", sizeof "_rate");
    for (size_t i = 0; i < sizeof units / sizeof units[0]; i++)
        if (ends_with(heading.text, units[i]))
            heading.text[strlen(heading.text) - strlen(units[i])] = '\0';
    for (char *gap = heading.text; (gap = strchr(gap, '_'));)
        *gap = ' ';
    return heading;
}
