-- precedence: 80
-- Reads of under 1 MiB jump about. Half of a random order goes backwards, so a quarter is the mark.
-- Darshan counts the first read after an open as backwards too, and that is taken off. So that going
-- back to one header does not count, the file must be many reads long.
SELECT max(small_read_part, 1048576 / (1048576 + read_size)) AS read_part,
       0 AS write_part,
       seek_part * reads / (reads + writes) AS meta_part,
       printf('%,d reads of [%f B] on average jumped about in [%f F]: %.0f%% went backwards%s.',
              reads, read_size, files, 100 * backward_reads / reads,
              CASE WHEN backward_reads < 0.9 * reads THEN ', as half would in a random order'
                   ELSE ' or to the same place' END) AS evidence,
       'Sort the reads by offset and merge neighbours, or read the file once into memory or node-local $TMPDIR. '
       || 'To shuffle samples, shuffle large blocks and then shuffle within a buffer.' AS advice
WHERE reads >= 50 AND read_size < 1048576 AND backward_reads - max(opens, uses) >= reads / 4
  AND read_extent >= 16 * read_size * file_rows
