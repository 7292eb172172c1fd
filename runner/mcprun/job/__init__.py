"""The job file: its schema, loading, rows, templates and periods."""
