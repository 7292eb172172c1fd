"""One client of the SDK, over one process or one HTTP session."""

import asyncio
from abc import ABC, abstractmethod
from contextlib import AbstractAsyncContextManager
from importlib.metadata import version
from typing import Any, Self

import mcp
from mcp import types
from mcp.shared.message import SessionMessage

from mcprun.job.plan import Server
from mcprun.tools.catalog import Tool
from mcprun.tools.results import NoResult

LONGEST_MESSAGE = 128 << 20


class StartError(Exception):
    """The server could not be started."""


class Link(ABC):
    """The way to a server, for one session. It is also the stream that the SDK writes its messages to."""

    alive = False

    @property
    def fate(self) -> str:
        """What the server did that cut a request short."""
        return "dropped the connection"

    @abstractmethod
    def transport(self, server: Server) -> AbstractAsyncContextManager[Any]: ...

    @abstractmethod
    async def send(self, item: SessionMessage, /) -> None: ...

    @abstractmethod
    async def lost(self) -> None:
        """Take note that a request was cut short, and find out its `fate`."""

    @abstractmethod
    def kill(self) -> None:
        """End whatever would outlive the runner."""

    async def aclose(self) -> None:
        self.alive = False

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


class Session:
    """The SDK wants a client entered and left by one task, so a session has its own."""

    def __init__(self, server: Server, link: Link) -> None:
        self.link = link
        self.client = mcp.Client(
            link.transport(server),
            mode=server.spec.mode,
            client_info=types.Implementation(name="mcp-run", version=version("mcp-run-jobs")),
            validate_tool_results=False,
            middleware=[_mend_replies],
            elicitation_callback=_fill_in_defaults if server.spec.elicitation == "defaults" else None,
        )
        self.requests = 0  # under way
        self._up, self._done = asyncio.Event(), asyncio.Event()
        self._error: Exception | None = None
        self._owner = asyncio.create_task(self._own())

    async def _own(self) -> None:
        try:
            async with self.client:
                self._up.set()
                await self._done.wait()
        except Exception as error:
            self._error = error
        finally:
            self.link.alive = False
            self._up.set()

    async def connected(self) -> None:
        await self._up.wait()
        if self._error:
            raise self._error

    def retire(self) -> bool:
        """Begin to close, and say whether that is still under way."""
        if not self._up.is_set() and not self._done.is_set():
            self._owner.cancel()
        self._done.set()
        return not self._owner.done()

    async def close(self) -> None:
        self.retire()
        try:
            await asyncio.wait([self._owner])
        finally:
            self.link.kill()


async def call_tool(client: mcp.Client, tool: Tool, args: dict[str, Any]) -> types.CallToolResult:
    if tool.as_task:
        return await _call_as_task(client.session, tool, args)
    if tool.repeatable:
        return await client.call_tool(tool.name, args)
    # The client would send it again for as long as the server asks.
    result = await client.session.call_tool(tool.name, args, allow_input_required=True)
    if not isinstance(result, types.CallToolResult):
        raise NoResult("the server asked for more input before it would finish")
    return result


async def _call_as_task(session: mcp.ClientSession, tool: Tool, args: dict[str, Any]) -> types.CallToolResult:
    params = types.CallToolRequestParams(name=tool.name, arguments=args, task=types.TaskMetadata())
    began = await session.send_request(types.CallToolRequest(params=params), types.CreateTaskResult)
    wait = types.GetTaskPayloadRequest(params=types.GetTaskPayloadRequestParams(task_id=began.task.task_id))
    try:
        return await session.send_request(wait, types.CallToolResult)
    except (NoResult, mcp.MCPError) as error:  # whatever became of this request, the tool has begun
        if isinstance(error, mcp.ConnectionClosedError):
            raise
        raise NoResult(f"its task began, and then: {error}") from None


async def _mend_replies(message: Any, call_next: Any) -> Any:
    """The SDK refuses a page of tools where one has an empty or untyped schema, and any news of a task."""
    result = await call_next(message)
    if message.method == "tools/list" and isinstance(result.get("tools"), list):
        for tool in result["tools"]:
            if isinstance(tool, dict):
                tool["inputSchema"] = {**(tool.get("inputSchema") or {}), "type": "object"}
                tool.pop("outputSchema", None)
    elif "task" in (message.params or ()) and "task" in result:
        result.setdefault("content", [])
    return result


async def _fill_in_defaults(context: object, params: types.ElicitRequestParams) -> types.ElicitResult:
    """Accept a form whose required fields all have a default. Anything else needs a person."""
    if isinstance(params, types.ElicitRequestFormParams):
        fields = params.requested_schema.get("properties", {})
        answers = {name: field["default"] for name, field in fields.items() if "default" in field}
        if answers and answers.keys() >= set(params.requested_schema.get("required", ())):
            return types.ElicitResult(action="accept", content=answers)
    return types.ElicitResult(action="decline")
