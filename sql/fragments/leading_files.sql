
  -- Finding the leaders first spares adding up every column of every file. Of those that moved no
  -- bytes, names that were never opened come last.
  SELECT path FROM {files} f WHERE {shown}
  {one_job}{whole}  -- Breaking ties costs five times as much as finding the least size that leads.
  {one_job}{whole}  AND coalesce(read_bytes, 0) + coalesce(written_bytes, 0) >= (
  {one_job}{whole}    SELECT min(bytes) FROM (SELECT coalesce(read_bytes, 0) + coalesce(written_bytes, 0) AS bytes
  {one_job}{whole}                            FROM {files} f WHERE {shown} ORDER BY 1 DESC LIMIT {leaders}))
  {one_job}ORDER BY coalesce(read_bytes, 0) + coalesce(written_bytes, 0) DESC,
  {one_job}         CASE WHEN read_bytes OR written_bytes THEN 0 ELSE coalesce(opens > 0, 1) * 1e9 + coalesce(meta_s, 0) END DESC,
  {many_jobs}GROUP BY path ORDER BY total(coalesce(read_bytes, 0) + coalesce(written_bytes, 0)) DESC,
  {many_jobs}         CASE WHEN total(coalesce(read_bytes, 0) + coalesce(written_bytes, 0)) THEN 0 ELSE coalesce(sum(opens) > 0, 1) * 1e9 + total(meta_s) END DESC,
           (SELECT text FROM path WHERE id = f.path)
