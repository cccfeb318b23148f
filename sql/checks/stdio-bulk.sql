-- precedence: 70
-- 16 MiB or more through C streams, which format, lock and copy on every call. Calls of 4 MiB pass
-- the stream's buffer by, and a stream that moves 1 GB/s is no trouble.
SELECT part AS read_part, part AS write_part, seek_part AS meta_part,
       printf('[%f B] of [%f F] went through STDIO in %,d calls of [%f B] on average, at [%f B]/s for each process.',
              read_bytes + written_bytes, files, stdio_calls, size, (read_bytes + written_bytes) / (read_s + write_s)) AS evidence,
       'Move whole arrays in binary, with read and write, MPI-IO or HDF5. If the streams must stay, give each a '
       || 'larger buffer after fopen: setvbuf(file, malloc(4 << 20), _IOFBF, 4 << 20).' AS advice
FROM (SELECT size, 1048576 / (1048576 + size) AS part
      FROM (SELECT (read_bytes + written_bytes) / stdio_calls AS size))
WHERE stdio_calls >= (reads + writes) / 2 AND read_bytes + written_bytes >= 16777216 AND size < 4194304
  AND read_bytes + written_bytes < max(16384 * stdio_calls, 1e9 * (read_s + write_s))
