(
  -- The selected jobs together, and the least cost that makes a finding.
  SELECT total(io_s) AS io_s, total(run_s) AS run_s, max(incomplete) AS incomplete,
         max(total(run_s) * {least_share}, 0.02) AS least_s
  FROM {diagnosis_runs} WHERE io_s NOT NULL
)
