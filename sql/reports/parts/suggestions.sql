-- A join of each selected job's figures, e, and its next request, which docs/reports.md explains.
-- Where the dump cannot tell, there is no figure. x + 0.999 rounds up once cast to an integer, and
-- LIMIT -1 OFFSET 0 has a stage's columns worked out once, however often the next one names them.
(
  WITH chosen AS (
    SELECT id, mem_together_bytes FROM job j WHERE {jobs}
    -- A list that is cut short needs the steps of only the jobs that it shows.
    AND id IN (SELECT job FROM ({reports/parts/efficiency-figures}) ORDER BY {order} LIMIT {leaders})
  ), sums AS (
{reports/parts/step-sums}
  ), seen AS (
    -- Beside the numbered steps stand the script, b, and what ssh started, x.
    SELECT c.*, t.broken_step, t.tasks, t.step_load, t.ranked, t.task_cpus, t.overlap, t.unordered,
           j.elapsed_s, j.cpus, j.gpus, j.mem_limit_bytes, j.time_limit_s, j.max_rss_bytes,
           min(j.cpus, coalesce(t.tasks * t.held_task_cpus, j.cpus)) AS usable_cpus,
           b.cpus AS script_cpus, coalesce(b.id, t.id) NOT NULL AS has_steps,
           j.state IS 'TIMEOUT' AS timed_out,
           j.cpu_efficiency * j.cpus AS load, t.ranked_cpu_s >= 0.95 * j.cpu_s AS all_ranked,
           j.elapsed_s < 60 OR coalesce(t.brief_s > j.elapsed_s / 2, 0) AS brief,
           t.unmeasured OR coalesce(j.mem_peak_bytes, j.mem_efficiency) IS NULL AS unmeasured,
           coalesce(j.mem_peak_bytes, j.mem_efficiency * j.mem_limit_bytes, 0) AS job_bytes,
           CASE WHEN 'OUT_OF_MEMORY' IN (j.state, b.state, x.state) OR t.killed
                  OR (j.state = 'FAILED' AND j.mem_efficiency >= 0.95 AND NOT
{reports/parts/mem-inferred}) THEN 'memory'
                WHEN j.state = 'TIMEOUT' OR (j.state IS NULL AND j.elapsed_s >= j.time_limit_s) THEN 'time'
                -- sprofile reports at the script's end, and has no state.
                WHEN j.state IS NULL AND NOT EXISTS (SELECT 1 FROM nodes n WHERE n.job = c.id) THEN NULL
                WHEN j.state <> 'COMPLETED' THEN NULL
                WHEN t.broken_step NOT NULL THEN 'step'
                WHEN j.het_job_id NOT NULL AND EXISTS (
                  SELECT 1 FROM job c LEFT JOIN step s NOT INDEXED
                    ON s.id BETWEEN c.id << 32 AND (c.id << 32) + 0xffffffff AND s.step < 'a'
                  WHERE {reports/parts/components}
                    AND (c.state <> 'COMPLETED' OR s.state <> 'COMPLETED')) THEN 'component'
                WHEN EXISTS (SELECT 1 FROM job r WHERE r.job_id = j.job_id AND r.id <> c.id
                             AND r.state IN ({restarted})
                             AND r.cluster IS j.cluster AND r.user IS j.user) THEN 'resumed'
                -- A script goes on after its program fails, and exits with 0.
                WHEN j.elapsed_s < min(60, j.time_limit_s / 100) THEN 'early'
                ELSE 'finished'
           END AS ending,
           coalesce(j.nodes, CASE WHEN j.cpus IN (1, b.cpus) THEN 1 END,
                    (SELECT nullif(count(*), 0) FROM nodes n WHERE n.job = c.id)) AS nodes,
           -- The nodes that Slurm saw at work. A busy script may have had one to itself.
           CASE WHEN t.overlap OR t.unordered OR x.cpu_s > 0.01 * j.cpu_s THEN NULL
                WHEN t.id NOT NULL THEN t.widest + coalesce(b.cpu_s > 0.05 * j.cpu_s, 0)
                WHEN b.cpu_s >= 0.99 * j.cpu_s THEN 1
           END AS busy_nodes,
           -- The most that one node can have held.
           max(coalesce(b.mem_peak_bytes, 0)
                 + coalesce(CASE WHEN t.overlap THEN t.overlap_bytes END, t.near_bytes, 0),
               coalesce(t.step_bytes, 0)) + coalesce(x.max_rss_bytes, x.mem_peak_bytes, 0) AS polled_bytes,
           -- sprofile's peaks are not polled, but are rounded to a GiB.
           (SELECT CASE WHEN count(*) >= coalesce(j.nodes, 1) THEN max(n.mem_peak_bytes) + (1 << 29) END
            FROM step n NOT INDEXED
            WHERE n.id BETWEEN c.id << 32 AND (c.id << 32) + 0xffffffff AND n.step IS NULL) AS exact_bytes
    FROM chosen c
    CROSS JOIN {reports/parts/job-view} ON j.id = c.id
    LEFT JOIN sums t ON t.id = c.id
    -- Named steps are stored first, in the order batch, extern, interactive.
    LEFT JOIN step x NOT INDEXED ON x.id BETWEEN c.id << 32 AND (c.id << 32) + 1 AND x.step = 'extern'
    LEFT JOIN step b ON b.id = (c.id << 32) + (x.id IS c.id << 32) AND b.step IN ('batch', 'interactive')
    LIMIT -1 OFFSET 0
  ), judged AS (
    SELECT id, ending, timed_out OR ending IS 'time' AS timed_out, broken_step, tasks, step_load, overlap, brief, NOT has_steps AND cpus IS NOT 1 AND exact_bytes IS NULL AS stepless,
           elapsed_s, time_limit_s, cpus, load,
           usable_cpus, mem_together_bytes, mem_limit_bytes / nodes AS node_limit, max_rss_bytes,
           max(polled_bytes, coalesce(exact_bytes, 0), job_bytes / coalesce(nodes, 1)) AS node_bytes,
           CASE WHEN nodes > busy_nodes AND ending IN ('finished', 'time') THEN nodes - busy_nodes END AS idle_nodes,
           CASE WHEN ending = 'finished' AND exact_bytes THEN NULL
                WHEN ending = 'finished' AND unmeasured THEN 'unmeasured'
                WHEN nodes IS NULL THEN 'nodes'
                WHEN nodes > 1 AND (cpus % nodes OR script_cpus * nodes <> cpus) THEN 'uneven'
                WHEN ending = 'memory' THEN CASE WHEN mem_limit_bytes IS NULL THEN 'limit' END
                WHEN unmeasured THEN 'unmeasured'
                -- Polled only as it started.
                WHEN brief AND job_bytes < 64 << 20 THEN 'brief'
                WHEN unordered OR (overlap AND nodes > 1 AND mem_limit_bytes IS NULL) THEN 'order'
           END AS mem_doubt,
           -- Whether --ntasks and --cpus-per-task describe all its work.
           all_ranked AND overlap IS NOT 1 AND unordered IS NOT 1 AS by_task,
           -- A GPU that waits for a CPU costs more than the CPU.
           CASE WHEN ending IS NOT 'finished' OR gpus OR elapsed_s < 60 OR overlap OR unordered THEN NULL
                WHEN ranked THEN CASE WHEN all_ranked AND tasks >= nodes THEN tasks * task_cpus END
                WHEN nodes = 1 THEN max(coalesce(tasks, 1),
                                        CAST(1.25 * max(load, coalesce(step_load, 0)) + 0.999 AS INTEGER))
           END AS needed_cpus
    FROM seen
    LIMIT -1 OFFSET 0
  ), padded AS (
    SELECT *,
           CASE WHEN timed_out THEN 2 * coalesce(time_limit_s, elapsed_s)
                WHEN ending = 'finished' THEN max(1.25 * elapsed_s, elapsed_s + 60)
           END AS padded_s,
           CASE WHEN mem_doubt NOT NULL THEN NULL
                WHEN ending = 'memory' THEN 2 * max(node_limit, coalesce(max_rss_bytes, 0))
                WHEN ending = 'finished' THEN max(CAST(1.25 * node_bytes AS INTEGER), 256 << 20)
           END AS padded_bytes,
           -- Half may only be the second hardware threads of busy cores.
           CASE WHEN 2 * needed_cpus <= cpus THEN needed_cpus END AS fewer_cpus
    FROM judged
  )
  SELECT id AS advised, ending, timed_out, node_limit, broken_step, tasks, step_load, overlap, brief, stepless, by_task, idle_nodes,
         mem_together_bytes, mem_doubt, node_bytes, padded_bytes, fewer_cpus,
         60 * CAST(padded_s / 60 + 0.999 AS INTEGER) AS suggested_time_s,
         -- If a job fitted in its limit, the nodes may have no more.
         min(CASE WHEN padded_bytes > 8 << 30 THEN (padded_bytes + (1 << 30) - 1) >> 30 << 30
                  ELSE (padded_bytes + (32 << 20) - 1) >> 25 << 25 END,
             coalesce(CASE WHEN ending = 'finished' AND coalesce(max_rss_bytes, 0) <= node_limit THEN
               (node_limit + (1 << 20) - 1) >> 20 << 20 END, 1 << 62))
           AS suggested_mem_bytes,
         coalesce(fewer_cpus, CASE WHEN needed_cpus THEN cpus END) AS suggested_cpus,
         -- At worst one task did the work, in bursts on all its CPUs.
         CASE WHEN fewer_cpus THEN 60 * CAST(
           (padded_s + 1.25 * elapsed_s * min(load * CASE WHEN by_task THEN tasks ELSE 1 END, usable_cpus)
                       * (1.0 / fewer_cpus - 1.0 / usable_cpus)) / 60 + 0.999 AS INTEGER)
         END AS fewer_cpus_time_s
  FROM padded
  LIMIT {leaders} -- or the planner expects many rows, and scans the jobs for a Bloom filter
) a
CROSS JOIN (
{reports/parts/efficiency-figures}) e ON e.job = a.advised
