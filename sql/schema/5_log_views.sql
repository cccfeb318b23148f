CREATE VIEW logs AS
-- One row per Darshan log or trace. A recording met in several forms has one row.
SELECT j.id AS job,     -- the job's key
       j.job_id,        -- the scheduler's raw id
       l.id AS log,     -- the store's key, which is also its input's
       i.format,        -- the reader that took it
       l.version,       -- of the format or its writer
       l.command,       -- the command line
       l.program,       -- its program; for an interpreter, its script
       l.origin_time + l.start_s AS start_time, -- NULL for a trace with no wall clock
       l.end_time,      -- NULL for a killed run
       l.elapsed_s,     -- run time
       l.processes,     -- how many the figures cover
       l.read_bytes,    -- of data and software files
       l.written_bytes, -- likewise
       l.io_s,          -- what the slowest process waited; traced processes that ran in turn add up
       l.incomplete OR EXISTS (
           SELECT 1 FROM job_log dump CROSS JOIN log d ON d.id = dump.log
           WHERE dump.job = j.id AND dump.shown_as = l.id AND d.short_events)
           AS incomplete -- 1 if it lacks data; the warnings view says which
FROM job j
JOIN job_log jl ON jl.job = j.id AND jl.shown_as = jl.log
JOIN log l ON l.id = jl.log
JOIN input i ON i.id = l.id;

CREATE VIEW processes AS
-- One row per process that a log tells apart. Darshan adds up the ranks of a shared file; its trace
-- or heatmap divides them again, and what is left is in a row with no rank and with rest set.
SELECT j.id AS job,     -- the job's key
       j.job_id,        -- the scheduler's raw id
       jl.log,          -- the log's key
       p.rank,          -- MPI rank; 0 in a Darshan log made without MPI
       p.pid,           -- process id
       p.host,          -- the node's name
       p.read_bytes,    -- of data and software files
       p.written_bytes, -- likewise
       p.read_s,        -- time spent reading
       p.write_s,       -- writing and syncing
       p.meta_s,        -- in open, close, stat and seek
       p.io_s,          -- the three added up; in a trace, threads that waited at once count once
       p.estimated,     -- 1 if a figure includes an estimated part of a shared file
       p.rest           -- 1 in the row for all ranks together
FROM job j
JOIN job_log jl ON jl.job = j.id AND jl.shown_as = jl.log
JOIN process p NOT INDEXED
  ON p.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff AND jl.log = p.id >> 32;

CREATE VIEW files AS
-- One row per job and path. Bytes and calls come from the lowest layer that saw them, so they count
-- once; times come from the highest, so they are what the program waited.
SELECT j.id AS job,     -- the job's key
       j.job_id,        -- the scheduler's raw id
       p.text AS path,  -- what is not a file stands in angle brackets
       CASE f.kind WHEN 0 THEN 'data' WHEN 1 THEN 'software' ELSE 'other' END
           AS kind,     -- data, software (libraries, modules, environments) or other (not stored files)
       nullif(c.dir, '') AS dir,         -- the directory
       c.pattern,                        -- the path with # for each number
       nullif(c.mount, '') AS mount,     -- the file system's mount point
       nullif(c.fs_type, '') AS fs_type, -- its type
       f.read_bytes,    -- bytes read
       f.written_bytes, -- bytes written
       f.reads,         -- read calls
       f.writes,        -- write calls
       f.opens,         -- open calls
       f.read_s,        -- time spent reading, summed over processes
       f.write_s,       -- writing and syncing, likewise
       f.meta_s,        -- in open, close, stat and seek, likewise
       f.read_extent,   -- the highest byte read, plus one: a hint of the size
       f.processes,     -- how many touched it
       f.incomplete     -- 1 if its figures are lower bounds
FROM job j
JOIN job_file f ON f.id BETWEEN j.id << 32 AND (j.id << 32) + 0xffffffff AND f.job = j.id
JOIN path p ON p.id = f.path
LEFT JOIN place c ON c.id = f.place;

CREATE VIEW file_layers AS
-- One row per log, path, layer and process. Layers repeat each other's bytes: never add them.
SELECT j.id AS job,     -- the job's key
       j.job_id,        -- the scheduler's raw id
       jl.log,          -- the log's key
       p.text AS path,  -- as in files
       y.name AS layer, -- POSIX, STDIO, DFS, DAOS, MPI-IO, HDF5 or PnetCDF
       r.rank,          -- NULL for a shared record
       r.pid,           -- process id
       f.process IS NULL AS shared, -- 1 if Darshan added up all ranks
       f.read_bytes,    -- bytes read
       f.written_bytes, -- bytes written
       f.reads,         -- read calls
       f.writes,        -- write calls
       f.opens,         -- open calls
       f.read_s,        -- time spent reading; summed over ranks if shared
       f.write_s,       -- writing and syncing, likewise
       f.meta_s,        -- in open, close, stat and seek, likewise
       f.read_first_s,  -- start of the first read, in seconds on the log's clock
       f.read_last_s,   -- end of the last read
       f.write_first_s, -- start of the first write
       f.write_last_s,  -- end of the last write
       f.incomplete     -- 1 if its figures are lower bounds
FROM job j
JOIN job_log jl ON jl.job = j.id AND jl.shown_as = jl.log
JOIN file_io f ON f.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff AND f.log = jl.log
JOIN path p ON p.id = f.path
LEFT JOIN layer y ON y.id = f.layer
LEFT JOIN process r ON r.id = f.process;

CREATE VIEW events AS
-- One row per traced call. A trace can stop early, so take totals from files.
SELECT j.id AS job,        -- the job's key
       j.job_id,           -- the scheduler's raw id
       jl.shown_as AS log, -- the log's key
       y.name AS layer,    -- as in file_layers
       o.name AS op,       -- read, write, open, close, seek, sync, stat, dup, rename, unlink or other
       p.text AS path,     -- as in files
       r.rank,             -- MPI rank
       r.pid,              -- process id
       c.thread,           -- thread id
       r.host,             -- the node's name
       e.file_offset,      -- where the transfer began
       e.bytes,            -- bytes moved
       l.origin_time + e.start_ns / 1e9 AS start_time, -- NULL for a trace with no wall clock
       e.start_ns / 1e9 AS start_s,       -- the same in seconds on the log's clock, to the nanosecond
       e.duration_ns / 1e9 AS duration_s, -- how long the call took
       e.op >= 16 AS failed               -- 1 if it returned an error
FROM job j
JOIN job_log jl ON jl.job = j.id AND jl.shown_as IS NOT NULL
JOIN log l ON l.id = jl.shown_as
JOIN chunk c NOT INDEXED
  ON c.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff AND jl.log = c.id >> 32
JOIN path p ON p.id = c.path
LEFT JOIN layer y ON y.id = c.layer
LEFT JOIN process r ON r.id = c.process
CROSS JOIN (
    SELECT w.id, s.id AS slot,
           CASE s.id WHEN 0 THEN op0 WHEN 1 THEN op1 WHEN 2 THEN op2
               WHEN 3 THEN op3 WHEN 4 THEN op4 WHEN 5 THEN op5
               WHEN 6 THEN op6 WHEN 7 THEN op7 END AS op,
           CASE s.id WHEN 0 THEN bytes0 WHEN 1 THEN bytes1 WHEN 2 THEN bytes2
               WHEN 3 THEN bytes3 WHEN 4 THEN bytes4 WHEN 5 THEN bytes5
               WHEN 6 THEN bytes6 WHEN 7 THEN bytes7 END AS bytes,
           CASE s.id WHEN 0 THEN start_ns0 WHEN 1 THEN start_ns1 WHEN 2 THEN start_ns2
               WHEN 3 THEN start_ns3 WHEN 4 THEN start_ns4 WHEN 5 THEN start_ns5
               WHEN 6 THEN start_ns6 WHEN 7 THEN start_ns7 END AS start_ns,
           CASE s.id WHEN 0 THEN duration_ns0 WHEN 1 THEN duration_ns1 WHEN 2 THEN duration_ns2
               WHEN 3 THEN duration_ns3 WHEN 4 THEN duration_ns4 WHEN 5 THEN duration_ns5
               WHEN 6 THEN duration_ns6 WHEN 7 THEN duration_ns7 END AS duration_ns,
           CASE s.id WHEN 0 THEN offset0 WHEN 1 THEN offset1 WHEN 2 THEN offset2
               WHEN 3 THEN offset3 WHEN 4 THEN offset4 WHEN 5 THEN offset5
               WHEN 6 THEN offset6 WHEN 7 THEN offset7 END AS file_offset
    FROM event w NOT INDEXED CROSS JOIN slot s NOT INDEXED) e
  ON e.id BETWEEN (jl.log << 32) + c.first_event / 8 AND (jl.log << 32) + (c.first_event + c.events - 1) / 8
 AND e.slot BETWEEN c.first_event - (e.id & 0xffffffff) * 8
                AND c.first_event - (e.id & 0xffffffff) * 8 + c.events - 1
LEFT JOIN op o ON o.id = e.op & 15;

CREATE VIEW messages AS
-- One row per log, sender and receiver of MPI messages.
SELECT j.id AS job, -- the job's key
       j.job_id,    -- the scheduler's raw id
       jl.log,      -- the log's key
       m.sender,    -- the sending rank
       m.receiver,  -- the receiving rank
       m.messages,  -- how many
       m.bytes      -- their sizes added up
FROM job j
JOIN job_log jl ON jl.job = j.id AND jl.shown_as = jl.log
JOIN message m NOT INDEXED
  ON m.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff AND jl.log = m.id >> 32;

CREATE VIEW functions AS
-- One row per process and function in an OTF or OTF2 trace.
SELECT j.id AS job,        -- the job's key
       j.job_id,           -- the scheduler's raw id
       jl.log,             -- the log's key
       r.rank,             -- MPI rank
       f.name AS function, -- the function's name
       f.category,         -- MPI, I/O or other
       f.calls,            -- how often it was entered
       f.total_s,          -- time inside it
       f.self_s            -- the same without the functions that it called
FROM job j
JOIN job_log jl ON jl.job = j.id AND jl.shown_as = jl.log
JOIN function_time f NOT INDEXED
  ON f.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff
LEFT JOIN process r ON r.id = f.process;

CREATE VIEW stripes AS
-- One row per log, file and stripe on Lustre.
SELECT j.id AS job,    -- the job's key
       j.job_id,       -- the scheduler's raw id
       jl.log,         -- the log's key
       p.text AS path, -- as in files
       s.extent_start, -- the first byte of the layout's component
       s.extent_end,   -- NULL if the component runs to the end of the file
       s.stripe_bytes, -- the stripe size
       s.stripe_count, -- stripes in the component
       s.position,     -- which of them, from 0
       s.target        -- the index of the storage target (OST)
FROM job j
JOIN job_log jl ON jl.job = j.id AND jl.shown_as = jl.log
JOIN stripe s NOT INDEXED
  ON s.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff AND jl.log = s.id >> 32
JOIN path p ON p.id = s.path;

CREATE VIEW darshan_heatmap AS
-- One row per bin of a record of Darshan's heatmap.
WITH RECURSIVE bins (bin) AS (
    SELECT 0 UNION ALL SELECT bin + 1 FROM bins WHERE bin + 1 < (SELECT max(h.bins) FROM heat h))
SELECT j.id AS job,     -- the job's key
       j.job_id,        -- the scheduler's raw id
       jl.log,          -- the log's key
       p.text AS path,  -- the record's name, such as heatmap:POSIX
       coalesce(r.rank, -1) AS rank, -- MPI rank
       CAST(printf('%u', h.record_id) AS TEXT) AS record_id, -- as darshan-parser prints it
       y.name AS layer, -- as in file_layers
       h.width_s AS HEATMAP_F_BIN_WIDTH_SECONDS, -- the width of every bin
       bins.bin,        -- from 0
       CASE WHEN b.id IS NULL THEN 0 ELSE b.read_bytes END AS HEATMAP_READ_BIN,    -- bytes read
       CASE WHEN b.id IS NULL THEN 0 ELSE b.written_bytes END AS HEATMAP_WRITE_BIN -- bytes written
FROM job j
JOIN job_log jl ON jl.job = j.id AND jl.shown_as = jl.log
JOIN heat h NOT INDEXED
  ON h.id BETWEEN jl.log << 32 AND (jl.log << 32) + 0xffffffff AND jl.log = h.id >> 32
LEFT JOIN layer y ON y.id = h.layer
LEFT JOIN path p ON p.id = h.path
LEFT JOIN process r ON r.id = h.process
CROSS JOIN bins ON bins.bin < h.bins
LEFT JOIN heat_bin b ON b.id = h.first_bin + bins.bin;
