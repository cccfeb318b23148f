CASE WHEN s NOT NULL THEN printf('%s%02d:%02d:00', coalesce(nullif(s / 86400, 0) || '-', ''),
                                                 s / 3600 % 24, s / 60 % 60) END
