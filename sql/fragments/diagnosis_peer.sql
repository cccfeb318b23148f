(k.log = b.log OR b.ranks IS NULL AND b.middle_time - l.origin_time BETWEEN l.start_s AND l.last_s)
