-- Software and other files, by kind. A file counts once per job.
{whole}SELECT 1, total(software_files), total(software_read_bytes), total(software_written_bytes)
{whole}FROM job j WHERE {jobs}
{whole}UNION ALL
{whole}SELECT 2, total(other_files), total(other_read_bytes), total(other_written_bytes)
{whole}FROM job j WHERE {jobs}
{narrowed}SELECT kind, count(*), total(read_bytes), total(written_bytes)
{narrowed}FROM {files} f WHERE kind > 0 GROUP BY kind
