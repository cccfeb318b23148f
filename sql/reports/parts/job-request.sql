-- One job's row for cards/request.
SELECT 0 AS many, 0 AS unfinished, timed_out, node_limit, ending = 'memory' AS killed,
       ending = 'finished' AS finished, nodes, tasks, by_task, overlap, time_limit_s, mem_doubt,
       brief, stepless,
       padded_bytes, suggested_time_s, suggested_mem_bytes, fewer_cpus, fewer_cpus_time_s,
       CASE WHEN ending = 'step' THEN ', since step ' || broken_step || ' did not complete'
            WHEN ending = 'component' THEN ', since another component did not complete'
            WHEN ending = 'resumed' THEN ', since it was requeued and may have gone on from a checkpoint'
            WHEN ending = 'early' THEN ', since it ended almost at once; check that it did its work'
            WHEN ending NOT NULL OR state IN ('PENDING', 'RUNNING') THEN NULL
            WHEN state IS NULL THEN ' without knowing how it ended; sacct''s State tells'
            ELSE ' from a run that did not finish'
       END AS no_request,
       CASE WHEN ending IS NOT 'finished' OR suggested_cpus OR idle_nodes OR elapsed_s < 60
              OR coalesce(cpu_efficiency, 1) > 0.4 THEN NULL
            WHEN gpus THEN 'too few would keep a GPU waiting'
            ELSE 'the dump does not show how the work was spread over tasks and nodes'
       END AS no_cpus,
       idle_nodes, step_load,
       ending = 'finished' AND by_task AND NOT coalesce(gpus, 0) AND tasks > 1
         AND step_load < tasks / 2.0 AS idle_tasks,
       ending = 'finished' AND gpus AND gpu_efficiency < 0.5 AS idle_gpus,
       gpus = 1 AS one_gpu,
       coalesce(mem_peak_bytes, slurm_read_bytes) NOT NULL AND {reports/parts/polled} AS polled
FROM {reports/parts/suggestions}
WHERE coalesce(state, cpus, time_limit_s) NOT NULL
