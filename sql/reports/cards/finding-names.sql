-- list: Findings: {finding} ({cost_s})
SELECT * FROM (
{findings})
