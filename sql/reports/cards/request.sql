-- fact: Next run: [--time={time_option}][ --mem={mem_option}][ --cpus-per-task={task_option}]
--   [{!task_option} with {suggested_cpus:CPU} in all]
-- fact: Next run: {?timed_out}It ran out of time, so this doubles the limit; how much it needs is unknown.
-- fact: Next run: {?killed}It ran out of memory, so this doubles the limit; how much it needs is unknown.
-- fact: Next run: {?finished}{?suggested}That leaves a quarter to spare[{?per_node}; --mem is per node].
-- fact: Next run: {?idle_tasks}Its {tasks:task} kept only {cpu_load} CPUs busy, so fewer may do.
-- fact: Next run: {?idle_gpus}Its GPUs were mostly idle, so fewer may do, or faster input.
-- fact: Next run: {?unfinished}no suggestion from a run that did not finish
-- say: {?polled}Slurm polls memory and bytes, every 30 s by default, so they are lower bounds: a peak
--    between polls is missed.
SELECT *, {reports/parts/request},
       ending = 'time' AS timed_out, ending = 'memory' AS killed, ending = 'finished' AS finished,
       ending IS NULL AND state NOT IN ('PENDING', 'RUNNING') AS unfinished,
       coalesce(suggested_time_s, suggested_mem_bytes) AS suggested,
       nodes > 1 AND suggested_mem_bytes AS per_node,
       ending = 'finished' AND tasks > 1 AND cpu_load < tasks / 2.0 AS idle_tasks,
       ending = 'finished' AND gpus AND gpu_efficiency < 0.5 AS idle_gpus,
       coalesce(mem_peak_bytes, slurm_read_bytes) NOT NULL AND {reports/parts/polled} AS polled
FROM (
{reports/efficiency}) e
WHERE coalesce(state, cpus, time_limit_s) NOT NULL
