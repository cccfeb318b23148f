-- precedence: 150
-- A hundred or more opens, stats and idle seeks. A few are a stall and no pattern, and without MPI to
-- crowd the server, calls of ten seconds each are waits for named pipes. Where each call stands for
-- much data, the time is that of close flushing it.
SELECT 0 AS read_part, 0 AS write_part, 1 AS meta_part,
       printf('%,d opens, %,d stats and %,d seeks of [%f F] took [%g s] each on average, to move [%f B].',
              opens, stats, seeks, files, meta_s / (opens + stats + seeks), read_bytes + written_bytes) AS evidence,
       CASE WHEN calls > 2 * (opens + stats) THEN 'Keep the offset in the program, and use pread and pwrite in '
              || 'place of seek and tell.'
            WHEN calls > 10 * uses THEN 'Open each file once and keep it open. Remember what stat said, and do '
                   || 'not poll for files in a tight loop.'
            WHEN sharers > 1 THEN 'Let one process open or stat the file and pass on what it finds (MPI_Bcast), '
                   || 'so that not all ask the metadata server at once.'
            ELSE 'Use fewer files, spread them over several directories, or keep them in node-local $TMPDIR.'
       END AS advice
FROM (SELECT opens + stats + max(0, seeks - reads - writes) AS calls)
WHERE (calls >= 100 OR job_lookups >= 1000 AND meta_s < calls) AND (coalesce(ranks, sharers) > 1 OR meta_s < 10 * calls)
  AND read_bytes + written_bytes < calls * CASE WHEN meta_s > read_s + write_s THEN 16777216 ELSE 1048576 END
