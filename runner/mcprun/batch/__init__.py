"""Running a job: its servers and models, the pool of cases, and the files that it leaves."""
