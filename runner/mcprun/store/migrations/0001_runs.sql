CREATE TABLE runs (
    number        INTEGER PRIMARY KEY,  -- in order of starting
    id            TEXT NOT NULL UNIQUE,
    job           TEXT NOT NULL,        -- the job file's resolved path
    name          TEXT NOT NULL,
    period        TEXT,                 -- such as 2026-12
    spec          TEXT NOT NULL,        -- the job as JSON, with a reference in place of each secret
    status        TEXT NOT NULL,        -- running, ok, failed, waiting or interrupted
    reason        TEXT,                 -- what went wrong with the run as a whole
    started_at    TEXT NOT NULL,        -- UTC, ISO 8601, as is every time here
    ended_at      TEXT,
    counts        TEXT NOT NULL DEFAULT '{}',  -- JSON: cases by status, filled in when the run ends
    report        TEXT,                 -- the HTML report's path
    outputs       TEXT NOT NULL DEFAULT '[]'   -- JSON: the paths of the outputs that were written
);

CREATE TABLE cases (
    run_id        TEXT NOT NULL REFERENCES runs (id),
    position      INTEGER NOT NULL,     -- for sorting: the task's number times 10^9, plus the row's
    id            TEXT NOT NULL,        -- the task's id, then "/" and the key if it has rows
    task          TEXT NOT NULL,
    key           TEXT,
    row           TEXT,                 -- JSON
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
    UNIQUE (run_id, position),
    UNIQUE (run_id, id)
);

CREATE TABLE events (
    run_id        TEXT NOT NULL REFERENCES runs (id),
    case_id       TEXT NOT NULL,
    seq           INTEGER NOT NULL,     -- from 0 within the case
    at            TEXT NOT NULL,
    type          TEXT NOT NULL,
    data          TEXT NOT NULL,        -- JSON
    UNIQUE (run_id, case_id, seq)
);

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
