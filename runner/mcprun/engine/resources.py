"""Starting a job's servers and models, and giving each task its share of them."""

import asyncio
import copy
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from mcprun.errors import LongOutageError, RunError, ServerDownError, suggestion
from mcprun.job.plan import Job, Task
from mcprun.models.client import Model, ModelRegistry, Tools
from mcprun.models.provider_errors import provider_warnings
from mcprun.store.records import StoredServer
from mcprun.tools.catalog import matches
from mcprun.tools.connection import ServerConnection
from mcprun.tools.toolbox import Toolbox, ToolTransform
from mcprun.tools.write_policy import writes_note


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
            name: ServerConnection(server, job.redactor, home, needs_tools=name not in sources)
            for name, server in job.servers.items()
        }
        self._tasks: dict[str, TaskResources] = {}
        self._model_factories: dict[str, Callable[[Tools], Model]] = {}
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
        """Raises `RunError` unless everything has started."""
        if self.error:
            raise (LongOutageError if isinstance(self.error, LongOutageError) else RunError)(str(self.error))
        return self._tasks[task.id]

    def shared_with(self, job: Job, transform: ToolTransform | None = None) -> Self:
        """The same running servers and models, for the job with other `vars`, or with its tools changed."""
        other = copy.copy(self)
        other.job = job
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
            globs = (*(task.spec.tools or ()), *(task.expect.never if task.expect else ()))
            yield from _unmatched(globs, [*names, *toolboxes[task.id].tools], f'task "{task.id}"')
        sizes = ((task, len(toolboxes[task.id].tools)) for task in self.job.tasks.values())
        yield from dict.fromkeys(warning for size in sizes for warning in provider_warnings(*size))

    async def _start_task(self, task: Task) -> None:
        servers = (self.connections[name].ready() for name in (*task.servers, *task.sources))
        await asyncio.gather(self._start_model(task), *servers)
        self._tasks[task.id] = resources = self._task_resources(task)
        for call in task.calls:
            if problem := resources.toolbox.missing_for_script(call.tool):
                raise RunError(f"{call.place}: {problem}")

    async def _start_model(self, task: Task) -> None:
        if self._after_outage:
            self._models.reached.update(spec.url for spec in task.models)
        if task.model:
            self._model_factories[task.id] = await self._models.start(task.model, self.job.redactor)

    def _task_resources(self, task: Task, transform: ToolTransform | None = None) -> TaskResources:
        job, connections = self.job, [self.connections[name] for name in task.servers]
        if not task.model:
            return TaskResources(None, Toolbox(connections, [], job.scope, job.redactor, transform), None)
        most = min(model.preset.most_tools or math.inf for model in task.models) if task.spec.give_up else 0
        toolbox = Toolbox(
            connections, task.spec.tools, job.scope, job.redactor, transform, give_up_below=most
        )
        with_tools = self._model_factories[task.id]
        return TaskResources(with_tools(toolbox.offered), toolbox, with_tools({}))


def _unmatched(globs: Iterable[str], names: Sequence[str], owner: str) -> Iterator[str]:
    for glob in globs:
        if not matches([glob.removeprefix("!")], *names):
            yield f'"{glob}" matches no tool of {owner}; {suggestion(glob, names)}'
