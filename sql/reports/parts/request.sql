CASE WHEN suggested_time_s NOT NULL THEN
         printf('%s%02d:%02d:00', coalesce(nullif(suggested_time_s / 86400, 0) || '-', ''),
                suggested_time_s / 3600 % 24, suggested_time_s / 60 % 60) END AS time_option,
       CASE WHEN suggested_mem_bytes >= 8 << 30 THEN ((suggested_mem_bytes + (1 << 30) - 1) >> 30) || 'G'
            ELSE (suggested_mem_bytes >> 20) || 'M' END AS mem_option,
       CASE WHEN suggested_cpus % tasks = 0 THEN suggested_cpus / tasks END AS task_option
