CREATE TABLE job_files (                -- a job's file, and those that `optimize -o` has made from it
    file          TEXT PRIMARY KEY,
    original      TEXT NOT NULL         -- files with the same original are one job, and share its history
);
