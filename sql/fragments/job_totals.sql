(
  -- Each job's totals over the selected data and software files.
  SELECT job, count(*) AS files, sum(read_bytes) AS read_bytes, sum(written_bytes) AS written_bytes
  FROM {files} f WHERE f.kind < 2 OR {shown} GROUP BY job
)
