CREATE TABLE decisions (                -- made in a browser; a row is deleted as its `decided` event is stored
    run_id      TEXT NOT NULL REFERENCES runs (id),
    write_id    TEXT NOT NULL,          -- a hash of the case, the call, and how far the case had come
    answer      TEXT NOT NULL,          -- yes, no, happened or not_happened
    decided_by  TEXT NOT NULL,
    decided_at  TEXT NOT NULL,
    note        TEXT,
    PRIMARY KEY (run_id, write_id)
);
