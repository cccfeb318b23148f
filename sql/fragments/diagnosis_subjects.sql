(
  -- What a check sees: a subject's sums, and the facts of its lead file, the one that took longest.
  SELECT s.*, g.kind, g.path AS lead_path, g.id >> 32 AS log, g.layer AS top_layer, r.data_files,
         f.processes AS sharers, max(coalesce(f.read_extent, 0), coalesce(f.written_bytes, 0)) AS file_bytes,
         -- Processes that share files each have a row for them.
         max(1, round(CASE WHEN typeof(s.subject) = 'integer' THEN 1
                           ELSE min(s.file_rows, s.uses / f.processes) END)) AS files,
         s.read_bytes / s.reads AS read_size, s.written_bytes / s.writes AS write_size,
         -- The part of the metadata time that goes with seeking; an open or stat weighs ten seeks.
         s.seeks / (s.seeks + 10 * (s.opens + s.stats)) AS seek_part,
         -- The part of the time that larger calls would save. A call costs as much as moving 16 KiB, which
         -- gives the time in small calls. Larger ones save most of that, unless it is already fast.
         (s.small_read_bytes + 16384 * s.small_reads) / (s.read_bytes + 16384 * s.reads)
           * s.small_reads / max(1, s.small_reads + s.small_read_bytes / 131072)
           * (s.read_bytes < max(16384 * s.reads, 1e9 * s.read_s)) AS small_read_part,
         (s.small_written_bytes + 16384 * s.small_writes) / (s.written_bytes + 16384 * s.writes)
           * s.small_writes / max(1, s.small_writes + s.small_written_bytes / 131072)
           * (s.written_bytes < max(16384 * s.writes, 1e9 * s.write_s)) AS small_write_part,
         -- The part of the bytes read that had been read before, by any process of the job.
         min(1 - s.written_bytes / s.read_bytes,
             CASE WHEN typeof(s.subject) = 'integer' THEN 1 - 1.0 * f.read_extent / f.read_bytes
                  WHEN f.processes > 1 THEN again.part
                  ELSE 1 - s.read_extent / s.read_bytes END) AS reread_part,
         t.target AS slow_target, t.rate AS target_rate, t.best_rate AS target_best_rate,
         t.files AS target_files, t.busy_s AS target_s, t.others AS other_targets, t.usual_rate,
         t.place = g.place AS like_target_files
  FROM {diagnosis_sums} s
  CROSS JOIN io_group g ON g.id = s.lead_row
  CROSS JOIN job_file f ON f.id = (s.job << 32) + g.path
  CROSS JOIN {diagnosis_runs} r ON r.job = s.job
  LEFT JOIN (
    SELECT j.id AS job, a.place, total(a.reread_bytes) / total(a.read_bytes) AS part
    FROM job j
    CROSS JOIN job_place a NOT INDEXED ON a.id BETWEEN j.id << 32 AND (j.id << 32) + 0xffffffff
    WHERE {jobs} AND a.kind = 0 AND a.reread_bytes > 0
    GROUP BY j.id, a.place
  ) again ON again.job = s.job AND again.place = g.place
  LEFT JOIN {diagnosis_targets} t ON t.job = s.job AND t.writing = (s.write_s > s.read_s)
  WHERE s.rows_s > 0
)
