"""The job file: its schema, and loading it into a checked `Job`."""
