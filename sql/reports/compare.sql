-- title: What changed from A to B
-- order: position
SELECT a.metric, a.value AS a, b.value AS b, b.value - a.value AS change,
       1.0 * b.value / a.value AS ratio, a.incomplete AS a_incomplete, b.incomplete AS b_incomplete,
       a.position
FROM (
{a}) a
JOIN (
{b}) b ON b.position = a.position
WHERE coalesce(a.value, b.value) NOT NULL
