-- title: Processes, slowest first
-- order: rest, io_s DESC, coalesce(read_bytes, 0) + coalesce(written_bytes, 0) DESC, start_time, rank, host, pid
-- table: id?, rank?, pid, host, read_bytes, written_bytes, io_s, read_s, write_s, meta_s, program?, elapsed_s?, start_time?, note
-- cards: processes
-- empty: no-processes
{narrowed}WITH part AS (
{narrowed}{reports/parts/process-files})
SELECT j.id AS job, j.job_id, {job_label} AS id, l.id AS log, l.program, p.rank, p.pid, p.host,
       l.origin_time + l.start_s AS start_time, l.elapsed_s,
       {whole}p.read_bytes, p.written_bytes, p.read_s, p.write_s, p.meta_s, p.io_s,
       {whole}p.io_s / l.elapsed_s AS io_share, p.estimated, p.rest,
       {whole}CASE WHEN p.rest THEN 'shared' END AS note,
       {narrowed}f.read_bytes, f.written_bytes, f.read_s, f.write_s, f.meta_s, f.io_s,
       {narrowed}f.io_s / l.elapsed_s AS io_share, 0 AS estimated, p.id IS NULL AS rest,
       {narrowed}CASE WHEN p.id IS NULL THEN 'shared' END AS note,
       l.incomplete
{whole}FROM {reports/parts/logs}
{whole}CROSS JOIN process p NOT INDEXED ON p.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff
{whole}CROSS JOIN log l ON l.id = jl.log
{whole}WHERE {jobs}
{narrowed}FROM part f CROSS JOIN job j ON j.id = f.job CROSS JOIN log l ON l.id = f.log
{narrowed}LEFT JOIN process p ON p.id = f.process
