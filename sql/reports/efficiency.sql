-- title: Efficiency, most unused core-hours first
-- order: unused_core_hours DESC, job_id, job
-- table: id, state, elapsed_s, time_efficiency, cpu_efficiency, mem_efficiency, gpu_efficiency, unused_core_hours, unused_gpu_hours, cpus, name?, user?, io_share, slurm_read_bytes, slurm_written_bytes, suggested_time_s, suggested_mem_bytes, suggested_cpus
-- empty: no-accounting
-- docs/reports.md explains the suggestions. x + 0.999 rounds up once cast to an integer.
WITH usage AS (
  SELECT *, (SELECT mem_together_bytes FROM job WHERE id = u.id) AS mem_together_bytes,
         gpu_efficiency * gpus AS gpu_load
  FROM (
{reports/parts/usage}) u
), judged AS (
  SELECT u.*,
         CASE WHEN state = 'OUT_OF_MEMORY' OR (state = 'FAILED' AND mem_efficiency >= 0.95)
                OR EXISTS (SELECT 1 FROM step s NOT INDEXED WHERE s.state = 'OUT_OF_MEMORY'
                           AND s.id BETWEEN u.id << 32 AND (u.id << 32) + 0xffffffff) THEN 'memory'
              WHEN state = 'TIMEOUT' OR (state IS NULL AND time_efficiency >= 1) THEN 'time'
              WHEN state = 'COMPLETED' OR (state IS NULL AND elapsed_s + cpus NOT NULL) THEN 'finished'
         END AS ending,
         mem_limit_bytes / coalesce(nodes, 1) AS node_limit,
         -- The mean over the nodes, with steps that overlap added up.
         coalesce(max(mem_peak_bytes, coalesce(mem_together_bytes, 0)),
                  nullif(mem_efficiency, 0) * mem_limit_bytes) / coalesce(nodes, 1) AS node_mean,
         -- The most that one node can have held: its largest step, beside the script.
         (SELECT coalesce(max(CASE WHEN s.step IS NOT 'batch' THEN
                   coalesce(min(s.mem_peak_bytes, s.max_rss_bytes * ((s.tasks + s.nodes - 1) / s.nodes)),
                            s.mem_peak_bytes) END), 0)
                 + coalesce(max(CASE s.step WHEN 'batch' THEN s.mem_peak_bytes END), 0)
          FROM step s NOT INDEXED WHERE s.id BETWEEN u.id << 32 AND (u.id << 32) + 0xffffffff)
           AS node_most,
         (SELECT max(coalesce(max(s.cpu_s / max(s.elapsed_s, 1)), 0), u.cpu_efficiency * u.cpus)
          FROM step s NOT INDEXED WHERE s.id BETWEEN u.id << 32 AND (u.id << 32) + 0xffffffff)
           AS busiest_load,
         (SELECT max(s.tasks) FROM step s NOT INDEXED
          WHERE s.step IS NOT 'extern' AND s.id BETWEEN u.id << 32 AND (u.id << 32) + 0xffffffff)
           AS tasks
  FROM usage u
)
SELECT id AS job, job_id, label AS id, name, program, user, account, state, array_job_id, array_task,
       het_job_id, start_time, elapsed_s, time_limit_s, time_efficiency, nodes, tasks, cpus, cpu_s,
       coalesce(cpu_s / elapsed_s, cpu_efficiency * cpus) AS cpu_load, cpu_efficiency, mem_limit_bytes,
       mem_peak_bytes, max_rss_bytes, mem_together_bytes, mem_efficiency, gpus, gpu_load,
       gpu_efficiency, gpu_mem_limit_bytes, gpu_mem_peak_bytes, energy_j, gpu_energy_j, read_bytes,
       written_bytes, io_s, io_s / elapsed_s AS io_share, incomplete, slurm_read_bytes,
       slurm_written_bytes, core_hours, unused_core_hours, gpu_hours, unused_gpu_hours, ending,
       60 * CAST(CASE ending WHEN 'time' THEN 2 * coalesce(time_limit_s, elapsed_s)
                             WHEN 'finished' THEN max(1.25 * elapsed_s, elapsed_s + 60)
                 END / 60 + 0.999 AS INTEGER) AS suggested_time_s,
       (32 << 20) * CAST(
         CASE ending WHEN 'memory' THEN 2 * max(node_limit, coalesce(node_mean, 0))
                     WHEN 'finished' THEN max(1.25 * nullif(node_mean, 0), 1.25 * coalesce(max_rss_bytes, 0),
                                              min(1.25 * node_most, coalesce(node_limit, 1e18)))
         END / (32.0 * 1048576) + 0.999999 AS INTEGER) AS suggested_mem_bytes,
       CASE WHEN ending = 'finished' AND NOT coalesce(mem_together_bytes > mem_peak_bytes, 0)
            THEN min(cpus, coalesce(tasks, nodes, 1) * max(1,
                     CAST(1.25 * busiest_load / coalesce(tasks, nodes, 1) + 0.999 AS INTEGER)))
       END AS suggested_cpus
FROM judged
