CREATE TABLE batches (                  -- of models with `batch: true`; a row is stored before its file is uploaded
    id            TEXT PRIMARY KEY,     -- as in `batched` events
    run_id        TEXT NOT NULL REFERENCES runs (id),
    task          TEXT NOT NULL,
    requests      INTEGER NOT NULL,
    tokens        INTEGER NOT NULL,     -- the worst case, which a budget reserves while the batch is open
    cost          REAL NOT NULL,        -- likewise
    state         TEXT NOT NULL,        -- open, collected, or closed once its files are deleted
    input_file    TEXT,                 -- the provider's id
    attempted_at  TEXT,                 -- when the provider was last asked to create it
    remote_id     TEXT                  -- the provider's id
);
CREATE INDEX batches_of_a_run ON batches (run_id);
CREATE INDEX batch_requests ON events (run_id, json_extract(data, '$.batch')) WHERE type = 'batched';
