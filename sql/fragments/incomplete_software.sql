(
  -- The lines that cure cause.log, if software took most of the records that it ran out of.
  SELECT printf('library files used up Darshan''s %,d records, so later files are missing. Put these lines in the '
                || 'file that DARSHAN_CONFIG_PATH names: "NAME_EXCLUDE %s POSIX,STDIO" "MAX_RECORDS %d POSIX,STDIO" '
                || '"MODMEM %d" "NAMEMEM %d"',
                records, (
    -- The files that matter may be the missing ones, so only trees that hold nothing but software are
    -- named, and never the environment around them. Software elsewhere goes by its suffix.
    SELECT group_concat(regex, ',') FROM (
      -- Darshan splits at blanks and commas, and has no way to quote them.
      SELECT coalesce('^' || replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(
               replace(replace(replace(replace(replace(tree, '\', '\\'), '.', '\.'), '[', '\['), '(', '\('),
               ')', '\)'), '{', '\{'), '*', '\*'), '+', '\+'), '?', '\?'), '|', '\|'), '^', '\^'), '$', '\$'),
               ' ', '.'), ',', '.'), '"', '.'), '\.pyc?$,\.so$') AS regex
      FROM (
        SELECT a.files,
               (SELECT substr(p.dir || '/', 1, min(instr(p.dir || '/', column1) + length(column1) - 1))
                FROM (VALUES ('/lib/python2'), ('/lib/python3'), ('/lib64/python2'), ('/lib64/python3'),
                             ('/site-packages/'), ('/dist-packages/'), ('/lib/R/'), ('/lib64/R/'),
                             ('/R/library/'), ('/R/site-library/'), ('/R/x86_64-'), ('/lib/perl5/'),
                             ('/node_modules/'), ('/.julia/compiled/'), ('/.julia/packages/'), ('/opt/spack/'))
                WHERE instr(p.dir || '/', column1)) AS tree
        FROM job_place a NOT INDEXED CROSS JOIN place p ON p.id = a.place
        WHERE a.id BETWEEN cause.job << 32 AND (cause.job << 32) + 0xffffffff AND a.kind = 1
        LIMIT -1 OFFSET 0)
      GROUP BY tree HAVING total(files) >= records / 20 ORDER BY total(files) DESC, tree LIMIT 4)),
                8 * records, max(records / 32, 4), max(records / 128, 1))
  FROM (
    -- The process with most records of its own, and the records that all share.
    SELECT CAST(total(files * (process IS NULL)) + max(files * (process NOT NULL)) AS INTEGER) AS records,
           total(software) / total(files) AS software_share
    FROM (SELECT g.process, total(g.files) AS files, total(g.files * (g.kind = 1)) AS software
          FROM log l CROSS JOIN io_group g NOT INDEXED ON g.id BETWEEN l.id << 32 AND (l.id << 32) + 0xffffffff
          WHERE l.id = cause.log AND l.short_totals & 3 AND g.layer = 1 - (l.short_totals & 1)
          GROUP BY g.process))
  WHERE software_share >= 0.5
)
