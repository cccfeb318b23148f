-- precedence: 30
-- A process syncs a file ten times or more, with little written in between. A trace times its
-- syncs. Darshan counts them as write time, so there a sync is weighed as 16 MiB and a call as 2 KiB.
SELECT 0 AS read_part,
       coalesce(nullif(sync_s, 0) / write_s,
                syncs / (syncs + max(written_bytes, 2048 * writes) / 16777216)) AS write_part,
       0 AS meta_part,
       printf('%,d syncs of [%f F], one for every [%f B] written (%,d writes).',
              syncs, files, written_bytes / syncs, writes) AS evidence,
       'Call fsync, fdatasync or MPI_File_sync once for each checkpoint, or before closing, and not after each '
              || 'write. Open without O_SYNC and O_DSYNC.' AS advice
WHERE syncs >= 10 * uses AND written_bytes <= 16777216 * syncs
