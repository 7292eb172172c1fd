CREATE TABLE deliveries (               -- the last notice that each receiver got about a run
    run_id        TEXT NOT NULL,
    notice        TEXT NOT NULL,        -- a hash, as in `notices`
    progress      TEXT NOT NULL,        -- JSON: how far the run's cases had got
    ending        TEXT NOT NULL,        -- a hash of how the run had ended
    PRIMARY KEY (run_id, notice)
);

-- Where one run stands for many ticks that were not run, `tick` is the last of them and this is the first.
ALTER TABLE runs ADD COLUMN first_tick TEXT;
-- What `tick` was, where the clock went back and that tick came again.
ALTER TABLE runs ADD COLUMN early_tick TEXT;
CREATE INDEX early_runs ON runs (job, early_tick) WHERE early_tick IS NOT NULL;

-- After the clock has gone back: what `seen_through` was, and how far ahead the clock is known to have been.
ALTER TABLE ticks ADD COLUMN rewound_from TEXT;
ALTER TABLE ticks ADD COLUMN clock_reached TEXT;
