-- list: Time in: {category} {self_s}[ ({time_share})][{?last}, summed over processes]
SELECT category, self_s, self_s / sum(self_s) OVER () AS time_share,
       row_number() OVER (ORDER BY self_s, category DESC) = 1 AS last
FROM (SELECT f.category, sum(f.self_s) AS self_s FROM {reports/parts/function-rows} GROUP BY 1)
ORDER BY self_s DESC, category
