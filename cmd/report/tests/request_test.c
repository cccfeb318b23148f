/* --efficiency's next request, for the shapes of job that could lead it astray. */
#include "cmd/report/tests/rows.h"

#define HEADER                                                                                     \
    "JobID|JobName|State|Start|Elapsed|Timelimit|NNodes|NTasks|AllocCPUS|TotalCPU|MaxRSS|ReqMem\n"
#define DONE "COMPLETED|1800000000|01:00:00"
#define FIRST_HALF "COMPLETED|1800000000|00:30:00"
#define SECOND_HALF "COMPLETED|1800001800|00:30:00"

static char *card_of(const char *dump)
{
    return run_ok("iolog-report --efficiency %s", write_text("sacct.txt", dump));
}

static char *card(const char *rows)
{
    return card_of(text_of(HEADER "%s", rows));
}

/* A script alone, with 16 CPUs, 8 GiB and two hours. */
static char *script(const char *id, const char *state, const char *elapsed, const char *cpu,
                    const char *memory)
{
    return text_of("%s|x|%s|1800000000|%s|02:00:00|1||16|%s||8G\n"
                   "%s.batch|batch|%s|1800000000|%s||1|1|16|%s|%s|\n",
                   id, state, elapsed, cpu, id, state, elapsed, cpu, memory);
}

static char *array_with(const char *state, const char *elapsed, const char *memory)
{
    return card(text_of("%s%s", script("8_1", "COMPLETED", "00:20:00", "20:00.000", "2G"),
                        script("8_2", state, elapsed, "05:00.000", memory)));
}

Test(report_request, unfinished_tasks_are_lower_bounds)
{
    assert_holds(array_with("FAILED", "00:50:00", "1G"),
                 "no suggestion, since a task that did not");
    assert_holds(array_with("CANCELLED", "00:10:00", "6G"), "no suggestion, since a task that did");
    assert_holds(array_with("RUNNING", "00:10:00", ""), "no suggestion until every task has ended");
    char *text = array_with("FAILED", "00:10:00", "1G");
    assert_holds(text, "--time=00:25:00 --mem=2560M\n");
    assert_holds(text, "1 task did not finish");
    assert_lacks(text, "Fewer CPUs");
    assert_holds(array_with("TIMEOUT", "02:00:05", "1G"), "Next run    --time=04:00:00\n");
    assert_holds(array_with("OUT_OF_MEMORY", "00:10:00", "1G"), "Next run    --mem=16G\n");
    assert_holds(array_with("COMPLETED", "00:10:00", ""), "Next run    --time=00:25:00\n");
}

Test(report_request, a_script_gets_a_total_of_cpus_and_time_for_bursts)
{
    /* 4 CPU-hours take 15 minutes on 16 CPUs and 48 on 5: 1.25 x (60 + 33) minutes. */
    char *text = card(script("1", "COMPLETED", "01:00:00", "04:00:00", "1G"));
    assert_holds(text, "Next run    --time=01:15:00 --mem=1280M\n");
    assert_holds(text, "5 CPUs in all, with --time=01:57:00\n");
    assert_lacks(text, "--cpus-per-task=");
    /* These may be eight busy cores. */
    assert_lacks(card(script("1", "COMPLETED", "01:00:00", "08:00:00", "1G")), "Fewer CPUs");
}

Test(report_request, cpus_per_task_fit_every_step)
{
    /* One task's 6 CPU-hours take 45 minutes on 8 CPUs and 180 on 2: 1.25 x (60 + 135). */
    assert_holds(card("1|x|" DONE "|02:00:00|1||32|06:00:00||8G\n"
                      "1.0|app|" DONE "||1|4|32|06:00:00|1G|\n"),
                 "--ntasks=4 --cpus-per-task=2 --time=04:04:00\n");
    /* On a whole node, these tasks had one CPU each already. */
    assert_holds(card("1|x|" DONE "|02:00:00|1||128|04:00:00||8G\n"
                      "1.0|app|" DONE "||1|4|4|04:00:00|1G|\n"),
                 "--ntasks=4 --cpus-per-task=1 --time=01:15:00\n");
    char *text = card("1|x|" DONE "|02:00:00|1||32|15:00:00||64G\n"
                      "1.0|mesh|" FIRST_HALF "||1|1|32|05:00:00|1G|\n"
                      "1.1|app|" SECOND_HALF "||1|32|32|10:00:00|1G|\n");
    assert_lacks(text, "Fewer CPUs");
    assert_lacks(text, "Idle");
}

Test(report_request, nodes_with_no_work_are_named)
{
    char *text = card("1|x|" DONE "|02:00:00|4||128|1-06:00:00||512G\n"
                      "1.batch|batch|" DONE "||1|1|32|1-06:00:00|60G|\n");
    assert_holds(text, "--mem=75G\n");
    assert_holds(text, "no work on 3 of its 4 nodes");
    assert_lacks(text, "Fewer CPUs");
}

Test(report_request, mpirun_has_the_script_and_its_daemons_on_different_nodes)
{
    char *text = card("1|x|" DONE "|02:00:00|4||128|1-08:00:00||512G\n"
                      "1.batch|batch|" DONE "||1|1|32|08:00:00|60G|\n"
                      "1.0|orted|" DONE "||3|3|96|1-00:00:00|60G|\n");
    assert_holds(text, "--mem=75G\n");
    assert_lacks(text, "Fewer CPUs");
    assert_lacks(text, "no work");
}

Test(report_request, steps_that_overlap_may_share_a_node)
{
    /* The script's 4 GiB and both steps' 2 GiB. */
    char *text = card("1|x|" DONE "|02:00:00|2||32|02:00:00||64G\n"
                      "1.batch|batch|" DONE "||1|1|16|00:01.000|4G|\n"
                      "1.0|a|" FIRST_HALF "||1|1|1|30:00.000|2G|\n"
                      "1.1|b|" FIRST_HALF "||1|1|1|30:00.000|2G|\n");
    assert_holds(text, "--mem=10G\n");
    assert_holds(text, "a --mem on each srun");
    assert_lacks(text, "Fewer CPUs");
}

Test(report_request, memory_stays_within_a_limit_that_was_enough)
{
    /* MaxRSS x NTasks is 512 GiB, which the node cannot have held. */
    assert_holds(card("1|x|" DONE "|02:00:00|1||64|2-00:00:00||63000M\n"
                      "1.0|app|" DONE "||1|64|64|2-00:00:00|8G|\n"),
                 "--mem=63000M\n");
}

Test(report_request, no_memory_where_the_dump_cannot_tell)
{
    const char *const cases[][2] = {
        {"1|x|" DONE "||||64|||256G\n1.batch|batch|" DONE "|||1|32||10M|\n"
         "1.0|app|" DONE "|||64|64||3G|\n",
         "lacks NNodes"},
        {"1|x|" DONE "||2||8|||16G\n1.batch|batch|" DONE "||1|1|7||9G|\n", "different numbers"},
        {"1|x|" DONE "||1||8|||16G\n1.0|a|COMPLETED||00:20:00||1|1|1||2G|\n"
         "1.1|b|COMPLETED||00:20:00||1|1|1||2G|\n",
         "add Start"},
        {script("1", "COMPLETED", "00:00:20", "00:10.000", "1M"), "check that it did its work"},
        {"1|x|COMPLETED|1800000000|00:01:30||1||8|||16G\n1.0|a|COMPLETED|1800000000|00:00:50||1|1|"
         "1||1M|\n",
         "under a minute"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        char *text = card(cases[i][0]);
        assert_holds(text, cases[i][1]);
        assert_lacks(text, "--mem=");
    }
}

Test(report_request, memory_from_seff_says_what_it_cannot_see)
{
    char *text =
        card_of("Job ID: 1\nState: COMPLETED (exit code 0)\nNodes: 1\nCores per node: 2\n"
                "CPU Utilized: 02:00:00\nCPU Efficiency: 100.00% of 02:00:00 core-walltime\n"
                "Job Wall-clock time: 01:00:00\nMemory Utilized: 2.00 GB\n");
    assert_holds(text, "--mem=2560M\n");
    assert_holds(text, "allow more if steps ran at once.");
}

Test(report_request, a_peak_inferred_from_one_task_is_no_sign_of_running_out)
{
    char *text = card("1|x|FAILED|1800000000|01:00:00|02:00:00|1||64|01:00:00||64G\n"
                      "1.0|app|FAILED|1800000000|01:00:00||1|64|64|01:00:00|8G|\n");
    assert_holds(text, " 512.0 GiB of 64.0 GiB (800%) if every task was as large");
    assert_lacks(text, "at least");
    assert_lacks(text, "ran out of memory");
    assert_holds(
        card("1|x|" DONE "|02:00:00|1||4|01:00:00||10G\n1.0|app|" DONE "||||4|01:00:00|9G|\n"),
        "9.0 GiB in the largest task, of 10.0 GiB for the job");
}

Test(report_request, both_limits_can_be_hit_and_one_can_be_passed)
{
    assert_holds(card(text_of("%s1.0|app|OUT_OF_MEMORY|1800000000|00:02:00||1|1|16||8G|\n",
                              script("1", "TIMEOUT", "02:00:05", "", "1G"))),
                 "--time=04:00:00 --mem=16G\n");
    char *text = card(script("1", "COMPLETED", "01:00:00", "16:00:00", "12G"));
    assert_holds(text, "--mem=15G\n");
    assert_holds(text, "more than it had");
}

Test(report_request, gpu_load_is_the_mean_over_the_run)
{
    /* 1.8 GPUs for 10 minutes, and 0.2 twice over for 50. */
    char *path = write_text("gpu.txt", "JobID|State|Elapsed|AllocTRES|TRESUsageInTot\n"
                                       "1|COMPLETED|01:00:00|cpu=1,gres/gpu=2|\n"
                                       "1.0|COMPLETED|00:10:00||gres/gpuutil=180\n"
                                       "1.1|COMPLETED|00:50:00||gres/gpuutil=20\n"
                                       "1.2|COMPLETED|00:50:00||gres/gpuutil=20\n");
    assert_holds(run_ok("iolog-report --efficiency %s", path), "0.633 of 2 GPUs busy");
}

Test(report_request, completed_is_not_always_finished)
{
    char *done = script("1", "COMPLETED", "01:00:00", "04:00:00", "1G");
    assert_holds(card(text_of("%s1.0|app|FAILED|1800000000|00:00:20||1|1|16||1M|\n", done)),
                 "no suggestion, since step 0 did not complete");
    assert_holds(card_of("JobID|Elapsed|AllocCPUS\n1|00:10:00|4\n"), "sacct's State tells");
    const char *columns = "ending suggested_time_s";
    char *path = write_text("het.txt",
                            text_of(HEADER "%s%s", script("4+0", "COMPLETED", "00:10:00", "", "1G"),
                                    script("4+1", "FAILED", "00:10:00", "", "1G")));
    assert_rows("component|NULL\nNULL|NULL", columns, "--efficiency %s", path);
    assert_rows("resumed|NULL\nNULL|NULL", columns, "--efficiency --sort start_time %s",
                RECORDED("job-4106-requeued/sacct.txt"));
}

Test(report_request, a_short_list_has_the_first_rows_of_its_order)
{
    char *path = write_text(
        "sacct.txt", text_of(HEADER "%s%s", script("1", "COMPLETED", "01:00:00", "01:00:00", "1G"),
                             script("2", "COMPLETED", "00:20:00", "04:00:00", "2G")));
    const char *columns = "job_id suggested_time_s";
    assert_rows("1|4500", columns, "--efficiency --limit 1 %s", path);
    assert_rows("2|1500", columns, "--efficiency --limit 1 --sort cpu_s %s", path);
    assert_rows("2|1500", columns, "--efficiency --limit 1 --sort suggested_mem_bytes %s", path);
}
