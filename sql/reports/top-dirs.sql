-- title: Directories by bytes read and written
-- order: coalesce(read_bytes, 0) + coalesce(written_bytes, 0) DESC, read_s + write_s + meta_s DESC, dir
-- table: dir, files, read_bytes, written_bytes, read_s, write_s, meta_s, jobs?, reads, writes, opens
-- note: A directory counts the files directly in it. Times are summed over processes.
-- empty: no-files
WITH keyed AS (SELECT id, dir AS key, mount, fs_type FROM place)
SELECT nullif(key, '') AS dir, mount, files, read_bytes, written_bytes, reads, writes,
       opens, read_s, write_s, meta_s, jobs, incomplete
FROM {reports/parts/by-place}
