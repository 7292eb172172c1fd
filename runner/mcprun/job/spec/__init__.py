"""The job file's schema, as pydantic models, and wording what does not fit it."""
