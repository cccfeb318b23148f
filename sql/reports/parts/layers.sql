-- order: position DESC
-- table: layer, read_bytes, written_bytes, io_s, io_bytes_per_s, reads, writes, opens
-- A layer's time is its slowest process's. Over several logs, it is scaled as the job's io_s is.
SELECT y.id AS position, y.name AS layer, s.*, nullif(read_bytes + written_bytes, 0) / io_s AS io_bytes_per_s
FROM (
  SELECT f.layer AS number, sum(f.read_bytes) AS read_bytes, sum(f.written_bytes) AS written_bytes,
         sum(f.reads) AS reads, sum(f.writes) AS writes, sum(f.opens) AS opens,
         {narrowed}NULL AS io_s, max(f.incomplete) AS incomplete
  {narrowed}FROM {reports/parts/counted-rows} f
         {whole}sum(f.io_s * w.scale) AS io_s, max(l.short_totals >> f.layer & 1) AS incomplete
  {whole}FROM (SELECT j.id, CASE j.logs WHEN 1 THEN 1 ELSE j.io_s / sum(l.io_s) END AS scale
  {whole}      FROM {reports/parts/logs} CROSS JOIN log l ON l.id = jl.log WHERE {jobs} GROUP BY +j.id) w
  {whole}CROSS JOIN job_log jl ON jl.job = w.id AND jl.shown_as = jl.log
  {whole}CROSS JOIN log l ON l.id = jl.log
  {whole}CROSS JOIN log_layer f NOT INDEXED ON f.id BETWEEN l.id << 32 AND (l.id << 32) + 0xffffffff
  WHERE f.kind < 2 OR {shown}
  GROUP BY f.layer
) s
CROSS JOIN layer y ON y.id = s.number
