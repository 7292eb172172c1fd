CREATE TABLE runs (
    number        INTEGER PRIMARY KEY,  -- in order of starting
    id            TEXT NOT NULL UNIQUE,
    job           TEXT NOT NULL,        -- the job file's resolved path
    name          TEXT NOT NULL,
    kind          TEXT NOT NULL,        -- run, chat, test or tune
    narrowed      INTEGER NOT NULL,     -- 1 under --task or --limit
    period        TEXT,                 -- such as 2026-12
    tick          TEXT,                 -- the time in its schedule that it ran for
    status        TEXT NOT NULL,        -- running, ok, failed, waiting, interrupted or skipped
    reason        TEXT,                 -- what went wrong with the run as a whole
    stopped_by    TEXT,                 -- signal, kill, budget or fault, where that left cases pending
    exit_code     INTEGER,
    started_at    TEXT NOT NULL,        -- UTC, ISO 8601, as is every time here
    ended_at      TEXT,
    seconds       REAL NOT NULL DEFAULT 0,     -- without the breaks before it was resumed
    counts        TEXT NOT NULL DEFAULT '{}',  -- JSON: cases by status, filled in when the run ends
    report        TEXT,                 -- the HTML report's path
    outputs       TEXT NOT NULL DEFAULT '[]',  -- JSON: the paths of the outputs that were written
    notes         TEXT NOT NULL DEFAULT '[]'   -- JSON: what it pointed out, such as a guessed encoding
);
CREATE INDEX runs_of_a_job ON runs (job, number);
CREATE INDEX unfinished ON runs (job)
WHERE status = 'running' OR stopped_by IS NOT NULL OR json_extract(counts, '$.pending');
CREATE UNIQUE INDEX one_run_a_tick ON runs (job, tick);

CREATE TABLE plans (                    -- what `resume` needs; added once a run's cases are all stored
    run_id        TEXT PRIMARY KEY REFERENCES runs (id),
    job           TEXT NOT NULL,
    command       TEXT NOT NULL,        -- JSON: --var, --task, the period and the tick
    row_limit     INTEGER,              -- --limit
    now           TEXT NOT NULL,        -- as templates see it, in the job's zone
    fingerprint   TEXT NOT NULL,        -- a hash of the rows, and of what `resume` does not read again
    seals         TEXT NOT NULL,        -- 12 bits of a hash of each secret, to tell when one has changed
    spec          TEXT NOT NULL,        -- the job as JSON, with a reference in place of each secret
    site          TEXT NOT NULL,        -- the address through which its cases run; empty if they run here
    abandoned     INTEGER NOT NULL DEFAULT 0  -- 1 after --fresh, so that it is not resumed unasked
);

CREATE TABLE cases (
    run_id        TEXT NOT NULL REFERENCES runs (id),
    position      INTEGER NOT NULL,     -- for sorting: by trial in a test, then by task, then by row
    id            TEXT NOT NULL,        -- the task's id, then "/" and the key if it has rows
    task          TEXT NOT NULL,
    key           TEXT,
    row           TEXT,                 -- JSON
    variant       TEXT,                 -- in a test, the id ends with @variant#repeat
    repeat        INTEGER,
    status        TEXT NOT NULL DEFAULT 'pending',
    reason        TEXT,                 -- why the status is not ok
    answer        TEXT,
    output        TEXT,                 -- JSON: the answer's value, where the task has an output schema
    tool_calls    INTEGER NOT NULL DEFAULT 0,  -- those that count towards limits.tool_calls
    model_calls   INTEGER NOT NULL DEFAULT 0,
    input_tokens  INTEGER NOT NULL DEFAULT 0,  -- includes the cached ones
    cached_tokens INTEGER NOT NULL DEFAULT 0,
    output_tokens INTEGER NOT NULL DEFAULT 0,
    cost          REAL,                 -- in US dollars; NULL where a price is not known
    seconds       REAL NOT NULL DEFAULT 0,
    model_seconds REAL NOT NULL DEFAULT 0,
    calls         TEXT NOT NULL DEFAULT '[]',  -- JSON: [tool, seconds or null if it was not sent, ok] for each
    UNIQUE (run_id, position),
    UNIQUE (run_id, id)
);

CREATE TABLE events (
    run_id        TEXT NOT NULL REFERENCES runs (id),
    case_id       TEXT NOT NULL,
    seq           INTEGER NOT NULL,     -- from 0 within the case
    at            TEXT NOT NULL,
    clock         REAL NOT NULL,        -- the seconds of limits.time that the case had used
    type          TEXT NOT NULL,
    data          TEXT NOT NULL,        -- JSON
    UNIQUE (run_id, case_id, seq)
);
CREATE INDEX intents ON events (run_id, case_id) WHERE type = 'intended';
CREATE INDEX holds ON events (run_id, case_id) WHERE type = 'held';

CREATE TABLE texts (                    -- system prompts and tool lists, each stored once
    hash          TEXT PRIMARY KEY,
    text          TEXT NOT NULL
);

CREATE TABLE servers (
    run_id        TEXT NOT NULL REFERENCES runs (id),
    name          TEXT NOT NULL,
    protocol      TEXT,                 -- the MCP version agreed; NULL if it never came up
    output        TEXT NOT NULL,        -- the end of its stderr, and of stdout that was not MCP
    UNIQUE (run_id, name)
);

CREATE TABLE findings (                 -- of `test` and `tune`
    run_id        TEXT PRIMARY KEY REFERENCES runs (id),
    data          TEXT NOT NULL         -- JSON: what they add to --json
);

CREATE TABLE spending (                 -- what budgets count
    run_id        TEXT NOT NULL,        -- the run may have been pruned
    month         TEXT NOT NULL,        -- in the job's zone
    job           TEXT NOT NULL,
    tokens        INTEGER NOT NULL,
    cost          REAL NOT NULL,        -- of the replies that had a price
    seconds       REAL NOT NULL,        -- the run's, at its latest reply
    PRIMARY KEY (run_id, month)
);
CREATE INDEX spending_of_a_job ON spending (job, month);

CREATE TABLE once (                     -- the keys of tasks with `once: true`
    job           TEXT NOT NULL,
    case_id       TEXT NOT NULL,
    run_id        TEXT NOT NULL,        -- the run that had it last, which may have been pruned
    event         TEXT,                 -- JSON: the `carried` or `held` event for other runs; NULL if it is free
    PRIMARY KEY (job, case_id)
);

CREATE TABLE ticks (
    job           TEXT PRIMARY KEY,
    seen_through  TEXT NOT NULL,        -- every tick up to here has been dealt with
    schedule      TEXT                  -- the cron expression and zone that those ticks were of
);

CREATE TABLE notices (                  -- for `cooldown`
    job           TEXT NOT NULL,
    notice        TEXT NOT NULL,        -- a hash
    status        TEXT NOT NULL,
    sent_at       TEXT NOT NULL,
    PRIMARY KEY (job, notice, status)
);

CREATE VIEW tool_results AS
SELECT run_id, case_id, seq, at,
       json_extract(data, '$.call.server') AS server,
       json_extract(data, '$.call.tool')   AS tool,
       json_extract(data, '$.call.args')   AS args,
       json_extract(data, '$.call.write')  AS write,
       json_extract(data, '$.outcome')     AS outcome,
       json_extract(data, '$.text')        AS result,
       json_extract(data, '$.seconds')     AS seconds
FROM events WHERE type = 'returned';
