-- The jobs that continue one whose start --since left out. Slurm's record dates a job itself, and
-- what was imported with no such limit was asked for.
CREATE TEMP TABLE cut AS
SELECT j.id AS job, t.bucket, t.uid, t.cluster, coalesce(j.end_time, j.start_time) AS end_time
FROM left_out t CROSS JOIN job j ON j.job_id = t.bucket OR j.bucket = t.bucket
WHERE j.start_time <= t.reach_time AND j.state IS NULL AND j.submit_time IS NULL
  AND coalesce(j.uid = nullif(t.uid, -1), 1) AND coalesce(j.cluster = nullif(t.cluster, ''), 1)
  AND (SELECT since FROM input WHERE id = j.first_claim >> 32) > t.start_time
  AND NOT EXISTS (SELECT 1 FROM job_log jl CROSS JOIN input i ON i.id = jl.log
                  WHERE jl.job = j.id AND NOT coalesce(i.since > t.start_time, 0));

-- Logs that were dropped may be those of a later run of the same id, once Slurm tells of one. Then
-- their files are read again.
CREATE TEMP TABLE rerun AS
SELECT t.bucket FROM left_out t CROSS JOIN job j ON j.job_id = t.bucket
WHERE t.dropped AND j.start_time > t.start_time AND coalesce(j.state, j.submit_time) NOT NULL;
DELETE FROM seen WHERE EXISTS (SELECT 1 FROM rerun) AND since NOT NULL AND inputs > 0;
UPDATE left_out SET dropped = 0 WHERE bucket IN rerun;
DROP TABLE rerun;
