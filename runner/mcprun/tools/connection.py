"""A connection to one server, shared by every case, and opened again if the server goes away."""

import asyncio
import copy
import json
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, nullcontext
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

import mcp
from mcp import types
from pydantic import ValidationError

from mcprun.errors import CaseError, OutageError, RunError, ServerDownError, ServerStartError
from mcprun.job.plan import Server
from mcprun.secrets import Redactor
from mcprun.tools.cache import ResultCache
from mcprun.tools.calls import ELICITATION_ADVICE, call_tool
from mcprun.tools.case_folders import case_folder, server_in, with_path, without_path
from mcprun.tools.catalog import Tool, offered_tools, unknown_overrides, unknown_stand_in
from mcprun.tools.health import ServerHealth
from mcprun.tools.request_queue import RequestQueue
from mcprun.tools.results import (
    CallRefusedError,
    NoResultError,
    NotSentError,
    ServerResult,
    WaitStoppedError,
    result_of,
    tool_result,
)
from mcprun.tools.session import Session, Transport, list_all_pages
from mcprun.tools.stdio import OutputTail, StdioTransport, sdk_version_advice
from mcprun.tools.waiter import Waiter

T = TypeVar("T")

FIRST_ATTEMPTS = 3  # a server that has been up is waited for instead
READ_ATTEMPTS = 3  # of a request that is not a tool's
FIRST_LISTINGS = 3  # a server may still be registering its tools while it lists them
REGISTRATION_SECONDS = 1  # how long one that lists no tool gets to announce its first

log = logging.getLogger(__name__)


class ServerConnection:
    """Starts a server, lists its tools, sends it requests, restarts it and waits while it is down."""

    def __init__(self, server: Server, redactor: Redactor, home: Path, *, needs_tools: bool = True) -> None:
        spec = server.spec
        self.server, self._needs_tools = server, needs_tools
        self.tools: list[Tool] = []  # listed once, so that every case is offered the same
        self.may_add_tools = False  # it has said that its list can change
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
        self.home = home
        self._case_dir: Path | None = None  # the copy of its sandbox that this instance works on
        self._own_copy = AsyncExitStack()  # holds that, for the instance that lists the tools
        self._redactor = redactor.child()  # the child also gets sign-in tokens
        self._stderr, self._stdout = OutputTail(), OutputTail()
        self._session: Session | None = None
        self._opening: asyncio.Task[Session] | None = None
        self._sessions: set[Session] = set()
        self._per_case = self._has_state = False  # a server may keep state from any call that it gets
        self._health, self._queue = ServerHealth(server.name), RequestQueue()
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
        """Whether it has failed to start, or to come back, in a way that is final."""
        opening = self._opening
        if not opening or not opening.done():
            return False
        return opening.cancelled() or not isinstance(opening.exception(), NotSentError | None)

    @property
    def may_be_down(self) -> bool:
        """Whether a request should wait for a probe."""
        return bool(self._health.failure) or self._health.outage.is_down or not self._is_connected

    @property
    def _is_connected(self) -> bool:
        return bool(self._session and self._session.transport.alive)

    async def start(self) -> None:
        """Get the server's tools, or raise as `ready` does."""
        await self.ready()

    async def ready(self) -> Session:
        """Start the server unless it is up. Callers share one attempt.

        Raises `NotSentError` where a server that has worked may yet come back, and else a final `RunError`.
        """
        if self._session and self._session.transport.alive:
            return self._session
        self._check_state_is_kept()
        if self._opening is None or (self._opening.done() and not self.failed):
            self._session, self._opening = None, asyncio.create_task(self._open())
            # The callers may all have stopped waiting by the time that it fails.
            self._opening.add_done_callback(lambda task: task.cancelled() or task.exception())
        return await asyncio.shield(self._opening)

    def _check_state_is_kept(self) -> None:
        """End a case that has lost its own instance, since a new one would lack what the case built up."""
        if self._per_case and self._has_state and self._session and not self._is_connected:
            reason = self._session.transport.close_reason
            raise OutageError(f'this case\'s own instance of server "{self.server.name}" {reason}')

    async def wait_until_up(self, waiter: Waiter, on_down: Callable[[], None] | None = None) -> None:
        """If the server may be down, wait with the case's clock stopped until a probe succeeds.

        `on_down` is called again and again once a probe has failed. Raises `LongOutageError` or
        `WaitStoppedError`.
        """
        if self.may_be_down:
            with waiter.waiting():
                await self._wait_for_probe(waiter, on_down)
        if self._health.refusal:
            with waiter.waiting():
                if on_down and not self._health.is_turn_free:
                    on_down()
                wait_for_probe = partial(self._wait_for_probe, waiter, on_down)
                await self._health.wait_for_turn(waiter, lambda: self.may_be_down, wait_for_probe)

    async def start_instance(self, waiter: Waiter | None) -> None:
        """Start a case's own instance, before its clock runs, and wait for that while the server is down."""
        try:
            await self.ready()
        except NotSentError:
            if waiter is None:
                raise
            await self._wait_for_probe(waiter)

    async def _wait_for_probe(self, waiter: Waiter, on_down: Callable[[], None] | None = None) -> None:
        self._check_state_is_kept()
        outage = self._health.outage
        failed_before = outage.failed_probes

        def stopping() -> bool:
            if on_down and outage.failed_probes > failed_before:
                on_down()
            return waiter.case.stopping

        reason = self._health.failure or f'server "{self.server.name}" did not come back'
        if not await outage.wait(partial(self._probe, waiter), waiter.outage_limit, stopping, reason):
            raise WaitStoppedError

    async def _probe(self, waiter: Waiter) -> str | None:
        """Say why the server is still down, or return None if it is up. No tool is called."""
        problem = None
        if self._session and self._is_connected and self.server.spec.url:
            problem = await self._probe_session(self._session)
        if not self._is_connected:
            try:
                await self.ready()
                problem = None
            except NotSentError as error:
                problem = str(error)
        self._health.note_probe(problem, waiter)
        return problem

    async def _probe_session(self, session: Session) -> str | None:
        """Ask for the first page of tools, since MCP 2026-07-28 has no ping and some servers ignore one."""
        name, limit = self.server.name, self.server.spec.start_time
        try:
            async with asyncio.timeout(limit):
                await session.client.list_tools(cache_mode="bypass")
        except TimeoutError:
            return f'server "{name}" did not answer within its start_time of {limit:g}s'
        except (NoResultError, mcp.MCPError, ValueError, RuntimeError) as error:
            is_answer = isinstance(error, mcp.MCPError) and not _is_lost_reply(error)
            if not is_answer and not _needs_a_person(error):  # which the next request will say
                return f'server "{name}" is down: {self._explain(error)}'
        return None

    def instance(self, case_dir: Path | None = None) -> Self:
        """A connection for one case. With no sandbox, the first takes over the listing's session."""
        if self._session and not self._session.transport.alive:
            self._session = self._opening = None
        own = copy.copy(self)
        own.crash_lock, own._per_case = asyncio.Lock(), True
        if not self.server.spec.url:  # a process of its own
            own._queue = RequestQueue()
        own._lists, own._list_lock, own._calling = {}, asyncio.Lock(), []
        own._case_dir, own._own_copy = case_dir, AsyncExitStack()
        if self._session and not case_dir:
            self._session.on_list_change = own._count_list_change
            self._session, self._opening, self._sessions = None, None, set()
        else:
            own._session, own._opening, own._sessions, own.list_changes = None, None, set(), 0
        return own

    async def current_tools(self, waiter: Waiter | None = None) -> list[Tool]:
        """The tools on offer now, which are listed at most once for each change. Raises `CaseError`."""
        if not self.list_changes:
            return self.tools
        with waiter.waiting() if waiter else nullcontext():  # the case that lists may meet an outage
            await self._list_lock.acquire()
        try:
            changes, limit = self.list_changes, self.server.spec.start_time
            if changes not in self._lists:
                listed = await self._read("the new list of tools", _list_tools, limit, waiter)
                self._lists = {changes: self._offered(listed)}
            return self._lists[changes]
        finally:
            self._list_lock.release()

    def _offered(self, listed: dict[str, types.Tool]) -> list[Tool]:
        tools = offered_tools(self.server, listed.values(), self._redactor)
        if not self._case_dir:
            return tools
        return [
            replace(tool, description=without_path(tool.description), schema=without_path(tool.schema))
            for tool in tools
        ]

    def _count_list_change(self) -> None:
        self.list_changes += 1
        self.list_changers.update(self._calling or [self._last_called])

    async def close(self) -> None:
        async with self._own_copy:
            if self._opening:
                self._opening.cancel()
                await asyncio.gather(self._opening, return_exceptions=True)
            await asyncio.gather(*(session.close() for session in self._sessions))

    async def call(
        self, tool: Tool, args: dict[str, Any], timeout: float, waiter: Waiter | None = None
    ) -> ServerResult:
        """Send a call once. Raises `NoResultError`."""
        if self._case_dir:
            args = with_path(args, self._case_dir)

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
        was_sent = True
        try:
            request = partial(send_cached, self.cache) if self.cache else send
            return await self._request(tool.label, request, timeout, waiter)
        except NotSentError:
            was_sent = False
            raise
        except mcp.MCPError as error:
            needs_form = error.code == types.MISSING_REQUIRED_CLIENT_CAPABILITY and "elicit" in str(
                error.data
            )
            advice = f"; {ELICITATION_ADVICE}" if needs_form else ""
            return ServerResult(self._explain(error) + advice, failed=True)
        finally:
            self._calling.remove(tool.name)
            self._last_called = tool.name
            self._has_state |= was_sent

    def stand_in(self, tool: Tool) -> ServerResult | None:
        """The result that the job gives for a faked call. It can be a failure, as a real one can."""
        if tool.name not in self.server.spec.stand_in:
            return None
        given = self.server.spec.stand_in[tool.name]
        text = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
        result = types.CallToolResult(content=[types.TextContent(text=text)])
        return tool_result(result, self._redactor, self.server.error_if, write=True)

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

    async def read_resource(self, uri: str, timeout: float, waiter: Waiter | None = None) -> ServerResult:
        async def send(client: mcp.Client) -> ServerResult:
            return result_of((await client.read_resource(uri)).contents, self._redactor)

        return await self._read(f"the resource {uri}", send, timeout, waiter)

    async def get_prompt(
        self, name: str, args: dict[str, Any], timeout: float, waiter: Waiter | None = None
    ) -> list[tuple[Literal["user", "assistant"], ServerResult]]:
        # The protocol takes only text as a prompt's argument.
        texts = {k: v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for k, v in args.items()}
        label = f'the prompt "{name}"'
        found = await self._read(label, lambda client: client.get_prompt(name, texts), timeout, waiter)
        return [(message.role, result_of([message.content], self._redactor)) for message in found.messages]

    async def _read(
        self,
        what: str,
        send: Callable[[mcp.Client], Awaitable[T]],
        timeout: float,
        waiter: Waiter | None = None,
    ) -> T:
        """Send a request that is not a tool's, with retries. With a `waiter` it outlasts an outage."""
        what = self._redactor.text(what)

        async def attempt() -> T:
            if waiter:
                await self.wait_until_up(waiter)
            return await self._request(what, send, timeout, waiter)

        try:
            for _ in range(READ_ATTEMPTS - 1):
                try:
                    return await attempt()
                except NoResultError as lost:
                    if not lost.retryable:
                        raise
            return await attempt()
        except (NoResultError, mcp.MCPError, ServerStartError) as error:
            reason = self._explain(error)
            raise CaseError(f'cannot get {what} from server "{self.server.name}": {reason}') from None

    async def _request(
        self, label: str, send: Callable[[mcp.Client], Awaitable[T]], timeout: float, waiter: Waiter | None
    ) -> T:
        """Raises `MCPError` where that is the server's answer, and `NoResultError` where there is none."""
        session = await self.ready()
        session.requests += 1
        try:
            async with self._queue.timed(label, timeout, waiter.queue_listener() if waiter else None):
                result = await send(session.client)
            self._health.note_result()
            return result
        except TimeoutError:
            reason = f"{label} gave no result within its tool_time of {timeout:g}s"
            self._suspect_outage(reason)
            raise NoResultError(reason) from None
        except NoResultError as lost:
            reason = self._redactor.text(f"{label} gave no result: {lost}")
            if not isinstance(lost, CallRefusedError):
                self._suspect_outage(reason)
                if lost.retryable and self.server.spec.url:
                    self._health.refusal = reason
            raise type(lost)(reason, **vars(lost)) from None
        except mcp.ConnectionClosedError:
            self._suspect_outage(f'server "{self.server.name}" dropped the connection')
            await session.transport.on_disconnect()
            reason = f'server "{self.server.name}" {session.transport.close_reason} while {label} was running'
            raise NoResultError(reason + self._last_output(), server_died=True) from None
        except mcp.MCPError as error:
            if _is_lost_reply(error):
                reason = f"{label} gave no result ({self._explain(error)})"
                self._suspect_outage(reason)
                raise NoResultError(reason) from None
            self._health.note_result()
            raise
        except (ValueError, RuntimeError) as error:
            raise NoResultError(f"the reply of {label} could not be read: {self._explain(error)}") from None
        finally:
            session.requests -= 1
            if not session.transport.alive and not session.requests:
                session.retire()

    def _suspect_outage(self, reason: str) -> None:
        """Hold later requests back until a probe succeeds. A process needs none, since its exit is seen."""
        if self.server.spec.url:
            self._health.failure = reason

    async def _open(self) -> Session:
        # A server that takes no new requests may still answer those that it has.
        self._sessions = {old for old in self._sessions if old.requests or old.retire()}
        if self.server.sandbox and not self._case_dir:
            self._case_dir = await self._own_copy.enter_async_context(
                case_folder(self.server.sandbox, self.home)
            )
        session = await self._start()
        if self._needs_tools and not self.tools:
            await session.close()
            filtered = f'; "tools" and "exclude" leave none of {", ".join(self.listed[:20])}'
            raise self._start_error("offers no tools" + (filtered if self.listed else ""))
        if problem := unknown_stand_in(self.server, self.listed):
            await session.close()
            raise self._start_error(problem)
        self._session = session
        log.info('server "%s" is up: protocol %s, %d tools', self.server.name, self.protocol, len(self.tools))
        return self._session

    async def _start(self) -> Session:
        """Open a session, or raise as `ready` does. Each attempt is kept for `close` to end."""
        name, spec, restart = self.server.name, self.server.spec, self.protocol is not None
        failed = "did not come back" if restart else "cannot be used" if spec.url else "did not start"
        server = server_in(self.server, self._case_dir) if self._case_dir else self.server
        problem, limit, is_final = "", f"its start_time of {spec.start_time:g}s", False
        try:
            async with asyncio.timeout(spec.start_time):
                for attempt in count(1):
                    session = Session(server, self._new_transport(), self._mode, self._count_list_change)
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
                    last = restart or attempt == FIRST_ATTEMPTS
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
            is_final = _needs_a_person(error)
        failure = self._start_error(problem)
        if is_final:
            raise failure
        raise NotSentError(str(failure), retryable=True) if restart else ServerDownError(str(failure))

    def _new_transport(self) -> Transport:
        if not self.server.spec.url:
            return StdioTransport(self._stderr, self._stdout)
        from mcprun.tools.http import HttpTransport

        return HttpTransport(self.home, self._redactor)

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
        self.may_add_tools = bool(offer and offer.list_changed)
        self._set_tools(listed, client.protocol_version, client.instructions or "")

    def _set_tools(self, listed: dict[str, types.Tool], protocol: str | None, instructions: str) -> None:
        redact = self._redactor.text
        self.protocol, self.instructions = protocol, redact(instructions)
        if self._case_dir:
            self.instructions = without_path(self.instructions)
        self.listed = list(map(redact, listed))
        self.tools = self._offered(listed)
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


def _needs_a_person(error: BaseException) -> bool:
    """Whether waiting would not help, as with a key or a certificate that is refused."""
    return isinstance(error, NotSentError) and not error.retryable


def _is_lost_reply(error: mcp.MCPError) -> bool:
    """Whether this is a lost reply, which the SDK or a bridge reports as the server's own error."""
    lost = "Connection closed" in error.message or error.message.startswith("SSE stream failed")
    return lost or error.code in (types.REQUEST_TIMEOUT, types.PARSE_ERROR)
