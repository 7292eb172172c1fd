"""One task's tools, over whichever servers hold them. This is all that the loop knows of MCP."""

import asyncio
import copy
import json
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from mcprun.errors import RunError, suggestion
from mcprun.events import RawToolCall, ToolCall
from mcprun.parsing.values import to_json
from mcprun.secrets import REDACTED, Redactor
from mcprun.templating.template import Scope
from mcprun.tools.arguments import parse_arguments
from mcprun.tools.case_folders import case_folder, without_path
from mcprun.tools.catalog import Tool, matches
from mcprun.tools.connection import ServerConnection
from mcprun.tools.results import ServerResult
from mcprun.tools.tool_list import GIVE_UP, READ_RESULT, ToolList
from mcprun.tools.waiter import Waiter
from mcprun.tools.write_policy import (
    CaseValues,
    Permission,
    how_to_allow,
    how_to_allow_repeats,
    may_ask,
    write_permission,
)
from mcprun_reports.documents.numbers import UnsettledNumberError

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
        *,
        give_up_below: float = 0,
        instructions: Mapping[str, str] | None = None,
    ) -> None:
        """The model also gets `give_up` if it has some tools, but fewer than `give_up_below`.

        `instructions` take the place of those servers' own.
        """
        self.connections = {connection.server.name: connection for connection in connections}
        self.waiter: Waiter | None = None  # of the case that has this toolbox
        self.case_dirs: dict[Path, Path] = {}  # that case's copy of each sandbox
        self._instructions = instructions or {}
        self._case_values: CaseValues = {}
        self._scope, self._redactor = scope, redactor
        self._globs, self._transform, self._give_up_below = globs, offer, give_up_below
        self._choose({name: connection.tools for name, connection in self.connections.items()})
        if globs and not self.tools and not offer:
            fix = suggestion(globs[0], (tool.name for each in connections for tool in each.tools))
            raise RunError(f'"tools: [{", ".join(globs)}]" matches no tool; {fix}')
        self._per_case = [each for each in connections if each.server.spec.instances == "per_case"]

    def _choose(self, lists: dict[str, list[Tool]]) -> None:
        """Take the task's tools from the servers' lists."""
        self._lists, globs = lists, self._globs
        every = [tool for tools in lists.values() for tool in tools]
        if self._transform:
            every = [tool for tool in self._transform(every) if tool.server in self.connections]
        self._every = every
        names = Counter(tool.display_name for tool in every)
        self._by_script_name = {tool.display_name: tool for tool in every if names[tool.display_name] == 1}
        self._by_script_name |= {tool.label: tool for tool in every}
        chosen = [t for t in every if globs is None or matches(globs, t.name, f"{t.server}.{t.name}")]
        tool_list = ToolList.of(chosen)
        self._offer(tool_list.with_built_in(GIVE_UP) if 0 < len(chosen) < self._give_up_below else tool_list)

    def _offer(self, tool_list: ToolList) -> None:
        self._list, self.listing = tool_list, tool_list.listing
        self.tools, self.offered = tool_list.callable, tool_list.offered
        self.give_up, self.read_result = tool_list.give_up, tool_list.read_result  # their names, if offered

    def with_read_result(self) -> Self:
        """The toolbox that also offers `read_result`, in place of `give_up` if the provider takes no more."""
        if self.read_result:
            return self
        is_full = len(self.offered) >= self._give_up_below
        own = copy.copy(self)
        own._offer(self._list.without(self.give_up if is_full else None).with_built_in(READ_RESULT))
        return own

    def for_script(self) -> Self:
        """The toolbox for scripted calls. It has every tool, as `server.tool` and by a unique name."""
        own = copy.copy(self)
        own.tools, own.read_result = self._by_script_name, None
        return own

    def missing_for_script(self, name: str) -> str | None:
        """Why a scripted call cannot have this name, if that is so."""
        if name in self._by_script_name:
            return None
        if same := [tool.label for tool in self._every if tool.display_name == name]:
            return f'several servers have a tool "{name}"; write {" or ".join(same)}'
        return f'the task\'s servers have no tool "{name}"; {suggestion(name, self._by_script_name)}'

    def offering(self, listing: str | None) -> Self:
        """The toolbox for a resumed case, whose model goes on with the list that it had.

        Its calls are checked against the tools as they are now, and one that has gone cannot be called.
        """
        if listing is None or listing == self.listing:
            return self
        own = copy.copy(self)
        own._offer(ToolList.restored(listing, self.tools.values()))
        return own

    @property
    def may_have_changed(self) -> bool:
        return any(connection.list_changes for connection in self.connections.values())

    async def after_calls(self, calls: Iterable[ToolCall]) -> Self:
        """The toolbox with the new list of each server that these calls change. Raises `CaseError`.

        A server does not announce a change that another case has made already, so a tool's name decides.
        """
        tools = filter(None, (self._by_script_name.get(call.label) for call in calls))
        servers = {tool.server for tool in tools if tool.name in self.connections[tool.server].list_changers}
        if not servers:
            return self
        own = copy.copy(self)
        changed = {name: await self.connections[name].current_tools(self.waiter) for name in servers}
        own._choose(self._lists | changed)
        return own

    @asynccontextmanager
    async def for_case(
        self, waiter: Waiter | None = None, values: CaseValues | None = None
    ) -> AsyncIterator[Self]:
        """The toolbox for one case, with its own instance of each `per_case` server, up and running.

        Servers with the same `sandbox` share one copy of it.
        """
        own = copy.copy(self)
        own.waiter, own._case_values = waiter, values or {}
        if not self._per_case:
            yield own
            return
        async with AsyncExitStack() as stack:
            own.case_dirs = {}
            for each in self._per_case:
                if (folder := each.server.sandbox) and folder not in own.case_dirs:
                    own.case_dirs[folder] = await stack.enter_async_context(case_folder(folder, each.home))
            own._per_case = [
                each.instance(each.server.sandbox and own.case_dirs[each.server.sandbox])
                for each in self._per_case
            ]
            own.connections = self.connections | {each.server.name: each for each in own._per_case}
            stack.push_async_callback(own.stop_instances)
            await asyncio.gather(*(instance.start_instance(waiter) for instance in own._per_case))
            yield own

    async def stop_instances(self) -> None:
        """Stop a case's own instances, so that all they have written is in its copies."""
        await asyncio.gather(*(instance.close() for instance in self._per_case))

    @cached_property
    def instructions(self) -> str:
        """What the servers say about using their tools."""
        used = dict.fromkeys(tool.server for tool in self.tools.values())
        texts = (self._instructions.get(name, self.connections[name].instructions) for name in used)
        return "\n\n".join(filter(None, texts))

    def reason_to_give_up(self, calls: Iterable[RawToolCall]) -> str | None:
        """What the model gives as its reason, if one of these calls is of `give_up`."""
        for raw in calls:
            if raw.name == self.give_up:
                with suppress(ValueError, RecursionError, KeyError):
                    return self._redactor.text(str(parse_arguments(raw.arguments)["reason"]))
                return raw.arguments
        return None

    def resolve(self, raw: RawToolCall) -> tuple[ToolCall, str | None]:
        """The call that the model asked for, and what is wrong with it if it cannot be sent."""
        tool = READ_RESULT if raw.name == self.read_result else self.tools.get(raw.name)
        if tool is None:
            problem = f'There is no tool "{raw.name}"; {suggestion(raw.name, self.tools)}'
            return ToolCall(raw.id, raw.name), problem
        call_with = partial(ToolCall, raw.id, raw.name, tool.server, tool.display_name)
        try:
            # Parsing undoes escapes, behind which a secret or a lone surrogate may hide.
            args = self._redactor.own.data(tool.arguments.read(raw.arguments))
            if mismatch := tool.validation_error(args):
                repaired = self._redactor.own.data(tool.arguments.repair(raw.arguments, raw.decimal_marks))
                if repaired != args:
                    args, mismatch = repaired, tool.validation_error(repaired)
        except (ValueError, RecursionError) as error:
            call = call_with(write=not tool.is_read({}, self._scope, is_valid=False))
            if isinstance(error, UnsettledNumberError):
                return call, str(error)
            return call, f"The arguments must be one JSON object ({error}). You sent: {raw.arguments}"
        if tool.sandboxed:  # the call then holds for any copy, and `expect` can name its paths
            args = without_path(args)
        call = call_with(args=args, write=not tool.is_read(args, self._scope, is_valid=not mismatch))
        return call, mismatch and f"The arguments do not fit the schema: {mismatch}"

    def permission(self, call: ToolCall) -> tuple[Permission, str]:
        """Whether a write may be sent, and if not, why."""
        server, tool = self.connection(call).server, self.tools[call.name].name
        if REDACTED in json.dumps(call.args):
            return "deny", f"its arguments hold {REDACTED}, which would be written in place of a secret"
        permission = write_permission(server, tool, call.args or {}, self._scope, self._case_values)
        why = (
            how_to_allow(server, tool, call.args or {})
            if permission == "ask"
            else "this job allows no writes there"
        )
        return permission, self._redactor.text(why)

    def may_repeat(self, name: str) -> bool:
        """Whether the model may call this tool again after a failure, with no approval."""
        return bool((tool := self.tools.get(name)) and (tool.repeatable or tool.allow_repeats))

    def how_to_allow_repeats(self, call: ToolCall) -> str:
        return self._redactor.text(
            how_to_allow_repeats(self.connection(call).server, self.tools[call.name].name)
        )

    def tools_needing_approval(self) -> list[str]:
        """The tools whose calls may need a person's approval."""
        return [
            tool.label
            for tool in self.tools.values()
            if not tool.read_only and may_ask(self.connections[tool.server].server, tool.name)
        ]

    def data_of(self, result: ServerResult) -> str | None:
        return None if result.data is None else to_json(self._redactor.data(result.data))

    async def send(self, call: ToolCall, timeout: float, waiter: Waiter | None = None) -> ServerResult:
        tool = self.tools[call.name] if call.write else self.tools[call.name].for_reads
        return await self.connection(call).call(tool, call.args or {}, timeout, waiter)

    def connection(self, call: ToolCall) -> ServerConnection:
        return self.connections[self.tools[call.name].server]
