"""A job's `notify`, read and checked."""
