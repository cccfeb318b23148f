-- Whether the peak of job j is its largest task's times the number of tasks, which may be far too high.
EXISTS (SELECT 1 FROM step m NOT INDEXED WHERE m.id BETWEEN j.job << 32 AND (j.job << 32) + 0xffffffff
        AND m.mem_peak_bytes = j.mem_peak_bytes AND m.tasks > 1 AND m.mem_peak_bytes = m.max_rss_bytes * m.tasks)
