-- fact: Next run: [--time={time_option}][ --mem={mem_option}]
-- fact: Next run: {?timed_out}[{?many}A task][{!many}It] ran out of time[{?time_option}, so this doubles
--    the limit]; how much it needs is unknown.
-- fact: Next run: {?killed}[{?many}A task][{!many}It] ran out of memory[{?mem_option}, so this doubles
--    the limit]; how much it needs is unknown.
-- fact: Next run: {?finished}{?suggested}That leaves [{?many}the largest task ]a quarter to spare
--   [{?tight}, but for --mem, which stays at the limit that it fitted in].
-- fact: Next run: {?finished}{?suggested}{?unfinished}{unfinished:task} did not finish, or ended almost at once, and
--    may need more.
-- fact: Next run: {?finished}{?mem_option}{?brief}It ran too briefly for Slurm's polls to be sure of the peak.
-- fact: Next run: {?finished}{?mem_option}{?stepless}Only the largest step's memory is known: allow more if steps
--    ran at once[{?per_node} or one node held more].
-- fact: Next run: {?per_node}--mem is per node, for the same tasks on each of {nodes:node}.
-- fact: Next run: {?overlap}{?mem_option}Steps ran at once; without a --mem on each srun, they would take turns.
-- fact: Next run: {?raised}That is more than it had, so check that the partition allows it.
-- fact: Next run: No --mem: {no_mem}.
-- fact: Next run: no suggestion{no_request}
-- fact: Fewer CPUs: {?fewer_cpus}[{task_options}][{!task_options}{fewer_cpus:CPU} in all, with] --time={slower_option}
-- fact: Fewer CPUs: {?fewer_cpus}That fits the mean load. Work that came in bursts would run slower, which this
--    --time allows for.
-- fact: Fewer CPUs: {?fewer_cpus}{!task_options}The dump does not tell tasks from threads: lower --ntasks or
--    --cpus-per-task, whichever you set.
-- fact: Fewer CPUs: {?fewer_cpus}Lower the script's thread counts to match, and use --mem: --mem-per-cpu
--    shrinks with the CPUs.
-- fact: Idle: Most CPU time went unused, but no count is safe to suggest: {no_cpus}.
-- fact: Idle: Slurm saw no work on {idle_nodes} of its {nodes:node}. Unless ssh put some there, ask for
--    fewer, or use srun.
-- fact: Idle: {?idle_tasks}No step kept more than {step_load} CPUs busy, so fewer than {tasks:task} may do.
-- fact: Idle: {?idle_gpus}[{?one_gpu}Its GPU was][{!one_gpu}Its GPUs were] mostly idle. Faster input may
--    help[{!one_gpu}, or fewer GPUs if the data fits in their memory].
-- say: {?polled}Slurm polls memory and bytes, every 30 s by default, so they are lower bounds: a peak
--    between polls is missed.
-- For one job, or for the tasks of one array, which share a request.
WITH request AS (
  {one_job}{reports/parts/job-request}
  {many_jobs}{reports/parts/array-request}
)
SELECT *,
       (SELECT {reports/parts/time-option} FROM (SELECT suggested_time_s AS s)) AS time_option,
       (SELECT {reports/parts/time-option} FROM (SELECT fewer_cpus_time_s AS s)) AS slower_option,
       CASE WHEN suggested_mem_bytes % (1 << 30) = 0 THEN (suggested_mem_bytes >> 30) || 'G'
            ELSE (suggested_mem_bytes >> 20) || 'M' END AS mem_option,
       CASE WHEN by_task THEN '--ntasks=' || tasks || ' --cpus-per-task=' || (fewer_cpus / tasks) END
         AS task_options,
       coalesce(suggested_time_s, suggested_mem_bytes) AS suggested,
       nodes > 1 AND suggested_mem_bytes AS per_node, padded_bytes > suggested_mem_bytes AS tight,
       suggested_time_s > time_limit_s OR (killed AND suggested_mem_bytes)
         OR suggested_mem_bytes >= node_limit + (1 << 20) AS raised,
       CASE WHEN (finished OR killed) AND suggested_mem_bytes IS NULL THEN CASE mem_doubt
         WHEN 'unmeasured' THEN 'the peak is unknown; sacct''s MaxRSS and NTasks give it, without -X'
         WHEN 'nodes' THEN 'it is per node, and the dump lacks NNodes'
         WHEN 'uneven' THEN 'the nodes had different numbers of CPUs, so scale --mem-per-cpu instead'
         WHEN 'limit' THEN 'the limit is unknown; sacct''s AllocTRES gives it'
         WHEN 'brief' THEN 'Slurm''s polls can miss all of a job or step that runs for under a minute'
         WHEN 'order' THEN 'steps may have run at once; add Start and AllocTRES to the dump'
       END END AS no_mem
FROM request
