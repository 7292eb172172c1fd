"""Retrying a request to the model after a rate limit or a server error, and how often anything is retried."""

import asyncio
import logging
import random
from collections import Counter
from contextlib import AbstractAsyncContextManager, nullcontext

from mcprun.agent.context import CaseContext
from mcprun.errors import OutageError, RetryableModelError, RunError
from mcprun.events import ModelReply, Retry
from mcprun.models.client import Model
from mcprun.models.rate_limit import MAX_PAUSE

MODEL_ATTEMPTS = 5
RATE_LIMITED_ATTEMPTS = 12  # a rate limit only asks for a later attempt
CONTENDED_ATTEMPTS = 40  # while other cases get replies; each attempt that is refused holds them up too
TOOL_ATTEMPTS = 3
BLANK_REPLIES = 3
CORRECTIONS = 2  # of an answer that does not fit its `output`, or is a tool call written as text

log = logging.getLogger(__name__)


async def request_with_retries(
    model: Model, system: str, case: CaseContext, deadline: float | None = None
) -> ModelReply | None:
    """Get the model's next reply, or None if the run stops first. `deadline` is on the case's clock."""
    state, attempts = case.state, Counter[bool]()
    turns = [*state.history, *state.turns]

    def until_deadline() -> AbstractAsyncContextManager[object]:
        return nullcontext() if deadline is None else asyncio.timeout(deadline - case.clock.spent)

    while True:
        with case.clock.paused():
            await model.wait_for_rate_limit()
            await case.before_request()
        if case.stopping:
            return None
        log.info("request to %s with %d messages", model.name, len(turns))
        try:
            async with until_deadline():
                return await model.reply(system, turns, last=state.over_limit, on_text=case.on_text)
        except RetryableModelError as error:
            attempts[error.throttled] += 1
            tries = attempts[error.throttled]
            if tries >= _max_attempts(error):
                raise (RunError if error.unreachable else OutageError)(
                    f"{error} ({tries} attempts)"
                ) from None
            if error.throttled:  # the rate limiter holds it back, with every other case
                case.record(Retry("the model", str(error), round(error.pause, 3)))
            else:
                case.record(Retry("the model", str(error), wait := backoff(tries, error.wait)))
                async with until_deadline():
                    await asyncio.sleep(wait)


def backoff(attempt: int, asked_for: float | None = None) -> float:
    """Seconds to wait after a failed attempt, counted from 1. Jitter spreads the cases out."""
    wait = 0.25 * 2.0 ** (attempt - 1) if asked_for is None else max(0.0, asked_for)
    return round(min(MAX_PAUSE, wait * random.uniform(1, 1.5)), 3)


def _max_attempts(error: RetryableModelError) -> int:
    if not error.throttled:
        return MODEL_ATTEMPTS
    return RATE_LIMITED_ATTEMPTS if error.streak >= RATE_LIMITED_ATTEMPTS else CONTENDED_ATTEMPTS
