-- order: coalesce(read_bytes, 0) + coalesce(written_bytes, 0) DESC, path
-- table: path, read_bytes, written_bytes, read_s, write_s, meta_s, processes
-- more: -
SELECT * FROM (
{reports/top-files})
WHERE read_bytes > 0 OR written_bytes > 0
