"""One task's tools, over whichever servers hold them. This is all that the loop knows of MCP."""

import asyncio
import copy
import json
import math
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from mcprun.events import Ask, Call, RunError
from mcprun.job.errors import suggestion
from mcprun.job.scalars import nested_over
from mcprun.job.templating.templates import Scope
from mcprun.secrets import MARK, Redactor
from mcprun.tools import policy
from mcprun.tools.catalog import Tool, by_model_name, matches
from mcprun.tools.connection import Connection
from mcprun.tools.results import Result

DEEPEST_ARGUMENTS = 100

Offer = Callable[[list[Tool]], list[Tool]]  # changes which tools the model gets, in what words and order


class Toolbox:
    def __init__(
        self,
        connections: Sequence[Connection],
        globs: Sequence[str] | None,
        scope: Scope,
        redactor: Redactor,
        offer: Offer | None = None,
    ) -> None:
        self._connections = {connection.server.name: connection for connection in connections}
        self._scope, self._redactor = scope, redactor
        every = [tool for connection in connections for tool in connection.tools]
        if offer:
            every = [tool for tool in offer(every) if tool.server in self._connections]
        chosen = [t for t in every if globs is None or matches(globs, t.name, f"{t.server}.{t.name}")]
        if globs and not chosen and not offer:
            fix = suggestion(globs[0], (tool.name for tool in every))
            raise RunError(f'"tools: [{", ".join(globs)}]" matches no tool; {fix}')
        self.tools = by_model_name(chosen)
        self._per_case = [each for each in connections if each.server.spec.instances == "per_case"]

    @asynccontextmanager
    async def for_case(self) -> AsyncIterator[Self]:
        """The toolbox for one case, with its own instance of each `per_case` server, up and running."""
        if not self._per_case:
            yield self
            return
        instances = {connection.server.name: connection.instance() for connection in self._per_case}
        own = copy.copy(self)
        own._connections = self._connections | instances
        try:
            await asyncio.gather(*(instance.ready() for instance in instances.values()))
            yield own
        finally:
            await asyncio.gather(*(instance.close() for instance in instances.values()))

    def connection(self, server: str) -> Connection:
        return self._connections[server]

    @cached_property
    def instructions(self) -> str:
        """What the servers say about using their tools."""
        used = dict.fromkeys(tool.server for tool in self.tools.values())
        return "\n\n".join(filter(None, (self._connections[name].instructions for name in used)))

    @cached_property
    def listing(self) -> str:
        """The tools as they are offered, in JSON, for the record."""
        fields = ("server", "description", "schema", "read_only")
        tools = [
            {"name": name, "tool": tool.shown_as} | {field: getattr(tool, field) for field in fields}
            for name, tool in self.tools.items()
        ]
        return json.dumps(tools, ensure_ascii=False)

    def look_up(self, ask: Ask) -> tuple[Call, str | None]:
        """The call that the model asked for, and what is wrong with it if it cannot be sent."""
        tool = self.tools.get(ask.name)
        if tool is None:
            problem = f'There is no tool "{ask.name}"; {suggestion(ask.name, self.tools)}'
            return Call(ask.id, ask.name), problem
        call = Call(ask.id, ask.name, tool.server, tool.shown_as, write=not tool.read_only)
        try:
            # Parsing undoes escapes, behind which a secret or a lone surrogate may hide.
            args = self._redactor.data(_parse_arguments(ask.arguments))
        except (ValueError, RecursionError) as error:
            return call, f"The arguments must be one JSON object ({error}). You sent: {ask.arguments}"
        objection = tool.objection_to(args)
        return replace(call, args=args), objection and f"The arguments do not fit the schema: {objection}"

    def faked(self, call: Call) -> bool:
        return self.tools[call.name].faked

    def repeatable(self, call: Call) -> bool:
        return self.tools[call.name].repeatable

    def ruling(self, call: Call) -> tuple[policy.Ruling, str]:
        """Whether a write may be sent, and if not, why."""
        server, tool = self._connection(call).server, self.tools[call.name].name
        if MARK in json.dumps(call.args):
            return "deny", f"its arguments hold {MARK}, which would be written in place of a secret"
        ruling = policy.ruling(server, tool, call.args or {}, self._scope)
        why = policy.how_to_allow(server, tool) if ruling == "ask" else "this job allows no writes there"
        return ruling, self._redactor.text(why)

    def held_writes(self) -> list[str]:
        """The tools whose calls may need a person's approval."""
        return [
            tool.label
            for tool in self.tools.values()
            if not tool.read_only and policy.may_ask(self._connections[tool.server].server, tool.name)
        ]

    async def ready(self, call: Call) -> object:
        """Return once the call's server is up, with something that is new each time that it has come up."""
        return await self._connection(call).ready()

    def turn(self, call: Call) -> asyncio.Lock:
        """For the calls that take turns on their server, because one of them seems to kill it."""
        return self._connection(call).suspects

    def slots(self, call: Call) -> asyncio.Semaphore | None:
        """Where its server has a `max_parallel`, a call must hold one of these."""
        return self._connection(call).slots

    async def send(self, call: Call, timeout: float) -> Result:
        return await self._connection(call).call(self.tools[call.name], call.args or {}, timeout)

    def _connection(self, call: Call) -> Connection:
        return self._connections[self.tools[call.name].server]


def _finite(text: str) -> float:
    # The SDK would send NaN and infinity as null.
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a finite number")
    return number


_decode = json.JSONDecoder(parse_float=_finite, parse_constant=_finite).decode


def _parse_arguments(text: str) -> dict[str, Any]:
    args = _decode(text.strip() or "{}")
    if not isinstance(args, dict):
        raise ValueError("they are not an object")
    if nested_over(DEEPEST_ARGUMENTS, args):
        raise ValueError(f"they are nested over {DEEPEST_ARGUMENTS} deep")
    return args
