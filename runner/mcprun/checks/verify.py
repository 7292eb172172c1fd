"""`expect.verify`: running a command on what a case has left in its sandbox."""

import asyncio
import os
import shlex
import shutil
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, STDOUT

from mcp.client.stdio import get_default_environment

from mcprun.errors import CaseError
from mcprun.events import CheckResult
from mcprun.secrets import Redactor
from mcprun.tools.case_folders import with_path, without_path
from mcprun.tools.stdio import GRACE, OutputTail

MAX_OUTPUT = 1000  # characters, from its end
MAX_COMMAND = 200


async def verify(
    command: Sequence[str], folder: Path, job_folder: Path, limit: float, redactor: Redactor
) -> CheckResult:
    """Whether the command exits with 0 in this copy. Raises `CaseError` if it cannot be run."""
    program, *args = with_path(list(command), folder)
    shown = shlex.join(map(redactor.text, command))
    shown = shown if len(shown) <= MAX_COMMAND else f"{shown[:MAX_COMMAND]}…"
    places = [program] if Path(program).name == program else [folder / program, job_folder / program]
    if not (found := next(filter(None, (shutil.which(str(place)) for place in places)), None)):
        fix = "install it, or give its path; there is no shell, so each argument is an item of the list"
        raise CaseError(f'verify: there is no program "{command[0]}"; {fix}')
    try:
        code, printed = await _run([found, *args], folder, limit)
    except (OSError, ValueError) as error:
        raise CaseError(f"verify: {shown} could not be started: {error}") from None
    if code is None:
        outcome = f"did not end within its tool_time of {limit:g}s"
    else:
        outcome = f"exited with code {code}" if code >= 0 else f"was killed by signal {-code}"
    output = without_path(printed.text(redactor))
    output = output if len(output) <= MAX_OUTPUT else f"…{output[-MAX_OUTPUT:]}"
    return CheckResult("verify", code == 0, f"{shown} {outcome}" + (f": {output}" if output else ""))


class _Process(asyncio.SubprocessProtocol):
    """Keeps the end of a process's output, and sees its exit even while a child holds that output open."""

    def __init__(self) -> None:
        self.output, self.exited, self.closed = OutputTail(), asyncio.Event(), asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self.output.add(data)

    def process_exited(self) -> None:
        self.exited.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()


async def _run(argv: list[str], folder: Path, limit: float) -> tuple[int | None, OutputTail]:
    """The exit code, which is None after the time limit, and the output. Nothing that it started is left."""
    env = get_default_environment() | {"CASE_DIR": str(folder)}
    transport, process = await asyncio.get_running_loop().subprocess_exec(
        _Process, *argv, cwd=folder, env=env, stdin=DEVNULL, stderr=STDOUT, start_new_session=True
    )
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(process.exited.wait(), limit)
        return transport.get_returncode(), process.output
    finally:
        with suppress(OSError):
            if sys.platform == "win32":
                transport.kill()
            else:
                os.killpg(transport.get_pid(), signal.SIGKILL)
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(process.closed.wait(), GRACE)
        finally:
            transport.close()
