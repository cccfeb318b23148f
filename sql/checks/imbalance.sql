-- precedence: 130
-- One process does the I/O while its peers wait. The claim is its time above the mean. Ranks are
-- compared by their totals, since each may have a file of another name; other processes only by the
-- files that they have in common, since they may do different work.
-- Collective calls even out the ranks' times, so there the sign is one rank that moves the bytes
-- beneath them. With under 128 ranks that may be the one aggregator of one node, which is normal.
SELECT part AS read_part, part AS write_part, part AS meta_part,
       CASE WHEN funnelled
            THEN printf('Beneath the collective calls of %,d ranks, rank %d alone moved [%f B] of [%f B], in [%g s].',
                        sharers, base_slowest_rank, base_slowest_bytes, base_bytes, base_s)
            ELSE printf('The slowest, %s, took [%g s] for [%f B]; the %s took [%g s] for [%f B]%s.',
                        coalesce(CASE WHEN ranks IS NULL THEN 'process ' || slowest_pid END,
                                 'rank ' || CASE WHEN ranks OR slowest_rank THEN slowest_rank END, 'a process'),
                        own_s, own_bytes, CASE peers WHEN 2 THEN 'other' ELSE printf('other %,d', peers - 1) END,
                        others_s, others_bytes, CASE peers WHEN 2 THEN '' ELSE ' on average' END) END AS evidence,
       CASE WHEN funnelled THEN 'Use more aggregators: set the MPI-IO hint cb_nodes to the number of nodes. On '
              || 'Lustre they follow the stripe count.'
            WHEN own_bytes >= max(2 * others_bytes, 1048576) THEN 'Divide the data evenly, and let each process move its own '
                   || 'part, to its own file or with MPI_File_write_at_all.'
            ELSE 'The amount of data does not explain its time, so look at its node and its storage target. If one '
                   || 'node is always the slow one, avoid it with sbatch --exclude.'
       END AS advice
FROM (SELECT *, max(0, all_s - own_s) / (peers - 1) AS others_s,
             max(0, all_bytes - own_bytes) / (peers - 1) AS others_bytes,
             CASE WHEN funnelled THEN (1 - 1.0 / sharers) * min(1, 2 * base_s / top_s)
                  ELSE 1 - peers_s / peers / slowest_s END AS part
      FROM (SELECT CASE WHEN ranks THEN rank_s ELSE slowest_s END AS own_s,
                   CASE WHEN ranks THEN rank_bytes ELSE slowest_bytes END AS own_bytes,
                   CASE WHEN ranks THEN log_s ELSE peers_s END AS all_s,
                   CASE WHEN ranks THEN log_bytes ELSE peers_bytes END AS all_bytes,
                   collective_reads + collective_writes > 0 AND sharers >= 128 AND base_bytes >= 268435456
                     AND base_slowest_bytes >= 0.9 * (read_bytes + written_bytes) AS funnelled LIMIT 1))
WHERE kind = 0 AND (
  funnelled
  -- Many busy ranks with more data than the rest are a design; with equal data, noise must be ruled out.
  OR (ranks OR peers >= 3) AND CASE WHEN own_bytes < 2 * others_bytes THEN own_s >= 4 * others_s
                                    -- What all of them lose on other files does not hide it.
                                    ELSE (own_s >= 2 * others_s OR own_s - others_s >= 0.75 * slowest_s AND 4 * slowest_s >= own_s)
                                         AND slow_peers <= 16 END
     -- In a collective call, the rank that takes longest is the one that came first.
     AND NOT coalesce(collective_reads + collective_writes >= (mpi_reads + mpi_writes) / 2
                      AND base_bytes > 0 AND 2 * base_s < top_s, 0))
