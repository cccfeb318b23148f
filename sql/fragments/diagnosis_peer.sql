(k.log = b.log OR b.ranks IS NULL AND l.origin_time + l.start_s < b.middle_time)
