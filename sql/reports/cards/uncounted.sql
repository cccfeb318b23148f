-- say: {?printing}Writing to {stream} took {stream_s}, {stream_share} of the run, which is not counted
--    as I/O. Print less, or flush less often.
-- say: {?nonblocking}Darshan does not time the wait for non-blocking MPI-IO. The file system beneath was
--    busy for {beneath_s}[, {beneath_share} of the run].
-- Time that io_s leaves out, where it could be a twentieth of the run.
SELECT 20 * stream_s >= s.run_s AND stream_s >= 0.02 AS printing, stream, stream_s,
       min(stream_s / s.run_s, 1) AS stream_share,
       20 * (beneath_s - b.io_s) >= b.run_s AS nonblocking, beneath_s,
       min(beneath_s / b.run_s, 1) AS beneath_share
FROM (
  SELECT max(g.io_s * g.write_s / (g.write_s + coalesce(g.read_s, 0) + coalesce(g.meta_s, 0))) AS stream_s,
         CASE p.text WHEN '<STDOUT>' THEN 'standard output' ELSE 'standard error' END AS stream,
         j.elapsed_s AS run_s
  FROM {reports/parts/logs}
  CROSS JOIN io_group g NOT INDEXED ON g.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff
  CROSS JOIN path p ON p.id = g.path
  WHERE {jobs} AND j.other_written_bytes AND g.kind = 2 AND p.text IN ('<STDOUT>', '<STDERR>')
) s, (
  SELECT max(y.io_s) AS beneath_s, l.io_s, j.elapsed_s AS run_s
  FROM {reports/parts/logs}
  CROSS JOIN warning w NOT INDEXED ON w.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff
  CROSS JOIN log l ON l.id = jl.log
  CROSS JOIN log_layer y NOT INDEXED ON y.id BETWEEN l.id << 32 AND (l.id << 32) + 0xffffffff
  WHERE {jobs} AND w.code = 'nonblocking-io' AND y.kind = 0 AND y.layer < 3
) b
