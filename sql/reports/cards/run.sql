-- fact: Run: [{user}][{!user}uid {uid}][ on {cluster}][, {states}][ (exit code {exit_code})]
--   [ (signal {exit_signal})][, submitted {waiting_time}][, started {start_time}]
--   [{?one}, ran {elapsed_s}[{?running} so far]][{!one}, the longest ran {elapsed_s}]
--   [{?endless}, end unknown]
-- fact: Size: [{processes:process}][, {cpus:CPU}][, {gpus:GPU}][, {nodes:node}][, partition {partition}]
--   [; {logs:log}[ ({formats})]]
SELECT count(*) = 1 AS one, max(user) AS user, max(uid) AS uid, max(cluster) AS cluster,
       {one_job}state AS states, nullif(exit_code, 0) AS exit_code, nullif(exit_signal, 0) AS exit_signal,
       {many_jobs}(SELECT group_concat(n || ' ' || state, ', ')
       {many_jobs} FROM (SELECT state, count(*) AS n FROM job j WHERE {jobs} GROUP BY 1 ORDER BY 2 DESC, 1))
       {many_jobs}  AS states, NULL AS exit_code, NULL AS exit_signal,
       CASE WHEN min(state = 'PENDING') THEN min(submit_time) END AS waiting_time,
       min(CASE WHEN state IS NOT 'PENDING' THEN start_time END) AS start_time,
       max(CASE WHEN state IS NOT 'PENDING' THEN elapsed_s END) AS elapsed_s,
       max(state IN ('RUNNING', 'SUSPENDED')) AS running,
       max(start_time NOT NULL AND elapsed_s IS NULL AND logs) AS endless,
       sum(processes) AS processes, nullif(sum(cpus), 0) AS cpus, nullif(sum(gpus), 0) AS gpus,
       CASE count(*) WHEN 1 THEN nodes END AS nodes, max(partition) AS partition,
       nullif(sum(logs), 0) AS logs,
       (SELECT replace(group_concat(DISTINCT i.format || coalesce(' ' || l.version, '')), ',', ', ')
        FROM {reports/parts/logs} CROSS JOIN log l ON l.id = jl.log CROSS JOIN input i ON i.id = l.id
        WHERE {jobs}) AS formats
FROM job j WHERE {jobs}
