max(sum(c.slurm_read_bytes) - sum(coalesce(c.read_bytes, 0) + coalesce(c.other_read_bytes, 0)), 0)
