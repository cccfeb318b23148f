  -- What the numbered steps of each job in `chosen` show. Most jobs have none.
  SELECT id, count(*) AS steps, max(state = 'OUT_OF_MEMORY') AS killed,
         min(CASE WHEN state <> 'COMPLETED' THEN step END) AS broken_step,
         max(CASE WHEN launcher IS NOT 1 THEN tasks END) AS tasks,
         max(nodes + remote) AS widest, max(load) AS step_load,
         max(ranked) AS ranked, sum(CASE WHEN ranked THEN cpu_s END) AS ranked_cpu_s,
         max(CASE WHEN ranked THEN max(1, min(CAST(1.25 * load / tasks + 0.999 AS INTEGER),
                                              coalesce(cpus / tasks, 1 << 30))) END) AS task_cpus,
         max(CASE WHEN ranked THEN max(1, cpus / tasks) END) AS held_task_cpus,
         max(share) AS step_bytes, max(CASE WHEN NOT remote THEN share END) AS near_bytes,
         min(sum(share), together_bytes) AS overlap_bytes,
         count(*) > 1 AND (together_bytes > max(mem_peak_bytes)
           OR sum(elapsed_s) > coalesce(max(start_time + elapsed_s) - min(start_time),
                                        job_s + count(*))) AS overlap,
         -- Under a minute, Slurm may have polled a step only as it began.
         total(CASE WHEN elapsed_s < 60 THEN elapsed_s END) AS brief_s,
         max(elapsed_s IS NULL OR (elapsed_s >= 60 AND share IS NULL)) AS unmeasured,
         sum(elapsed_s >= 60 AND start_time + mem_peak_bytes IS NULL) > 1 AS unordered
  FROM (
    -- A launcher's tasks are daemons, one to a node, that start the program's own. A step with no
    -- name may be a launcher's, and so may one that used more CPUs than it had.
    SELECT *, tasks NOT NULL AND coalesce(NOT launcher, tasks > coalesce(nodes, 1))
              AND (cpu_s > 1.1 * cpus * (elapsed_s + 1)) IS NOT 1 AS ranked
    FROM (
      SELECT j.id, j.elapsed_s AS job_s, j.mem_together_bytes AS together_bytes, s.step, s.state,
             s.start_time, s.elapsed_s, s.nodes, s.tasks, s.cpus, s.cpu_s, s.mem_peak_bytes,
             s.cpu_s / max(s.elapsed_s, 1) AS load,
             s.name IN ('orted', 'prted', 'pmi_proxy') OR substr(s.name, 1, 6) = 'hydra_' AS launcher,
             -- Open MPI runs the first node's ranks in the script, and a step on the other nodes.
             coalesce(s.name IN ('orted', 'prted') AND s.nodes < j.nodes, 0) AS remote,
             -- The most that the step can have held on one node.
             coalesce(min(s.mem_peak_bytes, s.max_rss_bytes * ((s.tasks + s.nodes - 1) / s.nodes)),
                      s.mem_peak_bytes) AS share
      FROM chosen c
      CROSS JOIN step s NOT INDEXED ON s.id BETWEEN c.id << 32 AND (c.id << 32) + 0xffffffff
      CROSS JOIN job j ON j.id = s.id >> 32
      WHERE s.step < 'a'))
  GROUP BY id
