CREATE INDEX cases_of_a_task ON cases (run_id, task, position);
