CASE WHEN j.array_task NOT NULL THEN j.array_job_id || '_' || j.array_task
     WHEN j.array_pending NOT NULL THEN j.array_job_id || '_[' || j.array_pending || ']'
     WHEN j.het_offset NOT NULL THEN j.het_job_id || '+' || j.het_offset
     ELSE coalesce(j.job_id, '@' || j.id) || '' END
