"""`mcp-run check`: tests that a job's servers and models work, without running it."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from mcprun.agent import text_calls
from mcprun.engine.logs import check_tables
from mcprun.engine.prompts import PromptBuilder, scripted_call
from mcprun.engine.resources import JobResources
from mcprun.errors import CaseError, JobError, RetryableModelError, suggestion
from mcprun.events import Prompt
from mcprun.job.calls import CallTemplate
from mcprun.job.plan import Job, Task
from mcprun.models.client import Model, ModelRegistry
from mcprun.parsing.values import to_json
from mcprun.templating.tree import templates_in
from mcprun.tools.catalog import Tool
from mcprun.tools.connection import ServerConnection
from mcprun.tools.schemas import properties_of
from mcprun.wording import plural

PROBE = Prompt("This is a test of the connection. Reply with the one word: OK")
TOOL_PROBE = Prompt("This is a test of the connection. Call any one of your tools. The call will not be run.")


@dataclass(frozen=True, slots=True)
class PreflightResult:
    """One line of what `check` finds."""

    subject: str
    text: str
    passed: bool | None  # None for a note


async def check_job(job: Job, home: Path) -> AsyncIterator[PreflightResult]:
    """Start each server, and send each model one short request. No tool is called.

    On Temporal both are the workers' business, so only the job's files are checked.
    """
    cases = sum(1 for _ in job.cases)
    yield PreflightResult(str(job.path), f"{plural(len(job.tasks), 'task')}, {plural(cases, 'case')}", True)
    for note in job.notes:
        yield PreflightResult("note", note, None)
    try:
        check_tables(job, job.cases)
    except JobError as error:
        yield PreflightResult("outputs", job.redactor.text(str(error)), False)
    if job.frozen.site:
        return
    async with aclosing(ModelRegistry(show_progress=True)) as models:
        resources = JobResources(job, models, home)
        try:
            servers = await asyncio.gather(*map(_check_server, resources.connections.values()))
            for result in servers:
                yield result
            await resources.start()
            if resources.error and all(result.passed for result in servers):
                yield PreflightResult("start", str(resources.error), False)
                return
            for note in resources.notes():
                yield PreflightResult("note", note, None)
            by_model = {task.model.model_dump_json(): task for task in job.tasks.values() if task.model}
            for task in by_model.values():
                async for result in _check_models(job, task, resources, models):
                    yield result
            if not resources.error:
                for result in _check_calls(job, resources):
                    yield result
                async for result in _check_prompts(job, resources, home):
                    yield result
        finally:
            await resources.close()


async def _check_server(connection: ServerConnection) -> PreflightResult:
    subject = f"server {connection.server.name}"
    try:
        await connection.start()
    except CaseError as error:
        return PreflightResult(subject, str(error), False)
    tools = len(connection.tools)
    kind = "a saved listing" if connection.server.listing else f"MCP {connection.protocol}"
    return PreflightResult(subject, f"{kind}, {plural(tools, 'tool')} offered", True)


async def _check_models(
    job: Job, task: Task, resources: JobResources, models: ModelRegistry
) -> AsyncIterator[PreflightResult]:
    """Probe a model and its fallbacks, with the task's tools if known, since a provider may refuse them."""
    model: Model | None
    try:
        if resources.error:
            model = (await models.start(task.models[0], job.redactor))({})
        else:
            model = resources.for_task(task).model
    except CaseError as error:
        yield PreflightResult(f"model {task.models[0].name}", str(error), False)
        return
    while model:
        yield PreflightResult(f"model {model.name}", *await _probe(model, task.limits.time))
        model = model.fallback


async def _probe(model: Model, limit: float) -> tuple[str, bool]:
    try:
        await model.wait_for_rate_limit()
        async with asyncio.timeout(limit):
            reply = await model.reply("", [TOOL_PROBE if model.tools else PROBE], last=False)
    except TimeoutError:
        return f"no reply within the time limit of {limit:g}s", False
    except RetryableModelError as error:
        fix = "check its base_url" if error.unreachable else "this may pass, so try again"
        return f"{error}; {fix}", False
    except CaseError as error:
        return str(error), False
    if reply.fault or reply.blank:
        return f"{reply.fault or 'its reply was blank'}; check its params", False
    if not reply.asks and text_calls.is_text_call(reply.text, model.tools):
        return text_calls.LIKELY_CAUSE, False
    return f"answered in {reply.seconds:.1f}s", True


def _check_calls(job: Job, resources: JobResources) -> Iterator[PreflightResult]:
    """Check each scripted call against its tool's schema: with every row, as far as its values are known."""
    for name, cases in groupby(job.cases, lambda case: case.task):
        task = job.tasks[name]
        toolbox = resources.for_task(task).toolbox.for_script()
        problems = {call: _argument_problem(call, toolbox.tools[call.tool]) for call in task.calls}
        waits = task.rows_from or (task.when and task.when.uses("tasks"))
        known = [] if waits else [one for one in task.calls if not (one.uses("tasks") or one.uses("calls"))]
        for case in cases if known else ():
            scope = job.scope_for(case, {})
            for call in known if not task.when or task.when.is_true(scope) else ():
                if not problems[call]:
                    _, problem = toolbox.resolve(scripted_call(call, scope, job.redactor, ()))
                    problems[call] = problem and f"in {case.id}: {problem}"
        for call, problem in problems.items():
            text = f"{call.place}: {problem}" if problem else "its arguments fit"
            yield PreflightResult(f"task {name}, call {call.tool}", job.redactor.text(text), not problem)


def _argument_problem(call: CallTemplate, tool: Tool) -> str | None:
    """What is wrong with the arguments' names, or with values that no template makes."""
    known = properties_of(tool.schema)
    takes_others = not known or tool.schema.get("additionalProperties") or "patternProperties" in tool.schema
    for name in () if takes_others else call.args.keys() - known:
        return f'{tool.label} has no argument "{name}"; {suggestion(name, known)}'
    for name in tool.schema.get("required") or ():
        if name not in call.args:
            return f'{tool.label} needs the argument "{name}"'
    fixed = {name: value for name, value in call.args.items() if not any(templates_in(value))}
    lenient = replace(
        tool, schema={key: tool.schema[key] for key in tool.schema.keys() & {"properties", "$defs"}}
    )
    return lenient.validation_error(fixed) and lenient.validation_error(
        lenient.arguments.repair(to_json(fixed))
    )


async def _check_prompts(job: Job, resources: JobResources, home: Path) -> AsyncIterator[PreflightResult]:
    """Fetch what each task's first case would put before the model, unless that waits for another task."""
    for name, cases in groupby(job.cases, lambda case: case.task):
        task, scope = job.tasks[name], {**job.scope, "row": next(cases).row}
        if (task.sources or task.attachments) and not any(each.uses("tasks") for each in task.templates()):
            try:
                if not task.when or task.when.is_true(scope):
                    await PromptBuilder(task, job.redactor, resources.connections, home).build(scope)
            except (CaseError, JobError) as error:
                yield PreflightResult(f"task {name}", job.redactor.text(str(error)), False)
