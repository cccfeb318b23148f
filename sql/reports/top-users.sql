-- title: Users by bytes read and written
-- order: coalesce(read_bytes, 0) + coalesce(written_bytes, 0) DESC, slurm_read_bytes + slurm_written_bytes DESC, user, uid
-- table: user, uid?, jobs, read_bytes, written_bytes, io_s, io_share, files, slurm_read_bytes, slurm_written_bytes
-- note: Times and files are summed over jobs.
-- empty: no-jobs
SELECT user, min(uid) AS uid, {reports/parts/job-sums}
FROM (
{reports/parts/totals})
GROUP BY coalesce(user, uid)
