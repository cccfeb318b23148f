-- list: Mounts: [{mount}][{!mount}unnamed][ ({fs_type})]{?known} {bytes} in {files:file}
SELECT mount, fs_type, files, coalesce(read_bytes, 0) + coalesce(written_bytes, 0) AS bytes,
       count(coalesce(mount, fs_type)) OVER () AS known
FROM (
{reports/top-mounts})
ORDER BY bytes DESC, mount LIMIT 3
