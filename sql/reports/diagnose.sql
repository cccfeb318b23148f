-- title: Diagnosis
-- order: cost_s DESC, finding
WITH run AS (
  SELECT total(io_s) AS io_s, total(elapsed_s) AS elapsed_s, max(incomplete) AS incomplete
  FROM job j WHERE {jobs}
), part AS (
  SELECT g.* FROM job j
  CROSS JOIN job_log jl ON jl.job = j.id AND jl.shown_as = jl.log
  CROSS JOIN io_group g ON g.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff
  WHERE {jobs} AND g.kind = 0 AND g.counts & 4
), found(finding, cost_s, path, evidence, advice) AS (
{checks}
)
SELECT finding, min(cost_s, io_s) AS cost_s, (SELECT text FROM path WHERE id = found.path) AS path,
       evidence, advice, min(cost_s, io_s) / elapsed_s AS cost_share, incomplete
FROM found, run WHERE cost_s >= elapsed_s / 20
