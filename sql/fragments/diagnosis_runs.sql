(
  -- Each job's run time. A killed run lasted at least until its last record.
  SELECT j.id AS job, j.io_s, j.incomplete, j.logs, j.files - coalesce(j.software_files, 0) AS data_files,
         coalesce(j.elapsed_s,
                  (SELECT max(max(l.last_s - l.start_s), j.io_s)
                   FROM job_log jl CROSS JOIN log l ON l.id = jl.log
                   WHERE jl.job = j.id AND jl.shown_as = jl.log)) AS run_s
  FROM job j WHERE {jobs}
)
