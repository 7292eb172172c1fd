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
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

import mcp
from mcp import types

from mcprun.errors import CaseError, OutageError, ServerStartError, UnusableServerError
from mcprun.job.plan import Server
from mcprun.secrets import Redactor
from mcprun.tools.catalog import Tool, offered_tools, unknown_overrides
from mcprun.tools.results import NoResultError, PromptInfo, ResourceInfo, ServerResult, result_of, tool_result
from mcprun.tools.session import Session, call_tool, list_all_pages
from mcprun.tools.startup import ServerStarter

T = TypeVar("T")

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _CacheEntry:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    result: ServerResult | None = None


class ResultCache:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._entries: dict[Hashable, _CacheEntry] = defaultdict(_CacheEntry)

    async def read(self, key: Hashable, send: Callable[[], Awaitable[ServerResult]]) -> ServerResult:
        """An equal read that is under way is waited for. A failure is shared with nobody."""
        entry = self._entries[key]
        async with entry.turn:
            if entry.result:
                return entry.result
            result = await send()
            if not result.failed:
                entry.result = result
                asyncio.get_running_loop().call_later(self._seconds, self._expire, key, entry)
            return result

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A read that overlaps the write fills an entry that nobody can find after it."""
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
    def __init__(self, server: Server, redactor: Redactor, home: Path, *, needs_tools: bool = True) -> None:
        spec = server.spec
        self.server, self._needs_tools = server, needs_tools
        self.tools: list[Tool] = []  # listed once, so that every case is offered the same
        self.listed: list[str] = []
        self.notes: list[str] = []
        self.instructions = ""
        self.protocol: str | None = None
        self.crash_lock = asyncio.Lock()
        self.slots = asyncio.Semaphore(spec.max_parallel) if spec.max_parallel else None
        self.cache = ResultCache(spec.cache) if spec.cache else None
        self._opener = ServerStarter(server, redactor, home)
        self._redactor = self._opener.redactor
        self._session: Session | None = None
        self._opening: asyncio.Task[Session] | None = None
        self._sessions: set[Session] = set()
        self._of_one_case = False

    @property
    def output(self) -> str:
        """What the server printed besides its messages."""
        return self._opener.output

    @property
    def failed(self) -> bool:
        """Whether it has failed to start or to come back, which is final."""
        opening = self._opening
        return bool(opening and opening.done() and (opening.cancelled() or opening.exception()))

    async def ready(self) -> Session:
        """Start the server unless it is up. Callers share one attempt, and its failure is final."""
        if self._session and self._session.link.alive:
            return self._session
        if self._session and self._of_one_case:  # a new one would lack what the case has built up in it
            raise OutageError(
                f'this case\'s own instance of server "{self.server.name}" {self._session.link.fate}'
            )
        if self._session or self._opening is None:
            self._session, self._opening = None, asyncio.create_task(self._open())
        return await asyncio.shield(self._opening)

    def instance(self) -> Self:
        """A connection for one case. The first takes over the session that listed the tools."""
        if self._session and not self._session.link.alive:
            self._session = self._opening = None
        own = copy.copy(self)
        own.crash_lock, own._of_one_case = asyncio.Lock(), True
        if self._session:
            self._session, self._opening, self._sessions = None, None, set()
        else:
            own._opening, own._sessions = None, set()
        return own

    async def close(self) -> None:
        if self._opening:
            self._opening.cancel()
            await asyncio.gather(self._opening, return_exceptions=True)
        await asyncio.gather(*(session.close() for session in self._sessions))

    async def call(self, tool: Tool, args: dict[str, Any], timeout: float) -> ServerResult:
        """Send a call once. Raises `NoResultError`."""

        async def send(client: mcp.Client) -> ServerResult:
            return tool_result(await call_tool(client, tool, args), self._redactor)

        try:
            request = partial(self._through_cache, tool, args, send) if self.cache else send
            return await self._request(tool.label, request, timeout)
        except mcp.MCPError as error:
            return ServerResult(self._opener.explain(error), failed=True)

    async def resources(self) -> list[ResourceInfo]:
        """Its resources, and then its templates for more."""

        async def send(client: mcp.Client) -> list[tuple[str, types.Resource | types.ResourceTemplate]]:
            if client.server_capabilities.resources is None:
                return []
            pages = await list_all_pages(client.list_resources, optional=True)
            templates = await list_all_pages(client.list_resource_templates, optional=True)
            return [
                *((each.uri, each) for page in pages for each in page.resources),
                *((each.uri_template, each) for page in templates for each in page.resource_templates),
            ]

        redact = self._redactor.text
        return [
            ResourceInfo(redact(uri), redact(each.name), redact(each.description or ""))
            for uri, each in await self._read("the list of resources", send, self.server.spec.start_time)
        ]

    async def prompts(self) -> list[PromptInfo]:
        async def send(client: mcp.Client) -> list[types.ListPromptsResult]:
            offered = client.server_capabilities.prompts is not None
            return await list_all_pages(client.list_prompts, optional=True) if offered else []

        redact = self._redactor.text
        return [
            PromptInfo(
                redact(each.name),
                redact(each.description or ""),
                tuple(redact(argument.name) for argument in each.arguments or ()),
            )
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
        found = await self._read(
            f'the prompt "{name}"', lambda client: client.get_prompt(name, texts), timeout
        )
        return [(message.role, result_of([message.content], self._redactor)) for message in found.messages]

    async def _through_cache(
        self,
        tool: Tool,
        args: dict[str, Any],
        send: Callable[[mcp.Client], Awaitable[ServerResult]],
        client: mcp.Client,
    ) -> ServerResult:
        assert self.cache
        if tool.read_only:  # sessions share the cache, so that a write empties it for all, but no result
            key = self._session, tool.name, json.dumps(args, sort_keys=True)
            return await self.cache.read(key, partial(send, client))
        with self.cache.writing():
            return await send(client)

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
            reason = self._opener.explain(error)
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
            await session.link.lost()
            reason = f'server "{self.server.name}" {session.link.fate} while {label} was running'
            raise NoResultError(reason + self._opener.last_words, server_died=True) from None
        except mcp.MCPError as error:
            if _is_no_answer(error):
                raise NoResultError(f"{label} gave no result ({self._opener.explain(error)})") from None
            raise
        except (ValueError, RuntimeError) as error:
            raise NoResultError(
                f"the reply of {label} could not be read: {self._opener.explain(error)}"
            ) from None
        finally:
            session.requests -= 1
            if not session.link.alive and not session.requests:
                session.retire()

    async def _open(self) -> Session:
        # A server that takes no new requests may still answer those that it has.
        self._sessions = {old for old in self._sessions if old.requests or old.retire()}
        again = self.protocol is not None
        self._session = await self._opener.open(self._sessions, self._list_tools, again=again)
        log.info('server "%s" is up: protocol %s, %d tools', self.server.name, self.protocol, len(self.tools))
        return self._session

    async def _list_tools(self, client: mcp.Client) -> None:
        again, redact = self.protocol is not None, self._redactor.text
        if again and not self.server.spec.url:
            return
        pages = (
            await list_all_pages(client.list_tools) if client.server_capabilities.tools is not None else []
        )
        if again:  # the new client has now learnt which arguments the server wants in headers too
            return
        listed = {tool.name: tool for page in pages for tool in page.tools}
        self.protocol, self.instructions = client.protocol_version, redact(client.instructions or "")
        self.listed = list(map(redact, listed))
        self.tools = offered_tools(self.server, listed.values(), self._redactor)
        self.notes = list(map(redact, unknown_overrides(self.server, listed)))
        if self._needs_tools and not self.tools:
            filtered = f'; "tools" and "exclude" leave none of {", ".join(self.listed[:20])}'
            raise UnusableServerError("offers no tools" + (filtered if listed else ""))


def _is_no_answer(error: mcp.MCPError) -> bool:
    """The SDK, or a bridge to another server, words the loss of a reply as the server's own error."""
    lost = "Connection closed" in error.message or error.message.startswith("SSE stream failed")
    return lost or error.code in (types.REQUEST_TIMEOUT, types.PARSE_ERROR)
