"""Proving that a job's servers and models work, without running it."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from mcprun.batch.equipment import Equipment
from mcprun.batch.script import ScriptWriter
from mcprun.events import CaseError, Prompted
from mcprun.job.errors import JobError
from mcprun.job.plan import Job, Task
from mcprun.models.protocol import Model, TryAgain
from mcprun.models.sources import ModelSources
from mcprun.tools.connection import Connection

PROBE = Prompted("This is a test of the connection. Reply with the one word: OK")


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    text: str
    good: bool | None  # None for a note


async def check_job(job: Job, home: Path, *, show_downloads: bool) -> AsyncIterator[Finding]:
    """Each server is started, and each model gets one short request. No tool is called."""
    async with ModelSources(show_progress=show_downloads) as models:
        equipment = Equipment(job, models, home)
        try:
            servers = await asyncio.gather(*map(_server, equipment.connections.values()))
            for finding in servers:
                yield finding
            await equipment.start()
            if equipment.fault and all(finding.good for finding in servers):
                yield Finding("start", str(equipment.fault), False)
                return
            for note in (*equipment.holds(), *equipment.notes()):
                yield Finding("note", note, None)
            for task in {task.model.model_dump_json(): task for task in job.tasks.values()}.values():
                async for finding in _models(job, task, equipment, models):
                    yield finding
            if not equipment.fault:
                async for finding in _scripts(job, equipment, home):
                    yield finding
        finally:
            await equipment.close()


async def _server(connection: Connection) -> Finding:
    subject = f"server {connection.server.name}"
    try:
        await connection.ready()
    except CaseError as error:
        return Finding(subject, str(error), False)
    return Finding(subject, f"MCP {connection.protocol}, {len(connection.tools)} tool(s) offered", True)


async def _models(job: Job, task: Task, equipment: Equipment, models: ModelSources) -> AsyncIterator[Finding]:
    """The request carries the task's tools if they are known, since a provider may refuse them."""
    model: Model | None
    try:
        model = (
            (await models.start(task.model, job.redactor))({})
            if equipment.fault
            else equipment.kit(task).model
        )
    except CaseError as error:
        yield Finding(f"model {task.model.name}", str(error), False)
        return
    while model:
        yield Finding(f"model {model.name}", *await _probe(model, task.limits.time))
        model = model.fallback


async def _probe(model: Model, limit: float) -> tuple[str, bool]:
    try:
        await model.turn()
        async with asyncio.timeout(limit):
            reply = await model.reply("", [PROBE], last=False)
    except TimeoutError:
        return f"no reply within the time limit of {limit:g}s", False
    except TryAgain as error:
        return f"{error}; " + (
            "check its base_url" if error.unreachable else "this may pass, so try again"
        ), False
    except CaseError as error:
        return str(error), False
    if reply.fault or reply.blank:
        return f"{reply.fault or 'its reply was blank'}; check its params", False
    return f"answered in {reply.seconds:.1f}s", True


async def _scripts(job: Job, equipment: Equipment, home: Path) -> AsyncIterator[Finding]:
    """Fetch what each task's first case would put before the model, unless that waits for another task."""
    for name, cases in groupby(job.cases, lambda case: case.task):
        task, scope = job.tasks[name], {**job.scope, "row": next(cases).row}
        if (task.sources or task.attachments) and not any(each.uses("tasks") for each in task.templates()):
            try:
                if not task.when or task.when.holds(scope):
                    await ScriptWriter(task, job.redactor, equipment.connections.__getitem__, home).script(
                        scope
                    )
            except (CaseError, JobError) as error:
                yield Finding(f"task {name}", job.redactor.text(str(error)), False)
