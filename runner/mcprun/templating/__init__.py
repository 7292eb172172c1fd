"""Jinja: sandboxed, strict about a job's data, and bounded in time and size."""
