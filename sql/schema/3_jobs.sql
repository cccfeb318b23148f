-- Evidence about jobs, and what is derived from it. One routine rebuilds the derived tables for
-- the changed buckets before each commit.

-- What an input says about the job that it belongs to: a log's owner and times, a series', or a
-- Slurm job with its steps. Only claims that share a bucket, or that an alias links, can be one job.
CREATE TABLE claim (
    id     INTEGER PRIMARY KEY,
    bucket INTEGER NOT NULL, -- the job id; without one, a negative hash
    alias  INTEGER,          -- the bucket of the same array task where its raw id is not shown, or of a trace's copies
    facts  BLOB NOT NULL
);
CREATE INDEX claim_by_bucket ON claim (bucket);
CREATE INDEX claim_by_alias ON claim (alias) WHERE alias IS NOT NULL;

-- The samples of one task or node, under its claim's id. Other series' samples may lie between.
CREATE TABLE series (
    id           INTEGER PRIMARY KEY,
    step         TEXT,
    host         TEXT,
    task         INTEGER,
    family       INTEGER NOT NULL, -- 0 task, 1 power, 2 file system, 3 network
    precision    INTEGER NOT NULL,
    samples      INTEGER NOT NULL,
    first_time   REAL,
    last_time    REAL,
    first_sample INTEGER NOT NULL,
    last_sample  INTEGER NOT NULL
);

-- The metrics stand in the order of table metric; enum parse_metric says what they mean.
CREATE TABLE sample (
    id          INTEGER PRIMARY KEY,
    series      INTEGER NOT NULL,
    sample_time REAL,
    step_s      REAL,
    cpu_s REAL, cpu_load REAL, rss_bytes REAL, vm_bytes REAL, page_faults REAL, read_bytes REAL,
    written_bytes REAL, gpu_load REAL, gpu_mem_bytes REAL, power_w REAL, fs_reads REAL,
    fs_read_bytes REAL, fs_writes REAL, fs_written_bytes REAL, net_in_packets REAL,
    net_in_bytes REAL, net_out_packets REAL, net_out_bytes REAL
);

-- Derived from here on.

CREATE TABLE job (
    id                     INTEGER PRIMARY KEY,
    job_id                 INTEGER,
    bucket                 INTEGER,          -- NULL where it is the job_id
    first_claim            INTEGER NOT NULL, -- keeps the id steady when the job is rebuilt
    last_claim             INTEGER NOT NULL,
    start_time             REAL,
    end_time               REAL,
    elapsed_s              REAL,
    user                   TEXT,
    uid                    INTEGER,
    cluster                TEXT,
    -- From logs.
    program                TEXT,
    logs                   INTEGER NOT NULL,
    processes              INTEGER,
    incomplete             INTEGER NOT NULL,
    io_s                   REAL,
    files                  INTEGER,          -- these three cover data and software
    read_bytes             INTEGER,
    written_bytes          INTEGER,
    software_files         INTEGER,
    software_read_bytes    INTEGER,
    software_written_bytes INTEGER,
    other_files            INTEGER,
    other_read_bytes       INTEGER,
    other_written_bytes    INTEGER,
    -- From Slurm.
    name                   TEXT,
    state                  TEXT,
    account                TEXT,
    partition              TEXT,
    qos                    TEXT,
    node_list              TEXT,
    work_dir               TEXT,
    array_pending          TEXT,
    array_job_id           INTEGER,
    array_task             INTEGER,
    het_job_id             INTEGER,
    het_offset             INTEGER,
    submit_time            REAL,
    time_limit_s           REAL,
    exit_code              INTEGER,
    exit_signal            INTEGER,
    nodes                  INTEGER,
    cpus                   INTEGER,
    mem_limit_bytes        INTEGER,
    gpus                   INTEGER,
    gpu_mem_limit_bytes    INTEGER,
    cpu_s                  REAL,
    max_rss_bytes          INTEGER,
    mem_peak_bytes         INTEGER,
    slurm_read_bytes       INTEGER,
    slurm_written_bytes    INTEGER,
    energy_j               REAL,
    gpu_load               REAL,
    gpu_mem_peak_bytes     INTEGER,
    gpu_energy_j           REAL,
    printed_cpu_efficiency REAL,
    printed_mem_efficiency REAL,
    printed_gpu_efficiency REAL,
    mem_together_bytes     INTEGER           -- the most that steps running at once may have held
);
CREATE INDEX job_by_job_id ON job (job_id);
CREATE INDEX job_by_start ON job (start_time);
CREATE INDEX job_if_incomplete ON job (incomplete) WHERE incomplete;
CREATE INDEX job_by_bucket ON job (bucket) WHERE bucket IS NOT NULL;
CREATE INDEX job_by_array ON job (array_job_id) WHERE array_job_id IS NOT NULL;
CREATE INDEX job_by_het ON job (het_job_id) WHERE het_job_id IS NOT NULL;

-- A step, or with no step a node whose own usage is known.
CREATE TABLE step (
    id                  INTEGER PRIMARY KEY,
    step                TEXT,
    host                TEXT,
    name                TEXT,
    state               TEXT,
    node_list           TEXT,
    start_time          REAL,
    end_time            REAL,
    elapsed_s           REAL,
    exit_code           INTEGER,
    exit_signal         INTEGER,
    nodes               INTEGER,
    tasks               INTEGER,
    cpus                INTEGER,
    mem_limit_bytes     INTEGER,
    gpus                INTEGER,
    gpu_mem_limit_bytes INTEGER,
    cpu_s               REAL,
    max_rss_bytes       INTEGER,
    mem_peak_bytes      INTEGER,
    read_bytes          INTEGER,
    written_bytes       INTEGER,
    energy_j            REAL,
    gpu_load            REAL,
    gpu_mem_peak_bytes  INTEGER
);

-- The job of each log. Of several copies of one recording, the best is shown as itself and the rest
-- as nothing (NULL), except that a dump of events is shown as the dump of counters that it
-- completes: take totals where shown_as = log, and events where shown_as IS NOT NULL.
CREATE TABLE job_log (
    log      INTEGER PRIMARY KEY,
    job      INTEGER NOT NULL,
    shown_as INTEGER
);
CREATE INDEX job_log_by_job ON job_log (job, shown_as);

-- The series to show. Their samples count from from_time to to_time, where those are set, since a
-- better series has the rest.
CREATE TABLE job_series (
    id        INTEGER PRIMARY KEY,
    series    INTEGER NOT NULL,
    from_time REAL,
    to_time   REAL,
    shift_s   REAL NOT NULL -- added to sample times that were read in the wrong zone
);

-- The id is (job << 32) + path.
CREATE TABLE job_file (
    id            INTEGER PRIMARY KEY,
    job           INTEGER NOT NULL,
    path          INTEGER NOT NULL,
    kind          INTEGER NOT NULL,
    read_bytes    INTEGER,
    written_bytes INTEGER,
    place         INTEGER NOT NULL,
    read_extent   INTEGER,
    reads         INTEGER,
    writes        INTEGER,
    opens         INTEGER,
    read_s        REAL,
    write_s       REAL,
    meta_s        REAL,
    processes     INTEGER,
    incomplete    INTEGER NOT NULL
);
CREATE INDEX job_file_by_path ON job_file (path);

-- The sums of job_file per job, place and kind, so that lists of directories need not read files.
CREATE TABLE job_place (
    id            INTEGER PRIMARY KEY,
    place         INTEGER NOT NULL,
    kind          INTEGER NOT NULL,
    files         INTEGER NOT NULL,
    read_files    INTEGER NOT NULL, -- that were read, written, or both
    written_files INTEGER NOT NULL,
    both_files    INTEGER NOT NULL,
    read_bytes    INTEGER,
    written_bytes INTEGER,
    reads         INTEGER,
    writes        INTEGER,
    opens         INTEGER,
    reread_bytes  INTEGER,          -- what was read beyond each file's read_extent
    read_s        REAL,
    write_s       REAL,
    meta_s        REAL,
    incomplete    INTEGER NOT NULL
);

-- Claims that fit several jobs alike, under the claim's id.
CREATE TABLE unclear_claim (
    id     INTEGER PRIMARY KEY,
    job_id INTEGER
);

-- For the planner, which would otherwise expect ten rows from each of these and scan instead. The
-- proportions hold at any size, so nothing has to keep them current.
ANALYZE sqlite_master;
INSERT INTO sqlite_stat1 VALUES ('path', 'sqlite_autoindex_path_1', '1000000 1 1'),
                                ('job', 'job_by_job_id', '100000 1'),
                                ('job', 'job_if_incomplete', '10 10'),
                                ('job_log', 'job_log_by_job', '200000 2 1'),
                                ('job_file', 'job_file_by_path', '1000000 2');
ANALYZE sqlite_master;
