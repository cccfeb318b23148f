-- title: Programs by bytes read and written
-- order: coalesce(read_bytes, 0) + coalesce(written_bytes, 0) DESC, slurm_read_bytes + slurm_written_bytes DESC, program
-- table: program, jobs, read_bytes, written_bytes, io_s, io_share, users, files, slurm_read_bytes, slurm_written_bytes
-- note: Times and files are summed over jobs. A job with no log goes by its name.
-- empty: no-jobs
SELECT program, nullif(count(DISTINCT coalesce(user, uid)), 0) AS users, {reports/parts/job-sums}
FROM (
{reports/parts/totals})
GROUP BY program
