-- say: {!runs}{?first}The store has no earlier run[ of {program}].
-- fact: {label}: {?runs}[{now_s}][{now_bytes}]: [{ratio} times][{!known}against] the median of
--    {runs:earlier run}, [{?timed}{median_s}][{!timed}{median_bytes}]
WITH run AS (
{reports/history}ORDER BY start_time DESC, job_id DESC LIMIT 1000),
measure (position, label) AS (VALUES (1, 'Run time'), (2, 'I/O time'), (3, 'Data')),
value AS (
  SELECT position, label, this_run, program,
         CASE position WHEN 1 THEN elapsed_s WHEN 2 THEN io_s ELSE read_bytes + written_bytes END AS x
  FROM run, measure
  -- A run that was cut short, or whose log was, is no yardstick.
  WHERE this_run OR (coalesce(state, 'COMPLETED') = 'COMPLETED' AND (position = 1 OR NOT incomplete))
), ranked AS (
  SELECT *, row_number() OVER (PARTITION BY position, this_run ORDER BY x) AS place,
         count(*) OVER (PARTITION BY position, this_run) AS runs
  FROM value WHERE x NOT NULL
), median AS (
  SELECT position, label, max(CASE WHEN NOT this_run THEN runs END) AS runs,
         avg(CASE WHEN this_run THEN x END) AS now, avg(CASE WHEN NOT this_run THEN x END) AS median
  FROM ranked WHERE place IN ((runs + 1) / 2, runs / 2 + 1) GROUP BY position
)
SELECT label, runs, now / median AS ratio, median AS known, position < 3 AS timed,
       0 AS first, NULL AS program,
       CASE WHEN position < 3 THEN now END AS now_s, median AS median_s,
       CASE WHEN position = 3 THEN now END AS now_bytes, median AS median_bytes
FROM median WHERE now NOT NULL
UNION ALL
SELECT NULL, 0, NULL, NULL, NULL, min(this_run), max(coalesce(program, name)), NULL, NULL, NULL, NULL
FROM run
