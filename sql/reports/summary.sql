-- title: Summary
-- order: job
SELECT v.* FROM job j CROSS JOIN jobs v ON v.job = j.id WHERE {jobs}
