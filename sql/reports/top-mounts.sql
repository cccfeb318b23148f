-- title: File systems by bytes read and written
-- order: coalesce(read_bytes, 0) + coalesce(written_bytes, 0) DESC, read_s + write_s + meta_s DESC, mount, fs_type
-- table: mount, fs_type, files, read_bytes, written_bytes, read_s, write_s, meta_s, jobs?, reads, writes, opens
-- note: Times are summed over processes.
-- empty: no-files
-- Where a log names no mount point, the type of file system may still be known.
WITH keyed AS (SELECT id, CASE mount WHEN '' THEN fs_type ELSE mount END AS key, mount, fs_type FROM place)
SELECT mount, fs_type, files, read_bytes, written_bytes, reads, writes,
       opens, read_s, write_s, meta_s, jobs, incomplete
FROM {reports/parts/by-place}
