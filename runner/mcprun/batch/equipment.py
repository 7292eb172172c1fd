"""Bringing up a job's servers and models, and giving each task its share of them."""

import asyncio
import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from mcprun.events import RunError
from mcprun.job.errors import suggestion
from mcprun.job.plan import Job, Task
from mcprun.job.templating.templates import Scope
from mcprun.models.cautions import cautions
from mcprun.models.protocol import Model, Tools
from mcprun.models.sources import ModelSources
from mcprun.store.rows import StoredServer
from mcprun.tools.catalog import matches
from mcprun.tools.connection import Connection
from mcprun.tools.toolbox import Offer, Toolbox


@dataclass(frozen=True)
class Kit:
    model: Model
    toolbox: Toolbox
    judge: "Kit | None" = None  # the same model with no tools


class Equipment:
    def __init__(self, job: Job, models: ModelSources, home: Path) -> None:
        self.job, self._models = job, models
        sources = {name for task in job.tasks.values() for name in task.sources}
        self.connections = {
            name: Connection(server, job.redactor, home, needs_tools=name not in sources)
            for name, server in job.servers.items()
        }
        self._kits: dict[str, Kit] = {}
        self._with_tools: dict[str, Callable[[Tools], Model]] = {}
        self.fault: RunError | None = None

    async def start(self) -> None:
        """Everything starts at once. The first failure becomes `fault`."""
        try:
            async with asyncio.TaskGroup() as group:
                for task in self.job.tasks.values():
                    group.create_task(self._equip(task))
        except ExceptionGroup as failures:
            first = failures.exceptions[0]
            self.fault = first if isinstance(first, RunError) else RunError(f"the start failed: {first!r}")

    def kit(self, task: Task) -> Kit:
        """Unless everything came up, no task gets any of it."""
        if self.fault:
            raise RunError(str(self.fault))
        return self._kits[task.id]

    def offering(self, offer: Offer) -> Self:
        """The same servers and models, once they are up, with the tools offered another way."""
        return self._rekitted(self.job, offer)

    def seeing(self, scope: Scope) -> Self:
        """The same servers and models, once they are up, for a run with its own `vars`, period and time."""
        return self._rekitted(replace(self.job, scope=scope), None)

    def _rekitted(self, job: Job, offer: Offer | None) -> Self:
        other = copy.copy(self)
        other.job = job
        other._kits = {task.id: other._kit(task, offer) for task in job.tasks.values()}
        return other

    async def close(self) -> None:
        await asyncio.gather(*(connection.close() for connection in self.connections.values()))

    def servers(self) -> list[StoredServer]:
        return [StoredServer(name, one.protocol, one.output) for name, one in self.connections.items()]

    def holds(self) -> Iterator[str]:
        held = dict.fromkeys(name for kit in self._kits.values() for name in kit.toolbox.held_writes())
        if held and not self.fault:
            yield f"these tools write, so a call of one may need approval: {', '.join(held)}"

    def notes(self) -> Iterator[str]:
        if self.fault:
            return
        for name, connection in self.connections.items():
            yield from connection.notes
            spec = connection.server.spec
            globs = (
                *spec.tools,
                *spec.exclude,
                *spec.read_only,
                *spec.repeatable,
                *connection.server.conditions,
            )
            yield from _unmatched(globs, connection.listed, f'server "{name}"')
        for task in self.job.tasks.values():
            listed = [(name, tool) for name in task.servers for tool in self.connections[name].listed]
            names = [*(tool for _, tool in listed), *(f"{name}.{tool}" for name, tool in listed)]
            # A misspelt `never` could never fail.
            globs = (*(task.spec.tools or ()), *(task.expect.never if task.expect else ()))
            yield from _unmatched(globs, [*names, *self._kits[task.id].toolbox.tools], f'task "{task.id}"')
        offers = ((task, len(self._kits[task.id].toolbox.tools)) for task in self.job.tasks.values())
        yield from dict.fromkeys(caution for offer in offers for caution in cautions(*offer))

    async def _equip(self, task: Task) -> None:
        model = asyncio.ensure_future(self._models.start(task.model, self.job.redactor))
        await asyncio.gather(
            model, *(self.connections[name].ready() for name in (*task.servers, *task.sources))
        )
        self._with_tools[task.id] = model.result()
        self._kits[task.id] = self._kit(task)

    def _kit(self, task: Task, offer: Offer | None = None) -> Kit:
        job, model = self.job, self._with_tools[task.id]
        connections = [self.connections[name] for name in task.servers]
        toolbox = Toolbox(connections, task.spec.tools, job.scope, job.redactor, offer)
        return Kit(model(toolbox.tools), toolbox, Kit(model({}), Toolbox([], None, job.scope, job.redactor)))


def _unmatched(globs: Iterable[str], names: Sequence[str], owner: str) -> Iterator[str]:
    for glob in globs:
        if not matches([glob.removeprefix("!")], *names):
            yield f'"{glob}" matches no tool of {owner}; {suggestion(glob, names)}'
