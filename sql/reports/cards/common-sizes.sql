-- list: Sizes: [{layer} ]{size} B ({calls:call})
WITH sized AS (
  SELECT f.* FROM {reports/parts/logs}
  CROSS JOIN log_layer f NOT INDEXED ON f.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff
  WHERE {jobs} AND {shown} AND size1 NOT NULL
    AND f.layer = {layer}
    -- The sums of a layer cannot be narrowed by name.
    AND NOT EXISTS (SELECT {glob} FROM (SELECT '' AS text) p)
), summed AS (
  SELECT layer, CASE column1 WHEN 1 THEN size1 WHEN 2 THEN size2 WHEN 3 THEN size3 ELSE size4 END AS size,
         sum(CASE column1 WHEN 1 THEN calls1 WHEN 2 THEN calls2 WHEN 3 THEN calls3 ELSE calls4 END) AS calls
  FROM sized CROSS JOIN (VALUES (1), (2), (3), (4))
  WHERE layer = (SELECT min(layer) FROM sized) AND size NOT NULL
  GROUP BY size ORDER BY 3 DESC, size LIMIT 4
)
-- The first row names the layer. A window function here would crash SQLite 3.26.
SELECT size, calls, (SELECT name FROM layer y WHERE y.id = s.layer
                     AND s.size = (SELECT size FROM summed ORDER BY calls DESC, size LIMIT 1)) AS layer
FROM summed s ORDER BY calls DESC, size
