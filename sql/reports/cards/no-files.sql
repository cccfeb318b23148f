-- say: {!selected}No job passes the filters.
-- say: {?selected}{!logs}No files are known: they come from a Darshan log or a trace, and none is
--    stored for [{?one}this job][{!one}these jobs].
-- say: {?logs}[{?narrowed}No data file passes the filters.][{!narrowed}[{?software}No data files: only
--    software files were recorded.][{!software}No data files were recorded.]]
SELECT count(*) AS selected, count(*) = 1 AS one, total(logs) AS logs,
       total(software_files) AS software,
       {whole}0 AS narrowed
       {narrowed}1 AS narrowed
FROM job j WHERE {jobs}
