-- Whether the selected jobs are all tasks of one array.
SELECT NOT EXISTS (SELECT 1 FROM job j WHERE {jobs} AND coalesce(j.array_job_id, -1) IS NOT
                     (SELECT j.array_job_id FROM job j WHERE {jobs} LIMIT 1))
