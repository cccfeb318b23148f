-- fact: Next run: [--time={time_option}][ --mem={mem_option}][ --cpus-per-task={task_option}]
-- fact: Next run: {?suggested}That fits the largest task with room to spare.
-- Only for the tasks of one array, which share one request.
SELECT {reports/parts/request}, coalesce(suggested_time_s, suggested_mem_bytes) AS suggested
FROM (
  SELECT max(suggested_time_s) AS suggested_time_s, max(suggested_cpus) AS suggested_cpus,
         -- A task that ran out of time may not have reached its peak.
         max(CASE ending WHEN 'time' THEN mem_limit_bytes / nodes ELSE suggested_mem_bytes END)
           AS suggested_mem_bytes, max(tasks) AS tasks
  FROM (SELECT 1 WHERE NOT EXISTS (
          SELECT 1 FROM job j WHERE {jobs} AND coalesce(j.array_job_id, -1) IS NOT
            (SELECT j.array_job_id FROM job j WHERE {jobs} LIMIT 1)))
  CROSS JOIN (
{reports/efficiency}))
