-- Many calls that each move little.
SELECT max(write_s) AS cost_s, path, printf('%,d writes of %,d bytes on average.', writes, written_bytes / writes),
       'Move 1 MiB or more in each call.'
FROM part WHERE writes >= 1000 AND written_bytes / writes < 65536
