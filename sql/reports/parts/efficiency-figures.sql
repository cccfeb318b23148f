SELECT id AS job, job_id, label AS id, name, program, user, account, state, array_job_id, array_task,
       het_job_id, start_time, elapsed_s, time_limit_s, time_efficiency, nodes, cpus, cpu_s,
       coalesce(cpu_s / elapsed_s, cpu_efficiency * cpus) AS cpu_load, cpu_efficiency, mem_limit_bytes,
       mem_peak_bytes, max_rss_bytes, mem_efficiency, gpus, gpu_efficiency * gpus AS gpu_load,
       gpu_efficiency, gpu_mem_limit_bytes, gpu_mem_peak_bytes, energy_j, gpu_energy_j, read_bytes,
       written_bytes, io_s, io_s / elapsed_s AS io_share, incomplete, slurm_read_bytes,
       slurm_written_bytes, core_hours, unused_core_hours, gpu_hours, unused_gpu_hours
FROM (
{reports/parts/usage})
