-- Why the selected jobs' figures are lower bounds, and what to change: the gravest cause.
SELECT 'Incomplete data, so figures are "at least": ' || rtrim(w.message, '.') || '.'
       || coalesce(' ' || upper(substr(w.advice, 1, 1)) || rtrim(substr(w.advice, 2), '.') || '.', '')
FROM job j
CROSS JOIN job_log jl ON jl.job = j.id AND jl.shown_as NOT NULL
CROSS JOIN warning w ON w.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff
WHERE {jobs} AND j.incomplete AND w.severity > 0
ORDER BY w.severity DESC, w.id & 0xffffffff, w.message
LIMIT 1
