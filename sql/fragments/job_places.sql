  -- The selected jobs' files, added up by job, place and kind.
  SELECT j.id AS job, f.* FROM job j
  CROSS JOIN job_place f NOT INDEXED ON f.id BETWEEN j.id << 32 AND (j.id << 32) + 0xffffffff
  WHERE {jobs}
