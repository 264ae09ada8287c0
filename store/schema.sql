-- A bstore store, format 1. Rows are only ever inserted.
-- Columns marked "enum" hold the numbers of src/base/record.h.

-- Copied from git, unmeasured ancestors included, so that history needs no repository.
CREATE TABLE commits (
    hash    TEXT PRIMARY KEY,   -- or the label given to --commit
    parents TEXT NOT NULL,      -- hashes, with a space between them
    date    INTEGER NOT NULL,   -- seconds since 1970
    subject TEXT NOT NULL
);

CREATE TABLE runs (
    id          INTEGER PRIMARY KEY,
    uuid        TEXT NOT NULL UNIQUE,
    invocation  TEXT NOT NULL,
    purpose     TEXT NOT NULL,
    machine     TEXT NOT NULL,
    device      TEXT NOT NULL,
    environment TEXT NOT NULL,
    commit_hash TEXT NOT NULL REFERENCES commits (hash),
    diff        TEXT,               -- the hash of a dirty tree's changes
    source      INTEGER NOT NULL,   -- enum
    started     INTEGER NOT NULL,   -- microseconds since 1970
    partial     INTEGER NOT NULL,
    partner     TEXT,               -- the uuid of the run that it was paired with, round by round
    failure     TEXT,               -- why the commit did not build; such a run has no results
    provenance  TEXT NOT NULL       -- JSON
);
CREATE INDEX runs_by_context ON runs (machine, device, environment, started);
CREATE INDEX runs_by_commit ON runs (commit_hash);

-- Each form in which a benchmark was declared: axes, version, timing boundary.
CREATE TABLE benchmarks (
    id          INTEGER PRIMARY KEY,
    declaration TEXT NOT NULL UNIQUE    -- JSON
);

-- One metric of one cell.
CREATE TABLE measures (
    id        INTEGER PRIMARY KEY,
    benchmark TEXT NOT NULL,
    params    TEXT NOT NULL,    -- JSON with sorted keys
    metric    TEXT NOT NULL,
    unit      TEXT NOT NULL,
    better    INTEGER NOT NULL, -- enum
    role      INTEGER NOT NULL, -- enum
    UNIQUE (benchmark, params, metric, unit, better, role)
);

-- The bulky parts of results, apart so that reading a history does not page through them.
CREATE TABLE details (
    id          INTEGER PRIMARY KEY,
    json        TEXT NOT NULL,
    samples     BLOB,   -- little-endian doubles, round after round
    round_sizes BLOB    -- little-endian 32-bit counts
);

-- Clustered by run, with no index by series: adding a run then writes a few pages however large
-- the store is. A history is read as one range of measures from each run.
CREATE TABLE results (
    run           INTEGER NOT NULL REFERENCES runs (id),
    measure       INTEGER NOT NULL REFERENCES measures (id),
    benchmark     INTEGER NOT NULL REFERENCES benchmarks (id),
    details       INTEGER REFERENCES details (id),
    status        INTEGER NOT NULL, -- enum
    reason        TEXT,
    qualification INTEGER NOT NULL, -- enum
    smoke         INTEGER NOT NULL,
    -- The summary, which can be rebuilt from samples where there are any. NULL is "unknown".
    value         REAL,
    low           REAL,
    high          REAL,
    rounds        INTEGER NOT NULL,
    mean          REAL,
    variance      REAL,
    log_mean      REAL,
    log_variance  REAL,
    PRIMARY KEY (run, measure)
) WITHOUT ROWID;
