"""`api_key: {command}`: running the program that prints a model's token."""

import asyncio
import os
import re
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

from mcprun.errors import ModelConfigError
from mcprun.job.spec.model import KeyCommand
from mcprun.secrets import Redactor

MAX_SECONDS = 60
MAX_OUTPUT_BYTES = 64 << 10


class TokenCache:
    """One command's latest token. Requests that need a new one at the same time share one run."""

    def __init__(self, command: KeyCommand) -> None:
        self._command = command
        self._latest: asyncio.Task[str] | None = None
        self.runs = 0

    async def get(self, redactor: Redactor) -> str:
        """The token, which `redactor` takes out from now on. Raises `ModelConfigError`."""
        # A failure is not kept, since a worker outlives it and somebody may have signed in meanwhile.
        if self._latest is None or (self._latest.done() and self._latest.exception()):
            self._latest = asyncio.create_task(_fetch_token(self._command, redactor))
            self.runs += 1
        token = await asyncio.shield(self._latest)
        if token not in redactor.spellings:
            redactor.add(token)
        return token

    def expire(self, run: int) -> None:
        """Drop the token of that run of the command, unless a later run has replaced it."""
        if run == self.runs:
            self._latest = None

    async def close(self) -> None:
        if self._latest:
            self._latest.cancel()
            await asyncio.gather(self._latest, return_exceptions=True)


async def _fetch_token(command: KeyCommand, redactor: Redactor) -> str:
    def failure(problem: str) -> ModelConfigError:
        return ModelConfigError(redactor.text(f'the api_key command "{command.command[0]}" {problem}'))

    try:
        code, output, errors = await _run(command)
    except TimeoutError:
        raise failure(f"did not end within {MAX_SECONDS}s; it must not wait for a person") from None
    except (OSError, ValueError) as error:
        raise failure(f"could not be started: {error}; check its name and PATH") from None
    if code:
        # Its stderr may repeat a token that it printed before it failed.
        detail = " ".join(Redactor([output]).text(redactor.text(errors)).split())
        raise failure(f"exited with code {code}: {detail[-500:] or 'it gave no reason'}")
    if not re.fullmatch(r"[!-~]+", output):
        raise failure(f"printed {'more than a' if output else 'no'} token; it must print the token alone")
    return output


async def _run(command: KeyCommand) -> tuple[int, str, str]:
    """The command's exit code, stdout and stderr."""
    program, *args = command.command
    if Path(program).name != program:
        program = str(Path(command.cwd, program))
    program = shutil.which(program) or program  # on Windows, az and gcloud are .cmd files
    process = await asyncio.create_subprocess_exec(
        program, *args, cwd=command.cwd, stdin=DEVNULL, stdout=PIPE, stderr=PIPE, start_new_session=True
    )
    assert process.stdout and process.stderr
    try:
        async with asyncio.timeout(MAX_SECONDS):
            output, errors = await asyncio.gather(_read(process.stdout), _read(process.stderr))
            return await process.wait(), output, errors
    except (TimeoutError, asyncio.CancelledError):
        with suppress(OSError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
        with suppress(TimeoutError):
            await asyncio.wait_for(process.communicate(), 1)
        raise


async def _read(stream: asyncio.StreamReader) -> str:
    """The start of a stream. The rest is dropped, so that the program is not blocked."""
    kept = b""
    while chunk := await stream.read(MAX_OUTPUT_BYTES):
        kept = (kept + chunk)[:MAX_OUTPUT_BYTES]
    return kept.decode("utf-8", "replace").strip()
