(
  -- Each job's slowest Lustre target, for files mostly read and for files mostly written, beside
  -- the others. Only narrow files moved in large calls say anything of a target.
  SELECT job, writing, target, min(rate) AS rate, best_rate, files, busy_s, place,
         count(*) - 1 AS others, (total(rate) - rate) / (count(*) - 1) AS usual_rate
  FROM (
    SELECT s.job, s.target, f.write_s > f.read_s AS writing, count(DISTINCT f.path) AS files,
           total(f.read_bytes + f.written_bytes) / total(f.read_s + f.write_s) AS rate,
           max((f.read_bytes + f.written_bytes) / (f.read_s + f.write_s)) AS best_rate,
           total(f.read_s + f.write_s) AS busy_s, min(f.place) AS place
    FROM job j
    CROSS JOIN job_log jl ON jl.job = j.id AND jl.shown_as = jl.log
         AND EXISTS (SELECT 1 FROM stripe WHERE id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff)
    CROSS JOIN file_io f NOT INDEXED ON f.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff
    CROSS JOIN (
      SELECT j.id AS job, jl.log, s.path, s.target, s.extent_start, s.extent_end
      FROM job j
      CROSS JOIN job_log jl ON jl.job = j.id AND jl.shown_as = jl.log
      CROSS JOIN stripe s NOT INDEXED ON s.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff
      WHERE {jobs} AND s.stripe_count <= 8 AND s.target NOT NULL
      LIMIT -1 OFFSET 0
    ) s ON s.log = jl.log AND s.path = f.path
    WHERE {jobs} AND f.layer = 0 AND f.read_s + f.write_s > 0
      AND f.read_bytes + f.written_bytes >= max(1048576, 65536 * (f.reads + f.writes))
      AND max(f.read_bytes, f.written_bytes) BETWEEN s.extent_start + 1 AND coalesce(s.extent_end, 1e19)
    GROUP BY s.job, s.target, writing
  )
  GROUP BY job, writing
)
