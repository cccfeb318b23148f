-- title: Efficiency, most unused core-hours first
-- order: unused_core_hours DESC, job_id, job
-- sortable: reports/parts/efficiency-figures
-- table: id, state, elapsed_s, time_efficiency, cpu_efficiency, mem_efficiency, gpu_efficiency, unused_core_hours, unused_gpu_hours, cpus, name?, user?, io_share, slurm_read_bytes, slurm_written_bytes, suggested_time_s, suggested_mem_bytes, suggested_cpus
-- note: Next time is for the same CPUs, and next mem is per node. --job gives one job's whole request.
-- empty: no-accounting
SELECT e.*, tasks, mem_together_bytes, idle_nodes, ending, suggested_time_s, suggested_mem_bytes,
       suggested_cpus, fewer_cpus_time_s
FROM {reports/parts/suggestions}
