-- title: What changed from A to B
-- order: position
SELECT a.metric, a.value AS a, b.value AS b, b.value - a.value AS change,
       1.0 * b.value / a.value AS ratio, a.incomplete AS a_incomplete, b.incomplete AS b_incomplete,
       a.position
-- Without the limits, SQLite 3.26 takes like-named parts of the two sides for one.
FROM (SELECT * FROM (
{a}) LIMIT -1 OFFSET 0) a
JOIN (SELECT * FROM (
{b}) LIMIT -1 OFFSET 0) b ON b.position = a.position
WHERE coalesce(a.value, b.value) NOT NULL
