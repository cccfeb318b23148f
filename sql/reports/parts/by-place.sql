(
  -- The selected files, added up under the key that `keyed` gives to their place.
  SELECT c.key, CASE min(c.mount) WHEN max(c.mount) THEN nullif(c.mount, '') END AS mount,
         CASE min(c.fs_type) WHEN max(c.fs_type) THEN nullif(c.fs_type, '') END AS fs_type,
         {one_job}sum(f.files) AS files,
         sum(f.read_bytes) AS read_bytes, sum(f.written_bytes) AS written_bytes,
         sum(f.reads) AS reads, sum(f.writes) AS writes, sum(f.opens) AS opens,
         sum(f.read_s) AS read_s, sum(f.write_s) AS write_s, sum(f.meta_s) AS meta_s,
         count(DISTINCT f.job) AS jobs, max(f.incomplete) AS incomplete
  FROM {places} f CROSS JOIN keyed c ON c.id = f.place
  WHERE {shown} GROUP BY c.key
)
{many_jobs}JOIN ( -- A file counts once, however many jobs touched it.
{many_jobs}  SELECT c.key, count(DISTINCT f.path) AS files
{many_jobs}  FROM {files} f CROSS JOIN keyed c ON c.id = f.place WHERE {shown} GROUP BY c.key
{many_jobs}) USING (key)
