-- precedence: 101
-- Writes of up to 100 KiB, whose time goes on the call and not on the bytes. Their number alone
-- means nothing: the claim is the time that they took.
SELECT 0 AS read_part, small_write_part AS write_part,
       seek_part * small_writes / (reads + writes) AS meta_part,
       CASE WHEN small_writes = writes
            THEN printf('%,d writes of [%f B] on average moved [%f B] of [%f F], at [%g s] a call.',
                        writes, write_size, written_bytes, files, write_s / writes)
            ELSE printf('%,d of the %,d writes of [%f F] moved 100 KiB or less; the mean of all is [%f B].',
                        small_writes, writes, files, write_size) END AS evidence,
       'Gather the records and write 1 MiB or more at a time. A buffer does it, if it is not flushed after each '
              || 'record: '
       || 'fwrite after setvbuf in C, open(path, "wb", buffering=4 << 20) in Python.' AS advice
WHERE small_writes >= 50 AND small_writes >= 4 * files AND small_write_part > 0
