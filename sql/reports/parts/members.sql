-- order: io_s DESC, elapsed_s DESC, job_id, job
-- table: id, state, elapsed_s, read_bytes, written_bytes, io_s, cpu_efficiency, mem_efficiency, slurm_read_bytes, slurm_written_bytes
-- more: --jobs lists them all
SELECT * FROM (
{reports/jobs})
