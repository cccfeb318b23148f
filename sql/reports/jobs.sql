-- title: Jobs, latest first
-- order: start_time DESC, job_id DESC, job DESC
-- table: key, id, user, program, name, state, start_time, elapsed_s, processes, files, read_bytes, written_bytes, io_s
SELECT v.job, v.job_id, '@' || v.job AS key, {job_label} AS id, v.name, v.program, v.user, v.uid,
       v.cluster, v.state, v.account, v.partition, v.array_job_id, v.array_task, v.het_job_id,
       v.start_time, v.end_time, v.elapsed_s, v.logs, v.processes,
       {whole}v.files, v.read_bytes, v.written_bytes,
       {narrowed}t.files, t.read_bytes, t.written_bytes,
       v.io_s, v.incomplete, v.nodes, v.cpus, v.cpu_efficiency, v.mem_efficiency,
       v.slurm_read_bytes, v.slurm_written_bytes
FROM job j
CROSS JOIN jobs v ON v.job = j.id
{narrowed}JOIN {job_totals} t ON t.job = j.id
WHERE {jobs}
