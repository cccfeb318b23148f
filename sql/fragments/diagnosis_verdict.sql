-- The facts that open a diagnosis. The shares of the time are those of all processes together.
SELECT sum(logs) AS logs, sum(io_s) AS io_s, total(CASE WHEN io_s NOT NULL THEN run_s END) AS run_s,
       (SELECT total(coalesce(j.read_bytes, 0) + coalesce(j.written_bytes, 0)) FROM job j WHERE {jobs}) AS bytes,
       read_s, write_s, meta_s, max(incomplete) AS incomplete,
       (SELECT p.text FROM {diagnosis_groups} k CROSS JOIN io_group g ON g.id = k.id CROSS JOIN path p ON p.id = g.path
        WHERE g.alone AND g.counts & 4 ORDER BY g.io_s DESC, p.text LIMIT 1) AS longest_path,
       count(io_s) = 1 AND sum(io_s) > 1.001 * slowest_s AS in_turn
FROM {diagnosis_runs},
     (SELECT total(l.read_s) AS read_s, total(l.write_s) AS write_s, total(l.meta_s) AS meta_s,
             max(l.slowest_read_s + l.slowest_write_s + l.slowest_meta_s) AS slowest_s
      FROM job j
      CROSS JOIN job_log jl ON jl.job = j.id AND jl.shown_as = jl.log
      CROSS JOIN log l ON l.id = jl.log
      WHERE {jobs})
