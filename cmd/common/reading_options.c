/* The options that say what an input leaves out. */
#include "cmd/common/pipeline.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct pipeline_options pipeline_options = {
    .settings = {.as_job = PARSE_NONE, .since = NAN, .keep_events = true, .keep_counters = true},
};

/* "+13:00" and "UTC+13" mean east of Greenwich here, as people write them; TZ has it reversed. */
static const char *take_offset(const char *text)
{
    static char zone[32];
    text += strncasecmp(text, "UTC", 3) == 0 || strncasecmp(text, "GMT", 3) == 0 ? 3 : 0;
    if (!*text || strcmp(text, "Z") == 0)
        return "UTC0";
    size_t digits = strspn(text + 1, "0123456789");
    if (!strchr("+-", *text) || (digits != 4 && (digits < 1 || digits > 2)))
        return NULL;
    char *end;
    long hours = strtol(text + 1, &end, 10), minutes = digits == 4 ? hours % 100 : 0;
    if (digits == 4)
        hours /= 100;
    else if (*end == ':')
        minutes = strtol(end + 1, &end, 10);
    if (*end || hours > 14 || minutes < 0 || minutes > 59)
        return NULL;
    snprintf(zone, sizeof zone, "LOC%c%ld:%02ld", *text == '+' ? '-' : '+', hours, minutes);
    return zone;
}

/* The C library takes any unknown name for UTC without a word. */
static const char *take_zone(const struct cli_option *option, const char *argument)
{
    const char **zone = option->target, *folder = getenv("TZDIR");
    char file[512];
    struct stat facts;
    if (*argument && (*zone = take_offset(argument)))
        return NULL;
    *zone = argument;
    snprintf(file, sizeof file, "%s/%s", folder ? folder : "/usr/share/zoneinfo", argument);
    return stat(file, &facts) == 0 && S_ISREG(facts.st_mode)
               ? NULL
               : "a zone such as Europe/Paris, UTC or +13:00";
}

const struct cli_option reading_options[] = {
    {"as-job", 0, "ID", "put all the paths in one job with this number", cli_count,
     &pipeline_options.settings.as_job, 0},
    {"cluster", 0, "NAME", "the cluster, for inputs that do not name it", cli_text,
     &pipeline_options.settings.cluster, 0},
    {"timezone", 0, "ZONE", "the zone of local times in Slurm dumps (default: this one)", take_zone,
     &pipeline_options.settings.timezone, 0},
    {"fields", 0, "LIST", "the columns of an sacct or sstat dump that has no header", cli_text,
     &pipeline_options.settings.fields, 0},
    {0},
};

bool reading_options_given(void)
{
    const struct import_settings *settings = &pipeline_options.settings;
    return settings->as_job != PARSE_NONE || settings->cluster || settings->timezone ||
           settings->fields;
}
