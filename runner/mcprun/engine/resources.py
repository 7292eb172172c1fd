"""Starting a job's servers and models, and giving each task its share of them."""

import asyncio
import copy
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from mcprun.checks.expected_tools import doubts_about
from mcprun.errors import LongOutageError, RunError, ServerDownError, suggestion
from mcprun.job.listings import Listing, ToolSet
from mcprun.job.plan import Case, Job, Server, Task
from mcprun.job.spec.server import ServerSpec
from mcprun.models.client import Model, ModelRegistry, Tools
from mcprun.models.provider_errors import provider_warnings
from mcprun.store.records import StoredServer
from mcprun.templating.template import Scope
from mcprun.tools.catalog import matches
from mcprun.tools.listed_server import ListedServer, connection_to
from mcprun.tools.toolbox import Toolbox, ToolTransform
from mcprun.tools.write_policy import writes_note

ROW_SERVER = "row"  # the server of the tools that a row defines
MAX_TOOL_SETS = 64  # that are kept ready, for the next row that has the same
MAX_DOUBTS = 5  # that a run notes about its expected calls


@dataclass(frozen=True)
class TaskResources:
    """One task's model and tools."""

    model: Model | None  # None where it has no prompt
    toolbox: Toolbox
    judge: Model | None  # the same model with no tools


class JobResources:
    """A job's server connections and models, which all its cases share."""

    def __init__(self, job: Job, models: ModelRegistry, home: Path, *, after_outage: bool = False) -> None:
        """With `after_outage`, what cannot be reached is taken to be still down, and not a wrong address."""
        self.job, self.home, self._models, self._after_outage = job, home, models, after_outage
        sources = {name for task in job.tasks.values() for name in task.sources}
        self.connections = {
            name: connection_to(server, job.redactor, home, needs_tools=name not in sources)
            for name, server in job.servers.items()
        }
        self._tasks: dict[str, TaskResources] = {}
        self._model_factories: dict[str, Callable[[Tools], Model]] = {}
        self._transform: ToolTransform | None = None
        self._instructions: Mapping[str, str] = {}
        self._tool_sets: dict[tuple[str, ToolSet], TaskResources] = {}
        self._doubts: dict[str, None] = {}
        self._checked: set[str] = set()  # the tasks whose expected calls need no more checking
        self.is_compared = False  # with other variants, so it may lack a tool that one of those has
        self.lacks: dict[str, str] = {}  # then, each problem that would have stopped it → its message
        self.error: RunError | None = None

    async def start(self) -> None:
        """Start everything at once. The first failure becomes `error`."""
        try:
            async with asyncio.TaskGroup() as group:
                for task in self.job.tasks.values():
                    group.create_task(self._start_task(task))
        except ExceptionGroup as failures:
            first = failures.exceptions[0]
            if self._after_outage and isinstance(first, ServerDownError):
                first = LongOutageError(f"{first}; the outage that stopped this run goes on")
            self.error = first if isinstance(first, RunError) else RunError(f"the start failed: {first!r}")

    async def close(self) -> None:
        await asyncio.gather(*(connection.close() for connection in self.connections.values()))

    def for_task(self, task: Task) -> TaskResources:
        """The task's model and tools. Raises `RunError` unless everything has started."""
        if self.error:
            raise (LongOutageError if isinstance(self.error, LongOutageError) else RunError)(str(self.error))
        return self._tasks[task.id]

    def for_case(self, task: Task, case: Case, scope: Scope, *, is_new: bool) -> TaskResources:
        """The task's resources, with the row's own tools. Raises `RunError` or `JobError`.

        A new case's expected calls are checked here if its row was not known at the start.
        """
        resources = self.for_task(task)
        if is_new and task.id not in self._checked:
            self._check_case(task, case, scope)
        if not task.row_tools or not task.model:
            return resources
        key = task.id, task.row_tools.render(scope)
        if key not in self._tool_sets:
            if len(self._tool_sets) == MAX_TOOL_SETS:
                del self._tool_sets[next(iter(self._tool_sets))]
            self._tool_sets[key] = self._with_model(task, self._toolbox(task, self._transform, key[1]))
        return self._tool_sets[key]

    def shared_with(
        self,
        job: Job,
        transform: ToolTransform | None = None,
        *,
        instructions: Mapping[str, str] | None = None,
        models_of: Self | None = None,
    ) -> Self:
        """The same running servers and models, for the job with other `vars`, or with its tools changed.

        A test can also replace some servers' `instructions`, or take another variant's models.
        """
        other = copy.copy(self)
        other._instructions = instructions or {}
        other._model_factories = self._model_factories | (models_of or self)._model_factories
        other.job, other._transform, other._tool_sets = job, transform, {}
        other._checked = set(self._checked if transform else ())  # other `vars` may expect other calls
        other._tasks = {task.id: other._task_resources(task, transform) for task in job.tasks.values()}
        return other

    def servers(self) -> list[StoredServer]:
        return [StoredServer(name, one.protocol, one.output) for name, one in self.connections.items()]

    def notes(self, *, approvals: bool = True) -> Iterator[str]:
        """What the user should know about the tools, now that they are listed."""
        if self.error:
            return
        toolboxes = {task: resources.toolbox for task, resources in self._tasks.items()}
        sending = [toolboxes[task.id] for task in self.job.tasks.values() if not task.spec.choice_only]
        writes = dict.fromkeys(name for one in sending for name in one.tools_needing_approval())
        if writes and approvals:
            yield writes_note(list(writes))
        for name, connection in self.connections.items():
            yield from connection.notes
            spec, conditions = connection.server.spec, connection.server.conditions
            globs = (
                *spec.tools,
                *spec.exclude,
                *spec.read_only,
                *spec.repeatable,
                *spec.allow_repeats,
                *spec.stand_in,
                *conditions,
            )
            yield from _unmatched(globs, connection.listed, f'server "{name}"')
        for task in self.job.tasks.values():
            if task.spec.choice_only and approvals:
                yield f'task "{task.id}" is choice_only: the calls that its model chooses are not sent'
            listed = [(name, tool) for name in task.servers for tool in self.connections[name].listed]
            names = [*(tool for _, tool in listed), *(f"{name}.{tool}" for name, tool in listed)]
            # A misspelt `never` could never fail.
            globs = (*(_globs(task) or ()), *(task.expect.never if task.expect else ()))
            yield from _unmatched(globs, [*names, *toolboxes[task.id].tools], f'task "{task.id}"')
        sizes = (
            (task, len(toolboxes[task.id].tools)) for task in self.job.tasks.values() if not task.row_tools
        )
        yield from self._doubts
        yield from dict.fromkeys(warning for size in sizes for warning in provider_warnings(*size))

    async def _start_task(self, task: Task) -> None:
        servers = (self.connections[name].start() for name in (*task.servers, *task.sources))
        await asyncio.gather(self._start_model(task), *servers)
        self._tasks[task.id] = resources = self._task_resources(task)
        for call in task.calls:
            if problem := resources.toolbox.missing_for_script(call.tool):
                raise RunError(f"{call.place}: {problem}")
            if self.job.servers[name := resources.toolbox.for_script().tools[call.tool].server].listing:
                raise RunError(f'{call.place}: server "{name}" is only a listing; give it a "command"')
        self._check_rows(task)

    def _check_rows(self, task: Task) -> None:
        """Check the expected calls and the tools of every row that is known before the run."""
        templates = [*(task.expect.call_templates if task.expect else ())]
        templates += task.row_tools.templates if task.row_tools else ()
        if not (templates or (task.spec.expect and task.spec.expect.calls)):
            self._checked.add(task.id)
        elif self.job.overrides.began:  # the cases that have begun go on, even if a tool has gone
            return
        elif not templates:
            self._check_case(task, Case(task.id), self.job.scope)
            self._checked.add(task.id)
        elif not (task.rows_from or any(one.uses("tasks") for one in filter(None, (*templates, task.when)))):
            for case in (case for case in self.job.cases if case.task == task.id):
                scope = self.job.scope_for(case, {})
                if not task.when or task.when.is_true(scope):
                    self._check_case(task, case, scope)
                self._checked.add(task.id)

    def _check_case(self, task: Task, case: Case, scope: Scope) -> None:
        """Check a case's expected calls against its tools. Raises `RunError` where it could never pass."""
        row = f"in {case.row_id}: " if case.key else ""
        try:
            own = task.row_tools.render(scope) if task.row_tools else None
            toolbox = (
                self._toolbox(task, None, own) if own or self._transform else self._tasks[task.id].toolbox
            )
        except RunError as error:
            raise RunError(self.job.redactor.text(f"{task.place}: {row}{error}")) from None
        if not task.expect:
            return
        expected, scripted = task.expect.render_calls(scope), [call.tool for call in task.calls]
        for doubt in doubts_about(expected, toolbox, scripted, choice_only=task.spec.choice_only):
            text = self.job.redactor.text(f"{task.expect.place}: {row}{doubt.problem}; {doubt.fix}")
            if doubt.is_sure and not self.is_compared:
                raise RunError(text)
            if doubt.is_sure:
                self.lacks.setdefault(f"{task.id}: {doubt.problem}", text)
            if len(self._doubts) < MAX_DOUBTS:
                self._doubts[text] = None

    async def _start_model(self, task: Task) -> None:
        if self._after_outage:
            self._models.reached.update(spec.url for spec in task.models)
        if task.model:
            self._model_factories[task.id] = await self._models.start(task.model, self.job.redactor)

    def _task_resources(self, task: Task, transform: ToolTransform | None = None) -> TaskResources:
        toolbox = self._toolbox(task, transform)
        if not task.model:
            return TaskResources(None, toolbox, None)
        if task.row_tools:  # the toolbox has all that rows choose from, which no request offers at once
            return replace(
                self._with_model(task, self._toolbox(task, None, ToolSet((), ()))), toolbox=toolbox
            )
        return self._with_model(task, toolbox)

    def _with_model(self, task: Task, toolbox: Toolbox) -> TaskResources:
        with_tools = self._model_factories[task.id]
        return TaskResources(with_tools(toolbox.offered), toolbox, with_tools({}))

    def _toolbox(self, task: Task, transform: ToolTransform | None, own: ToolSet | None = None) -> Toolbox:
        job, connections = self.job, [self.connections[name] for name in task.servers]
        if not task.model:
            return Toolbox(connections, [], job.scope, job.redactor, transform)
        globs = list(own.globs) if own else _globs(task)
        if own and own.globs:
            listed = [
                name
                for one in connections
                for tool in one.listed
                for name in (tool, f"{one.server.name}.{tool}")
            ]
            for problem in () if self.is_compared else _unmatched(own.globs, listed, "the task's servers"):
                raise RunError(problem)
        if own and own.defined:
            name = ROW_SERVER + "_" * (ROW_SERVER in task.servers)
            server = Server(
                name, ServerSpec(listing=name), self.home, {}, listing=Listing(tools=list(own.defined))
            )
            connections.append(ListedServer(server, job.redactor, self.home))
            globs = [*own.globs, f"{name}.*"]
        most = min(model.preset.most_tools or math.inf for model in task.models) if task.spec.give_up else 0
        return Toolbox(
            connections,
            globs,
            job.scope,
            job.redactor,
            transform,
            give_up_below=most,
            instructions=self._instructions,
        )


def _globs(task: Task) -> list[str] | None:
    """The tools that the task as a whole is offered. None is all of them."""
    return None if task.row_tools else task.spec.tools


def _unmatched(globs: Iterable[str], names: Sequence[str], owner: str) -> Iterator[str]:
    for glob in globs:
        if not matches([glob.removeprefix("!")], *names):
            yield f'"{glob}" matches no tool of {owner}; {suggestion(glob, names)}'
