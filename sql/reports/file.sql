-- title: The jobs that touched a file, earliest first
-- order: start_time IS NULL, start_time, written_bytes > 0 DESC, job_id, job, path
-- table: id, access, path?, read_bytes, written_bytes, start_time, user, program, processes, read_s, write_s, meta_s
-- cards: file
-- empty: no-such-file
SELECT j.id AS job, j.job_id, {job_label} AS id, j.user, coalesce(j.program, j.name) AS program,
       j.start_time, j.end_time, p.text AS path,
       CASE WHEN f.read_bytes > 0 AND f.written_bytes > 0 THEN 'read+write'
            WHEN f.read_bytes > 0 THEN 'read' WHEN f.written_bytes > 0 THEN 'write'
            ELSE 'no data' END AS access,
       f.read_bytes, f.written_bytes, f.reads, f.writes, f.opens, f.read_s, f.write_s, f.meta_s,
       f.processes, f.incomplete
{all_layers}FROM path p CROSS JOIN job_file f ON f.path = p.id
{by_layer}FROM {files} f CROSS JOIN path p ON p.id = f.path
CROSS JOIN job j ON j.id = f.job
WHERE {jobs} AND {named}
  AND {glob}
