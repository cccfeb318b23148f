-- fact: Findings: {?timed}none[{?incomplete} in what was recorded]
SELECT count(io_s + elapsed_s) AND total(files) AS timed, max(incomplete) AS incomplete
FROM job j WHERE {jobs}
