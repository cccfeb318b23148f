-- precedence: 120
-- A large shared file lies on four Lustre targets or fewer, though it has the size and the processes
-- for several times as many. The claim assumes a gain of fourfold at most.
SELECT part AS read_part, part AS write_part, 0 AS meta_part,
       printf('%,d processes shared a file of [%f B] with stripe count %d, so [%f B] passed through %s at [%f B]/s.',
              sharers, file_bytes, stripes, read_bytes + written_bytes,
              CASE stripes WHEN 1 THEN 'one target' ELSE stripes || ' targets' END,
              (read_bytes + written_bytes) / top_s) AS evidence,
       printf('Before the file is created, run lfs setstripe -c %d [dir] or give MPI-IO the hint striping_factor=%d. '
              || 'For a file that exists: lfs migrate -c %d FILE', wanted, wanted, wanted) AS advice
FROM (SELECT stripes, wanted, 1 - max(0.25, 1.0 * stripes / wanted) AS part
      FROM (SELECT min(sharers, file_bytes / 67108864, 32) AS wanted,
                   CASE WHEN sharers > 1 AND file_bytes >= 268435456 THEN
                     (SELECT max(t.stripe_count) FROM stripe t
                      WHERE t.id BETWEEN log << 32 AND (log << 32) + 0xffffffff
                        AND t.path = lead_path AND coalesce(t.extent_start, 0) < file_bytes)
                   END AS stripes LIMIT 1))
WHERE (stripes = 1 OR stripes <= 4 AND wanted >= 4 * stripes)
  -- A target that gives 2 GB/s is not what holds the job back.
  AND read_bytes + written_bytes < 2e9 * stripes * top_s
