-- fact: I/O time: {?files}[{?incomplete}at least ]{io_s}[, {io_share} of the run][{?many}, over all
--    jobs][{?narrowed}, on all files][; {io_bytes_per_s} while waiting]
-- fact: I/O time: {?files}{?untimed}unknown: the trace has no durations[{?strace}; strace -T records them]
-- fact: Slowest: {?files}{?several}[rank {rank}, ][pid {pid}, ]{slowest_s} (read {read_s}, write
--    {write_s}, metadata {meta_s}); mean {mean_s} over {processes:process}[, of which
--    {active_processes} moved data]
-- fact: I/O time: {?files}{!several}read {read_s}, write {write_s}, metadata {meta_s}
WITH log_of AS (
  SELECT l.*, j.logs FROM {reports/parts/logs} CROSS JOIN log l ON l.id = jl.log WHERE {jobs}
), slowest AS (
  SELECT *, slowest_read_s + slowest_write_s + slowest_meta_s AS slowest_s
  FROM log_of ORDER BY slowest_s DESC, origin_time, content LIMIT 1
), who AS (
  -- Among ranks that waited alike, or through one shared file, none is singled out.
  SELECT p.rank, p.pid, l.processes FROM slowest l
  CROSS JOIN process p NOT INDEXED ON p.id BETWEEN l.id << 32 AND (l.id << 32) + 0xffffffff
  WHERE p.io_s >= 0.9 * l.slowest_s AND NOT p.rest ORDER BY p.io_s DESC, p.rank LIMIT 1
)
SELECT t.*, a.*, a.processes > 1 AS several, s.slowest_s, s.slowest_read_s AS read_s,
       s.slowest_write_s AS write_s, s.slowest_meta_s AS meta_s,
       CASE WHEN w.processes > 1 OR w.pid IS NULL AND (w.rank OR t.logs = 1) THEN w.rank END AS rank,
       CASE WHEN w.rank IS NULL OR w.processes = 1 THEN w.pid END AS pid,
       (SELECT format FROM input WHERE id = s.id) = 'strace' AS strace,
       (SELECT CASE WHEN NOT max(p.rest)
                    THEN nullif(sum(p.read_bytes + p.written_bytes > 0), a.processes) END
        FROM log_of l
        CROSS JOIN process p NOT INDEXED ON p.id BETWEEN l.id << 32 AND (l.id << 32) + 0xffffffff)
         AS active_processes
FROM (SELECT sum(files) AS files, sum(logs) AS logs, sum(io_s) AS io_s, count(io_s) > 1 AS many,
             count(io_s) = 0 AS untimed, max(incomplete) AS incomplete,
             sum(io_s + 0 * elapsed_s) / sum(elapsed_s + 0 * io_s) AS io_share,
             {whole}0 AS narrowed, sum(nullif(read_bytes + written_bytes, 0) + 0 * io_s) / sum(io_s) AS io_bytes_per_s
             {narrowed}1 AS narrowed, NULL AS io_bytes_per_s
      FROM job j WHERE {jobs}) t,
     (SELECT sum(processes) AS processes,
             sum(read_s + write_s + meta_s) / sum(processes + 0 * io_s) AS mean_s FROM log_of) a,
     slowest s
LEFT JOIN who w
