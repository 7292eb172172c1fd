"""One case: its templates rendered, the loop run, its answer checked, and all of that stored."""

import asyncio
import time
from dataclasses import dataclass, replace
from functools import partial

from mcprun.agent.loop import Brief, Loop
from mcprun.agent.state import State
from mcprun.batch.equipment import Kit
from mcprun.batch.host import Watcher
from mcprun.checks import grounding
from mcprun.checks.expectations import check
from mcprun.checks.verdict import verdict
from mcprun.events import CaseError, Checked, Ended, Event, Prompted, RunError
from mcprun.job.errors import JobError
from mcprun.job.plan import Job
from mcprun.job.templates import Scope
from mcprun.store.reader import StoredCase
from mcprun.store.recording import Recording


@dataclass(frozen=True)
class Upstream:
    """The results of the tasks that a task needs: as they are, and without the figures that lack a source."""

    results: Scope
    sourced: Scope


class CaseRun:
    """This is also the loop's `Journal`."""

    def __init__(self, job: Job, stored: StoredCase, recording: Recording, watcher: Watcher) -> None:
        self._job, self._recording, self._watcher = job, recording, watcher
        self._position, self._case = stored.position, stored.case
        self._task = job.tasks[stored.task]
        self._began = time.monotonic()
        self._stored = 0
        self.state = State()

    def append(self, event: Event) -> None:
        self._recording.event(self._case, self._stored, event)
        self._stored += 1
        self._watcher.happened(self._job, self._case, event)

    def name(self, text: str) -> str:
        return self._recording.name(text)

    async def sync(self) -> None:
        await self._recording.writer.sync()

    async def run(self, kit: Kit | RunError, upstream: Upstream) -> None:
        """Ends the case whatever happens. A `RunError` or a cancellation is then raised again."""
        try:
            ending = await self._answer(kit, upstream)
        except asyncio.CancelledError:
            self.end(Ended("pending", "the run was stopped"))
            raise
        except RunError as fault:
            self.end(Ended("error", str(fault)))
            raise
        except (CaseError, JobError) as error:
            ending = Ended("error", str(error))
        except Exception as bug:  # one case must not take the others' results down with it
            ending = Ended("error", f"mcp-run failed unexpectedly: {bug!r}")
        self.end(ending)

    def end(self, ending: Ended) -> None:
        if self.state.held:  # outranks whatever else happened: somebody must look
            ending = Ended("waiting", self.state.held.reason)
        ending = Ended(ending.status, ending.reason and self._job.redactor.text(ending.reason))
        seconds = time.monotonic() - self._began
        self._record(ending)
        self._recording.finish_case(self._position, self._case, self.state, seconds)
        self._watcher.ended(self._job, self._case, ending, seconds)

    async def _answer(self, kit: Kit | RunError, upstream: Upstream) -> Ended:
        task, spec = self._task, self._task.spec
        scope = {
            **self._job.scope,
            "tasks": upstream.results,
            **({"row": self._case.row} if spec.each else {}),
        }
        if task.when and not task.when.holds(scope):
            return Ended("skipped", f"its condition is false: {task.when.written}")
        if isinstance(kit, RunError):
            raise RunError(str(kit))
        system, prompt = self._texts(scope)
        expect = task.expect and task.expect.render(scope)
        unsourced = self._unsourced(f"{system}\n{prompt}", {**scope, "tasks": upstream.sourced})
        system = "\n\n".join(filter(None, (system, kit.toolbox.instructions)))
        brief = Brief(system, Prompted(prompt, unsourced), task.limits, spec.allow_empty)
        consent = partial(self._watcher.consent, self._job, self._case)
        ending = await Loop(brief, kit.model, kit.toolbox, self, consent, self.state).run()
        if ending.status != "ok":
            return ending
        checks = (
            check(expect, task.expect.conditions, scope, system, self.state) if task.expect and expect else []
        )
        if checks:
            self._record(Checked(tuple(replace(c, detail=self._job.redactor.text(c.detail)) for c in checks)))
        return verdict(self.state, checks, allow_tool_errors=spec.allow_tool_errors)

    def _texts(self, scope: Scope) -> tuple[str, str]:
        redact = self._job.redactor.text
        return redact(self._task.system.text(scope)), redact(self._task.render_prompt(scope))

    def _unsourced(self, told: str, sourced: Scope) -> tuple[str, ...]:
        """The figures that only an unsourced part of another task's answer put before the model."""
        if not self._task.tells_results:
            return ()
        try:
            return grounding.brought_in(told, "\n".join(self._texts(sourced)))
        except JobError:  # the templates compute with such a figure, so none of theirs can be vouched for
            return grounding.brought_in(told, "")

    def _record(self, event: Event) -> None:
        self.state.apply(event)
        self.append(event)
