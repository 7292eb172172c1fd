"""`model: local`: a small model on this machine's processor, served by llama.cpp for the length of a run."""

import asyncio
import importlib.util
import json
import os
import secrets
import sys
from contextlib import suppress
from pathlib import Path

from mcprun.errors import RunError, how_to_install

SLOTS = 4
CONTEXT = 8192  # tokens for each slot
MAX_OUTPUT_TOKENS = 2048  # by default, since a small model may repeat itself until its context is full

_LIBRARIES = ("xllamacpp", "huggingface_hub", "gguf", "safetensors", "ml_dtypes")


class LocalModel:
    """One model file, or the built-in one. Runs that start together share it."""

    def __init__(self, file: Path | None, *, show_progress: bool) -> None:
        self._file, self._show_progress = file, show_progress
        self.key = secrets.token_urlsafe(24)
        self._process: asyncio.subprocess.Process | None = None
        self._starting: asyncio.Task[str] | None = None

    async def base_url(self) -> str:
        self._starting = self._starting or asyncio.create_task(self._start())
        return await asyncio.shield(self._starting)

    async def close(self) -> None:
        if self._starting:
            self._starting.cancel()
            await asyncio.gather(self._starting, return_exceptions=True)
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
            await self._process.communicate()

    async def _start(self) -> str:
        if not all(map(importlib.util.find_spec, _LIBRARIES)):
            raise RunError(f"the local model is not installed; {how_to_install('local')}")
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "mcprun.models.local.serve"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=None if self._show_progress else asyncio.subprocess.DEVNULL,
            # By default its threads spin for long, and beside a busy process they starve one another.
            env={"GOMP_SPINCOUNT": "10000", **os.environ},
            start_new_session=True,  # a Ctrl-C is the runner's to handle
        )
        assert self._process.stdin and self._process.stdout
        # The key goes by pipe, since other users can read a command line.
        request = {"file": self._file and str(self._file), "key": self.key}
        self._process.stdin.write(json.dumps(request).encode() + b"\n")
        answer = json.loads(await self._process.stdout.readline() or "{}")
        if "url" not in answer:
            cause = answer.get("error") or f"its process exited with code {await self._process.wait()}"
            raise RunError(f"the local model did not start: {cause}")
        return f"{answer['url']}/v1"
