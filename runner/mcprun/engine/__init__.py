"""Running a job. `run.py` shows a run's life from top to bottom, and `case.py` a case's."""
