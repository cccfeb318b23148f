  -- The selected jobs' files, each byte counted once.
  SELECT j.id AS job, f.path, f.kind, f.place, f.read_bytes, f.written_bytes,
         f.reads, f.writes, f.opens, f.read_s, f.write_s, f.meta_s, f.read_extent, f.processes,
         f.incomplete
  FROM job j
  CROSS JOIN job_file f NOT INDEXED ON f.id BETWEEN j.id << 32 AND (j.id << 32) + 0xffffffff
  WHERE {jobs}
    AND EXISTS (SELECT 1 FROM path p WHERE p.id = f.path AND {glob})
