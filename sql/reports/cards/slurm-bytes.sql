-- fact: Slurm: [{read_bytes} read][, {written_bytes} written][{?components}, over
--    {components:component}]{?known}, pipes and libraries included
-- fact: Unlogged: {?much}[{?reads}{unlogged_read_bytes} ({read_share}) of what Slurm saw read]
--   [{?reads}{?writes} and ][{?writes}{unlogged_written_bytes} ({written_share}) of what Slurm saw
--    written] is in no log: the job script, untraced programs or pipes did it
-- "Much" is a tenth, and more than the few MiB that starting any program reads.
SELECT *, reads OR writes AS much FROM (
  SELECT *, 1.0 * unlogged_read_bytes / read_bytes AS read_share,
         1.0 * unlogged_written_bytes / written_bytes AS written_share,
         coalesce(read_bytes, written_bytes) NOT NULL AS known,
         logs AND unlogged_read_bytes >= max(read_bytes / 10, 8 << 20) AS reads,
         logs AND unlogged_written_bytes >= max(written_bytes / 10, 8 << 20) AS writes
  FROM (
    SELECT sum(c.slurm_read_bytes) AS read_bytes, sum(c.slurm_written_bytes) AS written_bytes,
           sum(c.logs) AS logs, nullif(count(c.het_job_id), 1) AS components,
           {reports/parts/unlogged-reads} AS unlogged_read_bytes,
           {reports/parts/unlogged-writes} AS unlogged_written_bytes
    FROM job c
    WHERE c.id IN (SELECT c.id FROM job j CROSS JOIN job c ON {reports/parts/components}
                   WHERE {jobs})))
