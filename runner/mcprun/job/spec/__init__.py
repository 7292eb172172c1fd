"""The job file's schema, as pydantic models."""
