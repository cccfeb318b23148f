-- title: Jobs, latest first
-- order: start_time DESC, job_id DESC, job DESC
-- table: id, user, program, start_time, elapsed_s, read_bytes, written_bytes, state, name, io_s, processes, files, cluster?, key
-- empty: no-jobs
SELECT j.job, j.job_id, '@' || j.job AS key, {job_label} AS id, j.name, j.program, j.user, j.uid,
       j.cluster, j.state, j.account, j.partition, j.array_job_id, j.array_task, j.het_job_id,
       j.start_time, j.end_time, j.elapsed_s, j.logs, j.processes,
       {whole}j.files, j.read_bytes, j.written_bytes,
       {narrowed}t.files, t.read_bytes, t.written_bytes,
       j.io_s, j.io_s / j.elapsed_s AS io_share, j.incomplete, j.nodes, j.cpus, j.cpu_efficiency,
       j.mem_efficiency, j.slurm_read_bytes, j.slurm_written_bytes
FROM {reports/parts/job-view}
{narrowed}JOIN {job_totals} t ON t.job = j.id
WHERE {jobs}
