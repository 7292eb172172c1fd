"""Starting a server or connecting to it, and saying why that failed."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from itertools import count
from pathlib import Path

import mcp

from mcprun.errors import RunError, ServerDownError
from mcprun.job.plan import Server
from mcprun.secrets import Redactor
from mcprun.tools.case_folders import server_in
from mcprun.tools.results import NoResultError, NotSentError, explain, needs_a_person
from mcprun.tools.session import Session, Transport
from mcprun.tools.stdio import OutputTail, StdioTransport, sdk_version_advice

FIRST_ATTEMPTS = 3  # a server that has been up is waited for instead

log = logging.getLogger(__name__)


class Launcher:
    """Opens one server's sessions, and keeps what its processes print. Its `per_case` instances share it."""

    def __init__(self, server: Server, redactor: Redactor, home: Path) -> None:
        self._server, self._redactor, self._home = server, redactor, home
        self._mode = server.spec.mode
        self._stderr, self._stdout = OutputTail(), OutputTail()

    @property
    def output(self) -> str:
        """What the server printed besides its messages."""
        parts = {"stdout": self._stdout.text(self._redactor), "stderr": self._stderr.text(self._redactor)}
        return "\n".join(f"--- {name}\n{text}" for name, text in parts.items() if text)

    async def launch(
        self,
        case_dir: Path | None,
        new_session: Callable[[Server, Transport, str], Session],
        load_tools: Callable[[mcp.Client], Awaitable[None]],
        *,
        restart: bool,
    ) -> Session:
        """Open a session and load its tools, within the server's `start_time`.

        Raises `NotSentError` where a `restart` may yet succeed, and else a final `RunError`.
        """
        name, spec = self._server.name, self._server.spec
        failed = "did not come back" if restart else "cannot be used" if spec.url else "did not start"
        server = server_in(self._server, case_dir) if case_dir else self._server
        problem, limit, is_final = "", f"its start_time of {spec.start_time:g}s", False
        try:
            async with asyncio.timeout(spec.start_time):
                for attempt in count(1):
                    session = new_session(server, self._new_transport(), self._mode)
                    awaited = "the handshake"
                    try:
                        await session.connected()
                        awaited = "the request for its tools"
                        await load_tools(session.client)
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
                    problem = f"{failed}: {explain(error, self._redactor)}"
                    last = restart or attempt == FIRST_ATTEMPTS
                    if last or not isinstance(error, NoResultError) or not error.retryable:
                        break
                    log.info('server "%s", attempt %d: %s', name, attempt, explain(error, self._redactor))
                    await asyncio.sleep(error.wait or min(0.2 * attempt, 2))
        except TimeoutError:
            session.transport.kill()
            timed_out = f"did not answer {awaited} within {limit}"
            problem = f"{problem} (tried for {limit})" if problem else timed_out
        else:
            await session.close()  # which brings the exit code, and the last of stderr
            if isinstance(error, mcp.ConnectionClosedError):
                problem = f"{session.transport.close_reason} at start"
            is_final = needs_a_person(error)
        failure = self.start_error(problem)
        if is_final:
            raise failure
        raise NotSentError(str(failure), retryable=True) if restart else ServerDownError(str(failure))

    def _new_transport(self) -> Transport:
        if not self._server.spec.url:
            return StdioTransport(self._stderr, self._stdout)
        from mcprun.tools.http import HttpTransport

        return HttpTransport(self._home, self._redactor)

    def start_error(self, problem: str) -> RunError:
        return RunError(self._redactor.text(f'server "{self._server.name}" {problem}{self.last_output()}'))

    def last_output(self) -> str:
        """The end of a message about a process that has failed."""
        printed = self._stderr.text(self._redactor) or self._stdout.text(self._redactor)
        if advice := sdk_version_advice(self._server, printed):
            return f": {advice}"
        return f"; it last printed: {printed.splitlines()[-1].strip()[-300:]}" if printed else ""


def _first_leaf(error: BaseException) -> BaseException:
    return _first_leaf(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
