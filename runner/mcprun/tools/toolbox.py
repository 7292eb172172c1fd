"""One task's tools, over whichever servers hold them. This is all that the loop knows of MCP."""

import asyncio
import copy
import json
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cached_property
from typing import Self

from mcprun.errors import RunError, suggestion
from mcprun.events import RawToolCall, ToolCall
from mcprun.secrets import REDACTED, Redactor
from mcprun.templating.template import Scope
from mcprun.tools.catalog import Tool, by_model_name, matches
from mcprun.tools.connection import ServerConnection
from mcprun.tools.results import ServerResult
from mcprun.tools.write_policy import Permission, how_to_allow, may_ask, write_permission

ToolTransform = Callable[[list[Tool]], list[Tool]]  # changes the tools, their descriptions or their order


class Toolbox:
    """Resolves a model's calls to tools, and finds the permission and the connection for each."""

    def __init__(
        self,
        connections: Sequence[ServerConnection],
        globs: Sequence[str] | None,
        scope: Scope,
        redactor: Redactor,
        offer: ToolTransform | None = None,
    ) -> None:
        self.connections = {connection.server.name: connection for connection in connections}
        self._scope, self._redactor = scope, redactor
        every = [tool for connection in connections for tool in connection.tools]
        if offer:
            every = [tool for tool in offer(every) if tool.server in self.connections]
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
        own.connections = self.connections | instances
        try:
            await asyncio.gather(*(instance.ready() for instance in instances.values()))
            yield own
        finally:
            await asyncio.gather(*(instance.close() for instance in instances.values()))

    @cached_property
    def instructions(self) -> str:
        """What the servers say about using their tools."""
        used = dict.fromkeys(tool.server for tool in self.tools.values())
        return "\n\n".join(filter(None, (self.connections[name].instructions for name in used)))

    @cached_property
    def listing(self) -> str:
        """The tools as they are offered, in JSON, for the record."""
        fields = ("server", "description", "schema", "read_only")
        tools = [
            {"name": name, "tool": tool.display_name} | {field: getattr(tool, field) for field in fields}
            for name, tool in self.tools.items()
        ]
        return json.dumps(tools, ensure_ascii=False)

    def resolve(self, raw: RawToolCall) -> tuple[ToolCall, str | None]:
        """The call that the model asked for, and what is wrong with it if it cannot be sent."""
        # A name that begins with a digit is offered with "_" before it, which a stored call may lack.
        name = f"_{raw.name}" if raw.name not in self.tools and raw.name[:1].isdigit() else raw.name
        tool = self.tools.get(name)
        if tool is None:
            problem = f'There is no tool "{raw.name}"; {suggestion(raw.name, self.tools)}'
            return ToolCall(raw.id, raw.name), problem
        call = ToolCall(raw.id, name, tool.server, tool.display_name, write=not tool.read_only)
        try:
            # Parsing undoes escapes, behind which a secret or a lone surrogate may hide.
            args = self._redactor.data(tool.arguments.read(raw.arguments))
            if mismatch := tool.validation_error(args):
                repaired = self._redactor.data(tool.arguments.repair(raw.arguments))
                if repaired != args:
                    args, mismatch = repaired, tool.validation_error(repaired)
        except (ValueError, RecursionError) as error:
            return call, f"The arguments must be one JSON object ({error}). You sent: {raw.arguments}"
        return replace(call, args=args), mismatch and f"The arguments do not fit the schema: {mismatch}"

    def permission(self, call: ToolCall) -> tuple[Permission, str]:
        """Whether a write may be sent, and if not, why."""
        server, tool = self.connection(call).server, self.tools[call.name].name
        if REDACTED in json.dumps(call.args):
            return "deny", f"its arguments hold {REDACTED}, which would be written in place of a secret"
        permission = write_permission(server, tool, call.args or {}, self._scope)
        why = how_to_allow(server, tool) if permission == "ask" else "this job allows no writes there"
        return permission, self._redactor.text(why)

    def tools_needing_approval(self) -> list[str]:
        """The tools whose calls may need a person's approval."""
        return [
            tool.label
            for tool in self.tools.values()
            if not tool.read_only and may_ask(self.connections[tool.server].server, tool.name)
        ]

    async def send(self, call: ToolCall, timeout: float) -> ServerResult:
        return await self.connection(call).call(self.tools[call.name], call.args or {}, timeout)

    def connection(self, call: ToolCall) -> ServerConnection:
        return self.connections[self.tools[call.name].server]
