"""Reading YAML, JSON, `.env` files, text, numbers and patterns. This package knows nothing of jobs."""
