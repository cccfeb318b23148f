-- The public views. `iolog-sql --schema` and the manual take their text from the comments here: the
-- lines after CREATE VIEW, and the one that ends each column's line.
--
-- A range of ids is joined from both sides, so that the planner can start at either. SQLite likes to
-- trade a range for an automatic index on some other condition, which takes quadratic time. So the
-- tables that users join by path repeat their owner in a column, which such an index then includes,
-- and the others are NOT INDEXED.

CREATE VIEW inputs AS
-- One row per imported file.
SELECT id AS input, -- the store's key
       path,        -- where it was first met; a member of an archive is ARCHIVE/MEMBER
       format,      -- the reader that took it
       bytes        -- its size, unpacked
FROM input
WHERE id <= (SELECT grouped FROM last_import);

CREATE VIEW jobs AS
-- One row per job: everything that its logs and Slurm say of it.
SELECT id AS job,           -- the store's key, which --job takes as @N
       job_id,              -- the scheduler's raw id
       name,                -- Slurm's job name
       program,             -- what ran longest; for an interpreter, its script
       user,                -- from Slurm, or from the name of a Darshan log
       uid,                 -- the user's number
       cluster,             -- from Slurm or --cluster
       start_time,          -- from Slurm, or else the start of the first log
       end_time,            -- likewise
       elapsed_s,           -- run time; Slurm's leaves out time suspended
       logs,                -- Darshan logs and traces
       processes,           -- added over the logs
       files,               -- distinct data and software files
       read_bytes,          -- of those files, each byte counted once
       written_bytes,       -- likewise
       io_s,                -- what the slowest process waited; logs and traced processes that ran in turn add up
       incomplete,          -- 1 if a log lacks data, so that figures are lower bounds
       state,               -- Slurm's state, as one word
       exit_code,           -- as sacct shows it
       exit_signal,         -- 0 if there was none
       account,             -- the account charged
       partition,           -- Slurm's partition
       qos,                 -- quality of service
       work_dir,            -- the working directory
       submit_time,         -- renewed by a requeue
       array_job_id,        -- the array's id
       array_task,          -- the index in the array
       array_pending,       -- the indices, in the one row for tasks not yet started
       het_job_id,          -- the first component's id
       het_offset,          -- the component's number
       nodes,               -- nodes allocated
       node_list,           -- their names, as Slurm folds them
       time_limit_s,        -- NULL if unlimited
       cpus,                -- CPUs allocated
       cpu_s,               -- CPU time used
       coalesce(cpu_s / nullif(elapsed_s * cpus, 0), printed_cpu_efficiency)
           AS cpu_efficiency, -- cpu_s / (elapsed_s * cpus)
       mem_limit_bytes,     -- memory allocated, over all nodes
       mem_peak_bytes,      -- in the largest step, the tasks' peaks added up
       max_rss_bytes,       -- the largest peak of one task
       coalesce(1.0 * mem_peak_bytes / nullif(mem_limit_bytes, 0), printed_mem_efficiency)
           AS mem_efficiency, -- mem_peak_bytes / mem_limit_bytes
       gpus,                -- GPUs allocated
       coalesce(gpu_load / nullif(gpus, 0), printed_gpu_efficiency)
           AS gpu_efficiency, -- the mean number of busy GPUs / gpus
       gpu_mem_limit_bytes, -- memory of a GPU, where a report gives it
       gpu_mem_peak_bytes,  -- GPU memory used
       energy_j,            -- of the whole nodes
       gpu_energy_j,        -- of the GPUs, from sprofile
       slurm_read_bytes,    -- through read calls of any kind; never part of read_bytes
       slurm_written_bytes  -- likewise
FROM job;

CREATE VIEW steps AS
-- One row per Slurm step.
SELECT j.id AS job,          -- the job's key
       j.job_id,             -- the scheduler's raw id
       s.step,               -- 0, 1, ..., batch or extern
       s.name,               -- the step's name
       s.state,              -- Slurm's state, as one word
       s.exit_code,          -- as sacct shows it
       s.exit_signal,        -- 0 if there was none
       s.start_time,         -- when it began
       s.end_time,           -- when it ended
       s.elapsed_s,          -- run time
       s.nodes,              -- nodes used
       s.node_list,          -- their names, as Slurm folds them
       s.tasks,              -- tasks started
       s.cpus,               -- CPUs allocated
       s.cpu_s,              -- CPU time used
       s.cpu_s / nullif(s.elapsed_s * s.cpus, 0)
           AS cpu_efficiency, -- cpu_s / (elapsed_s * cpus)
       s.mem_peak_bytes,     -- the tasks' peaks added up
       s.max_rss_bytes,      -- the largest peak of one task
       s.gpus,               -- GPUs allocated
       s.gpu_load,           -- the mean number of busy GPUs
       s.gpu_mem_peak_bytes, -- GPU memory used
       s.energy_j,           -- of the whole nodes, so not to be added over steps
       s.read_bytes AS slurm_read_bytes,      -- through read calls of any kind, over all tasks
       s.written_bytes AS slurm_written_bytes -- likewise
FROM job j
JOIN step s NOT INDEXED
  ON s.id BETWEEN j.id << 32 AND (j.id << 32) + 0xffffffff AND j.id = s.id >> 32
WHERE s.step IS NOT NULL;

CREATE VIEW nodes AS
-- One row per job and node that sprofile reported on.
SELECT j.id AS job,           -- the job's key
       j.job_id,              -- the scheduler's raw id
       s.host,                -- the node's name
       s.elapsed_s,           -- run time when the report was made
       s.cpus,                -- the job's CPUs on this node
       s.cpu_s / nullif(s.elapsed_s, 0)
           AS cpu_load,       -- the mean number of busy CPUs
       s.mem_limit_bytes,     -- the job's limit on this node
       s.mem_peak_bytes,      -- page cache included
       s.gpus,                -- the job's GPUs on this node
       s.gpu_load,            -- the mean number of busy GPUs
       s.gpu_mem_limit_bytes, -- of the smallest GPU
       s.gpu_mem_peak_bytes   -- the largest peak on one GPU
FROM job j
JOIN step s NOT INDEXED
  ON s.id BETWEEN j.id << 32 AND (j.id << 32) + 0xffffffff AND j.id = s.id >> 32
WHERE s.step IS NULL;

CREATE VIEW samples AS
-- One row per value in a Slurm profile or polled sstat. CPU time and I/O are those of the interval
-- just ended. A node's metrics (power_w, fs_*, net_*) are repeated under every running step.
SELECT j.id AS job, -- the job's key
       j.job_id,    -- the scheduler's raw id
       r.step,      -- 0, 1, ... or batch
       r.host,      -- the node's name
       r.task,      -- NULL for a node's metric, and for sstat's sum over a step
       s.sample_time + js.shift_s AS sample_time, -- when it was measured
       s.step_s,    -- seconds since the step began on that node
       m.name AS metric, -- cpu_s, cpu_load, rss_bytes, read_bytes, written_bytes, gpu_load, ...
       CASE m.id WHEN 0 THEN s.cpu_s WHEN 1 THEN cpu_load WHEN 2 THEN rss_bytes WHEN 3 THEN vm_bytes
           WHEN 4 THEN page_faults WHEN 5 THEN s.read_bytes WHEN 6 THEN s.written_bytes
           WHEN 7 THEN s.gpu_load WHEN 8 THEN gpu_mem_bytes WHEN 9 THEN power_w
           WHEN 10 THEN fs_reads WHEN 11 THEN fs_read_bytes WHEN 12 THEN fs_writes
           WHEN 13 THEN fs_written_bytes WHEN 14 THEN net_in_packets WHEN 15 THEN net_in_bytes
           WHEN 16 THEN net_out_packets WHEN 17 THEN net_out_bytes
       END AS value -- in the unit that the metric's name gives; a load is a number of busy units
FROM job j
JOIN job_series js NOT INDEXED
  ON js.id BETWEEN j.id << 32 AND (j.id << 32) + 0xffffffff AND j.id = js.id >> 32
CROSS JOIN series r ON r.id = js.series
CROSS JOIN sample s NOT INDEXED ON s.id BETWEEN r.first_sample AND r.last_sample AND s.series = r.id
CROSS JOIN metric m
WHERE coalesce(s.sample_time >= js.from_time, 1) AND coalesce(s.sample_time <= js.to_time, 1)
  AND value IS NOT NULL;

CREATE VIEW warnings AS
-- One row per thing lost or doubted.
SELECT i.id AS input, -- the input's key
       i.path,        -- the input's path
       jl.job,        -- the job's key, if the input is a log
       j.job_id,      -- the scheduler's raw id
       CASE w.severity WHEN 0 THEN 'doubt' WHEN 1 THEN 'incomplete' ELSE 'damage' END
           AS severity, -- doubt; incomplete: the recording lacks data; damage: the file does
       w.code,        -- a short, stable name
       w.message,     -- the place and the cause
       w.advice       -- what to change for next time
FROM input i
JOIN warning w NOT INDEXED
  ON w.id BETWEEN i.id << 32 AND (i.id << 32) + 0xffffffff AND i.id = w.id >> 32
LEFT JOIN job_log jl ON jl.log = i.id
LEFT JOIN job j ON j.id = jl.job
WHERE i.id <= (SELECT grouped FROM last_import)
  AND (jl.log IS NULL OR jl.shown_as = jl.log OR (jl.shown_as IS NOT NULL AND w.severity = 2))
UNION ALL
SELECT i.id, i.path, NULL, u.job_id, 'doubt', 'unclear-job',
       'it fits several jobs' || coalesce(' with id ' || u.job_id, '') || ' and was joined to none',
       'Dump Cluster, User, Submit and Start too, or name the zone with --timezone.'
FROM unclear_claim u
JOIN input i ON i.id = u.id >> 32
GROUP BY i.id, u.job_id;
