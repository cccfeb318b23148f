(
  -- The selected rows of file_io. Without --layer, a figure is there only in the layer that counts.
  SELECT j.id AS job, jl.log, f.*,
         {all_layers}f.counts AS counted
         {by_layer}15 AS counted
  FROM {reports/parts/logs}
  CROSS JOIN file_io f NOT INDEXED ON f.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff
  WHERE {jobs} AND (f.kind < 2 OR {shown})
    AND f.layer = {layer}
    AND EXISTS (SELECT 1 FROM path p WHERE p.id = f.path AND {glob})
)
