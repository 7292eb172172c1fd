"""One case: whether it runs at all, its attempts, and storing all that it does."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from mcprun.agent.clock import Clock
from mcprun.agent.loop import STOPPED
from mcprun.agent.state import State
from mcprun.batch import once
from mcprun.batch.attempt import Assignment, ending_for
from mcprun.batch.context import Context
from mcprun.batch.decisions import decided
from mcprun.checks import grounding
from mcprun.events import (
    Blob,
    Call,
    Decided,
    Ended,
    Event,
    File,
    Held,
    Intended,
    Judged,
    Replied,
    Resumed,
    RunError,
    Turn,
)
from mcprun.job.errors import JobError
from mcprun.job.rows.row import as_row
from mcprun.job.templating.templates import Scope
from mcprun.store.blobs import keep
from mcprun.store.rows import StoredCase


@dataclass(frozen=True)
class Upstream:
    """What came before a case: the results that it needs, as they are and without unsourced figures."""

    results: Scope = field(default_factory=dict)
    sourced: Scope = field(default_factory=dict)
    sourced_row: object = None  # where the row itself comes from those results
    history: Sequence[Turn] = ()  # in a chat, what has been said so far
    fallbacks: int = 0  # and how often it has passed to a fallback


class CaseRun:
    """This is also the `Record` of its attempts."""

    def __init__(self, context: Context, stored: StoredCase) -> None:
        self._context, self._job, self._recording = context, context.job, context.recording
        self._host, self._watcher, self.home = context.host, context.host.watcher, context.host.home
        self._position, self._case = stored.position, stored.case
        self.task = self._job.tasks[stored.task]
        self._output: str | None = None
        self._owns_key = False  # of a task with `once`
        run, reader = self._recording.id, context.reader
        self.state = State.of(reader.events(run, stored.id) if context.resumed else ())
        spent = reader.clock(run, stored.id) if self.state.events else 0.0
        self.clock = Clock(self.task.limits.time, spent)
        self._began = time.monotonic() - max(stored.seconds, spent)

    def record(self, event: Event) -> None:
        self.state.apply(event)
        self._recording.event(self._case, self.state.seq - 1, self.clock.spent, event)
        if isinstance(event, Replied | Judged):
            self._context.budget.spend(event.usage)
        elif self._owns_key and isinstance(event, Intended):  # the two reach the disk together
            self._recording.claim(self._case, once.unfinished(self._recording.id, self.state))
        self._watcher.happened(self._job, self._case, event)

    def name(self, text: str) -> str:
        return self._recording.name(text)

    def keep(self, blob: Blob) -> File:
        return keep(self.home, blob)

    async def sync(self) -> None:
        await self._recording.writer.sync()

    @property
    def stopping(self) -> bool:
        return self._context.stopping

    async def consent(self, call: Call) -> Decided | None:
        allowed = await self._watcher.consent(self._job, self._case, call)
        return None if allowed is None else decided(call, "yes" if allowed else "no")

    async def run(self, upstream: Upstream) -> None:
        """Ends the case whatever happens. A `RunError` or a cancellation is then raised again."""
        try:
            ending = await self._answer(upstream)
        except asyncio.CancelledError:
            self.end(STOPPED)
            raise
        except RunError as fault:
            self.end(ending_for(fault))
            raise
        except Exception as error:  # one case must not take the others' results down with it
            ending = ending_for(error)
        self.end(ending)

    def end(self, ending: Ended) -> None:
        state = self.state
        if state.hold and not state.held:
            self.record(state.hold)
        if state.held:  # outranks whatever else happened: somebody must look
            ending = Ended("waiting", state.held.reason)
        ending = replace(ending, reason=ending.reason and self._job.redactor.text(ending.reason))
        seconds = time.monotonic() - self._began
        self.record(ending)
        if self._owns_key and ending.status != "ok":
            self._recording.claim(self._case, once.unfinished(self._recording.id, state))
        self._recording.finish_case(self._position, self._case, state, self._output, seconds)
        self._watcher.ended(self._job, self._case, ending, seconds)

    async def _answer(self, upstream: Upstream) -> Ended:
        site, outcome = self._context.site, None
        if self.state.handed:
            await site.catch_up(self)
        while outcome is None:
            if ending := self._obstacle(upstream):
                return ending
            outcome = await site.attempt(self, await self._assignment(upstream))
            if outcome is None and self.stopping:
                return STOPPED
        self._output = outcome.output
        if self._owns_key and outcome.ending.status == "ok":
            done = once.done(self._recording.id, self.state, outcome.output, outcome.system)
            self._recording.claim(self._case, done)
        return outcome.ending

    def _obstacle(self, upstream: Upstream) -> Ended | None:
        task, state = self.task, self.state
        if state.events:
            self.record(Resumed())
        if (hold := state.hold) and not (state.lifted and hold.why == "approval"):
            return Ended("waiting", hold.reason)
        if (
            task.when
            and not state.started
            and not task.when.holds(self._job.scope_for(self._case, upstream.results))
        ):
            return Ended("skipped", f"its condition is false: {task.when.written}")
        return self._take_key() if task.spec.once and not self._case.variant else None

    def _take_key(self) -> Ended | None:
        run = self._recording.run
        earlier = self._context.reader.once(run.job, self._case.id, run.id)
        if earlier is None:
            self._owns_key = True
            return None
        self.record(earlier)
        if isinstance(earlier, Held):
            return Ended("waiting", earlier.reason)
        self._output = earlier.output
        return Ended("skipped", f"it has been done since run {earlier.run}")

    async def _assignment(self, upstream: Upstream) -> Assignment:
        system = None
        if self.state.started:
            await self.sync()  # an attempt that has just been cut short may have named it
            system = self._context.reader.text(self.state.started.system)
        return Assignment(
            self._case,
            upstream.results,
            tuple(upstream.results),
            self._unsourced(upstream),
            system,
            history=upstream.history,
            fallbacks=upstream.fallbacks,
            on_text=self._host.on_text,
        )

    def _unsourced(self, upstream: Upstream) -> tuple[str, ...]:
        """The figures that only an unsourced part of another task's answer put before the model."""
        task = self.task
        if not task.tells_results:
            return ()
        scope = self._job.scope_for(self._case, upstream.results)
        row = as_row(upstream.sourced_row) if task.rows_from else scope["row"]
        try:
            anyway = task.told({**scope, "tasks": upstream.sourced, "row": row})
        except JobError:  # the templates compute with such a figure, so none of theirs can be vouched for
            anyway = ""
        return grounding.brought_in(self._job.redactor.text(task.told(scope)), anyway)
