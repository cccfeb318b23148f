(
  -- Each subject's sums. Bits of counts: 1 and 2, the layer whose reads and writes reached the file
  -- system; 4, the layer in which the program waited; 8, the layer whose opens count.
  SELECT k.job, k.subject,
         -- The row that took longest. Text, since a query can follow only one max() to its row.
         substr(max(CASE WHEN g.counts & 4 THEN printf('%024.6f%d', g.io_s, g.id) END), 25) + 0 AS lead_row,
         total(k.own_files) AS file_rows,
         total(k.own_files * CASE WHEN g.process IS NULL THEN l.processes ELSE 1 END) AS uses,
         total(g.opens * (g.counts & 8 > 0)) AS opens, total(g.stats * (g.counts & 8 > 0)) AS stats,
         total(g.seeks * (g.counts & 8 > 0)) AS seeks, total(g.syncs * (g.counts & 2 > 0)) AS syncs,
         total(g.reads * (g.counts & 1)) AS reads, total(g.read_bytes * (g.counts & 1)) AS read_bytes,
         total(g.writes * (g.counts & 2 > 0)) AS writes,
         total(g.written_bytes * (g.counts & 2 > 0)) AS written_bytes,
         total(CASE WHEN g.counts & 1 THEN coalesce(g.read_extent, g.read_bytes) END) AS read_extent,
         total(CASE WHEN g.counts & 1 THEN g.reads - g.sequential_reads END) AS backward_reads,
         total(CASE WHEN g.counts & 2 THEN g.writes - g.sequential_writes END) AS backward_writes,
         total(CASE WHEN g.counts & 2 THEN g.writes - g.consecutive_writes END) AS scattered_writes,
         total(CASE WHEN g.counts & 2 THEN g.write_extent END) AS write_extent,
         -- Calls of up to 100 KiB. With no histogram, the mean size stands for all.
         total(CASE WHEN g.counts & 1 THEN coalesce(reads_100 + reads_1k + reads_10k + reads_100k,
                                                    g.reads * (g.read_bytes / g.reads <= 102400)) END) AS small_reads,
         total(CASE WHEN g.counts & 1
                         AND NOT coalesce(reads_1m + reads_4m + reads_10m + reads_100m + reads_1g + reads_more, 0)
                      THEN min(g.read_bytes, g.reads * 102400)
                    WHEN g.counts & 1 THEN reads_100 * 50 + reads_1k * 512 + reads_10k * 4096 + reads_100k * 32768
               END) AS small_read_bytes,
         total(CASE WHEN g.counts & 2 THEN coalesce(writes_100 + writes_1k + writes_10k + writes_100k,
                                                    g.writes * (g.written_bytes / g.writes <= 102400)) END) AS small_writes,
         total(CASE WHEN g.counts & 2
                         AND NOT coalesce(writes_1m + writes_4m + writes_10m + writes_100m + writes_1g + writes_more, 0)
                      THEN min(g.written_bytes, g.writes * 102400)
                    WHEN g.counts & 2 THEN writes_100 * 50 + writes_1k * 512 + writes_10k * 4096 + writes_100k * 32768
               END) AS small_written_bytes,
         total(g.misaligned) AS misaligned, max(g.alignment) AS alignment,
         total(CASE g.layer WHEN 1 THEN g.reads + g.writes END) AS stdio_calls,
         -- What the program asked for, and how long it waited, summed over processes.
         total(g.read_bytes * (g.counts & 4 > 0)) AS asked_read_bytes,
         total(g.written_bytes * (g.counts & 4 > 0)) AS asked_written_bytes,
         total(g.read_s * (g.counts & 4 > 0)) AS read_s, total(g.write_s * (g.counts & 4 > 0)) AS write_s,
         total(g.meta_s * (g.counts & 4 > 0)) AS meta_s,
         sum(g.sync_s * (g.counts & 4 > 0)) AS sync_s,
         total(g.io_s * (g.counts & 4 > 0)) AS rows_s,
         max(l.short_totals >> 4) > 0 AS upper_is_short,
         total(CASE g.layer WHEN 4 THEN g.reads END) AS mpi_reads,
         total(CASE g.layer WHEN 4 THEN g.writes END) AS mpi_writes,
         sum(CASE g.layer WHEN 4 THEN g.collective_reads + 0.0 END) AS collective_reads,
         sum(CASE g.layer WHEN 4 THEN g.collective_writes + 0.0 END) AS collective_writes,
         sum(CASE g.layer WHEN 4 THEN g.read_bytes + 0.0 END) AS mpi_read_bytes,
         sum(CASE g.layer WHEN 4 THEN g.written_bytes + 0.0 END) AS mpi_written_bytes,
         -- Wall time in that layer and in the file system's: shared records, and the slowest other.
         total(CASE WHEN g.counts & 4 AND g.process IS NULL THEN g.io_s END)
           + coalesce(max(CASE WHEN g.counts & 4 AND g.process NOT NULL THEN g.io_s END), 0) AS top_s,
         total(CASE WHEN g.layer < 3 AND g.process IS NULL THEN g.io_s END)
           + coalesce(max(CASE WHEN g.layer < 3 AND g.process NOT NULL THEN g.io_s END), 0) AS base_s,
         total(CASE WHEN g.layer < 3 THEN k.bytes END) AS base_bytes,
         total(CASE WHEN g.layer < 3 THEN g.slowest_bytes END) AS base_slowest_bytes,
         max(CASE WHEN g.layer < 3 THEN g.slowest_rank END) AS base_slowest_rank,
         -- The job's slowest process, and its peers: the ranks of its log or, without MPI, the
         -- processes that used these files while it ran.
         total(CASE WHEN g.counts & 4 AND k.log = b.log AND coalesce(g.process, b.process) = b.process
                    THEN g.io_s END) AS slowest_s,
         total(CASE WHEN g.counts & 4 AND k.log = b.log AND coalesce(g.process, b.process) = b.process
                    THEN coalesce(g.slowest_bytes, k.bytes) END) AS slowest_bytes,
         total(CASE WHEN g.counts & 4 AND {diagnosis_peer}
                    THEN k.summed_s END) AS peers_s,
         total(CASE WHEN g.counts & 4 AND {diagnosis_peer}
                    THEN k.bytes END) AS peers_bytes,
         coalesce(b.ranks, count(DISTINCT CASE WHEN {diagnosis_peer} THEN g.process END)) AS peers,
         count(DISTINCT CASE WHEN g.counts & 4 AND g.io_s >= b.io_s / 2 THEN g.process END) AS slow_peers,
         b.ranks, b.rank AS slowest_rank, b.pid AS slowest_pid,
         b.io_s AS rank_s, b.bytes AS rank_bytes, b.log_s, b.log_bytes
  FROM {diagnosis_groups} k
  CROSS JOIN io_group g ON g.id = k.id
  CROSS JOIN log l ON l.id = k.log
  LEFT JOIN (
    SELECT j.id AS job, l.id AS log, p.id AS process, max(p.io_s) AS io_s, p.rank, p.pid, p.in_turn,
           CASE WHEN p.rank NOT NULL AND l.processes > 1 THEN l.processes END AS ranks,
           coalesce(p.read_bytes, 0) + coalesce(p.written_bytes, 0) AS bytes,
           coalesce(l.read_bytes, 0) + coalesce(l.written_bytes, 0) AS log_bytes,
           l.read_s + l.write_s + l.meta_s AS log_s,
           l.origin_time + (l.start_s + l.last_s) / 2 AS middle_time
    FROM job j
    CROSS JOIN job_log jl ON jl.job = j.id AND jl.shown_as = jl.log
    CROSS JOIN log l ON l.id = jl.log
    CROSS JOIN process p NOT INDEXED ON p.id BETWEEN l.id << 32 AND (l.id << 32) + 0xffffffff
    WHERE {jobs} AND NOT p.rest
    GROUP BY j.id
  ) b ON b.job = k.job
  GROUP BY k.job, k.subject
)
