-- fact: Command: {command}
-- fact: Data: {?files}[{?incomplete}at least ][{read_bytes} read][{?both} and ]
--   [{written_bytes} written][{!either}unknown amounts] in {files:file}[{?narrowed} that pass the filters][{?many}, counted per job]
-- fact: Data: {?logs}{!files}[{?narrowed}no file passes the filters][{!narrowed}no file I/O was recorded]
-- fact: Data: {!logs}{?ran}files unknown: no Darshan log or trace of this job is stored
-- fact: Software: {?software_files}[{software_read_bytes} of that read from ]
--   {software_files:library or module file}[{?only_software}; no data file was recorded]
-- fact: Files: [{read_only_files} only read][, {write_only_files} only written]
--   [, {read_write_files} read and written][, {idle_files} with no data moved]
--   [{?reread}; {passes} pass[{?passes_differ}es] over {distinct_bytes}]
SELECT CASE WHEN length(max(command)) > {longest} THEN substr(max(command), 1, {longest} - 4) || ' ...'
            ELSE max(command) END AS command,
       sum(logs) AS logs, count(files) > 1 AS many,
       max(incomplete) AS incomplete, max(state IS NOT 'PENDING') AS ran,
       sum(files) AS files, sum(read_bytes) AS read_bytes, sum(written_bytes) AS written_bytes,
       count(read_bytes) AND count(written_bytes) AS both,
       count(read_bytes) OR count(written_bytes) AS either,
       sum(software_files) AS software_files, sum(software_read_bytes) AS software_read_bytes,
       sum(software_files) = sum(files) AS only_software,
       nullif(sum(read_only_files), 0) AS read_only_files,
       nullif(sum(write_only_files), 0) AS write_only_files,
       nullif(sum(read_write_files), 0) AS read_write_files,
       nullif(sum(idle_files), 0) AS idle_files, count(reread_bytes) AS reread,
       sum(data_read_bytes) - sum(reread_bytes) AS distinct_bytes,
       round(1.0 * sum(data_read_bytes) / (sum(data_read_bytes) - sum(reread_bytes)), 1) AS passes,
       20 * sum(reread_bytes) >= sum(data_read_bytes) - sum(reread_bytes) AS passes_differ,
       {whole}0 AS narrowed
       {narrowed}1 AS narrowed
FROM (
{reports/summary})
