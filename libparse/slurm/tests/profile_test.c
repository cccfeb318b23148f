/* sh5util's CSV files, h5dump's text, InfluxDB lines and polled sstat. */
#include "libparse/slurm/tests/records.h"

TestSuite(slurm_profile, .init = in_recorded_zone);

static struct parsed *profile(const char *name)
{
    return parse_one(recorded(name), NULL);
}

Test(slurm_profile, tasks_have_the_stated_rows_and_sums)
{
    static const struct {
        const char *name, *step;
        size_t rows;
        double read_mb, written_mb;
    } steps[] = {
        {"job-4103-heat3d/extract_4103.csv", "0", 242, 460.004, 320.016},
        {"job-4103-heat3d/h5dump_4103.txt", "0", 242, 460.004, 320.016},
        {"job-4103-heat3d/extract_4103.csv", "batch", 60, 0, 0},
        {"job-4104-pipeline/extract_4104.csv", "0", 8, 43, 32},
        {"job-4104-pipeline/extract_4104_step0.csv", "0", 8, 43, 32},
        {"job-4104-pipeline/h5dump-y_4104.txt", "0", 8, 43, 32},
        {"job-4125-energy-lustre/extract_4125.csv", "0", 38, 105, 80},
        {"job-4125-energy-lustre/h5dump_4125.txt", "0", 38, 105, 80},
        {"job-4127-influxdb/profile.lp", "0", 18, 2 * 26, 2 * 20},
        {"job-4127-influxdb/profile.lp", "batch", 9, 0, 0},
        {"../24.11/extract_7207.csv", "0", 70, 210, 90},
        {"../24.11/h5dump_7207.txt", "0", 70, 210, 90},
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        const struct parsed *p = profile(steps[i].name);
        size_t rows;
        double read = sample_sum(p, steps[i].step, PARSE_SAMPLE_READ_BYTES, &rows) / MIB;
        double written = sample_sum(p, steps[i].step, PARSE_SAMPLE_WRITTEN_BYTES, NULL) / MIB;
        cr_expect(rows == steps[i].rows && near(read, steps[i].read_mb, 0.02) &&
                      near(written, steps[i].written_mb, 0.02) && !p->warning_count,
                  "%s: %zu rows, %g / %g", steps[i].name, rows, read, written);
    }
    static const struct {
        const char *name;
        size_t rows;
    } files[] = {
        {"job-4106-requeued/extract_4106.csv", 14}, {"job-4107-array/extract_4107.csv", 18},
        {"job-4107-array/extract_4110.csv", 18},    {"job-4107-array/extract_4111.csv", 18},
        {"job-4107-array/extract_4112.csv", 18},    {"job-4113-memlimit/extract_4113.csv", 18},
        {"job-4115-overlap/extract_4115.csv", 33},  {"job-4123-het/extract_4123.csv", 22},
        {"job-4123-het/extract_4124.csv", 23},      {"../24.11/network_7207.csv", 47},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        cr_expect_eq(profile(files[i].name)->sample_count, files[i].rows, "%s", files[i].name);
}

Test(slurm_profile, a_row_is_in_base_units)
{
    const struct parsed *p = parse_one("testdata/heat3d/extract_4103.csv", NULL);
    /* 0,node01,0,3,1798874190,649,0.010000,1.000000,18148,118720,3,4.000000,0.000036 */
    const struct parse_sample *s = &p->sample[2];
    cr_expect(s->job_id == PARSE_NONE && p->begin.job_id == 4103 && s->task == 0);
    cr_expect_str_eq(s->host, "node01");
    cr_expect(s->sample_time == 1798874190 && s->step_s == 3 && !s->zone_assumed);
    EXPECT_NEAR(s->value[PARSE_SAMPLE_CPU_LOAD], 0.01, 0);
    EXPECT_NEAR(s->value[PARSE_SAMPLE_RSS_BYTES], 18148 * KIB, 0);
    EXPECT_NEAR(s->value[PARSE_SAMPLE_READ_BYTES], 4 * MIB, 0);
    EXPECT_NEAR(s->value[PARSE_SAMPLE_WRITTEN_BYTES], 38, 0);
    EXPECT_NEAR(s->value[PARSE_SAMPLE_POWER_W], UNKNOWN, 0);
}

Test(slurm_profile, dumps_name_their_job_and_rank_below_csv)
{
    const struct parse_sample *dump = profile("job-4103-heat3d/h5dump_4103.txt")->sample;
    const struct parse_sample *lines = profile("job-4127-influxdb/profile.lp")->sample;
    cr_expect(dump->job_id == 4103 && lines->job_id == 4127);
    cr_expect_lt(lines->precision, dump->precision);
    cr_expect_lt(dump->precision, profile("job-4103-heat3d/extract_4103.csv")->sample->precision);
}

Test(slurm_profile, node_series_are_undone)
{
    const char *const names[][2] = {{"energy_4125.csv", "filesystem_4125.csv"},
                                    {"h5dump_4125.txt", "h5dump_4125.txt"}};
    size_t rows;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct parsed *p = profile(text_of("job-4125-energy-lustre/%s", names[i][0]));
        EXPECT_NEAR(sample_sum(p, NULL, PARSE_SAMPLE_POWER_W, NULL), 30 * 250, 0);
        p = profile(text_of("job-4125-energy-lustre/%s", names[i][1]));
        EXPECT_NEAR(sample_sum(p, "0", PARSE_SAMPLE_FS_READ_BYTES, NULL), 2 * (225 - 65) * MIB, 0);
    }
    /* 0,node01,2,1798874991,104234,104234,0.008514,0.008514 */
    const struct parse_sample *s = &profile("../24.11/network_7207.csv")->sample[2];
    EXPECT_NEAR(s->value[PARSE_SAMPLE_NET_IN_BYTES], 104234, 0);
    EXPECT_NEAR(s->value[PARSE_SAMPLE_NET_OUT_PACKETS], 558, 0);
    sample_sum(profile("../24.11/extract_7207.csv"), NULL, PARSE_SAMPLE_GPU_LOAD, &rows);
    cr_expect_eq(rows, 0);
    sample_sum(profile("../24.11/h5dump_7207.txt"), NULL, PARSE_SAMPLE_GPU_MEM_BYTES, &rows);
    cr_expect_eq(rows, 0);
}

Test(slurm_profile, sound_node_series_are_left_alone)
{
    const struct parsed *p =
        read_text("Step,Node,ElapsedTime,EpochTime,Reads,ReadMB,Writes,WriteMB\n"
                  "0,n1,0,1798874384,0,0.0,0,0.0\n0,n1,2,1798874386,5,5.0,0,0.0\n"
                  "0,n1,4,1798874388,9,9.0,0,0.0\n0,n1,6,1798874390,2,2.0,0,0.0\n",
                  NULL);
    EXPECT_NEAR(sample_sum(p, "0", PARSE_SAMPLE_FS_READ_BYTES, NULL), 16 * MIB, 0);
    p = read_text("Step,Node,ElapsedTime,EpochTime,PacketsIn,PacketsOut,InMB,OutMB\n"
                  "0,n1,2,1798874386,512,0,2.0,0.0\n",
                  NULL);
    EXPECT_NEAR(p->sample->value[PARSE_SAMPLE_NET_IN_BYTES], 2 * MIB, 0);
    EXPECT_NEAR(p->sample->value[PARSE_SAMPLE_NET_IN_PACKETS], 512, 0);
}

Test(slurm_profile, totals_become_steps_whose_errors_cover_the_accounting)
{
    const struct parse_job *step = record(profile("job-4103-heat3d/totals_4103.csv"), ANY_JOB, "0");
    cr_expect_eq(step->authority, PARSE_FROM_PROFILE);
    EXPECT_NUMBER(step, PARSE_TASKS, 4);
    EXPECT_NUMBER(step, PARSE_MAX_RSS_BYTES, 183584 * KIB);
    EXPECT_NEAR(number_in(step, PARSE_READ_BYTES) / MIB, 460.004, 0.001);
    step = record(profile("job-4104-pipeline/totals_4104.csv"), ANY_JOB, "0");
    EXPECT_NEAR(number_in(step, PARSE_READ_BYTES), 64 * MIB, step->error[PARSE_READ_BYTES]);
    step = record(profile("job-4125-energy-lustre/energy_totals_4125.csv"), ANY_JOB, "0");
    EXPECT_NUMBER(step, PARSE_ENERGY_J, 2 * 16 * 250);
    step = record(profile("../24.11/totals_7207.csv"), ANY_JOB, "0");
    EXPECT_NUMBER(step, PARSE_GPU_LOAD, UNKNOWN);
    const struct parsed *p = profile("job-4125-energy-lustre/filesystem_totals_4125.csv");
    EXPECT_NUMBER(record(p, ANY_JOB, "0"), PARSE_READ_BYTES, UNKNOWN);
    cr_expect_not_null(find_warning(p, "node-totals"));
}

Test(slurm_profile, item_extracts_are_read_by_their_names)
{
    const struct parsed *p = profile("job-4104-pipeline/item_ReadMB_step0.csv");
    EXPECT_NEAR(sample_sum(p, "0", PARSE_SAMPLE_READ_BYTES, NULL) / MIB, 43, 0.02);
    cr_expect(p->sample_count == 28 && isnan(p->sample->sample_time) && p->sample->step_s == 2);
    cr_expect(strstr(find_warning(p, "item-extract")->advice, " -E "));
    p = profile("job-4113-memlimit/item_CPUUtilization.csv");
    EXPECT_NEAR(p->sample[1].value[PARSE_SAMPLE_CPU_LOAD], 0.1, 0);
    p = profile("job-4103-heat3d/item_RSS_header_only.csv");
    cr_expect(!p->sample_count && find_warning(p, "item-extract"));
    char *text = read_whole(recorded("job-4113-memlimit/item_RSS.csv"), NULL);
    p = parse_one(write_text("Tasks_RSS_4113.csv", text), NULL);
    cr_expect(p->sample->job_id == 4113 && p->sample->value[PARSE_SAMPLE_RSS_BYTES] == 28156 * KIB);
    p = read_text(text, NULL);
    cr_expect(!p->sample_count && find_warning(p, "item-extract"));
}

Test(slurm_profile, spreadsheets_change_nothing)
{
    char *clean = read_whole("testdata/heat3d/extract_4103.csv", NULL);
    const struct parsed *expected = read_text(clean, NULL);
    char *semicolons = replaced(replaced(clean, ",", ";"), ".", ",");
    char *quoted = text_of("\"%s", replaced(replaced(clean, ",", "\",\""), "\n", "\"\r\n\""));
    quoted[strlen(quoted) - 1] = '\0';
    const char *const forms[] = {
        semicolons,
        replaced(semicolons, ";18148;", ";18.148;"),
        quoted,
        replaced(quoted, ".", ","),
        replaced(quoted, "\"18148\"", "\"18,148\""),
        replaced(replaced(clean, ".000000", ""), "0.000036", "3.6E-05"),
        text_of("\xef\xbb\xbfProfile of job 4103,,\n,,\n%s,,,,\n", replaced(clean, "\n", ",,\r\n")),
        replaced(replaced(clean, "Step,Node", "STEP,node"), ",", "\t"),
        replaced(clean, "\nbatch,node01,0,1,",
                 text_of("\n\n%.*sbatch,node01,0,1,", (int)strcspn(clean, "\n") + 1, clean)),
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const struct parsed *p = read_text(forms[i], NULL);
        cr_assert(p->sample_count == 302 && !p->warning_count, "form %zu", i);
        for (int metric = 0; metric < PARSE_METRICS; metric++)
            cr_expect_eq(sample_sum(p, NULL, metric, NULL),
                         sample_sum(expected, NULL, metric, NULL), "form %zu, %s", i,
                         parse_metric_names[metric]);
    }
}

Test(slurm_profile, a_number_with_two_readings_is_unknown)
{
    const struct parsed *p = read_text("Step,Node,Series,ElapsedTime,EpochTime,RSS,ReadMB\n"
                                       "0,n1,0,1,1.8E+09,7,\"1,234\"\n",
                                       NULL);
    cr_expect(isnan(p->sample->value[PARSE_SAMPLE_READ_BYTES]) && isnan(p->sample->sample_time));
    cr_expect(strstr(find_warning(p, "unreadable-values")->message, "line 2"));
}

Test(slurm_profile, newer_influxdb_lines_hold_whole_samples)
{
    const struct parsed *p =
        read_text("Tasks,cluster=a,host=n1,job=9,step=4294967291,task=0 RSS=2336i,ReadMB=1.50 "
                  "1798874483000000000\n"
                  "Power,job=9,step=0,task=Energy,host=n1 value=250 1798874483\n",
                  NULL);
    cr_assert_eq(p->sample_count, 2);
    cr_expect_str_eq(p->sample->step, "batch");
    cr_expect(p->sample->sample_time == 1798874483 && p->sample[1].task == PARSE_NONE);
    EXPECT_NEAR(p->sample->value[PARSE_SAMPLE_READ_BYTES], 1.5 * MIB, 0);
    EXPECT_NEAR(p->sample[1].value[PARSE_SAMPLE_POWER_W], 250, 0);
}

Test(slurm_profile, polls_give_differences)
{
    const struct parsed *p = profile("sstat/poll-date.txt");
    size_t rows;
    sample_sum(p, "0", PARSE_SAMPLE_RSS_BYTES, &rows);
    cr_expect(rows == 12 && p->sample->sample_time == 1798874190 && p->sample->zone_assumed);
    EXPECT_NEAR(sample_sum(p, "0", PARSE_SAMPLE_WRITTEN_BYTES, &rows), 352761435 - 17216860, 0);
    cr_expect_eq(rows, 11);
    struct parse_options options = {.fields =
                                        "JobID,AveCPU,AveRSS,MaxRSS,AveDiskRead,AveDiskWrite"};
    p = parse_one(recorded("sstat/poll-epoch-noheader.txt"), &options);
    cr_assert_eq(p->sample_count, 12);
    cr_expect(p->sample->sample_time == 1798874191 && p->sample[11].sample_time == 1798874246);
    cr_expect_not(p->sample->zone_assumed);
}

Test(slurm_profile, polls_with_no_date_say_so)
{
    const char *poll = "%s\nJobID|MaxRSS|NTasks|AveDiskRead\n7.0|%dK|2|%d00\nsstat: error: gone\n";
    const struct parsed *p = read_text(
        text_of("%s%s", text_of(poll, "20:16:30", 1, 1), text_of(poll, "20:16:35", 2, 2)), NULL);
    cr_expect(!p->sample_count && p->job_count == 1 && find_warning(p, "undecided-polls"));
    EXPECT_NUMBER(p->job, PARSE_READ_BYTES, 400);
    p = read_text(text_of("%s%s", text_of(poll, "== Sat 02 Jan 2027 07:16:30 AM UTC ==", 1, 1),
                          text_of(poll, "time: 1798874195.25", 2, 2)),
                  NULL);
    cr_assert_eq(p->sample_count, 1);
    cr_expect(p->sample->sample_time == 1798874195 &&
              p->sample->value[PARSE_SAMPLE_READ_BYTES] == 200);
}

Test(slurm_profile, other_programs_hdf5_is_not_claimed)
{
    const char binary[] = "\x89HDF\r\n\x1a\n\0\0\0temperature";
    cr_expect_eq(parse_all(write_scratch("a.h5", binary, sizeof binary), NULL)->end.status,
                 PARSE_UNKNOWN);
    cr_expect_eq(
        parse_all(write_text("a.txt", "HDF5 \"a.h5\" {\nGROUP \"/\" {\n}\n}\n"), NULL)->end.status,
        PARSE_UNKNOWN);
}
