  -- The selected jobs, with their totals over the selected files.
  SELECT j.id AS job, j.job_id, j.user, j.uid, coalesce(j.program, j.name) AS program,
         {whole}j.files, j.read_bytes, j.written_bytes,
         {narrowed}t.files, t.read_bytes, t.written_bytes,
         j.processes, j.elapsed_s, j.io_s, j.incomplete, j.cpus, j.slurm_read_bytes,
         j.slurm_written_bytes
  FROM job j
  {narrowed}JOIN {job_totals} t ON t.job = j.id
  WHERE {jobs}
