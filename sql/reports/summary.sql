-- title: Summary
-- order: array_task, het_offset, start_time, job
WITH sums AS (
  SELECT job, sum(files) AS files, sum(read_bytes) AS read_bytes, sum(written_bytes) AS written_bytes,
         sum(reads) AS reads, sum(writes) AS writes, sum(opens) AS opens,
         sum(read_s) AS read_s, sum(write_s) AS write_s, sum(meta_s) AS meta_s,
         sum(files * (kind = 1)) AS software_files,
         sum(read_bytes * (kind = 1)) AS software_read_bytes,
         sum((read_files - both_files) * ({shown})) AS read_only_files,
         sum((written_files - both_files) * ({shown})) AS write_only_files,
         sum(both_files * ({shown})) AS read_write_files,
         sum((files - read_files - written_files + both_files) * ({shown})) AS idle_files,
         sum(read_bytes * (kind = 0)) AS data_read_bytes,
         CASE WHEN NOT EXISTS (
           SELECT 1 FROM job_log jl
           CROSS JOIN warning w NOT INDEXED ON w.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff
           WHERE jl.job = f.job AND w.code = 'doubtful-offsets')
         THEN sum(CASE kind WHEN 0 THEN reread_bytes END) END AS reread_bytes
  FROM {places} f WHERE kind < 2 OR {shown} GROUP BY +job -- + keeps a scan of all jobs away
)
SELECT v.job, v.job_id, {job_label} AS id, v.name, v.program, v.user, v.uid, v.cluster,
       v.start_time, v.end_time, v.elapsed_s, v.logs, v.processes,
       {whole}v.files, v.read_bytes, v.written_bytes,
       {narrowed}coalesce(s.files, 0 * v.files) AS files, s.read_bytes, s.written_bytes,
       v.io_s, v.incomplete, v.state, v.exit_code, v.exit_signal, v.account, v.partition, v.qos,
       v.work_dir, v.submit_time, v.array_job_id, v.array_task, v.array_pending, v.het_job_id,
       v.het_offset, v.nodes, v.node_list, v.time_limit_s, v.cpus, v.cpu_s, v.cpu_efficiency,
       v.mem_limit_bytes, v.mem_peak_bytes, v.max_rss_bytes, v.mem_efficiency, v.gpus,
       v.gpu_efficiency, v.gpu_mem_limit_bytes, v.gpu_mem_peak_bytes, v.energy_j, v.gpu_energy_j,
       v.slurm_read_bytes, v.slurm_written_bytes,
       (SELECT l.command FROM job_log jl CROSS JOIN log l ON l.id = jl.log
        WHERE jl.job = j.id AND jl.shown_as = jl.log AND l.program IS j.program
        ORDER BY l.elapsed_s DESC, l.command LIMIT 1) AS command,
       v.io_s / v.elapsed_s AS io_share,
       (SELECT sum(l.read_s + l.write_s + l.meta_s) / sum(l.processes)
        FROM job_log jl CROSS JOIN log l ON l.id = jl.log
        WHERE jl.job = j.id AND jl.shown_as = jl.log) AS mean_io_s,
       s.reads, s.writes, s.opens, s.read_s, s.write_s, s.meta_s,
       s.software_files, s.software_read_bytes, s.read_only_files,
       s.write_only_files, s.read_write_files, s.idle_files, s.data_read_bytes, s.reread_bytes,
       1.0 * s.data_read_bytes / (s.data_read_bytes - s.reread_bytes) AS passes,
       -- Every component of a heterogeneous job logs under the first one's id.
       (SELECT {reports/parts/unlogged-reads} FROM job c
        WHERE j.logs AND {reports/parts/components}) AS unlogged_read_bytes,
       (SELECT {reports/parts/unlogged-writes} FROM job c
        WHERE j.logs AND {reports/parts/components}) AS unlogged_written_bytes
FROM job j
CROSS JOIN jobs v ON v.job = j.id
LEFT JOIN sums s ON s.job = j.id
WHERE {jobs}
