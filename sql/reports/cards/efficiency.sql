-- fact: Time: {?started}{?slurm}{elapsed_s}[ of {time_limit_s} ({time_efficiency})]
-- fact: Requested: {!started}[{time_limit_s}][, {mem_limit_bytes} of memory]
-- fact: CPU: {?started}[[{?running}at least ]{cpu_load} of {cpus:CPU} busy][{!cpus}{cpu_s} of CPU time]
--   [ ({cpu_efficiency})][{?cpus}; {cpu_s} used][; {unused_core_hours} of {core_hours} core-hours unused]
--   [{?no_cpu}{?slurm}unknown[{?running} until a step ends][{!running}; sacct's TotalCPU gives it, without -X]]
-- fact: Memory: {?started}[[{?polled}{!inferred}at least ]{mem_peak_bytes}[ of {mem_limit_bytes}]][ ({mem_efficiency})]
--   [{?inferred} if every task was as large as the largest]
--   [; {max_rss_bytes} in the largest task[{!mem_peak_bytes}, of {mem_limit_bytes} for the job]]
--   [{?overlap}; steps that ran at once held up to
--    {mem_together_bytes}[ ({together_share})]]
--   [{?no_memory}{?slurm}unknown[, of {mem_limit_bytes}]: never polled, or not in the dump]
-- fact: GPU: {?started}{?gpus}[{gpu_load} of {gpus:GPU} busy][ ({gpu_efficiency})]
--   [; {unused_gpu_hours} of {gpu_hours} GPU-hours unused][{?no_gpu}use of {gpus:GPU} unknown]
-- fact: GPU: {!gpus}{gpu_efficiency} busy
-- fact: GPU memory: {?any_gpu_memory}{gpu_mem_peak_bytes}[ of {gpu_mem_limit_bytes} ({gpu_mem_share})]
-- fact: Energy: [{energy_j} for the whole nodes][, {watts} W on average][; {gpu_energy_j} for the GPUs]
-- fact: I/O: {?slurm}{?logged}[{?incomplete}at least ][{read_bytes} read, ][{written_bytes} written, ]by its logs[; waited
--    {io_s}][ ({io_share})]
-- say: {!slurm}Slurm's accounting of this job is not stored. Import the output of sacct, seff or sprofile.
SELECT *, state IS NOT 'PENDING' AS started, state IN ('RUNNING', 'SUSPENDED') AS running,
       coalesce(state, cpus, cpu_s, mem_peak_bytes, time_limit_s, name) NOT NULL AS slurm,
       coalesce(cpu_s, cpu_efficiency) IS NULL AS no_cpu, gpu_efficiency IS NULL AS no_gpu,
       coalesce(mem_peak_bytes, mem_efficiency, max_rss_bytes) IS NULL AS no_memory,
       {reports/parts/polled} AS polled, mem_together_bytes > mem_peak_bytes AS overlap,
       (SELECT
{reports/parts/mem-inferred} FROM (SELECT e.job, e.mem_peak_bytes) j) AS inferred,
       1.0 * mem_together_bytes / mem_limit_bytes AS together_share,
       coalesce(read_bytes, written_bytes) NOT NULL AS logged,
       gpus OR gpu_mem_peak_bytes AS any_gpu_memory,
       1.0 * gpu_mem_peak_bytes / gpu_mem_limit_bytes AS gpu_mem_share,
       CAST(round(energy_j / elapsed_s) AS INTEGER) AS watts
FROM (
{reports/efficiency}) e
