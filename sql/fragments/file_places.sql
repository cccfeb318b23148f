  -- The selected files, each in the form of a row of job_place.
  SELECT f.*, 1 AS files, coalesce(read_bytes > 0, 0) AS read_files,
         coalesce(written_bytes > 0, 0) AS written_files,
         coalesce(read_bytes > 0 AND written_bytes > 0, 0) AS both_files,
         max(nullif(read_bytes, 0) - nullif(read_extent, 0), 0) AS reread_bytes
  FROM {files} f
