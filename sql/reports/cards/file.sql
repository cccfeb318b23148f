-- say: [{path}][{paths:file}]: written by {writers:job}, read by {readers:job}.
-- say: {?incomplete}A job's log is incomplete, so its figures are "at least"; its --summary says
--    what to change.
SELECT CASE count(DISTINCT path) WHEN 1 THEN path END AS path,
       nullif(count(DISTINCT path), 1) AS paths, max(incomplete) AS incomplete,
       count(DISTINCT CASE WHEN written_bytes > 0 THEN job END) AS writers,
       count(DISTINCT CASE WHEN read_bytes > 0 THEN job END) AS readers
FROM (
{reports/file})
