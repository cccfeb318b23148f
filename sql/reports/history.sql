-- title: This run and earlier runs of its program
-- order: start_time DESC, job_id DESC, job DESC
-- table: id, start_time, elapsed_s, io_s, read_bytes, written_bytes, io_bytes_per_s, processes, state, user?, io_share, files
-- cards: history
SELECT r.*,
       {whole}(read_bytes + written_bytes) / io_s AS io_bytes_per_s,
       {narrowed}NULL AS io_bytes_per_s,
       r.job IN (SELECT id FROM job j WHERE {this}) AS this_run
FROM (
{reports/jobs}) r
