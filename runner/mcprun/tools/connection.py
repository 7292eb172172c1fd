"""A connection to one server, shared by every case, and opened again if the server goes away."""

import asyncio
import copy
import json
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

import mcp
from mcp import types
from pydantic import ValidationError

from mcprun.errors import CaseError, OutageError, RunError, ServerStartError
from mcprun.job.plan import Server
from mcprun.secrets import Redactor
from mcprun.tools.calls import ELICITATION_ADVICE, call_tool
from mcprun.tools.catalog import Tool, offered_tools, unknown_overrides
from mcprun.tools.results import NoResultError, ServerResult, result_of, tool_result
from mcprun.tools.session import Session, Transport, list_all_pages
from mcprun.tools.stdio import OutputTail, StdioTransport, sdk_version_advice

T = TypeVar("T")

FIRST_ATTEMPTS = 3  # a server that has been up is tried for the whole of its start_time
FIRST_LISTINGS = 3  # a server may still be registering its tools while it lists them
REGISTRATION_SECONDS = 1  # how long one that lists no tool gets to announce its first

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _CacheEntry:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    result: ServerResult | None = None


class ResultCache:
    """Keeps the results of a server's reads for a time, or until the next write."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._entries: dict[Hashable, _CacheEntry] = defaultdict(_CacheEntry)

    async def read(self, key: Hashable, send: Callable[[], Awaitable[ServerResult]]) -> ServerResult:
        """Return the cached result, wait for an equal read under way, or send. No failure is cached."""
        entry = self._entries[key]
        async with entry.lock:
            if entry.result:
                return entry.result
            result = await send()
            if not result.failed:
                entry.result = result
                asyncio.get_running_loop().call_later(self._seconds, self._expire, key, entry)
            return result

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Clear the cache around a write, so that no read which overlaps it is found afterwards."""
        self.empty()
        try:
            yield
        finally:
            self.empty()

    def empty(self) -> None:
        self._entries.clear()

    def _expire(self, key: Hashable, entry: _CacheEntry) -> None:
        if self._entries.get(key) is entry:
            del self._entries[key]


class ServerConnection:
    """Starts a server, lists its tools, sends it requests and restarts it."""

    def __init__(self, server: Server, redactor: Redactor, home: Path, *, needs_tools: bool = True) -> None:
        spec = server.spec
        self.server, self._needs_tools = server, needs_tools
        self.tools: list[Tool] = []  # listed once, so that every case is offered the same
        self.list_changes = 0  # how often the server's list has changed since then
        self.list_changers: set[str] = set()  # the tools whose calls have changed it
        self._calling: list[str] = []  # the tools whose calls are under way
        self._last_called = ""
        self.listed: list[str] = []
        self.notes: list[str] = []
        self.instructions = ""
        self.protocol: str | None = None
        self.crash_lock = asyncio.Lock()
        self.slots = asyncio.Semaphore(spec.max_parallel) if spec.max_parallel else None
        self.cache = ResultCache(spec.cache) if spec.cache else None
        self._redactor, self._home = redactor.child(), home  # the child also gets sign-in tokens
        self._stderr, self._stdout = OutputTail(), OutputTail()
        self._session: Session | None = None
        self._opening: asyncio.Task[Session] | None = None
        self._sessions: set[Session] = set()
        self._per_case = False
        self._mode = spec.mode
        self._lists: dict[int, list[Tool]] = {}  # the latest list, by the `list_changes` that it reflects
        self._list_lock = asyncio.Lock()

    @property
    def output(self) -> str:
        """What the server printed besides its messages."""
        parts = {"stdout": self._stdout.text(self._redactor), "stderr": self._stderr.text(self._redactor)}
        return "\n".join(f"--- {name}\n{text}" for name, text in parts.items() if text)

    @property
    def failed(self) -> bool:
        """Whether it has failed to start or to come back, which is final."""
        opening = self._opening
        return bool(opening and opening.done() and (opening.cancelled() or opening.exception()))

    async def ready(self) -> Session:
        """Start the server unless it is up. Callers share one attempt, and its failure is final."""
        if self._session and self._session.transport.alive:
            return self._session
        if self._session and self._per_case:  # a new one would lack what the case has built up in it
            reason = self._session.transport.close_reason
            raise OutageError(f'this case\'s own instance of server "{self.server.name}" {reason}')
        if self._session or self._opening is None:
            self._session, self._opening = None, asyncio.create_task(self._open())
        return await asyncio.shield(self._opening)

    def instance(self) -> Self:
        """A connection for one case. The first takes over the session that listed the tools."""
        if self._session and not self._session.transport.alive:
            self._session = self._opening = None
        own = copy.copy(self)
        own.crash_lock, own._per_case = asyncio.Lock(), True
        own._lists, own._list_lock, own._calling = {}, asyncio.Lock(), []
        if self._session:
            self._session.on_list_change = own._count_list_change
            self._session, self._opening, self._sessions = None, None, set()
        else:
            own._opening, own._sessions, own.list_changes = None, set(), 0
        return own

    async def current_tools(self) -> list[Tool]:
        """The tools on offer now, which are listed at most once for each change. Raises `CaseError`."""
        if not self.list_changes:
            return self.tools
        async with self._list_lock:
            changes = self.list_changes
            if changes not in self._lists:
                listed = await self._read("the new list of tools", _list_tools, self.server.spec.start_time)
                self._lists = {changes: offered_tools(self.server, listed.values(), self._redactor)}
            return self._lists[changes]

    def _count_list_change(self) -> None:
        self.list_changes += 1
        self.list_changers.update(self._calling or [self._last_called])

    async def close(self) -> None:
        if self._opening:
            self._opening.cancel()
            await asyncio.gather(self._opening, return_exceptions=True)
        await asyncio.gather(*(session.close() for session in self._sessions))

    async def call(self, tool: Tool, args: dict[str, Any], timeout: float) -> ServerResult:
        """Send a call once. Raises `NoResultError`."""

        async def send(client: mcp.Client) -> ServerResult:
            try:
                result = await call_tool(client, tool, args)
            except mcp.MCPError as error:
                if error.code != types.HEADER_MISMATCH or not tool.repeatable:
                    raise
                await _list_tools(client)  # the tool's schema now puts other arguments in headers
                result = await call_tool(client, tool, args)
            return tool_result(result, self._redactor, self.server.error_if, write=not tool.read_only)

        async def send_cached(cache: ResultCache, client: mcp.Client) -> ServerResult:
            if tool.read_only:  # sessions share the cache, so that a write empties it for all, but no result
                key = self._session, tool.name, json.dumps(args, sort_keys=True)
                return await cache.read(key, partial(send, client))
            with cache.writing():
                return await send(client)

        self._calling.append(tool.name)
        try:
            request = partial(send_cached, self.cache) if self.cache else send
            return await self._request(tool.label, request, timeout)
        except mcp.MCPError as error:
            needs_form = error.code == types.MISSING_REQUIRED_CLIENT_CAPABILITY and "elicit" in str(
                error.data
            )
            advice = f"; {ELICITATION_ADVICE}" if needs_form else ""
            return ServerResult(self._explain(error) + advice, failed=True)
        finally:
            self._calling.remove(tool.name)
            self._last_called = tool.name

    async def resources(self) -> list[dict[str, str]]:
        """Its resources, and then its templates for more."""

        async def send(client: mcp.Client) -> list[tuple[str, types.Resource | types.ResourceTemplate]]:
            if client.server_capabilities.resources is None:
                return []
            pages = await list_all_pages(client.list_resources, optional=True)
            more = await list_all_pages(client.list_resource_templates, optional=True)
            found = [(each.uri, each) for page in pages for each in page.resources]
            return found + [(each.uri_template, each) for page in more for each in page.resource_templates]

        redact = self._redactor.text
        return [
            {"uri": redact(uri), "name": redact(each.name), "description": redact(each.description or "")}
            for uri, each in await self._read("the list of resources", send, self.server.spec.start_time)
        ]

    async def prompts(self) -> list[dict[str, Any]]:
        async def send(client: mcp.Client) -> list[types.ListPromptsResult]:
            offered = client.server_capabilities.prompts is not None
            return await list_all_pages(client.list_prompts, optional=True) if offered else []

        redact = self._redactor.text
        return [
            {
                "name": redact(each.name),
                "description": redact(each.description or ""),
                "arguments": [redact(argument.name) for argument in each.arguments or ()],
            }
            for page in await self._read("the list of prompts", send, self.server.spec.start_time)
            for each in page.prompts
        ]

    async def read_resource(self, uri: str, timeout: float) -> ServerResult:
        async def send(client: mcp.Client) -> ServerResult:
            return result_of((await client.read_resource(uri)).contents, self._redactor)

        return await self._read(f"the resource {uri}", send, timeout)

    async def get_prompt(
        self, name: str, args: dict[str, Any], timeout: float
    ) -> list[tuple[Literal["user", "assistant"], ServerResult]]:
        # The protocol takes only text as a prompt's argument.
        texts = {k: v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for k, v in args.items()}
        label = f'the prompt "{name}"'
        found = await self._read(label, lambda client: client.get_prompt(name, texts), timeout)
        return [(message.role, result_of([message.content], self._redactor)) for message in found.messages]

    async def _read(self, what: str, send: Callable[[mcp.Client], Awaitable[T]], timeout: float) -> T:
        """A request that is not a tool's. It gets a second try, which finds a server that has restarted."""
        what = self._redactor.text(what)
        try:
            try:
                return await self._request(what, send, timeout)
            except NoResultError as lost:
                if not lost.retryable:
                    raise
            return await self._request(what, send, timeout)
        except (NoResultError, mcp.MCPError, ServerStartError) as error:
            reason = self._explain(error)
            raise CaseError(f'cannot get {what} from server "{self.server.name}": {reason}') from None

    async def _request(self, label: str, send: Callable[[mcp.Client], Awaitable[T]], timeout: float) -> T:
        """Raises `MCPError` where that is the server's answer, and `NoResultError` where there is none."""
        session = await self.ready()
        session.requests += 1
        try:
            async with asyncio.timeout(timeout):
                return await send(session.client)
        except TimeoutError:
            raise NoResultError(f"{label} gave no result within its tool_time of {timeout:g}s") from None
        except NoResultError as lost:
            reason = self._redactor.text(f"{label} gave no result: {lost}")
            raise type(lost)(reason, **vars(lost)) from None
        except mcp.ConnectionClosedError:
            await session.transport.on_disconnect()
            reason = f'server "{self.server.name}" {session.transport.close_reason} while {label} was running'
            raise NoResultError(reason + self._last_output(), server_died=True) from None
        except mcp.MCPError as error:
            if _is_lost_reply(error):
                raise NoResultError(f"{label} gave no result ({self._explain(error)})") from None
            raise
        except (ValueError, RuntimeError) as error:
            raise NoResultError(f"the reply of {label} could not be read: {self._explain(error)}") from None
        finally:
            session.requests -= 1
            if not session.transport.alive and not session.requests:
                session.retire()

    async def _open(self) -> Session:
        # A server that takes no new requests may still answer those that it has.
        self._sessions = {old for old in self._sessions if old.requests or old.retire()}
        session = await self._start()
        if self._needs_tools and not self.tools:
            await session.close()
            filtered = f'; "tools" and "exclude" leave none of {", ".join(self.listed[:20])}'
            raise self._start_error("offers no tools" + (filtered if self.listed else ""))
        self._session = session
        log.info('server "%s" is up: protocol %s, %d tools', self.server.name, self.protocol, len(self.tools))
        return self._session

    async def _start(self) -> Session:
        """Open a session, with retries, or raise `RunError`. Each attempt is kept for `close` to end."""
        name, spec, restart = self.server.name, self.server.spec, self.protocol is not None
        failed = "did not come back" if restart else "cannot be used" if spec.url else "did not start"
        problem, limit = "", f"its start_time of {spec.start_time:g}s"
        try:
            async with asyncio.timeout(spec.start_time):
                for attempt in count(1):
                    session = Session(self.server, self._new_transport(), self._mode, self._count_list_change)
                    self._sessions.add(session)
                    awaited = "the handshake"
                    try:
                        await session.connected()
                        awaited = "the request for its tools"
                        await self._load_tools(session.client)
                        return session
                    except Exception as group:
                        error = _first_leaf(group)
                    may_be_legacy = (
                        self._mode == "auto" and awaited == "the handshake" and not (restart or spec.url)
                    )
                    if may_be_legacy and isinstance(error, mcp.ConnectionClosedError):
                        # Some servers exit unless `initialize` comes first. One that is broken exits again.
                        await session.close()
                        self._mode, self._stderr, self._stdout = "legacy", OutputTail(), OutputTail()
                        continue
                    session.retire()
                    problem = f"{failed}: {self._explain(error)}"
                    last = not restart and attempt == FIRST_ATTEMPTS
                    if last or not isinstance(error, NoResultError) or not error.retryable:
                        break
                    log.info('server "%s", attempt %d: %s', name, attempt, self._explain(error))
                    await asyncio.sleep(error.wait or min(0.2 * attempt, 2))
        except TimeoutError:
            session.transport.kill()
            timed_out = f"did not answer {awaited} within {limit}"
            problem = f"{problem} (tried for {limit})" if problem else timed_out
        else:
            await session.close()  # which brings the exit code, and the last of stderr
            if isinstance(error, mcp.ConnectionClosedError):
                problem = f"{session.transport.close_reason} at start"
        raise self._start_error(problem)

    def _new_transport(self) -> Transport:
        if not self.server.spec.url:
            return StdioTransport(self._stderr, self._stdout)
        from mcprun.tools.http import HttpTransport

        return HttpTransport(self._home, self._redactor)

    async def _load_tools(self, client: mcp.Client) -> None:
        if self.protocol is not None:  # a restart
            if self.list_changes:  # what had changed in the last session may not hold in this one
                self._count_list_change()
            if self.server.spec.url:  # the new client must learn which arguments go in headers too
                await _list_tools(client)
            return
        for _ in range(FIRST_LISTINGS):
            self.list_changes = 0
            listed = await _list_tools(client)
            offer = client.server_capabilities.tools
            if self._needs_tools and offer and offer.list_changed and not (listed or self.list_changes):
                await asyncio.sleep(REGISTRATION_SECONDS)
            if not self.list_changes:
                break
        redact = self._redactor.text
        self.protocol, self.instructions = client.protocol_version, redact(client.instructions or "")
        self.listed = list(map(redact, listed))
        self.tools = offered_tools(self.server, listed.values(), self._redactor)
        self.notes = list(map(redact, unknown_overrides(self.server, listed)))

    def _start_error(self, problem: str) -> RunError:
        return RunError(self._redactor.text(f'server "{self.server.name}" {problem}{self._last_output()}'))

    def _last_output(self) -> str:
        """The end of a message about a process that has failed."""
        printed = self._stderr.text(self._redactor) or self._stdout.text(self._redactor)
        if advice := sdk_version_advice(self.server, printed):
            return f": {advice}"
        return f"; it last printed: {printed.splitlines()[-1].strip()[-300:]}" if printed else ""

    def _explain(self, error: BaseException) -> str:
        if isinstance(error, ValidationError):  # its own text quotes cut-off input, where redaction may miss
            first = error.errors()[0]
            return self._redactor.text(f"{'.'.join(map(str, first['loc']))}: {first['msg']}")
        if isinstance(error, mcp.MCPError):
            # The SDK's HTTP transport puts that same text into an error of its own.
            message = error.message.partition(":")[0] if "input_value=" in error.message else error.message
            return self._redactor.text(f"Error {error.code}: {message}")
        return self._redactor.text(str(error) or type(error).__name__)


async def _list_tools(client: mcp.Client) -> dict[str, types.Tool]:
    if client.server_capabilities.tools is None:
        return {}
    pages = await list_all_pages(partial(client.list_tools, cache_mode="bypass"))
    return {tool.name: tool for page in pages for tool in page.tools}


def _first_leaf(error: BaseException) -> BaseException:
    return _first_leaf(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _is_lost_reply(error: mcp.MCPError) -> bool:
    """Whether this is a lost reply, which the SDK or a bridge reports as the server's own error."""
    lost = "Connection closed" in error.message or error.message.startswith("SSE stream failed")
    return lost or error.code in (types.REQUEST_TIMEOUT, types.PARSE_ERROR)
