"""The part of a case that needs its model and servers: its prompts, the loop, and the checks."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from mcprun.agent.clock import Clock
from mcprun.agent.journal import Journal, Supervisor
from mcprun.agent.loop import Brief, Loop
from mcprun.batch.equipment import Equipment, Kit
from mcprun.batch.judge import judge
from mcprun.batch.script import ScriptWriter
from mcprun.checks.expectations import check
from mcprun.checks.verdict import verdict
from mcprun.events import CaseError, Check, Checked, Ended, Outage, Turn
from mcprun.job.errors import JobError
from mcprun.job.plan import Case
from mcprun.job.scalars import to_json
from mcprun.job.spec.expect import Expect
from mcprun.job.templating.templates import Scope
from mcprun.models.protocol import OnText
from mcprun.tools.connection import Connection
from mcprun.tools.toolbox import Toolbox


class Record(Journal, Supervisor, Protocol):
    """A case, as far as an attempt has to know it."""

    clock: Clock
    home: Path  # under which `keep` puts files


@dataclass(frozen=True, slots=True)
class Assignment:
    case: Case
    results: Scope = field(default_factory=dict)  # of the tasks that it reads
    needs: tuple[str, ...] = ()  # those, and the ones that gave its row
    unsourced: tuple[str, ...] = ()  # the figures that those bring in, and that had no source there
    system: str | None = None  # the one that it has begun with
    foreign: bool = False  # its row and `vars` come from another machine
    history: Sequence[Turn] = ()  # in a chat, what has been said so far
    fallbacks: int = 0  # and how often it has passed to a fallback
    on_text: OnText = None


@dataclass(frozen=True, slots=True)
class Attempted:
    ending: Ended
    output: str | None = None  # JSON
    system: str = ""


def ending_for(error: Exception) -> Ended:
    if isinstance(error, CaseError | JobError):
        return Ended("error", str(error), outage=isinstance(error, Outage))
    return Ended("error", f"mcp-run failed unexpectedly: {error!r}")


class Attempt:
    """Goes on from the record's last event. `run` raises `CaseError` or `JobError`."""

    def __init__(self, equipment: Equipment, assignment: Assignment, record: Record) -> None:
        self._equipment, self._given, self._record = equipment, assignment, record
        self._job, self._task = equipment.job, equipment.job.tasks[assignment.case.task]
        self._scope = self._job.scope_for(assignment.case, assignment.results)

    async def run(self, kit: Kit) -> Attempted:
        task, record, output = self._task, self._record, None
        expect = task.expect.render(self._scope) if task.expect else None
        async with kit.toolbox.for_case() as toolbox:
            try:
                async with record.clock.running():
                    brief = await self._brief(toolbox)
            except TimeoutError:
                return Attempted(record.clock.ran_out("its prompts and attachments"))
            ending = await Loop(brief, kit.model, toolbox, journal=record, supervisor=record).run()
        if ending.status != "ok":
            return Attempted(ending)
        if task.shape:
            self._scope["output"] = self._job.redactor.data(task.shape.read(record.state.answer or ""))
            output = to_json(self._scope["output"])
        return Attempted(await self._check(expect, brief, kit), output, brief.system)

    async def _brief(self, toolbox: Toolbox) -> Brief:
        task, given, record, redactor = self._task, self._given, self._record, self._job.redactor

        def connection(server: str) -> Connection:
            own = server in task.servers
            return toolbox.connection(server) if own else self._equipment.connections[server]

        writer = ScriptWriter(task, redactor, connection, record.home, foreign=given.foreign)
        script = await writer.script(self._scope, record.state.events)
        script[0][0] = replace(script[0][0], unsourced=given.unsourced)
        if (system := given.system) is None:
            own = redactor.text(task.system.text(self._scope))
            system = "\n\n".join(filter(None, (own, toolbox.instructions)))
        return Brief(
            system,
            script,
            task.limits,
            record.clock,
            task.spec.allow_empty,
            task.shape,
            needs=given.needs,
            history=given.history,
            fallbacks=given.fallbacks,
            on_text=given.on_text,
        )

    async def _check(self, expect: Expect | None, brief: Brief, kit: Kit) -> Ended:
        task, record, redact, checks = self._task, self._record, self._job.redactor.text, []
        judged: list[Check] | Ended = []
        if expect and task.expect and kit.judge:
            checks = check(expect, task.expect.conditions, self._scope, brief.system, record.state)
            rubrics = [redact(rubric) for rubric in expect.judge if rubric]
            judged = await judge(rubrics, brief, kit.judge, record, record)
        if checks := checks + ([] if isinstance(judged, Ended) else judged):
            record.record(Checked(tuple(replace(one, detail=redact(one.detail)) for one in checks)))
        ending = verdict(record.state, checks, allow_tool_errors=task.spec.allow_tool_errors)
        if isinstance(judged, Ended):
            return replace(judged, reason="; ".join(filter(None, (ending.reason, judged.reason))))
        return ending
