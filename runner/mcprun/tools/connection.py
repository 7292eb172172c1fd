"""A connection to one server, shared by every case, and opened again if the server dies."""

import asyncio
import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mcp
from mcp import types
from pydantic import ValidationError

from mcprun.events import Blob, RunError
from mcprun.job.plan import Server
from mcprun.secrets import Redactor
from mcprun.tools.catalog import Tool, offered_tools
from mcprun.tools.stdio import Child, StartError, Tail

MOST_PAGES = 1000

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Result:
    text: str
    failed: bool = False
    blobs: tuple[Blob, ...] = ()


class NoResult(Exception):
    """A call may have reached the server, and nothing that could be read came back."""

    def __init__(self, reason: str, *, server_died: bool = False) -> None:
        super().__init__(reason)
        self.server_died = server_died


class Connection:
    def __init__(self, server: Server, redactor: Redactor, home: Path) -> None:
        self.server, self._redactor, self._home = server, redactor, home
        self.tools: list[Tool] = []  # listed once, so that every case is offered the same
        self.listed: list[str] = []
        self.instructions = ""
        self.protocol: str | None = None
        self.suspects = asyncio.Lock()
        self._stderr, self._noise = Tail(), Tail()
        self._session: _Session | None = None
        self._opening: asyncio.Task[_Session] | None = None
        self._sessions: set[_Session] = set()

    @property
    def output(self) -> str:
        """What the server printed besides its messages."""
        parts = {"stdout": self._noise.text(self._redactor), "stderr": self._stderr.text(self._redactor)}
        return "\n".join(f"--- {name}\n{text}" for name, text in parts.items() if text)

    async def ready(self) -> "_Session":
        """Start the server unless it is up. Callers share one attempt, and its failure is final."""
        if self._session and self._session.child.alive:
            return self._session
        if self._session or self._opening is None:
            self._session, self._opening = None, asyncio.create_task(self._open())
        return await asyncio.shield(self._opening)

    async def call(self, tool: Tool, args: dict[str, Any], timeout: float) -> Result:
        session = await self.ready()
        label, client = f"{tool.server}.{tool.shown_as}", session.client
        try:
            async with asyncio.timeout(timeout):
                if tool.repeatable:
                    result: object = await client.call_tool(tool.name, args)
                else:  # the client would send it again for as long as the server asks
                    result = await client.session.call_tool(tool.name, args, allow_input_required=True)
        except TimeoutError:
            raise NoResult(f"{label} gave no result within its tool_time of {timeout:g}s") from None
        except mcp.ConnectionClosedError:
            session.child.alive = False
            await asyncio.sleep(0.05)  # the exit code and the last of stderr follow the closed pipe
            reason = f'server "{tool.server}" {session.child.fate} while {label} was running'
            raise NoResult(reason + self._last_words(), server_died=True) from None
        except mcp.MCPError as error:
            text = self._redactor.text(f"Error {error.code}: {error.message}")
            # A bridge to another server passes on that it has lost the call.
            if error.code in (types.REQUEST_TIMEOUT, types.PARSE_ERROR) or "Connection closed" in text:
                raise NoResult(f"{label} gave no result ({text})") from None
            return Result(text, failed=True)
        except (ValueError, RuntimeError) as error:
            raise NoResult(f"the reply of {label} could not be read: {self._explain(error)}") from None
        if not isinstance(result, types.CallToolResult):
            raise NoResult(f"{label} asked for more input before it would finish")
        return Result(self._redactor.text(_text_of(result)), result.is_error)

    async def close(self) -> None:
        if self._opening:
            self._opening.cancel()
            await asyncio.gather(self._opening, return_exceptions=True)
        await asyncio.gather(*(session.close() for session in self._sessions))

    async def _open(self) -> "_Session":
        name, limit = self.server.name, self.server.spec.start_time
        session = _Session(self.server, Child(self._stderr, self._noise))
        self._sessions = {session, *(old for old in self._sessions if old.retire())}
        awaited = "the handshake"
        try:
            async with asyncio.timeout(limit):
                await session.connected()
                awaited = "the request for its tools"
                if not self.tools:
                    await self._list_tools(session.client)
        except TimeoutError:
            session.child.kill()
            problem = f"did not answer {awaited} within its start_time of {limit:g}s"
        except Exception as error:
            await session.close()
            died = isinstance(_leaf(error), mcp.ConnectionClosedError)
            problem = f"{session.child.fate} at start" if died else f"did not start: {self._explain(error)}"
        else:
            if self.tools:
                log.info('server "%s" is up: protocol %s, %d tools', name, self.protocol, len(self.tools))
                self._session = session
                return session
            filtered = f'; "tools" and "exclude" leave none of {", ".join(self.listed[:20])}'
            problem = "offers no tools" + (filtered if self.listed else "")
        raise RunError(f'server "{name}" {problem}{self._last_words()}')

    async def _list_tools(self, client: mcp.Client) -> None:
        self.protocol = client.protocol_version
        self.instructions = self._redactor.text(client.instructions or "")
        listed: dict[str, types.Tool] = {}
        cursor = None
        for _ in range(MOST_PAGES if client.server_capabilities.tools is not None else 0):
            page = await client.list_tools(cursor=cursor)
            listed |= {tool.name: tool for tool in page.tools}
            if not (cursor := page.next_cursor):
                break
        if cursor:
            raise StartError(f"its list of tools goes on past {MOST_PAGES} pages")
        self.listed = [self._redactor.text(name) for name in listed]
        self.tools = offered_tools(self.server, listed.values(), self._redactor)

    def _explain(self, error: BaseException) -> str:
        error = _leaf(error)
        if isinstance(error, ValidationError):  # its own text quotes cut-off input, where redaction may miss
            first = error.errors()[0]
            return self._redactor.text(f"{'.'.join(map(str, first['loc']))}: {first['msg']}")
        return self._redactor.text(str(error) or type(error).__name__)

    def _last_words(self) -> str:
        lines = (self._stderr.text(self._redactor) or self._noise.text(self._redactor)).splitlines()
        return f"; it last printed: {lines[-1].strip()[-300:]}" if lines else ""


class _Session:
    """One process and its client. The SDK wants a client entered and left by one task, so it has its own."""

    def __init__(self, server: Server, child: Child) -> None:
        self.child = child
        self.client = mcp.Client(
            child.transport(server),
            mode=server.spec.mode,
            validate_tool_results=False,
            middleware=[_mend_tools],
        )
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
            self.child.kill()


async def _mend_tools(message: Any, call_next: Any) -> Any:
    """The SDK refuses a whole page of tools where one has an empty or untyped schema."""
    result = await call_next(message)
    if message.method == "tools/list" and isinstance(result.get("tools"), list):
        for tool in result["tools"]:
            if isinstance(tool, dict):
                tool["inputSchema"] = {**(tool.get("inputSchema") or {}), "type": "object"}
                tool.pop("outputSchema", None)
    return result


def _leaf(error: BaseException) -> BaseException:
    return _leaf(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _text_of(result: types.CallToolResult) -> str:
    # A server that sends structured content should send the same as text; the model needs only one.
    if not result.content and result.structured_content is not None:
        return json.dumps(result.structured_content, ensure_ascii=False)
    return "\n".join(map(_block_text, result.content))


def _block_text(block: types.ContentBlock) -> str:
    match block:
        case (
            types.TextContent(text=text)
            | types.EmbeddedResource(resource=types.TextResourceContents(text=text))
        ):
            return text
        case types.ResourceLink():
            return f"[link: {block.name} at {block.uri}]"
        case types.EmbeddedResource():
            return f"[binary file {block.resource.uri}, not shown]"
        case _:
            return f"[{block.mime_type}, not shown]"
