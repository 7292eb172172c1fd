"""How often a failure is tried again, and after how long."""

import random

MODEL_ATTEMPTS = 5
THROTTLED_ATTEMPTS = 12  # a rate limit is the provider's "later", not its "no"
TOOL_ATTEMPTS = 3
BLANK_REPLIES = 3
CORRECTIONS = 2  # of an answer that does not fit its `output`
LONGEST_WAIT = 60.0


def backoff(attempt: int, asked_for: float | None = None) -> float:
    """Seconds to wait after a failed attempt, counted from 1. Jitter spreads the cases out."""
    wait = 0.25 * 2.0 ** (attempt - 1) if asked_for is None else max(0.0, asked_for)
    return round(min(LONGEST_WAIT, wait * random.uniform(1, 1.5)), 3)
