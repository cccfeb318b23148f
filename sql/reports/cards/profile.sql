-- fact: Profile: {samples:sample}[ of {tasks:task}][ on {nodes:node}]; iolog-plot draws them
-- fact: Profile: [at least {read_bytes} read[ and {written_bytes} written]][, {cpu_s} of CPU time]
--   [, {max_rss_bytes} in the largest task]
-- Samples miss what a task did before the first of them, so they are added up only for a job that
-- lacks Slurm's own totals.
SELECT * FROM (
  SELECT sum(r.samples) AS samples, nullif(count(r.task), 0) AS tasks,
         nullif(count(DISTINCT r.host), 0) AS nodes
  FROM job j
  CROSS JOIN job_series js NOT INDEXED ON js.id BETWEEN j.id << 32 AND (j.id << 32) + 0xffffffff
  CROSS JOIN series r ON r.id = js.series
  WHERE {jobs}
), (
  SELECT sum(s.read_bytes) AS read_bytes, sum(s.written_bytes) AS written_bytes,
         sum(s.cpu_s) AS cpu_s, max(CASE WHEN r.task NOT NULL THEN s.rss_bytes END) AS max_rss_bytes
  FROM job j
  CROSS JOIN job_series js NOT INDEXED ON js.id BETWEEN j.id << 32 AND (j.id << 32) + 0xffffffff
  CROSS JOIN series r ON r.id = js.series AND r.family = 0
  CROSS JOIN sample s NOT INDEXED ON s.id BETWEEN r.first_sample AND r.last_sample AND s.series = r.id
  WHERE {jobs} AND j.slurm_read_bytes IS NULL
    AND coalesce(s.sample_time >= js.from_time, 1) AND coalesce(s.sample_time <= js.to_time, 1)
)
