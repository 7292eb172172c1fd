"""A connection to one server, shared by every case, and opened again if the server goes away."""

import asyncio
import copy
import json
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

import mcp
from mcp import types

from mcprun import network
from mcprun.errors import CaseError, OutageError, ServerStartError
from mcprun.job.plan import Server
from mcprun.secrets import Redactor
from mcprun.tools.cache import ResultCache
from mcprun.tools.calls import ELICITATION_ADVICE, call_tool
from mcprun.tools.case_folders import case_folder, with_path, without_path
from mcprun.tools.catalog import Tool, offered_tools, unknown_overrides, unknown_stand_in
from mcprun.tools.health import ServerHealth
from mcprun.tools.launcher import Launcher
from mcprun.tools.request_queue import RequestQueue
from mcprun.tools.results import (
    CallRefusedError,
    NoResultError,
    NotSentError,
    ServerResult,
    WaitStoppedError,
    explain,
    is_lost_reply,
    needs_a_person,
    tool_result,
)
from mcprun.tools.session import Session, Transport, list_all_pages
from mcprun.tools.waiter import Waiter

T = TypeVar("T")

REQUEST_ATTEMPTS = 3  # of a call or another request that is safe to send again
FIRST_LISTINGS = 3  # a server may still be registering its tools while it lists them
REGISTRATION_SECONDS = 1  # how long one that lists no tool gets to announce its first

log = logging.getLogger(__name__)


class ServerConnection:
    """Keeps a server up, lists its tools, sends it requests, and waits while it is down."""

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
        self.redactor = redactor.child()  # the child also gets sign-in tokens
        self._launcher = Launcher(server, self.redactor, home)
        self._session: Session | None = None
        self._opening: asyncio.Task[Session] | None = None
        self._sessions: set[Session] = set()
        self._per_case = self._has_state = False  # a server may keep state from any call that it gets
        self._health, self._queue = ServerHealth(server.name), RequestQueue()
        self._lists: dict[int, list[Tool]] = {}  # the latest list, by the `list_changes` that it reflects
        self._list_lock = asyncio.Lock()

    @property
    def output(self) -> str:
        return self._launcher.output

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
            is_answer = isinstance(error, mcp.MCPError) and not is_lost_reply(error)
            if not is_answer and not needs_a_person(error):  # which the next request will say
                return f'server "{name}" is down: {explain(error, self.redactor)}'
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
                listed = await self.read("the new list of tools", _list_tools, limit, waiter)
                self._lists = {changes: self._offered(listed)}
            return self._lists[changes]
        finally:
            self._list_lock.release()

    def _offered(self, listed: dict[str, types.Tool]) -> list[Tool]:
        tools = offered_tools(self.server, listed.values(), self.redactor)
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
            return tool_result(result, self.redactor, self.server.error_if, write=not tool.read_only)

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
            return ServerResult(explain(error, self.redactor) + advice, failed=True)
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
        return tool_result(result, self.redactor, self.server.error_if, write=True)

    async def read(
        self,
        what: str,
        send: Callable[[mcp.Client], Awaitable[T]],
        timeout: float,
        waiter: Waiter | None = None,
    ) -> T:
        """Send a request that is not a tool's, with retries. With a `waiter` it outlasts an outage."""
        what = self.redactor.text(what)

        async def attempt() -> T:
            if waiter:
                await self.wait_until_up(waiter)
            return await self._request(what, send, timeout, waiter)

        try:
            for number in range(1, REQUEST_ATTEMPTS):
                try:
                    return await attempt()
                except NoResultError as lost:
                    if not lost.retryable:
                        raise
                    with waiter.waiting() if waiter else nullcontext():
                        await asyncio.sleep(network.backoff(number, lost.wait))
            return await attempt()
        except (NoResultError, mcp.MCPError, ServerStartError) as error:
            reason = explain(error, self.redactor)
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
            reason = self.redactor.text(f"{label} gave no result: {lost}")
            if not isinstance(lost, CallRefusedError):
                self._suspect_outage(reason)
                if lost.retryable and self.server.spec.url:
                    self._health.refusal = reason
            raise type(lost)(reason, **vars(lost)) from None
        except mcp.ConnectionClosedError:
            self._suspect_outage(f'server "{self.server.name}" dropped the connection')
            await session.transport.on_disconnect()
            reason = f'server "{self.server.name}" {session.transport.close_reason} while {label} was running'
            raise NoResultError(reason + self._launcher.last_output(), server_died=True) from None
        except mcp.MCPError as error:
            if is_lost_reply(error):
                reason = f"{label} gave no result ({explain(error, self.redactor)})"
                self._suspect_outage(reason)
                raise NoResultError(reason) from None
            self._health.note_result()
            raise
        except (ValueError, RuntimeError) as error:
            raise NoResultError(
                f"the reply of {label} could not be read: {explain(error, self.redactor)}"
            ) from None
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
        session = await self._launcher.launch(
            self._case_dir, self._new_session, self._load_tools, restart=self.protocol is not None
        )
        if self._needs_tools and not self.tools:
            await session.close()
            filtered = f'; "tools" and "exclude" leave none of {", ".join(self.listed[:20])}'
            raise self._launcher.start_error("offers no tools" + (filtered if self.listed else ""))
        if problem := unknown_stand_in(self.server, self.listed):
            await session.close()
            raise self._launcher.start_error(problem)
        self._session = session
        log.info('server "%s" is up: protocol %s, %d tools', self.server.name, self.protocol, len(self.tools))
        return self._session

    def _new_session(self, server: Server, transport: Transport, mode: str) -> Session:
        """Each is kept for `close` to end, even if it never comes up."""
        session = Session(server, transport, mode, self._count_list_change)
        self._sessions.add(session)
        return session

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
        redact = self.redactor.text
        self.protocol, self.instructions = protocol, redact(instructions)
        if self._case_dir:
            self.instructions = without_path(self.instructions)
        self.listed = list(map(redact, listed))
        self.tools = self._offered(listed)
        self.notes = list(map(redact, unknown_overrides(self.server, listed)))


async def _list_tools(client: mcp.Client) -> dict[str, types.Tool]:
    if client.server_capabilities.tools is None:
        return {}
    pages = await list_all_pages(partial(client.list_tools, cache_mode="bypass"))
    return {tool.name: tool for page in pages for tool in page.tools}
