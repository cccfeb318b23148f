(
  -- The counters of the selected jobs' data files. Groups of files cannot be narrowed by name.
  SELECT g.*, CASE WHEN g.process IS NULL THEN l.processes ELSE 1 END * g.files AS starts,
         j.incomplete,
         NOT EXISTS (SELECT 1 FROM warning w NOT INDEXED WHERE w.code = 'doubtful-offsets'
                     AND w.id BETWEEN l.id << 32 AND (l.id << 32) + 0xffffffff) AS true_offsets,
         {all_layers}g.counts AS counted
         {by_layer}15 AS counted
  FROM {reports/parts/logs} CROSS JOIN log l ON l.id = jl.log
  CROSS JOIN io_group g NOT INDEXED ON g.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff
  WHERE {jobs} AND EXISTS (SELECT 1 FROM (SELECT g.kind) f WHERE {shown})
    AND g.layer = {layer}
    AND NOT EXISTS (SELECT {glob} FROM (SELECT '' AS text) p)
)
