-- precedence: 60
-- A hundred files or more, of under 1 MiB each, that are opened a few times and moved in a few calls.
-- A file that is opened over and over is for `metadata`, and one moved in many calls for `small-*`.
SELECT part AS read_part, part AS write_part, 1 AS meta_part,
       printf('It took %,d opens and %,d stats to use [%f F], of [%f B] on average; %.0f%% of that time was metadata.',
              opens, stats, files, max(read_bytes / max(opens, uses), written_bytes / uses),
              100 * meta_s / (read_s + write_s + meta_s)) AS evidence,
       'Keep the data in a few large files (HDF5, SQLite, Parquet or tar shards), or work in node-local $TMPDIR '
       || 'and move one archive: tar -cf data.tar [dir]' AS advice
FROM (SELECT min(1, 262144 * max(opens, uses) / (read_bytes + written_bytes)) AS part)
WHERE min(small_files, data_files) >= 100 AND read_bytes + written_bytes BETWEEN 1 AND 1048576 * uses - 1
  AND opens + stats <= min(20 * uses, 8 * max(uses, reads + writes)) AND reads + writes <= 32 * max(opens, uses)
  -- Without MPI, opens that block for ten seconds each are those of named pipes.
  AND (coalesce(ranks, sharers) > 1 OR meta_s < 10 * max(opens + stats, uses))
