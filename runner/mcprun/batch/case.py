"""One case: its templates rendered, the loop run, its answer checked, and all of that stored."""

import asyncio
import time
from dataclasses import dataclass, replace

from mcprun.agent.loop import STOPPED, Brief, Loop
from mcprun.agent.state import State
from mcprun.batch.equipment import Equipment
from mcprun.batch.host import Host
from mcprun.checks import grounding
from mcprun.checks.expectations import check
from mcprun.checks.verdict import verdict
from mcprun.events import Blob, Call, CaseError, Checked, Ended, Event, File, Prompted, RunError
from mcprun.job.errors import JobError
from mcprun.job.plan import Job
from mcprun.job.templates import Scope
from mcprun.store.blobs import keep
from mcprun.store.reader import StoredCase
from mcprun.store.recording import Recording


@dataclass(frozen=True)
class Upstream:
    """The results of the tasks that a task needs: as they are, and without the figures that lack a source."""

    results: Scope
    sourced: Scope


class CaseRun:
    """This is also the loop's `Journal` and its `Supervisor`."""

    def __init__(self, job: Job, stored: StoredCase, recording: Recording, host: Host) -> None:
        self._job, self._recording, self._watcher, self._stop = job, recording, host.watcher, host.stop
        self._position, self._case = stored.position, stored.case
        self._task = job.tasks[stored.task]
        self._began = time.monotonic()
        self.state = State()

    def record(self, event: Event) -> None:
        self.state.apply(event)
        self._recording.event(self._case, len(self.state.events) - 1, event)
        self._watcher.happened(self._job, self._case, event)

    def name(self, text: str) -> str:
        return self._recording.name(text)

    def keep(self, blob: Blob) -> File:
        return keep(self._recording.writer.home, blob)

    async def sync(self) -> None:
        await self._recording.writer.sync()

    @property
    def stopping(self) -> bool:
        return self._stop.asked.is_set()

    async def consent(self, call: Call) -> bool | None:
        return await self._watcher.consent(self._job, self._case, call)

    async def run(self, equipment: Equipment, upstream: Upstream) -> None:
        """Ends the case whatever happens. A `RunError` or a cancellation is then raised again."""
        try:
            ending = await self._answer(equipment, upstream)
        except asyncio.CancelledError:
            self.end(STOPPED)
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
        self.record(ending)
        self._recording.finish_case(self._position, self._case, self.state, seconds)
        self._watcher.ended(self._job, self._case, ending, seconds)

    async def _answer(self, equipment: Equipment, upstream: Upstream) -> Ended:
        task, spec = self._task, self._task.spec
        scope = {
            **self._job.scope,
            "tasks": upstream.results,
            **({"row": self._case.row} if spec.each else {}),
        }
        if task.when and not task.when.holds(scope):
            return Ended("skipped", f"its condition is false: {task.when.written}")
        kit = equipment.kit(task)
        system, prompt = self._texts(scope)
        expect = task.expect and task.expect.render(scope)
        unsourced = self._unsourced(f"{system}\n{prompt}", {**scope, "tasks": upstream.sourced})
        system = "\n\n".join(filter(None, (system, kit.toolbox.instructions)))
        brief = Brief(system, Prompted(prompt, unsourced), task.limits, spec.allow_empty)
        ending = await Loop(brief, kit.model, kit.toolbox, journal=self, supervisor=self).run()
        if ending.status != "ok":
            return ending
        checks = (
            check(expect, task.expect.conditions, scope, system, self.state) if task.expect and expect else []
        )
        if checks:
            self.record(Checked(tuple(replace(c, detail=self._job.redactor.text(c.detail)) for c in checks)))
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
