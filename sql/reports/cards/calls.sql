-- fact: {label}: {?calls}[{?incomplete}at least ]{calls}[, mean {mean_bytes}][ ({sizes})]
--   [; {sequential_share} sequential][{?gaps}, {consecutive_share} consecutive]
-- A process's first call on a file follows no other, so it is neither in order nor out of it.
WITH side (position, label, calls, bytes, incomplete, sequential, consecutive, followers,
           b0, b1, b2, b3, b4, b5, b6, b7, b8, b9) AS (
  SELECT 1, 'Reads', sum(reads), sum(read_bytes), max(incomplete), sum(sequential_reads),
         sum(consecutive_reads), min(true_offsets) * sum(max(reads - starts, sequential_reads)),
         sum(reads_100), sum(reads_1k), sum(reads_10k), sum(reads_100k), sum(reads_1m),
         sum(reads_4m), sum(reads_10m), sum(reads_100m), sum(reads_1g), sum(reads_more)
  FROM {reports/parts/groups} WHERE counted & 1
  UNION ALL
  SELECT 2, 'Writes', sum(writes), sum(written_bytes), max(incomplete), sum(sequential_writes),
         sum(consecutive_writes), min(true_offsets) * sum(max(writes - starts, sequential_writes)),
         sum(writes_100), sum(writes_1k), sum(writes_10k), sum(writes_100k), sum(writes_1m),
         sum(writes_4m), sum(writes_10m), sum(writes_100m), sum(writes_1g), sum(writes_more)
  FROM {reports/parts/groups} WHERE counted & 2
), bin (number, name) AS (
  VALUES (0, '0-100 B'), (1, '100 B-1 KiB'), (2, '1-10 KiB'), (3, '10-100 KiB'),
         (4, '100 KiB-1 MiB'), (5, '1-4 MiB'), (6, '4-10 MiB'), (7, '10-100 MiB'),
         (8, '100 MiB-1 GiB'), (9, '1 GiB and over')
)
SELECT label, calls, incomplete, 1.0 * bytes / calls AS mean_bytes,
       1.0 * sequential / followers AS sequential_share,
       1.0 * consecutive / followers AS consecutive_share,
       20 * (sequential - consecutive) > followers AS gaps,
       (SELECT group_concat(printf('%.0f%% at %s', percent, name), ', ') FROM (
          SELECT name, 100.0 * CASE number WHEN 0 THEN b0 WHEN 1 THEN b1 WHEN 2 THEN b2
                   WHEN 3 THEN b3 WHEN 4 THEN b4 WHEN 5 THEN b5 WHEN 6 THEN b6 WHEN 7 THEN b7
                   WHEN 8 THEN b8 ELSE b9 END / calls AS percent
          FROM bin WHERE percent >= 5 ORDER BY percent DESC, number LIMIT 3)) AS sizes
FROM side ORDER BY position
