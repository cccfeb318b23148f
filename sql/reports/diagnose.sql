-- title: Diagnosis
-- order: cost_s DESC, finding
--
-- Files are gathered into subjects, and each check of sql/checks/ claims a part of each subject's
-- read, write and metadata time. docs/diagnosis.md has the reasoning.
--
-- Each step is named once by the next, since older SQLite would run it again for every mention.
-- LIMIT -1 OFFSET 0 keeps a step's expressions from being copied into the next.
WITH RECURSIVE
checks(finding, precedence) AS (VALUES {check_names}),
-- A subquery has one value, so a check's answer is packed: three parts of 8 characters, then text.
answer AS (
  SELECT job, subject, lead_row, lead_path AS path, files, read_s, write_s, meta_s, rows_s, top_s,
         finding, precedence,
         CASE finding
{check_cases}
         END AS packed
  FROM (SELECT *, total(files * (kind = 0 AND read_bytes + written_bytes < 1048576 * uses)) OVER job AS small_files,
               total((opens + stats) * (kind = 0)) OVER job AS job_lookups
        FROM {diagnosis_subjects}
        WINDOW job AS (PARTITION BY job))
  CROSS JOIN checks
  LIMIT -1 OFFSET 0
),
claim AS (
  SELECT *, (read_part * read_s + write_part * write_s + meta_part * meta_s)
            / (read_s + write_s + meta_s) AS part
  FROM (SELECT *, substr(packed, 1, 8) + 0 AS read_part, substr(packed, 9, 8) + 0 AS write_part,
               substr(packed, 17, 8) + 0 AS meta_part
        FROM answer WHERE packed NOT NULL)
),
-- A claim that cannot become a finding takes nothing from the checks after it.
serious AS (
  SELECT * FROM (
    SELECT *, total(part * rows_s) OVER same AS most_s, max(part * rows_s / files) OVER same AS worst_file_s
    FROM claim WHERE part > 0
    WINDOW same AS (PARTITION BY job, finding))
  JOIN {diagnosis_runs} USING (job)
  WHERE most_s >= run_s * {least_share}
),
-- Claims overlap, so each keeps only what it adds to the largest before it.
kept AS (
  SELECT job, subject, finding, lead_row, path, part * top_s AS weight, io_s AS job_io_s,
         substr(packed, 25) AS words, files, read_s, write_s, meta_s,
         min(most_s, files * worst_file_s) / rows_s * (read_s + write_s + meta_s) / 100 AS notable_s,
         max(0, read_part - coalesce(max(read_part) OVER earlier, 0)) AS read_part,
         max(0, write_part - coalesce(max(write_part) OVER earlier, 0)) AS write_part,
         max(0, meta_part - coalesce(max(meta_part) OVER earlier, 0)) AS meta_part
  FROM serious
  WINDOW earlier AS (PARTITION BY job, subject ORDER BY precedence, finding
                     ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
),
-- Other files are mentioned only if what is kept of them comes near the worst.
counted AS (
  SELECT job, subject, finding, lead_row, path, weight, job_io_s, words, read_part, write_part, meta_part,
         total(notable_files) OVER (PARTITION BY job, finding) - notable_files AS more_files
  FROM (SELECT *, files * (read_part * read_s + write_part * write_s + meta_part * meta_s >= notable_s)
                    AS notable_files FROM kept)
),
-- From here on, `lead` is the weightiest subject: its weight, path, further files and words.
by_process AS (
  SELECT k.job, finding, g.log, g.process, job_io_s,
         total(g.io_s * (read_part * coalesce(g.read_s, 0) + write_part * coalesce(g.write_s, 0)
                         + meta_part * coalesce(g.meta_s, 0))
               / g.summed_s) AS cost_s,
         max(CASE WHEN g.id = lead_row AND read_part + write_part + meta_part > 0
                  THEN printf('%024.6f%12d%20d%s', weight, path, more_files, words) END) AS lead
  -- SQLite expects one row from a window, and would scan g for each. Starting from the checks makes it
  -- build an index.
  FROM checks CROSS JOIN counted k USING (finding)
  CROSS JOIN (SELECT * FROM {diagnosis_groups} WHERE counts & 4 LIMIT -1 OFFSET 0) g
    ON g.job = k.job AND g.subject = k.subject
  GROUP BY k.job, finding, g.log, g.process
),
-- As for io_s: the shared records' slowest ranks, and the process that lost most on its own or
-- those that ran in turn.
by_log AS (
  SELECT job, finding, log, job_io_s, max(lead) AS lead,
         total(cost_s * (process IS NULL))
           + max(max(cost_s * (process NOT NULL) * coalesce(p.thread_share, 1)),
                 total(cost_s * p.in_turn * coalesce(p.thread_share, 1))) AS cost_s
  FROM by_process LEFT JOIN process p ON p.id = process
  GROUP BY job, finding, log
),
-- Logs add up, divided by how many of them ran at once.
by_job AS (
  SELECT job, finding, job_io_s, max(lead) AS lead,
         min(job_io_s, max(max(cost_s), coalesce(
           total(cost_s) * min(1, (max(origin_time + last_s) - min(origin_time + start_s))
                                  / total(last_s - start_s)), 0))) AS cost_s
  FROM by_log CROSS JOIN log l ON l.id = by_log.log
  WHERE cost_s > 0
  GROUP BY job, finding
),
-- Findings that fell on different processes overlap in time, and are scaled to fit io_s together.
found AS (
  SELECT finding, max(lead) AS lead, CAST(total(cost_s) * 1e6 AS INTEGER) / 1e6 AS cost_s
  FROM (SELECT finding, lead, cost_s * min(1, job_io_s / total(cost_s) OVER (PARTITION BY job)) AS cost_s
        FROM by_job)
  GROUP BY finding
),
-- Puts [1234 B], [1.5 s], [3 F] and [dir] into words, from left to right.
worded(finding, cost_s, cost_share, incomplete, path, more_files, done, rest) AS (
  SELECT finding, cost_s, cost_s / run_s, incomplete,
         (SELECT text FROM path WHERE id = substr(lead, 25, 12) + 0), substr(lead, 37, 20) + 0,
         '', substr(lead, 57)
  FROM found, {diagnosis_whole}
  WHERE cost_s >= least_s
  UNION ALL
  SELECT finding, cost_s, cost_share, incomplete, path, more_files,
         done || substr(rest, 1, instr(rest, '[') - 1) || (
           SELECT {diagnosis_units}
           FROM (SELECT substr(rest, instr(rest, '[') + 1) + 0.0 AS amount,
                        substr(rest, instr(rest, ']') - 1, 1) AS unit,
                        rtrim(path, replace(path, '/', '')) AS dir LIMIT 1)),
         substr(rest, instr(rest, ']') + 1)
  FROM worded WHERE instr(rest, '[') AND instr(rest, ']')
)
SELECT finding, cost_s, path,
       substr(words, 1, instr(words, char(10)) - 1)
         || CASE WHEN more_files > 0
                 THEN printf(' Likewise in %,d more file%s.', more_files, substr('s', 1, more_files > 1))
                 ELSE '' END AS evidence,
       substr(words, instr(words, char(10)) + 1) AS advice, cost_share, incomplete
FROM (SELECT *, done || rest AS words FROM worded WHERE NOT (instr(rest, '[') AND instr(rest, ']')))
-- No finding costs more than io_s, so most healthy jobs need none of the work above.
LIMIT (SELECT CASE WHEN io_s >= least_s THEN -1 ELSE 0 END FROM {diagnosis_whole})
