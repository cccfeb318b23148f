/* Every Slurm reader on files that stop early or have been garbled. */
#include "libparse/slurm/tests/records.h"

#define CUTS 400
#define MUTANTS 150
#define MAX_SAMPLE_BYTES 21000

TestSuite(slurm_damage, .init = in_recorded_zone);

static const char *const samples[] = {
    "job-4103-heat3d/sacct.txt",
    "job-4103-heat3d/sacct.json",
    "job-4103-heat3d/totals_4103.csv",
    "job-4104-pipeline/extract_4104.csv",
    "job-4104-pipeline/item_ReadMB_step0.csv",
    "job-4125-energy-lustre/h5dump_4125.txt",
    "job-4125-energy-lustre/energy_4125.csv",
    "job-4125-energy-lustre/filesystem_4125.csv",
    "job-4127-influxdb/profile.lp",
    "sacct/narrow.txt",
    "sacct/fields-delim-comma.txt",
    "sacct/pending.json",
    "sacct/time-dmy.txt",
    "sacct/noheader-n.txt",
    "sstat/poll-date.txt",
    "scontrol/running-details.txt",
    "seff/4103.txt",
    "jobcomp/jobcomp.log",
    "../../public/nn_seff-gpu.txt",
    "../../public/sprofile-0.2.txt",
};

static bool job_agrees(const struct parse_job *part, const struct parse_job *whole)
{
    for (int field = PARSE_JOB_ID; field < PARSE_FIELDS; field++) {
        /* A request stands in for an allocation, and may be far from it. */
        bool request = part->error[field] == 1 && field >= PARSE_NODES;
        if (!request && fabs(number_in(part, field) - number_in(whole, field)) >
                            part->error[field] + whole->error[field])
            return false;
    }
    return true;
}

static bool sample_agrees(const struct parse_sample *part, const struct parse_sample *whole)
{
    for (int metric = 0; metric < PARSE_METRICS; metric++)
        if (!isnan(part->value[metric]) && part->value[metric] != whole->value[metric])
            return false;
    return true;
}

/* What is left of a cut file is unknown or right, and never a smaller number. */
static void cut_everywhere(const char *path)
{
    size_t size;
    const char *text = read_whole(path, &size), *name = strrchr(path, '/') + 1;
    const struct parsed *whole = parse_one(path, NULL);
    /* Later rows change these files' steps. */
    bool steps_grow = strstr(name, "totals") || strstr(name, "poll");
    for (size_t cut = 1; cut < size; cut += 1 + size / CUTS) {
        const struct parsed *part = parse_all(write_scratch(name, text, cut), NULL);
        if (part->job_count > whole->job_count || part->sample_count > whole->sample_count)
            cr_assert_fail("%s cut at %zu has more records", name, cut);
        for (size_t i = 0; i < part->job_count && !steps_grow; i++)
            if (!job_agrees(&part->job[i], &whole->job[i]))
                cr_assert_fail("%s cut at %zu: record %zu differs", name, cut, i);
        for (size_t i = 0; i < part->sample_count && !steps_grow; i++)
            if (!sample_agrees(&part->sample[i], &whole->sample[i]))
                cr_assert_fail("%s cut at %zu: sample %zu differs", name, cut, i);
    }
}

Test(slurm_damage, a_cut_never_changes_a_figure)
{
    cut_everywhere("testdata/heat3d/sacct.txt");
    for (size_t i = 1; i < COUNT_OF(samples); i++)
        cut_everywhere(recorded(samples[i]));
}

static size_t mutate(char *text, size_t size, uint64_t *seed)
{
    static const char *const pieces[] = {
        "|",
        ",",
        "\n",
        " ",
        "\"",
        "+",
        "-",
        ":",
        ".",
        "=",
        "{",
        "}",
        "[",
        "]",
        "\\",
        "\xc3",
        "_[",
        "1e308",
        "99999999999999999999",
        "18446744073709551614",
        "0",
        "\r",
        "\033[",
        "-- ",
    };
    size_t at = next_random(seed) % size, length = next_random(seed) % (size - at) % 40;
    const char *piece = pieces[next_random(seed) % COUNT_OF(pieces)];
    if (next_random(seed) % 3 == 0)
        memmove(text + at, text + next_random(seed) % (size - length), length);
    else if (next_random(seed) % 2 && size > 100)
        memmove(text + at, text + at + length, (size -= length) - at);
    else if (strlen(piece) <= size - at)
        memcpy(text + at, piece, strlen(piece)); /* NOLINT(bugprone-not-null-terminated-result) */
    return size;
}

static void garble(const char *path, const struct parse_options *options, uint64_t *seed)
{
    size_t size;
    const char *clean = read_whole(path, &size);
    for (int round = 0; round < MUTANTS; round++) {
        char text[MAX_SAMPLE_BYTES];
        size_t left = size < sizeof text ? size : sizeof text;
        memcpy(text, clean, left);
        for (int i = 0; i <= round % 30; i++)
            left = mutate(text, left, seed);
        const struct parsed *p =
            parse_all(write_scratch(strrchr(path, '/') + 1, text, left), options);
        for (size_t i = 0; i < p->job_count; i++)
            for (int field = PARSE_JOB_ID; field < PARSE_FIELDS; field++)
                if (p->job[i].known >> field & 1 &&
                    !(p->job[i].value[field].real >= 0 && p->job[i].value[field].real < 0x1p63 &&
                      p->job[i].error[field] >= 0))
                    cr_assert_fail("%s, round %d: field %d is impossible", path, round, field);
        if (p->end.status == PARSE_SYSTEM)
            cr_assert_fail("%s, round %d: %s", path, round, p->end.message);
    }
}

Test(slurm_damage, garbled_files_give_only_possible_figures)
{
    uint64_t seed = 3;
    garble("testdata/slurm/slurm-4103.out", NULL, &seed);
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        garble(recorded(samples[i]), NULL, &seed);
    struct parse_options options = {.fields =
                                        "JobID,AveCPU,AveRSS,MaxRSS,AveDiskRead,AveDiskWrite"};
    garble(recorded("sstat/poll-epoch-noheader.txt"), &options, &seed);
}
