"""Opening a session with a server, over whichever transport it has, and saying why one would not open."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from itertools import count
from pathlib import Path

import mcp
from pydantic import ValidationError

from mcprun.errors import RunError, UnusableServerError
from mcprun.job.plan import Server
from mcprun.secrets import Redactor, TokenRedactor
from mcprun.tools.results import NoResultError
from mcprun.tools.session import Session, Transport
from mcprun.tools.stdio import OutputTail, StdioTransport, sdk_version_advice

FIRST_ATTEMPTS = 3  # a server that has been up is tried for the whole of its start_time

log = logging.getLogger(__name__)


class ServerStarter:
    def __init__(self, server: Server, redactor: Redactor, home: Path) -> None:
        self._server, self._home = server, home
        self.redactor = TokenRedactor(redactor)
        self._stderr, self._noise = OutputTail(), OutputTail()

    @property
    def output(self) -> str:
        parts = {"stdout": self._noise.text(self.redactor), "stderr": self._stderr.text(self.redactor)}
        return "\n".join(f"--- {name}\n{text}" for name, text in parts.items() if text)

    @property
    def last_words(self) -> str:
        """The end of a message about a process that has failed."""
        printed = self._stderr.text(self.redactor) or self._noise.text(self.redactor)
        if advice := sdk_version_advice(self._server, printed):
            return f": {advice}"
        return f"; it last printed: {printed.splitlines()[-1].strip()[-300:]}" if printed else ""

    async def open(
        self, sessions: set[Session], list_tools: Callable[[mcp.Client], Awaitable[None]], *, again: bool
    ) -> Session:
        """Raises `RunError`. Each attempt joins `sessions`, for their owner to close whatever happens."""
        name, spec = self._server.name, self._server.spec
        failed = "did not come back" if again else "cannot be used" if spec.url else "did not start"
        problem, limit = "", f"its start_time of {spec.start_time:g}s"
        try:
            async with asyncio.timeout(spec.start_time):
                for attempt in count(1):
                    sessions.add(session := Session(self._server, self._link()))
                    awaited = "the handshake"
                    try:
                        await session.connected()
                        awaited = "the request for its tools"
                        await list_tools(session.client)
                        return session
                    except Exception as group:
                        error = _leaf(group)
                    session.retire()
                    problem = f"{failed}: {self.explain(error)}"
                    last = not again and attempt == FIRST_ATTEMPTS
                    if last or not isinstance(error, NoResultError) or not error.retryable:
                        break
                    log.info('server "%s", attempt %d: %s', name, attempt, self.explain(error))
                    await asyncio.sleep(error.wait or min(0.2 * attempt, 2))
        except TimeoutError:
            session.link.kill()
            problem = (
                f"{problem} (tried for {limit})" if problem else f"did not answer {awaited} within {limit}"
            )
        else:
            await session.close()  # which brings the exit code, and the last of stderr
            if isinstance(error, mcp.ConnectionClosedError):
                problem = f"{session.link.fate} at start"
            elif isinstance(error, UnusableServerError):
                problem = str(error)
        raise RunError(self.redactor.text(f'server "{name}" {problem}{self.last_words}'))

    def explain(self, error: BaseException) -> str:
        if isinstance(error, ValidationError):  # its own text quotes cut-off input, where redaction may miss
            first = error.errors()[0]
            return self.redactor.text(f"{'.'.join(map(str, first['loc']))}: {first['msg']}")
        if isinstance(error, mcp.MCPError):
            # The SDK's HTTP transport puts that same text into an error of its own.
            message = error.message.partition(":")[0] if "input_value=" in error.message else error.message
            return self.redactor.text(f"Error {error.code}: {message}")
        return self.redactor.text(str(error) or type(error).__name__)

    def _link(self) -> Transport:
        if not self._server.spec.url:
            return StdioTransport(self._stderr, self._noise)
        from mcprun.tools.http import HttpTransport

        return HttpTransport(self._home, self.redactor)


def _leaf(error: BaseException) -> BaseException:
    return _leaf(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
