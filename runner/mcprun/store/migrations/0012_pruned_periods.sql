CREATE TABLE pruned_periods (           -- what a back-fill must still know of pruned runs that ended ok
    run_id        TEXT PRIMARY KEY,
    job           TEXT NOT NULL,
    period        TEXT NOT NULL,
    data          TEXT NOT NULL         -- JSON: when it began, what it ran and wrote, and a hash of each variable
);
CREATE INDEX pruned_periods_of_a_job ON pruned_periods (job, period);
