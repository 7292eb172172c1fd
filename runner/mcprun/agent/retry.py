"""Retrying a request to the model, and waiting out its provider's outage."""

import asyncio
import logging
from collections import Counter

from mcprun import network
from mcprun.agent.context import AddToBatch, CaseContext
from mcprun.agent.state import CaseState
from mcprun.errors import (
    CaseError,
    ContextOverflowError,
    ModelHangError,
    OutageError,
    RetryableModelError,
    RunError,
    WaitingForBatch,
)
from mcprun.events import BatchFailure, CaseEnded, Event, ModelReply, ProbeReply, Retry
from mcprun.models.client import Model
from mcprun.outages import WAITING_NOTE

MODEL_ATTEMPTS = 5
RATE_LIMITED_ATTEMPTS = 12  # a rate limit only asks for a later attempt
CONTENDED_ATTEMPTS = 40  # while other cases get replies; each attempt that is refused holds them up too
BATCH_ATTEMPTS = 3  # each may take a day
BLANK_REPLIES = 3
CORRECTIONS = 2  # of an answer that does not fit its `output`, or is a tool call written as text

OUTAGE_STREAK = 7  # of pauses after a 429; the six before it outlast a limit that is counted by the minute
MAX_OUTAGES = 10  # that renew one request's attempts, since it may be what brings the provider down
# A request hangs if, when the time limit runs out, it has been silent for half of it, within these bounds.
MIN_HANG_SECONDS, MAX_HANG_SECONDS = 0.75, 60.0

log = logging.getLogger(__name__)


async def request_with_retries(
    model: Model, system: str, case: CaseContext, outage_limit: float, deadline: float | None = None
) -> ModelReply | None:
    """Get the model's next reply, or None if the run stops first.

    A `deadline`, on the case's clock, says that a fallback is ready. No outage is then waited for.
    Raises `WaitingForBatch` where the reply is to come in a batch.
    """
    if add_to_batch := batch_for(model, case):
        _raise_batch_failure(case.state)
        add_to_batch(model.encode(system, case.state.turns, last=case.state.over_limit))
        raise WaitingForBatch
    return await _Request(model, system, case, outage_limit, deadline).run()


def batch_for(model: Model, case: CaseContext) -> AddToBatch:
    """What takes this model's requests for this case, or None where they are ordinary ones."""
    return case.add_to_batch if model.is_batched else None


class _Request:
    """The attempts to get one reply."""

    def __init__(
        self, model: Model, system: str, case: CaseContext, outage_limit: float, deadline: float | None
    ) -> None:
        self._model, self._system, self._case, self._clock = model, system, case, case.clock
        self._outage, self._outage_limit = model.outage, outage_limit
        self._deadline, self._has_fallback = deadline or case.clock.limit, deadline is not None
        self._attempts = Counter[bool]()  # those that failed, by whether they were throttled
        self._outages, self._failed_probes = 0, model.outage.failed_probes
        self._has_hung = self._has_noted_outage = False

    async def run(self) -> ModelReply | None:
        case = self._case
        while True:
            await self._wait_for_provider()
            if not case.stopping:
                with self._clock.paused():
                    await self._model.wait_for_rate_limit()
                    await case.before_request()
            if case.stopping:
                return None
            try:
                return await self._attempt()
            except RetryableModelError as error:
                await self._after_failure(error)

    async def _attempt(self) -> ModelReply:
        """Send the request. If it is to be sent again, its time is not charged to the case."""
        case, clock, now = self._case, self._clock, asyncio.get_running_loop().time
        turns, last = [*case.state.history, *case.state.turns], case.state.over_limit
        log.info("request to %s with %d messages", self._model.name, len(turns))
        spent, began = clock.spent, now()
        last_heard = began

        def on_data() -> None:
            nonlocal last_heard
            last_heard = now()

        with clock.paused():  # so that the time limit runs out here, where the request can be sent again
            try:
                async with asyncio.timeout(self._deadline - spent):
                    try:
                        return await self._model.reply(
                            self._system, turns, last=last, on_text=case.on_text, on_data=on_data
                        )
                    finally:
                        clock.set(spent + now() - began)
            except RetryableModelError:
                if not self._has_fallback:
                    clock.set(spent)
                raise
            except TimeoutError:
                silence = now() - last_heard  # which until now could have been a model that thinks
                hangs = silence >= min(MAX_HANG_SECONDS, max(MIN_HANG_SECONDS, clock.limit / 2))
                if not hangs or self._has_hung or self._has_fallback:
                    clock.set(self._deadline)
                    raise
                self._has_hung = True
                clock.set(spent)
                raise ModelHangError(f"the model sent nothing for {silence:.3g}s", wait=0) from None

    async def _after_failure(self, error: RetryableModelError) -> None:
        """Wait until the next attempt is due, or raise if there is to be none."""
        self._attempts[error.throttled] += 1
        tries, most = self._attempts[error.throttled], _max_attempts(error)
        wait = round(error.pause, 3) if error.throttled else network.backoff(tries, error.wait)
        if tries < most:
            self._case.record(Retry("the model", str(error), wait))
        down_for = self._outage.note_failure(self._outage_limit)
        lasts = error.streak >= OUTAGE_STREAK or down_for + wait >= self._outage_limit
        if self._has_fallback:
            if tries >= most or lasts:
                raise OutageError(f"{error} ({tries} attempts)") from None
            if not error.throttled:
                async with asyncio.timeout(self._deadline - self._clock.spent):
                    await asyncio.sleep(wait)
            return
        may_be_down = self._model.address_is_right(has_worked=any(map(_has_worked, self._case.state.events)))
        # A probe on either side of the last attempt shows that the fault is this request's own.
        if may_be_down and (lasts or tries >= most - 1 or isinstance(error, ModelHangError)):
            await self._wait_for_provider(error)
        elif not error.throttled and tries < most:  # the rate limiter holds back a throttled one
            with self._clock.paused():
                await asyncio.sleep(wait)
        if self._attempts[error.throttled] >= most and not self._case.stopping:
            kind = RunError if error.unreachable and not may_be_down else OutageError
            raise kind(f"{error} ({tries} attempts)") from None

    async def _wait_for_provider(self, error: RetryableModelError | None = None) -> None:
        """Probe the provider after this error, or else join the cases that are waiting for it, if any are."""
        outage, case = self._outage, self._case
        if self._has_fallback:
            if outage.is_down:
                raise OutageError(outage.reason)
            return
        if error or outage.is_down:
            if error and error.wait and not error.throttled:
                self._model.hold_back(error.wait)
            reason = str(error) if error else None
            with self._clock.paused():
                await outage.wait(self._probe, self._outage_limit, lambda: case.stopping, reason)
        if outage.failed_probes > self._failed_probes and self._outages < MAX_OUTAGES:
            self._outages, self._failed_probes = self._outages + 1, outage.failed_probes
            self._attempts.clear()
            self._has_hung = False

    async def _probe(self) -> str | None:
        try:
            reply = await self._model.probe()
        except RetryableModelError as error:
            if not self._has_noted_outage:
                self._has_noted_outage = True
                self._case.record(Retry("the model", f"{error}; {WAITING_NOTE}", error.wait or 0.0))
            return str(error)
        except RunError:
            raise
        except CaseError:  # a provider that refuses the probe is up
            return None
        self._case.record(ProbeReply(reply.usage, reply.seconds))
        return None


def _raise_batch_failure(state: CaseState) -> None:
    """Raise what came of the request in the last batch, unless it is worth another."""
    match state.batch_failure:
        case BatchFailure("too_long", reason):
            raise ContextOverflowError(reason, "shorten the prompt, or use a model with a larger context")
        case BatchFailure("refused", reason):
            raise CaseError(reason)
        case BatchFailure("retryable", reason) if state.batch_failures >= BATCH_ATTEMPTS:
            raise OutageError(f"{reason} ({state.batch_failures} attempts)")


def _has_worked(event: Event) -> bool:
    """Whether an event shows that the model has been reached, perhaps before the run was resumed."""
    stopped_by_outage = isinstance(event, CaseEnded) and event.outage and event.status == "pending"
    return stopped_by_outage or isinstance(event, ModelReply)


def _max_attempts(error: RetryableModelError) -> int:
    if not error.throttled:
        return MODEL_ATTEMPTS
    return RATE_LIMITED_ATTEMPTS if error.streak >= RATE_LIMITED_ATTEMPTS else CONTENDED_ATTEMPTS
