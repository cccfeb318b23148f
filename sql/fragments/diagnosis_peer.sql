(CASE WHEN k.log != b.log THEN b.ranks IS NULL AND b.middle_time - l.origin_time BETWEEN l.start_s AND l.last_s
      WHEN b.in_turn THEN g.process = b.process OR NOT (SELECT in_turn FROM process WHERE id = g.process)
      ELSE 1 END)
