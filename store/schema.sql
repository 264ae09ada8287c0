-- A bstore store, format 2. Runs, results and notes are only ever inserted, and only `bstore prune`
-- deletes results. The tables and columns marked "derived" follow from them, and are rebuilt
-- whenever a note is added.
-- References are not enforced, which would double the cost of adding a result; `bstore verify`
-- checks them. Columns marked "enum" hold the numbers of the enums in src/model/record.h.
-- SQLite keeps the text of each statement in the file, so even a comment inside one is part of it.

-- Copied from git, unmeasured ancestors included, so that history needs no repository.
CREATE TABLE commits (
    hash    TEXT PRIMARY KEY,   -- or the label given to --commit
    parents TEXT,               -- hashes, with a space between them; NULL until git tells them
    date    INTEGER NOT NULL,   -- seconds since 1970
    subject TEXT NOT NULL,
    checksum INTEGER            -- of the other columns; see checksum.h
);

-- One row for each Run: what one command recorded for one revision in one context.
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
    sha256      TEXT NOT NULL,      -- of the run as it was added
    provenance  TEXT NOT NULL       -- JSON
);
CREATE INDEX runs_by_context ON runs (machine, device, environment, started);
CREATE INDEX runs_by_commit ON runs (commit_hash);

-- One row for each Note, as `rm`, `rename` and some other commands add them.
CREATE TABLE notes (
    uuid TEXT PRIMARY KEY,
    made INTEGER NOT NULL,  -- microseconds since 1970
    json TEXT NOT NULL
);

-- Derived: the names under which readers see each recorded context.
CREATE TABLE contexts (
    machine           TEXT NOT NULL,
    device            TEXT NOT NULL,
    environment       TEXT NOT NULL,
    shown_machine     TEXT NOT NULL,
    shown_device      TEXT NOT NULL,
    shown_environment TEXT NOT NULL,
    PRIMARY KEY (machine, device, environment)
) WITHOUT ROWID;

-- Derived: the runs, and the benchmarks of runs, that `rm` hides from readers.
CREATE TABLE removals (
    run       TEXT NOT NULL,    -- its uuid
    benchmark TEXT NOT NULL,    -- as it was recorded; '' for the whole run
    PRIMARY KEY (run, benchmark)
) WITHOUT ROWID;

-- Derived: the uuids of the runs that `prune` has removed for good. They are among the removals too.
-- Such a run keeps its row in "runs", without provenance, and is never added again.
CREATE TABLE pruned (run TEXT PRIMARY KEY) WITHOUT ROWID;

-- The runs that are not removed, under the present names of their contexts.
CREATE VIEW shown_runs AS
SELECT id, uuid, invocation, purpose, shown_machine AS machine, shown_device AS device,
       shown_environment AS environment, commit_hash, diff, source, started, partial, partner,
       failure, sha256, provenance
FROM runs JOIN contexts USING (machine, device, environment)
WHERE NOT EXISTS (SELECT 1 FROM removals WHERE (run, benchmark) = (uuid, ''));

-- Each form in which a benchmark was declared: axes, version, timing boundary.
CREATE TABLE benchmarks (
    id          INTEGER PRIMARY KEY,
    declaration TEXT NOT NULL UNIQUE    -- JSON
);

-- One metric of one cell. The code calls it a SeriesKey.
CREATE TABLE measures (
    id        INTEGER PRIMARY KEY,
    benchmark TEXT NOT NULL,
    params    TEXT NOT NULL,    -- JSON with sorted keys
    metric    TEXT NOT NULL,
    unit      TEXT NOT NULL,
    better    INTEGER NOT NULL, -- enum
    role      INTEGER NOT NULL, -- enum
    shown     TEXT NOT NULL,    -- derived: the benchmark's name for readers
    UNIQUE (benchmark, params, metric, unit, better, role)
);
CREATE INDEX measures_by_name ON measures (shown, params);

-- The bulky parts of results, apart so that reading a history does not page through them.
CREATE TABLE details (
    id          INTEGER PRIMARY KEY,
    json        TEXT NOT NULL,
    samples     BLOB,   -- little-endian doubles, round after round
    round_sizes BLOB,   -- little-endian 32-bit counts
    floats      BLOB,   -- in place of `samples`, where 32-bit floats hold them all exactly
    round_size  INTEGER -- in place of `round_sizes`, where all are the same
);

-- The fields that many results have in common, stored once. The code calls it a ResultState.
CREATE TABLE states (
    id            INTEGER PRIMARY KEY,
    benchmark     INTEGER NOT NULL REFERENCES benchmarks (id),
    status        INTEGER NOT NULL, -- enum
    reason        TEXT,
    qualification INTEGER NOT NULL, -- enum
    smoke         INTEGER NOT NULL
);
CREATE INDEX states_by_benchmark ON states (benchmark, reason);

-- Clustered by run, with no index by series: adding a run then appends a few full pages however
-- large the store is. A history is read as one range of ids from each run.
CREATE TABLE results (
    id           INTEGER PRIMARY KEY,   -- run << 24 | measure
    state        INTEGER NOT NULL REFERENCES states (id),
    details      INTEGER REFERENCES details (id),
    -- The summary. NULL is "unknown"; an import without rounds has none of the last three.
    value        REAL,
    low          REAL,
    high         REAL,
    rounds       INTEGER NOT NULL,
    variance     REAL,
    mean         REAL,
    log_mean     REAL,
    log_variance REAL,
    run          INTEGER AS (id >> 24) REFERENCES runs (id),
    measure      INTEGER AS (id & 0xFFFFFF) REFERENCES measures (id)
);

-- Each profile that the details of a result refer to, once.
CREATE TABLE profiles (
    sha256 TEXT PRIMARY KEY,    -- of the folded stacks
    folded TEXT                 -- NULL while only a receipt without its profiles has named it
);
