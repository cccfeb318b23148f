-- precedence: 50
-- The file system moved at least twice what the program asked a library for, as data sieving does
-- when it reads, changes and writes back whole ranges. The other ranks wait for that work, but the
-- claim shrinks once the file system holds under a quarter of the program's wait.
SELECT CASE WHEN more_read THEN 1 - asked_read_bytes / read_bytes END * min(1, 4 * base_s / top_s) AS read_part,
       CASE WHEN more_written THEN 1 - asked_written_bytes / written_bytes END * min(1, 4 * base_s / top_s) AS write_part,
       0 AS meta_part,
       CASE WHEN more_written
            THEN printf('The program wrote [%f B] but the file system was sent [%f B]: %.1f times as much.',
                        asked_written_bytes, written_bytes, written_bytes / asked_written_bytes)
            ELSE printf('The program asked for [%f B] but [%f B] were read: %.1f times as much.',
                        asked_read_bytes, read_bytes, read_bytes / asked_read_bytes) END AS evidence,
       'Make each request cover a range with no holes, by moving all variables or records in one call, and match '
       || 'HDF5 chunks to the requests. To stop MPI-IO from filling holes, put "romio_ds_'
       || CASE WHEN more_written THEN 'write' ELSE 'read' END || ' disable" in the file that ROMIO_HINTS names.' AS advice
FROM (SELECT asked_read_bytes > 0 AND read_bytes >= 2 * asked_read_bytes AS more_read,
             asked_written_bytes > 0 AND written_bytes >= 2 * asked_written_bytes AS more_written)
WHERE top_layer >= 4 AND NOT upper_is_short AND (more_read OR more_written)
