
  -- Finding the leaders first spares adding up every column of every file.
  SELECT path FROM {files} f WHERE {shown}
  {one_job}ORDER BY coalesce(read_bytes, 0) + coalesce(written_bytes, 0) DESC,
  {many_jobs}GROUP BY path ORDER BY total(coalesce(read_bytes, 0) + coalesce(written_bytes, 0)) DESC,
           (SELECT text FROM path WHERE id = f.path)
