"""`api_key: {command}`: running the program that prints a model's token."""

import asyncio
import re
import shutil
from pathlib import Path

from mcprun.errors import ModelConfigError
from mcprun.job.spec.model import KeyCommand
from mcprun.processes import run_process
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
    except (OSError, ValueError) as error:
        raise failure(f"could not be started: {error}; check its name and PATH") from None
    if code is None:
        raise failure(f"did not end within {MAX_SECONDS}s; it must not wait for a person")
    if code:
        # Its stderr may repeat a token that it printed before it failed.
        detail = " ".join(Redactor([output]).text(redactor.text(errors)).split())
        raise failure(f"exited with code {code}: {detail[-500:] or 'it gave no reason'}")
    if not re.fullmatch(r"[!-~]+", output):
        raise failure(f"printed {'more than a' if output else 'no'} token; it must print the token alone")
    return output


async def _run(command: KeyCommand) -> tuple[int | None, str, str]:
    """The command's exit code, which is None after the time limit, and its stdout and stderr."""
    program, *args = command.command
    if Path(program).name != program:
        program = str(Path(command.cwd, program))
    program = shutil.which(program) or program  # on Windows, az and gcloud are .cmd files
    output, errors = _OutputHead(), _OutputHead()
    # A tool that signs in may start an agent, which its next run needs.
    code = await run_process(
        [program, *args], command.cwd, MAX_SECONDS, output.add, errors.add, keep_children=True
    )
    return code, output.text(), errors.text()


class _OutputHead:
    """The start of what a process printed."""

    def __init__(self) -> None:
        self._kept = b""

    def add(self, data: bytes) -> None:
        self._kept = (self._kept + data)[:MAX_OUTPUT_BYTES]

    def text(self) -> str:
        return self._kept.decode("utf-8", "replace").strip()
