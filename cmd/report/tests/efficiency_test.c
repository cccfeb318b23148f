/* --efficiency: its figures, totals and suggestions. */
#include "cmd/report/tests/rows.h"

#define HEADER                                                                                     \
    "JobID|State|Start|Elapsed|Timelimit|NNodes|NTasks|AllocCPUS|TotalCPU|MaxRSS|AllocTRES|"       \
    "TRESUsageInTot\n"

/* A job on one node with 16 CPUs, 32 GiB, two GPUs and 10 hours, whose one task held `memory`. */
static char *job(const char *id, const char *state, const char *elapsed, const char *cpu,
                 const char *memory)
{
    return text_of("%s|%s|1798874187|%s|10:00:00|1||16|%s||cpu=16,gres/gpu=2,mem=32G,node=1|\n"
                   "%s.batch|%s|1798874187|%s||1|1|16|%s|%s||gres/gpuutil=50,mem=%s\n",
                   id, state, elapsed, cpu, id, state, elapsed, cpu, memory, memory);
}

static char *dump(const char *rows)
{
    return write_text("sacct.txt", text_of(HEADER "%s", rows));
}

Test(report_efficiency, card_has_use_against_request_and_steps)
{
    char *text = run_ok("iolog-report --efficiency testdata/heat3d");
    assert_holds(text, "60 s of 3 min (33.3%)");
    assert_holds(text, "0.542 of 4 CPUs busy (13.5%)");
    assert_holds(text, "of 2.0 GiB (29.1%)");
    assert_holds(text, "\nbatch ");
    assert_holds(text, "lower bounds");
    assert_rows("0.1355|0.291|0.3333", "cpu_efficiency mem_efficiency time_efficiency",
                "--efficiency testdata/heat3d");
}

Test(report_efficiency, suggests_a_quarter_more_than_was_used)
{
    char *path = dump(job("1", "COMPLETED", "02:00:00", "08:00:00", "8G"));
    assert_rows("9000|10737418240|NULL|24|3",
                "suggested_time_s suggested_mem_bytes suggested_cpus unused_core_hours"
                " unused_gpu_hours",
                "--efficiency %s", path);
    assert_holds(run_ok("iolog-report --efficiency %s", path), "--time=02:30:00 --mem=10G\n");
}

Test(report_efficiency, a_job_that_hit_a_limit_needs_more)
{
    char *path = dump(text_of("%s%s%s%s%s", job("1", "TIMEOUT", "10:00:09", "10:00:00", "1G"),
                              job("2", "OUT_OF_MEMORY", "00:10:00", "10:00.000", "1G"),
                              job("3", "FAILED", "00:10:00", "10:00.000", "32G"),
                              job("4", "FAILED", "00:10:00", "10:00.000", "1G"),
                              job("5", "RUNNING", "00:10:00", "00:00:00", "1G")));
    assert_rows("1|72000|NULL|NULL\n2|NULL|68719476736|NULL\n3|NULL|68719476736|NULL\n"
                "4|NULL|NULL|NULL\n5|NULL|NULL|NULL",
                "job_id suggested_time_s suggested_mem_bytes suggested_cpus",
                "--efficiency --sort job_id --reverse %s", path);
}

Test(report_efficiency, memory_covers_the_fullest_node)
{
    /* Of two tasks on two nodes, one holds 8 GiB of the 9. */
    char *path = dump("1|COMPLETED|1798874187|01:00:00|10:00:00|2||2|02:00:00||cpu=2,mem=64G|\n"
                      "1.0|COMPLETED|1798874187|01:00:00||2|2|2|02:00:00|8G||mem=9G\n");
    assert_rows("10737418240", "suggested_mem_bytes", "--efficiency %s", path);
}

Test(report_efficiency, card_adds_up_steps_that_overlap)
{
    /* Together they hold 67.71% of 600 MiB; with the script's 21 MiB, a quarter more is 534.  */
    char *text = run_ok("iolog-report --efficiency %s", RECORDED("job-4115-overlap/sacct.txt"));
    assert_holds(text, "(33.9%)");
    assert_holds(text, "(67.7%)");
    assert_holds(text, "--mem=544M\n");
    assert_holds(text, "too briefly");
}

Test(report_efficiency, memory_that_was_never_polled_is_unknown)
{
    char *path = RECORDED("job-4126-unsampled");
    assert_rows("NULL|NULL", "mem_efficiency suggested_mem_bytes", "--efficiency %s", path);
    assert_holds(run_ok("iolog-report --efficiency %s", path), "Memory      unknown");
}

Test(report_efficiency, an_array_gets_totals_and_one_request)
{
    char *tasks = text_of("%s%s", job("7_1", "COMPLETED", "02:00:00", "08:00:00", "8G"),
                          job("7_2", "COMPLETED", "04:00:00", "08:00:00", "4G"));
    char *text = run_ok("iolog-report --efficiency %s", dump(tasks));
    assert_holds(text, "80 of 96 core-hours unused (83.3%), over 2 jobs");
    assert_holds(text, "9 of 12 GPU-hours unused (75.0%)");
    assert_holds(text, "--time=05:00:00 --mem=10G\n");

    char *more = text_of("%s%s", tasks, job("9", "RUNNING", "09:00:00", "01:00:00", "1G"));
    text = run_ok("iolog-report --efficiency --limit 1 %s", dump(more));
    assert_holds(text, "80 of 96 core-hours unused (83.3%), over 2 jobs; the use of 1 more");
    assert_lacks(text, "--time=");
}

Test(report_efficiency, sprofile_gives_nodes_and_an_exact_peak)
{
    char *text = run_ok("iolog-report --efficiency %s", corpus("slurm/public/sprofile-0.2.txt"));
    assert_holds(text, "0.9 of 2 CPUs busy (45.0%)");
    assert_holds(text, "Memory      3.0 GiB of 8.0 GiB");
    assert_holds(text, "\nnode27 ");
    assert_lacks(text, "polls");
}

Test(report_efficiency, says_what_to_import_without_accounting)
{
    assert_holds(run_ok("iolog-report --efficiency " HEAT3D), "Import the output of sacct");
}
