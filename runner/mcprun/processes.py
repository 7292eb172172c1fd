"""Running a program to its end, with no shell, no input and a time limit."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT

DRAIN_SECONDS = 1.0  # for the rest of the output, once the program has ended

OnOutput = Callable[[bytes], None]


class _Process(asyncio.SubprocessProtocol):
    """Passes on a process's output, and sees its exit even while a child holds that output open."""

    def __init__(self, stdout: OnOutput, stderr: OnOutput) -> None:
        self._receivers = {1: stdout, 2: stderr}
        self.exited, self.closed = asyncio.Event(), asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._receivers[fd](data)

    def process_exited(self) -> None:
        self.exited.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()


async def run_process(
    argv: Sequence[str],
    cwd: Path | str,
    limit: float,
    stdout: OnOutput,
    stderr: OnOutput | None = None,
    *,
    env: Mapping[str, str] | None = None,
    keep_children: bool = False,
) -> int | None:
    """The exit code, or None after the time limit. Raises `OSError` or `ValueError` if it cannot start.

    Without `stderr`, both streams go to `stdout` in the order in which they were written.
    Whatever the program has started is killed, unless it exits by itself and `keep_children` is set.
    """
    transport, process = await asyncio.get_running_loop().subprocess_exec(
        lambda: _Process(stdout, stderr or stdout),
        *argv,
        cwd=cwd,
        env=env,
        stdin=DEVNULL,
        stderr=PIPE if stderr else STDOUT,
        start_new_session=True,
    )
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(process.exited.wait(), limit)
        return transport.get_returncode()
    finally:
        if not keep_children or transport.get_returncode() is None:
            _kill(transport)
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(process.closed.wait(), DRAIN_SECONDS)
        finally:
            transport.close()


def _kill(transport: asyncio.SubprocessTransport) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            transport.kill()
        else:
            os.killpg(transport.get_pid(), signal.SIGKILL)
