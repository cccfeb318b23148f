-- precedence: 81
-- Writes of under 1 MiB jump about. Half of a random order goes backwards, so a quarter is the mark.
-- Darshan counts the first write after an open as backwards too, and that is taken off. So that going
-- back to one header does not count, the file must be many writes long.
SELECT 0 AS read_part,
       max(small_write_part, 1048576 / (1048576 + write_size)) AS write_part,
       seek_part * writes / (reads + writes) AS meta_part,
       printf('%,d writes of [%f B] on average jumped about in [%f F]: %.0f%% went backwards%s.',
              writes, write_size, files, 100 * backward_writes / writes,
              CASE WHEN backward_writes < 0.9 * writes THEN ', as half would in a random order'
                   ELSE ' or to the same place' END) AS evidence,
       'Gather the data in memory and write it in order of offset, or build the file in node-local $TMPDIR and '
       || 'copy it when it is whole.' AS advice
WHERE writes >= 50 AND write_size < 1048576 AND backward_writes - max(opens, uses) >= writes / 4
  AND write_extent >= 16 * write_size * file_rows
