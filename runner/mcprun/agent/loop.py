"""The agent loop: ask the model, run the calls that it asks for, and go round until it answers."""

import asyncio
from dataclasses import dataclass
from itertools import count

from mcprun.agent import retry
from mcprun.agent.calls import Caller
from mcprun.agent.clock import Clock
from mcprun.agent.journal import Journal, Supervisor
from mcprun.events import CaseError, Ended, Prompted, Retried, RunError, Started
from mcprun.job.spec import Limits
from mcprun.models.protocol import Model, TryAgain
from mcprun.tools.toolbox import Toolbox

STOPPED = Ended("pending", "the run was stopped")


@dataclass(frozen=True, slots=True)
class Brief:
    system: str
    prompt: Prompted
    limits: Limits
    allow_empty: bool


class Loop:
    """One case. Every step is recorded as an event, and the next step follows from `state` alone."""

    def __init__(
        self, brief: Brief, model: Model, toolbox: Toolbox, journal: Journal, supervisor: Supervisor
    ) -> None:
        self._brief, self._model, self._toolbox, self._supervisor = brief, model, toolbox, supervisor
        self._journal, self._record, self._state = journal, journal.record, journal.state
        self._clock = Clock(brief.limits.time)
        self._caller = Caller(toolbox, brief.limits, self._clock, journal, supervisor)

    async def run(self) -> Ended:
        """Say how the conversation ended. Whether an `ok` answer is a good one is for the checks to say."""
        state, name = self._state, self._journal.name
        self._record(Started(self._model.name, name(self._brief.system), name(self._toolbox.listing)))
        self._record(self._brief.prompt)
        try:
            async with self._clock.running():
                while not (ending := self._ending()):
                    if self._supervisor.stopping:
                        return STOPPED
                    await (self._caller.run_next() if state.open else self._ask())
        except TimeoutError:
            if not self._clock.expired:
                raise
            awaited = self._caller.awaited if state.open else "the model"
            limit = f"the time limit of {self._brief.limits.time:g}s ran out while waiting for {awaited}"
            return self._ending() or Ended("capped", limit)
        return ending

    def _ending(self) -> Ended | None:
        state = self._state
        if state.held:
            return Ended("waiting", state.held.reason)
        if state.had_last_turn:
            return Ended(
                "capped", f"the model asked for more than {self._brief.limits.tool_calls} tool calls"
            )
        if state.reply and state.reply.fault:
            return Ended("error", state.reply.fault)
        if state.blanks and not self._brief.allow_empty:
            gave_up = state.blanks >= retry.BLANK_REPLIES
            return Ended("error", f"the model gave a blank answer {state.blanks} times") if gave_up else None
        return None if state.answer is None else Ended("ok")

    async def _ask(self) -> None:
        state = self._state
        for attempt in count(1):
            with self._clock.paused():
                await self._model.turn()
            try:
                self._record(await self._model.reply(self._brief.system, state.turns, last=state.over_limit))
                return
            except TryAgain as failure:
                if attempt >= (retry.THROTTLED_ATTEMPTS if failure.throttled else retry.MODEL_ATTEMPTS):
                    fault = RunError if failure.unreachable else CaseError
                    raise fault(f"{failure} ({attempt} attempts)") from None
                wait = retry.backoff(attempt, failure.wait)
                self._record(Retried("the model", str(failure), wait))
                if failure.throttled:
                    with self._clock.paused():
                        await asyncio.sleep(wait)
                else:
                    await asyncio.sleep(wait)
