"""A server as a child process, and the stdio transport over it.

The SDK's own transport leaves a server's children running, misses a crash while one of them holds
stdout, and does not tell the exit code. This one owns the whole process group.
"""

import asyncio
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import Any, Self, cast

import anyio
from mcp.client.stdio import get_default_environment
from mcp.shared.message import SessionMessage

from mcprun import network
from mcprun.errors import ServerStartError
from mcprun.job.plan import Server
from mcprun.job.spec.server import local_path
from mcprun.secrets import Redactor
from mcprun.tools.session import Inbox, Transport, parse_message

KEPT_OUTPUT = 32 << 10
GRACE = 1.0  # seconds to exit after stdin closes, and again after SIGTERM

WINDOWS = sys.platform == "win32"
VENV_PYTHON = Path(".venv/Scripts/python.exe" if WINDOWS else ".venv/bin/python")

_VERSION_1 = re.compile(
    r"^((ModuleNotFound|Import)Error: .*(mcp\.server\.fastmcp|'FastMCP' from 'mcp)"
    r"|(?P<decorator>AttributeError: 'Server' object has no attribute '(list|call|read|get)_))",
    re.MULTILINE,
)


class OutputTail:
    """The end of what a process printed."""

    def __init__(self) -> None:
        self._kept, self._cut = b"", False

    def add(self, data: bytes) -> None:
        self._cut |= len(self._kept) + len(data) > KEPT_OUTPUT
        self._kept = (self._kept + data)[-KEPT_OUTPUT:]

    def text(self, redactor: Redactor) -> str:
        text = self._kept.decode("utf-8", "replace")
        return ("…" + redactor.tail(text) if self._cut else redactor.text(text)).strip()


class StdioTransport(Transport, asyncio.SubprocessProtocol):
    """One process of a server."""

    def __init__(self, stderr: OutputTail, stdout: OutputTail) -> None:
        self._stderr, self._stdout = stderr, stdout
        self._inbox = Inbox()
        self._line, self._outgoing = bytearray(), bytearray()
        self._process: asyncio.SubprocessTransport | None = None
        self._exited = asyncio.Event()
        self._stopping = self._group_gone = False

    @property
    def close_reason(self) -> str:
        code = self._process.get_returncode() if self._process else None
        if self._fault or code is None:
            return self._fault or "closed its output"
        return f"exited with code {code}" if code >= 0 else f"was killed by signal {-code}"

    @asynccontextmanager
    async def connect(self, server: Server) -> AsyncIterator[tuple[Any, Self]]:
        # On Windows, Path and PATH are one variable.
        given = {name.upper() if WINDOWS else name: value for name, value in server.spec.env.items()}
        env = get_default_environment() | given
        argv = command_line(server, env)
        try:
            await asyncio.get_running_loop().subprocess_exec(
                lambda: self, *argv, env=env, cwd=server.cwd, start_new_session=True
            )
        except (OSError, ValueError) as error:
            raise ServerStartError(f"cannot run {argv[0]}: {error}") from None
        try:
            yield self._inbox, self
        finally:
            await self._stop()

    async def on_disconnect(self) -> None:
        self.alive = False
        await asyncio.sleep(0.05)  # the exit code and the last of stderr follow the closed pipe

    async def _stop(self) -> None:
        assert self._process
        self._stopping = True
        try:
            self._flush()
            self._stdin().close()
            await self._await_exit()
            # A wrapper dies of SIGTERM at once, and the server under it still gets its time.
            deadline = time.monotonic() + GRACE
            self._signal(signal.SIGTERM)
            while self._signal(0) and time.monotonic() < deadline:
                await asyncio.sleep(0.02)
        finally:
            self.kill()  # synchronous, so that no cancellation can skip it
            try:
                await self._await_exit()
            finally:
                self._process.close()

    async def _await_exit(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._exited.wait(), GRACE)

    def kill(self) -> None:
        self._signal(getattr(signal, "SIGKILL", signal.SIGTERM))
        self._group_gone = self._process is not None

    def _signal(self, number: int) -> bool:
        """Signal the group, and say whether it has a member. After that, its id may be another's."""
        if self._process is None or self._group_gone:
            return False
        try:
            if sys.platform == "win32":
                _kill_tree(self._process)
                self._group_gone = True
            else:
                os.killpg(self._process.get_pid(), number)
        except (ProcessLookupError, PermissionError):
            self._group_gone = True
        return not self._group_gone

    def _stdin(self) -> asyncio.WriteTransport:
        assert self._process
        return cast(asyncio.WriteTransport, self._process.get_pipe_transport(0))

    # Called by asyncio.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._process, self.alive = cast(asyncio.SubprocessTransport, transport), True

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 2:
            self._stderr.add(data)
            return
        *ends, rest = data.split(b"\n")
        for end in ends:
            self._line += end
            self._end_line()
        self._line += rest
        if len(self._line) > network.MAX_MESSAGE_BYTES:
            self._end_line()

    def _end_line(self) -> None:
        """Handle a line. One that is too large names no call, so the server is killed to end the wait."""
        line, self._line = self._line, bytearray()
        if self._fault:
            return
        try:
            if not (excess := network.exceeded_size_limit(line)):
                self._receive(bytes(line))
                return
        except RecursionError:
            excess = "too many levels"
        self._fault = f"was stopped for sending a message of {excess}"
        self.kill()

    def _receive(self, line: bytes) -> None:
        start = max(line.find(b"{"), 0)  # a log message that lacks its newline ends up before the next reply
        message = parse_message(line[start:])
        if start or message is None:
            self._stdout.add((line if message is None else line[:start]) + b"\n")
        if message is not None:
            self._inbox.put(SessionMessage(message))

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == 1:
            self.alive = False
            self._stdout.add(b"" if self._fault else bytes(self._line))
            self._inbox.close()

    def process_exited(self) -> None:
        self.alive = False
        if not self._stopping:
            self.kill()  # whatever it started, which may be holding stdout open
        self._exited.set()
        # A child that left the group may hold it still.
        asyncio.get_running_loop().call_later(GRACE / 2, self._inbox.close)

    # Called by the SDK. Sending never blocks, so a server that stops reading cannot delay a deadline.

    async def send(self, item: SessionMessage, /) -> None:
        if not self.alive or self._stdin().is_closing():
            self.alive = False
            raise anyio.BrokenResourceError
        if not self._outgoing:
            asyncio.get_running_loop().call_soon(self._flush)
        self._outgoing += item.message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n"

    def _flush(self) -> None:
        """Write the messages of one pass of the event loop together, so that the server is woken once."""
        lines, self._outgoing = self._outgoing, bytearray()
        self._stdin().write(lines)


def _kill_tree(process: asyncio.SubprocessTransport) -> None:
    """Kill a process tree on Windows, which has no groups and runs a launcher such as npx as a parent."""
    if process.get_returncode() is None:
        with suppress(OSError):
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.get_pid())], capture_output=True)
        process.kill()


def command_line(server: Server, env: dict[str, str]) -> list[str]:
    spec = server.spec
    if spec.module:
        return [sys.executable, "-m", spec.module, *spec.args]
    if spec.script and spec.script.lower().endswith(".py"):
        return [_python_for(Path(spec.script)), spec.script, *spec.args]
    command, *args = ["node", spec.script, *spec.args] if spec.script else [str(spec.command), *spec.args]
    if not WINDOWS and command.lower() in ("cmd", "cmd.exe") and args[1:] and args[0].lower() == "/c":
        _, command, *args = args  # desktop clients on Windows need this before npx
    return [_find_command(command, server.cwd, env.get("PATH", os.defpath)), *args]


def sdk_version_advice(server: Server, stderr: str) -> str | None:
    """The cause and the fix, if a server's output shows that it was written for the SDK's version 1."""
    if not (found := _VERSION_1.search(stderr)):
        return None
    what = "uses the Server class's decorators" if found["decorator"] else "imports mcp.server.fastmcp"
    cause = f"it {what}, which only version 1 of the mcp package has"
    if not server.spec.script:
        return f'{cause}; run it on a Python that has "mcp<2"'
    folder = Path(server.spec.script).parent
    create = "" if (folder / VENV_PYTHON).exists() else f"`{Path(sys.executable).name} -m venv .venv` and "
    install = f'`{VENV_PYTHON} -m pip install "mcp<2"`'
    return f"{cause}; in {folder}, run {create}{install}, and the script will run from that .venv"


def _python_for(script: Path) -> str:
    venv, python = script.parent / ".venv", script.parent / VENV_PYTHON
    if python.exists():
        return str(python)
    if venv.is_dir():
        raise ServerStartError(f"there is no {python}; make that .venv again on this machine, or remove it")
    return sys.executable


def _find_command(command: str, cwd: Path, path: str) -> str:
    is_path = "/" in command or "\\" in command
    wanted = str(local_path(cwd, command)) if is_path else command
    # Windows adds an ending to a program's name, and a file from there may have one written out.
    others = [wanted + ".exe", wanted + ".cmd"] if WINDOWS else [re.sub(r"(?i)\.(exe|cmd|bat)$", "", wanted)]
    for name in [*others, wanted] if WINDOWS and is_path else [wanted, *others]:
        if found := shutil.which(name, path=path):
            return found
    if not WINDOWS and PureWindowsPath(command).drive:
        where, fix = "is a Windows path", "give its name or path on this machine"
    else:
        where = "is not an executable file" if is_path else f"is not on PATH ({path})"
        fix = 'put its arguments under "args"' if " " in command else "install it, or give its full path"
    raise ServerStartError(f'the command "{command}" {where}; {fix}')
