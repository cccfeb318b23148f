NOT EXISTS (SELECT 1 FROM nodes n WHERE n.job = e.job AND n.mem_peak_bytes NOT NULL) -- not sprofile's
