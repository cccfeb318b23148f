  -- The selected jobs' use of what they held. A running job's CPU time covers only its ended steps.
  SELECT j.*, {job_label} AS label,
         CASE WHEN state IS NOT 'PENDING' THEN elapsed_s / time_limit_s END AS time_efficiency,
         cpus * elapsed_s / 3600 AS core_hours, nullif(gpus, 0) * elapsed_s / 3600 AS gpu_hours,
         CASE WHEN state IS NOT 'RUNNING' AND state IS NOT 'SUSPENDED'
              THEN cpus * elapsed_s * max(1 - cpu_efficiency, 0) / 3600 END AS unused_core_hours,
         CASE WHEN gpus THEN gpus * elapsed_s * max(1 - gpu_efficiency, 0) / 3600 END
           AS unused_gpu_hours
  FROM {reports/parts/job-view}
  WHERE {jobs}
  {many_jobs}AND coalesce(state, cpus, cpu_s, mem_peak_bytes, time_limit_s, name) NOT NULL
