count(*) AS jobs, sum(files) AS files, sum(read_bytes) AS read_bytes,
       sum(written_bytes) AS written_bytes, sum(elapsed_s) AS elapsed_s, sum(io_s) AS io_s,
       sum(io_s + 0 * elapsed_s) / sum(elapsed_s + 0 * io_s) AS io_share, -- where both are known
       sum(slurm_read_bytes) AS slurm_read_bytes, sum(slurm_written_bytes) AS slurm_written_bytes,
       max(incomplete) AS incomplete
