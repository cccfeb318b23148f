-- An array's row for cards/request. A task that did not finish shows only the least that it needs,
-- so the finished ones speak for the array only if none of the others went beyond them.
SELECT 1 AS many, unfinished, timed_out, node_limit, killed, finished, nodes, tasks, by_task, overlap, time_limit_s,
       mem_doubt, brief, stepless, padded_bytes,
       CASE WHEN finished OR timed_out THEN time_s END AS suggested_time_s,
       CASE WHEN killed THEN doubled_bytes WHEN finished AND measured THEN mem_bytes END
         AS suggested_mem_bytes,
       CASE WHEN all_fewer THEN fewer_cpus END AS fewer_cpus, fewer_cpus_time_s,
       CASE WHEN finished OR timed_out OR killed THEN NULL
            WHEN waiting THEN ' until every task has ended'
            WHEN stateless THEN ' without knowing how the tasks ended; sacct''s State tells'
            WHEN requeued THEN ', since a task was requeued and may have gone on from a checkpoint'
            WHEN outgrown THEN ', since a task that did not finish used more than any that did'
            ELSE ', since no task finished'
       END AS no_request,
       NULL AS no_cpus, NULL AS idle_nodes, NULL AS step_load, 0 AS idle_tasks, 0 AS idle_gpus,
       0 AS one_gpu, 0 AS polled
FROM (
  SELECT *, NOT (timed_out OR killed OR waiting OR stateless OR requeued OR outgrown) AS finished
  FROM (
    SELECT sum(ending IS NOT 'finished') AS unfinished, max(timed_out) AS timed_out,
           max(ending IS 'memory') AS killed, max(state IS NULL) AS stateless,
           total(state IN ('PENDING', 'RUNNING', 'SUSPENDED')) AS waiting,
           max(ending IS 'resumed' OR state IS 'REQUEUED') AS requeued,
           max(elapsed_s) > max(CASE ending WHEN 'finished' THEN elapsed_s END)
             OR coalesce(max(node_bytes), 0) > max(CASE ending WHEN 'finished' THEN coalesce(node_bytes, 0) END)
             AS outgrown,
           -- Tasks too short to be polled are passed over, unless they were seen to hold the most.
           min(mem_doubt IS NULL OR brief IS NOT 0)
             AND max(node_bytes) = max(CASE WHEN suggested_mem_bytes THEN node_bytes END) AS measured,
           count(fewer_cpus) = count(*) AND count(DISTINCT CASE WHEN by_task THEN tasks ELSE 0 END) = 1
             AS all_fewer,
           max(suggested_time_s) AS time_s, max(suggested_mem_bytes) AS mem_bytes,
           max(CASE ending WHEN 'memory' THEN suggested_mem_bytes END) AS doubled_bytes,
           max(padded_bytes) AS padded_bytes, max(mem_doubt) AS mem_doubt, max(nodes) AS nodes,
           min(brief) AS brief, max(stepless) AS stepless,
           max(node_limit) AS node_limit, max(tasks) AS tasks, max(by_task) AS by_task, max(overlap) AS overlap,
           max(time_limit_s) AS time_limit_s, max(fewer_cpus) AS fewer_cpus,
           max(fewer_cpus_time_s) AS fewer_cpus_time_s
    FROM {reports/parts/suggestions}))
