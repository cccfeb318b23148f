max(sum(c.slurm_written_bytes)
    - sum(coalesce(c.written_bytes, 0) + coalesce(c.other_written_bytes, 0)), 0)
