/* Tables and reports as users really keep them. */
#include "libparse/slurm/tests/records.h"

#include <ctype.h>

TestSuite(slurm_text, .init = in_recorded_zone);

#define OUTPUT "testdata/slurm/slurm-4103.out"
#define TABLE "testdata/heat3d/sacct.txt"

static void expect_same_jobs(const struct parsed *parsed, const struct parsed *expected,
                             size_t form)
{
    cr_assert_eq(parsed->job_count, expected->job_count, "form %zu", form);
    cr_expect_eq(parsed->warning_count, 0, "form %zu: %s", form,
                 parsed->warning_count ? parsed->warning->message : "");
    for (size_t i = 0; i < parsed->job_count; i++) {
        const struct parse_job *a = &parsed->job[i], *b = &expected->job[i];
        for (int field = 0; field < PARSE_FIELDS; field++)
            if (field < PARSE_TEXT_FIELDS ? strcmp(text_in(a, field), text_in(b, field)) != 0
                                          : !near(number_in(a, field), number_in(b, field), 0))
                cr_expect_fail("form %zu: record %zu, field %d", form, i, field);
    }
}

Test(slurm_text, job_output_gives_every_report)
{
    const struct parsed *p = parse_one(OUTPUT, NULL);
    size_t from[PARSE_FROM_SACCT + 1] = {0};
    for (size_t i = 0; i < p->job_count; i++)
        from[p->job[i].authority]++;
    cr_expect(from[PARSE_FROM_SCONTROL] == 1 && from[PARSE_FROM_SSTAT] == 2 &&
              from[PARSE_FROM_SPROFILE] == 2 && from[PARSE_FROM_SACCT] == 3 &&
              from[PARSE_FROM_SEFF] == 1 && from[PARSE_FROM_JOBCOMP] == 1);
    cr_expect(p->sample_count == 4 && !p->warning_count);
    char *clean = read_whole(OUTPUT, NULL), *noise = keep(calloc(200000, 1));
    for (char *at = noise; at < noise + 190000;)
        at = stpcpy(at, "17 of 900 steps: 0.25\n");
    const char *const forms[] = {
        replaced(clean, "\n", "\r\n"),
        text_of("\xef\xbb\xbf%s", clean),
        text_of("%s%s", noise, clean),
        replaced(clean, "CPU Efficiency: 13.75%",
                 "CPU\xc2\xa0"
                 "Efficiency: \033[31m13.75%\033[0m"),
        replaced(clean, "-- sprofile", " 99%\r100%\r-- sprofile"),
        replaced(replaced(clean, "-- sprofile", "0: -- sprofile"), "  CPU load", "0:   CPU load"),
        replaced(clean, "\n   ", "\n"),
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        expect_same_jobs(read_text(forms[i], NULL), p, i);
}

Test(slurm_text, a_table_reads_the_same_however_it_was_saved)
{
    char *clean = read_whole(TABLE, NULL), *rows = strchr(clean, '\n') + 1;
    char *header = text_of("%.*s", (int)(rows - clean), clean), *lower = text_of("%s", header);
    for (char *at = lower; *at; at++)
        *at = (char)tolower(*at);
    char *quoted = text_of("\"%s", replaced(replaced(clean, "|", "\",\""), "\n", "\"\r\n\""));
    quoted[strlen(quoted) - 1] = '\0';
    char *semicolons = replaced(clean, "|", ";");
    const char *const forms[] = {
        replaced(clean, "\n", "\r\n"),
        replaced(clean, "\n", "|\n\n"),
        replaced(clean, "|", ","),
        replaced(clean, "|", " | "),
        replaced(clean, "|", "☃"),
        quoted,
        text_of("\xef\xbb\xbfJobs of January;;\n;;\n%s;;;;\n", semicolons),
        replaced(replaced(replaced(semicolons, "4103.0", "4103"), "00:32.", "00:32,"), ";0:0;",
                 ";00:00:00;"),
        replaced(replaced(clean, "2027-01-02T", "2.1.2027 "), "COMPLETED", "Completed"),
        replaced(replaced(semicolons, ";;\n", "\n"), "2027-01-02T", "2027/01/02 "),
        text_of("alice@login01:~$ sacct -P -o JobID,State\n%s%salice@login01:~$ ", lower, rows),
        replaced(clean, "\n4103.0|", text_of("\n%s4103.0|", header)),
        text_of("%.*s", (int)strlen(clean) - 1, clean),
    };
    const struct parsed *expected = parse_one(TABLE, NULL);
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        expect_same_jobs(read_text(forms[i], NULL), expected, i);
    expect_same_jobs(read_text(clean, "JobID,State"), expected, 100);
    expect_same_jobs(read_text(text_of("$ sacct -Pn -o User,JobID,State,End\n%s", rows), lower),
                     expected, 101);
    expect_same_jobs(read_text(replaced(rows, "|", "^|^"), header), expected, 102);
}

static char *quoted_with(const char *marks, const char *text)
{
    return text_of("Bob wrote:\n%s%s\nThanks\n", marks,
                   replaced(text, "\n", text_of("\n%s", marks)));
}

Test(slurm_text, an_email_may_quote_any_form)
{
    const char *const texts[] = {read_whole(OUTPUT, NULL), read_whole(TABLE, NULL),
                                 "       JobID      State     MaxRSS\n"
                                 "------------ ---------- ----------\n"
                                 "         605  COMPLETED\n"
                                 "   605.batch  COMPLETED   1000000K\n",
                                 "JobName|JobID|State\n> out|7|FAILED\n"};
    const char *const marks[] = {"> ", "> > ", ">> ", ">"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const struct parsed *clean = read_text(texts[i], NULL);
        for (size_t j = 0; j < COUNT_OF(marks); j++)
            expect_same_jobs(read_text(quoted_with(marks[j], texts[i]), NULL), clean, 10 * i + j);
    }
    EXPECT_TEXT(record(read_text(texts[3], NULL), 7, ""), PARSE_JOB_NAME, "> out");
}

Test(slurm_text, column_t_reads_as_the_dump_did)
{
    const char *aligned = "JobID    JobName  User  State           NTasks  Elapsed   MaxRSS\n"
                          "5        día 2+   bob   CANCELLED by 7          02:00:00\n"
                          "5.batch  batch          CANCELLED       1       02:00:00  10G\n"
                          "5.0      a              FAILED          4       00:00:01\n";
    const struct parsed *clean = read_text("JobID|JobName|User|State|NTasks|Elapsed|MaxRSS\n"
                                           "5|día 2+|bob|CANCELLED by 7||02:00:00|\n"
                                           "5.batch|batch||CANCELLED|1|02:00:00|10G\n"
                                           "5.0|a||FAILED|4|00:00:01|\n",
                                           NULL);
    expect_same_jobs(read_text(aligned, NULL), clean, 0);
    expect_same_jobs(read_text(quoted_with("> ", aligned), NULL), clean, 1);
    const struct parsed *p = read_text("JobID  State   MaxRSS\n5      FAILED\n5.0    FAILED  1K\n"
                                       "JobID  NCPUS   NNodes\n6      8       2\n",
                                       NULL);
    EXPECT_NUMBER(record(p, 5, "0"), PARSE_MAX_RSS_BYTES, KIB);
    EXPECT_NUMBER(record(p, 6, ""), PARSE_NODES, 2);
}

Test(slurm_text, nodes_are_counted_from_their_list)
{
    const struct parsed *p =
        read_text("JobID|NodeList\n1|n7\n2|a[01-03,07],b2\n3|r[1-2]n[1-3]\n4|n[1-\n", NULL);
    const double nodes[] = {1, 5, 6, UNKNOWN};
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        EXPECT_NUMBER(record(p, (double)i + 1, ""), PARSE_NODES, nodes[i]);
}

Test(slurm_text, free_text_keeps_its_delimiters_quotes_and_lines)
{
    const struct parsed *p = read_text("JobID|JobName|State|SubmitLine|Elapsed|WorkDir\n"
                                       "7|a|b|FAILED|sbatch --wrap 'x\ny\n\nz'|00:00:09|/w|d\n"
                                       "8|\"q|RUNNING||00:00:01|/w\n",
                                       NULL);
    cr_assert(p->job_count == 2 && !p->warning_count);
    EXPECT_TEXT(&p->job[0], PARSE_JOB_NAME, "a|b");
    EXPECT_TEXT(&p->job[0], PARSE_WORK_DIR, "/w|d");
    EXPECT_NUMBER(&p->job[0], PARSE_ELAPSED_S, 9);
    EXPECT_TEXT(&p->job[1], PARSE_JOB_NAME, "\"q");
    p = read_text("JobID,JobName,NodeList,State\n7,\"say \"\"a,b\"\"\",n1,FAILED\n"
                  "9_[1,4],x,a[1,3],b2,PENDING\n",
                  NULL);
    EXPECT_TEXT(&p->job[0], PARSE_JOB_NAME, "say \"a,b\"");
    EXPECT_TEXT(&p->job[1], PARSE_ARRAY_PENDING, "1,4");
    EXPECT_TEXT(&p->job[1], PARSE_NODE_LIST, "a[1,3],b2");
}

Test(slurm_text, cut_ids_are_completed_only_with_certainty)
{
    const struct parsed *p = read_text("JobID           JobName      State \n"
                                       "------------ ---------- ---------- \n"
                                       "12345678_100       work OUT_OF_ME+ \n"
                                       "12345678_10+      batch CANCELLED+ \n"
                                       "12345678_10+       work  COMPLETED \n"
                                       "12345678_10+      batch  COMPLETED \n"
                                       "12345679.ex+     extern  COMPLETED \n",
                                       NULL);
    cr_assert_eq(p->job_count, 3);
    EXPECT_TEXT(&p->job[0], PARSE_STATE, "OUT_OF_MEMORY");
    EXPECT_NUMBER(&p->job[0], PARSE_JOB_ID, UNKNOWN);
    EXPECT_TEXT(&p->job[1], PARSE_STEP, "batch");
    EXPECT_NUMBER(&p->job[1], PARSE_ARRAY_TASK, 100);
    EXPECT_TEXT(&p->job[2], PARSE_STEP, "extern");
    cr_expect(strstr(find_warning(p, "cut-ids")->message, "2 rows"));
}

Test(slurm_text, totals_come_from_the_best_figure_there_is)
{
    const struct parsed *p =
        read_text("JobID|NNodes|NCPUS|NTasks|ReqMem|MaxRSS|AveDiskRead|ConsumedEnergy\n"
                  "1|2|8||3Gn|||1.50K\n1.0|2|8|4|3Gn|1.5T|2.00M|0\n2|2|8||500Mc|||\n",
                  NULL);
    EXPECT_NUMBER(&p->job[0], PARSE_MEM_LIMIT_BYTES, 6 * GIB);
    EXPECT_NUMBER(&p->job[0], PARSE_ENERGY_J, 1500);
    EXPECT_NUMBER(&p->job[2], PARSE_MEM_LIMIT_BYTES, 4000 * MIB);
    const struct parse_job *step = &p->job[1];
    EXPECT_NUMBER(step, PARSE_MEM_LIMIT_BYTES, UNKNOWN);
    EXPECT_NUMBER(step, PARSE_ENERGY_J, UNKNOWN);
    EXPECT_NUMBER(step, PARSE_MEM_PEAK_BYTES, 6144 * GIB);
    cr_expect_geq(step->error[PARSE_MEM_PEAK_BYTES], 6144 * GIB);
    EXPECT_NUMBER(step, PARSE_READ_BYTES, 8 * MIB);
    EXPECT_NEAR(step->error[PARSE_READ_BYTES], 4 * 0.005 * MIB, 4);
}

static double start_of(const char *date, const char *other)
{
    const char *text = text_of("JobID|Start|State\n1|%s|FAILED\n2|%s|FAILED\n", date, other);
    return number_in(read_text(text, NULL)->job, PARSE_START_TIME);
}

Test(slurm_text, dates_are_read_or_left_unknown)
{
    const char *const same[] = {
        "1798874187",
        "2027-01-02 20:16:27",
        "2027-01-02T07:16:27Z",
        "2027-01-02T02:16:27-05:00",
        "Sat Jan  2 20:16:27 NZDT 2027",
        "2-Jan-2027 8:16:27 PM",
        "02.01.2027 20:16:27",
        "2027-01-02T20:16:27+1300",
    };
    for (size_t i = 0; i < COUNT_OF(same); i++)
        cr_expect_eq(start_of(same[i], ""), 1798874187, "%s", same[i]);
    cr_expect_eq(start_of("02/01/2027 20:16:27", "13/01/2027 08:00:00"), 1798874187);
    cr_expect_eq(start_of("1/2/27 20:16", "1/13/27 8:00"), 1798874160);
    const char *const vague[] = {"02/01/2027 20:16:27", "Ystday 20:14",        "2 Jan 20:14",
                                 "2027-01-02T20:16:2",  "2027-02-29T20:16:27", "46389.84"};
    for (size_t i = 0; i < COUNT_OF(vague); i++)
        cr_expect(isnan(start_of(vague[i], "")), "%s", vague[i]);
    const struct parsed *p = read_text("JobID|Start\n1|02/01/2027 20:16:27\n", NULL);
    cr_expect(strstr(find_warning(p, "undecided-dates")->message, "line 2: Start \"02/01/2027"));
}

Test(slurm_text, only_local_times_assume_a_zone)
{
    cr_expect(parse_one(TABLE, NULL)->job->zone_assumed);
    cr_expect_not(parse_one(TABLE, &(struct parse_options){.zone_named = true})->job->zone_assumed);
    cr_expect_not(read_text("JobID|Start\n1|1798874187\n", NULL)->job->zone_assumed);
}

Test(slurm_text, elapsed_settles_the_hour_that_repeats)
{
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
    const struct parsed *p = read_text("JobID|Start|End|Elapsed\n"
                                       "1|2026-10-25T02:50:00|2026-10-25T02:10:00|00:20:00\n"
                                       "2|2026-10-25T02:30:00|2026-10-25T03:30:00|01:00:00\n"
                                       "3|2026-10-25T02:30:00|2026-10-25T03:30:00|02:00:00\n",
                                       NULL);
    const double change = 1792890000; /* 01:00 UTC */
    EXPECT_NUMBER(&p->job[0], PARSE_START_TIME, change - 600);
    EXPECT_NUMBER(&p->job[0], PARSE_END_TIME, change + 600);
    EXPECT_NUMBER(&p->job[1], PARSE_START_TIME, change + 1800);
    EXPECT_NUMBER(&p->job[2], PARSE_START_TIME, change - 1800);
}

Test(slurm_text, a_jobcomp_line_cut_by_slurm_spares_the_next)
{
    char *line = strstr(read_whole(OUTPUT, NULL), "JobId=4103 UserId");
    char *longer = replaced(line, "/scratch/alice", text_of("/%01000d", 0));
    const struct parsed *p = read_text(text_of("%.1023s%s", longer, line), NULL);
    cr_assert_eq(p->job_count, 2);
    cr_expect_eq(p->job[0].error[PARSE_WORK_DIR], 1);
    EXPECT_TEXT(&p->job[1], PARSE_WORK_DIR, "/scratch/alice");
}

Test(slurm_text, tables_that_cannot_be_read_say_why)
{
    static const struct {
        const char *text, *fields, *cause;
    } cases[] = {
        {"4103|COMPLETED|00:01:00\n", NULL, "--fields"},
        {"4103|COMPLETED|00:01:00\n", "JobID,Elapsed,State,MaxRSS", "does not fit --fields"},
        {"   JobName    Elapsed     MaxRSS \n---------- ---------- ---------- \n", NULL, "JobID"},
        {"{\"meta\":{\"plugin\":{},\"slurm\":{}},\"jobs\":[{\"job_state\":[]}]}", NULL, "squeue"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct parse_options options = {.fields = cases[i].fields};
        const struct parsed *p = parse_all(write_text("input.txt", cases[i].text), &options);
        cr_expect(p->end.status == PARSE_UNSUPPORTED && strstr(p->end.message, cases[i].cause),
                  "case %zu: %s", i, p->end.message);
    }
    cr_expect_not_null(find_warning(read_text("JobID|State\n", NULL), "no-rows"));
    cr_expect_not_null(
        find_warning(read_text("7|FAILED|1\n", "JobID,State,NCUPS"), "unknown-field"));
}

Test(slurm_text, ordinary_text_is_not_claimed)
{
    const char *const texts[] = {
        "#!/bin/sh\necho \"Job ID: $SLURM_JOB_ID\"\nsacct -o JobID,State | grep 'CPU Utilized: '\n",
        "Job ID: 4103\nCluster: demo\nNodes: 2\nState: ready\n",
        "JobID,State,Elapsed\n",
        "jobid,loss,accuracy,epoch\n4103,0.5,0.9,1\n",
        "JOBID PARTITION NAME USER STATE TIME\n4103 compute a alice RUNNING 1:00:00\n",
        "[2027-01-02T20:16:27.000] sched: Allocate JobId=4103 NodeList=node01 RunTime=1\n",
        "step,node,loss\n1,a,0.5\n",
        "{\"jobs\": [{\"job_id\": 1}]}\n",
        "1 0.5 0.25\n2 0.4 0.5\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        cr_expect_eq(parse_all(write_text("input.txt", texts[i]), NULL)->end.status, PARSE_UNKNOWN,
                     "%s", texts[i]);
    cr_expect_eq(parse_all(write_text("README.md", read_whole(OUTPUT, NULL)), NULL)->end.status,
                 PARSE_UNKNOWN);
}

Test(slurm_text, values_that_may_have_moved_are_not_read)
{
    const char *const forms[] = {
        "JobID  NTasks  NCPUS  NNodes\n5      8       2\n",
        "JobID  NTasks  NCPUS  NNodes\n-----  ------  -----  ------\n5      8       2\n",
        "JobID  ReqMem  MaxRSS  MaxVMSize\n5.0    1K      9K\n",
        "JobID State Elapsed\n605 COMPLETED 02:00:00\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const struct parsed *p = parse_all(write_text("input.txt", forms[i]), NULL);
        cr_expect_eq(p->job_count, 0, "form %zu", i);
        cr_expect(strstr(p->end.message, "realigned"), "form %zu: %s", i, p->end.message);
    }
}
