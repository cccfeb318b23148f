-- precedence: 140
-- Collective calls took at least twice as long as the file system beneath them. The rest is waiting
-- for late ranks and exchanging data, of which 1 GB/s for every 32 ranks is allowed as fair.
SELECT part AS read_part, part AS write_part, 0 AS meta_part,
       printf('%,d ranks spent [%g s] in %,d collective calls, but the busiest spent only [%g s] in the file system.',
              sharers, top_s, collective_reads + collective_writes, base_s) AS evidence,
       'Time an MPI_Barrier just before the calls. If the wait moves there, ranks arrive unevenly: balance the '
       || 'computation. If not, make fewer and larger calls, and raise the hints cb_buffer_size and cb_nodes.' AS advice
FROM (SELECT 1 - (base_s + base_bytes / 1e9 / max(1, sharers / 32)) / top_s AS part)
WHERE sharers > 1 AND collective_reads + collective_writes >= (mpi_reads + mpi_writes) / 2
  -- Without the file system's side of every byte there is nothing to compare with.
  AND base_bytes > 0 AND base_bytes >= 0.9 * (asked_read_bytes + asked_written_bytes) AND part >= 0.5
