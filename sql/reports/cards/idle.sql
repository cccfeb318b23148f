-- fact: CPU: {unused_core_hours} of {core_hours} core-hours unused[ ({unused_share})], over
--    {cpu_jobs:job}[{?others}; the use of {others} more is unknown]
-- fact: GPU: {unused_gpu_hours} of {gpu_hours} GPU-hours unused[ ({unused_gpu_share})], over {gpu_jobs:job}
-- fact: Memory: {?polled}Slurm polls it, so the peaks are lower bounds.
SELECT *, unused_core_hours / core_hours AS unused_share, jobs - cpu_jobs AS others,
       unused_gpu_hours / gpu_hours AS unused_gpu_share
FROM (
  SELECT count(*) AS jobs, count(mem_peak_bytes) AS polled, count(unused_core_hours) AS cpu_jobs,
         sum(unused_core_hours) AS unused_core_hours,
         sum(core_hours + 0 * unused_core_hours) AS core_hours, count(unused_gpu_hours) AS gpu_jobs,
         sum(unused_gpu_hours) AS unused_gpu_hours, sum(gpu_hours + 0 * unused_gpu_hours) AS gpu_hours
  FROM (SELECT mem_peak_bytes, core_hours, unused_core_hours, gpu_hours, unused_gpu_hours FROM (
{reports/parts/usage}) LIMIT -1 OFFSET 0)) -- which has each worked out once
