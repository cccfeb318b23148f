  -- The selected jobs' files, as one layer saw them.
  SELECT j.id AS job, f.path, max(f.kind) AS kind, f.place, sum(f.read_bytes) AS read_bytes,
         sum(f.written_bytes) AS written_bytes, sum(f.reads) AS reads, sum(f.writes) AS writes,
         sum(f.opens) AS opens, sum(f.read_s) AS read_s, sum(f.write_s) AS write_s,
         sum(f.meta_s) AS meta_s, max(f.read_extent) AS read_extent,
         sum(CASE WHEN f.process IS NULL THEN l.processes ELSE 1 END) AS processes,
         sum(f.incomplete) > 0 AS incomplete
  FROM job j
  CROSS JOIN job_log jl ON jl.job = j.id AND jl.shown_as = jl.log
  CROSS JOIN log l ON l.id = jl.log
  CROSS JOIN file_io f NOT INDEXED ON f.id BETWEEN l.id << 32 AND (l.id << 32) + 0xffffffff
  WHERE {jobs} AND f.layer = {layer}
    AND EXISTS (SELECT 1 FROM path p WHERE p.id = f.path AND {glob})
  GROUP BY j.id, f.path
