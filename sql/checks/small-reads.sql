-- Many calls that each move little.
SELECT max(read_s) AS cost_s, path, printf('%,d reads of %,d bytes on average.', reads, read_bytes / reads),
       'Move 1 MiB or more in each call.'
FROM part WHERE reads >= 1000 AND read_bytes / reads < 65536
