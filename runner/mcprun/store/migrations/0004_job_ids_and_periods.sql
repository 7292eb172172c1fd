CREATE TABLE job_ids (                  -- the jobs that have run with an `id`
    id            TEXT PRIMARY KEY,
    job           TEXT NOT NULL UNIQUE, -- as in the other tables; "id:" and the id once another id has its path
    path          TEXT NOT NULL,        -- the file from which a run of it last started
    servers       TEXT NOT NULL         -- JSON: each server's address in that file, without secrets
);

ALTER TABLE once RENAME TO once_without_periods;
CREATE TABLE once (                     -- the keys of tasks with `once`
    job           TEXT NOT NULL,
    case_id       TEXT NOT NULL,
    run_id        TEXT NOT NULL,        -- the run that had it last, which may have been pruned
    event         TEXT,                 -- JSON: the `carried` or `held` event for other runs; NULL if it is free
    period        TEXT NOT NULL,        -- that run's; empty if it had none, and "?" if that is not known
    PRIMARY KEY (job, case_id, period)
);
INSERT INTO once
SELECT old.job, case_id, run_id, event, CASE WHEN runs.id IS NULL THEN '?' ELSE coalesce(period, '') END
FROM once_without_periods AS old LEFT JOIN runs ON runs.id = run_id;
DROP TABLE once_without_periods;

CREATE VIEW per_period_tasks AS         -- each run's tasks with `once: per_period`
SELECT run_id, CAST(json_extract(tasks.value, '$.id') AS TEXT) AS task, period
FROM plans JOIN runs ON runs.id = run_id, json_each(spec, '$.tasks') AS tasks
WHERE json_extract(tasks.value, '$.once') = 'per_period';

-- Where a key counts for all periods, a decision in one period's run settles what another left unfinished.
CREATE TRIGGER settle_other_periods AFTER INSERT ON once BEGIN
    DELETE FROM once
    WHERE job = new.job AND case_id = new.case_id AND period != new.period
    AND json_extract(event, '$.type') = 'held'
    AND NOT EXISTS (
        SELECT 1 FROM per_period_tasks
        WHERE run_id = new.run_id AND task = substr(new.case_id, 1, instr(new.case_id, '/') - 1)
    );
END;
