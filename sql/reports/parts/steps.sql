-- order: step NOT IN ('batch', 'extern', 'interactive'), length(step), step
-- table: step, state, elapsed_s, cpu_efficiency, mem_peak_bytes, slurm_read_bytes, slurm_written_bytes, name, tasks, gpu_load, gpu_mem_peak_bytes, cpus, cpu_s, max_rss_bytes
SELECT * FROM steps WHERE job = (SELECT id FROM job j WHERE {jobs})
