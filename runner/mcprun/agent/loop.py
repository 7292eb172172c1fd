"""The agent loop: ask the model, run the calls that it asks for, and go round until it answers."""

import asyncio
import logging
from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from itertools import accumulate

from mcprun.agent import retry
from mcprun.agent.calls import Caller
from mcprun.agent.clock import Clock
from mcprun.agent.journal import Journal, Supervisor
from mcprun.agent.spending import overspent
from mcprun.events import (
    CaseError,
    Ended,
    FellBack,
    Outage,
    Prompted,
    Replied,
    Retried,
    RunError,
    Started,
    Turn,
)
from mcprun.job.answers import Shape
from mcprun.job.spec.job import Limits
from mcprun.models.protocol import Model, OnText, TryAgain
from mcprun.tools.toolbox import Toolbox

Script = Sequence[Sequence[Prompted]]  # turn by turn, the messages that the model is to answer

STOPPED = Ended("pending", "the run was stopped")

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Brief:
    system: str
    script: Script
    limits: Limits
    clock: Clock
    allow_empty: bool = False
    shape: Shape | None = None
    needs: tuple[str, ...] = ()
    history: Sequence[Turn] = ()  # what was said before this case, in a chat
    fallbacks: int = 0  # how often that earlier talk has passed to a fallback
    on_text: OnText = None


class Loop:
    """One case. Every step is recorded as an event, and the next step follows from `state` alone."""

    def __init__(
        self, brief: Brief, model: Model, toolbox: Toolbox, journal: Journal, supervisor: Supervisor
    ) -> None:
        for _ in range(brief.fallbacks + journal.state.fallbacks):
            model = model.fallback or model
        self._brief, self._model, self._toolbox, self._supervisor = brief, model, toolbox, supervisor
        self._journal, self._record, self._state = journal, journal.record, journal.state
        self._turns = dict(zip(accumulate(map(len, brief.script), initial=0), brief.script, strict=False))
        self._clock = brief.clock
        self._caller = Caller(toolbox, brief.limits, self._clock, journal, supervisor)

    async def run(self) -> Ended:
        """Say how the conversation ended. Whether an `ok` answer is a good one is for the checks to say."""
        state, name = self._state, self._journal.name
        started = Started(
            self._model.name, name(self._brief.system), name(self._toolbox.listing), self._brief.needs
        )
        if started != state.started:
            self._record(started)
        self._caller.follow_decision()
        try:
            async with self._clock.running():
                while not (ending := self._ending()):
                    if self._supervisor.stopping:
                        return STOPPED
                    if self._clock.expired:  # a write begun now would be cut off, with its outcome unknown
                        raise TimeoutError
                    if state.open:
                        await self._caller.run_next()
                    elif not state.turns or self._answered():
                        self._say_next()
                    else:
                        await self._ask()
        except TimeoutError:
            if not self._clock.expired:
                raise
            return self._ending() or self._clock.ran_out(self._caller.awaited or "the model")
        return ending

    def _ending(self) -> Ended | None:
        state, limits = self._state, self._brief.limits
        if state.held and not state.lifted:
            return Ended("waiting", state.held.reason)
        if state.had_last_turn:
            return Ended("capped", f"the model asked for more than {limits.tool_calls} tool calls")
        if state.reply and state.reply.fault:
            return Ended("error", state.reply.fault)
        if state.blanks >= retry.BLANK_REPLIES:
            return Ended("error", f"the model gave a blank answer {state.blanks} times")
        if self._answered() and state.prompts not in self._turns:
            if not (objection := self._objection()):
                return Ended("ok")
            if state.corrections >= retry.CORRECTIONS:
                return Ended("failed", f'the answer does not fit "output": {objection}')
        return overspent(state, limits)

    def _answered(self) -> bool:
        return self._brief.allow_empty if self._state.blanks else self._state.answer is not None

    def _objection(self) -> str | None:
        shape = self._brief.shape
        return shape.objection_to(self._state.answer or "") if shape else None

    def _say_next(self) -> None:
        if turn := self._turns.get(self._state.prompts):
            for message in turn:
                self._record(message)
        else:
            text = f"That answer cannot be used: {self._objection()}. Give it again, as JSON alone."
            self._record(Prompted(text, correction=True))

    async def _ask(self) -> None:
        # Once a model has replied, another could not take over its signed reasoning.
        spare = None if self._state.model_calls or self._brief.history else self._model.fallback
        try:
            reply = await (self._request_in_half_the_time() if spare else self._request())
        except CaseError as failure:
            if not spare:
                raise
            self._model = spare
            self._record(FellBack(spare.name, str(failure)))
        else:
            if reply:
                self._record(reply)

    async def _request_in_half_the_time(self) -> Replied | None:
        """A model that hangs must leave its fallback time to answer."""
        half = (self._brief.limits.time - self._clock.spent) / 2
        try:
            return await self._request(until=self._clock.spent + half)
        except TimeoutError:
            raise Outage(f"the model gave no reply within {half:.3g}s, half of the time left") from None

    async def _request(self, until: float | None = None) -> Replied | None:
        """None if the run stops before the request has left. `until` is a time on the case's clock."""
        brief, model, state = self._brief, self._model, self._state
        turns = [*brief.history, *state.turns]
        attempts = Counter[bool]()
        while True:
            with self._clock.paused():
                await model.turn()
            if self._supervisor.stopping:
                return None
            log.info("request to %s with %d messages", model.name, len(turns))
            try:
                async with self._by(until):
                    return await model.reply(
                        brief.system, turns, last=state.over_limit, on_text=brief.on_text
                    )
            except TryAgain as failure:
                attempts[failure.throttled] += 1
                tries = attempts[failure.throttled]
                if tries >= retry.most_attempts(failure):
                    fault = RunError if failure.unreachable else Outage
                    raise fault(f"{failure} ({tries} attempts)") from None
                if failure.throttled:  # its next turn waits, with every other case's
                    self._record(Retried("the model", str(failure), round(failure.pause, 3)))
                else:
                    self._record(
                        Retried("the model", str(failure), wait := retry.backoff(tries, failure.wait))
                    )
                    async with self._by(until):
                        await asyncio.sleep(wait)

    def _by(self, until: float | None) -> AbstractAsyncContextManager[object]:
        return nullcontext() if until is None else asyncio.timeout(until - self._clock.spent)
