-- list: Functions: {name} {self_s}
SELECT f.name, sum(f.self_s) AS self_s FROM {reports/parts/function-rows}
GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 4
