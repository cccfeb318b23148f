(
  -- The rows of io_group, each with the subject that it belongs to. A slow file that processes share
  -- is a subject of its own. Other files go by name pattern, but those that were used in different
  -- ways, or through different layers, are kept apart. All software is one subject.
  SELECT j.id AS job, jl.log, g.id, g.process, g.counts, g.io_s, g.read_s, g.write_s, g.meta_s,
         -- A trace may have watched one direction only.
         coalesce(g.read_bytes, 0) + coalesce(g.written_bytes, 0) AS bytes,
         coalesce(g.read_s, 0) + coalesce(g.write_s, 0) + coalesce(g.meta_s, 0) AS summed_s,
         -- A file that both POSIX and STDIO saw is one file.
         g.files * (g.counts & 8 AND NOT (g.layer = 1 AND g.layers & 1)) AS own_files,
         CASE WHEN g.kind = 1 THEN ''
              WHEN g.alone AND (SELECT processes FROM job_file WHERE id = (j.id << 32) + g.path) > 1
                THEN g.path
              ELSE CASE WHEN g.layers & (g.layers - 1) THEN 'layers ' || g.layers
                        ELSE printf('%d%d%d%d%d%d', g.layer, g.reads > 0, g.read_bytes / g.reads < 102400,
                                    g.written_bytes / g.writes < 102400, g.syncs >= 10,
                                    g.sequential_reads < 0.75 * g.reads - g.opens) END
                   || (SELECT pattern FROM place WHERE id = g.place)
         END AS subject
  FROM job j
  CROSS JOIN job_log jl ON jl.job = j.id AND jl.shown_as = jl.log
  CROSS JOIN io_group g NOT INDEXED ON g.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff
  WHERE {jobs} AND g.kind < 2
    AND g.layers >> {layer} & 1
    AND EXISTS (SELECT 1 FROM path p WHERE p.id = g.path AND {glob})
)
