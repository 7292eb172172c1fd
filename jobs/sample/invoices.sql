-- Made-up sample data for month_end.yaml: 60,000 invoices in each of the last two complete months.
CREATE TABLE invoices (
    id        integer PRIMARY KEY,
    region    text NOT NULL,
    customer  text NOT NULL,
    issued_on date NOT NULL,
    amount    numeric(12, 2) NOT NULL,
    paid      boolean NOT NULL
);

INSERT INTO invoices
SELECT n,
       (ARRAY['North', 'North', 'North', 'South', 'South', 'East', 'East', 'East', 'East', 'West', 'Côte d''Azur'])[1 + n % 11],
       (ARRAY['Alder', 'Birch', 'Cedar', 'Hazel', 'Maple', 'O''Rowan', 'Willow'])[1 + n % 7] || ' '
           || (ARRAY['Foods', 'Freight', 'Labs', 'Print', '& Sons'])[1 + n / 7 % 5],
       (date_trunc('month', current_date) - (1 + n % 2) * interval '1 month')::date + n / 2 % 28,
       (500 + n::bigint * 7919 % (40009 + n % 7 * 9001 + n % 11 * 3001 - n % 2 * 4001)) / 100.0,
       n % 13 > n % 3
FROM generate_series(1, 120000) AS n;

CREATE INDEX ON invoices (region, issued_on);
ANALYZE invoices;
