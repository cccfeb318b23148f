(c.id = j.id OR (c.het_job_id = j.het_job_id AND c.cluster IS j.cluster
                 AND coalesce(abs(c.start_time - j.start_time) < 60, 1)))
