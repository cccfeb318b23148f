  SELECT job, log, process, sum(read_bytes * (counted & 1)) AS read_bytes,
         sum(written_bytes * (counted >> 1 & 1)) AS written_bytes,
         sum(read_s * (counted >> 2 & 1)) AS read_s, sum(write_s * (counted >> 2 & 1)) AS write_s,
         sum(meta_s * (counted >> 2 & 1)) AS meta_s,
         sum((coalesce(read_s, 0) + coalesce(write_s, 0) + coalesce(meta_s, 0))
             * (counted >> 2 & 1) + 0 * coalesce(read_s, write_s, meta_s)) AS io_s
  FROM {reports/parts/counted-rows} GROUP BY log, process
