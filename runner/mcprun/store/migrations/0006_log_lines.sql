CREATE TABLE log_lines (                -- the lines of `append` outputs that are not in their files yet
    job           TEXT NOT NULL,
    path          TEXT NOT NULL,        -- relative to the job's folder, if it is within that
    started_at    TEXT NOT NULL,        -- of the run, which may have been pruned
    position      INTEGER NOT NULL,     -- of the case in that run
    cells         TEXT NOT NULL,        -- JSON: each column's value, by its heading
    problem       TEXT,                 -- why a cell is empty, where its expression failed
    draft         TEXT                  -- the name of the copy that is about to replace the file
);
CREATE INDEX lines_of_a_log ON log_lines (job, path, started_at, position);
