/* Every Slurm sample against the values that its SOURCES.md states. */
#include "libparse/slurm/tests/records.h"

#include <unistd.h>

TestSuite(slurm_corpus, .init = in_recorded_zone);

#define FIELDS_P                                                                                   \
    "JobID,JobIDRaw,JobName,User,Account,Partition,State,ExitCode,Submit,Start,End,Elapsed,"       \
    "Timelimit,NNodes,NTasks,AllocCPUS,NodeList,ReqMem,TotalCPU,MaxRSS,AveRSS,MaxDiskRead,"        \
    "MaxDiskWrite,AveDiskRead,AveDiskWrite,AllocTRES,TRESUsageInTot,TRESUsageOutTot"

/* The name is below recorded/22.05, 24.11 or public. */
static struct parsed *sample(const char *name)
{
    char *path = recorded(name);
    if (access(path, R_OK) != 0)
        path = corpus(text_of(*name == '2' ? "slurm/recorded/%s" : "slurm/public/%s", name));
    const char *list = replaced(path, ".txt", ".fields");
    struct parse_options options = {0};
    if (strstr(list, ".fields") && access(list, R_OK) == 0)
        options.fields = read_whole(list, NULL);
    else if (strstr(name, "P-noheader"))
        options.fields = FIELDS_P;
    else if (strstr(name, "epoch-noheader"))
        options.fields = "JobID,AveCPU,AveRSS,MaxRSS,AveDiskRead,AveDiskWrite";
    return parse_one(path, &options);
}

static size_t count_jobs(const struct parsed *parsed, const char *state)
{
    size_t count = 0;
    for (size_t i = 0; i < parsed->job_count; i++)
        count += !*text_in(&parsed->job[i], PARSE_STEP) &&
                 (!state || strcmp(text_in(&parsed->job[i], PARSE_STATE), state) == 0);
    return count;
}

static const struct {
    const char *name, *format;
    size_t jobs, steps, completed;
    const char *warning;
} counts[] = {
    {"sacct/default.txt", "sacct", 22, 43, 13, NULL},
    {"sacct/brief.txt", "sacct", 22, 43, 13, NULL},
    {"sacct/usage-fixed.txt", "sacct", 22, 43, 13, NULL},
    {"sacct/noheader-n.txt", "sacct", 22, 43, 13, NULL},
    {"sacct/fields-P.txt", "sacct", 22, 43, 13, NULL},
    {"sacct/fields-P-noheader.txt", "sacct", 22, 43, 13, NULL},
    {"sacct/fields-delim-comma.txt", "sacct", 22, 43, 13, NULL},
    {"sacct/fields-delim-multichar.txt", "sacct", 22, 43, 13, NULL},
    {"sacct/fields-delim-tab.txt", "sacct", 22, 43, 13, NULL},
    {"sacct/long-p.txt", "sacct", 22, 43, 13, NULL},
    {"sacct/fields-noconvert.txt", "sacct", 22, 43, 13, NULL},
    {"sacct/fields-units-G.txt", "sacct", 22, 43, 13, NULL},
    {"sacct/fields-units-M.txt", "sacct", 22, 43, 13, NULL},
    {"sacct/time-epoch.txt", "sacct", 22, 43, 13, NULL},
    {"sacct/time-offset.txt", "sacct", 22, 43, 13, NULL},
    {"sacct/time-utc.txt", "sacct", 22, 43, 13, NULL},
    {"sacct/long.txt", "sacct", 22, 43, 13, "cut-values"},
    {"sacct/widths.txt", "sacct", 22, 43, 13, "cut-values"},
    {"sacct/time-dmy.txt", "sacct", 22, 43, 13, "undecided-dates"},
    {"sacct/time-relative.txt", "sacct", 22, 43, 13, "undecided-dates"},
    /* Six numbered steps of array tasks and components cannot be told. */
    {"sacct/narrow.txt", "sacct", 22, 37, 13, "cut-ids"},
    {"sacct/allocations-X.txt", "sacct", 22, 0, 13, NULL},
    {"sacct/fields-P-X.txt", "sacct", 22, 0, 13, NULL},
    {"sacct/fields-P-duplicates.txt", "sacct", 23, 45, 13, NULL},
    {"sacct/all-P.txt", "sacct", 23, 45, 13, NULL},
    {"sacct/all.json", "sacct-json", 23, 45, 13, NULL},
    {"sacct/all-fixed.txt", "sacct", 3, 7, 3, "cut-values"},
    {"sacct/pending-P.txt", "sacct", 4, 2, 0, NULL},
    {"sacct/pending-fixed.txt", "sacct", 4, 2, 0, NULL},
    {"sacct/pending.json", "sacct-json", 4, 2, 0, NULL},
    {"sstat/default.txt", "sstat", 0, 1, 0, "cut-values"},
    {"sstat/allsteps-P.txt", "sstat", 0, 2, 0, NULL},
    {"sstat/allsteps-p-noconvert.txt", "sstat", 0, 2, 0, NULL},
    {"sstat/poll-date.txt", "sstat", 0, 2, 0, NULL},
    {"sstat/poll-epoch-noheader.txt", "sstat", 0, 1, 0, "mean-task"},
    {"scontrol/all.txt", "scontrol", 25, 0, 13, NULL},
    {"scontrol/all-oneline.txt", "scontrol", 25, 0, 13, NULL},
    {"scontrol/running.txt", "scontrol", 1, 0, 0, NULL},
    {"scontrol/running-details.txt", "scontrol", 1, 0, 0, NULL},
    {"jobcomp/jobcomp.log", "jobcomp", 23, 0, 13, NULL},
    {"24.11/sacct-default.txt", "sacct", 8, 12, 4, NULL},
    {"24.11/sacct-long-P.txt", "sacct", 8, 12, 4, NULL},
    {"24.11/sacct-all-P.txt", "sacct", 8, 12, 4, NULL},
    {"24.11/sacct.json", "sacct-json", 8, 12, 4, NULL},
    {"24.11/sacct-v0.0.40.json", "sacct-json", 1, 3, 1, NULL},
    {"24.11/sstat-P.txt", "sstat", 0, 2, 0, NULL},
    {"greenalgorithms-2022-sacct-P.txt", "sacct", 2, 0, 0, NULL},
    {"groningen-2024-sacct.txt", "sacct", 100, 142, 66, NULL},
    /* Two of its 230 rows repeat a step. */
    {"groningen-2024-sstat.txt", "sstat", 0, 228, 0, NULL},
    {"sonar-2024-sacct.txt", "sacct", 29, 67, 20, NULL},
    {"curc-gpu-sacct.txt", "sacct", 1, 2, 0, NULL},
    {"xdmod-2015-sacct.txt", "sacct", 4, 0, 2, NULL},
    {"nesi-sacct-fixed-old.txt", "sacct", 1, 2, 1, NULL},
    {"scontrol-2019-2021.txt", "scontrol", 9, 0, 1, NULL},
    {"slurmdb-24.05.json", "sacct-json", 1, 1, 0, NULL},
    {"slurmdb-25.05.json", "sacct-json", 1, 1, 1, NULL},
    {"slurmdb-25.11.json", "sacct-json", 1, 1, 1, NULL},
};

Test(slurm_corpus, every_dump_has_its_jobs_and_steps)
{
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const char *name = counts[i].name;
        const struct parsed *parsed = sample(name);
        cr_expect_str_eq(parsed->begin.format, counts[i].format, "%s", name);
        cr_expect_eq(count_jobs(parsed, NULL), counts[i].jobs, "%s", name);
        cr_expect_eq(parsed->job_count, counts[i].jobs + counts[i].steps, "%s", name);
        cr_expect_eq(count_jobs(parsed, "COMPLETED"), counts[i].completed, "%s", name);
        cr_expect(counts[i].warning ? find_warning(parsed, counts[i].warning) != NULL
                                    : !parsed->warning_count,
                  "%s", name);
    }
    cr_expect_eq(count_jobs(sample("sacct/truncate-T.txt"), NULL), 12);
    cr_expect_eq(sample("sacct/truncate-T.txt")->job_count, 12 + 23);
    cr_expect_eq(sample("aalto-2019-sacct-P.txt")->job_count, 2 + 3);
    cr_expect_eq(count_jobs(sample("groningen-2021-sacct.txt"), NULL), 37);
    cr_expect_eq(sample("24.11/scontrol.txt")->job_count, 15);
    cr_expect_eq(sample("24.11/scontrol-oneline.txt")->job_count, 15);
    cr_expect_eq(sample("24.11/jobcomp.log")->job_count, 7);
    cr_expect_eq(count_jobs(sample("jobcomp/jobcomp.log"), "REQUEUED"), 1);
}

static const struct {
    const char *name;
    double id;
    const char *step;
    enum parse_field field;
    double value, tolerance;
} figures[] = {
    {"job-4103-heat3d/sacct.txt", 4103, "", PARSE_START_TIME, 1798874187, 0},
    {"job-4103-heat3d/sacct.txt", 4103, "", PARSE_END_TIME, 1798874247, 0},
    {"job-4103-heat3d/sacct.txt", 4103, "", PARSE_ELAPSED_S, 60, 0},
    {"job-4103-heat3d/sacct.txt", 4103, "", PARSE_CPUS, 4, 0},
    {"job-4103-heat3d/sacct.txt", 4103, "", PARSE_CPU_S, 32.512, 0},
    {"job-4103-heat3d/sacct.txt", 4103, "0", PARSE_MAX_RSS_BYTES, 183584 * KIB, 0},
    {"job-4103-heat3d/sacct.txt", 4103, "0", PARSE_MEM_PEAK_BYTES, 0.2910 * 2 * GIB, 0.0001 * GIB},
    {"job-4103-heat3d/sacct.json", 4103, "", PARSE_CPU_S, UNKNOWN, 0},
    {"job-4104-pipeline/sacct.txt", 4104, "2", PARSE_EXIT_CODE, 3, 0},
    {"job-4107-array/sacct.txt", 4107, "", PARSE_ARRAY_TASK, 4, 0},
    {"job-4107-array/sacct.txt", 4110, "0", PARSE_ARRAY_JOB_ID, 4107, 0},
    {"job-4113-memlimit/sacct.txt", 4113, "", PARSE_EXIT_CODE, 9, 0},
    {"job-4125-energy-lustre/sacct.txt", 4125, "", PARSE_ENERGY_J, 8050, 0},
    {"job-4125-energy-lustre/sacct.json", 4125, "0", PARSE_ENERGY_J, 8050, 0},
    {"job-4126-unsampled/sacct.txt", 4126, "batch", PARSE_MEM_PEAK_BYTES, UNKNOWN, 0},
    {"job-4126-unsampled/sacct.txt", 4126, "batch", PARSE_READ_BYTES, UNKNOWN, 0},
    {"job-4126-unsampled/sacct.txt", 4126, "batch", PARSE_ENERGY_J, UNKNOWN, 0},
    {"job-4126-unsampled/sacct.json", 4126, "batch", PARSE_MEM_PEAK_BYTES, UNKNOWN, 0},
    {"job-4126-unsampled/seff.txt", 4126, "", PARSE_MEM_PEAK_BYTES, UNKNOWN, 0},
    {"job-4126-unsampled/seff.txt", 4126, "", PARSE_MEM_EFFICIENCY, UNKNOWN, 0},
    {"job-4126-unsampled/seff.txt", 4126, "", PARSE_CPU_EFFICIENCY, 0.125, 0},
    {"sacct/default.txt", 4124, "1", PARSE_HET_OFFSET, 1, 0},
    {"sacct/fields-noconvert.txt", 4103, "0", PARSE_MAX_RSS_BYTES, 187990016, 0},
    {"sacct/fields-units-G.txt", 4103, "0", PARSE_MAX_RSS_BYTES, 0.18 * GIB, 1},
    {"sacct/narrow.txt", 4103, "0", PARSE_MAX_RSS_BYTES, UNKNOWN, 0},
    {"sacct/narrow.txt", 4103, "0", PARSE_START_TIME, UNKNOWN, 0},
    {"sacct/narrow.txt", 4103, "0", PARSE_ELAPSED_S, 60, 0},
    {"sacct/fields-P-X.txt", 4103, "", PARSE_CPU_S, 0, 0},
    {"sacct/fields-delim-comma.txt", 4114, "", PARSE_GPUS, 2, 0},
    {"sacct/all.json", 4108, "", PARSE_EXIT_CODE, UNKNOWN, 0},
    {"sacct/all-P.txt", 4108, "", PARSE_EXIT_CODE, 2, 0},
    {"sacct/all-P.txt", 4118, "", PARSE_ELAPSED_S, 9, 0},
    {"sacct/pending-P.txt", 4121, "", PARSE_START_TIME, UNKNOWN, 0},
    {"sacct/pending.json", 4121, "", PARSE_START_TIME, UNKNOWN, 0},
    {"sacct/time-epoch.txt", 4100, "", PARSE_SUBMIT_TIME, 1798874058, 0},
    {"sacct/time-offset.txt", 4100, "", PARSE_SUBMIT_TIME, 1798874058, 0},
    {"sacct/time-utc.txt", 4100, "", PARSE_SUBMIT_TIME, 1798874058 - 13 * 3600, 0},
    {"sacct/time-dmy.txt", 4100, "", PARSE_SUBMIT_TIME, UNKNOWN, 0},
    {"sacct/truncate-T.txt", 4103, "", PARSE_ELAPSED_S, 20, 0},
    {"sacct/truncate-T.txt", 4103, "", PARSE_CPU_S, 32.512, 0},
    {"sstat/allsteps-P.txt", 4103, "0", PARSE_READ_BYTES, 482571018, 0},
    {"sstat/allsteps-P.txt", 4103, "0", PARSE_WRITTEN_BYTES, 184989156, 0},
    {"sstat/default.txt", 4103, "0", PARSE_READ_BYTES, 482571018, 3},
    {"sstat/poll-date.txt", 4103, "0", PARSE_WRITTEN_BYTES, 352761435, 0},
    {"scontrol/running-details.txt", 4103, "", PARSE_ELAPSED_S, 35, 0},
    {"scontrol/running-details.txt", 4103, "", PARSE_END_TIME, UNKNOWN, 0},
    {"scontrol/all.txt", 4119, "", PARSE_START_TIME, UNKNOWN, 0},
    {"seff/4103-debug.txt", 4103, "", PARSE_CPU_EFFICIENCY, 0.1375, 0},
    {"seff/4103-debug.txt", 4103, "", PARSE_MEM_EFFICIENCY, 0.3502, 0},
    {"seff/4104.txt", 4104, "", PARSE_CPU_EFFICIENCY, 0.0658, 0},
    {"seff/4104.txt", 4104, "", PARSE_MEM_EFFICIENCY, 0.33, 0},
    {"seff/4113.txt", 4113, "", PARSE_CPU_EFFICIENCY, 0.1111, 0},
    {"seff/4113.txt", 4113, "", PARSE_MEM_EFFICIENCY, 1.0156, 0},
    {"seff/4115.txt", 4115, "", PARSE_CPU_EFFICIENCY, 0.05, 0},
    {"seff/4115.txt", 4115, "", PARSE_MEM_EFFICIENCY, 0.3386, 0},
    {"seff/4107.txt", 4107, "", PARSE_ARRAY_TASK, 4, 0},
    {"seff/4119.txt", 4119, "", PARSE_CPUS, UNKNOWN, 0},
    {"seff/4122.txt", 4122, "", PARSE_CPU_S, UNKNOWN, 0},
    {"24.11/sacct.json", 7207, "", PARSE_START_TIME, 1798874988, 0},
    {"24.11/sacct.json", 7207, "", PARSE_CPU_S, 0.0361 * 29 * 3, 0.005},
    {"24.11/sacct-all-P.txt", 7213, "", PARSE_START_TIME, UNKNOWN, 0},
    {"24.11/seff-7207.txt", 7207, "", PARSE_CPUS, 3, 0},
    {"24.11/seff-7207.txt", 7207, "", PARSE_MEM_EFFICIENCY, 0.3078, 0},
    {"24.11/sstat-P.txt", 7207, "0", PARSE_READ_BYTES, 220213239, 0},
    {"aalto-2019-sacct-P.txt", 43974388, "", PARSE_ELAPSED_S, 12805, 0},
    {"curc-gpu-sacct.txt", 18194943, "batch", PARSE_READ_BYTES, 350130624578, 0},
    {"curc-gpu-sacct.txt", 18194943, "batch", PARSE_GPU_LOAD, 1, 0},
    {"greenalgorithms-2022-sacct-P.txt", 556141, "", PARSE_ELAPSED_S, 14425, 0},
    {"greenalgorithms-2022-sacct-P.txt", 552375, "", PARSE_ELAPSED_S, 10830, 0},
    {"groningen-2021-sacct.txt", 20872560, "", PARSE_ELAPSED_S, 111092, 0},
    {"groningen-2021-sacct.txt", 20872560, "", PARSE_CPU_S, 1.0001 * 111092 * 6, 34},
    {"groningen-2021-sacct.txt", 20872560, "", PARSE_MEM_LIMIT_BYTES, 100 * GIB, 0},
    {"groningen-2024-sstat.txt", 8322515, "extern", PARSE_WRITTEN_BYTES, 1, 0},
    {"sonar-2024-sacct.txt", 973821, "", PARSE_ELAPSED_S, 7164, 0},
    {"sonar-2024-sacct.txt", 973821, "", PARSE_TIME_LIMIT_S, 400 * 60, 0},
    {"sonar-2024-sacct.txt", 973821, "", PARSE_CPU_S, 39993 + 1373.824, 0},
    {"xdmod-2015-sacct.txt", 4103947, "", PARSE_ELAPSED_S, 259200, 0},
    {"xdmod-2015-sacct.txt", 4103947, "", PARSE_NODES, 32, 0},
    {"xdmod-2015-sacct.txt", 5692623, "", PARSE_MEM_LIMIT_BYTES, UNKNOWN, 0},
    {"nesi-sacct-fixed-old.txt", 3007056, "", PARSE_CPU_S, 0.4977 * 1627 * 16, 2},
    {"nesi-sacct-fixed-old.txt", 3007056, "extern", PARSE_ELAPSED_S, 1627, 0},
    {"nn_seff-early.txt", 1936245, "", PARSE_ELAPSED_S, 69, 0},
    {"nn_seff-early.txt", 1936245, "", PARSE_CPU_EFFICIENCY, 0.9855, 0},
    {"nn_seff-early.txt", 1936245, "", PARSE_MEM_EFFICIENCY, 0.1084, 0},
    {"nn_seff-oom.txt", 3059728, "", PARSE_ELAPSED_S, 19201, 0},
    {"nn_seff-oom.txt", 3059728, "", PARSE_CPU_EFFICIENCY, 0.794, 0},
    {"nn_seff-oom.txt", 3059728, "", PARSE_MEM_EFFICIENCY, 0.619, 0},
    {"nn_seff-multitask.txt", 3144335, "", PARSE_ELAPSED_S, 98666, 0},
    {"nn_seff-multitask.txt", 3144335, "", PARSE_CPU_EFFICIENCY, 0.348, 0},
    {"nn_seff-multitask.txt", 3144335, "", PARSE_MEM_LIMIT_BYTES, 600 * GIB, 0},
    {"nn_seff-multitask.txt", 3144335, "", PARSE_MAX_RSS_BYTES, 58 * GIB, 0},
    {"nn_seff-over-100.txt", 27323570, "", PARSE_ELAPSED_S, 46, 0},
    {"nn_seff-over-100.txt", 27323570, "", PARSE_CPU_EFFICIENCY, 1.413, 0},
    {"nn_seff-over-100.txt", 27323570, "", PARSE_MEM_EFFICIENCY, 0.9331, 0},
    {"nn_seff-gpu.txt", 1234567, "", PARSE_ELAPSED_S, 904, 0},
    {"nn_seff-gpu.txt", 1234567, "", PARSE_GPU_EFFICIENCY, 0.43, 0},
    {"nn_seff-gpu.txt", 1234567, "", PARSE_GPU_MEM_PEAK_BYTES, 510 * MIB, 0},
    {"seff-24.txt", 3881384, "", PARSE_ELAPSED_S, 54, 0},
    {"seff-24.txt", 3881384, "", PARSE_CPUS, 8, 0},
    {"seff-24.txt", 3881384, "", PARSE_CPU_EFFICIENCY, 0.8704, 0},
    {"seff-24.txt", 3881384, "", PARSE_MEM_EFFICIENCY, 0.8568, 0},
    {"sprofile-0.2.txt", ANY_JOB, "", PARSE_JOB_ID, UNKNOWN, 0},
    {"sprofile-0.2.txt", ANY_JOB, "", PARSE_CPU_S, 0.9 * 25, 0},
    {"sprofile-0.2.txt", ANY_JOB, "", PARSE_CPUS, 2, 0},
    {"sprofile-0.2.txt", ANY_JOB, "", PARSE_MEM_PEAK_BYTES, 3 * GIB, 0},
    {"sprofile-0.2.txt", ANY_JOB, "", PARSE_MEM_LIMIT_BYTES, 8 * GIB, 0},
    {"sprofile-0.2.txt", ANY_JOB, "", PARSE_GPU_ENERGY_J, 0, 0},
    {"sprofile-early.txt", ANY_JOB, "", PARSE_CPU_S, 2.0 * 3, 0},
    {"sprofile-early.txt", ANY_JOB, "", PARSE_MEM_PEAK_BYTES, 7 * GIB, 0},
    {"sprofile-early.txt", ANY_JOB, "", PARSE_GPU_LOAD, 0.2, 0},
    {"sprofile-early.txt", ANY_JOB, "", PARSE_GPUS, 2, 0},
    {"scontrol-2019-2021.txt", 2398617, "", PARSE_ELAPSED_S, 13992, 0},
    {"scontrol-2019-2021.txt", 2398617, "", PARSE_ARRAY_TASK, 150, 0},
    {"sacct-21.08.json", 55978384, "", PARSE_ELAPSED_S, 86301, 0},
    {"sacct-22.05.json", 20247445, "", PARSE_ELAPSED_S, 124403, 0},
    {"sacct-22.05.json", 20247445, "", PARSE_ARRAY_TASK, 100, 0},
    {"sacct-23.02.json", 4, "", PARSE_END_TIME, UNKNOWN, 0},
    {"sacct-23.02.json", 4, "", PARSE_TIME_LIMIT_S, 7200 * 60, 0},
    {"sacct-23.11.json", 4, "", PARSE_ARRAY_TASK, UNKNOWN, 0},
    {"slurmdb-24.05.json", 649719, "batch", PARSE_EXIT_CODE, 1, 0},
    {"slurmdb-25.05.json", 4747, "", PARSE_ELAPSED_S, 31, 0},
    {"slurmdb-25.11.json", 5749, "", PARSE_ELAPSED_S, 30, 0},
};

Test(slurm_corpus, figures_are_as_stated)
{
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        const struct parsed *parsed = sample(figures[i].name);
        double actual = number_in(record(parsed, figures[i].id, figures[i].step), figures[i].field);
        cr_expect(near(actual, figures[i].value, figures[i].tolerance), "%s: field %d is %.15g",
                  figures[i].name, figures[i].field, actual);
    }
}

Test(slurm_corpus, steps_add_up_to_the_stated_bytes)
{
    static const struct {
        const char *name;
        double read, written;
    } jobs[] = {
        {"job-4103-heat3d/sacct.txt", 482607029, 352784225},
        {"job-4103-heat3d/sacct.json", 482607029, 352784225},
        {"job-4103-reused-id/sacct.txt", 6338941, 3146968},
        {"job-4103-reused-id/sacct-D.txt", 482607029 + 6338941, 352784225 + 3146968},
        {"job-4104-pipeline/sacct.txt", 100874862, 111381172},
        {"job-4106-requeued/sacct.txt", 10533496 + 21019270, 2 * 5248826},
        {"job-4125-energy-lustre/sacct.txt", 167816083, 83887877},
        {"job-4127-influxdb/sacct.txt", 83921921, 41944835},
        {"24.11/sacct-v0.0.40.json", 232846562, 94386981},
    };
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        const struct parsed *parsed = sample(jobs[i].name);
        double read = 0, written = 0;
        for (size_t j = 0; j < parsed->job_count; j++) {
            read += fmax(0, number_in(&parsed->job[j], PARSE_READ_BYTES));
            written += fmax(0, number_in(&parsed->job[j], PARSE_WRITTEN_BYTES));
        }
        cr_expect(read == jobs[i].read && written == jobs[i].written, "%s", jobs[i].name);
    }
}

Test(slurm_corpus, names_and_waiting_tasks_are_whole)
{
    const char *const names[] = {"sacct/all-P.txt",          "sacct/fields-delim-comma.txt",
                                 "sacct/all.json",           "scontrol/all.txt",
                                 "scontrol/all-oneline.txt", "jobcomp/jobcomp.log"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct parsed *parsed = sample(names[i]);
        EXPECT_TEXT(record(parsed, 4108, ""), PARSE_JOB_NAME, "my test run 2");
        EXPECT_TEXT(record(parsed, 4109, ""), PARSE_JOB_NAME, "align|sort|index");
        EXPECT_TEXT(record(parsed, 4114, ""), PARSE_JOB_NAME, "train,fold=1");
    }
    EXPECT_TEXT(record(sample("sacct/narrow.txt"), 4105, ""), PARSE_JOB_NAME, "grö");
    cr_expect_eq(record(sample("sacct/narrow.txt"), 4105, "")->error[PARSE_JOB_NAME], 1);
    EXPECT_TEXT(record(sample("sacct/pending-P.txt"), 4120, ""), PARSE_ARRAY_PENDING, "1-99:2%5");
    EXPECT_TEXT(record(sample("sacct/pending.json"), 4120, ""), PARSE_ARRAY_PENDING, "1-99:2%5");
    EXPECT_TEXT(record(sample("scontrol/all.txt"), 4120, ""), PARSE_ARRAY_PENDING, "1-99:2%5");
    EXPECT_TEXT(record(sample("24.11/sacct.json"), 7212, ""), PARSE_ARRAY_PENDING, "1-10,15");
}

static void expect_within_errors(const struct parsed *parsed, const struct parsed *truth,
                                 size_t *compared)
{
    for (const struct parse_job *job = parsed->job; job < parsed->job + parsed->job_count; job++) {
        double id = number_in(job, PARSE_JOB_ID);
        const struct parse_job *other = find_record(truth, id, text_in(job, PARSE_STEP));
        /* 4106 ran twice, 4118 was suspended, and some were still running. */
        if (!other || id == 4106 || id == 4118 || !strcmp(text_in(job, PARSE_STATE), "RUNNING"))
            continue;
        for (int field = PARSE_JOB_ID; field < PARSE_FIELDS; field++) {
            double gap = fabs(number_in(job, field) - number_in(other, field));
            if (isnan(gap) || field == PARSE_EXIT_CODE || field == PARSE_EXIT_SIGNAL)
                continue;
            /* Slurm drops the digits of a CPU time that it does not print. */
            if (gap > job->error[field] * (field == PARSE_CPU_S ? 2 : 1) + (job->error[field] > 1))
                cr_expect_fail("%s: field %d of %.0f.%s is off by %g", parsed->begin.path, field,
                               id, text_in(job, PARSE_STEP), gap);
            ++*compared;
        }
    }
}

Test(slurm_corpus, every_form_is_within_its_errors_of_the_json)
{
    const struct parsed *truth = sample("sacct/all.json");
    const char *const folders[] = {"sacct", "scontrol", "jobcomp", "seff"};
    size_t compared = 0;
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        for (const struct parsed *p = parse_all(recorded(folders[i]), NULL); p; p = p->next)
            if (p->job_count && !strstr(p->begin.path, "-utc") && !strstr(p->begin.path, "-T."))
                expect_within_errors(p, truth, &compared);
    cr_assert_gt(compared, 10000);
}

Test(slurm_corpus, notes_and_field_lists_are_not_claimed)
{
    for (const struct parsed *p = parse_all(corpus("slurm"), NULL); p; p = p->next) {
        bool note = strstr(p->end.path, ".md") || strstr(p->end.path, ".fields");
        cr_expect_eq(p->end.status == PARSE_UNKNOWN, note, "%s", p->end.path);
        if (p->end.status == PARSE_UNSUPPORTED)
            cr_expect(strstr(p->end.message, strstr(p->end.path, ".h5") ? "h5dump" : "--fields"));
        else
            cr_expect(note || p->end.status == PARSE_OK, "%s", p->end.path);
    }
}
