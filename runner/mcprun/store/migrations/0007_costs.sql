CREATE TABLE costs (                    -- what `cost`, the reports and the index add up; `prune` keeps it
    run_id        TEXT NOT NULL,        -- the run may have been pruned
    month         TEXT NOT NULL,        -- in the job's zone
    model         TEXT NOT NULL,        -- '' where an earlier version did not tell a run's models apart
    job           TEXT NOT NULL,
    tokens        INTEGER NOT NULL,
    cost          REAL NOT NULL,        -- of the replies that had a price
    unpriced      INTEGER NOT NULL,     -- 1 if any reply had none
    PRIMARY KEY (run_id, month, model)
);
CREATE INDEX costs_of_a_month ON costs (month);

INSERT INTO costs
SELECT run_id, month, (
    SELECT CASE count(DISTINCT model) WHEN 1 THEN min(model) ELSE '' END FROM (
        SELECT nullif(json_extract(data, '$.model'), '') AS model FROM events
        WHERE events.run_id = spending.run_id AND type IN ('started', 'fell_back')
    )
), job, tokens, cost, CASE WHEN run_id IN (SELECT id FROM runs) THEN EXISTS (
    SELECT 1 FROM events
    WHERE events.run_id = spending.run_id AND type IN ('replied', 'judged')
    AND json_extract(data, '$.usage.cost') IS NULL
) ELSE cost = 0 END
FROM spending;
