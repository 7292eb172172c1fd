"""How often a failure is tried again, and after how long."""

import random

from mcprun.models.pace import LONGEST_PAUSE
from mcprun.models.protocol import TryAgain

MODEL_ATTEMPTS = 5
THROTTLED_ATTEMPTS = 12  # a rate limit is the provider's "later", not its "no"
CROWDED_ATTEMPTS = 40  # while other cases get replies; each attempt that is refused holds them up too
TOOL_ATTEMPTS = 3
BLANK_REPLIES = 3
CORRECTIONS = 2  # of an answer that does not fit its `output`


def backoff(attempt: int, asked_for: float | None = None) -> float:
    """Seconds to wait after a failed attempt, counted from 1. Jitter spreads the cases out."""
    wait = 0.25 * 2.0 ** (attempt - 1) if asked_for is None else max(0.0, asked_for)
    return round(min(LONGEST_PAUSE, wait * random.uniform(1, 1.5)), 3)


def most_attempts(failure: TryAgain) -> int:
    if not failure.throttled:
        return MODEL_ATTEMPTS
    return THROTTLED_ATTEMPTS if failure.streak >= THROTTLED_ATTEMPTS else CROWDED_ATTEMPTS
