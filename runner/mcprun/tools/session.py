"""One client of the SDK, over one process or one HTTP session."""

import asyncio
from abc import ABC, abstractmethod
from contextlib import AbstractAsyncContextManager, suppress
from functools import partial
from importlib.metadata import version
from typing import Any, Self

import mcp
from mcp import types
from mcp.shared.message import SessionMessage

from mcprun.job.plan import Server
from mcprun.tools.catalog import Tool
from mcprun.tools.listing import Tally
from mcprun.tools.results import NoResult

MOST_BLOCKS = 100_000  # in one result; the SDK's server makes one of each item of a list

_CANCEL_SECONDS = 0.5  # this comes on top of a time limit


class Link(ABC):
    """The way to a server, for one session. It is also the stream that the SDK writes its messages to."""

    alive = False
    _fault: str | None = None  # what it did that made us end the session

    @property
    def fate(self) -> str:
        """What the server did that cut a request short."""
        return self._fault or "dropped the connection"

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
            middleware=[partial(_vet_reply, Tally())],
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
    tasks = client.server_capabilities.tasks if tool.as_task else None
    if tasks and tasks.requests and tasks.requests.tools:
        return await _call_as_task(client.session, tool, args, can_cancel=tasks.cancel is not None)
    if tool.repeatable:
        return await client.call_tool(tool.name, args)
    # The client would send it again for as long as the server asks.
    result = await client.session.call_tool(tool.name, args, allow_input_required=True)
    if not isinstance(result, types.CallToolResult):
        raise NoResult("the server asked for more input before it would finish")
    return result


async def _call_as_task(
    session: mcp.ClientSession, tool: Tool, args: dict[str, Any], *, can_cancel: bool
) -> types.CallToolResult:
    params = types.CallToolRequestParams(name=tool.name, arguments=args, task=types.TaskMetadata())
    began = await session.send_request(types.CallToolRequest(params=params), types.CreateTaskResult)
    wait = types.GetTaskPayloadRequest(params=types.GetTaskPayloadRequestParams(task_id=began.task.task_id))
    try:
        return await session.send_request(wait, types.CallToolResult)
    except asyncio.CancelledError:  # to give up the wait does not stop the task
        if can_cancel:
            stop = types.CancelTaskRequest(params=types.CancelTaskRequestParams(task_id=began.task.task_id))
            with suppress(Exception):
                await asyncio.wait_for(session.send_request(stop, types.CancelTaskResult), _CANCEL_SECONDS)
        raise
    except (NoResult, mcp.MCPError) as error:  # whatever became of this request, the tool has begun
        if isinstance(error, mcp.ConnectionClosedError):
            raise
        raise NoResult(f"its task began, and then: {error}") from None


async def _vet_reply(tally: Tally, message: Any, call_next: Any) -> Any:
    """The SDK refuses a page of tools where one has an untyped schema, and a result that lacks `content`."""
    result = await call_next(message)
    if message.method.endswith("/list"):
        tally.add(message.method, result, first=message.params.get("cursor") is None)
    if isinstance(blocks := result.get("content"), list) and len(blocks) > MOST_BLOCKS:
        raise NoResult(f"it holds over {MOST_BLOCKS:,} blocks; ask the server for less")
    if message.method == "tools/list" and isinstance(result.get("tools"), list):
        for tool in result["tools"]:
            if isinstance(tool, dict):
                tool["inputSchema"] = {**(tool.get("inputSchema") or {}), "type": "object"}
                tool.pop("outputSchema", None)
    elif "structuredContent" in result or ("task" in result and "task" in message.params):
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
