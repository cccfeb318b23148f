-- say: {!logs}No processes are known: they come from a Darshan log or a trace, and none is stored
--    for this job.
-- say: {?logs}No process has recorded I/O[{?narrowed} that passes the filters].
SELECT total(logs) AS logs,
       {whole}0 AS narrowed
       {narrowed}1 AS narrowed
FROM job j WHERE {jobs}
