-- precedence: 20
-- One Lustre target is much slower than the others for like work. Every file on it must be slow,
-- and there must be two, or the cause may as well be one rank or node.
SELECT part AS read_part, part AS write_part, 0 AS meta_part,
       printf('The %,d files on Lustre target (OST) %d moved [%f B]/s each, against [%f B]/s on the other %,d '
              || 'targets: %.0f times slower.',
              target_files, slow_target, target_rate, usual_rate, other_targets, usual_rate / target_rate) AS evidence,
       printf('Report OST %d to the administrators, with the time of this job. Until it is mended, name other '
              || 'targets for new files: lfs setstripe -o LIST [dir]', slow_target) AS advice
FROM (SELECT (1 - target_rate / usual_rate) * min(1, target_s / top_s) AS part)
WHERE other_targets >= 2 AND target_files >= 2
  AND usual_rate >= 3 * target_rate AND usual_rate >= 2 * target_best_rate
  AND (like_target_files
       OR EXISTS (SELECT 1 FROM stripe t WHERE t.id BETWEEN log << 32 AND (log << 32) + 0xffffffff
                                           AND t.path = lead_path AND t.target = slow_target))
