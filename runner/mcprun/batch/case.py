"""One case: its templates rendered, the loop run, its answer checked, and all of that stored."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from mcprun.agent.clock import Clock
from mcprun.agent.loop import STOPPED, Brief, Loop
from mcprun.agent.state import State
from mcprun.batch import once
from mcprun.batch.context import Context
from mcprun.batch.decisions import decided
from mcprun.batch.equipment import Kit
from mcprun.batch.judge import judge
from mcprun.batch.script import ScriptWriter
from mcprun.checks import grounding
from mcprun.checks.expectations import check
from mcprun.checks.verdict import verdict
from mcprun.events import (
    Blob,
    Call,
    CaseError,
    Check,
    Checked,
    Decided,
    Ended,
    Event,
    File,
    Held,
    Intended,
    Judged,
    Outage,
    Replied,
    Resumed,
    RunError,
    Turn,
)
from mcprun.job.errors import JobError
from mcprun.job.expect_spec import Expect
from mcprun.job.plan import as_row
from mcprun.job.scalars import to_json
from mcprun.job.templates import Scope
from mcprun.store.blobs import keep
from mcprun.store.reader import StoredCase
from mcprun.tools.connection import Connection
from mcprun.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Upstream:
    """What came before a case: the results that it needs, as they are and without unsourced figures."""

    results: Scope = field(default_factory=dict)
    sourced: Scope = field(default_factory=dict)
    sourced_row: object = None  # where the row itself comes from those results
    history: Sequence[Turn] = ()  # in a chat, what has been said so far
    fallbacks: int = 0  # and how often it has passed to a fallback


class CaseRun:
    """This is also the loop's `Journal` and its `Supervisor`."""

    def __init__(self, context: Context, stored: StoredCase) -> None:
        self._context, self._job, self._recording = context, context.job, context.recording
        self._host, self._watcher = context.host, context.host.watcher
        self._position, self._case = stored.position, stored.case
        self._task = self._job.tasks[stored.task]
        self._output: str | None = None
        self._owns_key = False  # of a task with `once`
        run, reader = self._recording.id, context.reader
        self.state = State.of(reader.events(run, stored.id) if context.resumed else ())
        spent = reader.clock(run, stored.id) if self.state.events else 0.0
        self._clock = Clock(self._task.limits.time, spent)
        self._began = time.monotonic() - max(stored.seconds, spent)

    def record(self, event: Event) -> None:
        self.state.apply(event)
        self._recording.event(self._case, self.state.seq - 1, self._clock.spent, event)
        if isinstance(event, Replied | Judged):
            self._context.budget.spend(event.usage)
        elif self._owns_key and isinstance(event, Intended):  # the two reach the disk together
            self._recording.claim(self._case, once.unfinished(self._recording.id, self.state))
        self._watcher.happened(self._job, self._case, event)

    def name(self, text: str) -> str:
        return self._recording.name(text)

    def keep(self, blob: Blob) -> File:
        return keep(self._host.home, blob)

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
            self.end(Ended("error", str(fault), outage=True))
            raise
        except (CaseError, JobError) as error:
            ending = Ended("error", str(error), outage=isinstance(error, Outage))
        except Exception as bug:  # one case must not take the others' results down with it
            ending = Ended("error", f"mcp-run failed unexpectedly: {bug!r}")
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
        task = self._task
        scope = {**self._job.scope, "tasks": upstream.results, "row": self._case.row}
        if self.state.events:
            self.record(Resumed())
        if (hold := self.state.hold) and not (self.state.lifted and hold.why == "approval"):
            return Ended("waiting", hold.reason)
        if task.when and not self.state.started and not task.when.holds(scope):
            return Ended("skipped", f"its condition is false: {task.when.written}")
        if task.spec.once and not self._case.variant and (ending := self._take_key()):
            return ending
        kit = self._context.equipment.kit(task)
        expect = task.expect.render(scope) if task.expect else None
        async with kit.toolbox.for_case() as toolbox:
            try:
                async with self._clock.running():
                    brief = await self._brief(scope, upstream, toolbox)
            except TimeoutError:
                return self._clock.ran_out("its prompts and attachments")
            ending = await Loop(brief, kit.model, toolbox, journal=self, supervisor=self).run()
        if ending.status != "ok":
            return ending
        if task.shape:
            scope["output"] = self._job.redactor.data(task.shape.read(self.state.answer or ""))
            self._output = to_json(scope["output"])
        ending = await self._check(expect, scope, brief, kit)
        if self._owns_key and ending.status == "ok":
            done = once.done(self._recording.id, self.state, self._output, brief.system)
            self._recording.claim(self._case, done)
        return ending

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

    async def _brief(self, scope: Scope, upstream: Upstream, toolbox: Toolbox) -> Brief:
        task, redactor, state, context = self._task, self._job.redactor, self.state, self._context

        def connection(server: str) -> Connection:
            own = server in task.servers
            return toolbox.connection(server) if own else context.equipment.connections[server]

        script = await ScriptWriter(task, redactor, connection, self._host.home).script(scope, state.events)
        script[0][0] = replace(script[0][0], unsourced=self._unsourced(scope, upstream))
        if state.started:
            system = context.reader.text(state.started.system)
        else:
            system = "\n\n".join(filter(None, (redactor.text(task.system.text(scope)), toolbox.instructions)))
        return Brief(
            system,
            script,
            task.limits,
            self._clock,
            task.spec.allow_empty,
            task.shape,
            needs=tuple(upstream.results),
            history=upstream.history,
            fallbacks=upstream.fallbacks,
            on_text=self._host.on_text,
        )

    async def _check(self, expect: Expect | None, scope: Scope, brief: Brief, kit: Kit) -> Ended:
        task, redact, checks = self._task, self._job.redactor.text, []
        judged: list[Check] | Ended = []
        if expect and task.expect and kit.judge:
            checks = check(expect, task.expect.conditions, scope, brief.system, self.state)
            rubrics = [redact(rubric) for rubric in expect.judge if rubric]
            judged = await judge(rubrics, brief, kit.judge, self, self)
        if checks := checks + ([] if isinstance(judged, Ended) else judged):
            self.record(Checked(tuple(replace(one, detail=redact(one.detail)) for one in checks)))
        ending = verdict(self.state, checks, allow_tool_errors=task.spec.allow_tool_errors)
        if isinstance(judged, Ended):
            return replace(judged, reason="; ".join(filter(None, (ending.reason, judged.reason))))
        return ending

    def _unsourced(self, scope: Scope, upstream: Upstream) -> tuple[str, ...]:
        """The figures that only an unsourced part of another task's answer put before the model."""
        task = self._task
        if not task.tells_results:
            return ()
        row = as_row(upstream.sourced_row) if task.rows_from else scope["row"]
        try:
            anyway = task.told({**scope, "tasks": upstream.sourced, "row": row})
        except JobError:  # the templates compute with such a figure, so none of theirs can be vouched for
            anyway = ""
        return grounding.brought_in(self._job.redactor.text(task.told(scope)), anyway)
