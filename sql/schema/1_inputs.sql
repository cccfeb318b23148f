-- The tables are private; the views are the interface.
--
-- A fact belongs to an input, never to a job, and its id is (input << 32) + n. An input's rows are
-- therefore one range of a table, found, copied or deleted with no index. A log has its input's id.
-- Derived rows are numbered the same way under their job.

CREATE TABLE input (
    id         INTEGER PRIMARY KEY,
    path       TEXT NOT NULL,
    format     TEXT NOT NULL,
    bytes      INTEGER,
    hash       BLOB NOT NULL UNIQUE, -- of the content; random once it lacks jobs of any date
    labels     TEXT NOT NULL,    -- the options that said what the content does not
    detail     INTEGER NOT NULL, -- 0 if events and raw counters were left out
    name_facts INTEGER NOT NULL, -- how many facts the file's name gave
    since      REAL              -- it may lack jobs before then, through --since or a removal
);

-- Jobs that began before a --since, and whose later logs may begin after it.
CREATE TABLE left_out (
    bucket     INTEGER,
    uid        INTEGER, -- -1 if unknown
    cluster    TEXT,    -- '' if unknown
    start_time REAL NOT NULL,
    reach_time REAL NOT NULL,
    dropped    INTEGER NOT NULL, -- 1 if such logs came
    PRIMARY KEY (bucket, uid, cluster)
) WITHOUT ROWID;

-- Files already looked at, so that an unchanged one is not opened again.
CREATE TABLE seen (
    path        TEXT PRIMARY KEY,
    bytes       INTEGER,
    modified_ns INTEGER,
    settings    TEXT NOT NULL, -- the options that bear on the outcome
    version     TEXT,          -- of the iolog that could not read all of it
    since       REAL,          -- the --since that left some of it out
    outcome     INTEGER NOT NULL,
    inputs      INTEGER NOT NULL,
    first_input INTEGER,
    last_input  INTEGER
) WITHOUT ROWID;

-- One row.
CREATE TABLE last_import (
    log     INTEGER,         -- the last log of the last import; NULL if that had none
    -- The last input that the jobs take account of; no view shows later ones. A merge or a job of
    -- many logs takes many commits, but one rebuild. After a kill, the next import does it.
    grouped INTEGER NOT NULL
);
INSERT INTO last_import VALUES (NULL, 0);

CREATE TABLE warning (
    id       INTEGER PRIMARY KEY,
    severity INTEGER NOT NULL, -- 0 doubt, 1 incomplete, 2 damage
    code     TEXT NOT NULL,
    message  TEXT NOT NULL,
    advice   TEXT
);

-- Valid UTF-8, like all text in the store: a stray byte is spelled \xNN.
CREATE TABLE path (
    id   INTEGER PRIMARY KEY,
    text TEXT NOT NULL,
    -- 0, or its own id in a row that repeats another's text. Only the raw_* tables use such twins,
    -- so that a merge can copy their rows unchanged.
    twin INTEGER NOT NULL DEFAULT 0,
    UNIQUE (text, twin)
);

-- What like files have in common, so that lists can fold files without reading their names.
CREATE TABLE place (
    id      INTEGER PRIMARY KEY,
    dir     TEXT NOT NULL,
    pattern TEXT NOT NULL, -- the whole path, with # for each number
    mount   TEXT NOT NULL, -- '' if unknown, as is fs_type
    fs_type TEXT NOT NULL,
    UNIQUE (dir, pattern, mount, fs_type)
);
