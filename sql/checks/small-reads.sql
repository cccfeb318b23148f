-- precedence: 100
-- Reads of up to 100 KiB, whose time goes on the call and not on the bytes. Their number alone
-- means nothing: the claim is the time that they took.
SELECT small_read_part AS read_part, 0 AS write_part,
       seek_part * small_reads / (reads + writes) AS meta_part,
       CASE WHEN small_reads = reads
            THEN printf('%,d reads of [%f B] on average moved [%f B] of [%f F], at [%g s] a call.',
                        reads, read_size, read_bytes, files, read_s / reads)
            ELSE printf('%,d of the %,d reads of [%f F] moved 100 KiB or less; the mean of all is [%f B].',
                        small_reads, reads, files, read_size) END AS evidence,
       CASE WHEN read_size < 0.5
            THEN 'Most of these reads found the end of the file. Sleep between tries, or wait for a message instead.'
            ELSE 'Read 1 MiB or more at a time and take the records from memory. A buffer does it: fread after '
                 || 'setvbuf in C, open(path, "rb", buffering=4 << 20) in Python.' END AS advice
WHERE small_reads >= 50 AND small_reads >= 4 * files AND small_read_part > 0
