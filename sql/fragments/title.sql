-- The selected job's name, for headings.
SELECT CASE WHEN count(*) = 1 THEN 'job ' || {job_label}
            WHEN j.array_job_id NOT NULL THEN 'array ' || j.array_job_id
            ELSE 'job ' || coalesce(j.het_job_id, j.job_id) END
       || coalesce(' (' || nullif(trim(coalesce(max(coalesce(j.name, j.program)), '')
                                       || CASE count(*) WHEN 1 THEN '' ELSE ', ' || count(*) || ' jobs' END,
                                       ', '), '') || ')', '')
FROM job j WHERE {jobs}
