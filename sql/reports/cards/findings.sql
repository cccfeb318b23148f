-- list: Findings: {finding} ({cost_s})[{?last}; --diagnose says what to change]
SELECT *, row_number() OVER (ORDER BY cost_s, finding DESC) = 1 AS last FROM (
{findings})
ORDER BY cost_s DESC, finding
