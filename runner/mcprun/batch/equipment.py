"""Bringing up a job's servers and models, and giving each task its share of them."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass

from mcprun.job.errors import suggestion
from mcprun.job.plan import Job, Task
from mcprun.models.protocol import Model
from mcprun.models.sources import ModelSources, model_at
from mcprun.tools.catalog import matches
from mcprun.tools.connection import Connection
from mcprun.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Kit:
    model: Model
    toolbox: Toolbox


class Equipment:
    def __init__(self, job: Job, models: ModelSources) -> None:
        self._job, self._models = job, models
        self.connections = {name: Connection(server, job.redactor) for name, server in job.servers.items()}
        self.kits: dict[str, Kit] = {}

    async def start(self) -> None:
        """Everything starts at once. The first failure is a `RunError`."""
        try:
            async with asyncio.TaskGroup() as group:
                for task in self._job.tasks.values():
                    group.create_task(self._equip(task))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def close(self) -> None:
        await asyncio.gather(*(connection.close() for connection in self.connections.values()))

    def notices(self) -> Iterator[str]:
        held = dict.fromkeys(name for kit in self.kits.values() for name in kit.toolbox.held_writes())
        if held:
            yield f"these tools write, so a call of one may need approval: {', '.join(held)}"
        for name, connection in self.connections.items():
            server, listed = connection.server, connection.listed
            spec = server.spec
            for glob in (*spec.tools, *spec.exclude, *spec.read_only, *spec.repeatable, *server.conditions):
                if not matches([glob.removeprefix("!")], *listed):
                    yield f'"{glob}" matches no tool of server "{name}"; {suggestion(glob, listed)}'

    async def _equip(self, task: Task) -> None:
        job, connections = self._job, [self.connections[name] for name in task.servers]
        endpoint = asyncio.ensure_future(self._models.endpoint(task.model, job.redactor))
        await asyncio.gather(endpoint, *(connection.ready() for connection in connections))
        toolbox = Toolbox(connections, task.spec.tools, job.scope, job.redactor)
        self.kits[task.id] = Kit(model_at(endpoint.result(), task.model, toolbox.tools), toolbox)
