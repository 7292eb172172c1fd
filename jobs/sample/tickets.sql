-- Made-up sample data for daily_triage.yaml: 3,000 open tickets, of which every 250th threatens legal action.
CREATE TABLE tickets (
    id     integer PRIMARY KEY,
    status text NOT NULL DEFAULT 'open',
    body   text NOT NULL,
    label  text
);

INSERT INTO tickets (id, body)
SELECT n,
       format((ARRAY[
           'I was charged twice on invoice %s.',
           'My parcel %s hasn''t been delivered yet.',
           'I can''t log in, and the password reset shows "error %s".'
       ])[1 + n % 3], 10000 + n)
           || CASE WHEN n % 250 = 0 THEN ' My lawyer will take you to court.' ELSE '' END
FROM generate_series(1, 3000) AS n;
