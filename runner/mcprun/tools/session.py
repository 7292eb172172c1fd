"""One client of the MCP SDK, over one process or one HTTP session, with limits on what a server sends."""

import asyncio
import json
from abc import abstractmethod
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, suppress
from importlib.metadata import version
from typing import Any, Self, TypeVar

import anyio
import mcp
from anyio.abc import AsyncResource
from mcp import types
from mcp.client import NotificationFilter
from mcp.shared.message import SessionMessage
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from mcprun.errors import ServerStartError
from mcprun.job.plan import Server
from mcprun.parsing.values import is_nested_deeper, load_json
from mcprun.tools.calls import TasksExtension, fill_in_defaults
from mcprun.tools.results import CallRefusedError, NoResultError
from mcprun.tools.schemas import normalize_schema

MAX_PAGES = 1000
MAX_TOOLS = 10_000
MAX_LIST_BYTES = 32 << 20  # bytes, over all its pages
MAX_SCHEMA_DEPTH = 100
MAX_BLOCKS = 100_000  # in one result; the SDK's server makes one of each item of a list
_SUBSCRIBE_SECONDS = 1  # the longest wait for a subscription to begin, and the pause before it is renewed

Page = TypeVar("Page", bound=types.PaginatedResult)


async def list_all_pages(fetch: Callable[..., Awaitable[Page]], *, optional: bool = False) -> list[Page]:
    try:
        found = [await fetch()]
    except mcp.MCPError as error:
        if optional and error.code == types.METHOD_NOT_FOUND:
            return []
        raise
    while (cursor := found[-1].next_cursor) is not None:
        if len(found) == MAX_PAGES:
            raise ServerStartError(f"its list goes on past {MAX_PAGES} pages; check the server's nextCursor")
        # The protocol makes "" a cursor like any other. Some servers mean the end by it, and if they are
        # sent it they refuse, or begin again.
        try:
            page = await fetch(cursor=cursor)
        except (mcp.MCPError, CallRefusedError) as error:
            if cursor or isinstance(error, mcp.ConnectionClosedError):
                raise
            break
        if not cursor and (page in found or any(each.next_cursor == "" for each in found[:-1])):
            break
        found.append(page)
    return found


class _NoSpan:
    """Stands in for a request's OpenTelemetry span, which is costly even where nothing collects it."""

    response: object = None

    def start_attempt(self, request_id: object) -> None:
        """The SDK calls this with each request."""


class _CheckedRequests:
    """Limits and repairs a session's replies as they come, before the SDK's costly validation.

    It wraps the dispatcher's method, since as middleware it would have each message copied four times.
    """

    def __init__(self, send: Callable[..., Awaitable[dict[str, Any]]]) -> None:
        self._send, self._bytes, self._tools = send, Counter[str](), Counter[str]()

    async def __call__(self, method: str, params: Any, options: Any = None, **keys: Any) -> dict[str, Any]:
        result = await self._send(method, params, {**(options or {}), "_span": _NoSpan()}, **keys)
        params = params or {}
        if method.endswith("/list"):
            self._count_page(method, result, first=params.get("cursor") is None)
        is_task_result = method == "tasks/get" and isinstance(result.get("result"), dict)
        payload = result["result"] if is_task_result else result
        if isinstance(blocks := payload.get("content"), list) and len(blocks) > MAX_BLOCKS:
            raise NoResultError(f"it holds over {MAX_BLOCKS:,} blocks; ask the server for less")
        # The SDK refuses a page of tools where one has a malformed schema, and a result that lacks `content`.
        if method == "tools/list" and isinstance(result.get("tools"), list):
            for tool in result["tools"]:
                if isinstance(tool, dict):
                    tool["inputSchema"] = normalize_schema(tool.get("inputSchema"))
                    tool.pop("outputSchema", None)
        elif "structuredContent" in payload or ("task" in result and "task" in params):
            payload.setdefault("content", [])
        return result

    def _count_page(self, method: str, page: dict[str, Any], *, first: bool) -> None:
        if first:
            self._bytes[method] = self._tools[method] = 0
        tools = page["tools"] if isinstance(page.get("tools"), list) else []
        self._tools[method] += len(tools)
        if self._tools[method] > MAX_TOOLS:
            raise ServerStartError(f"it lists over {MAX_TOOLS:,} tools; have the server offer fewer")
        for tool in tools:
            if isinstance(tool, dict) and is_nested_deeper(MAX_SCHEMA_DEPTH + 1, tool):
                problem = f'a schema of its tool "{tool.get("name")}" is nested over {MAX_SCHEMA_DEPTH} deep'
                raise ServerStartError(f"{problem}; flatten it on the server")
        self._bytes[method] += len(json.dumps(page))
        if self._bytes[method] > MAX_LIST_BYTES:
            raise ServerStartError(f"its list is over {MAX_LIST_BYTES >> 20} MB; have the server offer less")


def encoding_problem(data: bytes) -> str | None:
    """Why a server's bytes cannot be read as text, if they cannot."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return f"the reply is not UTF-8, at a byte {data[error.start]:#x}; have the server write UTF-8"
    return None


def parse_message(data: bytes) -> types.JSONRPCMessage | None:
    """Parse a message. A reply that cannot be read becomes an error, so that its caller need not wait."""
    try:
        raw = load_json(data.decode("utf-8", "replace"))
    except ValueError:
        return None
    is_reply = isinstance(raw, dict) and "jsonrpc" in raw and "method" not in raw
    problem = encoding_problem(data) if is_reply else None  # a log message may well lose a character
    if not problem:
        with suppress(ValueError):
            return types.jsonrpc_message_adapter.validate_python(raw, by_name=False)
    if not is_reply or type(raw.get("id")) not in (int, str):
        return None
    error = types.ErrorData(code=types.PARSE_ERROR, message=problem or "the reply is not valid JSON-RPC")
    return types.JSONRPCError(jsonrpc="2.0", id=raw["id"], error=error)


class Inbox(AsyncResource):
    """The stream from which the SDK reads a server's messages.

    Unlike anyio's, it hands over all that have come without a pass of the event loop between them.
    """

    def __init__(self) -> None:
        self._messages = asyncio.Queue[SessionMessage | Exception | None]()
        self._closed = False

    def put(self, message: SessionMessage | Exception) -> None:
        if not self._closed:
            self._messages.put_nowait(message)

    def close(self) -> None:
        """End the stream after the messages that it holds."""
        self._closed = True
        self._messages.put_nowait(None)

    async def aclose(self) -> None:
        self.close()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> SessionMessage | Exception:
        if (message := await self._messages.get()) is None:
            raise StopAsyncIteration
        return message


class Transport(AsyncResource):
    """The channel to a server, for one session. It is also the stream that the SDK writes its messages to."""

    alive = False
    _fault: str | None = None  # what it did that made us end the session

    @property
    def close_reason(self) -> str:
        """What the server did that cut a request short."""
        return self._fault or "dropped the connection"

    @abstractmethod
    def connect(self, server: Server) -> AbstractAsyncContextManager[Any]: ...

    @abstractmethod
    async def send(self, item: SessionMessage, /) -> None: ...

    @abstractmethod
    async def on_disconnect(self) -> None:
        """Take note that a request was cut short, and find out its `close_reason`."""

    def kill(self) -> None:
        """End whatever would outlive the runner."""

    async def aclose(self) -> None:
        self.alive = False


class Session:
    """An open client of the SDK. It has its own task, since one task must both enter and leave it."""

    def __init__(
        self, server: Server, transport: Transport, mode: str, on_list_change: Callable[[], None]
    ) -> None:
        self.transport, self.on_list_change = transport, on_list_change
        self.client = mcp.Client(
            transport.connect(server),
            mode=mode,
            client_info=types.Implementation(name="mcp-run", version=version("mcp-run-jobs")),
            validate_tool_results=False,
            middleware=[NotificationFilter(self._on_notification)],
            extensions=[TasksExtension()],
            elicitation_callback=fill_in_defaults if server.spec.elicitation == "defaults" else None,
        )
        self.requests = 0  # under way
        self._up, self._done = asyncio.Event(), asyncio.Event()
        self._error: Exception | None = None
        self._task = asyncio.create_task(self._run())

    async def _run(self) -> None:
        try:
            async with self.client, anyio.create_task_group() as tasks:
                dispatcher: Any = self.client.session._dispatcher
                dispatcher.send_raw_request = _CheckedRequests(dispatcher.send_raw_request)
                subscribed = asyncio.Event()
                tasks.start_soon(self._subscribe, subscribed)
                with anyio.move_on_after(_SUBSCRIBE_SECONDS):
                    await subscribed.wait()
                self._up.set()
                await self._done.wait()
                tasks.cancel_scope.cancel()
        except Exception as error:
            self._error = error
        finally:
            self.transport.alive = False
            self._up.set()

    async def _subscribe(self, subscribed: asyncio.Event) -> None:
        """Hold a subscription to changes of the tool list. From 2026-07-28 on, none is sent without one."""
        tools = self.client.server_capabilities.tools
        wanted = self.client.protocol_version in MODERN_PROTOCOL_VERSIONS and tools and tools.list_changed
        while wanted and self.transport.alive:
            try:
                async with self.client.listen(tools_list_changed=True) as subscription:
                    if not subscription.honored.tools_list_changed:
                        break
                    if self._up.is_set():  # a change that came before the subscription is not replayed
                        self.on_list_change()
                    subscribed.set()
                    async for _ in subscription:
                        pass  # `_on_notification` has counted it
            except Exception:
                if not subscribed.is_set():
                    break
            await asyncio.sleep(_SUBSCRIBE_SECONDS)
        subscribed.set()

    def _on_notification(self, message: Any) -> Any:
        # Unlike a message handler, a filter runs before any result that follows on the same stream.
        if message.method == "notifications/tools/list_changed":
            self.on_list_change()
        return message

    async def connected(self) -> None:
        await self._up.wait()
        if self._error:
            raise self._error

    def retire(self) -> bool:
        """Begin to close, and say whether that is still under way."""
        if not self._up.is_set() and not self._done.is_set():
            self._task.cancel()
        self._done.set()
        return not self._task.done()

    async def close(self) -> None:
        self.retire()
        try:
            await asyncio.wait([self._task])
        finally:
            self.transport.kill()
