#include "cmd/report/tests/made_job.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define START_TIME 1800000000

static FILE *dump;
static int job_number, log_number, log_ranks;

void made_log(int ranks, double start_s, double run_s)
{
    if (dump)
        fclose(dump);
    mkdir(scratch(text_of("job%d", job_number)), 0700);
    dump = fopen(scratch(text_of("job%d/%d.txt", job_number, ++log_number)), "w");
    cr_assert_not_null(dump);
    log_ranks = ranks;
    fprintf(dump,
            "# darshan log version: 3.41\n# compression method: ZLIB\n# exe: app %d\n# uid: 1\n"
            "# jobid: 7\n# start_time: %.0f\n# end_time: %.0f\n# nprocs: %d\n# run time: %.4f\n\n",
            log_number, START_TIME + start_s, START_TIME + start_s + run_s, ranks, run_s);
}

static void put_counter(const char *module, int rank, const char *path, const char *name,
                        const char *value)
{
    unsigned long long id = 0;
    for (const char *at = path; *at; at++)
        id = id * 131 + (unsigned char)*at;
    fprintf(dump, "%s\t%d\t%llu\t%s\t%.*s\t%s\t/scratch\tlustre\n", module, rank, id, name,
            (int)strcspn(value, " "), value, path);
}

static char *transfer_counters(const struct made_record *record, bool writing, double busy_s)
{
    static const char *const bins[PARSE_SIZE_BINS] = {"0_100",   "100_1K", "1K_10K", "10K_100K",
                                                      "100K_1M", "1M_4M",  "4M_10M", "10M_100M",
                                                      "100M_1G", "1G_PLUS"};
    const char *op = writing ? "WRITE" : "READ", *done = writing ? "WRITTEN" : "READ";
    long long calls = writing ? record->writes : record->reads, bytes = calls * record->size;
    int bin = 0;
    while (record->size > parse_size_bounds[bin])
        bin++;
    if (!calls)
        return "";
    return text_of(" %sS=%lld %s_%sS=%lld SEQ_%sS=%lld CONSEC_%sS=%lld BYTES_%s=%lld "
                   "MAX_BYTE_%s=%lld SIZE_%s_%s=%lld SIZE_%s_AGG_%s=%lld F_%s_TIME=%f",
                   op, calls, record->collective ? "COLL" : "INDEP", op, calls, op, calls - 1, op,
                   calls - 1, done, bytes, done, bytes - 1, op, bins[bin], calls, op, bins[bin],
                   calls, op, busy_s * (double)calls / (double)(record->reads + record->writes));
}

void made_record(const struct made_record *record)
{
    const char *name = record->module ? record->module : "posix";
    size_t index = 0;
    while (strcmp(parse_module(index)->name, name) != 0)
        index++;
    const struct parse_module *module = parse_module(index);
    int ranks = record->rank == ALL_RANKS ? log_ranks : 1;
    /* The first value of a counter is the one that is used. */
    const char *values =
        text_of(" %s OPENS=%d COLL_OPENS=%d F_META_TIME=%f FILE_ALIGNMENT=1048576%s%s",
                record->counters ? record->counters : "", ranks, ranks, record->meta_s * ranks,
                transfer_counters(record, false, record->io_s * ranks),
                transfer_counters(record, true, record->io_s * ranks));
    const char *printed = *name == 'p' ? "POSIX" : *name == 'm' ? "MPI-IO" : "STDIO";
    for (const struct parse_counter *counter = module->counters;; counter++) {
        char key[64];
        snprintf(key, sizeof key, " %s=", strchr(counter->name, '_') + 1);
        const char *found = strstr(values, key);
        put_counter(printed, record->rank, record->path ? record->path : "/scratch/run/data",
                    counter->name, found ? found + strlen(key) : "0");
        if (strcmp(key, " F_VARIANCE_RANK_BYTES=") == 0)
            return;
    }
}

void made_stripes(const char *path, int first_target, int count)
{
    put_counter("LUSTRE", 0, path, "LUSTRE_STRIPE_SIZE", "1048576");
    put_counter("LUSTRE", 0, path, "LUSTRE_STRIPE_WIDTH", text_of("%d", count));
    for (int i = 0; i < count; i++)
        put_counter("LUSTRE", 0, path, text_of("LUSTRE_OST_ID_%d", i),
                    text_of("%d", first_target + i));
}

char *made_diagnosis(const char *options)
{
    fclose(dump);
    dump = NULL;
    return run_ok("iolog-report --diagnose %s \"$T/job%d\"", options, job_number++);
}

char *findings_in(const char *csv)
{
    char *names = "";
    for (const char *line = strchr(csv, '\n'); line && line[1]; line = strchr(line + 1, '\n'))
        names =
            text_of("%s%s%.*s", names, *names ? " " : "", (int)strcspn(line + 1, ","), line + 1);
    return names;
}

double cost_in(const char *csv, const char *finding)
{
    const char *line = strstr(csv, text_of("\n%s,", finding));
    cr_assert_not_null(line, "no %s in:\n%s", finding, csv);
    return strtod(strchr(line, ',') + 1, NULL);
}
