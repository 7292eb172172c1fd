CREATE TABLE sources (                  -- the earlier runs whose cases a run may adopt
    run_id        TEXT NOT NULL,        -- it has taken their place, even once it is pruned
    rank          INTEGER NOT NULL,     -- in order of preference
    source        TEXT NOT NULL,
    PRIMARY KEY (run_id, rank)
);
CREATE INDEX successors ON sources (source);
CREATE INDEX adoptions ON events (run_id) WHERE type = 'adopted';

ALTER TABLE plans ADD COLUMN redo TEXT NOT NULL DEFAULT '[]' /* JSON: --redo */;
ALTER TABLE cases ADD COLUMN adopted_from TEXT /* a run's id */;
