-- Facts from Darshan logs and traces. Times within a log count from its origin_time.
-- kind: 0 data, 1 software, 2 other. layer and op: the ids of the tables of those names.

CREATE TABLE log (
    id              INTEGER PRIMARY KEY,
    command         TEXT,
    program         TEXT,
    program_is_vague INTEGER NOT NULL, -- an interpreter with no script
    version         TEXT,
    origin_time     REAL,
    start_s         REAL NOT NULL,
    last_s          REAL,             -- the run's end, or else the latest moment recorded
    end_time        REAL,
    elapsed_s       REAL,
    processes       INTEGER,
    incomplete      INTEGER NOT NULL,
    short_totals    INTEGER NOT NULL, -- bit per layer whose totals are lower bounds
    short_events    INTEGER NOT NULL, -- bit per layer whose trace stops early
    events          INTEGER NOT NULL, -- stored
    -- For telling one recording met twice; see struct parse_run.
    form            INTEGER NOT NULL,
    merged          INTEGER NOT NULL,
    complete_copy   INTEGER NOT NULL,
    exact_start     INTEGER NOT NULL,
    origin          INTEGER NOT NULL,
    content         INTEGER NOT NULL,
    snapshot_of     INTEGER NOT NULL,
    records         INTEGER NOT NULL, -- of data, stored or not
    -- Over data and software.
    read_bytes      INTEGER,
    written_bytes   INTEGER,
    read_s          REAL,             -- these three are summed over processes
    write_s         REAL,
    meta_s          REAL,
    io_s            REAL,             -- of the slowest process, or of those that ran in turn
    slowest_read_s  REAL,             -- these three are the slowest process's
    slowest_write_s REAL,
    slowest_meta_s  REAL
);

-- A row with `rest` holds the bytes of shared records that cannot be put down to a rank.
CREATE TABLE process (
    id            INTEGER PRIMARY KEY,
    rank          INTEGER,
    pid           INTEGER,
    host          TEXT,
    rest          INTEGER NOT NULL,
    estimated     INTEGER NOT NULL,
    read_bytes    INTEGER,
    written_bytes INTEGER,
    read_s        REAL,
    write_s       REAL,
    meta_s        REAL,
    io_s          REAL,
    thread_share  REAL,   -- its time as a share of its threads' times, if those overlapped
    in_turn       INTEGER -- 1 if it is one of several whose times add up to the log's io_s
);

-- A counter dump's rows of process as they were before the dump of its trace completed them.
CREATE TABLE own_process (
    id INTEGER PRIMARY KEY, rank, pid, host, rest, estimated, read_bytes, written_bytes,
    read_s, write_s, meta_s, io_s, thread_share, in_turn
);

-- One row per log, path, layer and process; the rows of one path are adjacent.
CREATE TABLE file_io (
    id            INTEGER PRIMARY KEY,
    log           INTEGER NOT NULL,
    path          INTEGER NOT NULL,
    place         INTEGER NOT NULL,
    kind          INTEGER NOT NULL,
    layer         INTEGER NOT NULL,
    process       INTEGER,          -- NULL for a record shared by all ranks
    -- Layers repeat each other, so a file's figures come only from the rows with the right bit:
    -- 1 reads, 2 writes, 4 time, 8 opens.
    counts        INTEGER NOT NULL,
    read_bytes    INTEGER,
    written_bytes INTEGER,
    read_first_s  REAL,             -- from the start of the first call to the end of the last
    read_last_s   REAL,
    write_first_s REAL,
    write_last_s  REAL,
    reads         INTEGER,
    writes        INTEGER,
    opens         INTEGER,
    read_s        REAL,
    write_s       REAL,
    meta_s        REAL,
    read_extent   INTEGER,          -- highest byte read, plus one
    processes     INTEGER NOT NULL, -- that touched the file; 0 on all of its rows but the first
    incomplete    INTEGER NOT NULL,
    sizes         BLOB,             -- access sizes, for store_add_sizes()
    slowest_rank  INTEGER,          -- these three only for a shared record
    slowest_bytes INTEGER,
    slowest_s     REAL
);

-- The sums of file_io per log, layer and kind.
CREATE TABLE log_layer (
    id                    INTEGER PRIMARY KEY,
    layer                 INTEGER NOT NULL,
    kind                  INTEGER NOT NULL,
    read_bytes            INTEGER,
    written_bytes         INTEGER,
    counted_read_bytes    INTEGER NOT NULL, -- over the rows that count
    counted_written_bytes INTEGER NOT NULL,
    reads                 INTEGER,
    writes                INTEGER,
    opens                 INTEGER,
    io_s                  REAL,             -- as the log's, in this layer
    -- Darshan's commonest access sizes, added over the records.
    size1 INTEGER, calls1 INTEGER, size2 INTEGER, calls2 INTEGER,
    size3 INTEGER, calls3 INTEGER, size4 INTEGER, calls4 INTEGER
);

-- What the checks need, in few rows however many files there are: per log, layer and process, a
-- file that takes real time stands alone, and the others are added up by name pattern.
CREATE TABLE io_group (
    id                INTEGER PRIMARY KEY,
    path              INTEGER NOT NULL, -- of the file that took longest; so are place and the next two
    place             INTEGER NOT NULL,
    slowest_rank      INTEGER,          -- of a shared record, as is slowest_bytes
    fastest_s         REAL,
    kind              INTEGER NOT NULL,
    layer             INTEGER NOT NULL,
    process           INTEGER,
    counts            INTEGER NOT NULL, -- as in file_io
    layers            INTEGER NOT NULL, -- a bit for each layer that saw these files
    alone             INTEGER NOT NULL, -- 1 for a file that stands alone, 0 for a sum by pattern
    files             INTEGER NOT NULL,
    io_s              REAL,             -- wall time: for shared records, their slowest ranks'
    slowest_bytes     INTEGER,
    opens             INTEGER,
    stats             INTEGER,
    seeks             INTEGER,
    syncs             INTEGER,
    meta_s            REAL,             -- summed over ranks, as are read_s and write_s
    sync_s            REAL,             -- part of write_s; only traces know it
    misaligned        INTEGER,
    alignment         INTEGER,
    reads             INTEGER,
    read_bytes        INTEGER,
    read_s            REAL,
    read_extent       INTEGER,          -- summed over the files
    sequential_reads  INTEGER,          -- as Darshan counts them: never a file's first at offset 0
    consecutive_reads INTEGER,
    collective_reads  INTEGER,
    -- Calls by size, up to and including 100 bytes, 1 KiB and so on.
    reads_100 INTEGER, reads_1k INTEGER, reads_10k INTEGER, reads_100k INTEGER, reads_1m INTEGER,
    reads_4m INTEGER, reads_10m INTEGER, reads_100m INTEGER, reads_1g INTEGER, reads_more INTEGER,
    writes             INTEGER,
    written_bytes      INTEGER,
    write_s            REAL,
    write_extent       INTEGER,
    sequential_writes  INTEGER,
    consecutive_writes INTEGER,
    collective_writes  INTEGER,
    writes_100 INTEGER, writes_1k INTEGER, writes_10k INTEGER, writes_100k INTEGER,
    writes_1m INTEGER, writes_4m INTEGER, writes_10m INTEGER, writes_100m INTEGER,
    writes_1g INTEGER, writes_more INTEGER
);

-- A run of events of one file, process, layer and thread. A chunk of 16 events or more ends once it
-- spans about a thousandth of the run, so chunks also serve as coarse time bins.
CREATE TABLE chunk (
    id            INTEGER PRIMARY KEY,
    path          INTEGER NOT NULL,
    layer         INTEGER NOT NULL,
    process       INTEGER,
    start_s       REAL,
    end_s         REAL,
    read_bytes    INTEGER NOT NULL,
    written_bytes INTEGER NOT NULL,
    reads         INTEGER NOT NULL,
    writes        INTEGER NOT NULL,
    first_event   INTEGER NOT NULL, -- its number within the log
    events        INTEGER NOT NULL,
    thread        INTEGER,
    low_offset    INTEGER, -- the range of the file that its transfers touched, half-open
    high_offset   INTEGER
);

-- Eight events to a row, which saves a third of the space and of the time to write or copy them. A
-- log's event n is in slot n % 8 of its row n / 8. op has 16 added if the call failed.
CREATE TABLE event (
    id INTEGER PRIMARY KEY,
    op0 INTEGER, bytes0 INTEGER, start_ns0 INTEGER, duration_ns0 INTEGER, offset0 INTEGER,
    op1 INTEGER, bytes1 INTEGER, start_ns1 INTEGER, duration_ns1 INTEGER, offset1 INTEGER,
    op2 INTEGER, bytes2 INTEGER, start_ns2 INTEGER, duration_ns2 INTEGER, offset2 INTEGER,
    op3 INTEGER, bytes3 INTEGER, start_ns3 INTEGER, duration_ns3 INTEGER, offset3 INTEGER,
    op4 INTEGER, bytes4 INTEGER, start_ns4 INTEGER, duration_ns4 INTEGER, offset4 INTEGER,
    op5 INTEGER, bytes5 INTEGER, start_ns5 INTEGER, duration_ns5 INTEGER, offset5 INTEGER,
    op6 INTEGER, bytes6 INTEGER, start_ns6 INTEGER, duration_ns6 INTEGER, offset6 INTEGER,
    op7 INTEGER, bytes7 INTEGER, start_ns7 INTEGER, duration_ns7 INTEGER, offset7 INTEGER
);
CREATE TABLE slot (id INTEGER PRIMARY KEY);
INSERT INTO slot VALUES (0), (1), (2), (3), (4), (5), (6), (7);

-- A record of Darshan's heatmap. Its bins have the ids first_bin + 0, 1, ...; empty ones have no row.
CREATE TABLE heat (
    id        INTEGER PRIMARY KEY,
    layer     INTEGER NOT NULL,
    process   INTEGER,
    width_s   REAL,
    bins      INTEGER NOT NULL,
    first_bin INTEGER NOT NULL,
    path      INTEGER,
    record_id INTEGER NOT NULL
);

-- As recorded, so possibly negative.
CREATE TABLE heat_bin (
    id            INTEGER PRIMARY KEY,
    read_bytes    INTEGER,
    written_bytes INTEGER
);

-- One row per stripe of each component of a file's Lustre layout. A component with no stripes, whose
-- data is on the metadata server, has none.
CREATE TABLE stripe (
    id           INTEGER PRIMARY KEY,
    path         INTEGER NOT NULL,
    extent_start INTEGER,
    extent_end   INTEGER,
    stripe_bytes INTEGER,
    stripe_count INTEGER NOT NULL,
    position     INTEGER NOT NULL,
    target       INTEGER
);

CREATE TABLE message (
    id       INTEGER PRIMARY KEY,
    sender   INTEGER,
    receiver INTEGER,
    messages INTEGER,
    bytes    INTEGER
);

CREATE TABLE function_time (
    id       INTEGER PRIMARY KEY,
    process  INTEGER NOT NULL,
    name     TEXT,
    category TEXT,
    calls    INTEGER,
    total_s  REAL,
    self_s   REAL
);

-- Filled from libparse's lists when the store is made, as are the raw_* tables of Darshan's records.
CREATE TABLE layer (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE op (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE metric (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
