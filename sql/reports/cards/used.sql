-- fact: Efficiency: [time {time_efficiency}][, CPU {cpu_efficiency}][, memory {mem_efficiency}]
--   [, GPU {gpu_efficiency}] of what was requested{?known}[{?many}, on average]
SELECT *, coalesce(time_efficiency, cpu_efficiency, mem_efficiency, gpu_efficiency) NOT NULL AS known
FROM (
  SELECT avg(time_efficiency) AS time_efficiency, avg(cpu_efficiency) AS cpu_efficiency,
         avg(mem_efficiency) AS mem_efficiency, avg(gpu_efficiency) AS gpu_efficiency,
         count(*) > 1 AS many
  FROM (
{reports/parts/usage}))
