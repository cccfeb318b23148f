-- order: host
-- table: host, cpus, cpu_load, mem_peak_bytes, mem_limit_bytes, gpus, gpu_load, gpu_mem_peak_bytes, gpu_mem_limit_bytes
SELECT * FROM nodes WHERE job = (SELECT id FROM job j WHERE {jobs})
