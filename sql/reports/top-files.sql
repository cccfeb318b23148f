-- title: Files by bytes read and written
-- order: coalesce(read_bytes, 0) + coalesce(written_bytes, 0) DESC, CASE WHEN read_bytes OR written_bytes THEN 0 ELSE coalesce(opens > 0, 1) * 1e9 + coalesce(meta_s, 0) END DESC, path
-- table: path, kind?, read_bytes, written_bytes, reads, writes, read_s, write_s, meta_s, processes, jobs?
-- note: Times are summed over processes.
-- empty: no-files
SELECT p.text AS path,
       CASE max(f.kind) WHEN 0 THEN 'data' WHEN 1 THEN 'software' ELSE 'other' END AS kind,
       max((SELECT nullif(mount, '') FROM place WHERE id = f.place)) AS mount,
       sum(f.read_bytes) AS read_bytes, sum(f.written_bytes) AS written_bytes,
       sum(f.reads) AS reads, sum(f.writes) AS writes, sum(f.opens) AS opens,
       sum(f.read_s) AS read_s, sum(f.write_s) AS write_s, sum(f.meta_s) AS meta_s,
       sum(f.processes) AS processes, count(*) AS jobs, sum(f.incomplete) > 0 AS incomplete
FROM {files} f
CROSS JOIN path p ON p.id = f.path
WHERE {shown}
  AND f.path IN ({leading_files} LIMIT {leaders})
GROUP BY f.path
