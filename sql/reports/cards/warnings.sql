-- fact: Warning: {message}[ (and {others} more like it)][; {advice}]
WITH source AS (
  SELECT jl.log AS input, jl.shown_as = jl.log AS whole
  FROM job j CROSS JOIN job_log jl ON jl.job = j.id AND jl.shown_as NOT NULL WHERE {jobs}
  UNION -- the dumps and profiles that speak of this id alone
  SELECT input, 1 FROM (
    SELECT c.id >> 32 AS input, c.bucket
    FROM job j CROSS JOIN claim c ON c.bucket = coalesce(j.bucket, j.job_id)
    WHERE {jobs} GROUP BY 1, 2 LIMIT -1) c -- LIMIT keeps the tests below from running per claim
  WHERE NOT EXISTS (SELECT 1 FROM log WHERE id = c.input)
    AND NOT EXISTS (SELECT 1 FROM claim o NOT INDEXED WHERE o.bucket <> c.bucket
                    AND o.id BETWEEN c.input << 32 AND (c.input << 32) + 0xffffffff)
), gravest AS (
  SELECT w.code FROM source s CROSS JOIN log l ON l.id = s.input
  CROSS JOIN warning w NOT INDEXED ON w.id BETWEEN l.id << 32 AND (l.id << 32) + 0xffffffff
  WHERE w.severity > 0
  ORDER BY w.severity DESC, w.code <> 'partial-module', w.id & 0xffffffff, w.message LIMIT 1
)
SELECT max(w.severity) > 0 AS short, rtrim(min(w.message), '.') AS message,
       rtrim(w.advice, '.') AS advice, nullif(count(*) - 1, 0) AS others
FROM source s
CROSS JOIN warning w NOT INDEXED ON w.id BETWEEN s.input << 32 AND (s.input << 32) + 0xffffffff
WHERE (s.whole OR w.severity > 0)
  -- The summary has the gravest cause of an incomplete log on a line of its own.
  {brief}AND w.code IS NOT (SELECT code FROM gravest)
GROUP BY w.code, w.advice
UNION ALL
SELECT 0, 'an input with this id fits several jobs and was joined to none', 'see the warnings view', NULL
WHERE EXISTS (SELECT 1 FROM unclear_claim WHERE job_id IN (SELECT job_id FROM job j WHERE {jobs}))
ORDER BY 1 DESC, 2
LIMIT {most}
