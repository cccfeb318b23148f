-- One side of a comparison: a row per metric. An array or heterogeneous job is added up.
WITH metric (position, metric) AS (VALUES
  (1, 'elapsed_s'), (2, 'io_s'), (3, 'io_share'), (4, 'io_bytes_per_s'), (5, 'mean_io_s'),
  (6, 'read_bytes'), (7, 'written_bytes'), (8, 'files'), (9, 'reads'), (10, 'writes'),
  (11, 'mean_read_bytes'), (12, 'mean_write_bytes'), (13, 'opens'), (14, 'read_s'),
  (15, 'write_s'), (16, 'meta_s'), (17, 'passes'), (18, 'processes'), (19, 'nodes'), (20, 'cpus'),
  (21, 'cpu_s'), (22, 'cpu_efficiency'), (23, 'mem_peak_bytes'), (24, 'gpu_efficiency'),
  (25, 'energy_j'), (26, 'slurm_read_bytes'), (27, 'slurm_written_bytes')
), whole AS (
  SELECT max(elapsed_s) AS elapsed_s, max(io_s) AS io_s, avg(mean_io_s) AS mean_io_s,
         sum(io_s + 0 * elapsed_s) / sum(elapsed_s + 0 * io_s) AS io_share,
         {whole}sum(read_bytes + written_bytes) / sum(io_s) AS io_bytes_per_s,
         {narrowed}NULL AS io_bytes_per_s,
         sum(read_bytes) AS read_bytes, sum(written_bytes) AS written_bytes, sum(files) AS files,
         sum(reads) AS reads, sum(writes) AS writes, sum(opens) AS opens,
         1.0 * sum(read_bytes) / sum(reads) AS mean_read_bytes,
         1.0 * sum(written_bytes) / sum(writes) AS mean_write_bytes,
         sum(read_s) AS read_s, sum(write_s) AS write_s, sum(meta_s) AS meta_s, avg(passes) AS passes,
         sum(processes) AS processes, sum(nodes) AS nodes, sum(cpus) AS cpus, sum(cpu_s) AS cpu_s,
         avg(cpu_efficiency) AS cpu_efficiency, max(mem_peak_bytes) AS mem_peak_bytes,
         avg(gpu_efficiency) AS gpu_efficiency, sum(energy_j) AS energy_j,
         sum(slurm_read_bytes) AS slurm_read_bytes, sum(slurm_written_bytes) AS slurm_written_bytes,
         max(incomplete) AS incomplete
  FROM (
{reports/summary})
)
SELECT position, metric, CASE metric
         WHEN 'elapsed_s' THEN elapsed_s WHEN 'io_s' THEN io_s WHEN 'io_share' THEN io_share
         WHEN 'io_bytes_per_s' THEN io_bytes_per_s WHEN 'mean_io_s' THEN mean_io_s
         WHEN 'read_bytes' THEN read_bytes WHEN 'written_bytes' THEN written_bytes
         WHEN 'files' THEN files WHEN 'reads' THEN reads WHEN 'writes' THEN writes
         WHEN 'mean_read_bytes' THEN mean_read_bytes WHEN 'mean_write_bytes' THEN mean_write_bytes
         WHEN 'opens' THEN opens WHEN 'read_s' THEN read_s WHEN 'write_s' THEN write_s
         WHEN 'meta_s' THEN meta_s WHEN 'passes' THEN passes WHEN 'processes' THEN processes
         WHEN 'nodes' THEN nodes WHEN 'cpus' THEN cpus WHEN 'cpu_s' THEN cpu_s
         WHEN 'cpu_efficiency' THEN cpu_efficiency WHEN 'mem_peak_bytes' THEN mem_peak_bytes
         WHEN 'gpu_efficiency' THEN gpu_efficiency WHEN 'energy_j' THEN energy_j
         WHEN 'slurm_read_bytes' THEN slurm_read_bytes
         WHEN 'slurm_written_bytes' THEN slurm_written_bytes
       END AS value, incomplete
FROM whole CROSS JOIN metric
