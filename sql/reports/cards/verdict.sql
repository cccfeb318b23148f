-- say: {!logs}There is no Darshan log or trace of this job, so its I/O cannot be diagnosed.
-- say: {?untimed}The logs do not say how long any I/O took, so it cannot be diagnosed.
-- say: I/O took [{?incomplete}at least ]{io_s}[ of {run_s} ({io_share})][{!in_turn}, in the slowest process][{?in_turn}, in processes
--    that ran in turn].
SELECT *, io_s / run_s AS io_share, logs AND io_s IS NULL AS untimed FROM (
{diagnosis_verdict})
