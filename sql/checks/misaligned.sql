-- precedence: 110
-- Processes interleave writes that start off the boundaries of stripes or blocks, so neighbours fight
-- over each lock. Only a write's ends suffer: the claim is one block a write, and half at most.
-- Reads take no such locks, and the cache joins writes that follow one another.
SELECT 0 AS read_part, min(0.5, part * alignment / write_size) AS write_part, 0 AS meta_part,
       printf('%.0f%% of the calls started off a [%f B] boundary, while %,d processes interleaved %,d writes of '
              || '[%f B] on average.',
              100 * part, alignment, sharers, writes, write_size) AS evidence,
       printf('Pad headers and records to multiples of %d bytes. For HDF5 call H5Pset_alignment(fapl, %d, %d); '
              || 'for MPI-IO use collective writes with the hint striping_unit=%d.',
              alignment, alignment / 2, alignment, alignment) AS advice
FROM (SELECT min(1, misaligned / (reads + writes)) AS part)
WHERE sharers > 1 AND part >= 0.5 AND writes >= 50 AND write_size > 102400
  AND scattered_writes - max(opens, uses) >= writes / 2
