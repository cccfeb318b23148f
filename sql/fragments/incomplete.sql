-- Why the selected jobs' figures are lower bounds, and what to change: the gravest cause.
SELECT 'Incomplete data'
  {many_jobs}|| ' (in job ' || label || ', for one)'
  || ', so figures are "at least": ' || coalesce(
  CASE code WHEN 'partial-module' THEN {incomplete_software} END,
  rtrim(message, '.') || '.'
    || coalesce(' ' || upper(substr(advice, 1, 1)) || rtrim(substr(advice, 2), '.') || '.', ''))
FROM (
  SELECT j.id AS job, {job_label} AS label, jl.log, w.code, w.message, w.advice
  FROM job j
  CROSS JOIN job_log jl ON jl.job = j.id AND jl.shown_as NOT NULL
  CROSS JOIN warning w NOT INDEXED ON w.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff
  WHERE {jobs} AND j.incomplete AND w.severity > 0
  ORDER BY w.severity DESC, w.code <> 'partial-module', w.id & 0xffffffff, w.message
  LIMIT 1
) cause
