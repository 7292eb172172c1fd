"""Finding in a run's traces, with no model, the calls that a task could script and the tools it needs."""
